"""The path of a table: open it, plan it, and build its samples; or else ask well."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from unseen.core import InputError, distinct_names
from unseen.readers.asking import question
from unseen.readers.build.cleaning import Cleaner
from unseen.readers.build.counted import Counted
from unseen.readers.build.histogram import read_histogram
from unseen.readers.build.long_tables import count_records
from unseen.readers.build.matrix import gather, read_matrix, read_sparse
from unseen.readers.formats.in_memory import open_in_memory
from unseen.readers.formats.opening import open_table
from unseen.readers.formats.table import RawTable, SparseTable
from unseen.readers.layout.grid import Grid, NoRowsError, find_grid
from unseen.readers.layout.planning import find_plan
from unseen.readers.layout.plans import Histogram, Matrix, Plan
from unseen.readers.options import Doubt, Options
from unseen.readers.sources.files import START_BYTES, Source


def read_tables(name: str, inputs: list[Any], options: Options, *, may_spill: bool) -> Counted:
    """Read one file or frame; or several files of records as one, called `name`."""
    planned = _planned(inputs, options)
    source, table, first = next(planned)
    with _asking(source, table, options):
        return _build(name, first, (other for _, _, other in planned), options, may_spill)


def open_input(source: Any, options: Options) -> RawTable | SparseTable:
    """Open a file, or a table in memory."""
    return (open_table if isinstance(source, Source) else open_in_memory)(source, options)


def _planned(inputs: list[Any], options: Options) -> Iterator[tuple[Any, Any, Any]]:
    """Open each input in its turn. One with a header alone is passed over, unless all are so."""
    errors = []
    for source in inputs:
        try:
            with _asking(source, None, options):
                table = open_input(source, options)
            with _asking(source, table, options):
                planned = _plan(table, options)
        except NoRowsError as error:
            errors.append(error)
        else:
            yield source, table, planned
    if len(errors) == len(inputs):
        raise errors[0]


def _plan(table: RawTable | SparseTable, options: Options) -> tuple[Grid, Plan] | SparseTable:
    if isinstance(table, SparseTable):
        return table
    grid = find_grid(table, options)
    return grid, find_plan(grid, options)


def _build(
    name: str, first: Any, others: Iterator[Any], options: Options, may_spill: bool
) -> Counted:
    if isinstance(first, SparseTable):
        return read_sparse(first, options)
    grid, plan = first
    if isinstance(plan, Matrix):
        return read_matrix(name, grid, plan, options)
    if isinstance(plan, Histogram):
        return read_histogram(name, grid, plan, options)
    return count_records(name, first, map(_as_records, others), options, may_spill=may_spill)


def _as_records(planned: Any) -> Any:
    if isinstance(planned, SparseTable):
        raise InputError(f"{planned.name} is {planned.title}, which has no columns of records.")
    return planned


@contextmanager
def _asking(source: Any, table: RawTable | SparseTable | None, options: Options) -> Iterator[None]:
    """Turn a doubt into a question, with readings that have been tried on the table's start."""
    try:
        yield
    except Doubt as doubt:
        opened = {} if table is None else {options.sheet: table}
        intro = str(doubt) if table is None else f"{table.name}: {doubt}"
        if isinstance(table, RawTable):
            intro += f" It starts:\n{table.preview()}"
        raise question(intro, doubt.readings, options, partial(_try, source, opened)) from None


def _try(source: Any, opened: dict[Any, Any], options: Options) -> tuple[Counted, bool]:
    """Read the start of an input. Say too whether that was all of it."""
    if options.tokens:
        from unseen.readers.text import count_text

        text = Source(source.name, None, source.start)
        is_whole = len(source.start) < START_BYTES
        return count_text(source.name, [text], options, may_spill=False), is_whole
    if options.sheet not in opened:
        opened[options.sheet] = open_input(source, options)
    table = opened[options.sheet]
    start = table.beginning() if isinstance(table, RawTable) else table
    counted = _build(table.name, _plan(start, options), iter(()), options, may_spill=False)
    return counted, getattr(table, "is_one_block", True)


def read_rows(source: Any, options: Options) -> tuple[str, list[dict[str, str]]]:
    """Return the name of a table of metadata, and its rows as labels by column."""
    with _asking(source, None, options):
        table = open_input(source, options)
    if isinstance(table, SparseTable):
        raise InputError(f"{table.name} is {table.title}, and no table of metadata.")
    grid = find_grid(table, options)
    grid.find(options.columns[0])
    names = distinct_names(grid.names.values())
    cleaner = Cleaner(grid, Matrix([], [], "rows"), list(grid.names), [], options)
    columns, _, _ = gather(cleaner, table.name, options)
    rows = [dict(zip(names, cells, strict=True)) for cells in zip(*columns, strict=True)]
    # QIIME 2 allows comments among the rows.
    return table.name, [row for row in rows if not row[names[0]].startswith("#")] or rows
