"""Regret over time."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from unseen.core import Floats, InputError
from unseen.plot.canvas import frame, legend, open_axes
from unseen.plot.series import by_name, keys, look

# More points than this add to the file, but not to the picture.
_MOST_POINTS = 2000


def regret(regrets: Any, steps: Any = None, *, ax: Axes | None = None) -> Axes:
    """Plot regret in bits against the number of symbols, on a log scale where it is straight.

    Parameters
    ----------
    regrets : array, or mapping of name to array
        In bits, as from `unseen.regret.curve`.
    steps : array, optional
        The length to which each entry belongs. The default is 1, 2, 3 and so on.
    ax : Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    named = {name: _as_numbers(bits) for name, bits in by_name(regrets).items()}
    ax = open_axes(ax)
    for number, bits in enumerate(named.values()):
        lengths = np.arange(1, bits.size + 1) if steps is None else _as_numbers(steps)
        if not bits.size or bits.shape != lengths.shape or lengths.max() <= 0:
            raise InputError("Give one regret for each step, and at least one step past 0.")
        bits, lengths = bits[lengths > 0], lengths[lengths > 0]
        shown: Any = slice(None)
        if len(bits) > _MOST_POINTS:
            shown = np.unique(np.rint(np.geomspace(1, len(bits), _MOST_POINTS)).astype(int)) - 1
        style = look(number).points(linestyle="-", markevery=(number % 4 / 40, 0.1))
        ax.plot(lengths[shown], bits[shown], **style)
    frame(ax, "Symbols", "Regret (bits)", x_scale="log")
    legend(ax, keys(named))
    return ax


def _as_numbers(values: Any) -> Floats:
    try:
        return np.asarray(values, np.float64)
    except (TypeError, ValueError):
        raise InputError(
            f"Cannot plot this {type(values).__name__}. Pass arrays, as in "
            "plot.regret(regret.curve(...)), plot.regret(*regret.growth(k, n)) or, after "
            "rank(..., curves=True), plot.regret(ranking.curves, ranking.lengths)."
        ) from None
