"""Count an array of numbers. A probe of it picks the way: index, hash or sort."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from unseen.core import Counts, Ints, available_cores, map_on_threads
from unseen.counting.pipeline import tally_chunks
from unseen.counting.results import to_counts
from unseen.counting.table.dense import Numbers, count_bytes, count_common, count_window
from unseen.kernels.compile import kernel

_BATCH_NUMBERS = 1 << 19
_PROBE_NUMBERS = 1 << 14
# The widest range that is counted by indexing: its counters stay in the last-level cache.
_WINDOW = 1 << 20
# The common values are counted first if they have this share, which spares sorting them.
_COMMON_MASS = 0.3
# Hashing beats sorting while the table stays in cache: while few of a probe are singletons, and
# no long tail hides behind them. 3 f1 f3 / (2 f2^2) is 1 if all values are equally common.
_HASHING_MISSING_MASS, _MOST_UNEVENNESS = 0.9, 1.5
# Each sorting thread reads the whole array, so more than these gain nothing.
_MOST_THREADS = 8
# Fewer bytes than this are counted before a thread has started.
_THREAD_BYTES = 1 << 21


def count_numbers(values: Numbers, ordered: bool) -> Counts:
    """Count a vector of integers, booleans, times or floats that holds no NaN."""
    values = np.ascontiguousarray(values, values.dtype.newbyteorder("="))
    if values.dtype.kind == "f":
        values = values + 0  # -0.0 equals 0.0, but its bits differ
    # Equal numbers have equal bits, so the kernels need know integers only.
    integers = values.view(f"i{values.itemsize}")
    if ordered:
        return _count_by_hashing(integers, values.dtype, ordered)
    labels, counts = _count_bag(integers)
    return Counts.adopt(labels.view(values.dtype), counts)


def _count_bag(values: Numbers) -> tuple[Numbers, Ints]:
    if values.itemsize == 1:
        return _count_single_bytes(values)
    if len(values) <= _PROBE_NUMBERS:
        return np.unique(values, return_counts=True)
    # Random places, because a stride could fall in step with the data.
    probe = np.sort(values[np.random.default_rng(0).integers(len(values), size=_PROBE_NUMBERS)])
    least, upper_quartile = int(probe[0]), int(probe[len(probe) * 3 // 4])
    if upper_quartile - least < min(_WINDOW, len(values)):
        size = min(int(probe[-1]) - least + 1, _WINDOW, len(values))
        window = partial(count_window, least=least, size=size)
        return _count_most_then_rest(values, window, lambda seen: seen + least)
    labels, counts = np.unique(probe, return_counts=True)
    # By Good and Turing, the values probed twice or more have the mass of those probed thrice.
    if counts[counts > 2].sum() > _COMMON_MASS * len(probe):
        common = labels[np.argsort(-counts)[: np.count_nonzero(counts > 1)]]
        return _count_most_then_rest(values, partial(count_common, common=common), common.take)
    _, once, twice, thrice = np.bincount(counts, minlength=4)[:4].tolist()
    is_even = 3 * once * thrice < _MOST_UNEVENNESS * 2 * twice**2
    if is_even and once < _HASHING_MISSING_MASS * len(probe):
        return _count_by_hashing(values, values.dtype, ordered=False).to_arrays()
    return _count_by_sorting(values, probe)


def _count_single_bytes(values: Numbers) -> tuple[Numbers, Ints]:
    threads = min(available_cores(), len(values) // _THREAD_BYTES + 1)
    shares = np.array_split(values.view(np.uint8), threads)
    counts = np.sum(list(map_on_threads(count_bytes, shares, threads)), axis=0)
    seen = np.flatnonzero(counts)
    return seen.astype(values.dtype), counts[seen]


def _count_most_then_rest(
    values: Numbers,
    count_most: Callable[[Numbers], tuple[Ints, Numbers]],
    label: Callable[[Ints], Numbers],
) -> tuple[Numbers, Ints]:
    """`count_most` gives counts, whose indices have a `label`, and the values that it left."""
    threads = min(available_cores(), _MOST_THREADS)
    counted = map_on_threads(count_most, np.array_split(values, threads), threads)
    shares, others = zip(*counted, strict=True)
    counts = sum(shares[1:], shares[0])
    seen = np.flatnonzero(counts)
    other_labels, other_counts = _count_bag(np.concatenate(others))
    labels = np.concatenate([label(seen).astype(values.dtype), other_labels])
    return labels, np.concatenate([counts[seen], other_counts])


def _count_by_hashing(values: Numbers, dtype: Any, ordered: bool) -> Counts:
    batches = (values[at : at + _BATCH_NUMBERS] for at in range(0, len(values), _BATCH_NUMBERS))
    return to_counts(
        tally_chunks(batches, lambda batch: batch),
        lambda tally: tally.kinds["head"].astype(values.dtype).view(dtype),
        ordered=ordered,
    )


def _count_by_sorting(values: Numbers, probe: Numbers) -> tuple[Numbers, Ints]:
    """Give each thread a range of values to gather and sort, then measure the runs."""
    threads = min(available_cores(), _MOST_THREADS)
    limits = np.iinfo(values.dtype)
    pivots = [int(probe[len(probe) * thread // threads]) for thread in range(1, threads)]
    ranges = pairwise(sorted({limits.min, *pivots, limits.max + 1}))

    def sort_range(bounds: tuple[int, int]) -> tuple[Numbers, int]:
        room = np.empty(len(values) + 1, values.dtype)  # untouched pages cost nothing
        gathered = room[: _gather(values, bounds[0], bounds[1] - 1, room)]
        gathered.sort()
        return gathered, _count_runs(gathered)

    pieces, sizes = zip(*map_on_threads(sort_range, ranges, threads), strict=True)
    labels, counts = np.empty(sum(sizes), values.dtype), np.empty(sum(sizes), np.int64)
    starts = np.cumsum(sizes[:-1], dtype=np.int64)
    jobs = zip(pieces, np.split(labels, starts), np.split(counts, starts), strict=True)
    list(map_on_threads(lambda job: _measure_runs(*job), jobs, threads))
    return labels, counts


@kernel
def _gather(values: Numbers, least: int, most: int, room: Numbers) -> int:
    found = 0
    for index in range(len(values)):
        value = values[index]
        room[np.uint64(found)] = value
        found += (least <= value) & (value <= most)
    return found


@kernel
def _count_runs(ascending: Numbers) -> int:
    runs = min(len(ascending), 1)
    for index in range(1, len(ascending)):
        runs += ascending[np.uint64(index)] != ascending[np.uint64(index - 1)]
    return runs


@kernel
def _measure_runs(ascending: Numbers, labels: Numbers, counts: Ints) -> None:
    run = length = 0
    for index in range(len(ascending)):
        value = ascending[index]
        is_new = int(value != ascending[np.uint64(max(index - 1, 0))])
        run += is_new
        length = length * (1 - is_new) + 1
        labels[np.uint64(run)], counts[np.uint64(run)] = value, length
