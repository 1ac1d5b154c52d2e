"""From the rows of long tables to batches for the group-by.

What depends on the order of the rows is done here, on one thread, so that it cannot depend on
where blocks end: numbering the samples, settling spellings, and adding up what totals must equal.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from unseen.core import InputError, Ints, distinct_names, map_on_threads, memory_budget
from unseen.readers.build.cleaning import Cleaned, Cleaner, cleaning_threads
from unseen.readers.build.group_by import ItemRows, decoded, joined
from unseen.readers.build.labels import Spellings
from unseen.readers.formats.arrays import Array, Mask, encoded, from_numpy, plain, respelled
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.plans import Records
from unseen.readers.layout.totals import (
    CONVINCING_BITS,
    Suspects,
    find_added_total,
    find_totals,
    has_role,
    role_of,
)
from unseen.readers.layout.vocabulary import TAXA
from unseen.readers.options import Options

# A sample's name, its number and its place among the results take about this much memory.
_BYTES_PER_SAMPLE = 750


class SampleNames:
    """Numbers the samples as they first occur, and keeps what their first rows say of them."""

    def __init__(self, options: Options) -> None:
        self._most = memory_budget(options.memory_limit) // _BYTES_PER_SAMPLE
        self._numbers: dict[str | tuple[str, ...], int] = {}
        #: For each sample, the cells of its `details`; empty if there are none.
        self.details: list[dict[str, str]] = []

    def __len__(self) -> int:
        return len(self._numbers)

    def names(self) -> list[str]:
        """Return each sample's name."""
        return distinct_names(
            key if isinstance(key, str) else " ".join(key) for key in self._numbers
        )

    def number(self, columns: list[Array], details: dict[str, Array]) -> Ints:
        """Return the number of each row's sample, which `columns` name together."""
        codes, distinct = encoded(columns[0] if len(columns) == 1 else joined(columns))
        keys = decoded(distinct, are_joined=len(columns) > 1)
        known, numbers = len(self), self._numbers
        own = [numbers.setdefault(key, len(numbers)) for key in keys]
        found: Any = np.array(own, np.int32)[codes]
        if details and len(self) > known:
            new, firsts = np.unique(found, return_index=True)
            rows = from_numpy(firsts[new >= known])
            self.details += pa.table(details).take(rows).to_pylist()
        if len(self) > self._most:
            raise InputError(
                f"There are more than {self._most:,} samples, which is too many for the memory "
                "limit. Check that --by names the right column, or raise --memory-limit."
            )
        return found


class RecordBatches:
    """The rows of several long tables in turn. It can be read once."""

    def __init__(self, tables: Iterable[tuple[Grid, Records]], options: Options) -> None:
        self._tables, self._options = tables, options
        self.samples = SampleNames(options)
        self._spellings = Spellings(), Spellings()
        self._notes: list[tuple[str, list[str]]] = []

    def __iter__(self) -> Iterator[ItemRows]:
        for grid, plan in self._tables:
            item = [] if plan.item is None else [plan.item]
            labels, counts = item + plan.labels, plan.counts
            cleaner = Cleaner(grid, plan, labels + plan.by + plan.details, counts, self._options)
            self._notes.append((grid.table.name, grid.notes))
            blocks = iter(cleaner)
            if counts and plan.may_have_totals:
                blocks = _HeldTotals(grid, plan).without_totals(blocks)
            for rows in blocks:
                if rows.size:
                    yield self._batch(rows, grid, plan, labels)
            grid.notes += cleaner.finish()

    def notes(self) -> list[str]:
        """Say what was left out of the rows that have been read."""
        is_one = len(self._notes) == 1
        notes = [note if is_one else f"{name}: {note}" for name, own in self._notes for note in own]
        return notes + [note for spellings in self._spellings for note in spellings.notes()]

    def _batch(self, rows: Cleaned, grid: Grid, plan: Records, labels: list[int]) -> ItemRows:
        kinds, by = rows.labels[: len(labels)], rows.labels[len(labels) :][: len(plan.by)]
        if not (self._options.keep_case or grid.table.is_exact):
            of_kinds, of_samples = self._spellings
            pairs = zip(labels, kinds, strict=True)
            kinds = [respelled(a, of_kinds) if grid.called(TAXA, [c]) else a for c, a in pairs]
            by = [respelled(column, of_samples) for column in by]
        names = (grid.names[column] for column in plan.details)
        details = dict(zip(names, rows.labels[len(labels) + len(by) :], strict=True))
        if details and not by and not self.samples.details:
            self.samples.details = [{name: cells[0].as_py() for name, cells in details.items()}]
        samples = self.samples.number(by, details) if by else None
        return ItemRows(kinds[0] if len(kinds) == 1 else joined(kinds), samples, rows.weights)


