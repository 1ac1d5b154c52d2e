"""The frame of every plot: its figure, scales, titles and legend."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure

from unseen.core import InputError
from unseen.plot.series import check_kind
from unseen.plot.text import keep_literal, short_labels, tick_label

# In inches. Text stays legible when this shrinks to one column of a journal, or to a phone.
_WIDTH, _HEIGHT = 4.8, 3.4
_LEGEND_ROW_HEIGHT = 0.2
_LEGEND_LINE_CHARACTERS = 64
_LEGEND_KEY_CHARACTERS = 7
_OURS = "unseen"

# A plot of named rows usually has room for this many lines of this height. It grows to hold up to
# the most, which fill a printed page; past that, only some rows are named.
_USUAL_LINES, _LINE_HEIGHT = 16, 0.16
_FEWEST_LINES, _SOME_LINES, _MOST_LINES = 8, 24, 80

_RATIO_STEPS = 1.1, 1.25, 1.5, 2, 3, 5, 10, 20, 50, 100

Scale = Literal["linear", "log", "ratio", "percent"]


def new_axes() -> Axes:
    """Return axes on a figure that pyplot does not know of, for files and pages."""
    return Figure((_WIDTH, _HEIGHT), layout="constrained", label=_OURS).add_subplot()


def open_axes(ax: Axes | None) -> Axes:
    """Return `ax`, or axes on a new pyplot figure, which a notebook or `plt.show` displays."""
    if ax is not None:
        check_kind(ax, Axes, "one of Matplotlib's axes as ax=")
        return ax
    from matplotlib import pyplot

    figure = pyplot.figure(figsize=(_WIDTH, _HEIGHT), layout="constrained")
    figure.set_label(_OURS)
    return figure.add_subplot()


def panels(draw: Callable[..., Axes], results: Sequence[Any], **options: Any) -> Figure:
    """Draw several results side by side with one function, such as a curve for each order q.

    Parameters
    ----------
    draw : function
        One of this package, or any that takes a result and ``ax=``.
    results : sequence
        What to pass to it, one for each panel.
    **options
        Keywords for every call of `draw`.

    Returns
    -------
    Figure
        Pass it to `save`.
    """
    if not len(results):
        raise InputError("There is nothing to plot.")
    figure = Figure((_WIDTH * len(results), _HEIGHT), layout="constrained", label=_OURS)
    heights = []
    for place, result in enumerate(results):
        figure.set_figheight(_HEIGHT)
        draw(result, ax=figure.add_subplot(1, len(results), place + 1), **options)
        heights.append(figure.get_figheight())
    figure.set_figheight(max(heights))
    return figure


def make_taller(ax: Axes, inches: float) -> None:
    """Make room on a figure of ours. A user's own figure keeps its size."""
    figure: Any = ax.figure
    if figure.get_label() == _OURS:
        figure.set_figheight(figure.get_figheight() + inches)


def frame(ax: Axes, x: str, y: str, x_scale: Scale = "linear", y_scale: Scale = "linear") -> None:
    """Name and scale both axes, and keep the frame quiet."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.92", linewidth=0.6)
    ax.set_axisbelow(True)
    ax.set(xlabel=x, ylabel=y)
    keep_literal([ax.xaxis.label, ax.yaxis.label])
    if x_scale in ("log", "ratio"):
        ax.set_xscale("log")
    if y_scale == "log":
        ax.set_yscale("log")
    _mark(ax.xaxis, x_scale)
    _mark(ax.yaxis, y_scale)


def _mark(axis: Axis, scale: Scale) -> None:
    """Place and word the ticks. Call it once the data are drawn."""
    axis.set_major_formatter(_percent_label if scale == "percent" else tick_label)
    axis.set_minor_locator(ticker.NullLocator())
    low, high = axis.get_view_interval()
    if scale == "ratio":
        outer = max(step for step in _RATIO_STEPS if step <= max(high, _RATIO_STEPS[0]))
        inner = min(_RATIO_STEPS, key=lambda step: abs(math.log(step**2 / outer)))
        ticks = np.unique(np.round([1 / outer, 1 / inner, 1, inner, outer], 2))
        axis.set_major_locator(ticker.FixedLocator(ticks.tolist()))
    elif scale == "log" and high > 5 * low:
        steps = (1, 2, 5) if high < 300 * low else (1,)
        axis.set_major_locator(ticker.LogLocator(subs=steps, numticks=8))
    else:
        axis.set_major_locator(ticker.MaxNLocator(6, steps=[1, 2, 5, 10]))


def _percent_label(share: float, _position: Any = None) -> str:
    return f"{100 * share:.8g}%"


def name_rows(ax: Axes, labels: Sequence[str], lines: int = 1) -> None:
    """Name the rows 0, 1, ... from the top down, and give each the height of so many lines."""
    named = len(labels) if lines * len(labels) <= _MOST_LINES else _SOME_LINES // lines
    places = np.linspace(0, len(labels) - 1, named).round()
    ax.set_yticks(places, [labels[int(place)] for place in places], fontsize="small")
    ax.set_ylim(len(labels) - 0.4, -0.6)
    keep_literal(ax.get_yticklabels())
    make_taller(ax, (max(lines * len(places), _FEWEST_LINES) - _USUAL_LINES) * _LINE_HEIGHT)


def legend(ax: Axes, *sections: Mapping[Any, Any]) -> None:
    """Name these artists under the plot, where they hide no data."""
    labels = [label for section in sections for label in short_labels(section)]
    keys = [key for section in sections for key in section.values()]
    if not keys:
        return
    columns = _legend_columns([len(label) + _LEGEND_KEY_CHARACTERS for label in labels])
    box = ax.legend(
        keys,
        ["label"] * len(labels),  # Matplotlib would drop a name that starts with an underscore
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=4.2,  # in font sizes: clear of the ticks and the axis's name
        ncols=columns,
        fontsize="small",
        frameon=False,
        columnspacing=1.2,
        handletextpad=0.5,
    )
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)
    keep_literal(box.get_texts())
    make_taller(ax, math.ceil(len(labels) / columns) * _LEGEND_ROW_HEIGHT)


def _legend_columns(widths: list[int]) -> int:
    """Return how many columns give the fewest rows that fit. Columns fill from the top."""
    for rows in range(1, len(widths)):
        columns = np.array_split(widths, math.ceil(len(widths) / rows))
        if sum(column.max() for column in columns) <= _LEGEND_LINE_CHARACTERS:
            return len(columns)
    return 1
