"""The table of labels and counts in parts, so that it need not fit in memory."""

from collections.abc import Callable, Generator, Iterator, Mapping
from typing import Any

from unseen.core import Counts, Incidence, InputError, Origin, Replicates, Sample, Table
from unseen.readers.build.counted import Counted
from unseen.readers.options import Options
from unseen.readers.sources.files import Paths
from unseen.readers.steps import count_each, finished, group_inputs, prepared

#: Told how the input was read, before the first part.
OnRead = Callable[[Origin], None]


def stream_counts(paths: Paths, options: Options, on_read: OnRead) -> Generator[Table, None, None]:
    """Yield the labels and counts of files, commonest first within each sample."""
    options = prepared(options)
    groups = group_inputs(paths, options)
    is_raw = options.tokens or options.counts_reads or (options.counts_rows and not options.by)
    is_streamed = (len(groups) == 1 or is_raw) and not (options.group or options.units)
    named = len(groups) > 1 or (bool(options.by) and not options.pools_units)
    found = count_each(groups, options, may_spill=is_streamed)
    for name, counted in found if is_streamed else ():
        if counted.ranked is None:
            yield from count_tables(finished([(name, counted)], options), on_read, named=named)
        else:
            on_read(counted.origin)
            yield from _parts(counted, named=named or len(counted.names) > 1)
    if not is_streamed:
        yield from count_tables(finished(found, options), on_read, named=named)


def count_tables(
    samples: Mapping[str, Sample], on_read: OnRead, *, named: bool = False
) -> Iterator[Table]:
    """Yield a table of labels and counts for each sample, with its name if there are several."""
    labelled = {name: _labelled(name, sample) for name, sample in samples.items()}
    for origin in dict.fromkeys(sample.origin for sample in samples.values()):
        on_read(origin)
    extents = dict.fromkeys(key for sample in samples.values() for key in extent_of(sample))
    for name, counts in labelled.items():
        before = {"sample": name} if named or len(samples) > 1 else {}
        yield _framed(before, counts.to_table(), extents | extent_of(samples[name]))


def extent_of(sample: Sample) -> dict[str, Any]:
    """Return the number of units or of reads behind a sample, which our CSV keeps in a column."""
    if isinstance(sample, Incidence):
        return {"units": sample.units}
    return {"reads": sample.recording.reads} if sample.recording.reads else {}


def _parts(counted: Counted, *, named: bool) -> Iterator[Table]:
    assert counted.ranked is not None
    unlisted = dict.fromkeys(counted.names)
    for name, table in counted.ranked():
        unlisted.pop(name, None)
        yield _framed({"sample": name} if named else {}, table, counted.extent)
    for name in unlisted:
        yield _framed({"sample": name} if named else {}, Counts({}).to_table(), counted.extent)


def _framed(before: dict[str, Any], table: Table, after: dict[str, Any]) -> Table:
    """Add columns that are the same in every row. An empty sample then keeps one, of count 0."""
    if not (before or after):
        return table
    table = table if len(table) else Table({"label": [""], "count": [0]})
    left, right = (
        {key: [value] * len(table) for key, value in side.items()} for side in (before, after)
    )
    return Table({**left, **table.columns, **right})


def _labelled(name: str, sample: Sample) -> Counts:
    counts = sample.counts if isinstance(sample, Incidence) else sample
    counts = counts.pooled if isinstance(counts, Replicates) else counts
    if not isinstance(counts, Counts):
        raise InputError(f"{name} is a profile, which has no labels. Try `unseen profile`.")
    return counts
