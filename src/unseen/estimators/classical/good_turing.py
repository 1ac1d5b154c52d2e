"""The Good-Turing estimate of the probability of all kinds seen j times, and its interval."""

import math

from unseen.estimators.intervals import Interval
from unseen.estimators.survey import Survey

# Rare kinds that the interval allows for although the sample shows none. With fewer, it covers
# too seldom on small counts, where the normal interval of Esty (1983) shrinks to a point.
_LEAST_ALLOWANCE = 2.0


def good_turing_mass(survey: Survey, j: int, z: float) -> Interval:
    """Estimate the total probability of the kinds seen exactly `j` times (Good 1953).

    The margin is z times the root of the plug-in mean squared error, plus the allowance.
    """
    next_kinds, kinds_after = survey.profile[j + 1], survey.profile[j + 2]
    share = (j + 1) * next_kinds / survey.n
    allowance = max(_LEAST_ALLOWANCE, z**2 / 2)
    variance = next_kinds * (1 - share) + (j + 2) / (j + 1) * kinds_after + allowance
    margin = z * math.sqrt(variance)
    low = next_kinds - margin - 2 * allowance * share
    high = next_kinds + margin + allowance * (1 - share)
    per_kind = (j + 1) / survey.n
    return Interval(share, max(low * per_kind, 0.0), min(high * per_kind, 1.0))
