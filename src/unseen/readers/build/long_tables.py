"""Count the samples of `Records`, and the molecules of alignments, with the one group-by."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

from unseen.core import Incidence, InputError, Origin, Sample, UnitTotals
from unseen.readers.build.counted import Counted, Ranked, in_units, missing_units, with_extent
from unseen.readers.build.group_by import ItemRows
from unseen.readers.build.grouped import Grouped
from unseen.readers.build.ranking import ranked
from unseen.readers.build.records import RecordBatches, SampleNames
from unseen.readers.formats.arrays import TEXT
from unseen.readers.layout.describing import describe
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.plans import Records
from unseen.readers.options import Options, as_names
from unseen.readers.sources.files import Source


def count_records(
    name: str,
    first: tuple[Grid, Records],
    others: Iterable[tuple[Grid, Records]],
    options: Options,
    *,
    may_spill: bool,
) -> Counted:
    """Count long tables as one. A sample with no name of its own is called `name`."""
    grid, plan = first
    states_units = options.group is None and bool(plan.details)
    if options.pools_units and not (plan.by or states_units):
        raise missing_units()
    batches = RecordBatches(chain([first], others), options)
    are_items = plan.weight is None and plan.item is None and options.as_ != "incidence"
    grouped = Grouped(
        batches,
        options,
        has_samples=bool(plan.by),
        is_ordered=are_items and options.order != "random",
        are_joined=len(plan.labels) > 1,
        may_spill=may_spill,
    )
    if grouped.is_empty and (options.counts_rows or (plan.by and not batches.samples)):
        raise InputError(f"{name} has no items: the columns named are empty, or all counts are 0.")
    grouped = grouped if plan.item is None else grouped.by_item()
    names = batches.samples.names() if plan.by else [name]
    origin = replace(describe(grid, plan), notes=tuple(batches.notes()))
    if options.pools_units and not states_units:
        return _incidence(name, *grouped.by_unit(len(names)), origin, options)
    return _counted(grouped, names, origin, batches.samples.details, options)


def count_molecules(
    name: str, sources: list[Source], options: Options, *, may_spill: bool
) -> Counted:
    """Count the reads of each molecule in BAM, SAM or CRAM files."""
    from unseen.readers.sequencing import Molecules

    tag, *more = as_names(options.by) or [""]
    if more:
        raise InputError("Alignments take one --by: a tag such as CB or RG, or LB or SM.")
    molecules = Molecules(sources, by=tag or None, memory_limit=options.memory_limit)
    samples = SampleNames(options)
    batches = (
        ItemRows(rows["label"], samples.number([rows["sample"].cast(TEXT)], {}) if tag else None)
        for rows in molecules.batches()
        if len(rows)
    )
    grouped = Grouped(batches, options, has_samples=bool(tag), may_spill=may_spill)
    return _counted(grouped, samples.names() if tag else [name], molecules.origin, [], options)


def _counted(
    grouped: Grouped,
    names: list[str],
    origin: Origin,
    details: list[dict[str, str]],
    options: Options,
) -> Counted:
    has_extent = options.units is not None or (bool(details) and options.group is None)

    def samples() -> list[Sample]:
        # Errors in incidence name the kind, and `units="first"` needs the order of the kinds.
        needs_labels = options.labels or (has_extent and not grouped.has_spilled)
        made = (grouped.counts if needs_labels else grouped.profiles)(len(names), origin)
        if has_extent:
            pairs = zip(made, details or [{}] * len(made), strict=True)
            return [with_extent(sample, own, options) for sample, own in pairs]
        return made

    def rank() -> Ranked:
        tables = ranked(grouped.to_rank(), has_spilled=grouped.has_spilled)
        return ((names[sample], table) for sample, table in tables)

    return Counted(names, origin, samples, None if has_extent else rank, details)


def _incidence(
    name: str, pooled: Grouped, totals: UnitTotals, origin: Origin, options: Options
) -> Counted:
    units = len(totals.finds)
    counted = _counted(pooled, [name], in_units(origin, units), [], options)

    def samples() -> list[Sample]:
        return [Incidence(found, units, unit_totals=totals) for found in counted.samples()]  # type: ignore[arg-type]

    return replace(counted, samples=samples, extent={"units": units})
