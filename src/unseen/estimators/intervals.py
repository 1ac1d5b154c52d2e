"""A value with its limits, and the usual ways to make one."""

import functools
import math
from collections.abc import Callable
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from unseen.core import fraction


class Interval(NamedTuple):
    """A value and its limits: three floats, or three arrays of one shape."""

    value: Any
    low: Any
    high: Any

    @classmethod
    def unknown(cls, low: Any, high: Any) -> "Interval":
        """Return limits that hold around a value that cannot be estimated."""
        return cls(low * math.nan, low, high)

    def clip(self, least: Any, most: Any) -> "Interval":
        """Keep all three within what is possible."""
        return Interval(*(np.minimum(np.maximum(part, least), most) for part in self))

    def at_most(self, other: "Interval") -> "Interval":
        """Keep a quantity below another that is known to be no smaller."""
        value, low = np.minimum(self.value, other.value), np.minimum(self.low, other.low)
        return Interval(value, low, self.high)

    def plus(self, known: Any) -> "Interval":
        """Add a known amount."""
        return Interval(self.value + known, self.low + known, self.high + known)

    def times(self, factor: Any) -> "Interval":
        """Multiply by a known factor that is not negative."""
        return Interval(self.value * factor, self.low * factor, self.high * factor)

    def map(self, rising: Callable[[Any], Any]) -> "Interval":
        """Apply a rising function to all three."""
        return Interval(*map(rising, self))

    def at(self, index: int | slice) -> "Interval":
        """Take one entry of an interval of arrays."""
        return Interval(self.value[index], self.low[index], self.high[index])

    def complement(self) -> "Interval":
        """Return the interval of one minus the value."""
        return Interval(1 - self.value, 1 - self.high, 1 - self.low)

    def inverse(self) -> "Interval":
        """Return the interval of one over the value, for floats that are not negative."""
        return Interval(*(1 / part if part else math.inf for part in (self[0], self[2], self[1])))

    def around_value(self) -> "Interval":
        """Return plain floats, with limits that hold the value unless it is unknown."""
        value, low, high = map(float, self)
        return Interval(value, min(low, value), max(high, value))


def normal_score(confidence_level: Any) -> float:
    """Return z, such that a normal variable lies within z deviations that often."""
    return _two_sided_quantile(fraction(confidence_level, "confidence_level"))


@functools.lru_cache
def _two_sided_quantile(level: float) -> float:
    return -NormalDist().inv_cdf((1 - level) / 2)


def normal(value: Any, variance: Any, z: float) -> Interval:
    """Put a symmetric interval around `value`."""
    margin = z * variance**0.5
    return Interval(value, value - margin, value + margin)


def log_normal(value: Any, variance: Any, z: float) -> Interval:
    """Put an interval around a positive `value` that is symmetric in its logarithm."""
    factor = np.exp(z * np.log1p(variance / value**2) ** 0.5)
    return Interval(value, value / factor, value * factor)


def around_count(expected: Any, variance: Any, z: float) -> Interval:
    """Put an interval around a Poisson count whose `expected` value has this `variance`."""
    _, low, high = log_normal(expected + 1, variance + expected + 0.5, z)
    return Interval(expected, np.maximum(low - 1, 0), high - 1)


def clopper_pearson(seen: Any, trials: float, confidence_level: float) -> Interval:
    """Put Clopper and Pearson's (1934) limits around a binomial share."""
    missed, tail = trials - seen, (1 - confidence_level) / 2
    low = np.nan_to_num(special.betaincinv(seen, missed + 1, tail), nan=0)
    high = np.nan_to_num(special.betaincinv(seen + 1, missed, 1 - tail), nan=1)
    return Interval(seen / trials, low, high)
