"""Samples side by side, at equal coverage or size."""

import math

import numpy as np
from matplotlib.axes import Axes

from unseen.core import InputError, Table, format_number
from unseen.plot.canvas import frame, make_taller, open_axes
from unseen.plot.curves import DIVERSITIES
from unseen.plot.series import check_kind, look
from unseen.plot.text import keep_literal, short_labels

_MOST_NAMED_ROWS = 40
# The usual height of a plot holds this many rows of this many inches.
_USUAL_ROWS, _ROW_HEIGHT = 13, 0.2


def comparison(table: Table, *, ax: Axes | None = None) -> Axes:
    """Plot the table from `unseen.compare`: each sample's diversity and interval, richest first."""
    check_kind(table, Table, "the result of unseen.compare")
    rows = [row for row in table if row.get("value") is not None and not math.isnan(row["value"])]
    if not rows or len({row["q"] for row in rows}) > 1:
        raise InputError("Pass a table from unseen.compare, of one order q, with an estimate.")
    ranked = Table.from_rows(sorted(rows, key=lambda row: -row["value"]))
    ax, places, named = open_axes(ax), np.arange(1, len(rows) + 1), len(rows) <= _MOST_NAMED_ROWS
    style = look(0)
    ax.plot(ranked["value"], places, **style.points(ms=5 if named else 2))
    # An interval may be endless; it then runs off the plot.
    edge = 1.1 * max(x for x in ranked["high"] + ranked["value"] if math.isfinite(x))
    highs = np.minimum(ranked["high"], edge)
    ax.hlines(places, ranked["low"], highs, color=style.color, alpha=0.7 if named else 0.25)
    frame(
        ax, f"{DIVERSITIES[rows[0]['q']]} at {_level(ranked)}", "" if named else "Samples, by rank"
    )
    ax.set(xlim=(0, edge), ylim=(len(rows) + 0.6, 0.4))
    if named:
        ax.set_yticks(places, short_labels(ranked["sample"]), fontsize="small")
        keep_literal(ax.get_yticklabels())
        make_taller(ax, (max(len(rows), 5) - _USUAL_ROWS) * _ROW_HEIGHT)
    return ax


def _level(table: Table) -> str:
    sizes, coverages = table["size"], table["coverage"]
    if min(sizes) == max(sizes):
        return f"a size of {format_number(sizes[0])}"
    return f"{100 * float(np.median(coverages)):.4g}% coverage"
