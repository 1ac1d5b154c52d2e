"""An upper limit to the rate of discovery that stays valid however often it is looked at.

Good-Turing's estimate wanders about the true missing mass. In standard deviations, and against
the logarithm of the sample's size, its error is an Ornstein-Uhlenbeck process: it passes a level z
at the rate ``z phi(z) / 2`` (Pickands 1969). A pass does harm only while the truth is still just
above the target. So the risk of a limit at z is

    P(Z > z) + z phi(z) / 2 * (the time that the truth lingers near the target).

The doubletons tell how fast the missing mass falls, and so how long it lingers. Where it falls
briskly, the limit is hardly wider than that for one look. Where it may not fall at all, the limit
widens as the law of the iterated logarithm demands. This is a diffusion approximation, and no
proof: `benchmarks/accuracy/stopping.py` measures it.
"""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

_NORMAL = NormalDist()

# The approximation is good to about a tenth of the risk, which is therefore kept in reserve.
_SHARE_OF_RISK_SPENT = 0.9
# A rate that never falls is looked at for ever. The time allowed for it grows as the square of
# the time gone by, so that the risks have a finite sum; with this factor, they add up to 3%.
_ENDLESS_LOOKS = 0.25
# A whole count stands for the half on either side of it.
_CONTINUITY = 0.5
# Enough to find a rate of 1e-12 to six digits.
_HALVINGS = 60


class Evidence(NamedTuple):
    """`events` in `draws`: a count whose mean, over the draws, is the rate of discovery."""

    events: float
    draws: float
    #: How many events the count loses while the draws grow by a factor of e.
    decline: float = 0.0
    #: The variance of the count over that of a Poisson count, where events come in bursts.
    dispersion: float = 1.0

    @property
    def rate(self) -> float:
        return self.events / self.draws

    def shows_below(self, rate: float, confidence_level: float) -> bool:
        """Whether the upper limit lies below `rate`."""
        expected = rate * self.draws
        if self.events + _CONTINUITY >= expected:
            return False
        z = self._deviations(self.events + _CONTINUITY, expected)
        # Chance alone makes a few doubletons, so count only on what is a deviation below them.
        sure_decline = max(self.decline - math.sqrt(2 * self.decline), 0)
        speed = sure_decline / math.sqrt(expected + self.decline)
        lingering = 1 / (z * speed + 1 / (_ENDLESS_LOOKS * (1 + math.log1p(expected)) ** 2))
        risk = _NORMAL.cdf(-z) + z * _NORMAL.pdf(z) / 2 * lingering
        return risk < _SHARE_OF_RISK_SPENT * (1 - confidence_level)

    def shows_above(self, rate: float, deviations: float) -> bool:
        """Whether there are more events than `rate` explains, by so many standard deviations."""
        events, expected = self.events - _CONTINUITY, rate * self.draws
        return events > expected and (not rate or self._deviations(events, expected) > deviations)

    def limits(self, confidence_level: float) -> tuple[float, float]:
        """Return a lower limit for one look, and the upper limit for any number of looks."""
        z = _NORMAL.inv_cdf(confidence_level)
        low = _boundary(lambda rate: not self.shows_above(rate, z), 0, self.rate)
        return low, _boundary(lambda rate: self.shows_below(rate, confidence_level), self.rate, 1)

    def _deviations(self, events: float, expected: float) -> float:
        """Return the root of Poisson's deviance, which is near normal even for a few events."""
        deviance = 2 * (expected - events + events * math.log(events / expected))
        # The truth varies too, and against the count: by as much as the count declines (Esty 1983).
        return math.sqrt(max(deviance, 0) / (self.dispersion + self.decline / expected))


def _boundary(holds: Callable[[float], bool], low: float, high: float) -> float:
    """Return the point from which on a condition holds, or `high` if it does not."""
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        low, high = (low, middle) if holds(middle) else (middle, high)
    return high
