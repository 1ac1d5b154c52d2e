"""From what a user names to samples: find the inputs, count each, and join the results."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from unseen.core import InputError, Progress, Sample, as_one_table, distinct_names
from unseen.readers.options import Options, as_names
from unseen.readers.sequencing import ALIGNMENTS, recognise
from unseen.readers.sources.files import Source, find_sources

if TYPE_CHECKING:
    from unseen.readers.build.counted import Counted

#: The files that are read as one, or a table in memory; and their name.
Group = tuple[str, list[Any]]


def prepared(options: Options) -> Options:
    """Check the options, and read the metadata that they name."""
    options.check()
    if options.metadata is not None:
        from unseen.readers.groups import read_metadata

        metadata = read_metadata(options.metadata, find_inputs(options.metadata, None), options)
        options = replace(options, metadata=metadata)
    # Replicates are matched by their labels.
    return options if options.group is None else replace(options, labels=True)


def find_inputs(source: Any, progress: Progress | None) -> list[Any]:
    """Return the files that `source` names; or itself, if it is a table in memory."""
    first = source[0] if isinstance(source, list | tuple) and source else None
    if isinstance(first, Source):
        return list(source)
    # Asking a lazy frame for its columns would start work.
    is_table = hasattr(type(source), "columns") or len(getattr(source, "shape", ())) == 2
    is_nested = isinstance(first, list | tuple | np.ndarray)
    return [source] if is_table or is_nested else find_sources(source, progress)


def group_inputs(source: Any, options: Options) -> list[Group]:
    """Group and name the files that are read as one: raw items are, and counted tables are not."""
    inputs = find_inputs(source, options.progress)
    if not isinstance(inputs[0], Source):
        if options.tokens or options.counts_reads:
            raise InputError(
                "A table is no text and no reads. Name its column, or use unseen.count."
            )
        return [("table", inputs)]
    is_raw = options.tokens or options.counts_rows or sequencing_format(inputs, options)
    are_replicates = options.metadata is not None and not options.by
    if options.separate or are_replicates or not is_raw or len(inputs) == 1:
        return [(one.name, [one]) for one in inputs]
    return [(f"{inputs[0].name} and {len(inputs) - 1:,} more", inputs)]


def count_each(
    groups: list[Group], options: Options, *, may_spill: bool
) -> Iterator[tuple[str, "Counted"]]:
    """Count each group in its turn, importing only what its format needs."""
    for name, inputs in groups:
        form = sequencing_format(inputs, options)
        if form and (options.columns or options.order == "sequence" or options.head):
            raise InputError(
                f"{name} holds reads, which have no columns and no order. Drop that option."
            )
        if options.tokens or (form and (form not in ALIGNMENTS or options.kmer is not None)):
            from unseen.readers.text import count_reads, count_text

            count: Any = count_text if options.tokens else count_reads
        else:
            from unseen.readers.build.long_tables import count_molecules
            from unseen.readers.tables import read_tables

            count = count_molecules if form else read_tables
        yield name, count(name, inputs, options, may_spill=may_spill)


def finished(found: Iterable[tuple[str, "Counted"]], options: Options) -> dict[str, Sample]:
    """Join the samples of several inputs, and add what the user has said of them."""
    files: list[str] = []
    names: list[str] = []
    made: list[Any] = []
    details: list[dict[str, str]] = []
    for file, counted in found:
        made += counted.samples()
        files += [file] * len(counted.names)
        names += counted.names
        if options.group is not None:
            details += counted.details or [{}] * len(counted.names)
    if len(names) > len(counted.names) and len(set(names)) < len(names):
        pairs = zip(files, names, strict=True)
        names = distinct_names(name if name == file else f"{file}: {name}" for file, name in pairs)
    # Samples that are one object stay so.
    marked = {id(sample): _as_said(sample, options) for sample in {id(s): s for s in made}.values()}
    samples = as_one_table(
        {name: marked[id(sample)] for name, sample in zip(names, made, strict=True)}
    )
    if options.group is None:
        return samples
    from unseen.readers.groups import group_samples

    return group_samples(samples, dict(zip(names, details, strict=True)), options)


def _as_said(sample: Any, options: Options) -> Sample:
    if options.words is not None:
        kinds, items = as_names(options.words)
        sample.origin = replace(sample.origin, kinds=kinds, items=items)
        if hasattr(sample, "units") or "profile" in vars(sample):
            sample.profile.origin = sample.origin
    if options.order == "sequence":
        sample = sample.in_sequence()
    if options.filtered_below is not None:
        sample = sample.filtered_below(options.filtered_below)
    return sample


def sequencing_format(inputs: list[Any], options: Options) -> str | None:
    """Name the format of files that hold reads, unless the options say that they are others."""
    is_table = options.header is not None or options.delimiter or options.samples
    if not isinstance(inputs[0], Source) or (
        not options.counts_reads and (options.as_ or options.tokens or is_table)
    ):
        return None
    return recognise(inputs[0].start) or ("reads" if options.counts_reads else None)
