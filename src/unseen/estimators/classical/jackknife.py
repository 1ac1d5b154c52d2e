"""The jackknife estimators of richness (Burnham and Overton 1978)."""

from collections.abc import Sequence

from unseen.estimators.classical.unseen_kinds import Unseen, delta_variance
from unseen.estimators.survey import Survey


def first_order(survey: Survey) -> Unseen:
    """Add about as many kinds as there are singletons."""
    return _linear(survey, [(survey.size - 1) / survey.size])


def second_order(survey: Survey) -> Unseen:
    """Add about twice the singletons, less the doubletons."""
    size = survey.size
    return _linear(survey, [(2 * size - 3) / size, -((size - 2) ** 2) / (size * max(size - 1, 1))])


def _linear(survey: Survey, weights: Sequence[float]) -> Unseen:
    found = survey.first(len(weights))
    unseen = max(sum(weight * f for weight, f in zip(weights, found, strict=True)), 0)
    return Unseen(unseen, delta_variance(survey, unseen, found, weights))
