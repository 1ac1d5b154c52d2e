"""The regret on one sequence."""

import math
from typing import Any

import numpy as np

from unseen.coders import Symbols, to_bits
from unseen.core import Floats, Ints
from unseen.predictors import Predictor, as_predictors, best_expert_bits, count_symbols


def individual(predictor: Any, symbols: Any, *, experts: Any = None) -> float:
    """Return the predictor's code length for the sequence, less that of the best expert.

    Parameters
    ----------
    predictor : predictor, object of your own, or distribution
        Anything that `unseen.predictors.as_predictor` takes.
    symbols : bytes, sequence or array
        Integers, or the predictor's labels.
    experts : list, optional
        The distributions or predictors to compete with. By default, all fixed distributions.

    Returns
    -------
    float
        Bits. A predictor with memory can beat every fixed distribution, and then it is negative.

    Examples
    --------
    >>> from unseen.predictors import Laplace
    >>> round(individual(Laplace(2), [1, 1, 1]), 6)
    2.0
    >>> round(individual(Laplace(2), [1, 1, 1], experts=[[0.5, 0.5], [0.9, 0.1]]), 6)
    -1.0
    """
    (own, *rivals), symbols = _read(predictor, symbols, experts)
    if not rivals:
        return own.bits_for(symbols) - best_expert_bits(count_symbols(symbols)[1])
    return own.bits_for(symbols) - min(rival.bits_for(symbols) for rival in rivals)


def curve(predictor: Any, symbols: Any, *, experts: Any = None) -> Floats:
    """Return the individual regret after each symbol, against the best expert up to there.

    Parameters
    ----------
    predictor, symbols, experts
        As for `individual`.

    Returns
    -------
    array
        Bits, with one entry for each symbol.

    Examples
    --------
    >>> from unseen.predictors import Laplace
    >>> curve(Laplace(2), [1, 1, 1]).round(3)
    array([1.   , 1.585, 2.   ])
    """
    predictors, symbols = _read(predictor, symbols, experts)
    losses, *rivals = (to_bits(each.start().advance_over(symbols)) for each in predictors)
    if rivals:
        return losses.cumsum() - np.cumsum(rivals, axis=1).min(axis=0)
    # The expert's code length is n log n - sum c log c, and a symbol raises n and one c by 1.
    earlier = np.arange(len(symbols))
    growth = np.log2(earlier + 1) + earlier * np.log1p(1 / np.maximum(earlier, 1)) / math.log(2)
    losses -= growth
    losses += growth[_earlier_sightings(symbols)]
    return losses.cumsum(out=losses)


def _read(predictor: Any, symbols: Any, experts: Any) -> tuple[tuple[Predictor, ...], Symbols]:
    rivals = () if experts is None else as_predictors(experts)[0]
    predictors, alphabet = as_predictors([predictor, *rivals])
    return predictors, alphabet.to_sequence(symbols)


def _earlier_sightings(symbols: Symbols) -> Ints:
    """Count, for each position, how often its symbol came before."""
    _, counts = count_symbols(symbols)
    # NumPy sorts keys of one or two bytes in linear time.
    keys = symbols.astype(np.min_scalar_type(symbols.max(initial=0)), copy=False)
    sightings = np.empty(len(symbols), np.int64)
    group_starts = np.repeat(counts.cumsum() - counts, counts)
    sightings[keys.argsort(kind="stable")] = np.arange(len(symbols)) - group_starts
    return sightings