class _HeldTotals:
    """Holds back the rows that may be totals, and passes on at the end those that are none."""

    def __init__(self, grid: Grid, plan: Records) -> None:
        self._grid, self._plan, self._naming = grid, plan, len(plan.labels + plan.by)
        #: The suspects of each block, their places, and the sum of the ordinary rows above each.
        self._held: list[tuple[Cleaned, Ints, Ints]] = []
        #: All rows so far; the sum of the ordinary ones, and how many of them are not 0.
        self._rows = self._sum = self._filled = 0
        self._unnamed_sum = 0

    def without_totals(self, blocks: Iterable[Cleaned]) -> Iterator[Cleaned]:
        filled = (block for block in blocks if block.size)
        for block, is_named in map_on_threads(self._with_roles, filled, cleaning_threads()):
            yield self._ordinary(block, is_named)
        if self._held:
            yield self._judged()

    def _with_roles(self, block: Cleaned) -> tuple[Cleaned, Mask]:
        return block, np.any([*map(has_role, block.labels[: self._naming])], axis=0)

    def _ordinary(self, block: Cleaned, is_named: Mask) -> Cleaned:
        is_suspect, first_row = self._are_suspects(block.weights, is_named), self._rows
        self._rows += block.size
        if is_suspect.any():
            above = np.cumsum(np.where(is_suspect, 0, block.weights))[is_suspect] + self._sum
            places = np.flatnonzero(is_suspect) + first_row
            self._held.append((_taken(block, is_suspect), places, above))
            block = _taken(block, ~is_suspect)
        self._sum += int(block.weights.sum())
        self._filled += int(np.count_nonzero(block.weights))
        return block

    def _are_suspects(self, weights: Ints, is_named: Mask) -> Mask:
        table = self._grid.table
        if table.is_exact:  # only our own CSV is edited by hand
            return is_named & (table.separator == ",")
        # In any language, a total equals the sum of all above it.
        sums = np.cumsum(np.where(is_named, 0, weights)) + self._unnamed_sum
        self._unnamed_sum = sums[-1]
        return is_named | ((sums == 2 * weights) & (weights >= 2**CONVINCING_BITS))

    def _judged(self) -> Cleaned:
        parts, *numbers = zip(*self._held, strict=True)
        places, above = map(np.concatenate, numbers)
        columns = zip(*(part.labels for part in parts), strict=True)
        labels = [pa.concat_arrays([*map(plain, column)]) for column in columns]
        stated = np.concatenate([part.weights for part in parts])
        rows = zip(*(column.to_pylist() for column in labels[: self._naming]), strict=True)
        ordinary = above[:, None], np.array([self._sum]), np.array([self._filled])
        suspects = Suspects([*map(_title, rows)], places, stated[:, None], *ordinary, self._rows)
        if self._grid.table.is_exact:
            totals = find_added_total(suspects, has_samples=bool(self._plan.by))
        else:
            are_names = bool(self._grid.called(TAXA, self._plan.labels))
            totals = find_totals(suspects, are_names=are_names)
        totals.check(self._grid.table.name)
        self._grid.notes += totals.notes
        return _taken(Cleaned(len(stated), labels, stated), ~np.isin(places, totals.places))


def _title(cells: tuple[str, ...]) -> str:
    """Return the cell that calls a row a total, or else its first."""
    return next((cell for cell in cells if role_of(cell)), cells[0])


def _taken(rows: Cleaned, chosen: Mask) -> Cleaned:
    picks = from_numpy(chosen)
    return Cleaned(int(chosen.sum()), [a.filter(picks) for a in rows.labels], rows.weights[chosen])
