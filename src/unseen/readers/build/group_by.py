"""The one group-by: the count of each kind in each sample, with its first and last row.

Its keys are bytes: the sample's number, then the label. `counting`'s hash table tallies them on
all cores, and spills to disk past a memory limit.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unseen import counting
from unseen.core import MAX_COUNT, InputError, Ints
from unseen.readers.formats import arrays
from unseen.readers.formats.arrays import Array

#: Stands between the parts of a label of several columns. UTF-8 never holds it.
JOINT = b"\xff"

# Loading the hash table's kernels would double the time that a small table takes. So up to this
# many rows and bytes, Arrow numbers the same keys.
_FEW_ROWS, _FEW_BYTES = 500_000, 32 << 20
_SAMPLE: np.dtype[Any] = np.dtype(np.int32)
_BYTES = pa.large_binary()


class ItemRows(NamedTuple):
    """Some rows. Without `samples` they are all of sample 0; without `weights` each is one item."""

    labels: Array
    samples: Ints | None = None
    weights: Ints | None = None


class Kinds(NamedTuple):
    """Some of the kinds, in no order. Positions count the rows whose weight is not 0."""

    samples: Ints
    counts: Ints
    first: Ints
    last: Ints
    #: As bytes; None unless they were asked for.
    labels: Array


class GroupBy:
    """Counts batches at once. Its `parts` can be drawn once."""

    def __init__(
        self, batches: Iterable[ItemRows], memory_limit: int | None, *, has_samples: bool
    ) -> None:
        self._has_samples = has_samples
        self._tallied: counting.Tallied | None = None
        rest, first = _checked(batches), list[ItemRows]()
        rows = size = 0
        while rows <= _FEW_ROWS and size <= _FEW_BYTES:
            if (batch := next(rest, None)) is None:
                self._few = self._tally_few([*map(_keyed, first)])
                return
            first.append(batch)
            rows, size = rows + len(batch.labels), size + batch.labels.nbytes
        batches = chain(_emptying(first), rest)
        self._tallied = counting.tally_chunks(batches, _tokens, memory_limit=memory_limit)
        #: The rows, and how many of them equal the one before.
        self.rows, self.repeats = self._tallied.n, self._tallied.repeats

    @property
    def has_spilled(self) -> bool:
        """Whether the kinds are too many to hold in memory."""
        return self._tallied is not None and self._tallied.in_memory is None

    def parts(self, *, with_labels: bool) -> Iterator[Kinds]:
        """Yield all the kinds, in parts that share none."""
        if self._tallied is None:
            return iter([self._few])
        return self._tallied.map(partial(self._kinds_of, with_labels=with_labels))

    def _kinds_of(self, tally: "counting.Tally", *, with_labels: bool) -> Kinds:
        keys = tally.to_arrow() if with_labels or self._has_samples else None
        counts, first, last = (tally.kinds[field].copy() for field in ("count", "first", "last"))
        return self._split(keys, counts, first, last, with_labels)

    def _tally_few(self, keyed: list[tuple[Array, Ints | None]]) -> Kinds:
        columns = [arrays.plain(keys).cast(_BYTES) for keys, _ in keyed]
        codes, keys = arrays.encoded(
            pa.concat_arrays([arrays.from_texts([]).cast(_BYTES), *columns])
        )
        weights = [np.ones(len(keys), np.int64) if own is None else own for keys, own in keyed]
        counts, last = np.zeros((2, len(keys)), np.int64)
        first, rows = np.full(len(keys), len(codes)), np.arange(len(codes))
        np.add.at(counts, codes, np.concatenate([counts[:0], *weights]))
        np.minimum.at(first, codes, rows)
        np.maximum.at(last, codes, rows)
        self.rows, self.repeats = len(codes), int(np.count_nonzero(codes[1:] == codes[:-1]))
        return self._split(keys, counts, first, last, True)

    def _split(
        self, keys: Array, counts: Ints, first: Ints, last: Ints, with_labels: bool
    ) -> Kinds:
        if not (self._has_samples and len(counts)):
            return Kinds(np.zeros(len(counts), _SAMPLE), counts, first, last, keys)
        windows = np.lib.stride_tricks.sliding_window_view(arrays.content(keys), _SAMPLE.itemsize)
        samples = windows.view(_SAMPLE)[:, 0][arrays.offsets(keys)[:-1]]
        labels = pc.binary_slice(keys, _SAMPLE.itemsize, 2**31 - 1) if with_labels else None
        return Kinds(samples, counts, first, last, labels)


def joined(columns: list[Array], joint: bytes = JOINT) -> Array:
    """Make one column of bytes of several of texts."""
    buffers = [None, pa.py_buffer(np.array([0, len(joint)])), pa.py_buffer(joint)]
    between = pa.Array.from_buffers(_BYTES, 1, buffers)[0]
    return pc.binary_join_element_wise(*(arrays.plain(c).cast(_BYTES) for c in columns), between)


def decoded(labels: Array, *, are_joined: bool) -> list[Any]:
    """Return labels as texts; or, if they are of several columns, as tuples of texts."""
    if not are_joined:
        return labels.cast(arrays.TEXT).to_pylist()
    return [tuple(part.decode() for part in label.split(JOINT)) for label in labels.to_pylist()]


def checked_sum(counts: Ints, before: int = 0) -> int:
    """Add counts to a sum, and refuse one that no count can hold."""
    may_wrap = int(counts.max(initial=0)) * len(counts) > MAX_COUNT
    total = before + (sum(counts.tolist()) if may_wrap else int(counts.sum()))
    if total > MAX_COUNT:
        raise InputError("The counts add up to more than the limit of 2^63 - 1.")
    return total


def _checked(batches: Iterable[ItemRows]) -> Iterator[ItemRows]:
    total = 0
    for batch in batches:
        total = total if batch.weights is None else checked_sum(batch.weights, total)
        yield batch


def _emptying(batches: list[ItemRows]) -> Iterator[ItemRows]:
    while batches:
        yield batches.pop(0)


def _keyed(batch: ItemRows) -> tuple[Array, Ints | None]:
    keys, samples, weights = batch
    if samples is not None:
        bounds = np.arange(len(samples) + 1) * _SAMPLE.itemsize
        buffers = [None, pa.py_buffer(bounds), pa.py_buffer(np.ascontiguousarray(samples, _SAMPLE))]
        keys = joined([pa.Array.from_buffers(_BYTES, len(samples), buffers), keys], b"")
    if weights is None or weights.all():
        return keys, weights
    return keys.filter(arrays.from_numpy(weights > 0)), weights[weights > 0]


def _tokens(batch: ItemRows) -> Any:
    keys, weights = _keyed(batch)
    if weights is not None:
        return counting.Weighted(counting.arrow_tokens(arrays.plain(keys)), weights)
    if pa.types.is_dictionary(keys.type):
        codes = arrays.to_numpy(keys.indices).astype(np.int32, copy=False)
        return counting.Coded(counting.arrow_tokens(keys.dictionary), codes)
    return counting.arrow_tokens(keys)
