"""The table of labels and counts in parts, so that it need not fit in memory."""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import ExitStack

from unseen.core import Counts, Incidence, InputError, Origin, Sample, Table, memory_budget
from unseen.readers.options import TOKENS, Options
from unseen.readers.samples import (
    group_sources,
    no_items,
    open_all,
    plan_tables,
    read_planned,
    read_with,
)
from unseen.readers.sources import Paths, Source

#: Told how the input was read, before the first part.
OnRead = Callable[[Origin], None]


def stream_counts(paths: Paths, options: Options, on_read: OnRead) -> Generator[Table, None, None]:
    """Yield the labels and counts of files, commonest first within each sample."""
    options.check()
    groups = group_sources(paths, options)
    if len(groups) == 1:
        yield from _stream(*groups[0], options, on_read)
    elif options.as_ in TOKENS or (options.counts_rows and not options.by):
        for name, sources in groups:
            for part in _stream(name, sources, options, on_read):
                yield _with_sample(name, part)
    else:
        yield from count_tables(read_with(paths, options), on_read)


def count_tables(
    samples: Mapping[str, Sample], on_read: OnRead, *, named: bool = False
) -> Iterator[Table]:
    """Yield a table of labels and counts for each sample, with its name if there are several."""
    labelled = {name: _labelled(name, sample) for name, sample in samples.items()}
    for origin in dict.fromkeys(sample.origin for sample in samples.values()):
        on_read(origin)
    has_units = any(isinstance(sample, Incidence) for sample in samples.values())
    for name, counts in labelled.items():
        table = counts.to_table()
        if has_units:
            rows = _or_empty_row(table)
            units = getattr(samples[name], "units", None)
            table = Table({**rows.columns, "units": [units] * len(rows)})
        yield _with_sample(name, table) if named or len(samples) > 1 else table


def _stream(name: str, sources: list[Source], options: Options, on_read: OnRead) -> Iterator[Table]:
    if options.as_ in TOKENS:
        from unseen.readers.text import stream_text_counts

        origin, parts = stream_text_counts(
            sources,
            options.as_,
            memory_limit=memory_budget(options.memory_limit),
            keep_case=options.keep_case,
            encoding=options.encoding,
            progress=options.progress,
        )
        on_read(origin)
        yield from parts
        return
    with ExitStack() as stack:
        tables = plan_tables(open_all(sources, options, stack), options)
        named = bool(options.by) and not options.groups_are_units
        if options.units or all(table.opened.is_whole for table in tables):
            yield from count_tables(read_planned(name, tables, options), on_read, named=named)
            return
        from unseen.readers.columns.pool import Pool

        pool, index = Pool(tables, options), -1
        for index, (sample, part) in enumerate(pool.ranked()):
            if index == 0:
                on_read(pool.origin)
            yield part if sample is None else _with_sample(sample, part)
        if index < 0:
            raise no_items(name)


def _with_sample(name: str, table: Table) -> Table:
    """Put a sample's name before each row."""
    rows = _or_empty_row(table)
    return Table({"sample": [name] * len(rows), **rows.columns})


def _or_empty_row(table: Table) -> Table:
    """An empty sample keeps one row, with a count of 0."""
    return table if len(table) else Table({"label": [""], "count": [0]})


def _labelled(name: str, sample: Sample) -> Counts:
    counts = sample.counts if isinstance(sample, Incidence) else sample
    if not isinstance(counts, Counts):
        raise InputError(f"{name} is a profile, which has no labels. Try `unseen profile`.")
    return counts
