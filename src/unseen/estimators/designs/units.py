"""Independent sampling units, such as plots, traps or test runs, each with a set of kinds."""

from functools import cached_property

import numpy as np

from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval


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
        fall = share / one_fewer.value if one_fewer.value else 1
        return Interval(share, one_fewer.low * fall, one_fewer.high)
