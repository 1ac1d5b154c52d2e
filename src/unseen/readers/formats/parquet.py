"""Parquet, read by Arrow."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from unseen.core import InputError
from unseen.readers.formats import table
from unseen.readers.formats.arrays import Array, one_array
from unseen.readers.formats.table import Block, RawTable, head_height
from unseen.readers.formats.typed import TypedBlock, typed_head
from unseen.readers.options import Options
from unseen.readers.sources.files import Source

_SIGNATURE = b"PAR1"

# A row group of up to this many blocks is read at once, on a thread of its own.
_GROUP_BLOCKS = 2
_BUFFER_BYTES = 1 << 20
# A column that takes fewer bytes a row than this is stored as codes for a few values.
_CODED_BYTES = 3
# What pandas calls an index that has no name.
_INDEX = "__index_level_"


def open_parquet(source: Source, options: Options) -> RawTable:
    """Open a file. Parquet is read from its end, so a piped or compressed one is held whole."""
    is_plain = False
    if source.path and source.size is not None:
        with source.path.open("rb") as stored:
            is_plain = stored.read(len(_SIGNATURE)) == _SIGNATURE
    file = source.path if is_plain else pa.py_buffer(source.whole(2, options.memory_limit))
    return _Parquet(file, source.name, options).table()


class _Parquet:
    def __init__(self, file: Any, name: str, options: Options) -> None:
        self._file, self._name, self._progress = file, name, options.progress
        self._metadata: Any = None
        with self._open() as parquet:
            self._metadata, schema = parquet.metadata, parquet.schema_arrow
        # The numbers of the rows that a filter left say nothing; other indexes name the rows.
        indexes = [f for f in schema if f.name.startswith(_INDEX)]
        self._keys = [f.name for f in indexes if not pa.types.is_integer(f.type)]
        self._keys += [f.name for f in schema if not f.name.startswith(_INDEX)]

    def table(self) -> RawTable:
        names = ["" if key.startswith(_INDEX) else key for key in self._keys]
        with self._open() as parquet:
            first = next(parquet.iter_batches(head_height(len(names))), None)
            arrays = [] if first is None else [first[key] for key in self._keys]
            head = typed_head(names, 0 if first is None else len(first), arrays)
            is_one_block = (
                parquet.num_row_groups <= 1 and parquet.metadata.num_rows <= table.BLOCK_ROWS
            )
        return RawTable(self._name, head, self._blocks, is_one_block, is_named=True)

    def _blocks(self, wanted: list[int]) -> Iterator[Block]:
        metadata = self._metadata
        keys, done = list({self._keys[column] for column in wanted}), 0
        for index in range(metadata.num_row_groups):
            group = metadata.row_group(index)
            if group.num_rows <= _GROUP_BLOCKS * table.BLOCK_ROWS:
                yield TypedBlock(done + 1, partial(self._read_group, index, keys))
                done += group.num_rows
            else:
                with self._open(self._coded(index, keys)) as parquet:
                    for rows in parquet.iter_batches(table.BLOCK_ROWS, [index], keys):
                        yield TypedBlock(done + 1, partial(self._columns, pa.table(rows)))
                        done += len(rows)
            if self._progress:
                self._progress(done, metadata.num_rows)

    def _read_group(self, index: int, keys: list[str], wanted: list[int]) -> list[Array]:
        with self._open(self._coded(index, keys), buffer_size=0) as parquet:
            return self._columns(parquet.read_row_group(index, keys, use_threads=False), wanted)

    def _columns(self, rows: Any, wanted: list[int]) -> list[Array]:
        return [one_array(rows[self._keys[column]]) for column in wanted]

    def _coded(self, index: int, keys: list[str]) -> list[str]:
        """Name the columns of few values, which are quicker to count as the codes they are."""
        group = self._metadata.row_group(index)
        return [
            part.path_in_schema
            for part in map(group.column, range(group.num_columns))
            if part.path_in_schema in keys
            and part.total_uncompressed_size < _CODED_BYTES * part.num_values
        ]

    @contextmanager
    def _open(
        self, coded: list[str] | None = None, buffer_size: int = _BUFFER_BYTES
    ) -> Iterator[Any]:
        settings = {"metadata": self._metadata, "buffer_size": buffer_size, "pre_buffer": False}
        try:
            with ParquetFile(self._file, read_dictionary=coded, **settings) as parquet:
                yield parquet
        except (pa.ArrowException, OSError, UnicodeDecodeError, KeyError) as error:
            reason = str(error).partition("\n")[0]
            raise InputError(
                f"{self._name} is a damaged Parquet file ({reason}). Write or copy it again."
            ) from None
