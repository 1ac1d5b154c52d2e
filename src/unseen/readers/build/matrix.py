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
from unseen.readers.build.cleaning import NO_ENTRIES, Cleaner, Entries
from unseen.readers.build.counted import Counted, in_units, missing_units, with_extent
from unseen.readers.build.group_by import checked_sum
from unseen.readers.formats.arrays import plain
from unseen.readers.formats.table import SparseTable
from unseen.readers.layout.describing import describe_grid_matrix, describe_matrix
from unseen.readers.layout.grid import Grid, span
from unseen.readers.layout.plans import Matrix
from unseen.readers.layout.totals import Suspects, find_totals
from unseen.readers.layout.vocabulary import SAMPLES, TAXA, FieldWords, field_words
from unseen.readers.options import AXES, Doubt, Options, as_names

# What an entry and a row take at the most, while they are sorted into samples.
_BYTES_PER_ENTRY, _BYTES_PER_ROW = 40, 200
# So many sorted runs are merged faster than their entries are sorted anew.
_FEW_RUNS = 64


class _Axis(NamedTuple):
    """The names of the rows or of the columns, and the one that each entry lies in."""

    names: Sequence[Any]
    places: Ints


class _Sheet(NamedTuple):
    """A matrix by its entries. What is done to its rows can be done to those of `transposed`."""

    rows: _Axis
    columns: _Axis
    counts: Ints

    @property
    def transposed(self) -> "_Sheet":
        return _Sheet(self.columns, self.rows, self.counts)

    def with_names(self, names: Sequence[Any]) -> "_Sheet":
        return self._replace(rows=self.rows._replace(names=names))

    def without(self, rows: Sequence[int] | Ints) -> "_Sheet":
        if not len(rows):
            return self
        is_kept = ~np.isin(np.arange(len(self.rows.names)), rows)
        entries = is_kept[self.rows.places]
        names = [self.rows.names[row] for row in np.flatnonzero(is_kept).tolist()]
        kept = _Axis(names, (is_kept.cumsum() - 1)[self.rows.places[entries]])
        columns = _Axis(self.columns.names, self.columns.places[entries])
        return _Sheet(kept, columns, self.counts[entries])

    def totals(self, table: str, notes: list[str], *, are_names: bool = False) -> list[int]:
        rows, columns, counts = self
        suspects = Suspects.of_entries(*rows, columns.places, counts, len(columns.names))
        totals = find_totals(suspects, are_names=are_names)
        totals.check(table)
        notes += totals.notes
        return totals.places


def gather(cleaner: Cleaner, name: str, options: Options) -> tuple[list[list[str]], Entries, int]:
    """Return a whole table's labels, its entries, and the number of its rows."""
    labels, parts, rows, entries = [], [NO_ENTRIES], 0, 0
    for block in cleaner:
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
    labels = [" ".join(filter(None, row)) for row in zip(*texts[: len(plan.labels)], strict=True)]
    rows = _Axis(labels if plan.labels else [str(row + 1) for row in range(height)], row_of)
    columns = _Axis([grid.names[column] or str(column + 1) for column in plan.counts], column_of)
    sheet, kept = _without_extras(_Sheet(rows, columns, counts), grid, plan, notes)
    sheet = sheet.with_names([rows.names[row] or f"row {row + 1}" for row in kept])
    origin = describe_grid_matrix(grid, plan, sheet.rows.names, sheet.columns.names)

    sheet = sheet if plan.samples == "rows" else sheet.transposed
    is_one_sample = len(sheet.rows.names) == 1
    if not (options.as_ or options.units or is_one_sample) and sheet.counts.max(initial=0) == 1:
        raise Doubt("it holds only 0 and 1.", [{"as_": "incidence"}, {"as_": "counts"}])
    has_own_name = plan.labels if plan.samples == "rows" else plan.title and grid.header
    if is_one_sample and not has_own_name:
        sheet = sheet.with_names([name])
    counted = _split(name, sheet, replace(origin, notes=tuple(notes)), options)
    if details := dict(zip(plan.details, texts[len(plan.labels) :], strict=True)):
        counted.details = [{grid.names[c]: details[c][row] for c in details} for row in kept]
    return counted


