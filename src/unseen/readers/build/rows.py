"""A table's rows of data: without what stands above and below it, and all equally long."""

from collections.abc import Callable, Iterator

import numpy as np

from unseen.core import InputError
from unseen.core.words import plural
from unseen.readers.formats import arrays
from unseen.readers.formats.arrays import Array
from unseen.readers.formats.cells import Cells
from unseen.readers.formats.numbers import BLANK, NO_NUMBER
from unseen.readers.formats.table import Block
from unseen.readers.layout.grid import Grid, count_footnotes, is_full
from unseen.readers.layout.plans import Matrix, Plan, Records
from unseen.readers.layout.vocabulary import TOTALS, says

_SHOWN_CHARACTERS = 100
# Fewer rows than this need no total.
_ROWS_FOR_TOTAL = 3


class TableRows:
    """The rows of the table that `grid` found, of which a plan needs the columns `counts`."""

    def __init__(self, grid: Grid, plan: Plan, counts: list[int]) -> None:
        self._grid = grid
        self._are_items = isinstance(plan, Records) and plan.weight is None
        is_ragged = isinstance(plan, Matrix) and plan.is_ragged
        # A row may stop short of optional columns, but a missing count hints at a shifted one.
        needed = max(grid.least_fields, max(counts, default=0) + 1)
        self._least, self._filler = (min(counts) + 1, "0") if is_ragged else (needed, "")
        # Files of records are often joined. Matrices under one another may be several studies.
        header = grid.header if isinstance(plan, Records) and not grid.table.is_named else None
        self._header = header if header and sum(map(bool, header)) > 1 else None
        self.notes: list[str] = []

    def blocks(self, wanted: list[int]) -> Iterator[Block]:
        """Yield the blocks from the first row of data to the last."""
        held = None
        for block in self._grid.table.blocks(wanted):
            if held is not None:
                yield held.between(self._grid.first_line, None)
            held = block
        if held is not None:
            yield held.between(self._grid.first_line, self._end_line(held))

    def columns(self, block: Block, wanted: list[int]) -> tuple[list[Array], Callable[[int], int]]:
        """Return some columns of a block, and a function that gives the line of each row."""
        grid = self._grid
        beyond = list(range(grid.most_fields, grid.width))
        distinct = list(dict.fromkeys(wanted + beyond))
        is_wide_enough = grid.width >= self._least and grid.width > max(wanted, default=0)
        found = block.columns(distinct, grid.width) if is_wide_enough else None
        if found is not None:
            at = dict(zip(distinct, found, strict=True))
            is_overlong = any(not arrays.is_empty(at[column]).all() for column in beyond)
            if not (is_overlong or self._may_repeat_header(block, at)):
                return [at[column] for column in wanted], block.line_of
        lines, rows = [], []
        for line, cells in block.rows():
            if self._is_data(line, cells):
                lines.append(line)
                rows.append(cells + [self._filler] * (grid.most_fields - len(cells)))
        return [arrays.from_texts(row[c] for row in rows) for c in wanted], lines.__getitem__

    def _is_data(self, line: int, cells: list[str]) -> bool:
        grid = self._grid
        may_be_header = self._header and cells and cells[-1].strip() == self._header[-1]
        if may_be_header and [text.strip('\ufeff" ') for text in cells] == self._header:
            return False
        if len(cells) == grid.width == grid.most_fields >= self._least:
            return True
        is_overlong = "".join(cells[grid.most_fields :]).strip()
        if is_overlong and not grid.table.separator:  # a remark beside a sheet's table
            return True
        if not is_overlong and len(cells) >= self._least:
            return True
        if not "".join(cells).strip():
            return False
        raise InputError(
            f"{grid.table.place(line)}: {plural(len(cells), 'field')}, where the table has "
            f"{grid.most_fields}: {grid.table.separator.join(cells)[:_SHOWN_CHARACTERS]}\n"
            "Give each row a field for each column, with quotes around a text that holds the "
            "separator; or name the right --delimiter. If this is raw text, add --as words or "
            "--as lines."
        )

    def _may_repeat_header(self, block: Block, at: dict[int, Array]) -> bool:
        """Whether two columns each hold their own name. In one alone, it may be an item."""
        if not self._header:
            return False
        names = self._grid.names
        named = [column for column in [*at, *names] if names.get(column)]
        for column in list(dict.fromkeys(named))[:2]:
            found = [at[column]] if column in at else block.columns([column], self._grid.width)
            if found and not arrays.any_ends_with(found[0], names[column]):
                return False
        return True

    def _end_line(self, last: Block) -> int | None:
        """Return the line after the last row of data."""
        if self._grid.table.is_named:
            return None
        cells = Cells.from_rows(row for row in last.last_rows() if row[0] >= self._grid.first_line)
        rows = np.flatnonzero((cells.numbers != BLANK).any(axis=1))
        has_full_rows = is_full(self._grid.table.head, self._grid.rows)
        end = len(rows) - count_footnotes(cells, rows, is_full=has_full_rows)
        if end < len(rows):
            self.notes.append(f"Skipped {plural(len(rows) - end, 'line')} below the table.")
        if self._are_items and end >= _ROWS_FOR_TOTAL and self._is_total(cells, rows[end - 1]):
            end -= 1
            self.notes.append(f"Left out the totals in line {cells.lines[rows[end]]}.")
        after = rows[end - 1] + 1 if end else len(cells.lines)
        return int(cells.lines[after]) if after < len(cells.lines) else None

    def _is_total(self, cells: Cells, row: int) -> bool:
        """Whether the last of some items says "Total", and is unlike them.

        The other columns are never read whole, so their sums are known only to be at least those
        of the first rows.
        """
        grid, held = self._grid, cells.numbers[row]
        words = [
            text for text, kind in zip(cells.row(row), held, strict=False) if kind == NO_NUMBER
        ]
        if len(words) != 1 or not says(words[0], TOTALS):
            return False
        line = cells.lines[row]
        above = grid.numbers[grid.table.head.lines[grid.rows] < line]
        sums = np.maximum(above, 0).sum(axis=0)
        has_sum = any(
            (0 < sums[column] <= held[column] and above[:, column].max() < sums[column])
            or (held[column] == line - grid.first_line and not words[0].islower())
            for column in grid.numeric
            if column < len(held)
        )
        return has_sum or (len(grid.textual) > 1 and not words[0].islower())
