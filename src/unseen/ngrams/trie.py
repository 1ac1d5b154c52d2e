"""A back-off model as sorted arrays, and the search in them."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.core import Floats, InputError
from unseen.kernels.bits import integer_at, prefetch
from unseen.kernels.compile import kernel
from unseen.ngrams.words import ABSENT, MOST_IDS, Ids

#: Logarithms to base 10, as ARPA files hold them.
Logs: TypeAlias = NDArray[np.float32]

MOST_ORDER = 10
#: Logs are rounded to as many decimals as are written, so that a file gives back the same model.
DECIMALS = 7
#: Stands for the log of 0, as in KenLM.
LEAST_LOG = -100.0

# So many searches run in step: enough to hide their cache misses, few enough to stay in L1.
_SEARCHES = 64
SEARCH = np.dtype([(field, np.int32) for field in ("query", "first", "size", "word")])
Searches: TypeAlias = NDArray[np.void]


class Level(NamedTuple):
    """The n-grams of one order, sorted. Their *contexts* are the n-grams of the order below."""

    #: The n-grams of context h are ``starts[h]:starts[h + 1]``. Unigrams have one, empty, context.
    starts: Ids
    #: The last word of each.
    words: Ids
    log_probabilities: Logs
    #: The back-off weight of each context.
    backoffs: Logs


class Trie(NamedTuple):
    """All levels in a row. Each n-gram is a *node*, and the node of a unigram is its word's id."""

    #: The children of node i are ``starts[i]:starts[i + 1]``. The highest order has no entries.
    starts: Ids
    words: Ids
    log_probabilities: Logs
    #: The highest order has no entries.
    backoffs: Logs
    #: The n-grams of order n are the nodes ``orders[n - 1]:orders[n]``.
    orders: Ids


def join_levels(levels: list[Level]) -> Trie:
    """Make a trie. The list is emptied, so that no more than one column is held twice."""
    ends = np.cumsum([len(level.words) for level in levels])
    if ends[-1] > MOST_IDS:
        raise InputError(f"A model holds {MOST_IDS:,} n-grams at most. Prune it.")
    orders = np.array([0, *ends], np.int32)
    starts, words, log_probabilities, backoffs = map(list, zip(*levels, strict=True))
    levels.clear()
    for index in range(1, len(starts)):
        starts[index] += orders[index]
    starts = [*(part[:-1] for part in starts[1:]), orders[-1:]]
    backoffs[0] = backoffs[0][:0]
    columns = []
    for parts in (starts, words, log_probabilities, backoffs):
        columns.append(np.concatenate(parts))
        parts.clear()
    return Trie(*columns, orders)  # type: ignore[call-arg]


def as_logs(logs: Floats) -> Logs:
    """Round logarithms as a model keeps them."""
    return np.clip(logs, LEAST_LOG, -LEAST_LOG).round(DECIMALS).astype(np.float32)


def new_searches() -> Searches:
    """Return the room that `find_children` works in."""
    return np.empty(_SEARCHES, SEARCH)


def children_of(starts: Ids, words: Ids, parents: Ids, wanted: Ids) -> Ids:
    """Return the child of each parent that has the wanted word. Either may be `ABSENT`."""
    found = np.empty(len(parents), np.int32)
    find_children(starts, words, parents, wanted, found, new_searches())
    return found


@kernel
def find_children(
    starts: Ids, words: Ids, parents: Ids, wanted: Ids, found: Ids, searches: Searches
) -> None:
    """Run binary searches in step, so that one's wait for memory is spent on the others."""
    for begin in range(0, len(parents), len(searches)):
        queries = range(begin, min(begin + len(searches), len(parents)))
        for query in queries:
            prefetch(starts, integer_at(parents, query))
        running = 0
        for query in queries:
            found[query], parent = ABSENT, parents[query]
            if parent != ABSENT:
                search = searches[running]
                search.query, search.word = query, wanted[query]
                search.first, search.size = starts[parent], starts[parent + 1] - starts[parent]
                prefetch(words, search.first + (search.size >> 1))
                running += search.size > 0
        while running:
            running = _halve(words, searches, running, found)


@kernel
def _halve(words: Ids, searches: Searches, running: int, found: Ids) -> int:
    """Take one step of each search, with no branch to guess. Return how many go on."""
    going_on = 0
    for index in range(running):
        search = searches[np.uint64(index)]
        query, first, size, word = search.query, search.first, search.size, search.word
        middle = first + (size >> 1)
        there = integer_at(words, middle)
        # As arithmetic, since LLVM would turn a choice that waits for memory into a branch.
        found[np.uint32(query)] = ABSENT + (middle - ABSENT) * (there == word)
        first += (middle + 1 - first) * (there < word)
        size = (size - (there < word)) >> 1
        prefetch(words, first + (size >> 1))
        search = searches[np.uint64(going_on)]
        search.query, search.first, search.size, search.word = query, first, size, word
        going_on += (size > 0) & (there != word)
    return going_on
