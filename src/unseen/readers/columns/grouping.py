"""Count rows with weights, samples or labels of several columns in DuckDB, which can spill.

DuckDB sees only columns with names of our own, so nothing that a user wrote becomes SQL.
"""

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from typing import Any

import numpy as np
import pyarrow as pa

from unseen.core import (
    MAX_COUNT,
    Counts,
    Ints,
    Positions,
    Profile,
    Spans,
    Table,
    available_cores,
    map_on_threads,
    memory_budget,
)
from unseen.readers.columns.batches import Batch
from unseen.readers.columns.scans import Job
from unseen.readers.database import PART_ROWS, open_database
from unseen.readers.options import Options
from unseen.readers.tables.splitting import overflow_error

# Reading keeps a few batches in flight for each thread, outside DuckDB's own limit.
_MOST_READERS = 4


class Grouping:
    """One pass over the rows, for one of the results below.

    Samples are numbered as they come. Where the samples are units of incidence, all results are
    of one sample, number 0, whose counts are numbers of units.
    """

    def __init__(self, connection: Any, label_parts: int, options: Options) -> None:
        self._connection, self._options = connection, options
        self._labels = [f"label{part}" for part in range(label_parts)]
        self._ordered = options.order == "sequence"
        #: Each sample's number by its name, and how many rows it has. Complete after the pass.
        self.samples: dict[str, int] = {}
        self._rows: list[int] = []

    def feed(self, batches: Iterator[Batch]) -> None:
        """Make the batches the table that queries read."""
        fields = {"sample": pa.int32(), "position": pa.int64(), "weight": pa.int64()}
        schema = pa.schema(fields | dict.fromkeys(self._labels, pa.large_string()))
        rows = (pa.record_batch(self._columns(batch), schema=schema) for batch in batches)
        reader = pa.RecordBatchReader.from_batches(schema, rows)
        self._connection.register("items", reader.__arrow_c_stream__())

    def profiles(self) -> dict[int, Profile]:
        """Return the profile of each sample that has any items."""
        if self._ordered:
            # The lengths are known only after the pass, and the slices depend on them.
            self._connection.execute(f"CREATE TEMP TABLE kinds AS {self._kinds()}")
            lengths = np.minimum(self._rows, self._options.head or MAX_COUNT).tolist()
            where = ", ".join(
                f"{end} * {Spans.SLICES} // $1[sample + 1] AS {end}" for end in ("first", "last")
            )
            query = f"SELECT sample, n, {where}, count(*) AS kinds FROM kinds GROUP BY ALL"
            result = self._fetch(query, [lengths])
        else:
            result = self._fetch(
                f"SELECT sample, n, count(*) AS kinds FROM ({self._kinds()}) GROUP BY ALL"
            )
        return {sample: _profile(rows) for sample, rows in _by_sample(result)}

    def counts(self) -> dict[int, Counts]:
        """Return the counts of each sample that has any items, in order of first appearance."""
        result = self._fetch(f"{self._kinds()} ORDER BY first")
        return {sample: self._counts(rows) for sample, rows in _by_sample(result)}

    def ranked(self) -> Iterator[tuple[int, Table]]:
        """Yield parts of each sample's table of labels and counts, commonest first."""
        query = f"{self._kinds()} ORDER BY sample, n DESC, first"
        for batch in self._connection.sql(query).to_arrow_reader(PART_ROWS):
            for sample, rows in _by_sample(pa.table(batch)):
                yield sample, Table({"label": self._labels_of(rows), "count": rows["n"].to_numpy()})

    def _columns(self, batch: Batch) -> list[Any]:
        size = len(batch.labels[0])
        if batch.samples is None:
            names, places = [""], np.zeros(size, np.int32)
        else:
            encoded = batch.samples.dictionary_encode()
            names, places = [*map(str, encoded.dictionary.to_pylist())], encoded.indices.to_numpy()
        numbers = np.array([self.samples.setdefault(n, len(self.samples)) for n in names], np.int32)
        self._rows += [0] * (len(self.samples) - len(self._rows))
        return [
            numbers[places],
            self._positions(numbers.tolist(), places),
            np.ones(size, np.int64) if batch.weights is None else batch.weights,
            *(column.cast(pa.large_string()) for column in batch.labels),
        ]

    def _positions(self, numbers: list[int], places: Any) -> Ints:
        """Number the rows within their samples; in a bag, any rising numbers will do."""
        if not self._ordered:
            self._rows[:1] = [sum(self._rows[:1]) + len(places)]
            return np.arange(self._rows[0] - len(places), self._rows[0])
        sizes = np.bincount(places, minlength=len(numbers))
        before = np.array([self._rows[number] for number in numbers], np.int64)
        for number, size in zip(numbers, sizes.tolist(), strict=True):
            self._rows[number] += size
        positions = np.empty(len(places), np.int64)
        shifts = np.repeat(before - (sizes.cumsum() - sizes), sizes)
        positions[np.argsort(places, kind="stable")] = np.arange(len(places)) + shifts
        return positions

    def _kinds(self) -> str:
        labels = ", ".join(self._labels)
        kinds = f"""
            SELECT sample, {labels}, sum(weight)::BIGINT AS n,
                min(position) AS first, max(position) AS last
            FROM items WHERE weight > 0 AND position < {int(self._options.head or MAX_COUNT)}
            GROUP BY ALL"""
        if self._options.groups_are_units:
            return f"""
                SELECT 0 AS sample, {labels}, count(*) AS n, min(first) AS first
                FROM ({kinds}) GROUP BY {labels}"""
        return kinds

    def _fetch(self, query: str, parameters: list[Any] | None = None) -> Any:
        return self._connection.sql(query, params=parameters).to_arrow_table()

    def _labels_of(self, rows: Any) -> list[Any]:
        parts = [rows[part].to_pylist() for part in self._labels]
        return parts[0] if len(parts) == 1 else list(zip(*parts, strict=True))

    def _counts(self, rows: Any) -> Counts:
        positions = None
        if self._ordered:
            positions = Positions(rows["first"].to_numpy(), rows["last"].to_numpy(), repeats=0)
        return Counts.from_arrays(
            lambda: self._labels_of(rows), rows["n"].to_numpy(), positions=positions
        )


