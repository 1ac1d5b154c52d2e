"""Accumulation and coverage curves: solid where observed, dashed where forecast."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from unseen.core import Floats, InputError, Table, as_sample, choose
from unseen.core.words import Words, capital
from unseen.estimators import Curve, NoEstimateError, accumulation_curve, named_samples
from unseen.plot.canvas import Scale, frame, legend, open_axes
from unseen.plot.series import (
    DASHED,
    MOST_NAMED,
    NEUTRAL,
    Look,
    NothingToPlotError,
    by_name,
    keys,
    line_key,
    look,
    looks,
    split,
)

# A coverage axis reaches this many times the largest missing mass below 100%.
_COVERAGE_ZOOM = 3
_FINEST_COVERAGE = 1e-4
# A band runs off the plot past this multiple of the highest curve.
_HEADROOM = 1.6


class _Trace(NamedTuple):
    """A curve's points in order of size; the first `observed` lie within the sample."""

    x: Floats
    y: Floats
    low: Floats
    high: Floats
    observed: int
    reaches_sample: bool

    @property
    def end(self) -> int:
        """The place of the last point within the sample."""
        return max(self.observed - 1, 0)


def accumulation(
    curves: Any,
    *,
    by: Literal["size", "coverage"] | None = None,
    mark: float | None = None,
    words: Words | tuple[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot how kinds accumulate, against the sample's size or its coverage.

    Parameters
    ----------
    curves : sample, Curve, mapping of name to either, or Table
        A table is that of several samples from `accumulation_curve`. More than 12 curves are drawn
        alike, without names or bands.
    by : {"size", "coverage"}, optional
        The horizontal axis. The default is what the curves were made by, or "size" for samples.
    mark : float, optional
        A size or coverage at which to draw a line, such as that of a comparison.
    words : pair of str, optional
        What to call kinds and items, as ``("species", "individuals")``. Samples bring their own.
    ax : Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes

    Notes
    -----
    A band holds at a fixed size or at a fixed coverage, where it is wider and equals the interval
    of `compare`. So a curve that was made by the other axis is drawn without its band.

    Examples
    --------
    >>> from unseen import datasets, plot
    >>> plot.accumulation(datasets.load("spiders"), ax=plot.new_axes()).get_ylabel()
    'Species'
    """
    x_scales: dict[str, Scale] = {"size": "linear", "coverage": "percent"}
    choose(x_scales, by or "size", "axis")
    tables, named = _as_tables(curves, by, words)
    drawn = [table for table in tables.values() if table]
    if len(orders := {q for table in drawn for q in table["q"]}) > 1:
        raise InputError("These curves have different orders q. Plot each order on its own axes.")
    axis = by or drawn[0]["by"][0]
    traces = {
        name: table
        and _trace(
            table,
            axis,
            "value",
            *(("low", "high") if table["by"][0] == axis else ("value", "value")),
        )
        for name, table in tables.items()
    }
    ax = _draw(ax, traces)
    shown = [trace for trace in traces.values() if trace]
    ax.set_ylim(top=min(ax.get_ylim()[1], _HEADROOM * max(np.nanmax(trace.y) for trace in shown)))
    if axis == "coverage":
        ax.set_xlim(_near_complete([trace.x[trace.end] for trace in shown]))
    if mark is not None:
        ax.axvline(mark, color=NEUTRAL, linewidth=0.8, linestyle=":")
    title = "Coverage" if axis == "coverage" else _size_title(named)
    frame(ax, title, capital(named.hill(orders.pop())), x_scale=x_scales[axis])
    return ax


def coverage(
    curves: Any, *, words: Words | tuple[str, str] | None = None, ax: Axes | None = None
) -> Axes:
    """Plot how coverage grows with the sample's size.

    Parameters
    ----------
    curves, words, ax
        As for `accumulation`. Filtered samples have no coverage, and are left out.

    Returns
    -------
    Axes
        Its scale starts near the samples' own coverage, where the curves differ.
    """
    tables, named = _as_tables(curves, None, words)
    columns = "size", "coverage", "coverage_low", "coverage_high"
    traces = {name: table and _trace(table, *columns) for name, table in tables.items()}
    ax = _draw(ax, traces)
    ends = [(trace.y[trace.end], trace.low[trace.end]) for trace in traces.values() if trace]
    # The band sets the scale, unless it is so wide that it would hide the curves.
    ax.set_ylim(_near_complete([max(low, 2 * y - 1) if y < 1 else low for y, low in ends]))
    frame(ax, _size_title(named), "Coverage", y_scale="percent")
    return ax


def _near_complete(coverages: list[float]) -> tuple[float, float]:
    """Coverage leaps up at first, so a scale from 0 would hide all that happens near the sample."""
    # In a crowd, the few least complete samples do not set the scale.
    least = np.quantile(coverages, 0.2 if len(coverages) > MOST_NAMED else 0)
    missing = float(np.clip(_COVERAGE_ZOOM * (1 - np.nan_to_num(least)), _FINEST_COVERAGE, 1))
    return 1 - missing, 1 + missing / 50


def _size_title(words: Words) -> str:
    return "Sample size" if words.effort == "items" else f"Sample size ({words.effort})"


def _as_tables(data: Any, by: str | None, words: Any) -> tuple[dict[Any, Table | None], Words]:
    """Return each curve's table by name, or None where there is no curve; and the field's words."""
    if isinstance(data, Table):
        tables, own = split(data, "part"), Words()
    else:
        given = by_name(data)
        samples = {
            name: as_sample(one) for name, one in given.items() if not isinstance(one, Curve)
        }
        samples = dict(named_samples(samples) or samples)
        curves = {
            name: _curve_of(samples[name], by) if name in samples else one
            for name, one in given.items()
        }
        tables = {name: curve.to_table() if curve else None for name, curve in curves.items()}
        size_units = dict.fromkeys(curve.size_unit for curve in curves.values() if curve)
        own = Words(Words.of(samples.values()).kinds, " or ".join(size_units))
    if not any(tables.values()):
        raise NothingToPlotError(_NO_CURVE)
    return tables, Words(*words) if words else own


_NO_CURVE = (
    "There is no curve to plot. Pass curves, or samples that are not empty. "
    "Filtered samples have no coverage, so plot those by size."
)


def _curve_of(sample: Any, by: str | None) -> Curve | None:
    try:
        return accumulation_curve(sample, by=by)
    except NoEstimateError:
        return None


def _trace(table: Table, *columns: str) -> _Trace | None:
    order, parts = np.argsort(table["size"]), table["part"]
    x, y, low, high = (np.array(table[column], np.float64)[order] for column in columns)
    if np.isnan(x + y).all():
        return None
    return _Trace(x, y, low, high, len(parts) - parts.count("forecast"), "observed" in parts)


def _draw(ax: Axes | None, traces: Mapping[Any, Any]) -> Axes:
    """A sample without a trace keeps its look, so that the others have theirs in every plot."""
    drawn = {name: trace for name, trace in traces.items() if trace}
    if not drawn:
        raise NothingToPlotError(_NO_CURVE)
    ax, styles = open_axes(ax), looks(traces)
    if len(traces) > MOST_NAMED:
        _draw_crowd(ax, list(drawn.values()))
    else:
        for name, trace in drawn.items():
            _draw_one(ax, trace, styles[name], band_alpha=0.2 if len(drawn) <= 4 else 0.1)
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    forecasts = any(np.isfinite(trace.y[trace.observed :]).any() for trace in drawn.values())
    lines = {"observed": line_key("-"), "forecast": line_key(DASHED)} if forecasts else {}
    legend(ax, keys(traces, drawn), lines)
    return ax


def _halves(trace: _Trace) -> tuple[Floats, Floats]:
    """Return the observed and the forecast points, which share the one where they meet."""
    points = np.column_stack([trace.x, trace.y])
    return points[: trace.observed], points[trace.end :]


def _draw_one(ax: Axes, trace: _Trace, style: Look, band_alpha: float) -> None:
    observed, forecast = _halves(trace)
    ax.fill_between(trace.x, trace.low, trace.high, color=style.color, alpha=band_alpha, lw=0)
    ax.plot(*observed.T, color=style.color)
    ax.plot(*forecast.T, color=style.color, linestyle=DASHED)
    if trace.reaches_sample:
        marker = style.points(ms=8, markeredgecolor="white", zorder=3)
        ax.plot(*observed[-1], **marker, markeredgewidth=0.5, clip_on=False)


def _draw_crowd(ax: Axes, traces: list[_Trace]) -> None:
    alpha = max(0.12, min(0.7, 4 / len(traces) ** 0.5))
    for lines, style in zip(zip(*map(_halves, traces), strict=True), ("-", DASHED), strict=True):
        ax.add_collection(
            LineCollection(lines, color=look(0).color, linestyle=style, linewidth=0.7, alpha=alpha)
        )
    ax.autoscale_view()
