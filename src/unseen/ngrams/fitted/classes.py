"""The features of an n-gram that tell how far its count can be trusted."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.core import available_cores, map_on_threads
from unseen.kernels.compile import inline, kernel
from unseen.ngrams.counts import MOST_BURSTS, Counted, Piece, pieces
from unseen.ngrams.trie import MOST_ORDER
from unseen.ngrams.words import END, Ids

Frequencies: TypeAlias = NDArray[np.float32]

# Each feature is cut into bins at these edges.
_COUNT = (2, 3, 4, 6, 10, 20)
_CONTEXT_COUNT = (2, 3, 5, 10, 30, 100, 1000)
#: The count that the shorter context would expect, over the n-gram's own.
_EXPECTED = (1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.99, 2.0)
#: The raw count over the adjusted one: how much the n-gram owes to a few longer ones.
_REPEATS = (1.001, 1.5, 2.5, 5.0)
#: Bursts over occurrences. Two more bins hold singletons, and n-grams of one burst.
_SPREAD = (0.34, 0.67, 0.99)
#: Whether it opens a sentence, and whether it ends one.
_PLACES = 4

_BINS = tuple(len(edges) + 1 for edges in (_COUNT, _CONTEXT_COUNT, _EXPECTED, _REPEATS))
#: How many bins each feature has. A class is a place in this grid. The first two features are the
#: order, and whether the n-gram is pruned.
GRID = (MOST_ORDER, 2, *_BINS, len(_SPREAD) + 3, _PLACES)


class _Output(NamedTuple):
    classes: Ids
    #: Each adjusted count over that of its context.
    frequencies: Frequencies


class Classifier:
    """Finds the class of each n-gram. It is called for the orders in turn, lowest first."""

    def __init__(self, vocabulary_size: int) -> None:
        self._shorter = np.array([1 / vocabulary_size], np.float32)

    def __call__(self, counted: Counted, threshold: int) -> Ids:
        size = len(counted.words)
        output = _Output(np.empty(size, np.int32), np.empty(size, np.float32))

        def classify(piece: Piece) -> None:
            shorter = self._shorter.take(counted.suffixes[piece.ngrams])
            _classify(counted, piece.ngrams.start, piece.starts, shorter, threshold, output)

        list(map_on_threads(classify, pieces(counted.starts), available_cores()))
        self._shorter = output.frequencies
        return output.classes


def feature_pairs(classes: Ids) -> Iterator[tuple[Ids, int]]:
    """For each pair of features, yield the cell of each class in their table, and its size."""
    features = list(zip(np.unravel_index(classes, GRID), GRID, strict=True))
    for index, (first, first_bins) in enumerate(features):
        for second, second_bins in features[:index]:
            yield first * second_bins + second, first_bins * second_bins


@kernel
def _classify(
    counted: Counted, first: int, starts: Ids, shorter: Frequencies, threshold: int, output: _Output
) -> None:
    for context in range(len(starts) - 1):
        ngrams = range(first + starts[context], first + starts[context + 1])
        total = 0
        for ngram in ngrams:
            total += counted.adjusted[ngram]
        for ngram in ngrams:
            count, adjusted = counted.counts[ngram], counted.adjusted[ngram]
            output.frequencies[ngram] = adjusted / total
            bins = (
                counted.order - 1,
                int(0 < count <= threshold),
                _bin(adjusted, _COUNT),
                _bin(total, _CONTEXT_COUNT),
                _bin(total * shorter[ngram - first] / adjusted, _EXPECTED),
                _bin(count / adjusted, _REPEATS),
                _spread(count, counted.bursts[ngram]),
                2 * (ngram < counted.openers) + (counted.words[ngram] == END),
            )
            place = 0
            for feature in range(len(GRID)):
                place = place * GRID[feature] + bins[feature]
            output.classes[ngram] = place


@inline
def _bin(value: float, edges: tuple[float, ...]) -> int:
    passed = 0
    for edge in edges:
        passed += value >= edge
    return passed


@inline
def _spread(count: int, bursts: int) -> int:
    if bursts <= 1:
        return int(count > 1)
    return 2 + _bin(bursts / min(count, MOST_BURSTS), _SPREAD)
