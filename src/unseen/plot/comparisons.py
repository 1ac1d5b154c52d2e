"""Samples side by side at equal coverage or size, and the ratios between groups."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from unseen.core import Floats, InputError, Table, format_number
from unseen.core.words import Words, capital
from unseen.plot.canvas import frame, legend, name_rows, open_axes
from unseen.plot.series import (
    MOST_NAMED,
    NEUTRAL,
    Look,
    NothingToPlotError,
    check_kind,
    known_rows,
    look,
    looks,
)
from unseen.plot.text import short_labels

# The axis ends at this multiple of the largest value, however far an interval goes on.
_HEADROOM = 1.6
# Values this many times the median are drawn on a log scale, where the others stay apart.
_FAR_OUT = 8
# Ratios are shown up to this factor beyond the most extreme of them.
_RATIO_HEADROOM = 2.5
# The share of a row over which its replicates, or its orders q, are spread.
_ROW_SPREAD = 0.5
# Colours stand for groups, so the orders q differ in grey and in marker.
_ORDER_LOOKS = Look("0.1", "o"), Look("0.35", "s"), Look("0.55", "^")


def comparison(
    table: Table,
    *,
    groups: Mapping[Any, Iterable[Any]] | None = None,
    words: Words | tuple[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot each sample's diversity and interval at one coverage or size, richest first.

    Parameters
    ----------
    table : Table
        The result of `unseen.compare`, for one order q. Samples without a value are left out.
    groups : mapping of group to the names of its samples, optional
        Give each group a row, with a point for each of its samples and a bar at their geometric
        mean. Groups of `Replicates` can be passed as they are.
    words, ax
        As for `accumulation`.

    Returns
    -------
    Axes
        An interval that goes on past the edge ends in an arrow. Of more than 80 samples, some
        are named, evenly from the first to the last.

    See Also
    --------
    contrast : The test of whether groups differ.
    """
    check_kind(table, Table, "the result of unseen.compare")
    rows = known_rows(table, "value")
    if not rows:
        raise NothingToPlotError("Pass a table from unseen.compare that has an estimate.")
    if len({row["q"] for row in rows}) > 1:
        raise InputError("This table has several orders q. Plot each order on its own axes.")
    ax, named = open_axes(ax), Words(*words or ())
    values = np.array([row["value"] for row in rows])
    is_wide = values.max() > _FAR_OUT * np.median(values)
    highs = values if groups else np.array([row["high"] for row in rows])
    edges = (
        values.min() / 2 if is_wide else 0,
        min(1.05 * np.nanmax([highs, values]), _HEADROOM * values.max()),
    )
    if groups:
        _draw_groups(ax, {row["sample"]: row["value"] for row in rows}, groups)
        names = list(groups)
    else:
        names = _draw_ranked(ax, rows, table["sample"], edges)
    ax.set_xlim(edges)
    q = rows[0]["q"]
    title = capital(named.hill(q)) + ("\nat " if q else " at ") + _level(rows, named)
    frame(ax, title, "", x_scale="log" if is_wide else "linear")
    name_rows(ax, short_labels(names), lines=2 if groups else 1)
    return ax


def _level(rows: list[dict[str, Any]], words: Words) -> str:
    if rows[0]["by"] == "size":
        return f"{format_number(rows[0]['size'])} {words.effort}"
    return f"{100 * float(np.median([row['coverage'] for row in rows])):.4g}% coverage"


def _draw_ranked(
    ax: Axes, rows: list[dict[str, Any]], names: list[Any], edges: tuple[float, float]
) -> list[Any]:
    ranked = Table.from_rows(sorted(rows, key=lambda row: -row["value"]))
    points = np.array([ranked["value"], ranked["low"], ranked["high"], range(len(rows))], float)
    if len(names) > MOST_NAMED:
        _draw_intervals(ax, points, look(0), edges, size=np.clip(240 / len(rows), 1.5, 5))
    else:
        for place, name in enumerate(ranked["sample"]):
            _draw_intervals(ax, points[:, [place]], looks(names)[name], edges)
    return ranked["sample"]


