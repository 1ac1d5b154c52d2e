"""The largest regret over all sequences of one length.

A Dirichlet predictor's regret is a constant plus one term ``-rising_excess(alpha, count)`` for each
symbol. With alpha of 1/2 or more that term is convex in the count, so the worst sequence is
constant. With less it is convex only at first and then concave, and spreading the counts is worse.
"""

import math
from typing import Any

import numpy as np

from unseen.core import Floats, InputError, rising_excess
from unseen.predictors import NML, AddAlpha, Dirichlet, Fixed, as_predictor
from unseen.regret.enumeration import all_sequences
from unseen.regret.limits import as_length, minimax

# Each is some seconds of work.
_MOST_SPREADS = 2 * 10**7
_MOST_ADDITIONS = 5 * 10**9


def worst_case(predictor: Any, n: int) -> float:
    """Return the largest individual regret over all sequences of `n` symbols.

    Dirichlet predictors, `Fixed` and `NML` have formulas. Others are tried on every sequence.

    Parameters
    ----------
    predictor : predictor, object of your own, or distribution
        Anything that `unseen.predictors.as_predictor` takes.
    n : int
        The length of the sequence.

    Returns
    -------
    float
        Bits; never below `minimax`.

    Raises
    ------
    InputError
        If over 65,536 sequences would have to be tried, or as many sets of counts for a mixture of
        Dirichlet predictors. With an alpha below 1/2 the counts are searched, and the limit is that
        ``min(k, n) (2 + 1/(6 - 12 alpha))`` stays under 2e7 for `AddAlpha`, and ``k n^2`` under 5e9
        for `Dirichlet`.

    Examples
    --------
    >>> from unseen.predictors import KT
    >>> round(worst_case(KT(2), 100), 4)
    4.1495
    """
    predictor, n = as_predictor(predictor), as_length(n)
    if n == 0:
        return 0.0
    if isinstance(predictor, Fixed):  # its least likely symbol, again and again
        return 0.0 - n * math.log2(predictor.p.min()) if predictor.p.all() else math.inf
    if isinstance(predictor, NML):
        predictor.check_length(n)
        if n == predictor.horizon:
            return minimax(predictor.alphabet_size, n)
    if isinstance(predictor, Dirichlet):
        whole = rising_excess(predictor.concentration, n)
        return float(whole - _least_excess(predictor, n)) / math.log(2)
    return max(regret for _, regret, _ in all_sequences(predictor, n))


def asymptotic_worst_case(predictor: Dirichlet, n: int) -> float:
    """Return the formula that `worst_case` tends to, for a prior with no alpha below 1/2.

    With A the sum of alpha and a the least, it is ``(A - a) log2 n + log2(gamma(a) / gamma(A))``.

    Parameters
    ----------
    predictor : Dirichlet, AddAlpha, KT or Laplace
    n : int
        The length of the sequence.

    Returns
    -------
    float
        Bits.

    Examples
    --------
    >>> from unseen.predictors import KT
    >>> round(asymptotic_worst_case(KT(2), 100), 3)
    4.148
    """
    if not isinstance(predictor, Dirichlet) or np.min(predictor.alpha) < 0.5:
        raise InputError("This formula is for Dirichlet predictors with no alpha below 1/2.")
    least, total = float(np.min(predictor.alpha)), predictor.concentration
    constant = (math.lgamma(least) - math.lgamma(total)) / math.log(2)
    return (total - least) * math.log2(as_length(n, least=1)) + constant


def _least_excess(predictor: Dirichlet, n: int) -> float:
    """Return the least sum of ``rising_excess(alpha, count)`` over counts that add up to `n`."""
    least_alpha = float(np.min(predictor.alpha))
    if least_alpha >= 0.5 or predictor.alphabet_size == 1:
        return float(rising_excess(least_alpha, n))
    if isinstance(predictor, AddAlpha):
        return _best_spread(predictor.alpha, predictor.alphabet_size, n)
    return _best_split(predictor.alpha, n)


def _best_spread(alpha: float, alphabet_size: int, n: int) -> float:
    """Counts in the concave part are best level, and at most one lies inside the convex part."""
    convex_until = min(math.ceil(1 / (12 * (0.5 - alpha))) + 2, n)
    most_kinds = min(alphabet_size, n)
    _check_work(most_kinds * convex_until, _MOST_SPREADS)
    kinds = np.arange(1, most_kinds + 1)
    least = _level_excess(alpha, n, kinds).min()
    if alphabet_size <= n:
        kinds = kinds[:-1]  # leave a symbol for the odd count
    odd = np.arange(1, convex_until + 1)[:, np.newaxis]
    with_odd = rising_excess(alpha, odd) + _level_excess(alpha, n - odd, kinds)
    return float(with_odd.min(initial=least))


def _level_excess(alpha: float, n: Any, kinds: Any) -> Floats:
    count, spare = np.divmod(n, kinds)
    return (kinds - spare) * rising_excess(alpha, count) + spare * rising_excess(alpha, count + 1.0)


def _best_split(prior: Floats, n: int) -> float:
    """Add one symbol at a time, keeping the least excess for every total count."""
    prior = np.sort(prior)[:n]  # a smaller alpha has the smaller excess at every count
    _check_work(len(prior) * n * max(n, 5000), _MOST_ADDITIONS)
    least = rising_excess(prior[0], np.arange(n + 1))
    for alpha in prior[1:]:
        own = rising_excess(alpha, np.arange(n + 1))
        least = np.array([(least[: total + 1] + own[total::-1]).min() for total in range(n + 1)])
    return float(least[n])


def _check_work(work: int, most: int) -> None:
    if work > most:
        raise InputError(
            "With an alpha below 1/2 the worst sequence must be searched for, and this search is "
            "too large. unseen.simulation.average_regret(predictor, p, n) gives a Monte Carlo "
            "estimate of the average, which the worst case is never below."
        )
