"""Regret by going through every sequence, for predictors that have no formula."""

import math
from collections.abc import Iterator
from itertools import chain, combinations, product

import numpy as np

from unseen.core import InputError, Ints
from unseen.predictors import NML, Predictor, best_expert_bits

# Each is some seconds of work.
_MOST_SEQUENCES = 2**16
_MOST_SYMBOLS = 2**25
_MOST_STEPS_OF_NML = 2**15


def all_sequences(predictor: Predictor, n: int) -> Iterator[tuple[Ints, float, float]]:
    """Yield the counts and regret of each sequence, and the log of how many it stands for.

    Where order does not matter to the predictor, one sequence stands for all with its counts.
    """
    k = predictor.alphabet_size
    number = count_vectors(k, n) if predictor.exchangeable else k ** min(n, 64)
    most_symbols = _MOST_STEPS_OF_NML if isinstance(predictor, NML) else _MOST_SYMBOLS
    if number > _MOST_SEQUENCES or number * max(n, k) > most_symbols:
        raise InputError(
            f"The exact regret of {type(predictor).__name__} on {n:,} symbols from an alphabet of "
            f"{k:,} needs too many sequences. unseen.simulation.average_regret(predictor, p, n) "
            "gives a Monte Carlo estimate of the average, which the worst case is never below."
        )
    if predictor.exchangeable:
        for counts in all_counts(k, n):
            orders = math.lgamma(n + 1) - sum(map(math.lgamma, counts + 1))
            yield counts, _regret(predictor, np.repeat(np.arange(k), counts), counts), orders
    else:
        for symbols in map(np.array, product(range(k), repeat=n)):
            counts = np.bincount(symbols, minlength=k)
            yield counts, _regret(predictor, symbols, counts), 0.0


def count_vectors(alphabet_size: int, n: int) -> float:
    """Return in how many ways `n` symbols can be counted; infinity, if that is astronomical."""
    fewer = min(n, alphabet_size - 1)
    return math.comb(n + alphabet_size - 1, fewer) if fewer < 64 else math.inf


def all_counts(alphabet_size: int, n: int) -> Ints:
    """Return a row for each of those ways, by placing bars among `n` stars."""
    places = n + alphabet_size - 1
    bars = chain.from_iterable(combinations(range(places), alphabet_size - 1))
    shape = int(count_vectors(alphabet_size, n)), alphabet_size - 1
    return np.diff(np.fromiter(bars, np.int64).reshape(shape), prepend=-1, append=places) - 1


def _regret(predictor: Predictor, symbols: Ints, counts: Ints) -> float:
    return predictor.bits_for(symbols) - best_expert_bits(counts[counts > 0])
