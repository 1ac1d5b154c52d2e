"""Forecasts beside what then happened."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from unseen.core import InputError
from unseen.core.words import Words
from unseen.plot.canvas import frame, legend, open_axes
from unseen.plot.series import DASHED, MOST_NAMED, NEUTRAL, by_name, keys, look, looks
from unseen.simulation import Backtest


def backtest(
    tests: Backtest | Mapping[Any, Backtest | str],
    *,
    words: Words | tuple[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot a back-test's forecast and the truth; of several, each final forecast against it.

    Parameters
    ----------
    tests : Backtest, or mapping of name to Backtest
        From `simulation.backtest`. A reason in the place of a test is left out.
    words, ax
        As for `accumulation`.

    Returns
    -------
    Axes
    """
    named = {name: test for name, test in by_name(tests).items() if isinstance(test, Backtest)}
    if not named:
        raise InputError("There is no back-test to plot. Pass the result of simulation.backtest.")
    ax, title = open_axes(ax), f"New {Words(*words or ()).kinds}"
    if len(named) == 1:
        _draw_path(ax, next(iter(named.values())), title)
    else:
        _draw_ends(ax, named, by_name(tests), title)
    return ax


def _draw_path(ax: Axes, test: Backtest, title: str) -> None:
    sizes = np.append(test.part_size, test.sizes)
    values, low, high = (np.append(0, line) for line in (test.values, test.low, test.high))
    color = look(0).color
    band = ax.fill_between(sizes, low, high, color=color, alpha=0.2, linewidth=0)
    (forecast,) = ax.plot(sizes, values, color=color, linestyle=DASHED)
    (truth,) = ax.plot(test.sizes, test.truth, **look(1).points(), clip_on=False)
    frame(ax, f"Sample size ({test.size_unit})", title)
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    interval = f"{100 * test.confidence_level:g}% interval"
    legend(ax, {"forecast": forecast, interval: band, "truth": truth})


def _draw_ends(
    ax: Axes, tests: Mapping[Any, Backtest], given: Mapping[Any, Any], title: str
) -> None:
    ends = [(t.truth[-1], t.values[-1], t.low[-1], t.high[-1]) for t in tests.values()]
    truth, values, low, high = np.transpose(ends)
    crowd, styles = len(given) > MOST_NAMED, looks(given)
    series = [(slice(None), look(0))] if crowd else enumerate(styles[name] for name in tests)
    for part, style in series:
        ax.vlines(truth[part], low[part], high[part], style.color, alpha=0.25 if crowd else 0.6)
        ax.plot(truth[part], values[part], **style.points(ms=3 if crowd else 5))
    reach = 1.1 * max(truth.max(), values.max(), 1)
    wide = truth.min() > 0 and values.min() > 0 and reach > 30 * truth.min()
    start = min(truth.min(), values.min()) / 1.5 if wide else 0
    (exact,) = ax.plot([start, reach], [start, reach], color=NEUTRAL, linewidth=0.8, zorder=1)
    ax.set(xlim=(start, reach), ylim=(start, min(max(high.max(), reach), 2 * reach)))
    scale: Any = "log" if wide else "linear"
    frame(ax, f"{title} found", f"{title} forecast", scale, scale)
    legend(ax, keys(given, tests), {"exact": exact})
