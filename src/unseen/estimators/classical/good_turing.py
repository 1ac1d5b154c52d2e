"""The Good-Turing estimate of the probability of all kinds seen j times, and its interval."""

from typing import Any

import numpy as np

from unseen.estimators.intervals import Interval
from unseen.estimators.survey import Survey

# Rare kinds that the interval allows for although the sample shows none. With fewer, it covers
# too seldom on small counts, where the normal interval of Esty (1983) shrinks to a point.
_LEAST_ALLOWANCE = 2.0


def good_turing_mass(survey: Survey, j: int, z: float) -> Interval:
    """Estimate the total probability of the kinds seen exactly `j` times (Good 1953)."""
    return good_turing_interval(survey.profile[j + 1], survey.profile[j + 2], survey.n, z, j)


def good_turing_interval(
    next_kinds: Any, kinds_after: Any, n: Any, z: float, j: int = 0
) -> Interval:
    """Do so from the kinds seen j + 1 and j + 2 times among `n` items: numbers, or arrays of them.

    The margin is z times the root of the plug-in mean squared error, plus the allowance.
    """
    share = (j + 1) * next_kinds / n
    allowance = max(_LEAST_ALLOWANCE, z**2 / 2)
    variance = next_kinds * (1 - share) + (j + 2) / (j + 1) * kinds_after + allowance
    margin = z * variance**0.5
    low = next_kinds - margin - 2 * allowance * share
    high = next_kinds + margin + allowance * (1 - share)
    return Interval(share, np.maximum((j + 1) * low / n, 0), np.minimum((j + 1) * high / n, 1))
