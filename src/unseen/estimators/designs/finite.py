"""A sample drawn without replacement from a population of known size."""

from functools import cached_property

import numpy as np

from unseen.core import Floats, InputError
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval


class Finite(GrowthModel):
    """Part of a table's rows, or of a plot's quadrats."""

    design = "finite"

    def __init__(self, draws: IndependentDraws, population_size: int) -> None:
        super().__init__(draws.survey, draws.confidence_level)
        if population_size < self.survey.size:
            raise InputError(
                f"population_size is {population_size:,}, but the sample alone has "
                f"{self.survey.size:,} {self.survey.size_unit}. Give the size of the whole "
                f"population in {self.survey.size_unit}, this sample included."
            )
        self.draws = draws
        self.largest_size = float(population_size)
        self.rest = self.largest_size - self.size

    @property
    def horizon(self) -> float:
        return self.draws.horizon

    @property
    def missing_mass(self) -> Interval:
        return self.draws.missing_mass.times(self.rest > 0)

    @cached_property
    def richness(self) -> Interval:
        return self.new_kinds(np.array([self.rest])).at(0).plus(self.survey.distinct)

    @property
    def entropy(self) -> Interval:
        return self.hill(1).map(np.log)

    def hill(self, q: float) -> Interval:
        return (
            self.draws.diversity_at(q, np.array([self.largest_size])).at(0) if q else self.richness
        )

    def new_kinds(self, additional: Floats) -> Interval:
        return self.draws.forecast(np.minimum(additional, self.rest))

    def missing_share(self, additional: Floats) -> Interval:
        return self.draws.missing_share(additional).times(additional < self.rest)
