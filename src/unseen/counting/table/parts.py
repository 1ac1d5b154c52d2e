"""Count in two passes: sort the input into parts by a hash, then count one part at a time.

All sightings of a kind fall in one part, so parts are never merged. A part's table fits in the
processor's cache where the whole would not, and the parts that do not fit in memory wait on disk.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import IO, NamedTuple, TypeVar

import numpy as np

from unseen.core import Bytes, Ints, explaining_full_disk, map_on_threads, scratch_file
from unseen.counting.table import keys
from unseen.counting.table.count_table import CountTable, Limit
from unseen.counting.table.packing import pack_parts, unpack
from unseen.counting.table.tally import Tally

_Result = TypeVar("_Result")

#: With 1,024 parts, kinds of some hundred times the memory limit take one pass; more spill again.
PART_BITS = 10
# Neighbouring parts share a table until they have this many bytes, to spare Python's work on each.
_GROUP_BYTES = 1 << 17
# A large part is read back in pieces of about this size.
_PIECE_BYTES = 1 << 21


class _Run(NamedTuple):
    """Part p is the bytes from ``bounds[p]`` to ``bounds[p + 1]`` of `held`, or of the file."""

    bounds: Ints
    held: Bytes | None


class Parts:
    """Runs of packed records, each sorted by part. Those past `held_bytes` go to a scratch file.

    `count_piece` adds an array of whole records to a table, which may take `table_bytes`.
    """

    def __init__(
        self, count_piece: Callable[[CountTable, Bytes], None], table_bytes: int, held_bytes: int
    ) -> None:
        self._count_piece, self._table_bytes, self._room = count_piece, table_bytes, held_bytes
        self._lock = threading.Lock()
        self._file: IO[bytes] | None = None
        self._runs: list[_Run] = []

    @property
    def used(self) -> bool:
        return bool(self._runs)

    def add_run(self, packed: Bytes, sizes: Ints) -> None:
        """Keep a run, given the bytes of each of its parts. Threads may do so at once."""
        bounds = np.append(0, sizes.cumsum())
        with self._lock, explaining_full_disk():
            if len(packed) <= self._room:
                self._room -= len(packed)
                self._runs.append(_Run(bounds, packed))
                return
            self._file = self._file or scratch_file()
            self._runs.append(_Run(self._file.tell() + bounds, None))
            self._file.write(packed.data)
            self._file.flush()

    def count(self, finish: Callable[[Tally], _Result], threads: int) -> Iterator[_Result]:
        """Yield `finish` of tallies that share no kind and hold all. It can be done once.

        Each thread reuses one table, so `finish` must copy what it keeps.
        """
        tables: defaultdict[int, CountTable] = defaultdict(CountTable)

        def count_group(parts: tuple[int, int]) -> "_Result | Spill":
            overflow, table = Spill(self._table_bytes), tables[threading.get_ident()]
            table.clear()
            table.limit = Limit(self._table_bytes, overflow.add)
            for piece in self._pieces(*parts):
                self._count_piece(table, piece)
            if not overflow.used:
                return finish(table.content)
            overflow.add(table.content)
            return overflow

        try:
            for counted in map_on_threads(count_group, self._groups(), threads, waiting=threads):
                yield from counted.count(finish, 1) if isinstance(counted, Spill) else [counted]
        finally:
            self._runs.clear()
            if self._file:
                self._file.close()

    def _groups(self) -> Iterator[tuple[int, int]]:
        """Yield the first part of each group, and the part after its last."""
        before = np.sum([run.bounds - run.bounds[0] for run in self._runs], axis=0)
        firsts = np.unique(before[:-1] // _GROUP_BYTES, return_index=True)[1]
        return pairwise([*firsts.tolist(), len(before) - 1])

    def _pieces(self, first: int, after: int) -> Iterator[Bytes]:
        slices, size = [], 0
        for bounds, held in self._runs:
            start, stop = bounds.item(first), bounds.item(after)
            slices.append(self._read(start, stop) if held is None else held[start:stop])
            size += stop - start
            if size >= _PIECE_BYTES:
                yield np.concatenate(slices)
                slices, size = [], 0
        if size:
            yield np.concatenate(slices)

    def _read(self, start: int, stop: int) -> Bytes:
        assert self._file is not None
        with self._lock:
            self._file.seek(start)
            return np.frombuffer(self._file.read(stop - start), np.uint8)


class Spill(Parts):
    """The contents of tables that ran out of memory."""

    def __init__(self, table_bytes: int) -> None:
        super().__init__(lambda table, piece: table.merge(unpack(piece)), table_bytes, held_bytes=0)
        self._seed = keys.new_seed()  # a part that spills again must fall into new parts

    def add(self, tally: Tally) -> None:
        self.add_run(*pack_parts(tally, PART_BITS, self._seed))
