"""Heaps' law with a falling exponent: how the kinds of a sequence grow.

The *exponent* is the slope of log kinds against log size. Its odds fall as a power of the size,
so a sequence whose every item is new stays so, and one that saturates soon stops.
"""

import math
from typing import NamedTuple

import numpy as np

from unseen.core import Floats
from unseen.estimators.intervals import Interval, around_count

# The power of the size by which the odds of the exponent fall. Empirical, as are the next two.
_DAMPING = 0.15

#: The deviation of the log odds of the exponent ahead: in a steady text, and in a drifting source.
STEADY_DOUBT = 0.15
DRIFTING_DOUBT = 0.3
# What the deviation gains for each log of the growth.
_DOUBT_PER_LOG = 0.03


class HeapsLaw(NamedTuple):
    """The law of a sequence with `kinds` in `size` items, and `at_half` in half as many."""

    size: float
    kinds: float
    at_half: float
    doubt: float = DRIFTING_DOUBT

    @property
    def exponent(self) -> float:
        """The exponent over the last doubling."""
        return math.log2(self.kinds / self.at_half)

    @property
    def slope(self) -> float:
        """The kinds that one more item adds."""
        return self._odds / (1 + self._odds) * self.kinds / self.size

    def new_kinds(self, additional: Floats, z: float) -> Interval:
        """Forecast the kinds that `additional` items will add."""
        log_growth = np.log1p(additional / self.size)
        new, low, high = self._odds_ahead(log_growth, z).map(
            lambda odds: self.kinds * np.expm1(_log_kinds_gained(odds, log_growth))
        )
        return Interval(new, around_count(low, 0, z / 2).low, around_count(high, 0, z / 2).high)

    def fewest_new_kinds(self, additional: Floats, z: float) -> Floats:
        """Forecast as if all kinds were equally common, and with little luck in the second half."""
        recent = around_count(self.kinds - self.at_half, 0, z).low
        # Each half then leaves this share of the kinds that were still unseen.
        left = min(recent / self.at_half, 1 - 1 / self.kinds)
        return recent * left * (1 - left ** (2 * additional / self.size)) / (1 - left)

    def slope_share(self, additional: Floats, z: float) -> Interval:
        """Forecast what share of the `slope` is left after `additional` items."""
        log_growth = np.log1p(additional / self.size)
        later = np.exp(-_DAMPING * log_growth)

        def share(odds: Floats) -> Floats:
            of_exponent = later * (1 + odds) / (1 + odds * later)
            return of_exponent * np.exp(_log_kinds_gained(odds, log_growth) - log_growth)

        return self._odds_ahead(log_growth, z).map(share)

    @property
    def _odds(self) -> float:
        """The odds of the exponent now. It was measured half a doubling ago."""
        exponent = max(min(self.exponent, 1 - 1 / self.kinds), 1e-9)
        return exponent / (1 - exponent) * 2 ** (-_DAMPING / 2)

    def _odds_ahead(self, log_growth: Floats, z: float) -> Interval:
        factor = np.exp(z * (self.doubt + _DOUBT_PER_LOG * log_growth))
        return Interval(self._odds, self._odds / factor, self._odds * factor)


def _log_kinds_gained(odds: Floats, log_growth: Floats) -> Floats:
    """Integrate the exponent over the log size."""
    return -np.log1p(odds / (1 + odds) * np.expm1(-_DAMPING * log_growth)) / _DAMPING
