"""What the classical estimators of richness share. Each reads abundances or incidences alike."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from unseen.estimators.intervals import Interval, log_normal
from unseen.estimators.survey import Survey


class Unseen(NamedTuple):
    """An estimate of the number of unseen kinds."""

    kinds: float
    variance: float
    notes: tuple[str, ...] = ()

    def richness(self, survey: Survey, z: float) -> Interval:
        """Add the seen kinds, with Chao's (1987) interval. If none seem unseen, a few may be."""
        if self.kinds and self.variance:
            return log_normal(self.kinds, self.variance, z).plus(survey.distinct)
        return Interval(self.kinds, 0, self.kinds + z).plus(survey.distinct)


def delta_variance(
    survey: Survey, unseen: float, found: Sequence[int], slopes: Sequence[float]
) -> float:
    """Apply the delta method to a profile that is multinomial over all kinds (Chao 1987).

    `slopes` are the derivatives of `unseen` by the kinds `found` at each count from 1.
    """
    linear = sum(map(mul, found, slopes))
    square = sum(map(mul, found, map(mul, slopes, slopes)))
    # Every seen kind also counts once for itself.
    mean = survey.distinct + linear
    return max(mean + linear + square - mean**2 / (survey.distinct + unseen), 0)
