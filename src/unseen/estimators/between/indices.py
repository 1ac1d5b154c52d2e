"""Indices of similarity, for all pairs at once. Each returns a band of square matrices.

In a formula, p is the share of a kind in the sample of the row, and q in that of the column.
"""

from collections.abc import Callable, Iterator

import numpy as np

from unseen.core import Floats
from unseen.estimators.between.compositions import Compositions
from unseen.estimators.intervals import Interval, normal

# Chao's correction is a lower bound. The upper limit allows for this many times as much again,
# over the other sample's coverage: the less that has seen, the further the bound falls short.
_CHAO_SHORTFALL = 1.5

# The share of Horn's index that is extrapolated is taken to be this uncertain.
_HORN_MODEL_ERROR = 0.18

# An item adds this times H (1 - H) to the variance of Horn's index H, if the populations differ by
# small changes in every share. If they differ by having other kinds, it adds less.
_HORN_SPREAD = 1 / (2 * np.log(2))

# Horn's integral starts at a size of 2 to this power, which is exact to 1 in 1,000.
_FIRST_STEP = -3


def jaccard(table: Compositions, z: float) -> Interval:
    """Return the share of the kinds seen in either sample that were seen in both."""
    shared = table.cross(table.counts > 0)
    return _exact(shared / (table.distinct + table.distinct.T - shared))


def sorensen(table: Compositions, z: float) -> Interval:
    """Return the kinds seen in both samples, over the mean of the kinds seen in each."""
    return _exact(2 * table.cross(table.counts > 0) / (table.distinct + table.distinct.T))


def bray_curtis(table: Compositions, z: float) -> Interval:
    """Return the share of all items that have a match in the other sample."""
    return _exact(2 * table.least(table.counts) / (table.n + table.n.T))


def morisita_horn(table: Compositions, z: float) -> Interval:
    """Return ``2 sum(p q) / (sum(p^2) + sum(q^2))`` of the shares as they were seen."""
    within = table.total(table.shares**2)
    return _exact(2 * table.cross(table.shares) / (within + within.T))


def _exact(value: Floats) -> Interval:
    """A plain index describes the samples themselves, and says nothing of their populations."""
    return Interval(value, *np.full((2, *value.shape), np.nan))


def morisita(table: Compositions, z: float) -> Interval:
    """Return the same with no item matched with itself, which is unbiased (Morisita 1959)."""
    p, n, trials = table.shares, table.n, table.trials[table.row, 0]
    p2 = p * p * (1 - 1 / table.counts) * trials / (trials - 1)
    p3 = p2 * p * (1 - 2 / table.counts) * trials / np.maximum(trials - 2, 1)
    between, within, p_q2 = table.cross(p), table.total(p2), table.cross(p, p2)
    scale = within + within.T
    value = np.minimum(2 * between / scale, 1)
    # The variance of a U-statistic: what single items add, and what their pairs do.
    singles = (
        p_q2 - 2 * value * p_q2.T + value**2 * table.total(p3) - (between - value * within) ** 2
    )
    pairs = 2 * between / (n * n.T) + 2 * value**2 * within / n**2
    # Where no kind is shared, the next item might still be the other's commonest.
    variance = 4 * np.maximum(singles, 0) / n + pairs + 4 * (1 - value) ** 2 * within.T / n**2
    return normal(value, (variance + variance.T) / scale**2, z)


