"""Random counts for groups of kinds that are alike, without listing the kinds.

If each of a million kinds draws a count from one law, the numbers of kinds that drew 0, 1, 2, ...
are multinomial. That takes a few dozen random numbers in place of a million.
"""

from typing import Any, NamedTuple, Protocol

import numpy as np

from unseen.core import Floats, Ints, Profile

# Each law here leaves under 1e-20 of its mass further from its mean than this many standard
# deviations plus this many steps.
_REACH_DEVIATIONS = 10
_REACH_STEPS = 16
_LARGEST_PLAIN_MEAN = 1e11


class GroupProfile(NamedTuple):
    """``kinds[i]`` kinds of the group numbered ``group[i]`` have the count ``times[i]``."""

    group: Ints
    times: Ints
    kinds: Ints

    @property
    def n(self) -> int:
        """The number of items."""
        return int(self.times @ self.kinds)

    def to_profile(self) -> Profile:
        """Forget the groups."""
        times, row = np.unique(self.times, return_inverse=True)
        kinds = np.zeros(len(times), np.int64)
        np.add.at(kinds, row, self.kinds)
        return Profile.from_arrays(times[times > 0], kinds[times > 0])


class CountDistribution(Protocol):
    """A distribution of counts for each group. Its variance is at most its mean."""

    @property
    def means(self) -> Floats:
        """The mean count in each group."""

    def draw(self, groups: Ints, rng: np.random.Generator) -> Ints:
        """Draw one count for each entry of `groups`."""

    def step_ratios(self, groups: Ints, times: Ints) -> Floats:
        """Return ``P(times) / P(times - 1)``, which is 0 past the largest possible count."""


class Poisson(NamedTuple):
    """How often a kind turns up in a Poisson sample."""

    means: Floats

    def draw(self, groups: Ints, rng: np.random.Generator) -> Ints:
        return draw_poisson(self.means[groups], rng)

    def step_ratios(self, groups: Ints, times: Ints) -> Floats:
        return self.means[groups] / times


class Binomial(NamedTuple):
    """How many of a kind's items are picked, if each is with a `probability` below 1."""

    items: Ints
    probability: float

    @property
    def means(self) -> Floats:
        return self.items.astype(np.float64) * self.probability

    def draw(self, groups: Ints, rng: np.random.Generator) -> Ints:
        return rng.binomial(self.items[groups], self.probability)

    def step_ratios(self, groups: Ints, times: Ints) -> Floats:
        odds = self.probability / (1 - self.probability)
        return odds * np.maximum(self.items[groups] - times + 1, 0) / times


def draw_poisson(means: Any, rng: np.random.Generator) -> Ints:
    """Draw a Poisson count for each mean.

    NumPy's own vary too much at huge means: by 4% at 1e15. So there we skip ahead to a count that
    is sure to be reached, whose time of arrival is gamma, and draw only what comes after it.
    """
    means = np.asarray(means, np.float64)
    if means.max(initial=0) <= _LARGEST_PLAIN_MEAN:
        return np.asarray(rng.poisson(means))
    sure = np.floor(np.maximum(means - _reach(means), 0))
    return sure.astype(np.int64) + rng.poisson(np.maximum(means - rng.standard_gamma(sure), 0))


def _reach(means: Floats) -> Floats:
    return _REACH_DEVIATIONS * np.sqrt(means) + _REACH_STEPS


def scatter(group_sizes: Ints, law: CountDistribution, rng: np.random.Generator) -> GroupProfile:
    """Let every kind draw its count from its group's law, independently."""
    means = law.means
    reach = _reach(means)
    crowded = group_sizes > 2 * reach
    singly = np.repeat(np.arange(len(means)), np.where(crowded, 0, group_sizes))
    parts = [GroupProfile(singly, law.draw(singly, rng), np.ones_like(singly))]
    groups = np.flatnonzero(crowded)
    # Windows are rounded up to a power of two, so that many groups share one table.
    widths = 2 ** np.ceil(np.log2(2 * reach[groups])).astype(np.int64)
    for width in np.unique(widths):
        alike = groups[widths == width]
        lowest = np.maximum(means[alike] - reach[alike], 0).astype(np.int64)
        times = lowest[:, None] + np.arange(width)
        # NumPy gives the last column whatever rounding leaves over: let that be a possible count.
        descending = count_probabilities(law, alike, times)[:, ::-1]
        kinds = rng.multinomial(group_sizes[alike], descending)[:, ::-1]
        row, column = np.nonzero(kinds)
        parts.append(GroupProfile(alike[row], times[row, column], kinds[row, column]))
    return join(parts)


def count_probabilities(law: CountDistribution, groups: Ints, times: Ints) -> Floats:
    """Return each count's probability, given a row of all likely counts for each group."""
    logs = np.zeros(times.shape)
    with np.errstate(divide="ignore"):
        logs[:, 1:] = np.cumsum(np.log(law.step_ratios(groups[:, None], times[:, 1:])), axis=1)
    weights = np.exp(logs - logs.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def join(parts: list[GroupProfile]) -> GroupProfile:
    """Put the entries of several profiles one after another."""
    return GroupProfile(*map(np.concatenate, zip(*parts, strict=True)))
