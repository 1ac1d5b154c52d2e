"""Predictors side by side on one sequence."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from unseen.coders import Symbols, to_bits
from unseen.core import (
    Floats,
    InputError,
    Ints,
    Progress,
    Table,
    available_cores,
    by_distinct_name,
    map_on_threads,
)
from unseen.predictors import Custom, Predictor, as_predictors, best_expert_bits, count_symbols

_CURVE_POINTS = 200


class Ranking(Table):
    """A table of `predictor`, `bits`, `bits_per_symbol` and `regret`, shortest code first.

    Attributes
    ----------
    expert_bits : float
        The code length of the best i.i.d. expert, which regrets are measured from.
    lengths : array
    curves : dict
        Each predictor's regret after each of those numbers of symbols.
    """

    expert_bits: float
    lengths: Ints
    curves: dict[str, Floats]


def rank(
    predictors: Any, symbols: Any, *, curves: bool = False, progress: Progress | None = None
) -> Ranking:
    """Rank a list of predictors, or a mapping of names to them, by their code for `symbols`.

    Parameters
    ----------
    predictors : list or mapping
        Predictors, objects of your own, or plain distributions. They run on all cores.
    symbols : bytes, sequence or array
        Integers, or the predictors' labels.
    curves : bool, default False
        Also take the regret at up to 200 lengths along the way, for a plot.
    progress : function, optional
        Called with the number of predictors done, and the number in all.

    Returns
    -------
    Ranking

    Examples
    --------
    >>> from unseen.predictors import KT, Markov
    >>> rank({"kt": KT(2), "markov": Markov(2, order=1)}, [1, 0] * 50)
    predictor   bits  bits_per_symbol  regret
    markov     7.303          0.07303   -92.7
    kt         103.7            1.037   3.651
    """
    is_named = isinstance(predictors, Mapping)
    made, alphabet = as_predictors(predictors.values() if is_named else predictors)
    named = by_distinct_name(predictors if is_named else map(repr, made), made)
    symbols = alphabet.to_sequence(symbols)
    n = len(symbols)
    if not n:
        raise InputError("There are no symbols to rank the predictors on.")
    lengths = np.unique(np.geomspace(n, 1, _CURVE_POINTS if curves else 1).round().astype(np.int64))
    expert = np.array([best_expert_bits(count_symbols(symbols[:end])[1]) for end in lengths])

    # A user's own class may not be safe on threads, and would hold the GIL anyway.
    threads = 1 if any(isinstance(p, Custom) for p in named.values()) else available_cores()
    jobs = map_on_threads(lambda p: _code_lengths(p, symbols, lengths), named.values(), threads)
    bits = {}
    for name, along in zip(named, jobs, strict=True):
        bits[name] = along
        if progress:
            progress(len(bits), len(named))

    names = sorted(bits, key=lambda name: bits[name][-1])
    totals = np.array([bits[name][-1] for name in names])
    columns = {"bits": totals, "bits_per_symbol": totals / n, "regret": totals - expert[-1]}
    ranking = Ranking({"predictor": names} | columns)
    ranking.expert_bits, ranking.lengths = float(expert[-1]), lengths
    ranking.curves = {name: bits[name] - expert for name in names}
    return ranking


def _code_lengths(predictor: Predictor, symbols: Symbols, lengths: Ints) -> Floats:
    if len(lengths) == 1:
        return np.array([predictor.bits_for(symbols)])
    state = predictor.start()
    pieces = (symbols[start:stop] for start, stop in pairwise([0, *lengths]))
    return np.cumsum([to_bits(state.advance_over(piece)).sum() for piece in pieces])
