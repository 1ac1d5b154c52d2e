"""Estimators of each kind's probability."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unseen.core import Floats, InputError
from unseen.estimators.survey import Survey

# Gale and Sampson trust Turing's estimate while it lies this many deviations from the line's.
_SIGNIFICANT = 1.96

# A steeper line would round probabilities to zero.
_STEEPEST_FALL = -100


class Smoothed(NamedTuple):
    """The probability of one kind at each count that occurs, and of all unseen kinds."""

    per_kind: Floats
    unseen_mass: float


def share_out(survey: Survey, weights: Floats, unseen_mass: float) -> Smoothed:
    """Give the seen kinds what the unseen leave, in proportion to `weights`."""
    return Smoothed(weights * ((1 - unseen_mass) / (survey.kinds.dot(weights))), unseen_mass)


def simple_good_turing(survey: Survey) -> Smoothed:
    """Use Turing's estimates, then a power law through the profile (Gale and Sampson 1995).

    Where all kinds are singletons, the seen ones keep the mass of one item.
    """
    times = survey.times
    weights = times * (1 + 1 / times) ** (1 + _power_law_exponent(survey))
    for row, turing in enumerate(_turing_counts_off_the_line(survey, weights)):
        weights[row] = turing
    singletons = survey.first(1)[0]
    unseen_mass = singletons / (survey.n + (singletons == survey.n))
    return share_out(survey, weights, min(unseen_mass, math.nextafter(1, 0)))


def _turing_counts_off_the_line(survey: Survey, from_line: Floats) -> Iterator[float]:
    """Yield Turing's adjusted counts, from the lowest up, while they differ from the line's."""
    times, kinds = survey.profile.to_arrays()
    for row in range(len(times) - 1):
        j, ratio = times.item(row), kinds.item(row + 1) / kinds.item(row)
        turing, deviation = (
            (j + 1) * ratio,
            (j + 1) * math.sqrt(ratio * (1 + ratio) / kinds.item(row)),
        )
        if times.item(row + 1) != j + 1 or abs(turing - from_line[row]) <= _SIGNIFICANT * deviation:
            return
        yield turing


def _power_law_exponent(survey: Survey) -> float:
    """Regress the log kinds, each spread over the gaps to its neighbours, on the log count."""
    times = survey.profile.times
    gaps = np.concatenate([times[:1], times[1:] - times[:-1]], dtype=np.float64)
    log_density = np.log(survey.kinds / (gaps + np.concatenate([gaps[1:], gaps[-1:]])))
    log_times = np.log(times)
    log_times -= log_times.sum() / len(times)
    spread = log_times.dot(log_times)
    # One count gives no line, and the exponent -1 leaves counts as they are.
    return max(float(log_times.dot(log_density) / spread), _STEEPEST_FALL) if spread > 1e-9 else -1


def orlitsky_suresh(survey: Survey) -> Smoothed:
    """Use Good-Turing where many kinds have the next count, and else the count itself (2015)."""
    times, kinds = survey.times, survey.kinds
    next_kinds = np.append(np.where(np.diff(survey.profile.times) == 1, kinds[1:], 0), 0)
    weights = np.where(times > next_kinds, times, (times + 1) * (next_kinds + 1) / kinds)
    unseen = survey.first(1)[0] + 1.0
    total = float(kinds @ weights) + unseen
    return Smoothed(weights / total, unseen / total)


def add_alpha(survey: Survey, alpha: float, alphabet_size: int | None) -> Smoothed:
    """Add `alpha` to the count of every kind, seen or not."""
    if alphabet_size is None:
        raise InputError(
            "An additive method needs the alphabet size: how many kinds there are in all. "
            "Give alphabet_size (--alphabet-size), or use the default method."
        )
    total = survey.n + alpha * alphabet_size
    unseen_mass = alpha * (alphabet_size - survey.distinct) / total
    return Smoothed((survey.times + alpha) / total, unseen_mass)
