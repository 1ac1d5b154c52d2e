"""Estimators of Shannon entropy, in nats, and the Hill numbers of the sample itself."""

import math

import numpy as np

from unseen.estimators.intervals import Interval, normal
from unseen.estimators.moments import MOST_NATS, entropy_variance, match_chance
from unseen.estimators.survey import Survey


def plug_in(survey: Survey, z: float) -> Interval:
    """Return the entropy of the observed shares, which is too low."""
    nats = float(survey.item_shares @ np.log(float(survey.n) / survey.times))
    return normal(nats, entropy_variance(survey), z)


def miller_madow(survey: Survey, z: float) -> Interval:
    """Add the first term of the plug-in's bias (Miller 1955)."""
    return plug_in(survey, z).plus((survey.distinct - survey.items_per_unit) / (2 * survey.n))


def chao_shen(survey: Survey, z: float) -> Interval:
    """Shrink the shares by the coverage, and weigh each kind by how rarely it would be seen.

    Chao and Shen (2003).
    """
    singletons = min(survey.first(1)[0], survey.n - 1)
    shares = (survey.n - singletons) / survey.n * survey.times / float(survey.n)
    with np.errstate(divide="ignore"):  # a kind that cannot be missed
        log_missed = np.log1p(-np.minimum(shares * survey.items_per_unit, 1))
    seen = -np.expm1(float(survey.size) * log_missed)
    nats = float(survey.kinds @ (shares * np.log(1 / shares) / seen))
    return normal(nats, entropy_variance(survey), z)


def observed_hill_number(survey: Survey, q: float, z: float) -> Interval:
    """Return the Hill number of the observed shares, which is too low."""
    if q == 0:
        return Interval(survey.distinct, survey.distinct, math.inf)
    if q == 1:
        return plug_in(survey, z).map(lambda nats: math.exp(max(nats, 0)))
    if q == 2:
        observed = survey.item_shares @ survey.times / float(survey.n)
        return match_chance(survey, z)._replace(value=observed).inverse()
    top = survey.times[-1] if q > 1 else 1  # so that no power overflows
    mean, variance = survey.mean_over_items(lambda times: (times / top) ** (q - 1))
    log_hill = math.log(survey.n / top) + math.log(mean) / (1 - q)
    return (
        normal(log_hill, math.log1p(variance / mean**2) / (1 - q) ** 2, z)
        .clip(0, MOST_NATS)
        .map(np.exp)
    )
