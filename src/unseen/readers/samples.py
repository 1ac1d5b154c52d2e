"""The public readers of files."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from unseen.core import InputError, Sample, distinct_names, memory_budget
from unseen.readers.in_memory import is_in_memory, read_matrix_in_memory, to_arrow
from unseen.readers.opening import (
    SMALL_BYTES,
    LongTable,
    Opened,
    open_file,
    open_frame,
    plan_reading,
    pooled_origin,
)
from unseen.readers.options import TOKENS, Options
from unseen.readers.sources import Paths, Source, find_sources
from unseen.readers.tables.grid import NoRowsError
from unseen.readers.tables.histogram import read_histogram
from unseen.readers.tables.labels import Spellings
from unseen.readers.tables.matrix import read_matrix
from unseen.readers.tables.plans import Histogram, Matrix, Records
from unseen.readers.tables.records import (
    RecordColumns,
    group_records,
    record_columns,
    taken_as_sequence,
)
from unseen.readers.tables.splitting import missing_units, with_units


def read_samples(source: Any, **options: Any) -> dict[str, Sample]:
    """Read the samples in files, or in a table in memory, and return them by name.

    A table is read only where a single reading fits. Otherwise the error shows its first lines,
    and the option to add; ``--as`` is written ``as_=`` here. Each sample's `origin` says how it
    was read, and what was left out.

    Parameters
    ----------
    source : path, glob, list of these, data frame, 2-D array or sparse matrix
        "-" is standard input. A file may be compressed.
    as_ : {"counts", "profile", "incidence", "words", "lines", "chars", "bytes"}, optional
        What the input holds: a table that is counted already, or raw items to count.
    samples : {"rows", "columns"}, optional
        Where a count matrix has its samples, or its sampling units.
    column : str or list of str, optional
        Each row is one item, named in this column. With `samples`, it names the matrix's rows.
    weight, by : str, optional
        The columns with each row's count, and with its sample.
    units : int or "first", optional
        The number of sampling units behind incidence frequencies, or that it is the first entry.
    sheet : str or int, optional
        The sheet of a workbook, by name or by number from 1.
    header : bool, optional
        Whether the first row names the columns, where that is in doubt.
    order : {"sequence", "random"}, optional
        Whether position matters. By default it does in text, and does not in a column.
    separate : bool
        Make each file of raw items a sample of its own. By default they are read as one.
    keep_case : bool
        Tell "The" from "the" in words, and "North" from "north" in names of samples and species.
    encoding : str, optional
        The encoding of text. By default it is detected.
    labels : bool
        False gives profiles in place of counts, and keeps to `memory_limit`.
    memory_limit : int or str, optional
        Bytes, or a size such as "500MB". By default, half of the memory that is available.
    head : int, optional
        Count only so many raw items, from the start.
    progress : callable, optional
        Called now and then with the work done, and the total or None.

    Examples
    --------
    >>> read_samples(np.array([[5, 2, 0], [1, 1, 3]]), samples="rows")
    {'0': Counts({0: 5, 1: 2}), '1': Counts({2: 3, 0: 1, 1: 1})}
    """
    return read_with(source, Options(**options))


def count_file(paths: Paths, tokens: str | None = None, **options: Any) -> Any:
    """Count the words, lines, chars or bytes of files, or the items in a `column`.

    `tokens` is "words" unless a column is named. The other options are those of `read_samples`.
    Returns `Counts`; with `by` or `separate`, a dict of them by name.
    """
    return _read_items(paths, tokens, Options(labels=True, **options))


def profile_file(paths: Paths, tokens: str | None = None, **options: Any) -> Any:
    """As `count_file`, but return only the `Profile`, which is exact however large the input.

    Past `memory_limit`, counts are spilled to a private folder under TMPDIR.
    """
    return _read_items(paths, tokens, Options(labels=False, **options))


def _read_items(paths: Paths, tokens: str | None, options: Options) -> Any:
    if tokens is not None and tokens not in TOKENS:
        raise InputError(f"Unknown kind of token {tokens!r}. Choose one of: {', '.join(TOKENS)}.")
    default = None if options.columns or options.weight or options.by else "words"
    samples = read_with(paths, replace(options, as_=tokens or options.as_ or default))
    is_one = (
        len(samples) == 1 and not options.separate and (not options.by or options.groups_are_units)
    )
    return next(iter(samples.values())) if is_one else samples


def read_with(source: Any, options: Options) -> dict[str, Sample]:
    """Do the work of `read_samples`."""
    options.check()
    if is_in_memory(source):
        return read_matrix_in_memory(source, options) or _read_tables(
            "table", iter([open_frame(to_arrow(source), "table")]), options
        )
    found = []
    for name, sources in group_sources(source, options):
        if options.as_ in TOKENS:
            found.append((name, {name: _read_tokens(sources, options)}))
        else:
            with ExitStack() as stack:
                found.append((name, _read_tables(name, open_all(sources, options, stack), options)))
    return _side_by_side(found)


def group_sources(paths: Paths, options: Options) -> list[tuple[str, list[Source]]]:
    """Group and name the files that are read as one: raw items are, and counted tables are not."""
    sources = find_sources(paths)
    is_raw = options.as_ in TOKENS or options.counts_rows
    if options.separate or not is_raw or len(sources) == 1:
        return [(source.name, [source]) for source in sources]
    return [(f"{sources[0].name} and {len(sources) - 1:,} more", sources)]


def open_all(sources: list[Source], options: Options, stack: ExitStack) -> Iterator[Opened]:
    """Open files that are read as one. They are small only if they are so together."""
    for source in sources:
        yield open_file(source, options, stack, SMALL_BYTES // len(sources))


def plan_tables(files: Iterator[Opened], options: Options) -> list[LongTable]:
    """Plan each table. A part with a header alone is passed over, unless all are so."""
    tables, errors = [], []
    for opened in files:
        try:
            tables.append(LongTable(*plan_reading(opened, options)))
        except NoRowsError as error:
            errors.append(error)
    if not tables:
        raise errors[0]
    plan = tables[0].plan
    if options.groups_are_units and isinstance(plan, Records) and plan.by is plan.units is None:
        raise missing_units()
    return tables


def read_planned(name: str, tables: list[LongTable], options: Options) -> dict[str, Sample]:
    """Read tables that are one input, called `name`."""
    _, grid, plan, reading = tables[0]
    if isinstance(plan, Matrix):
        return read_matrix(grid, plan, name, reading, options)
    if isinstance(plan, Histogram):
        return read_histogram(grid, plan, name, reading, options)
    if plan.units is not None and options.units is None:
        return _read_with_stated_units(name, tables[0], options)
    if all(table.opened.is_whole for table in tables):
        spellings = Spellings()
        parts = [
            record_columns(table.grid, table.plan, name, spellings, options) for table in tables
        ]
        samples, labels, weights = zip(*parts, strict=True)
        records = RecordColumns([*chain(*samples)], [*chain(*labels)], np.concatenate(weights))
        origin = pooled_origin(tables, [table.grid.notes for table in tables], spellings)
        return group_records(records, name, origin, options)
    from unseen.readers.columns.pool import Pool

    return Pool(tables, options).samples(name)


def _read_with_stated_units(name: str, table: LongTable, options: Options) -> dict[str, Sample]:
    """Read a list of incidence frequencies whose rows give their sample's number of units."""
    _, grid, plan, _ = table
    assert plan.units is not None
    groups = [name] * len(grid.rows) if plan.by is None else grid.labels(plan.by)
    rows = zip(groups, grid.numbers(plan.units).tolist(), strict=True)
    stated = {group: units for group, units in rows if units >= 0}
    as_counts = table._replace(plan=replace(plan, units=None))
    samples = read_planned(name, [as_counts], replace(options, as_="counts"))
    return {group: with_units(s, stated.get(group), options) for group, s in samples.items()}


