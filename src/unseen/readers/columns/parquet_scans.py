"""Scan a Parquet file, given as a path or as an Arrow buffer."""

import glob
from collections.abc import Iterator
from functools import partial
from typing import Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from unseen.core import memory_budget
from unseen.readers.columns.batches import Batch, Cleaner
from unseen.readers.columns.scans import BATCH_ROWS, Job, row_place
from unseen.readers.database import open_database
from unseen.readers.options import Options
from unseen.readers.tables.formats import explaining_parquet

# A row group up to this long is one job. A longer one is read in batches, through a buffer.
_GROUP_ROWS = 1 << 18
_BUFFER_BYTES = 1 << 20
# A column that takes fewer bytes a row than this is stored as codes for a few values.
_CODED_BYTES = 3
_PROBED_GROUPS = 10


class ParquetScan:
    """The `wanted` columns of one file."""

    def __init__(self, file: Any, name: str, wanted: list[int], cleaner: Cleaner) -> None:
        self._file, self._name, self._wanted, self._cleaner = file, name, wanted, cleaner
        with explaining_parquet(name), ParquetFile(file) as parquet:
            self._metadata, self._schema = parquet.metadata, parquet.schema_arrow
        self._keys = [self._schema.names[column] for column in wanted]

    def is_coded(self, options: Options) -> bool:
        """Whether one column of few values is wanted, in no order. DuckDB counts that fastest."""
        if len(self._wanted) > 1 or options.order == "sequence" or options.head:
            return False
        metadata, kind = self._metadata, self._schema.types[self._wanted[0]]
        kind = kind.value_type if pa.types.is_dictionary(kind) else kind
        leaves = [metadata.schema.column(leaf).path for leaf in range(metadata.num_columns)]
        is_plain = pa.types.is_integer(kind) or kind in (pa.string(), pa.large_string())
        if not (is_plain and isinstance(self._file, str)):
            return False
        groups = range(0, metadata.num_row_groups, metadata.num_row_groups // _PROBED_GROUPS + 1)
        stored = [metadata.row_group(g).column(leaves.index(self._keys[0])) for g in groups]
        return all(part.total_uncompressed_size < _CODED_BYTES * part.num_values for part in stored)

    def gives_integers(self, options: Options) -> bool:
        """Whether the batches are of single integers, which are counted faster than texts."""
        kind = self._schema.types[self._wanted[0]]
        return bool(pa.types.is_signed_integer(kind)) and not self.is_coded(options)

    def jobs(self, options: Options) -> Iterator[Job]:
        """Yield a job for each batch of rows."""
        if self.is_coded(options):
            yield from self._counted_values(memory_budget(options.memory_limit) // 2)
            return
        done = 0
        for group in range(self._metadata.num_row_groups):
            size = self._metadata.row_group(group).num_rows
            if size <= _GROUP_ROWS:
                yield partial(self._read_group, group, done + 1)
            else:
                yield from self._batches_of_group(group, done + 1)
            done += size
            if options.progress:
                options.progress(done, self._metadata.num_rows)

    def _read_group(self, group: int, first_row: int) -> Batch:
        with explaining_parquet(self._name), self._open() as parquet:
            rows = parquet.read_row_group(group, list(set(self._keys)), use_threads=False)
        return self._clean(rows, first_row)

    def _batches_of_group(self, group: int, first_row: int) -> Iterator[Job]:
        with explaining_parquet(self._name), self._open(_BUFFER_BYTES) as parquet:
            for rows in parquet.iter_batches(BATCH_ROWS, [group], list(set(self._keys))):
                yield partial(self._clean, rows, first_row)
                first_row += len(rows)

    def _counted_values(self, memory_limit: int) -> Iterator[Job]:
        """Yield each distinct value with its number of rows. The column goes by its number."""
        import duckdb

        with (
            explaining_parquet(self._name, duckdb.Error),
            open_database(memory_limit, ordered=True) as (connection, _),
        ):
            rows = "read_parquet($1, hive_partitioning = false)"
            values = f"SELECT #{self._wanted[0] + 1} AS value FROM {rows}"
            query = f"SELECT value, count(*) AS n FROM ({values}) GROUP BY value ORDER BY value"
            counted: Any = connection.sql(query, params=[glob.escape(self._file)])
            for batch in counted.to_arrow_reader(BATCH_ROWS):
                yield partial(self._cleaner.clean_counted, batch["value"], batch["n"].to_numpy())

    def _open(self, buffer_size: int = 0) -> Any:
        settings = {"metadata": self._metadata, "buffer_size": buffer_size, "pre_buffer": False}
        return ParquetFile(self._file, **settings)

    def _clean(self, rows: Any, first_row: int) -> Batch:
        columns = [_one_array(rows[key]) for key in self._keys]
        return self._cleaner.clean(columns, partial(row_place, self._name, first_row))


def _one_array(column: Any) -> Any:
    if not isinstance(column, pa.ChunkedArray):
        return column
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