@contextmanager
def open_grouping(jobs: Iterator[Job], label_parts: int, options: Options) -> Iterator[Grouping]:
    """Start a pass. A failure to read comes out as it is, not wrapped by DuckDB."""
    failures: list[BaseException] = []

    def batches() -> Generator[Batch, None, None]:
        try:
            yield from map_on_threads(
                lambda job: job(), jobs, min(available_cores(), _MOST_READERS)
            )
        except Exception as error:
            failures.append(error)
            raise

    try:
        with (
            closing(batches()) as rows,
            open_database(memory_budget(options.memory_limit), ordered=True) as database,
        ):
            grouping = Grouping(database.connection, label_parts, options)
            grouping.feed(rows)
            yield grouping
    except Exception as error:
        if "INT128" in str(error) and not failures:
            raise overflow_error() from None
        raise (failures[0] if failures else error) from None


def _by_sample(result: Any) -> Iterator[tuple[int, Any]]:
    result = result.sort_by("sample")  # stable
    numbers, starts, sizes = np.unique(
        result["sample"].to_numpy(), return_index=True, return_counts=True
    )
    for number, start, size in zip(numbers.tolist(), starts.tolist(), sizes.tolist(), strict=True):
        yield number, result.slice(start, size)


def _profile(rows: Any) -> Profile:
    counts, kinds = rows["n"].to_numpy(), rows["kinds"].to_numpy()
    times, places = np.unique(counts, return_inverse=True)
    kinds_by_times = np.zeros(len(times), np.int64)
    np.add.at(kinds_by_times, places, kinds)
    spans = None
    if "first" in rows.column_names:
        empty = np.zeros((Spans.SLICES, Spans.SLICES), np.int64)
        spans = Spans(empty, empty.copy(), repeats=0)
        cells = rows["first"].to_numpy(), rows["last"].to_numpy()
        np.add.at(spans.kinds, cells, kinds)
        np.add.at(spans.items, cells, kinds * counts)
    return Profile.from_arrays(times, kinds_by_times, spans=spans)
