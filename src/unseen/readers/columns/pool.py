"""Count the rows of several long tables, of any size, as one."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from unseen import counting
from unseen.core import MAX_COUNT, Counts, Incidence, Origin, Profile, Sample, Table, memory_budget
from unseen.readers.columns.batches import Cleaner
from unseen.readers.columns.parquet_scans import ParquetScan
from unseen.readers.columns.scans import Job, arrow_jobs, record_jobs
from unseen.readers.columns.text_scans import TextScan
from unseen.readers.opening import LongTable, pooled_origin
from unseen.readers.options import Options
from unseen.readers.tables.labels import Spellings
from unseen.readers.tables.records import record_columns, taken_as_sequence
from unseen.readers.tables.splitting import in_units, overflow_error


class Pool:
    """The rows of `tables`, which all have the same plan, in turn. It can be read once."""

    def __init__(self, tables: list[LongTable], options: Options) -> None:
        self._tables, self._options = tables, options
        self._plan = tables[0].plan
        self._is_one_column = len(self._plan.labels) == 1 and self._plan.by is None
        self._spellings = Spellings()
        self._cleaners = [Cleaner(t.grid, t.plan, self._spellings, options) for t in tables]

    @property
    def origin(self) -> Origin:
        """How the rows were read. Its notes are complete once they have been."""
        pairs = zip(self._tables, self._cleaners, strict=True)
        notes = [table.grid.notes + cleaner.notes() for table, cleaner in pairs]
        return pooled_origin(self._tables, notes, self._spellings)

    def samples(self, name: str) -> dict[str, Sample]:
        """Count the rows. A sample with no name of its own is called `name`."""
        options = self._options
        found: dict[str, Any]
        units = options.units
        if self._is_one_column:
            found = {name: self._count_one_column()}
        else:
            with self._grouping() as grouping:
                results = grouping.counts() if options.labels else grouping.profiles()
            names = list(grouping.samples) if self._plan.by is not None else [name]
            if options.groups_are_units:
                names, units = [name], len(names)
            empty = Counts if options.labels else Profile
            found = {group: results.get(number) or empty({}) for number, group in enumerate(names)}
        origin = self.origin
        for sample in found.values():
            sample.origin = origin
        if units is None:
            return found
        origin = in_units(origin, int(units))
        return {group: Incidence(s, int(units), origin=origin) for group, s in found.items()}

    def ranked(self) -> Iterator[tuple[str | None, Table]]:
        """Yield parts of the table of labels and counts, each with its sample if it has one."""
        if self._is_one_column:
            from unseen.readers.ranking import ranked_tables

            limit = memory_budget(self._options.memory_limit)
            tallied, labeller = self._tally(limit)
            if tallied.n:
                yield from ((None, part) for part in ranked_tables(tallied, labeller, limit))
            return
        are_units = self._options.groups_are_units
        has_samples = self._plan.by is not None and not are_units
        with self._grouping() as grouping:
            names: list[str] = []
            listed = set()
            for number, part in grouping.ranked():
                names = names or list(grouping.samples)
                listed.add(names[number])
                units = {"units": [len(names)] * len(part)} if are_units else {}
                yield names[number] if has_samples else None, Table({**part.columns, **units})
        yield from ((name, Table({})) for name in names if has_samples and name not in listed)

    def _grouping(self) -> Any:
        from unseen.readers.columns.grouping import open_grouping

        return open_grouping(self._jobs(), len(self._plan.labels), self._options)

    def _count_one_column(self) -> Sample:
        options = self._options
        tallied, labeller = self._tally(
            None if options.labels else memory_budget(options.memory_limit)
        )
        ordered = options.order == "sequence"
        if options.labels:
            return taken_as_sequence(counting.to_counts(tallied, labeller, ordered=ordered))
        return taken_as_sequence(counting.to_profile(tallied, ordered=ordered))

    def _tally(self, memory_limit: int | None) -> tuple["counting.Tallied", Any]:
        """Count on our own kernel. Return the tally, and the function that makes its labels."""
        are_integers = all(map(self._gives_integers, self._tables, self._cleaners))
        totals: list[float] = []

        def split(job: Job) -> Any:
            (column,), _, weights = job()
            if are_integers:
                return column.to_numpy()
            if weights is not None and not weights.all():
                column, weights = column.filter(weights > 0), weights[weights > 0]
            tokens = counting.arrow_tokens(column.cast(pa.large_string()))
            if weights is None:
                return tokens
            totals.append(weights.sum(dtype=float))
            return counting.Weighted(tokens, weights)

        head = self._options.head
        tallied = counting.tally_chunks(self._jobs(), split, memory_limit=memory_limit, head=head)
        if sum(totals) >= MAX_COUNT:
            raise overflow_error()
        if are_integers:
            return tallied, lambda tally: [*map(str, tally.kinds["head"].tolist())]
        return tallied, counting.make_tokenizer("lines").labels

    def _jobs(self) -> Iterator[Job]:
        for table, cleaner in zip(self._tables, self._cleaners, strict=True):
            (name, form, _, rest), grid, plan, _ = table
            if rest is None:
                records = record_columns(grid, plan, name, self._spellings, self._options)
                yield from record_jobs(records, plan)
            elif form.name == "frame":
                yield from arrow_jobs(rest, name, plan.columns, cleaner)
            elif form.name == "parquet":
                yield from ParquetScan(rest, name, plan.columns, cleaner).jobs(self._options)
            else:
                scan = TextScan(grid, form, plan.columns, cleaner)
                yield from scan.jobs(rest, self._options.progress)

    def _gives_integers(self, table: LongTable, cleaner: Cleaner) -> bool:
        (name, form, _, rest), _, plan, _ = table
        if rest is None or form.name not in ("frame", "parquet") or plan.weight is not None:
            return False
        if form.name == "frame":
            return bool(pa.types.is_signed_integer(rest.schema.types[plan.labels[0]]))
        return ParquetScan(rest, name, plan.columns, cleaner).gives_integers(self._options)
