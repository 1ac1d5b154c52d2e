"""A stable counting sort on all cores: all that counting n-grams, or reading them, has to sort."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from unseen.core import available_cores, map_on_threads
from unseen.kernels.bits import integer_at, prefetch
from unseen.kernels.compile import kernel
from unseen.ngrams.words import Ids

# Each thread has a counter for every key, and memory is too slow to feed more threads.
_MOST_THREADS = 8
_LEAST_THREAD_ROWS = 1 << 16
#: How many steps ahead a random access is announced.
AHEAD = 24


class Sorted(NamedTuple):
    #: The rows of key k are ``starts[k]:starts[k + 1]``.
    starts: Ids
    rows: Ids


def thread_spans(size: int) -> list[slice]:
    """Cut so many rows into a span for each thread that is worth having."""
    threads = min(available_cores(), _MOST_THREADS, 1 + size // _LEAST_THREAD_ROWS)
    return [
        slice(*pair) for pair in pairwise(size * part // threads for part in range(threads + 1))
    ]


def sort_rows(rows: Ids, keys: Ids, key_count: int) -> Sorted:
    """Sort rows, of an even number of columns, by their keys, which are below `key_count`."""
    spans = thread_spans(len(rows))
    threads = range(len(spans))
    free = np.zeros((len(spans), key_count), np.int32)
    result = Sorted(np.empty(key_count + 1, np.int32), np.empty_like(rows))

    def count(thread: int) -> None:
        add_up(keys[spans[thread]], free[thread])

    def distribute(thread: int) -> None:
        span = spans[thread]
        _distribute(rows[span].view(np.int64), keys[span], free[thread], result.rows.view(np.int64))

    list(map_on_threads(count, threads, len(threads)))
    _allot(free, result.starts)
    list(map_on_threads(distribute, threads, len(threads)))
    return result


@kernel
def add_up(keys: Ids, counts: Ids) -> None:
    """Add to each key's count how often it occurs."""
    for index in range(len(keys)):
        prefetch(counts, integer_at(keys, min(index + AHEAD, len(keys) - 1)))
        counts[np.uint32(keys[index])] += 1


@kernel
def _allot(counts: Ids, starts: Ids) -> None:
    """Turn each thread's count of each key into the place of its first row."""
    place = 0
    for key in range(counts.shape[1]):
        starts[key] = place
        for thread in range(counts.shape[0]):
            counts[thread, key], place = place, place + counts[thread, key]
    starts[-1] = place


@kernel
def _distribute(rows: Ids, keys: Ids, free: Ids, target: Ids) -> None:
    last = len(keys) - 1
    for index in range(len(keys)):
        prefetch(free, integer_at(keys, min(index + 2 * AHEAD, last)))
        prefetch(target, integer_at(free, keys[min(index + AHEAD, last)]) * rows.shape[1])
        key = np.uint32(keys[index])
        for column in range(rows.shape[1]):
            target[np.uint32(free[key]), column] = rows[index, column]
        free[key] += 1
