"""Samples together with the truth about them, for judging estimators."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from unseen.core import Floats, Population, Profile
from unseen.sampling.drawing import draw_group_profile, is_best_listed
from unseen.sampling.group_profiles import GroupProfile, draw_poisson

if TYPE_CHECKING:
    from unseen.sampling.alias_sampler import AliasSampler

# Loading the kernel and making its tables pays only in a study of many such batches.
_LEAST_ALIAS_TRIALS = 100
# The tables take 60 bytes a kind, and the kernel's time grows with the mean count.
_MOST_ALIAS_KINDS = 2_000_000
_MOST_ALIAS_ITEMS = 100_000_000
_MOST_ALIAS_MEAN = 4000


class Trial(NamedTuple):
    """A sample's profile, and what only a simulation can know of it."""

    profile: Profile
    #: The total probability of the kinds in each row of the profile.
    masses: Floats
    missing_mass: float
    #: How many kinds the sample lacks turned up in each further sample that was asked for.
    new_kinds: tuple[int, ...] = ()


class Sampler:
    """Draws many trials of one design.

    Each trial is continued by `additional` items, once for each of those numbers.
    """

    def __init__(
        self, population: Population, n: float, poisson: bool, additional: tuple[int, ...] = ()
    ) -> None:
        self._population, self._n, self._poisson = population, n, poisson
        self._additional = additional

    def draw(self, trials: int, rng: np.random.Generator) -> Iterator[Trial]:
        """Yield independent trials."""
        if trials >= _LEAST_ALIAS_TRIALS and self._alias_sampler:
            for times, kinds, masses in self._alias_sampler.draw(trials, rng):
                profile = Profile.from_arrays(times, kinds)
                yield Trial(profile, masses, self._missing_mass(profile, masses))
        else:
            for _ in range(trials):
                drawn = draw_group_profile(self._population, self._n, self._poisson, rng)
                yield self._describe(drawn, rng)

    @cached_property
    def _alias_sampler(self) -> "AliasSampler | None":
        """The kernel's sampler, where it is the quicker one."""
        population, n = self._population, self._n
        small = population.size <= _MOST_ALIAS_KINDS and n <= _MOST_ALIAS_ITEMS
        rare = n <= _MOST_ALIAS_MEAN * population.size
        if self._additional or not (small and rare and is_best_listed(population, n)):
            return None
        from unseen.sampling.alias_sampler import AliasSampler

        return AliasSampler(population.probabilities, n, self._poisson)

    def _describe(self, drawn: GroupProfile, rng: np.random.Generator) -> Trial:
        seen = GroupProfile(*(column[drawn.times > 0] for column in drawn))
        profile = seen.to_profile()
        entry_masses = self._population.group_probabilities[seen.group] * seen.kinds
        rows = np.searchsorted(profile.times, seen.times)
        masses = np.bincount(rows, entry_masses).astype(np.float64)
        new_kinds = self._continue(seen, rng) if self._additional else ()
        return Trial(profile, masses, self._missing_mass(profile, masses), new_kinds)

    def _missing_mass(self, profile: Profile, masses: Floats) -> float:
        if profile.distinct == self._population.richness:
            return 0.0
        return max(0.0, 1 - float(masses.sum()))

    def _continue(self, seen: GroupProfile, rng: np.random.Generator) -> tuple[int, ...]:
        """Count the new kinds among further items: only those that fall on unseen kinds matter."""
        lacking = self._population.group_sizes.copy()
        np.subtract.at(lacking, seen.group, seen.kinds)
        probabilities = self._population.group_probabilities
        groups = np.flatnonzero((lacking > 0) & (probabilities > 0))
        if not len(groups):
            return (0,) * len(self._additional)
        unseen = Population(probabilities[groups], group_sizes=lacking[groups])
        mass = min(1.0, float(probabilities @ lacking))
        found = []
        for items in self._additional:
            hits = draw_poisson(items * mass, rng) if self._poisson else rng.binomial(items, mass)
            later = draw_group_profile(unseen, int(hits), False, rng)
            found.append(int(later.kinds[later.times > 0].sum()))
        return tuple(found)
