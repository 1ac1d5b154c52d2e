"""A Dirichlet predictor that keeps a count for every symbol.

A coder needs whole weights, and the sum of those below a symbol. A sighting weighs `unit`, and a
symbol's prior `unit * alpha`, rounded. Their sums lie in a tree with one vector to a node, so that
finding a symbol takes one comparison a level, and counting it one addition.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.coders import (
    Alphabet,
    Channel,
    Symbols,
    code_symbol,
    decoding,
    narrow,
    peek,
    predict,
    score,
    scoring,
)
from unseen.core import Floats, Ints
from unseen.kernels import bits, vectors
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.memory import aligned_zeros
from unseen.kernels.records import Record
from unseen.predictors.compiled.state import CompiledState

Lanes: TypeAlias = NDArray[np.signedinteger[Any]]

_DIGIT_BITS = 4
_FAN_OUT = 1 << _DIGIT_BITS
# Row d marks the children that come after child d.
_LATER = np.triu(np.ones((_FAN_OUT, _FAN_OUT), np.int64), 1).ravel()

# This unit makes the weights of KT and Laplace exact. Other priors start with a finer one, which
# is halved whenever the total passes 2^30. Until the unit is at its coarsest, then, sums fit
# 32-bit lanes, which are the faster.
_COARSEST_UNIT = 2
_TOTAL_BITS = 30
# The first unit lasts until the counts and the prior need more bits than this.
_FIRST_COUNT_BITS = 13

_SYMBOL = np.dtype([("count", np.int64), ("alpha", np.float64), ("weight", np.int64)])
_TOTALS = np.dtype([("count", np.int64), ("weight", np.int64)])


class DenseUrn(NamedTuple):
    symbols: Record
    totals: Record
    #: For each node, level by level, the weight that lies before each of its children.
    starts: Lanes
    #: Row d is what a node gains from a sighting in its child d.
    increments: Lanes
    #: The shift that leaves a symbol's top digit.
    top_shift: int
    unit: int
    concentration: float


class DenseUrnState(CompiledState):
    def __init__(self, alphabet: Alphabet, prior: Floats, concentration: float) -> None:
        super().__init__(alphabet)
        self._symbols = np.zeros(len(prior), _SYMBOL)
        self._symbols["alpha"] = prior
        self._concentration = concentration
        is_exact = not (prior * _COARSEST_UNIT % 1).any()
        self._least_count_bits = _TOTAL_BITS - 1 if is_exact else _FIRST_COUNT_BITS
        self._weigh(n=0)

    def reserve(self, wanted: int) -> tuple[DenseUrn, int]:
        n = self._urn.totals.item()[0]
        if n >= self._unit_lasts_until:
            self._weigh(n)
        return self._urn, min(wanted, self._unit_lasts_until - n)

    def _sample(self, symbols: Symbols, rng: np.random.Generator) -> None:
        """Draw a source from the posterior: rounded weights would favour a tiny alpha's symbols."""
        source = rng.dirichlet(self._symbols["count"] + self._symbols["alpha"])
        symbols[:] = rng.choice(self.alphabet_size, len(symbols), p=source)
        self.advance_over(symbols)

    def _weigh(self, n: int) -> None:
        """Choose the unit for what follows the first `n` symbols, and build the tree."""
        prior_count = math.ceil(self._concentration)
        count_bits = max((n + prior_count).bit_length(), self._least_count_bits)
        unit = max((1 << _TOTAL_BITS) >> count_bits, _COARSEST_UNIT)
        self._unit_lasts_until = (1 << count_bits) - prior_count
        symbols = self._symbols
        rounded_prior = np.maximum(np.rint(unit * symbols["alpha"]), 1).astype(np.int64)
        weights = symbols["weight"] = unit * symbols["count"] + rounded_prior
        lane = np.int32 if count_bits < _TOTAL_BITS else np.int64
        tree, top_shift = _tree_of_starts(weights)
        starts, increments = _aligned(tree, lane), _aligned(unit * _LATER, lane)
        totals = np.array([(n, weights.sum())], _TOTALS)
        self._urn = DenseUrn(
            symbols, totals, starts, increments, top_shift, unit, self._concentration
        )


def _tree_of_starts(weights: Ints) -> tuple[Ints, int]:
    top_shift = max((len(weights) - 1).bit_length() - 1, 0) // _DIGIT_BITS * _DIGIT_BITS
    level = np.zeros(_FAN_OUT << top_shift, np.int64)
    level[: len(weights)] = weights
    levels = []
    while len(level) > 1:
        children = level.reshape(-1, _FAN_OUT)
        ends = children.cumsum(axis=1)
        levels.append(ends - children)
        level = ends[:, -1]
    return np.concatenate(levels[::-1]).ravel(), top_shift


def _aligned(values: Ints, lane: type) -> Lanes:
    """Copy to the start of a cache line: a vector that straddles lines is slow to read back."""
    copy = aligned_zeros(len(values), lane)
    copy[:] = values
    return copy


@implements(predict, DenseUrn)
def _predict(urn: DenseUrn, channel: Channel, symbol: int) -> int:
    totals = urn.totals[0]
    if scoring(channel):
        entry = urn.symbols[np.uint64(symbol)]
        score(channel, (entry.count + entry.alpha) / (totals.count + urn.concentration))
        return symbol
    point = peek(channel, totals.weight)
    node = start = found = 0
    for shift in range(urn.top_shift, -1, -_DIGIT_BITS):
        if decoding(channel):
            starts = vectors.load(urn.starts, node * _FAN_OUT, _FAN_OUT)
            digit = bits.count_ones(vectors.mask_bits(starts <= point - start)) - 1
        else:
            digit = (symbol >> shift) & (_FAN_OUT - 1)
        start += urn.starts[np.uint64(node * _FAN_OUT + digit)]
        found = (found << _DIGIT_BITS) | digit
        node = _child(node, digit)
    narrow(channel, start, urn.symbols[np.uint64(found)].weight, totals.weight)
    return found


@implements(code_symbol, DenseUrn)
def _predict_and_learn(urn: DenseUrn, channel: Channel, symbol: int) -> int:
    symbol = predict(urn, channel, symbol)
    _tally(urn.symbols[np.uint64(symbol)], urn.unit)
    _tally(urn.totals[0], urn.unit)
    node = 0
    for shift in range(urn.top_shift, -1, -_DIGIT_BITS):
        digit = (symbol >> shift) & (_FAN_OUT - 1)
        starts = vectors.load(urn.starts, node * _FAN_OUT, _FAN_OUT)
        starts += vectors.load(urn.increments, digit * _FAN_OUT, _FAN_OUT)
        vectors.store(urn.starts, node * _FAN_OUT, starts)
        node = _child(node, digit)
    return symbol


@inline
def _tally(entry: Record, unit: int) -> None:
    entry.count += 1
    entry.weight += unit


@inline
def _child(node: int, digit: int) -> int:
    return node * _FAN_OUT + 1 + digit
