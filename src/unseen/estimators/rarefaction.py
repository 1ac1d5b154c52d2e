"""What a random part of the sample would have shown (Hurlbert 1971; Chao et al. 2014).

Each function takes sizes from 1 to the sample's own, and is linear between whole sizes.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from unseen.core import Floats
from unseen.estimators.hypergeometric import log_chance_absent, log_mean_power, mean_log_count
from unseen.estimators.survey import Survey


def kinds(survey: Survey, sizes: Floats) -> Floats:
    """Return the expected number of kinds."""

    def at(whole: Floats) -> Floats:
        return -np.expm1(log_chance_absent(survey.times, whole, float(survey.size))) @ survey.kinds

    return between_whole_sizes(at, sizes)


def missing_mass(survey: Survey, sizes: Floats, of_sample: float) -> tuple[Floats, Floats]:
    """Return the expected missing mass and its variance. At full size it is `of_sample`."""
    others = float(survey.size - 1)

    def at(whole: Floats) -> Floats:
        drawn = np.minimum(whole, others)
        mean, variance = survey.mean_over_items(
            lambda times: np.exp(log_chance_absent(times - 1, drawn, others))
        )
        return np.array([np.where(whole[:, 0] < survey.size, mean, of_sample), variance])

    mean, variance = between_whole_sizes(at, sizes)
    return mean, variance


def hill_number(survey: Survey, q: float, sizes: Floats) -> tuple[Floats, Floats]:
    """Return the Hill number of the expected entropy or sum of p^q, and the variance of its log."""
    size = float(survey.size)

    def log_typical_count(whole: Floats) -> tuple[Floats, Floats]:
        """Take the power mean of order q - 1, over items, of the count of an item's kind."""
        if q == 1:
            return survey.mean_over_items(lambda times: mean_log_count(times, whole, size))
        # Relative to the largest power, so that none overflows.
        largest = log_mean_power(survey.times[[0, -1]], whole, size, q - 1).max(axis=1)
        mean, variance = survey.mean_over_items(
            lambda times: np.exp(log_mean_power(times, whole, size, q - 1) - largest[:, None])
        )
        return (np.log(mean) + largest) / (q - 1), np.log1p(variance / mean**2) / (q - 1) ** 2

    def at(whole: Floats) -> Floats:
        mean, variance = log_typical_count(whole)
        return np.array([whole[:, 0] * survey.items_per_unit * np.exp(-mean), variance])

    diversity, variance = between_whole_sizes(at, sizes)
    return diversity, variance


def last_log_gain(survey: Survey, q: float) -> float:
    """Return what the last item or unit added to the log Hill number, free of cancellation."""
    times, size = np.append(survey.times, float(survey.size)), float(survey.size)
    if size == 1:
        return 0
    # Without one of the others, an item's count falls by one with the chance (j - 1) / (n - 1).
    log_falls = np.log1p(-1 / np.maximum(times, 2))
    if q == 1:
        mean_fall = survey.item_shares @ ((times - 1) * log_falls)[:-1] / (size - 1)
        return float(mean_fall - log_falls[-1])
    weights = special.softmax(np.log(survey.item_shares) + (q - 1) * np.log(survey.times))
    change = weights @ ((times - 1) * np.expm1((q - 1) * log_falls))[:-1] / (size - 1)
    return float(np.log1p(max(change, -1 + 1e-15)) / (q - 1) - log_falls[-1])


def between_whole_sizes(at: Callable[[Floats], Floats], sizes: Floats) -> Floats:
    """Evaluate `at` on a column of whole sizes, and interpolate along its last axis."""
    below = np.floor(sizes)
    whole, places = np.unique(np.append(below, np.ceil(sizes)), return_inverse=True)
    values = at(whole[:, None])
    lower, upper = values[..., places[: len(sizes)]], values[..., places[len(sizes) :]]
    return lower + (sizes - below) * (upper - lower)
