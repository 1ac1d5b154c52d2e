"""A sample in reading order, from a steady source whose kinds come in bursts.

Its kinds grow by Heaps' law. Where they also *turn over*, as the users of a site do, a part of the
growth never slows.
"""

import math
from functools import cached_property

import numpy as np

from unseen.core import Floats, Spans
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs import heaps, order
from unseen.estimators.designs.growth import within_reach
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval, around_count
from unseen.estimators.survey import Survey

# The *excess* is how many times more kinds the second half adds than it would if shuffled. Books
# have about 1.1, code 1.5, and package logs up to this. More is turnover.
_MOST_EXCESS_IN_TEXT = 4
# Between these two, the upper limit comes to allow for new kinds at an unchanged rate.
_EXCESS_FOR_STEADY_GROWTH = (1.05, 1.3)
# The relative error of that rate, beyond chance. Empirical.
_RATE_ERROR = 0.075
# Between these two, the lower limit comes to allow for long visits by a fixed set of users, who
# run out sooner than the words of any text.
_EXCESS_FOR_CLOSED_SOURCE = (1.5, 2.5)

# The parts of the sequence, in slices, whose kinds are read from its two ends.
_MEASURED_SLICES = np.array([1, 2, 4, 8, 15, 30, 60, Spans.SLICES])
_KNOTS = 100


class InSequence(IndependentDraws):
    """A sequence of two kinds or more. Its entropy ignores the order."""

    design = method = "sequence"
    mass_method = "blocks"
    least_doubt = heaps.STEADY_DOUBT

    def __init__(self, survey: Survey, confidence_level: float, spans: Spans) -> None:
        super().__init__(survey, confidence_level)
        self.spans, self.growth = spans, self.measured_growth(spans)
        # Sources whose blocks differ much, such as code, are the less sure to go on as they did.
        doubt = math.hypot(self.least_doubt, order.unevenness(spans))
        at_half = self.growth[Spans.SLICES // 2 - 1]
        self.law = heaps.HeapsLaw(self.size, survey.distinct, at_half, doubt)
        self._recent = survey.distinct - at_half
        if_shuffled = survey.distinct - super().rarefied_kinds(np.array([self.size / 2]))[0]
        self._excess = (self._recent + 1) / (if_shuffled + 1)
        self._steady_rate = order.steady_rate(survey, spans)
        steady_excess = self._steady_rate * self.size / 2 / (if_shuffled + 1)
        #: The weight of growth at the steady rate, against Heaps' law.
        self._turnover = 1 - _MOST_EXCESS_IN_TEXT / max(steady_excess, _MOST_EXCESS_IN_TEXT)
        self.mass_notes = (
            f"The order matters, so this share counts the repeats of new kinds too. If the "
            f"{survey.size_unit} came in random order, it would be "
            f"{100 * good_turing_mass(survey, 0, self.z).value:.3g}% (Good-Turing).",
        )

    @cached_property
    def last_slope(self) -> float:
        """The kinds that one more item adds."""
        return self.law.slope + self._turnover * (self._steady_rate - self.law.slope)

    def measured_growth(self, spans: Spans) -> Floats:
        """Return the kinds in 1, 2, ... slices. A steady source reads the same from both ends."""
        return np.mean(order.growth(spans), axis=0)

    def fastest_growth(self) -> tuple[float, float]:
        """Return how far the upper limit allows for growth by a power law, and its power."""
        return float(np.interp(self._excess, _EXCESS_FOR_STEADY_GROWTH, [0, 1])), 1

    @cached_property
    def missing_mass(self) -> Interval:
        return order.block_missing_mass(self.survey, self.spans, self.z)

    def forecast(self, additional: Floats) -> Interval:
        new, low, high = self.law.new_kinds(additional, self.z)
        new += self._turnover * (self._steady_rate * additional - new)
        may_run_out = np.interp(self._excess, _EXCESS_FOR_CLOSED_SOURCE, [0, 1])
        low -= may_run_out * np.maximum(low - self.law.fewest_new_kinds(additional, self.z), 0)
        weight, power = self.fastest_growth()
        most_recent = around_count(self._recent, (_RATE_ERROR * self._recent) ** 2, self.z).high
        fastest = most_recent * np.expm1(power * np.log1p(additional / self.size)) / (1 - 2**-power)
        high += weight * np.maximum(around_count(fastest, 0, self.z / 2).high - high, 0)
        limits = Interval(new, np.minimum(low, new), np.maximum(high, new))
        return within_reach(limits, self.survey, additional)

    def missing_share(self, additional: Floats) -> Interval:
        share, low, high = self.law.slope_share(additional, self.z)
        share += self._turnover * self._steady_rate / self.last_slope * (1 - share)
        return Interval(share, low, np.maximum(high + self.fastest_growth()[0] * (1 - high), share))

    def rarefied_kinds(self, sizes: Floats) -> Floats:
        knots, slopes = self._growth_so_far
        kinds = np.interp(sizes, knots, np.append(1, 1 + (slopes * np.diff(knots)).cumsum()))
        return np.minimum(kinds, self.survey.distinct - self.last_slope * (self.size - sizes))

    def rarefied_missing_mass(self, sizes: Floats) -> Interval:
        """Follow the rate of first sightings, with as many repeats to each as at the end."""
        knots, slopes = self._growth_so_far
        steeper = slopes > self.last_slope
        middles = np.append(np.sqrt(knots[1:] * knots[:-1])[steeper], self.size)
        log_stays = np.log1p(-np.minimum(np.append(slopes[steeper], self.last_slope), 1 - 1e-12))
        share = np.interp(sizes, middles, log_stays) / log_stays[-1]
        return self.missing_mass.map(lambda now: 1 - (1 - now) ** share)

    @cached_property
    def _growth_so_far(self) -> tuple[Floats, Floats]:
        """Sizes from 1 to the sample's, and the slope of the kinds between them.

        The shuffled curve is scaled to pass through the measured parts, then made concave.
        """
        measured = self.size * _MEASURED_SLICES / Spans.SLICES
        usable = measured > 1
        measured, found = measured[usable], self.growth[_MEASURED_SLICES - 1][usable]
        shortfall = np.log(found / super().rarefied_kinds(measured))
        knots = np.geomspace(1, self.size, _KNOTS)
        scales = np.interp(np.log(knots), np.log(np.append(1, measured)), np.append(0, shortfall))
        return knots, _concave_slopes(knots, super().rarefied_kinds(knots) * np.exp(scales))


def _concave_slopes(x: Floats, y: Floats) -> Floats:
    """Return the slopes of the least concave curve on or above the points."""
    forward = x > x[:, None]
    chords = np.where(forward, (y - y[:, None]) / np.where(forward, x - x[:, None], 1), -np.inf)
    steepest_from = np.maximum.accumulate(chords[:, ::-1], axis=1)[:, ::-1]
    return np.where(forward, steepest_from, np.inf).min(axis=0)[1:]
