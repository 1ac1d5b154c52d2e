"""The one cleaner: from a table's blocks to clean labels and counts, on all cores."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unseen.core import InputError, Ints, available_cores, map_on_threads
from unseen.core.words import plural
from unseen.readers.build.labels import clean_labels
from unseen.readers.build.numerals import NO_VALUE, NotACountError, Numerals
from unseen.readers.build.rows import TableRows
from unseen.readers.formats import arrays
from unseen.readers.formats.arrays import Array, Mask, from_numpy
from unseen.readers.formats.in_memory import nonzero_cells
from unseen.readers.formats.table import Block
from unseen.readers.layout.grid import Grid, rows_above
from unseen.readers.layout.plans import Plan, Records
from unseen.readers.options import Options
from unseen.readers.wording import listed

# Each thread keeps a few blocks in flight, outside any memory limit.
_MOST_THREADS = 8

_NOT_MATCHING = "Left out {} by --where."
_NO_KINDS = "Left out {} of no kind, such as unclassified reads or higher taxa."
_DITTOS = "Filled {} with the name above."
_UNLABELLED = "Skipped {} with an empty cell."
_NO_VALUES = "Took {} with no value (empty, NA or a dash) as 0."
#: What each note counts, unless it is rows.
_COUNTED = {_DITTOS: "empty cell", _NO_VALUES: "count"}


class Entries(NamedTuple):
    """The cells of a matrix that are not 0."""

    rows: Ints
    columns: Ints
    counts: Ints


NO_ENTRIES = Entries(*np.zeros((3, 0), np.int32))


class Cleaned(NamedTuple):
    """The rows of one block that are kept."""

    size: int
    #: A column of texts for each of the cleaner's `labels`.
    labels: list[Array]
    #: Those of records, with `NO_VALUE` filled in; or the entries of a matrix.
    weights: Any = None
    entries: Entries = NO_ENTRIES


class Cleaner:
    """Reads the columns `labels` as labels and `counts` as counts. It can be run once."""

    def __init__(
        self, grid: Grid, plan: Plan, labels: list[int], counts: list[int], options: Options
    ) -> None:
        self._grid, self._plan, self._labels, self._counts = grid, plan, labels, counts
        self._rows = TableRows(grid, plan, counts)
        head = grid.table.head
        first = np.flatnonzero(np.bincount(head.codes[grid.rows][:, counts].ravel()))
        texts = (head.texts[code] for code in first.tolist())
        self._numerals = Numerals(texts, grid.table.separator, presence=options.reads_presence)
        # A list, because threads may append at once.
        self._tallies: list[Counter[str]] = []
        self._ignored: set[str] = set()
        self._above = dict.fromkeys(grid.dittos, arrays.from_texts([""]))

    def __iter__(self) -> Iterator[Cleaned]:
        """Yield the blocks in order."""
        wanted = list(dict.fromkeys([*self._labels, *self._grid.kept_values]))
        blocks = self._rows.blocks([*wanted, *self._counts])
        # What an empty cell stands for may be in the block before.
        is_sequential = not self._grid.dittos.keys().isdisjoint(wanted)
        threads = 1 if is_sequential else cleaning_threads()
        yield from map_on_threads(partial(self._clean, wanted), blocks, threads)

    def finish(self) -> list[str]:
        """Check what only the whole table shows, and say what was left out of it."""
        grid, tallies = self._grid, sum(self._tallies, Counter[str]())
        self._numerals.check(grid.table.name)
        if unknown := [n for n in grid.ignored_rows if n not in self._ignored]:
            raise InputError(
                f'{grid.table.name} has no column or row "{unknown[0]}" to ignore. '
                f"Its columns are: {listed([*grid.names.values()])}."
            )
        if grid.kept_values and not tallies["matching"]:
            column = next(iter(grid.kept_values))
            raise InputError(
                f"{grid.table.name} has no row as --where asks. Its column {grid.quoted(column)} "
                f"starts with: {listed([*dict.fromkeys(grid.labels(column))])}."
            )
        found = filter(tallies.get, (_NOT_MATCHING, _NO_KINDS, _UNLABELLED, *_COUNTED))
        notes = [note.format(plural(tallies[note], _COUNTED.get(note, "row"))) for note in found]
        return self._rows.notes + notes

    def _clean(self, wanted: list[int], block: Block) -> Cleaned:
        tally: Counter[str] = Counter()
        self._tallies.append(tally)
        is_matrix = not isinstance(self._plan, Records)
        numbers = block.numbers(self._counts) if is_matrix and self._counts else None
        columns, line_of = self._rows.columns(block, wanted + self._counts * (numbers is None))
        named, cells = zip(wanted, columns, strict=False), columns[len(wanted) :]
        texts = {column: self._labels_in(column, array, tally) for column, array in named}
        labels = [texts[column] for column in self._labels]
        size = len(columns[0] if numbers is None else numbers)
        kept = self._kept(texts, size, tally)
        if kept is not None:
            size, picks = len(kept), from_numpy(kept)
            labels, cells = ([a.take(picks) for a in group] for group in (labels, cells))
            numbers = None if numbers is None else numbers[kept]
        try:
            if not self._counts:
                return Cleaned(size, labels)
            if is_matrix:
                filled = _filled_cells(cells, size) if numbers is None else _filled_numbers(numbers)
                return Cleaned(size, labels, entries=self._entries(*filled, labels, tally))
            return Cleaned(size, labels, weights=self._weights(cells[0], tally))
        except NotACountError as error:
            line = line_of(error.row if kept is None else int(kept[error.row]))
            column = self._grid.quoted(self._counts[error.column])
            where = f"{self._grid.table.place(line)}, column {column}"
            remedy = " If that row or column holds no counts, --ignore it." * is_matrix
            raise InputError(f"{where}: {error}{remedy}") from None

    def _labels_in(self, column: int, cells: Array, tally: Counter[str]) -> Array:
        labels = clean_labels(cells, self._grid.table)
        if column not in self._grid.dittos:
            return labels
        labels = pa.concat_arrays([self._above[column], arrays.plain(labels).cast(arrays.TEXT)])
        gaps = arrays.is_empty(labels)
        tally[_DITTOS] += int(gaps[1:].sum())
        labels = labels.take(from_numpy(rows_above(gaps)))
        self._above[column] = labels[-1:]
        return labels[1:]

    def _weights(self, cells: Array, tally: Counter[str]) -> Ints:
        assert isinstance(self._plan, Records)
        weights = self._numerals.read(cells)
        if weights.min(initial=0) != NO_VALUE:
            return weights
        is_empty = weights == NO_VALUE
        tally[_NO_VALUES] = 0 if self._plan.empty_weight else int(is_empty.sum())
        return np.where(is_empty, self._plan.empty_weight, weights)

    def _entries(
        self, rows: Ints, columns: Ints, cells: Array, labels: list[Array], tally: Counter[str]
    ) -> Entries:
        try:
            counts = self._numerals.read(cells)
        except NotACountError as error:
            error.row, error.column = int(rows[error.row]), int(columns[error.row])
            raise
        if counts.min(initial=1) > 0:
            return Entries(rows, columns, counts)
        empty_rows = rows[counts == NO_VALUE]
        is_named = [~arrays.is_empty(column)[empty_rows] for column in labels]
        tally[_NO_VALUES] = int(np.any(is_named, axis=0).sum()) if labels else len(empty_rows)
        return Entries(*(part[counts > 0] for part in (rows, columns, counts)))

    def _kept(self, texts: dict[int, Array], size: int, tally: Counter[str]) -> Ints | None:
        """Return the rows to keep; None if all are."""
        grid, plan, dropped = self._grid, self._plan, np.zeros(size, bool)

        def drop(reason: str, rows: Mask) -> None:
            tally[reason] += int(np.count_nonzero(rows & ~dropped))
            np.logical_or(dropped, rows, out=dropped)

        for column, values in grid.kept_values.items():
            drop(_NOT_MATCHING, ~arrays.is_among(texts[column], values))
            tally["matching"] = size - tally[_NOT_MATCHING]
        naming = [texts[column] for column in self._labels[: len(self._labels) - len(plan.details)]]
        for labels in naming if grid.ignored_rows else ():
            is_ignored = arrays.is_among(labels, grid.ignored_rows)
            self._ignored.update(labels.filter(from_numpy(is_ignored)).to_pylist())
            drop("ignored", is_ignored)
        if plan.no_kinds:
            matches = pc.match_substring_regex(arrays.plain(texts[plan.labels[0]]), plan.no_kinds)
            drop(_NO_KINDS, arrays.to_numpy(matches))
        for labels in naming if isinstance(plan, Records) and not grid.table.is_exact else ():
            if (is_empty := arrays.is_empty(labels)).any():
                drop(_UNLABELLED, is_empty)
        return np.flatnonzero(~dropped) if dropped.any() else None


def cleaning_threads() -> int:
    """Return how many blocks are worked on at once."""
    return min(available_cores(), _MOST_THREADS)


def _filled_numbers(numbers: Any) -> tuple[Ints, Ints, Array]:
    rows, columns, values = nonzero_cells(numbers)
    return rows, columns, from_numpy(values)


def _filled_cells(columns: list[Array], height: int) -> tuple[Ints, Ints, Array]:
    """Return the row, column and content of each cell but the plain zeros, which most are."""
    try:
        cells = pa.concat_arrays(columns)
    except pa.ArrowInvalid:  # they are of several types
        cells = pa.concat_arrays([arrays.plain(arrays.as_text(column)) for column in columns])
    is_filled = np.ones(len(cells), bool)
    if cells.type in (pa.string(), arrays.TEXT) and not cells.null_count:
        bounds = arrays.offsets(cells)
        is_filled = arrays.content(cells).take(bounds[:-1], mode="clip") != ord("0")
        is_filled |= np.diff(bounds) != 1
    places, rows, _ = nonzero_cells(is_filled.reshape(len(columns), height))
    return rows, places, cells.take(from_numpy(places * height + rows))
