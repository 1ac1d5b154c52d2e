"""The average regret against a known source.

Against the source, a predictor loses its individual regret less the lead that hindsight gives the
best expert, which is n times the divergence of the counts from the source. For Dirichlet predictors
and NML both are sums of one term for each symbol, whose count is binomial.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from unseen.core import Floats, log1p_minus, rising_excess
from unseen.predictors import (
    NML,
    Dirichlet,
    Fixed,
    Predictor,
    as_predictor,
    as_source,
)
from unseen.regret.enumeration import all_sequences
from unseen.regret.limits import as_length, minimax
from unseen.theory import kl_divergence

# A binomial count lies within this many standard deviations, plus a margin, but for a part in 1e20.
_DEVIATIONS, _MARGIN = 10, 12
# A wider window is summed in strides. The terms are smooth, so that costs no precision.
_MOST_POINTS = 256
_BATCH_SYMBOLS = 1024


def average(predictor: Any, p: Any, n: int) -> float:
    """Return ``D(P^n || Q)``: the bits that the predictor expects to lose to the source `p`.

    Dirichlet predictors, `Fixed` and `NML` have formulas. Others are tried on every sequence.

    Parameters
    ----------
    predictor : predictor, object of your own, or distribution
        Anything that `unseen.predictors.as_predictor` takes.
    p : array or mapping
        The source's probabilities. Symbols that it leaves out never come.
    n : int
        The length of the sequence.

    Returns
    -------
    float
        Bits over the whole sequence.

    Raises
    ------
    InputError
        If there are too many sequences. `unseen.simulation.average_regret` then gives an estimate.

    Examples
    --------
    >>> from unseen.predictors import KT
    >>> round(average(KT(2), [0.99, 0.01], 100), 4)
    3.0318
    """
    predictor, n = as_predictor(predictor), as_length(n)
    p = as_source(p, predictor.alphabet)
    if n == 0:
        return 0.0
    possible = np.flatnonzero(p)
    if isinstance(predictor, Fixed):
        return n * kl_divergence(np.pad(p, (0, len(predictor.p) - len(p))), predictor.p)
    if isinstance(predictor, Dirichlet):
        whole = float(rising_excess(predictor.concentration, n))
        excess = _expected_sum(_excess_and_lead, n, p[possible], predictor.prior(possible))
        return (whole - excess) / math.log(2)
    if isinstance(predictor, NML):
        predictor.check_length(n)
        if n == predictor.horizon:
            lead = _expected_sum(_lead, n, p[possible], np.zeros(len(possible)))
            return minimax(predictor.alphabet_size, n) - lead / math.log(2)
    return _by_enumeration(predictor, p, n)


def _by_enumeration(predictor: Predictor, p: Floats, n: int) -> float:
    total = 0.0
    for counts, regret, log_orders in all_sequences(predictor, n):
        seen = np.flatnonzero(counts)
        if seen[-1] < len(p) and p[seen].all():
            counts, log_p = counts[seen], np.log(p[seen])
            lead = counts @ (np.log(counts / n) - log_p) / math.log(2)
            total += math.exp(log_orders + counts @ log_p) * (regret - lead)
    return float(total)


def _lead(counts: Floats, mean: Floats, alpha: Floats | None = None) -> Floats:
    """Return ``c ln(c / mean) - c + mean``. Over all symbols, it sums to the expert's lead."""
    some = np.maximum(counts, 1)
    lead = -some * log1p_minus((mean - some) / some, np.log(mean) - np.log(some))
    return np.where(counts > 0, lead, mean)


def _excess_and_lead(counts: Floats, mean: Floats, alpha: Floats) -> Floats:
    return rising_excess(alpha, counts) + _lead(counts, mean)


def _expected_sum(term: Callable[..., Floats], n: int, p: Floats, alpha: Floats) -> float:
    """Add up ``E term(count, mean, alpha)`` over the symbols. Those alike are done once."""
    pairs, copies = np.unique(p + 1j * alpha, return_counts=True)
    total = 0.0
    for start in range(0, len(pairs), _BATCH_SYMBOLS):
        batch = slice(start, start + _BATCH_SYMBOLS)
        probability, prior = pairs[batch].real[:, np.newaxis], pairs[batch].imag[:, np.newaxis]
        counts, weights = _binomial(float(n), probability)
        total += copies[batch] @ (weights * term(counts, n * probability, prior)).sum(axis=1)
    return float(total)


def _binomial(n: float, p: Floats) -> tuple[Floats, Floats]:
    """For a column of probabilities, return counts and weights that stand for the binomial."""
    reach = _DEVIATIONS * np.sqrt(n * p * (1 - p)) + _MARGIN
    low, high = np.maximum(np.floor(n * p - reach), 0), np.minimum(n * p + reach, n)
    points = int(min((high - low).max() + 1, _MOST_POINTS))
    grid = low + np.ceil(np.floor(high - low + 1) / points) * np.arange(points)
    counts = np.minimum(grid, n)
    # The pmf in Loader's form, in which nothing large cancels; constants are left to the scaling.
    failures = np.maximum(n * (1 - p), np.finfo(float).tiny)
    cost = _excess_and_lead(counts, n * p, np.ones(1))
    cost += _excess_and_lead(n - counts, failures, np.ones(1))
    weights = np.exp(-cost) * (grid <= n)
    return counts, weights / weights.sum(axis=1, keepdims=True)
