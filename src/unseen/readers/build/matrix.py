"""Read the samples of a `Matrix`. Only the cells that are not 0 are ever held."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from unseen.core import (
    Counts,
    Incidence,
    InputError,
    Ints,
    Origin,
    Profile,
    Sample,
    UnitTotals,
    as_counts,
    check_memory,
    distinct_names,
)
from unseen.readers.asking import Doubt
from unseen.readers.build.cleaning import Cleaner, Entries
from unseen.readers.build.counted import Counted, in_units, missing_units, with_extent
from unseen.readers.build.group_by import checked_sum
from unseen.readers.build.totals import Suspects, find_totals
from unseen.readers.formats.arrays import Mask, plain
from unseen.readers.formats.table import SparseTable
from unseen.readers.layout.describing import describe_matrix, encoding_of
from unseen.readers.layout.grid import Grid, span
from unseen.readers.layout.plans import Matrix
from unseen.readers.layout.vocabulary import SAMPLES, TAXA, FieldWords, field_words
from unseen.readers.options import AXES, Options, as_names

# What an entry and a row take at the most, while they are sorted into samples.
_BYTES_PER_ENTRY, _BYTES_PER_ROW = 40, 200


class _Axis(NamedTuple):
    """The names of the rows or of the columns, and the one that each entry lies in."""

    names: Sequence[Any]
    places: Ints


def gather(cleaner: Cleaner, name: str, options: Options) -> tuple[list[list[str]], Entries, int]:
    """Return a whole table's labels, its entries, and the number of its rows."""
    labels, parts, rows, entries = [], [Entries(*np.zeros((3, 0), np.int32))], 0, 0
    for block in cleaner:
        assert block.entries is not None
        labels.append([*map(plain, block.labels)])
        parts.append(block.entries._replace(rows=np.add(block.entries.rows, rows, dtype=np.int32)))
        rows, entries = rows + block.size, entries + len(block.entries.counts)
        check_memory(
            entries * _BYTES_PER_ENTRY + rows * _BYTES_PER_ROW,
            f"{name} is a matrix, which is held in memory. Up to row {rows:,} it",
            "Raise --memory-limit, or save it as a long table for --column, --weight and --by.",
            options.memory_limit,
        )
    texts = [pa.concat_arrays(column).to_pylist() for column in zip(*labels, strict=True)]
    return texts, Entries(*map(np.concatenate, zip(*parts, strict=True))), rows


def read_matrix(name: str, grid: Grid, plan: Matrix, options: Options) -> Counted:
    """Read a matrix from a table's cells. One sample with no name of its own is called `name`."""
    cleaner = Cleaner(grid, plan, plan.labels + plan.details, plan.counts, options)
    texts, (row_of, column_of, counts), height = gather(cleaner, name, options)
    notes = grid.notes + cleaner.finish()
    labels = [
        " ".join(filter(None, cells)) for cells in zip(*texts[: len(plan.labels)], strict=True)
    ]
    rows = _Axis(labels if plan.labels else [str(row + 1) for row in range(height)], row_of)
    columns = _Axis([grid.names[column] or str(column + 1) for column in plan.counts], column_of)
    # A row with no name and no counts is decoration, such as a row of units.
    is_kept = np.fromiter(map(bool, rows.names), bool, height)
    if not is_kept.all():
        is_kept[row_of] = True
        rows, columns, counts = _keeping(is_kept, rows, columns, counts)
    kept = np.flatnonzero(is_kept)
    if not len(kept):
        raise InputError(f"{grid.table.name} has no counts. It starts:\n{grid.table.preview()}")
    if plan.may_have_totals:
        are_names = plan.samples == "rows" or bool(grid.called(TAXA | SAMPLES, plan.labels))
        is_kept = _not_totals(rows, columns, counts, grid, notes, are_names)
        (rows, columns, counts), kept = _keeping(is_kept, rows, columns, counts), kept[is_kept]
        if grid.header:
            is_kept = _not_totals(columns, rows, counts, grid, notes, are_names=False)
            columns, rows, counts = _keeping(is_kept, columns, rows, counts)
    rows = rows._replace(
        names=[
            label or f"row {row + 1}" for label, row in zip(rows.names, kept.tolist(), strict=True)
        ]
    )

    samples, kinds = (rows, columns) if plan.samples == "rows" else (columns, rows)
    above_kinds = grid.names[plan.labels[-1]] if plan.labels and kinds is rows else ""
    words = plan.words or field_words(above_kinds, kinds.names)
    origin = describe_matrix(
        plan.title or "a matrix", plan.samples, words, rows.names, columns.names
    )
    origin = replace(origin, reading=origin.reading + encoding_of(grid), notes=tuple(notes))
    if not (options.as_ or options.units) and len(samples.names) > 1 and counts.max(initial=0) == 1:
        raise Doubt("it holds only 0 and 1.", [{"as_": "incidence"}, {"as_": "counts"}])
    if len(samples.names) == 1 and not (samples is rows and plan.labels) and not plan.title:
        samples = samples._replace(names=[name])
    counted = _split(name, samples, kinds, counts, origin, options)
    if plan.details:
        cells = dict(
            zip((grid.names[c] for c in plan.details), texts[len(plan.labels) :], strict=True)
        )
        counted.details = [{key: cells[key][row] for key in cells} for row in kept.tolist()]
    return counted


