"""Profiles whose highest counts are not true counts: capped by a counter, or averaged."""

import math

import numpy as np
from scipy import special

from unseen.core import Floats
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval
from unseen.estimators.mixture.fit import RARE_COUNTS
from unseen.estimators.survey import Survey

# The ceilings of jellyfish, KMC and 8- and 16-bit counters.
_USUAL_CAPS = frozenset({255, 256, 1000, 1001, 10_000, 10_001, 32_767, 65_535, 65_536})
_LOWEST_CAP = 10
_CAP_SIGNIFICANCE = 1e-4


class Averaged(IndependentDraws):
    """From the count `inexact_from` up, only the total is true. That leaves the rare end whole."""

    def __init__(self, survey: Survey, confidence_level: float, inexact_from: int) -> None:
        super().__init__(survey, confidence_level)
        self.fitted_counts = range(1, min(inexact_from, RARE_COUNTS))
        self.inexact_from = inexact_from
        self.why_unknown = (
            f"Counts from {inexact_from:,} up are not those of single kinds, so the entropy and "
            "Hill numbers above q = 0 cannot be estimated."
        )

    @property
    def entropy(self) -> Interval:
        return Interval.unknown(0, math.inf)

    def hill(self, q: float) -> Interval:
        return Interval.unknown(1, math.inf) if q else self.richness

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        kinds = super().diversity_at(0, sizes)
        return Interval.unknown(np.minimum(kinds.low, 1), kinds.high) if q else kinds


class Capped(Averaged):
    """The last count stands for all higher ones too, so the number of items is a lower limit."""

    mass_method = "mixture"

    def __init__(self, survey: Survey, confidence_level: float, inexact_from: int) -> None:
        super().__init__(survey, confidence_level, inexact_from)
        self.notes = (
            f"The last bin, with {survey.profile[inexact_from]:,} kinds at the count "
            f"{inexact_from:,}, is capped: it stands for all higher counts too. So the true number "
            f"of {survey.size_unit} is unknown, the missing mass has only an upper limit, and the "
            f"entropy cannot be estimated. Sizes are relative: {survey.n:,} stands for one whole "
            "sample. Count again with a higher cap for the rest.",
        )

    @property
    def missing_mass(self) -> Interval:
        return Interval.unknown(0, self._uncapped.missing_mass.high)

    def missing_mass_at(self, sizes: Floats) -> Interval:
        return Interval.unknown(np.zeros_like(sizes), self._uncapped.missing_mass_at(sizes).high)

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        return self._uncapped.diversity_at(q, sizes)

    @property
    def _uncapped(self) -> Averaged:
        return Averaged(self.survey, self.confidence_level, self.inexact_from)


def find_cap(survey: Survey) -> int | None:
    """Return the last count if it holds so many kinds that it must stand for all higher ones."""
    times, kinds = survey.profile.to_arrays()
    last = int(times[-1])
    if len(times) < 2 or last < _LOWEST_CAP or kinds[-1] < 2:
        return None
    if last not in _USUAL_CAPS and times[-2] != last - 1:
        return None
    nearby = survey.kinds[:-1][times[:-1] >= last // 2].sum()
    per_count = max((nearby + 1) / (last - last // 2), kinds[-2] * float(times[-2] == last - 1))
    # Against twice the kinds of its neighbours, since their level is itself noisy.
    by_chance = special.gammainc(kinds[-1] - 1, 2 * per_count)
    return last if by_chance < _CAP_SIGNIFICANCE else None
