"""From the rows of long tables to batches for the group-by.

What depends on the order of the rows is done here, on one thread, so that it cannot depend on
where blocks end: numbering the samples, settling spellings, and adding up what totals must equal.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from unseen.core import InputError, Ints, distinct_names, memory_budget
from unseen.readers.build.cleaning import Cleaned, Cleaner
from unseen.readers.build.group_by import Batch, joined
from unseen.readers.build.labels import Spellings
from unseen.readers.build.totals import CONVINCING_BITS, Suspects, find_totals, has_role, role_of
from unseen.readers.formats.arrays import (
    Array,
    Mask,
    encoded,
    from_numpy,
    is_empty,
    plain,
    respelled,
)
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.plans import Records
from unseen.readers.layout.vocabulary import TAXA, says
from unseen.readers.options import Options

# A sample's name, its number and its place among the results take about this much memory.
_BYTES_PER_SAMPLE = 250
# So few samples fit under any limit.
_FEW_SAMPLES = 100_000


class SampleNames:
    """Numbers the samples as they first occur, and keeps what their first rows say of them."""

    def __init__(self, options: Options) -> None:
        self._memory_limit = options.memory_limit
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
        keys = distinct.to_pylist()
        if len(columns) > 1:
            keys = [tuple(part.decode() for part in key.split(b"\xff")) for key in keys]
        known, numbers = len(self), self._numbers
        found: Any = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)[
            codes
        ]
        if details and len(self) > known:
            new, firsts = np.unique(found, return_index=True)
            rows = from_numpy(firsts[new >= known])
            cells = zip(
                *(column.take(rows).to_pylist() for column in details.values()), strict=True
            )
            self.details += [dict(zip(details, row, strict=True)) for row in cells]
        if len(self) > _FEW_SAMPLES and len(self) * _BYTES_PER_SAMPLE > memory_budget(
            self._memory_limit
        ):
            raise InputError(
                f"There are more than {len(self) - 1:,} samples, which is too many for the memory "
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

    def __iter__(self) -> Iterator[Batch]:
        for grid, plan in self._tables:
            item = [] if plan.item is None else [plan.item]
            labels, counts = item + plan.labels, [] if plan.weight is None else [plan.weight]
            cleaner = Cleaner(grid, plan, labels + plan.by + plan.details, counts, self._options)
            self._notes.append((grid.table.name, grid.notes))
            blocks = iter(cleaner)
            if counts and plan.may_have_totals:
                blocks = _without_totals(blocks, grid, plan)
            for rows in blocks:
                if rows.size:
                    yield self._batch(rows, grid, plan, labels)
            grid.notes += cleaner.finish()

    def notes(self) -> list[str]:
        """Say what was left out of the rows that have been read."""
        is_one = len(self._notes) == 1
        notes = [note if is_one else f"{name}: {note}" for name, own in self._notes for note in own]
        return notes + [note for spellings in self._spellings for note in spellings.notes()]

    def _batch(self, rows: Cleaned, grid: Grid, plan: Records, labels: list[int]) -> Batch:
        kinds, by = rows.labels[: len(labels)], rows.labels[len(labels) :][: len(plan.by)]
        if not (self._options.keep_case or grid.table.is_exact):
            of_kinds, of_samples = self._spellings
            typed = (says(grid.names[column], TAXA) for column in labels)
            kinds = [
                respelled(a, of_kinds) if is_typed else a
                for a, is_typed in zip(kinds, typed, strict=True)
            ]
            by = [respelled(column, of_samples) for column in by]
        names = (grid.names[column] for column in plan.details)
        details = dict(zip(names, rows.labels[len(labels) + len(by) :], strict=True))
        if details and not by and not self.samples.details:
            self.samples.details = [{name: cells[0].as_py() for name, cells in details.items()}]
        samples = self.samples.number(by, details) if by else None
        return Batch(kinds[0] if len(kinds) == 1 else joined(kinds), samples, rows.weights)


class _Held(NamedTuple):
    rows: Cleaned
    places: Ints
    #: The sum of the ordinary rows above each.
    above: Ints


def _without_totals(blocks: Iterator[Cleaned], grid: Grid, plan: Records) -> Iterator[Cleaned]:
    """Hold back the rows that may be totals, and pass on at the end those that are none."""
    naming, is_exact = len(plan.labels + plan.by), grid.table.is_exact
    held: list[_Held] = []
    rows = unnamed_sum = whole = filled = 0
    for block in blocks:
        weights: Ints = block.weights  # type: ignore[assignment]
        is_named = reduce(np.logical_or, map(has_role, block.labels[:naming]))
        # In any language, a total equals the sum of all above it.
        sums = (
            np.cumsum(np.where(is_named, 0, weights) if is_named.any() else weights) + unnamed_sum
        )
        is_suspect = is_named | ((sums == 2 * weights) & (weights >= 2**CONVINCING_BITS))
        unnamed_sum = sums[-1] if block.size else unnamed_sum
        if is_exact and is_suspect.any():
            filled_cells = sum(~is_empty(labels) for labels in block.labels[:naming])
            is_suspect &= is_named & (filled_cells == 1) & (grid.table.separator == ",")
        places = np.flatnonzero(is_suspect)
        if len(places):
            above = np.cumsum(np.where(is_suspect, 0, weights))[places] + whole
            held.append(_Held(_taken(block, is_suspect), places + rows, above))
            block = _taken(block, ~is_suspect)
        rows += len(weights)
        whole += int(weights[~is_suspect].sum())
        filled += int(np.count_nonzero(block.weights))  # type: ignore[arg-type]
        yield block
    if not held:
        return
    parts, places, above = zip(*held, strict=True)  # type: ignore[assignment]
    labels = [
        pa.concat_arrays([*map(plain, column)])
        for column in zip(*(p.labels for p in parts), strict=True)
    ]
    stated, places = np.concatenate([part.weights for part in parts]), np.concatenate(places)
    titles = [
        _title(cells) for cells in zip(*(a.to_pylist() for a in labels[:naming]), strict=True)
    ]
    ordinary = np.concatenate(above)[:, None], np.array([whole]), np.array([filled])
    are_names = bool(grid.called(TAXA, plan.labels))
    totals = find_totals(
        Suspects(titles, places, stated[:, None], *ordinary, rows), are_names=are_names
    )
    if is_exact:
        # Any label may be counted. But we write the commonest first, so a last row that is the sum
        # of several others was added by hand.
        is_added = (
            totals.places[-1:] == [rows - 1]
            and rows > 2
            and stated[-1] == whole + stated[:-1].sum()
        )
        totals = totals._replace(
            places=[rows - 1] * is_added, notes=totals.notes[:1] * is_added, wrong=None
        )
    totals.check(grid.table.name)
    grid.notes += totals.notes
    yield _taken(Cleaned(len(stated), labels, stated, None), ~np.isin(places, totals.places))


def _title(cells: tuple[str, ...]) -> str:
    """Return the cell that calls a row a total, or else its first."""
    return next((cell for cell in cells if role_of(cell)), cells[0])


def _taken(rows: Cleaned, chosen: Mask) -> Cleaned:
    picks = from_numpy(chosen)
    weights: Ints = rows.weights  # type: ignore[assignment]
    return Cleaned(int(chosen.sum()), [a.filter(picks) for a in rows.labels], weights[chosen], None)
