"""The size at which a sample reaches a coverage, and its diversity there (Chao and Jost 2012)."""

import math

import numpy as np

from unseen.core import Floats
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.intervals import Interval

# The search ends at this multiple of the sample.
_FARTHEST = 1e6

# Each round tries this many sizes in every bracket; the last bracket is interpolated.
_TRIED = np.linspace(0, 1, 9)
_ROUNDS = 4


def sizes_for(model: GrowthModel, coverages: Floats) -> Interval:
    """Find where the coverage curve and its two limits reach each of `coverages`, all in step.

    A size is infinite if the coverage is out of reach.
    """
    if math.isnan(model.missing_mass.value):
        return Interval.unknown(np.ones_like(coverages), np.full_like(coverages, math.inf))
    targets = np.tile(1 - coverages, 3)
    each, curve = np.arange(len(targets)), np.repeat(np.arange(3), len(coverages))
    ahead = np.array(model.missing_mass)[curve] > targets
    starts = np.where(ahead, model.size, 1.0)
    ends = np.where(ahead, min(model.size * _FARTHEST, model.largest_size), model.size)
    for _ in range(_ROUNDS):
        sizes = starts[:, None] * (ends / starts)[:, None] ** _TRIED
        sizes[:, -1] = ends
        masses = np.reshape(model.missing_mass_at(sizes.ravel()), (3, *sizes.shape))
        excess = masses[curve, each] - targets[:, None]
        after = np.clip((excess > 0).sum(axis=1), 1, len(_TRIED) - 1)
        starts, ends = sizes[each, after - 1], sizes[each, after]
    at_start, at_end = excess[each, after - 1], excess[each, after]
    part = np.clip(at_start / np.maximum(at_start - at_end, 1e-300), 0, 1)
    crossings = np.where(excess[:, -1] > 1e-12, np.inf, starts + part * (ends - starts))
    return Interval(*crossings.reshape(3, -1))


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
