"""Correct a population until it explains the first counts of a profile.

The kinds at each rate are multiplied by exp(f), where f is a Gaussian process in the log rate,
and all rates by one factor, which lets a narrow population settle between points of the grid.
"""

from typing import NamedTuple

import numpy as np

from unseen.core import Floats
from unseen.estimators.mixture.grid import LOG_RATES, STEP, count_chances

#: Smaller samples gain nothing from more counts, and in huge ones more would pull the rare end.
CORRECTED_COUNTS = 8

# The process is a sum of Gaussian bumps this wide in log rate. Counts cannot resolve narrower ones.
_BUMP_WIDTH = 1.5

# The deviation of f is the one of these that explains the counts best: most populations need
# little correction, but huge sequencing profiles show features that no family has.
_AMPLITUDES = np.array([0.1, 0.3, 1.0])
_AMPLITUDE_LOG_PRIORS = np.array([0, 0, -1.0])
# The prior deviation of the log factor on all rates: one step of the grid.
_SHIFT_DEVIATION = STEP

# No real profile follows a Poisson mixture more closely than this, however large it is.
_LEAST_RELATIVE_NOISE = 1e-4

# Gauss-Newton ends when a step would gain less than this. No step is longer, in prior deviations.
_MOST_STEPS = 30
_SETTLED_NATS = 0.01
_LONGEST_STEP = 5.0

# Far in a Poisson tail, slopes are so steep that the equations would be singular.
_STEEPEST = 10.0


def _bumps() -> Floats:
    centres = np.arange(LOG_RATES[0], LOG_RATES[-1], _BUMP_WIDTH / 2)[:, None]
    bumps = np.exp(-np.minimum(((LOG_RATES - centres) / _BUMP_WIDTH) ** 2, 50))
    return bumps / np.sqrt((bumps**2).sum(axis=0))


_BUMPS = _bumps()


class Correction(NamedTuple):
    """A corrected population."""

    rates: Floats
    #: What the kinds at each rate were multiplied by.
    factors: Floats
    #: Rows of changes to the kinds; independent, and each of one posterior deviation.
    deviations: Floats


class _Trial(NamedTuple):
    """One setting of the parameters: the heights of the bumps, then the shift, in deviations."""

    parameters: Floats
    rates: Floats
    factors: Floats
    chances: Floats
    expected: Floats
    #: The log ratio of found to expected kinds at each count.
    misfit: Floats
    #: The negative log posterior.
    cost: float


def correct(kinds: Floats, counts: Floats, found: Floats, units: int | None) -> Correction:
    """Fit `kinds` to the kinds `found` at each of `counts`, by damped Gauss-Newton steps."""
    chances = count_chances(counts, np.exp(LOG_RATES), units)
    uncorrected = chances @ kinds + 0.5
    precision = 1 / (2 / (found + 0.5 + uncorrected) + _LEAST_RELATIVE_NOISE**2)
    slopes = _slopes(chances, _directions(kinds, _BUMPS), uncorrected)
    bumps = _BUMPS * _likeliest_amplitude(slopes, np.log((found + 0.5) / uncorrected), precision)

    def attempt(parameters: Floats) -> _Trial:
        rates = np.exp(LOG_RATES + _SHIFT_DEVIATION * parameters[-1])
        factors = np.exp(parameters[:-1] @ bumps)
        chances = count_chances(counts, rates, units)
        expected = chances @ (kinds * factors) + 0.5
        misfit = np.log((found + 0.5) / expected)
        cost = (precision @ misfit**2 + parameters @ parameters) / 2
        return _Trial(parameters, rates, factors, chances, expected, misfit, cost)

    best = attempt(np.zeros(len(_BUMPS) + 1))
    for _ in range(_MOST_STEPS):
        directions = _directions(kinds * best.factors, bumps)
        slopes = _slopes(best.chances, directions, best.expected)
        curvature = (slopes.T * precision) @ slopes + np.eye(len(directions))
        descent = (precision * best.misfit) @ slopes - best.parameters
        step = np.linalg.solve(curvature, descent)
        if step @ descent < _SETTLED_NATS:
            break
        step /= max(1, np.abs(step).max() / _LONGEST_STEP)
        trials = (attempt(best.parameters + step / 4**cuts) for cuts in range(5))
        better = next((trial for trial in trials if trial.cost < best.cost), None)
        if better is None:
            break
        best = better
    deviations = np.linalg.inv(np.linalg.cholesky(curvature)) @ directions
    return Correction(best.rates, best.factors, deviations)


def _likeliest_amplitude(slopes: Floats, misfit: Floats, precision: Floats) -> float:
    """Average the amplitudes by the evidence for each, in the linearised model."""
    by_bumps, by_shift = slopes[:, :-1], slopes[:, -1]
    fixed = np.diag(1 / precision) + np.outer(by_shift, by_shift)
    covariances = fixed + _AMPLITUDES[:, None, None] ** 2 * (by_bumps @ by_bumps.T)
    surprise = np.linalg.slogdet(covariances)[1] + np.linalg.solve(covariances, misfit) @ misfit
    log_weights = _AMPLITUDE_LOG_PRIORS - surprise / 2
    weights = np.exp(log_weights - log_weights.max())
    return float(np.exp(weights @ np.log(_AMPLITUDES) / weights.sum()))


def _slopes(chances: Floats, directions: Floats, expected: Floats) -> Floats:
    """Return how the log expected kinds at each count change with each parameter."""
    return np.minimum(np.maximum(chances @ directions.T / expected[:, None], -_STEEPEST), _STEEPEST)


def _directions(kinds: Floats, bumps: Floats) -> Floats:
    """Return how the kinds at each rate change with each parameter."""
    shifted = np.zeros_like(kinds)
    shifted[1:] += kinds[:-1]
    shifted[:-1] -= kinds[1:]
    shifted[0] -= kinds[0]
    return np.vstack([bumps * kinds, shifted * (_SHIFT_DEVIATION / (2 * STEP))])
