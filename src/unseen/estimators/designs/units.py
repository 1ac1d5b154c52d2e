"""Independent sampling units, such as plots, traps or test runs, each with a set of kinds."""

import math
from functools import cached_property

import numpy as np

from unseen.core import Incidence
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs.blocks import confined_share, student_score
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval

# Real units differ more than chance would make them. Before their spread is seen, they are taken to
# have this coefficient of variation, with the weight of so many units. Empirical.
_USUAL_VARIATION = 0.5
_USUAL_WEIGHT = 2


class SamplingUnits(IndependentDraws):
    """An incidence sample of two or more units."""

    design = "units"
    mass_method = "mixture"

    @cached_property
    def missing_mass(self) -> Interval:
        """The new kinds in one more unit, over the finds in a unit.

        Good-Turing's ``Q1 / U`` is the missing mass of one unit fewer, which matters with few.
        """
        share = self.forecast(np.ones(1)).value[0] / self.survey.items_per_unit
        one_fewer = good_turing_mass(self.survey, 0, self.z)
        if not one_fewer.value:
            return one_fewer
        # The margins for independent kinds, in log, are joined with that for uneven units.
        uneven = math.sqrt(self._squared_variation() / self.size)
        above = math.hypot(math.log(one_fewer.high / one_fewer.value), self.z * uneven)
        below = math.log(one_fewer.value / one_fewer.low) if one_fewer.low else math.inf
        # One rich unit can make all the uniques, so the lower margin is Student's.
        below = math.hypot(below, student_score(self.survey.size + _USUAL_WEIGHT, self.z) * uneven)
        high = max(share, math.sqrt(share * one_fewer.value)) * math.exp(above)
        return Interval(share, share * math.exp(-below), high).clip(0, 1)

    def first_slope(self) -> float:
        """Scale the uniques of the last unit by how much less the fit expects of the next."""
        mixture = self.mixture
        chance_in_one = -np.expm1(-mixture.rates / self.size)
        next_unit = (chance_in_one * np.exp(-mixture.rates)) @ mixture.kinds
        last_unit = mixture.chances(np.ones(1))[0] @ mixture.kinds / self.size
        return self.survey.profile[1] * min(next_unit / last_unit, 1)

    def _squared_variation(self) -> float:
        """Estimate how much units differ beyond chance, in their size and share of uniques."""
        sample = self.survey.sample
        if not isinstance(sample, Incidence) or sample.unit_totals is None:
            return _USUAL_VARIATION**2
        finds, uniques = sample.unit_totals
        share, variance = confined_share(uniques, finds)
        found = self.size * variance / share**2 + finds.var(ddof=1) / finds.mean() ** 2
        found = max(found - 1 / uniques.mean(), 0)
        weight = self.size - 1
        return (weight * found + _USUAL_WEIGHT * _USUAL_VARIATION**2) / (weight + _USUAL_WEIGHT)
