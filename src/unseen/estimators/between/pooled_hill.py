"""The Hill numbers of a group, of order q > 0, as whole replicates are pooled."""

import functools
import math

import numpy as np

from unseen.core import Floats, Replicates
from unseen.estimators.between.pools import Pools, add_rows, as_matrix
from unseen.estimators.designs.blocks import student_score
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.intervals import Interval, normal

# The relative error of what a Hill number gains beyond the sample. Empirical.
_GAIN_ERROR = 0.3

# The jackknife leaves out several replicates at a time if there are more than this.
_MOST_FOLDS = 100

# A curve is interpolated between pools of so many sizes.
_POOL_SIZES = 7


class PooledHill:
    """A group with no empty replicate. `summed` is the model of its sum, as if not clumped."""

    def __init__(self, group: Replicates, summed: GrowthModel) -> None:
        self._table, self._summed = as_matrix(group), summed
        self._count, self._folds = len(group), min(len(group), _MOST_FOLDS)
        self._t = student_score(self._folds, summed.z)
        rng = np.random.default_rng(0)
        self._all = Pools(
            add_rows(self._table, np.arange(len(group)) % self._folds), self._folds, rng
        )
        self._pools = functools.cache(lambda members: Pools(self._table, members, rng).whole)

    def limit(self, q: float) -> Interval:
        """Return the Hill number of the population."""
        seen, variance, _, remaining = self._jackknife(q)
        return self._around(seen, variance, remaining)

    def curve(self, q: float, replicates: Floats) -> Interval:
        """Interpolate between pools of a few sizes, then approach the limit as a power law."""
        seen, variance, last, remaining = self._jackknife(q)
        members = np.unique(np.geomspace(1, self._count, _POOL_SIZES).round().astype(int))
        pools = map(self._pools, members[:-1].tolist())
        logs = [one.log_diversity(q, one.sizes) for one in pools]
        means = np.minimum(np.maximum.accumulate([one.mean() for one in logs] + [seen]), seen)
        # The log Hill number is close to linear in one over the root of the size.
        at, known = -(replicates**-0.5), -(members**-0.5)
        variances = np.interp(at, known[[0, -1]], [logs[0].var(ddof=1) / self._count, variance])
        speed = min((self._folds - 1) * last / remaining, 1) if remaining else 1
        gain = remaining * (1 - np.minimum(self._count / replicates, 1) ** speed)
        return self._around(np.interp(at, known, means), variances, gain)

    def _jackknife(self, q: float) -> tuple[float, float, float, float]:
        """Return the log Hill number, its variance, the last fold's gain, and all that remains.

        What remains is the correction for independent items, plus a jackknife's for the clumps.
        """
        whole, less_one = (part.log_diversity(q, part.sizes) for part in self._all.parts)
        seen, variance = whole[0], (self._folds - 1) * less_one.var()
        last = max(seen - less_one.mean(), 0)
        fewer = np.array([self._summed.size * (1 - 1 / self._folds)])
        if_unclumped = seen - math.log(self._summed.diversity_at(q, fewer).value[0])
        # Fewer than q items cannot be corrected.
        by_items = np.fmax(math.log(self._summed.hill(q).value) - seen, 0)
        return seen, variance, last, by_items + (self._folds - 1) * max(last - if_unclumped, 0)

    def _around(
        self, seen: Floats | float, variance: Floats | float, gain: Floats | float
    ) -> Interval:
        doubt = variance + (_GAIN_ERROR * gain) ** 2 + self._summed.size**-2
        return normal(seen + gain, doubt, self._t).map(np.exp)
