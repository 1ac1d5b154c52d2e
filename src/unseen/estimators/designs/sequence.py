"""A sample in reading order: Heaps' law, with a falling exponent.

The *exponent* is the slope of log kinds against log size. Its odds fall as a power of the size,
so a sequence whose every item is new stays so, and one that saturates soon stops.
"""

import math
from functools import cached_property

import numpy as np

from unseen.core import Floats, Spans
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs import order
from unseen.estimators.designs.growth import within_reach
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval, around_count
from unseen.estimators.survey import Survey

# The power of the size by which the odds of the exponent fall. Empirical, as are the next two.
_DAMPING = 0.15

# The deviation of the log odds of the exponent ahead is at least this, and grows with the log of
# the growth. Sources whose blocks differ much, such as code, add their unevenness.
_LEAST_DRIFT = 0.15
_DRIFT_PER_LOG = 0.03

# The *excess* is how many times more kinds the second half adds than it would if shuffled. Books
# have about 1.1, code 1.5, and package logs up to this. More is turnover of kinds.
_MOST_EXCESS_IN_TEXT = 4
# Between these two, the upper limit comes to allow for new kinds at an unchanged rate.
_EXCESS_FOR_STEADY_GROWTH = (1.05, 1.3)

# The parts of the sequence, in slices, whose kinds are read from its two ends.
_MEASURED_SLICES = np.array([1, 2, 4, 8, 15, 30, 60, Spans.SLICES])
_KNOTS = 100


class InSequence(IndependentDraws):
    """A sample whose kinds come in bursts, from a steady source. Its entropy ignores the order."""

    design = method = "sequence"
    mass_method = "blocks"
    least_drift = _LEAST_DRIFT

    def __init__(self, survey: Survey, confidence_level: float, spans: Spans) -> None:
        super().__init__(survey, confidence_level)
        self.spans = spans
        self.growth = self.measured_growth()
        #: The kinds that the second half added to the first.
        self.recent = survey.distinct - self.growth[Spans.SLICES // 2 - 1]
        self.exponent = math.log2(survey.distinct / (survey.distinct - self.recent))
        exponent = max(min(self.exponent, 1 - 1 / survey.distinct), 1e-9)
        # It was measured half a doubling ago.
        self._odds = exponent / (1 - exponent) * 2 ** (-_DAMPING / 2)
        self._drift = math.hypot(self.least_drift, order.unevenness(spans))
        shuffled = survey.distinct - super().rarefied_kinds(np.array([max(self.size / 2, 1)]))[0]
        self._excess = (self.recent + 1) / (shuffled + 1)
        self._steady_rate = order.steady_rate(survey, spans)
        steady_excess = self._steady_rate * self.size / 2 / (shuffled + 1)
        #: The weight of growth at the steady rate, against Heaps' law.
        self._turnover = 1 - _MOST_EXCESS_IN_TEXT / max(steady_excess, _MOST_EXCESS_IN_TEXT)
        self.mass_notes = (
            "New kinds come in bursts, so this share counts their repeats too. If the "
            f"{survey.size_unit} came in random order, it would be "
            f"{100 * good_turing_mass(survey, 0, self.z).value:.3g}% (Good-Turing).",
        )

    def measured_growth(self) -> Floats:
        """Return the kinds in 1, 2, ... slices. A steady source reads the same from both ends."""
        return np.mean(order.growth(self.spans), axis=0)

    def fastest_growth(self) -> tuple[float, float]:
        """Return how far the upper limit allows for growth by a power law, and its power."""
        return float(np.interp(self._excess, _EXCESS_FOR_STEADY_GROWTH, [0, 1])), 1

    @cached_property
    def missing_mass(self) -> Interval:
        return order.block_missing_mass(self.survey, self.spans, self.z)

    def forecast(self, additional: Floats) -> Interval:
        log_growth = np.log1p(additional / self.size)
        new, low, high = self._drifted_odds(log_growth).map(
            lambda odds: self.survey.distinct * np.expm1(_log_kinds_gained(odds, log_growth))
        )
        new += self._turnover * (self._steady_rate * additional - new)
        weight, power = self.fastest_growth()
        most_recent = around_count(self.recent, (_LEAST_DRIFT / 2 * self.recent) ** 2, self.z).high
        fastest = most_recent * np.expm1(power * log_growth) / (1 - 2**-power)
        high += weight * np.maximum(fastest - high, 0)
        low, high = around_count(low, 0, self.z / 2).low, around_count(high, 0, self.z / 2).high
        limits = Interval(new, np.minimum(low, new), np.maximum(high, new))
        return within_reach(limits, self.survey, additional)

    def missing_share(self, additional: Floats) -> Interval:
        log_growth = np.log1p(additional / self.size)

        def slope_ratio(odds: Floats) -> Floats:
            later = np.exp(-_DAMPING * log_growth)
            exponent_ratio = later * (1 + odds) / (1 + odds * later)
            return exponent_ratio * np.exp(_log_kinds_gained(odds, log_growth) - log_growth)

        share, low, high = self._drifted_odds(log_growth).map(slope_ratio)
        lasting = self._turnover * self._steady_rate / self._last_slope
        share += min(lasting, 1) * (1 - share)
        return Interval(share, low, np.maximum(high + self.fastest_growth()[0] * (1 - high), share))

    def rarefied_kinds(self, sizes: Floats) -> Floats:
        knots, slopes = self._growth_so_far
        kinds = np.interp(sizes, knots, np.append(1, 1 + (slopes * np.diff(knots)).cumsum()))
        return np.minimum(kinds, self.survey.distinct - self._last_slope * (self.size - sizes))

    def rarefied_missing_mass(self, sizes: Floats) -> Interval:
        """Follow the rate of first sightings, with as many repeats to each as at the end."""
        knots, slopes = self._growth_so_far
        middles = np.append(np.sqrt(knots[1:] * knots[:-1]), self.size)
        rates = np.clip(np.append(slopes, 0), self._last_slope, 1 - 1e-12)
        log_stays = np.log1p(-rates)
        share = np.interp(sizes, middles, log_stays) / log_stays[-1]
        return self.missing_mass.map(lambda now: 1 - (1 - now) ** share)

    @property
    def _last_slope(self) -> float:
        """The kinds that one more item adds, but no more than the mean item did."""
        by_heaps = self._odds / (1 + self._odds) * self.survey.distinct / self.size
        slope = by_heaps + self._turnover * (self._steady_rate - by_heaps)
        return min(slope, (self.survey.distinct - 1) / self.size)

    def _drifted_odds(self, log_growth: Floats) -> Interval:
        factor = np.exp(self.z * (self._drift + _DRIFT_PER_LOG * log_growth))
        return Interval(self._odds, self._odds / factor, self._odds * factor)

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


def _log_kinds_gained(odds: Floats, log_growth: Floats) -> Floats:
    """Integrate the exponent over the log size."""
    return -np.log1p(odds / (1 + odds) * np.expm1(-_DAMPING * log_growth)) / _DAMPING
