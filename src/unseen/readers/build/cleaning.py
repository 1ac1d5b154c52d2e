"""The one cleaner: from a table's blocks to clean labels and counts, on all cores."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unseen.core import InputError, Ints, available_cores, map_on_threads
from unseen.readers.build.labels import clean_labels
from unseen.readers.build.numerals import NO_VALUE, NotACountError, Numerals
from unseen.readers.build.rows import TableRows
from unseen.readers.formats import arrays
from unseen.readers.formats.arrays import Array, Mask, from_numpy
from unseen.readers.formats.in_memory import nonzero_cells
from unseen.readers.formats.table import Block
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.plans import Plan, Records
from unseen.readers.options import Options
from unseen.readers.wording import listed, plural

# Each thread keeps a few blocks in flight, outside any memory limit.
_MOST_THREADS = 8


class Entries(NamedTuple):
    """The cells of a matrix that are not 0."""

    rows: Ints
    columns: Ints
    counts: Ints


class Cleaned(NamedTuple):
    """The rows of one block that are kept."""

    size: int
    #: A column of texts for each of the cleaner's `labels`.
    labels: list[Array]
    #: Those of records, with `NO_VALUE` filled in; or the entries of a matrix.
    weights: Ints | None
    entries: Entries | None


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
        self.numerals = Numerals(texts, grid.table.separator, presence=options.reads_presence)
        # A list, because threads may append at once.
        self._tallies: list[Counter[str]] = []
        self._ignored: set[str] = set()

    def __iter__(self) -> Iterator[Cleaned]:
        """Yield the blocks in order."""
        wanted = list(dict.fromkeys([*self._labels, *self._grid.kept_values]))
        blocks = self._rows.blocks([*wanted, *self._counts])
        threads = min(available_cores(), _MOST_THREADS)
        yield from map_on_threads(partial(self._clean, wanted), blocks, threads)

    def finish(self) -> list[str]:
        """Check what only the whole table shows, and say what was left out of it."""
        grid, tallies = self._grid, sum(self._tallies, Counter[str]())
        self.numerals.check(grid.table.name)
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
        notes = {
            "not matching": "Left out {} by --where.",
            "no kinds": "Left out {} of no kind, such as unclassified reads or higher taxa.",
            "unlabelled": "Skipped {} with an empty cell.",
        }
        found = [
            note.format(plural(tallies[key], "row")) for key, note in notes.items() if tallies[key]
        ]
        if tallies["no value"]:
            cells = plural(tallies["no value"], "count")
            found.append(f"Took {cells} with no value (empty, NA or a dash) as 0.")
        return self._rows.notes + found

    def _clean(self, wanted: list[int], block: Block) -> Cleaned:
        is_matrix = not isinstance(self._plan, Records)
        numbers = block.numbers(self._counts) if is_matrix and self._counts else None
        counted = self._counts if numbers is None else []
        columns, line_of = self._rows.columns(block, [*wanted, *counted])
        texts = {
            c: clean_labels(a, self._grid.table) for c, a in zip(wanted, columns, strict=False)
        }
        size = len(columns[0]) if numbers is None else len(numbers)
        tally: Counter[str] = Counter()
        self._tallies.append(tally)
        kept = (
            np.flatnonzero(mask) if (mask := self._kept(texts, size, tally)) is not None else None
        )
        labels, cells = [texts[column] for column in self._labels], columns[len(wanted) :]
        if kept is not None:
            size, picks = len(kept), from_numpy(kept)
            labels, cells = ([a.take(picks) for a in group] for group in (labels, cells))
            numbers = None if numbers is None else numbers[kept]

        def read(values: Array, cell_at: Callable[[int], tuple[int, int]]) -> Ints:
            try:
                return self.numerals.read(values)
            except NotACountError as error:
                row, column = cell_at(error.index)
                place = self._grid.table.place(line_of(row if kept is None else int(kept[row])))
                where = f"{place}, column {self._grid.quoted(self._counts[column])}"
                remedy = " If that row or column holds no counts, --ignore it." * is_matrix
                raise InputError(f"{where}: {error}{remedy}") from None

        if isinstance(self._plan, Records):
            weights = read(cells[0], lambda row: (row, 0)) if cells else None
            if weights is not None and weights.min(initial=0) == NO_VALUE:
                is_empty = weights == NO_VALUE
                tally["no value"] = int(is_empty.sum()) * (not self._plan.empty_weight)
                weights = np.where(is_empty, self._plan.empty_weight, weights)
            return Cleaned(size, labels, weights, None)
        if not self._counts:
            return Cleaned(size, labels, None, Entries(*np.zeros((3, 0), np.int32)))
        if numbers is None:
            rows, places, values = _filled_cells(cells, size)
        else:
            rows, places, values = nonzero_cells(numbers)
            values = from_numpy(values)
        counts = read(values, lambda entry: (int(rows[entry]), int(places[entry])))
        if counts.min(initial=1) <= 0:
            is_named = np.logical_or.reduce(
                [~arrays.is_empty(a) for a in labels] or [np.ones(size, bool)]
            )
            tally["no value"] = int(is_named[rows[counts == NO_VALUE]].sum())
            rows, places, counts = (part[counts > 0] for part in (rows, places, counts))
        return Cleaned(size, labels, None, Entries(rows, places, counts))

    def _kept(self, texts: dict[int, Array], size: int, tally: Counter[str]) -> Mask | None:
        """Mark the rows to keep; None if all are."""
        grid, plan, dropped = self._grid, self._plan, np.zeros(size, bool)

        def drop(reason: str, rows: Mask) -> None:
            tally[reason] += int(np.count_nonzero(rows & ~dropped))
            np.logical_or(dropped, rows, out=dropped)

        for column, values in grid.kept_values.items():
            drop("not matching", ~arrays.is_among(texts[column], values))
            tally["matching"] = size - tally["not matching"]
        naming = [texts[column] for column in self._labels[: len(self._labels) - len(plan.details)]]
        for labels in naming if grid.ignored_rows else ():
            is_ignored = arrays.is_among(labels, grid.ignored_rows)
            self._ignored.update(labels.filter(from_numpy(is_ignored)).to_pylist())
            drop("ignored", is_ignored)
        if plan.no_kinds:
            matches = pc.match_substring_regex(arrays.plain(naming[0]), plan.no_kinds)
            drop("no kinds", arrays.to_numpy(matches))
        for labels in naming if isinstance(plan, Records) and not grid.table.is_exact else ():
            if (is_empty := arrays.is_empty(labels)).any():
                drop("unlabelled", is_empty)
        return ~dropped if dropped.any() else None


def _filled_cells(columns: list[Array], height: int) -> tuple[Ints, Ints, Array]:
    """Return the row, column and content of each cell but the plain zeros, which most are."""
    if len({column.type for column in columns}) > 1 or pa.types.is_dictionary(columns[0].type):
        columns = [arrays.plain(arrays.as_text(column)) for column in columns]
    cells = pa.concat_arrays(columns)
    is_filled = np.ones(len(cells), bool)
    if cells.type in (pa.string(), arrays.TEXT) and not cells.null_count:
        bounds = arrays.offsets(cells)
        is_filled = arrays.content(cells).take(bounds[:-1], mode="clip") != ord("0")
        is_filled |= np.diff(bounds) != 1
    places, rows, _ = nonzero_cells(is_filled.reshape(len(columns), height))
    return rows, places, cells.filter(from_numpy(is_filled))