def read_sparse(table: SparseTable, options: Options) -> Counted:
    """Read a matrix that has no cells but its counts, and so needs no search."""
    if options.columns or options.where or options.counts or options.as_ == "profile":
        raise InputError(
            f"{table.name} is {table.title} of counts alone. Drop the options that name columns."
        )
    axis = options.samples or table.samples
    if axis is None:
        doubt = "an array does not say whether its samples are its rows or its columns."
        raise Doubt(doubt, [{"samples": axis} for axis in AXES])

    def place(entry: int) -> str:
        row, column = table.row_names[table.rows[entry]], table.column_names[table.columns[entry]]
        return f"Row {row}, column {column}"

    values = table.values
    if options.reads_presence and values.dtype.kind == "f":
        values = np.ceil(values, where=values > 0, out=values.copy())
    counts = as_counts(values, place, copy=False)
    rows, columns = _Axis(table.row_names, table.rows), _Axis(table.column_names, table.columns)
    if not counts.all():
        rows, columns = (a._replace(places=a.places[counts > 0]) for a in (rows, columns))
        counts = counts[counts > 0]
    for text in as_names(options.ignore):
        by_row, by_column = (
            span(dict(enumerate(map(str, a.names))), text) for a in (rows, columns)
        )
        if by_column:
            columns, rows, counts = _keeping(
                ~np.isin(range(len(columns.names)), by_column), columns, rows, counts
            )
        elif by_row:
            rows, columns, counts = _keeping(
                ~np.isin(range(len(rows.names)), by_row), rows, columns, counts
            )
        else:
            raise InputError(f'{table.name} has no column or row "{text}" to ignore.')
    samples, kinds = (rows, columns) if axis == "rows" else (columns, rows)
    words = field_words("otu", kinds.names) if table.samples else FieldWords()
    origin = describe_matrix(table.title, axis, words, rows.names, columns.names)
    samples = samples._replace(names=[*map(str, samples.names)])
    return _split(table.name, samples, kinds, counts, origin, options, may_repeat=table.may_repeat)


def _not_totals(
    axis: _Axis, other: _Axis, counts: Ints, grid: Grid, notes: list[str], are_names: bool
) -> Mask:
    suspects = Suspects.of_entries(axis.names, axis.places, other.places, counts, len(other.names))
    totals = find_totals(suspects, are_names=are_names)
    totals.check(grid.table.name)
    notes += totals.notes
    is_kept = np.ones(len(axis.names), bool)
    is_kept[totals.places] = False
    return is_kept


def _keeping(is_kept: Mask, axis: _Axis, other: _Axis, counts: Ints) -> tuple[_Axis, _Axis, Ints]:
    """Leave out some rows, or some columns."""
    if is_kept.all():
        return axis, other, counts
    entries = is_kept[axis.places]
    names = [axis.names[place] for place in np.flatnonzero(is_kept).tolist()]
    places = (is_kept.cumsum() - 1)[axis.places[entries]]
    return _Axis(names, places), other._replace(places=other.places[entries]), counts[entries]


def _split(
    name: str,
    samples: _Axis,
    kinds: _Axis,
    counts: Ints,
    origin: Origin,
    options: Options,
    *,
    may_repeat: bool = False,
) -> Counted:
    """Make the samples; or, if they are sampling units, one that is called `name`."""
    if not isinstance(kinds.names, range) and len(set(kinds.names)) < len(kinds.names):
        numbers: dict[Any, int] = {}
        merged = np.array([numbers.setdefault(label, len(numbers)) for label in kinds.names])
        kinds, may_repeat = _Axis(list(numbers), merged[kinds.places]), True
        origin = replace(
            origin, notes=(*origin.notes, "Added up the kinds that have the same label.")
        )
    owners, places, counts = _by_sample(samples, kinds, counts, may_repeat)

    units = len(samples.names)
    if options.pools_units:
        if units == 1:
            raise missing_units()
        notes = ("Took each count above 1 as one find.",) * int(counts.max(initial=0) > 1)
        origin = in_units(replace(origin, notes=origin.notes + notes), units)
        finds = np.bincount(places)
        found = Counts.adopt_from(kinds.names, np.flatnonzero(finds), finds[finds > 0], origin)
        incidence = Incidence(
            found, units, unit_totals=UnitTotals.from_finds(owners, places, units)
        )
        return Counted([name], origin, lambda: [incidence])

    def sample(start: int, stop: int) -> Sample:
        if not (options.labels or options.units):
            return Profile.from_counts(counts[start:stop], origin=origin)
        made = Counts.adopt_from(kinds.names, places[start:stop], counts[start:stop], origin)
        return with_extent(made, {}, options) if options.units else made

    bounds = owners.searchsorted(np.arange(units + 1, dtype=owners.dtype)).tolist()
    return Counted(
        distinct_names(samples.names), origin, lambda: [sample(*pair) for pair in pairwise(bounds)]
    )


def _by_sample(samples: _Axis, kinds: _Axis, counts: Ints, may_repeat: bool) -> Entries:
    """Sort the entries by sample, and add up those of one cell."""
    owners, places = samples.places, kinds.places
    if may_repeat:
        checked_sum(counts)
        cells, merged = np.unique(owners * np.int64(len(kinds.names)) + places, return_inverse=True)
        sums = np.zeros(len(cells), np.int64)
        np.add.at(sums, merged, counts)
        return Entries(*np.divmod(cells, len(kinds.names)), sums)
    if (owners[1:] >= owners[:-1]).all():
        return Entries(owners, places, counts)
    # NumPy sorts small integers by radix.
    order = np.argsort(owners.astype(np.min_scalar_type(len(samples.names))), kind="stable")
    return Entries(owners[order], places[order], counts[order])