def _draw_groups(
    ax: Axes, values: Mapping[Any, float], groups: Mapping[Any, Iterable[Any]]
) -> None:
    for place, (members, style) in enumerate(
        zip(groups.values(), looks(groups).values(), strict=True)
    ):
        if own := [values[name] for name in members if name in values]:
            ax.plot(own, place + _offsets(len(own)), **style.points(ms=4.5, alpha=0.75, mew=0))
            ax.vlines(
                np.exp(np.mean(np.log(own))), place - 0.36, place + 0.36, "0.1", linewidth=1.5
            )


def _offsets(number: int) -> Floats:
    return np.linspace(-_ROW_SPREAD / 2, _ROW_SPREAD / 2, number) * (number > 1)


def _draw_intervals(
    ax: Axes, points: Floats, style: Look, edges: tuple[float, float], size: float = 5
) -> None:
    """Draw the rows of `points`, which are values, lower limits, upper limits and places."""
    values, low, high, places = points
    ax.plot(values, places, **style.points(ms=size))
    ax.hlines(
        places, *np.clip([low, high], *edges), color=style.color, alpha=0.7, linewidth=size / 4
    )
    for edge, beyond, arrow in (edges[0], low < edges[0], "<"), (edges[1], high > edges[1], ">"):
        if beyond.any():
            ax.plot(
                [edge] * beyond.sum(),
                places[beyond],
                **style.points(marker=arrow, ms=0.8 * size),
                clip_on=False,
            )


def contrast(table: Table, *, ax: Axes | None = None) -> Axes:
    """Plot the ratio of diversity in each pair of groups, with its interval, on a log scale.

    Parameters
    ----------
    table : Table
        The result of `unseen.contrast`, for any orders q. Pairs without a ratio are left out.
    ax : Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes

    Notes
    -----
    Each interval is for its own pair. P-values are adjusted for the number of pairs, so an
    interval may exclude 1 where no difference is declared.
    """
    check_kind(table, Table, "the result of unseen.contrast")
    rows = known_rows(table, "ratio")
    if not rows:
        raise NothingToPlotError(
            "Pass a table from unseen.contrast in which some pair has a ratio."
        )
    ax = open_axes(ax)
    pairs = list(dict.fromkeys((row["first"], row["second"]) for row in rows))
    orders = list(dict.fromkeys(row["q"] for row in rows))
    logs = np.abs(
        np.log([[row[key] or np.nan for key in ("ratio", "low", "high")] for row in rows])
    )
    reach = max(
        1.25, min(1.1 * np.exp(np.nanmax(logs)), _RATIO_HEADROOM * np.exp(logs[:, 0].max()))
    )
    styles = _ORDER_LOOKS if len(orders) <= len(_ORDER_LOOKS) else map(look, range(len(orders)))
    entries = {}
    for q, offset, style in zip(orders, _offsets(len(orders)), styles, strict=False):
        points = [
            (
                row["ratio"],
                row["low"],
                row["high"],
                pairs.index((row["first"], row["second"])) + offset,
            )
            for row in rows
            if row["q"] == q
        ]
        _draw_intervals(ax, np.transpose(points), style, (1 / reach, reach), size=4.5)
        entries[f"q = {q:g}"] = style.key()
    for place in range(1, len(pairs), 2):
        ax.axhspan(place - 0.5, place + 0.5, color="0.96", linewidth=0, zorder=0)
    ax.axvline(1, color=NEUTRAL, linewidth=0.8)
    ax.set_xlim(1 / reach, reach)
    frame(ax, "Ratio of diversity, first to second", "", x_scale="ratio")
    names = list(dict.fromkeys(name for pair in pairs for name in pair))
    short = dict(zip(names, short_labels(names), strict=True))
    name_rows(ax, [f"{short[first]} /\n{short[second]}" for first, second in pairs], lines=2)
    ax.grid(False, axis="y")
    legend(ax, entries)
    return ax
