"""What is known of a kind's rate once its count is seen.

Each model of the mixture speaks for the counts in its window. A free-form fit speaks for the rest.
"""

from typing import NamedTuple

import numpy as np
from scipy import special

from unseen.core import Floats
from unseen.estimators.mixture.fit import MixtureFit
from unseen.estimators.mixture.grid import count_chances, mean_counts
from unseen.estimators.survey import Survey

# A count above this is as good an estimate as any.
_POOLED_COUNTS = 1000

# The free-form fit: rates in geometric steps, then evenly in their root, as Poisson noise is.
_FREE_RATES = np.append(np.geomspace(0.02, 4, 30, endpoint=False), np.arange(2, 36, 0.2) ** 2)
# EM is stopped here, while its weights are still smooth; run to the end, they would be spikes.
_FREE_STEPS = 50
# It keeps this share of the say at every count, in case no family is right. Empirical.
_LEAST_FREE_SHARE = 0.1

# A higher min_count cuts the rates more sharply than counts can tell them apart. This is the
# relative error that it adds, per log of the min_count.
_THRESHOLD_ERROR = 0.03

# Keeps a divisor above zero where every chance has underflowed.
_TINY = 1e-100


class _Posteriors(NamedTuple):
    """The chance of each rate (columns) given each of the survey's lowest counts (rows)."""

    rates: Floats
    chances: Floats


def expected_counts(survey: Survey, mixture: MixtureFit) -> Floats:
    """Return the posterior mean count of a kind at each of the survey's counts."""
    rates, chances = _posteriors(survey, mixture)
    return np.append(chances @ mean_counts(rates, mixture.units), survey.times[len(chances) :])


def kinds_reaching(
    survey: Survey, mixture: MixtureFit, additional: float, min_count: int
) -> tuple[Floats, Floats]:
    """Forecast the kinds now below `min_count` that will reach it, and the forecast's variance."""

    def enough(needed: Floats, rates: Floats) -> Floats:
        """Return the chance of `needed` more sightings (rows) at each rate (columns)."""
        needed = needed[:, None]
        if mixture.units is None:
            return special.gammainc(needed, rates * (additional / survey.size))
        spare, per_unit = additional - needed + 1, -np.expm1(-rates / mixture.units)
        return special.betainc(needed, np.maximum(spare, 1), per_unit) * (spare > 0)

    rates, chances = _posteriors(survey, mixture)
    times = survey.times[survey.times < min_count]
    pooled, common = np.split(times, [len(chances)])
    reaching = np.append(
        (chances[: len(pooled)] * enough(min_count - pooled, rates)).sum(axis=1),
        # A common kind's rate is gamma distributed about its count.
        special.betainc(min_count - common, common, additional / (additional + survey.size)),
    )
    seen = survey.kinds[: len(times)] @ reaching

    # The variance is that of the fit's own total, from seen and unseen kinds alike.
    from_unseen = np.exp(-mixture.rates) * enough(np.array([float(min_count)]), mixture.rates)[0]
    from_seen = (mixture.chances(pooled) * enough(min_count - pooled, mixture.rates)).sum(axis=0)
    _, variance = mixture.total(from_unseen + from_seen)
    kinds = seen + from_unseen @ mixture.kinds
    return kinds, variance + (_THRESHOLD_ERROR * np.log(min_count) * kinds) ** 2


def _posteriors(survey: Survey, mixture: MixtureFit) -> _Posteriors:
    counts = survey.times[survey.times <= _POOLED_COUNTS]
    ensemble = mixture.ensemble
    speaking = counts[:, None] + 1 < ensemble.reach
    weights = speaking * ensemble.weights
    joint = mixture.chances(counts) * (speaking @ ensemble.kinds) * mixture.correction
    totals = joint.sum(axis=1, keepdims=True)
    trust = (1 - _LEAST_FREE_SHARE) * weights.sum(axis=1, keepdims=True) * (totals > _TINY)
    free = _free_form(counts, survey.kinds[: len(counts)], mixture.units)
    return _Posteriors(
        np.append(mixture.rates, free.rates),
        np.hstack([trust * joint / np.maximum(totals, _TINY), (1 - trust) * free.chances]),
    )


def _free_form(counts: Floats, found: Floats, units: int | None) -> _Posteriors:
    """Fit a weight to every rate by EM, stopped while the weights are still smooth."""
    rates = _FREE_RATES[np.sqrt(_FREE_RATES) < np.sqrt(counts.max(initial=1)) + 4]
    if units:  # the same mean counts, and a rate at which no unit lacks the kind
        rates = np.append(-units * np.log1p(-rates[rates < units] / units), 20 * units)
    chances = count_chances(counts, rates, units) / -np.expm1(-rates) + _TINY
    weights = np.gradient(np.log(rates))
    for _ in range(_FREE_STEPS):
        weights = weights * ((found / (chances @ weights)) @ chances) + _TINY
    return _Posteriors(rates, chances * weights / (chances @ weights)[:, None])
