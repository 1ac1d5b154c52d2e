"""The profile beside its fit, and smoothed probabilities beside raw ones."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from unseen import estimators
from unseen.core import Floats, InputError, Profile, as_sample
from unseen.core.words import Words, capital
from unseen.plot.canvas import frame, legend, open_axes
from unseen.plot.series import (
    DASHED,
    MOST_NAMED,
    NEUTRAL,
    by_name,
    check_kind,
    keys,
    line_key,
    look,
)

# Counts up to here are shown one by one. Larger ones are mostly absent, so they are pooled into
# bins that each reach this much further than the last.
_SINGLE_COUNTS = 10
_BIN_GROWTH = 1.3
_RAW_COUNTS = 100


def profile(samples: Any, *, fit: bool = True, ax: Axes | None = None) -> Axes:
    """Plot how many kinds were seen once, twice and so on, with the line that forecasts rest on.

    Parameters
    ----------
    samples : sample, or mapping of name to sample
    fit : bool, default True
        Whether to draw the fitted mixture. It is left out for more than 12 samples.
    ax : Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
        With log scales. Where counts are large or sparse, a point is the mean over a range.
    """
    named = {name: as_sample(sample) for name, sample in by_name(samples).items()}
    named = {name: sample for name, sample in named.items() if sample.n}
    if not named:
        raise InputError("There is nothing to plot: every sample is empty.")
    ax, crowd = open_axes(ax), len(named) > MOST_NAMED
    points = [_binned(sample.profile) for sample in named.values()]
    if crowd:
        ax.plot(*np.hstack(points), **look(0).points(ms=2, alpha=0.3))
    else:
        for number, sample in enumerate(named.values()):
            style = look(number)
            ax.plot(*points[number], **style.points(ms=4, fillstyle="none"))
            if fit:
                table = estimators.fitted_profile(sample)
                lowest = points[number][1].min() / 2
                line = [(r["times"], r["fitted"]) for r in table if r["fitted"] >= lowest]
                ax.plot(
                    *np.reshape(line, (-1, 2)).T, color=style.color if len(named) > 1 else NEUTRAL
                )
    words = Words.of(named.values())
    x_title = "Units found in" if words.in_units else "Times seen"
    frame(ax, x_title, f"{capital(words.distinct)} at each count", "log", "log")
    found = keys(named) or {"found": ax.plot([], [], **look(0).points(), fillstyle="none")[0]}
    legend(ax, found, {"fit": line_key("-")} if fit and not crowd else {})
    return ax


def _binned(profile: Profile) -> Floats:
    """Return the middle of each bin of counts that holds a kind, and its mean kinds a count."""
    edges = list(range(1, _SINGLE_COUNTS + 2))
    while edges[-1] <= profile.times[-1]:
        edges.append(round(edges[-1] * _BIN_GROWTH))
    bounds = np.array(edges, np.float64)
    kinds = np.bincount(bounds.searchsorted(profile.times, "right") - 1, profile.kinds)
    bins = np.flatnonzero(kinds)
    # Empty bins are shared between their neighbours, or the points would lie too high.
    starts, ends = bounds[bins], bounds[bins + 1]
    middles = np.sqrt(starts * (ends - 1))
    starts[1:] = ends[:-1] = np.sqrt(starts[1:] * ends[:-1])
    return np.array([middles, kinds[bins] / (ends - starts)])


def smoothing(sample: Any, distribution: Any = None, *, ax: Axes | None = None) -> Axes:
    """Plot the smoothed probability of a kind against its raw share, ``count / n``.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
    distribution : Distribution, or mapping of name to Distribution, optional
        Of this sample. The default is that of `unseen.distribution`.
    ax : Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
        The vertical axis is the ratio of the two, on which the discount of rare kinds shows.
        Crosses are Good-Turing's unsmoothed estimates.
    """
    seen = as_sample(sample).profile
    named = by_name(estimators.distribution(sample) if distribution is None else distribution)
    for one in named.values():
        check_kind(one, estimators.Distribution, "the result of unseen.distribution")
    named = {one.method if name is None else name: one for name, one in named.items()}
    ax, shares = open_axes(ax), seen.times / float(seen.n)
    raw = ax.axhline(1, color=NEUTRAL, linestyle=DASHED, linewidth=1)
    for number, one in enumerate(named.values()):
        style = look(number).points(linestyle="-", ms=4, markevery=0.04)
        ratios = one.by_count(seen.times) / shares
        ax.plot(seen.times, ratios, **({} if np.isnan(ratios).all() else style))
    frame(ax, "Times seen", "Smoothed probability / raw share", x_scale="log")
    ax.set_ylim(0, max(1.5, ax.get_ylim()[1]))
    counts = seen.times[seen.times <= _RAW_COUNTS].tolist()
    ratios = [(j + 1) * seen[j + 1] / (j * seen[j]) for j in counts]
    (crosses,) = ax.plot(counts, ratios, "x", color="0.6", ms=4, zorder=1)
    legend(ax, keys(named), {"raw share": raw, "unsmoothed Good-Turing": crosses})
    return ax
