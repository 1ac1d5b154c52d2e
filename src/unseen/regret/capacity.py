"""The minimax average regret, which is the capacity of the channel from a source to its counts.

Any prior over sources gives a lower bound: its mutual information with the counts. The Bayes
predictor of that prior gives an upper bound: its average regret on the source that is worst for it.
Blahut-Arimoto steps tune the weights of a finite set of sources; sources that do worse still are
then found by climbing and join the set, until the bounds meet.

The best prior treats all symbols alike. So a source here stands for all its reorderings, and counts
that are reorderings of each other are one outcome.
"""

import math
from collections.abc import Iterator
from itertools import islice
from numbers import Real

import numpy as np

from unseen.core import Floats, InputError
from unseen.regret.enumeration import all_counts, count_vectors
from unseen.regret.limits import as_alphabet_size, as_length

_LEAST_TOLERANCE = 1e-6
# Sources times count vectors: the size of the matrices, and some seconds of work.
_MOST_ENTRIES = 4 * 10**6
# The first sources lie about this many standard deviations apart; the best prior's lie over two.
_SPACING = 1.0
_CLIMBS = 12
_MOST_ROUNDS = 200
_MOST_STEPS = 2000
# Stands for the logarithm of 0, and unlike -inf gives 0 when multiplied by a count of 0.
_LOG_ZERO = -1e30
# Floors that keep products from being subnormal, and let a source that lost its weight regain it.
_LEAST_LOG, _LEAST_LOG_WEIGHT = -300.0, -40.0
# Sources leave once their weights could together fill only this share of the gap.
_NEGLIGIBLE_SHARE = 0.01
# Of the mean weight.
_NEWCOMER_WEIGHT = 0.05
# A climber's first step size, and its factors after a step up and after a step down.
_FIRST_RATE, _FASTER, _SLOWER = 4.0, 2.5, 0.25
_STEEPEST = 10.0


def minimax_average(alphabet_size: int, n: int, *, tolerance: float = 1e-5) -> float:
    """Return ``min_Q max_P D(P^n || Q)``, to within `tolerance` bits, for a small alphabet.

    The value is a lower bound. No source that a search can find puts the upper bound further off.

    Parameters
    ----------
    alphabet_size : int
        How many symbols there are: k.
    n : int
        The length of the sequence.
    tolerance : float, default 1e-5
        How far apart the two bounds may stay, in bits; at least 1e-6.

    Returns
    -------
    float
        The capacity of the channel from a source to its counts, in bits.

    Raises
    ------
    InputError
        If it is too much work: past n = 18,000 at k = 2, 200 at k = 3, 50 at k = 4, 12 at k = 8,
        and 5 at k = 26.

    Examples
    --------
    >>> round(minimax_average(2, 100), 4)
    3.1035
    """
    k, n = as_alphabet_size(alphabet_size), as_length(n)
    if not isinstance(tolerance, Real) or not tolerance >= _LEAST_TOLERANCE:
        raise InputError(f"tolerance must be at least {_LEAST_TOLERANCE:g} bits, not {tolerance}.")
    if k == 1 or n <= 1:
        return n * math.log2(k)
    gap = tolerance * math.log(2)
    starts = _first_sources(k, n)
    channel = _Channel(k, n)
    sources, log_prior = starts, np.zeros(len(starts))
    for _ in range(_MOST_ROUNDS):
        log_prior, low, log_outcomes = _blahut_arimoto(channel, sources, log_prior, gap / 2)
        peaks, regrets = _climb(channel, np.vstack([starts, sources]), log_outcomes)
        if regrets.max() - low <= gap:
            return low / math.log(2)
        kept = log_prior > math.log(_NEGLIGIBLE_SHARE * gap / len(sources))
        added = _distinct(peaks[regrets > low + gap / 2], n)
        sources = np.vstack([sources[kept], added])
        newcomers = np.full(len(added), math.log(_NEWCOMER_WEIGHT / len(sources)))
        log_prior = np.append(log_prior[kept], newcomers)
    raise InputError(f"The bounds stay over {tolerance:g} bits apart. Allow a larger tolerance.")


class _Channel:
    """All count vectors, with the reorderings of each side by side. Sources are given as logs."""

    def __init__(self, k: int, n: int) -> None:
        counts = all_counts(k, n)
        _, outcome, self.sizes = np.unique(
            np.sort(counts), axis=0, return_inverse=True, return_counts=True
        )
        self.n, self.counts = n, counts[outcome.argsort()].astype(float)
        log_factorials = np.array([math.lgamma(count + 1) for count in range(n + 1)])
        self._log_orders = log_factorials[n] - log_factorials[self.counts.astype(int)].sum(axis=1)

    def log_probabilities(self, sources: Floats) -> Floats:
        return np.maximum(sources @ self.counts.T + self._log_orders, _LEAST_LOG)

    def by_outcome(self, sources: Floats) -> tuple[Floats, Floats]:
        """Return each source's law over the outcomes, and the constant part of its regret."""
        log_probabilities = self.log_probabilities(sources)
        probabilities = np.exp(log_probabilities)
        merged = np.add.reduceat(probabilities, self.sizes.cumsum() - self.sizes, axis=1)
        return merged, (probabilities * log_probabilities).sum(axis=1) + merged @ np.log(self.sizes)