def _without_extras(
    sheet: _Sheet, grid: Grid, plan: Matrix, notes: list[str]
) -> tuple[_Sheet, list[int]]:
    """Leave out totals, and rows with no name and no counts. Return the rows that are kept too."""
    is_kept = np.fromiter(map(bool, sheet.rows.names), bool)
    if not is_kept.all():
        is_kept[sheet.rows.places] = True
    if not is_kept.any():
        raise InputError(f"{grid.table.name} has no counts. It starts:\n{grid.table.preview()}")
    sheet, kept = sheet.without(np.flatnonzero(~is_kept)), np.flatnonzero(is_kept)
    if plan.may_have_totals:
        are_names = plan.samples == "rows" or bool(grid.called(TAXA | SAMPLES, plan.labels))
        totals = sheet.totals(grid.table.name, notes, are_names=are_names)
        sheet, kept = sheet.without(totals), np.delete(kept, totals)
    if plan.may_have_totals and grid.header:
        turned = sheet.transposed
        sheet = turned.without(turned.totals(grid.table.name, notes)).transposed
    return sheet, kept.tolist()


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
    filled = slice(None) if counts.all() else counts > 0
    rows = _Axis(table.row_names, table.rows[filled])
    sheet = _Sheet(rows, _Axis(table.column_names, table.columns[filled]), counts[filled])
    for text in as_names(options.ignore):
        by_row, by_column = (span(dict(enumerate(map(str, a.names))), text) for a in sheet[:2])
        if not (by_row or by_column):
            raise InputError(f'{table.name} has no column or row "{text}" to ignore.')
        turned = sheet.transposed.without(by_column)
        sheet = turned.transposed.without([] if by_column else by_row)
    kinds = sheet.columns if axis == "rows" else sheet.rows
    words = field_words("otu", kinds.names) if table.samples else FieldWords()
    origin = describe_matrix(table.title, axis, words, sheet.rows.names, sheet.columns.names)
    sheet = sheet if axis == "rows" else sheet.transposed
    sheet = sheet.with_names([*map(str, sheet.rows.names)])
    return _split(table.name, sheet, origin, options, may_repeat=table.may_repeat)


def _split(
    name: str, sheet: _Sheet, origin: Origin, options: Options, *, may_repeat: bool = False
) -> Counted:
    """Make a sample of each row; or, if they are sampling units, one that is called `name`."""
    samples, kinds, counts = sheet
    if not isinstance(kinds.names, range) and len(set(kinds.names)) < len(kinds.names):
        numbers: dict[Any, int] = {}
        merged = np.array([numbers.setdefault(label, len(numbers)) for label in kinds.names])
        kinds, may_repeat = _Axis(list(numbers), merged[kinds.places]), True
        note = "Added up the kinds that have the same label."
        origin = replace(origin, notes=(*origin.notes, note))
    owners, places, counts = _by_sample(samples, kinds, counts, may_repeat)

    units = len(samples.names)
    if options.pools_units:
        if units == 1:
            raise missing_units()
        notes = ("Took each count above 1 as one find.",) * int(counts.max(initial=0) > 1)
        origin = in_units(replace(origin, notes=origin.notes + notes), units)
        finds = np.bincount(places)
        found = Counts.adopt_from(kinds.names, np.flatnonzero(finds), finds[finds > 0], origin)
        totals = UnitTotals.from_finds(owners, places, units)
        return Counted([name], origin, lambda: [Incidence(found, units, unit_totals=totals)])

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
    runs = 1 + np.count_nonzero(owners[1:] < owners[:-1])
    if runs == 1:
        return Entries(owners, places, counts)
    # NumPy merges the runs of large integers, and sorts small ones by radix.
    keys = owners if runs <= _FEW_RUNS else owners.astype(np.min_scalar_type(len(samples.names)))
    order = np.argsort(keys, kind="stable")
    return Entries(owners[order], places[order], counts[order])
