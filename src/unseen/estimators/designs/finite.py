"""A sample drawn without replacement from a population of known size.

Where the copies of kinds are themselves Poisson-mixed, the rest of the population is like so many
further draws. Tables are often more even than that, so the forecast for draws is only a guess,
which is then held to what a finite population can give.
"""

import math
from functools import cached_property, partial

import numpy as np

from unseen.core import Floats, InputError
from unseen.estimators.classical import chao
from unseen.estimators.designs.copies import Copies
from unseen.estimators.designs.growth import GrowthModel, within_reach
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval, around_count

# The value moves from the guess until it fits the profile within this many deviations.
_VALUE_DEVIATIONS = 0.5
# An even population lies right on the lower bound, and passes a limit of z deviations too often.
_LOW_ALLOWANCE = 0.5
# How far the guess goes, in log, from Poisson copies to equal ones. Empirical.
_TOWARDS_EQUAL = 2 / 3


class Finite(GrowthModel):
    """Part of a table's rows, or of a plot's quadrats. `draws` takes it as drawn for ever."""

    design = "finite"
    why_unknown = "This cannot be estimated with a population_size."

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
        return self.draws.horizon if self.rest > self.draws.horizon else math.inf

    def notes_for(self, additional: float, what: str = "A forecast") -> tuple[str, ...]:
        ends = f"The population ends at {self.largest_size:,.0f} {self.survey.size_unit}."
        return super().notes_for(additional, what) + (ends,) * bool(additional > self.rest)

    @property
    def missing_mass(self) -> Interval:
        """That of the rest of the population. Good-Turing is unbiased without replacement too."""
        return self.draws.missing_mass.times(self.rest > 0)

    @cached_property
    def richness(self) -> Interval:
        return self._unseen.plus(self.survey.distinct)

    @property
    def entropy(self) -> Interval:
        return self.hill(1).map(np.log)

    def hill(self, q: float) -> Interval:
        if q == 0:
            return self.richness
        hill = self.diversity_at(q, np.array([self.largest_size])).at(0)
        return hill.at_most(self.hill(1)) if q > 1 else hill

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        """Rarefaction is the same. Its noise is less by the finite population correction."""
        sizes = np.minimum(sizes, self.largest_size)
        value, low, high = self.draws.diversity_at(q, sizes)
        left = math.sqrt(self.rest / self.largest_size)
        curve = Interval(value, value - left * (value - low), value + left * (high - value))
        if q:
            kinds = self.diversity_at(0, sizes)
            return curve.at_most(kinds).clip(0, kinds.high)
        forecast = self.new_kinds(np.maximum(sizes - self.size, 0)).plus(self.survey.distinct)
        return Interval(*np.where(sizes > self.size, forecast, curve))

    def new_kinds(self, additional: Floats) -> Interval:
        """Start as draws do, and bend so as to end at the unseen kinds of the population."""
        if not self.rest:
            return Interval(*np.zeros((3, len(additional))))
        additional = np.minimum(additional, self.rest)
        ending_at = partial(_ending_at, additional / self.rest)
        new = map(ending_at, self.draws.forecast(additional), self._as_draws, self._unseen)
        value, low, high = within_reach(Interval(*new), self.survey, additional)
        return Interval(value, np.minimum(low, value), np.maximum(high, value))

    def missing_share(self, additional: Floats) -> Interval:
        if not self.rest:
            return Interval(*np.zeros((3, len(additional))))
        share, low, high = self.draws.missing_share(additional)
        whole = self._as_draws.value
        if 0 < self._unseen.value < whole:  # the slope of `_ending_at`
            left = 1 - np.minimum(self.draws.forecast(additional).value / whole, 1)
            bend = left ** (whole / self._unseen.value - 1)
            share, low = share * bend, low * bend
        return Interval(share, low, high).times(additional < self.rest)

    @cached_property
    def _as_draws(self) -> Interval:
        return self.draws.forecast(np.array([self.rest])).at(0)

    @cached_property
    def _unseen(self) -> Interval:
        """The kinds that only the rest of the population has."""
        if not self.rest:
            return Interval(0, 0, 0)
        copies = Copies(self.survey, self.largest_size)
        value = copies.nearest(self._guess(), _VALUE_DEVIATIONS)
        # No sample shows where a tail ends, or how many kinds of one copy hide beside common ones.
        # So the limits take nothing from the forecast.
        low = min(copies.nearest(0, self.z + _LOW_ALLOWANCE), value)
        high = max(copies.nearest(copies.too_many, self.z), value)
        # The unseen kinds are a count, with noise of their own.
        fewest = math.floor(around_count(low, 0, self.z).low)
        above = math.hypot(high - value, around_count(value, 0, self.z).high - value)
        unseen = Interval(value, fewest, value + above)
        return within_reach(unseen, self.survey, np.array(self.rest))

    def _guess(self) -> float:
        """Forecast the rest as draws, but allow for kinds with equal numbers of copies.

        Kinds that look equally common may have Poisson copies or equal ones, and a small part
        cannot tell which. So go part of the way to equal ones, as far as the kinds look so.
        """
        guess = self._as_draws.value
        poisson = chao.new_kinds(self.survey, np.array(self.rest), self.z).value
        equal = chao.unseen_without_replacement(self.survey, self.largest_size)
        if not (guess and 0 < equal < poisson):
            return guess
        evenness = min(poisson / guess, 1)
        return guess * (equal / poisson) ** (_TOWARDS_EQUAL * evenness)


def _ending_at(share_of_rest: Floats, curve: Floats, own_end: float, end: float) -> Floats:
    """Bend a rising curve to a lower `end`, keeping its first slope, or raise it to a higher.

    What raises it are kinds of one copy, which come at a steady rate.
    """
    if end >= own_end:
        return curve + (end - own_end) * share_of_rest
    progress = np.minimum(curve / own_end, 1)
    return end * (1 - (1 - progress) ** (own_end / end)) if end else 0 * curve