def _first_sources(k: int, n: int) -> Floats:
    """Make a grid that is even in the square roots of the probabilities, as Fisher's metric is."""
    steps = math.ceil(math.sqrt(n) * math.pi / _SPACING)
    outcomes = count_vectors(k, n)
    most_sources = int(_MOST_ENTRIES / outcomes) if outcomes * k < _MOST_ENTRIES else 0
    grid = list(islice(_falling_parts(steps, k, steps), most_sources))
    if len(grid) == most_sources:
        raise InputError(
            f"The minimax average regret on {n:,} symbols from an alphabet of {k:,} is too much "
            "work. regret.minimax is an upper bound, regret.asymptotic_minimax_average holds for "
            "large n, and unseen.simulation.average_regret gives a Monte Carlo estimate for one "
            "predictor."
        )
    roots = np.array(grid, float)
    log_roots = np.log(roots, out=np.full_like(roots, _LOG_ZERO), where=roots > 0)
    return _normalised(2 * log_roots)


def _falling_parts(total: int, parts: int, largest: int) -> Iterator[tuple[int, ...]]:
    if not total:
        yield (0,) * parts
    for first in range(-(-total // parts) if total else 1, min(total, largest) + 1):
        for rest in _falling_parts(total - first, parts - 1, first):
            yield (first, *rest)


def _blahut_arimoto(
    channel: _Channel, sources: Floats, log_prior: Floats, gap: float
) -> tuple[Floats, float, Floats]:
    """Return a better prior, its mutual information, and each outcome's log probability.

    Each step multiplies a source's weight by the exponential of its regret. Momentum, dropped
    whenever the information falls, takes the square root of the number of steps.
    """
    probabilities, baseline = channel.by_outcome(sources)
    log_prior = stepped = _normalised(log_prior)
    information, run = -math.inf, 0
    for _ in range(_MOST_STEPS):
        prior = np.exp(log_prior)
        log_outcomes = np.log(prior @ probabilities)
        regrets = baseline - probabilities @ log_outcomes
        before, information = information, float(prior @ regrets)
        if regrets.max() - information <= gap:
            break
        run = run + 1 if information >= before else 0
        previous, stepped = stepped, log_prior + regrets - information
        ahead = stepped + run / (run + 3) * (stepped - previous)
        log_prior = np.maximum(_normalised(ahead), _LEAST_LOG_WEIGHT)
    return log_prior, information, log_outcomes


def _climb(channel: _Channel, sources: Floats, log_outcomes: Floats) -> tuple[Floats, Floats]:
    """Move each source up the natural gradient of its regret, with a step size of its own."""
    log_mixture = np.repeat(log_outcomes - np.log(channel.sizes), channel.sizes)

    def regrets_and_slopes(sources: Floats) -> tuple[Floats, Floats]:
        log_probabilities = channel.log_probabilities(sources)
        terms = np.exp(log_probabilities) * (log_probabilities - log_mixture)
        regrets, means = terms.sum(axis=1), channel.n * np.exp(np.maximum(sources, _LEAST_LOG))
        slopes = terms @ channel.counts / means - regrets[:, np.newaxis]
        return regrets, np.clip(slopes, -_STEEPEST, _STEEPEST)

    regrets, slopes = regrets_and_slopes(sources)
    rates = np.full((len(sources), 1), _FIRST_RATE)
    for _ in range(_CLIMBS):
        tried = _normalised(sources + rates * slopes)
        tried_regrets, tried_slopes = regrets_and_slopes(tried)
        better = (tried_regrets > regrets)[:, np.newaxis]
        sources, slopes = np.where(better, tried, sources), np.where(better, tried_slopes, slopes)
        regrets = np.maximum(regrets, tried_regrets)
        rates *= np.where(better, _FASTER, _SLOWER)
    order = np.argsort(-regrets)
    return sources[order], regrets[order]


def _distinct(sources: Floats, n: int) -> Floats:
    """Keep the first of the sources that lie within about a standard deviation of each other."""
    cells = np.sort(np.ceil(2 * np.sqrt(n * np.exp(sources))))
    return sources[np.unique(cells, axis=0, return_index=True)[1]]


def _normalised(logs: Floats) -> Floats:
    logs = logs - logs.max(axis=-1, keepdims=True)
    return logs - np.log(np.exp(logs).sum(axis=-1, keepdims=True))
