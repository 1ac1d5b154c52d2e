"""The difference between the means of two groups of numbers, with or without blocks."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from unseen.core import Floats

#: A group's numbers by block. Without blocks, each number is a block of its own.
Blocked = Mapping[Hashable, Sequence[float]]


class Difference(NamedTuple):
    """Two means, and one or more pairs of a variance of their difference and its freedom.

    Welch's variance is too small when a group of three happens to agree, and Student's when the
    smaller group varies more. Whichever gives the wider interval is used.
    """

    first: float
    second: float
    spreads: tuple[tuple[float, float], ...] = ()

    def test(self, confidence_level: float, least_variance: float) -> tuple[float, float]:
        """Return the margin of the difference and its two-sided p-value, or NaN without spread."""
        if not self.spreads:
            return math.nan, math.nan
        variance, freedom = np.transpose(self.spreads)
        error = np.sqrt(np.maximum(variance, least_variance))
        margins = -special.stdtrit(freedom, (1 - confidence_level) / 2) * error
        p_values = 2 * special.stdtr(freedom, -abs(self.first - self.second) / error)
        return float(margins.max()), float(p_values.max())


def by_block(values: Floats, blocks: Sequence[Hashable]) -> Blocked:
    """Gather the values of each block."""
    gathered = defaultdict(list)
    for block, value in zip(blocks, values.tolist(), strict=True):
        gathered[block].append(value)
    return gathered


def between_blocks(first: Blocked, second: Blocked) -> Difference:
    """Take each block's mean as one observation, and pair those that both groups have.

    With no block in common this is the two-sample t test, with all in common the paired one, and
    in between that for partly overlapping samples (Derrick, Russ, Toher and White 2017).
    """
    means = [{block: sum(v) / len(v) for block, v in group.items()} for group in (first, second)]
    a, b = (np.array(list(group.values())) for group in means)
    difference = Difference(a.mean(), b.mean())
    sizes = np.array([len(a), len(b)])
    if sizes.min() < 2:
        return difference
    variances = np.array([a.var(ddof=1), b.var(ddof=1)])
    spreads = _welch_and_student(variances, 1 / sizes, sizes - 1)
    paired = np.array(
        [(mean, means[1][block]) for block, mean in means[0].items() if block in second]
    )
    if len(paired) > 1:
        # Few pairs among many lone blocks must not claim more than a perfect correlation.
        covariance = min(np.cov(paired.T)[0, 1], math.sqrt(variances.prod()))
        saved = 2 * covariance * len(paired) / sizes.prod()
        share = 2 * len(paired) / sizes.sum()
        spreads = tuple(
            (variance - saved, share * (len(paired) - 1) + (1 - share) * freedom)
            for variance, freedom in spreads
        )
    return difference._replace(spreads=spreads)


def within_blocks(first: Blocked, second: Blocked) -> Difference:
    """Compare within each block that both groups have, as a model with block effects does."""
    shared = [block for block in first if block in second]

    def table(statistic: Callable[[Sequence[float]], float]) -> Floats:
        return np.array(
            [[statistic(group[block]) for block in shared] for group in (first, second)]
        )

    sizes = table(len)
    weights = sizes.prod(axis=0) / sizes.sum(axis=0)
    weights /= weights.sum()
    freedoms = (sizes - 1).sum(axis=1)
    variances = (sizes * table(np.var)).sum(axis=1) / freedoms
    means = table(np.mean) @ weights
    return Difference(
        means[0], means[1], _welch_and_student(variances, (1 / sizes) @ weights**2, freedoms)
    )


def _welch_and_student(
    variances: Floats, factors: Floats, freedoms: Floats
) -> tuple[tuple[float, float], ...]:
    """Each group's mean has its variance times its factor, which without blocks is 1 / n."""
    parts = variances * factors + np.finfo(float).tiny
    welch = parts.sum(), 1 / ((parts / parts.sum()) ** 2 / freedoms).sum()
    student = variances @ freedoms / freedoms.sum() * factors.sum(), freedoms.sum()
    return welch, student


def holm(p_values: Floats) -> Floats:
    """Adjust ascending p-values for the chance of any false difference (Holm 1979)."""
    return np.maximum.accumulate(p_values * np.arange(len(p_values), 0, -1))


def false_discovery_rate(p_values: Floats) -> Floats:
    """Adjust ascending p-values for the share of false ones (Benjamini and Hochberg 1995)."""
    scaled = p_values * len(p_values) / np.arange(1, len(p_values) + 1)
    return np.minimum.accumulate(scaled[::-1])[::-1]
