"""Columns between NumPy and Arrow, and batches of them on disk.

Nothing is copied, and `pa.array`, which would import pandas, is not called.
"""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
import pyarrow as pa

from unseen.core import explaining_full_disk, scratch_file
from unseen.readers.sequencing.bam import Strings

#: An Arrow record batch.
ArrowBatch = Any


def to_arrow(column: Any, size: int | None = None) -> Any:
    """Wrap an array of integers or `Strings`, or their first `size` rows."""
    if isinstance(column, Strings):
        starts = column.starts[: None if size is None else size + 1]
        buffers = [None, pa.py_buffer(starts), pa.py_buffer(column.text[: starts[-1]])]
        return pa.Array.from_buffers(pa.large_binary(), len(starts) - 1, buffers)
    kind, values = pa.from_numpy_dtype(column.dtype), column[:size]
    return pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])


def strings(texts: list[bytes]) -> Any:
    starts = np.cumsum([0, *map(len, texts)])
    return to_arrow(Strings(starts, np.frombuffer(b"".join(texts), np.uint8)))


def numbers(batch: ArrowBatch, name: str) -> Any:
    return np.from_dlpack(batch[name])


def take(batch: ArrowBatch, rows: Any) -> ArrowBatch:
    """Keep the rows with these indices, or those marked in a mask."""
    return batch.take(to_arrow(np.flatnonzero(rows) if rows.dtype == bool else rows))


class Spool:
    """Batches that can be read again and again. Those past `held_bytes` go to a scratch file."""

    def __init__(self, held_bytes: int) -> None:
        self.size = 0
        self._held_bytes = held_bytes
        self._held: list[ArrowBatch] = []
        self._file: IO[bytes] | None = None
        self._written: list[tuple[int, Any]] = []

    def append(self, batch: ArrowBatch) -> None:
        self.size += batch.nbytes
        if self.size <= self._held_bytes:
            self._held.append(batch)
            return
        with explaining_full_disk():
            self._file = self._file or scratch_file()
            self._written.append((self._file.write(batch.serialize()), batch.schema))
            self._file.flush()

    def __iter__(self) -> Iterator[ArrowBatch]:
        yield from self._held
        if self._file:
            self._file.seek(0)
            for size, schema in self._written:
                yield pa.ipc.read_record_batch(self._file.read(size), schema)

    def close(self) -> None:
        if self._file:
            self._file.close()
