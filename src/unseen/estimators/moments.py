"""The parts of entropy and of Hill numbers that a sample estimates without bias."""

import math

import numpy as np
from scipy import special

from unseen.core import Floats
from unseen.estimators.hypergeometric import log_rising
from unseen.estimators.intervals import Interval, normal
from unseen.estimators.survey import Survey

#: Far above the entropy of any population, and low enough that its exponential is finite.
MOST_NATS = 200

# Between q = 1 and 2 the unseen part is negative. It must leave something of the sum.
_LEAST_LEFT = 1e-9


def seen_entropy(survey: Survey) -> float:
    """Estimate, in nats, the first size - 1 terms of the entropy's series (Zhang 2012)."""
    surprise = special.digamma(float(survey.size)) - special.digamma(survey.times)
    return float(survey.item_shares @ surprise) + math.log(survey.items_per_unit)


def entropy_variance(survey: Survey) -> float:
    """Estimate the variance of an entropy estimate, apart from its unseen share."""
    logs, shares = np.log(survey.times), survey.item_shares
    spread = (logs - shares.dot(logs)) ** 2
    if survey.units:
        spread *= 1 - (survey.times - 1) / survey.units
    first_order = float(shares.dot(spread)) / survey.n
    return first_order + _least_variance(survey)


def _least_variance(survey: Survey) -> float:
    """Keep the interval of a log Hill number open on an even sample, and on one of one kind."""
    second_order = (survey.distinct - 1) / (2 * survey.n**2)
    one_more_kind = (math.log(survey.n + 1) / survey.n) ** 2
    return second_order + one_more_kind


def match_chance(survey: Survey, z: float) -> Interval:
    """Estimate the chance that two items are of one kind (Simpson 1949).

    The interval is Wilson's for the number of matching pairs, with the jackknife's dispersion.
    """
    if survey.size == 1:
        return Interval(0.0, 0.0, 1.0)
    per_match = survey.items_per_unit * (survey.size - 1)
    chance, variance = map(float, survey.mean_over_items(lambda times: (times - 1) / per_match))
    per_pair = 2 / (survey.n * per_match)
    dispersion = z**2 * max(per_pair, variance / chance if chance else 0)
    centre = chance + dispersion / 2
    high = centre + math.sqrt(dispersion * (chance + dispersion / 4))
    # A sample of one kind may yet have missed others.
    low = min(chance**2 / high, (1 + z**2 / survey.n) ** -2)
    return Interval(chance, low, min(high, 1.0))


def hill_number(
    survey: Survey, q: float, z: float, unseen: float = 0, unseen_variance: float = 0
) -> Interval:
    """Estimate the Hill number of an order other than 0 and 1 (Chao and Jost 2015).

    The sum of p^q is `unseen` plus, for each kind, the falling power q of its count over that of
    the size. It is unknown if no kind was seen more than q - 1 times.
    """
    if survey.times[-1] <= q - 1:
        return Interval.unknown(1, math.inf)

    def log_falling(times: Floats) -> Floats:
        """Return ``ln Gamma(times) / Gamma(times - q + 1)``."""
        logs = np.full_like(times, -np.inf)
        enough = times[times > q - 1]
        logs[times > q - 1] = log_rising(enough - q + 1, np.full_like(enough, q - 1))
        return logs

    # Scores are relative to that of the commonest kind, so that no high power underflows.
    top, whole = log_falling(np.array([survey.times[-1], float(survey.size)]))
    mean, variance = survey.mean_over_items(lambda times: np.exp(log_falling(times) - top))
    if unseen:
        scale = math.exp(whole - top) / survey.items_per_unit
        mean = max(mean + unseen * scale, mean * _LEAST_LEFT)
        variance += unseen_variance * scale**2
    log_hill = math.log(survey.items_per_unit) + (math.log(mean) + top - whole) / (1 - q)
    log_variance = math.log1p(variance / mean**2) / (1 - q) ** 2 + _least_variance(survey)
    return normal(log_hill, log_variance, z).clip(0, MOST_NATS).map(np.exp)
