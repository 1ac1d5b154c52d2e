"""The size at which a sample reaches a coverage, and its diversity there (Chao and Jost 2012)."""

import math

import numpy as np

from unseen.core import Floats
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.intervals import Interval

# The search ends at this multiple of the sample.
_FARTHEST = 1e6

# It starts from these multiples, which lie closest where most answers do.
_FIRST_TRIED = 2.0 ** np.array([-14, -10, -7, -5, -4, -3, -2, -1, 0, 1, 2, 3, 5, 8, 13])

# Each round then tries sizes around the best guess, by these shares of the bracket, and the middle
# in case the guess is bad. It ends when every bracket is this narrow, in log.
_BESIDE_GUESS = np.array([-5, -3, -1, 1, 3, 5]) / 125
_NARROW = 0.012
_MOST_ROUNDS = 16

# A missing mass that is this near to its target has reached it.
_REACHED = 1e-12


def sizes_for(model: GrowthModel, coverages: Floats) -> Interval:
    """Find where the coverage curve and its two limits reach each of `coverages`, all in step.

    A size is infinite if the coverage is out of reach.
    """
    if math.isnan(model.missing_mass.value):
        return Interval.unknown(np.ones_like(coverages), np.full_like(coverages, math.inf))
    targets = np.tile(1 - coverages, 3)[:, None] + _REACHED
    curves = np.repeat(np.arange(3), len(coverages))
    farthest = min(model.size * _FARTHEST, model.largest_size)
    # The missing mass of a finite population drops to nothing with its last item.
    first = np.unique(
        np.clip([1, *_rounded(model.size * _FIRST_TRIED), farthest - 1, farthest], 1, farthest)
    )
    masses = np.array(model.missing_mass_at(first))[curves]
    never = masses[:, -1] > targets[:, 0]
    sizes, masses = _brackets(np.broadcast_to(first, masses.shape), masses, targets)
    for _ in range(_MOST_ROUNDS):
        ratios = sizes[:, 1:] / sizes[:, :1]
        if not len(wide := np.flatnonzero((np.log(ratios[:, 0]) > _NARROW) & ~never)):
            break
        guess = _crossing(masses[wide], targets[wide])
        parts = np.hstack([guess + _BESIDE_GUESS, np.full_like(guess, 0.5)])
        tried = _rounded(sizes[wide, :1] * ratios[wide] ** np.sort(np.clip(parts, 0, 1)))
        found = np.reshape(model.missing_mass_at(tried.ravel()), (3, *tried.shape))
        found = found[curves[wide], np.arange(len(wide))]
        sizes[wide], masses[wide] = _brackets(
            np.hstack([sizes[wide, :1], tried, sizes[wide, 1:]]),
            np.hstack([masses[wide, :1], found, masses[wide, 1:]]),
            targets[wide],
        )
    crossings = sizes[:, 0] * (sizes[:, 1] / sizes[:, 0]) ** _crossing(masses, targets)[:, 0]
    return Interval(*np.where(never, np.inf, crossings).reshape(3, -1))


def _rounded(sizes: Floats) -> Floats:
    """Rarefying to a whole size takes half the work, and large ones lie close enough together."""
    return np.where(sizes > 2 / _NARROW, np.rint(sizes), sizes)


def _brackets(sizes: Floats, masses: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Keep, of each row, the first size whose mass reaches the target, and the one before."""
    ends = np.maximum((masses <= targets).argmax(axis=1)[:, None] + [-1, 0], 0)
    rows = np.arange(len(sizes))[:, None]
    return sizes[rows, ends], masses[rows, ends]


def _crossing(masses: Floats, targets: Floats) -> Floats:
    """Return how far through each bracket the target lies, if the mass falls as a power."""
    logs = np.log(np.maximum(masses, _REACHED) / targets)
    return np.clip(logs[:, :1] / np.maximum(logs[:, :1] - logs[:, 1:], _REACHED), 0, 1)


def notes_on(model: GrowthModel, coverage: float, size: float) -> tuple[str, ...]:
    """Say if `size`, which was found for `coverage`, does not give it or lacks support."""
    percent = as_percent(coverage)
    target = f"A coverage of {percent} cannot be reached"
    if math.isinf(size):
        return (f"{target}, as far as this sample can tell, even with a million times as much.",)
    if size == 1 and (least := 1 - model.missing_mass_at(np.ones(1)).value[0]) > coverage + 1e-9:
        return (f"{target}: the smallest sample, of size 1, already covers {100 * least:.3g}%.",)
    return model.notes_for(size - model.size, f"A size for {percent} coverage")


def as_percent(coverage: float) -> str:
    """Write a coverage with enough digits to show three of what is missing."""
    return f"{100 * coverage:.{max(4, 2 - math.floor(math.log10(1 - coverage)))}g}%"


def diversity_at_coverage(model: GrowthModel, q: float, sizes: Interval) -> Interval:
    """Return the Hill number at `sizes` from `sizes_for`. Their own doubt widens the interval."""
    known = np.isfinite(sizes.value)
    tried = np.where(known, np.minimum(sizes, _FARTHEST * sizes.value), 1)
    values, low, high = np.reshape(model.diversity_at(q, tried.ravel()), (3, 3, -1))
    value, at_smallest, at_largest = values
    below = np.hypot(value - low[0], value - at_smallest)
    above = np.hypot(high[0] - value, at_largest - value)
    found = value, np.maximum(value - below, np.minimum(low[1], value)), value + above
    return Interval(*np.where(known, found, np.nan))