def horn(table: Compositions, z: float) -> Interval:
    """Return one minus the Jensen-Shannon divergence in bits (Horn 1966).

    It is the integral over s of ``shared(s) / (2 ln(2) s^2)``, where shared(s) is the number of
    kinds that s items of each population have in common. Up to half the smaller sample, that has
    an unbiased estimate. A sample's integral with its own population must be 1, which tells how
    much lies beyond; of that, the pair is given the same share as of the last step before it.
    """
    last = np.floor(np.log2(np.maximum(table.least_size / 2, 1)))
    ends = np.minimum(last, last.T)
    # The integrals of each pair and of each sample with itself, and the last gain of either.
    between, within, gain_between, gain_within = np.zeros((4, *ends.shape))
    for step, (shared, own) in enumerate(
        _gains_in_shared_kinds(table, int(last.max())), _FIRST_STEP
    ):
        # The trapezoid rule in log s: a kind that is gained at one step stays for all later ones,
        # and before the first, the kinds in common grow as s^2.
        weight = (step <= ends) * 2.0**-step * (1.5 if step == _FIRST_STEP else 1)
        own = (own + own.T) / 2
        between += weight * shared
        within += weight * own
        np.copyto(gain_between, shared, where=step == ends)
        np.copyto(gain_within, np.maximum(own, 0), where=step == ends)
    # Where the last step gains next to nothing, the earlier ones speak for it.
    so_far = np.nan_to_num(between / np.maximum(within, between))
    rate = np.clip((gain_between + so_far) / (gain_within + 1), 0, 1)
    beyond = np.maximum(1 - within, 0)
    value = np.clip(between / np.maximum(within, 1) + rate * beyond, 0, 1)
    per_item = 1 / table.n + 1 / table.n.T
    variance = _HORN_SPREAD * value * (1 - value) * per_item + (gain_within + 1) * per_item**2 / 4
    variance += beyond**2 * (
        (rate * gain_within + 1) / (2 * gain_within + 2) ** 2 + _HORN_MODEL_ERROR**2
    )
    return normal(value, variance, z)


def _gains_in_shared_kinds(table: Compositions, last_step: int) -> Iterator[tuple[Floats, Floats]]:
    """Yield what each doubling of s adds to the kinds in common: of pairs, and within a sample."""
    trials = table.trials[table.row, 0]
    # Single precision is ample here, and twice as fast.
    noise = ((trials - table.counts) / np.maximum(trials - 1, 1)).astype(np.float32)
    counts = table.counts.astype(np.float32)

    def chance_seen(size: float) -> Floats:
        per_item = np.log1p(-np.minimum(size / table.n[:, 0], 1)).astype(np.float32)
        return -np.expm1(counts * per_item[table.row])

    seen, before = chance_seen(2.0**_FIRST_STEP), (np.zeros(1), np.zeros(1))
    for step in range(_FIRST_STEP, last_step + 1):
        seen_in_twice = chance_seen(2.0 ** (step + 1))
        shared = table.cross(seen)
        # The square of an estimate overstates the square by the estimate's variance.
        own = table.total(seen**2 - noise * (seen_in_twice - seen * (2 - seen)))
        yield shared - before[0], own - before[1]
        seen, before = seen_in_twice, (shared, own)


def chao_jaccard(table: Compositions, z: float) -> Interval:
    """Return the chance that two items are of shared kinds, given that one of them is."""
    return _of_shared_masses(table, z, lambda u, v: 1 / (1 / u + 1 / v - 1))


def chao_sorensen(table: Compositions, z: float) -> Interval:
    """Return the harmonic mean of the two samples' shares in shared kinds."""
    return _of_shared_masses(table, z, lambda u, v: 2 / (1 / u + 1 / v))


def _of_shared_masses(
    table: Compositions, z: float, index: Callable[[Floats, Floats], Floats]
) -> Interval:
    """Estimate the sum of p over the kinds that both populations have (Chao et al. 2005)."""
    p, present, single = table.shares, table.finds > 0, table.finds == 1
    seen, barely_seen = table.cross(p, present), table.cross(p, single)
    singles = table.cross(present, single)
    doubles = np.maximum(table.cross(present, table.finds == 2), 1)
    odds = (1 - 1 / table.units.T) * singles / (2 * doubles)
    unseen = odds * barely_seen
    mass = seen + unseen
    by_own_items = (seen + odds * (2 + odds) * barely_seen - mass**2) / table.n
    by_other = (1 + 2 * odds) ** 2 * table.cross(p * p, single) + unseen**2 / doubles
    margin = z * np.sqrt(
        np.maximum(by_own_items, 0) + by_other + (1 / table.n + 1 / table.n.T) ** 2
    )
    coverage = 1 - table.total(single) / table.total(table.finds)
    shortfall = _CHAO_SHORTFALL * (unseen + 1 / table.n) / coverage.T
    band = Interval(mass, np.minimum(mass, 1) - margin, mass + margin + shortfall)
    return band.clip(0, 1).map(lambda u: index(u, u.T))
