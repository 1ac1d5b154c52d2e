"""The view of the classical methods: independent draws, and the counts just as they are."""

import math
from functools import cached_property

import numpy as np

from unseen.core import Floats
from unseen.estimators import moments
from unseen.estimators.classical import chao
from unseen.estimators.designs.growth import GrowthModel, within_reach
from unseen.estimators.intervals import Interval, log_normal
from unseen.estimators.survey import Survey


class AsCounted(GrowthModel):
    """A sample for a classical `method`. Its curves are iNEXT's (Chao et al. 2014).

    They take all unseen kinds to be equally common. Limits come from formulas, not a bootstrap.
    """

    def __init__(self, survey: Survey, confidence_level: float, method: str = "chao") -> None:
        super().__init__(survey, confidence_level)
        self.design = "units" if survey.units else "independent"
        self.method = self.mass_method = method

    @property
    def horizon(self) -> float:
        return self.size * (1 if self.method == "chao" else max(math.log(self.survey.n), 1))

    @cached_property
    def missing_mass(self) -> Interval:
        return chao.missing_mass(self.survey, self.z)

    @cached_property
    def richness(self) -> Interval:
        return chao.chao1(self.survey).richness(self.survey, self.z)

    @cached_property
    def entropy(self) -> Interval:
        return chao.entropy(self.survey, self.z)

    def unseen_power(self, q: float) -> tuple[float, float]:
        return chao.unseen_power(self.survey, q) if q < 2 else (0, 0)

    def hill(self, q: float) -> Interval:
        """Give the values of Chao and Jost (2015), which need not fall with q."""
        if q == 2:
            return moments.match_chance(self.survey, self.z).inverse()
        if q in (0, 1):
            return super().hill(q)
        return moments.hill_number(self.survey, q, self.z, *self.unseen_power(q))

    def new_kinds(self, additional: Floats) -> Interval:
        new = chao.new_kinds(self.survey, additional, self.z)
        return within_reach(new, self.survey, additional)

    def missing_share(self, additional: Floats) -> Interval:
        f1, f2 = self.survey.first(2)
        speed, slow, fast = log_normal(1, 1 / max(f1, 1) + 1 / max(f2, 1), self.z)
        decay = chao.log_survival(self.survey, additional)
        return Interval(speed, fast, slow).map(lambda factor: np.exp(factor * decay))
