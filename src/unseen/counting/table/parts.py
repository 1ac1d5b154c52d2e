"""Tallies that do not fit in memory wait on disk, sorted into parts that merge one by one."""

import threading
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple, TypeVar

import numpy as np

from unseen.core import Ints, explaining_full_disk, map_on_threads, scratch_file
from unseen.counting.table import keys
from unseen.counting.table.count_table import CountTable, Limit
from unseen.counting.table.packing import PartSizes, pack_parts, unpack
from unseen.counting.table.tally import Tally

_Result = TypeVar("_Result")

# With 256 parts, kinds of a hundred times the memory limit merge in one pass; more spill again.
_PART_BITS = 8


class _Run(NamedTuple):
    """Where the parts of one spilled tally lie in the file."""

    offsets: Ints
    sizes: PartSizes


class Spill:
    """A temporary file of tallies. Each kind lies in one part, perhaps in several runs.

    The file has no name, so only this process can read it, and it is gone however we end.
    """

    def __init__(self, table_bytes: int) -> None:
        self._table_bytes = table_bytes
        self._seed = keys.new_seed()
        self._lock = threading.Lock()
        self._file: IO[bytes] | None = None
        self._runs: list[_Run] = []

    @property
    def used(self) -> bool:
        return self._file is not None

    def add(self, tally: Tally) -> None:
        packed, sizes = pack_parts(tally, _PART_BITS, self._seed)
        with self._lock, explaining_full_disk():
            self._file = self._file or scratch_file()
            offsets = self._file.tell() + sizes.packed_bytes.cumsum() - sizes.packed_bytes
            self._runs.append(_Run(offsets, sizes))
            self._file.write(packed.data)
            self._file.flush()

    def merge(self, finish: Callable[[Tally], _Result], threads: int) -> Iterator[_Result]:
        """Yield `finish` of tallies that share no kind and hold all; then delete the file."""

        def merge_part(part: int) -> _Result | Spill:
            overflow = Spill(self._table_bytes)
            limit = Limit(self._table_bytes, overflow.add)
            table = CountTable(limit, kinds=int(kinds[part]), text_bytes=int(text_bytes[part]))
            for run in self._runs:
                table.merge(self._read(run, part))
            if not overflow.used:
                return finish(table.content)
            overflow.add(table.content)
            return overflow

        kinds, text_bytes, _ = np.sum([run.sizes for run in self._runs], axis=0)
        assert self._file is not None
        with self._file:
            for merged in map_on_threads(merge_part, np.flatnonzero(kinds).tolist(), threads):
                yield from merged.merge(finish, 1) if isinstance(merged, Spill) else [merged]

    def _read(self, run: _Run, part: int) -> Tally:
        file: Any = self._file
        packed = np.empty(run.sizes.packed_bytes[part], np.uint8)
        with self._lock:
            file.seek(run.offsets[part])
            file.readinto(packed)
        return unpack(packed, run.sizes.kinds[part], run.sizes.text_bytes[part])