def _read_tables(name: str, files: Iterator[Opened], options: Options) -> dict[str, Sample]:
    samples = read_planned(name, plan_tables(files, options), options)
    if options.counts_rows and not any(sample.distinct for sample in samples.values()):
        raise no_items(name)
    return samples


def no_items(name: str) -> InputError:
    """Word the error for a column with nothing in it."""
    return InputError(f"{name} has no items: the columns named are empty, or all counts are 0.")


def _read_tokens(sources: list[Source], options: Options) -> Sample:
    from unseen.readers.text import count_text, profile_text

    settings: dict[str, Any] = {
        "keep_case": options.keep_case,
        "encoding": options.encoding,
        "ordered": options.order != "random",
        "head": options.head,
        "progress": options.progress,
    }
    if options.labels:
        sample: Any = count_text(sources, str(options.as_), **settings)
    else:
        limit = memory_budget(options.memory_limit)
        sample = profile_text(sources, str(options.as_), memory_limit=limit, **settings)
    return taken_as_sequence(sample) if options.order == "sequence" else sample


def _side_by_side(found: list[tuple[str, dict[str, Sample]]]) -> dict[str, Sample]:
    """Join the samples of several files. If names clash, each starts with its file's."""
    names = [name for _, samples in found for name in samples]
    if len(set(names)) < len(names):
        names = [
            name if name == file else f"{file}: {name}"
            for file, samples in found
            for name in samples
        ]
    samples = [sample for _, samples in found for sample in samples.values()]
    return dict(zip(distinct_names(names), samples, strict=True))
