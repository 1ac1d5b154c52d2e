"""What every format gives: a table's first rows as cells, and all its rows in blocks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple

from unseen.core import InputError, Ints
from unseen.readers.formats.cells import Cells, Row

#: The layout is told from so many rows, or from those that have so many cells; at any size.
HEAD_ROWS, HEAD_CELLS = 2000, 100_000
#: But from no fewer than these.
LEAST_HEAD_ROWS = 16
#: Enough rows to hide Python's work on each block, few enough to stay in a core's cache.
BLOCK_ROWS = 1 << 17
#: The most columns that a table may have.
MOST_COLUMNS = 1_000_000

_PREVIEW_LINES, _PREVIEW_WIDTH = 5, 100


class Block:
    """Some rows of a table. Blocks may be read on any thread."""

    def rows(self) -> Iterator[Row]:
        """Yield every row as texts, however many cells it has."""
        raise NotImplementedError

    def columns(self, wanted: list[int], width: int) -> list[Any] | None:
        """Return columns as Arrow arrays; or None, if some row has not `width` cells."""
        return None

    def numbers(self, wanted: list[int]) -> Any | None:
        """Return columns as one NumPy matrix, if they are stored so."""
        return None

    def line_of(self, row: int) -> int:
        """Return the number that the user knows a row of `columns` by."""
        return next(islice((line for line, cells in self.rows() if cells), row, None))

    def last_rows(self) -> list[Row]:
        """Return enough of the last rows to hold whatever stands below a table."""
        return []

    def between(self, first_line: int, end_line: int | None) -> "Block":
        """Leave out what stands above and below a table."""
        return self


@dataclass
class RowsBlock(Block):
    """Rows that are texts already."""

    content: list[Row]

    def rows(self) -> Iterator[Row]:
        return iter(self.content)

    def last_rows(self) -> list[Row]:
        return self.content[-HEAD_ROWS:]

    def between(self, first_line: int, end_line: int | None) -> Block:
        rows = (row for row in self.content if row[0] >= first_line)
        return RowsBlock([row for row in rows if end_line is None or row[0] < end_line])


@dataclass
class RawTable:
    """A table whose meaning is not yet known."""

    name: str
    head: Cells
    #: Given the columns that are wanted, yields the blocks. The first can be had again and again.
    blocks: Callable[[list[int]], Iterator[Block]]
    is_one_block: bool
    #: What parts the fields of a text file; empty for other formats.
    separator: str = ""
    #: Whether the format itself makes the head's first row the header, as Parquet does.
    is_named: bool = False
    #: Whether a program wrote the labels, so that every character counts.
    is_exact: bool = False
    #: Names the encoding, which may show only late.
    encoding: Callable[[], str | None] = field(default=lambda: None)

    def beginning(self) -> "RawTable":
        """Return the first block as a table of its own, to try readings on."""
        return replace(self, blocks=lambda wanted: islice(self.blocks(wanted), 1))

    def place(self, line: int) -> str:
        """Say where a row is."""
        return f"{self.name}, {'line' if self.separator else 'row'} {line}"

    def preview(self) -> str:
        """Return the first lines, indented, for an error message."""
        joint = self.separator if self.separator.strip() else "  "
        rows = range(min(len(self.head.lines), _PREVIEW_LINES))
        lines = (joint.join(self.head.row(row)) for row in rows)
        return "\n".join(
            f"    {line[:_PREVIEW_WIDTH]}{'...' * (len(line) > _PREVIEW_WIDTH)}" for line in lines
        )


class SparseTable(NamedTuple):
    """A matrix by its entries: the cell in ``rows[i]`` and ``columns[i]`` holds ``values[i]``."""

    name: str
    row_names: Sequence[Any]
    column_names: Sequence[Any]
    rows: Ints
    columns: Ints
    values: Any
    #: Where the format itself puts the samples, and what it is called.
    samples: str | None = None
    title: str = "a matrix"
    #: Whether a cell may have several entries, to be added up.
    may_repeat: bool = False


def head_of(rows: Iterable[Row], name: str) -> Cells:
    """Gather the first rows."""
    head: list[Row] = []
    widest = 0
    for line, cells in islice(rows, HEAD_ROWS):
        widest = max(widest, len(cells))
        if widest > MOST_COLUMNS:
            raise InputError(
                f"{name}, line {line}: {widest:,} fields, where the limit is {MOST_COLUMNS:,}. "
                "Mend that line; or, for raw text, add --as words or --as lines."
            )
        head.append((line, cells))
        if len(head) >= head_height(widest):
            break
    return Cells.from_rows(head)


def head_height(width: int) -> int:
    """Return how many rows make the head of a table with so many columns."""
    return min(max(HEAD_CELLS // max(width, 1), LEAST_HEAD_ROWS), HEAD_ROWS)


def table_of_rows(name: str, rows: list[Row], **details: Any) -> RawTable:
    """Make a table of rows that are in memory."""
    return RawTable(name, head_of(rows, name), lambda _: iter([RowsBlock(rows)]), True, **details)
