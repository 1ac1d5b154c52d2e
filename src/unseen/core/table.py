"""A small table of results that prints, and converts to CSV, HTML, Arrow and data frames."""

import csv
import html
import io
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from unseen.core.errors import InputError
from unseen.core.text import format_number, guard_formula, holds_formula, printable

if TYPE_CHECKING:
    import pandas
    import pyarrow

# A notebook or a prompt shows this many rows; `to_text` and `to_csv` give all.
_PREVIEW_ROWS = 60
_WIDEST_PADDING = 60


class Table:
    """Named columns of equal length. ``table["name"]`` is a column; iterating gives rows.

    Parameters
    ----------
    columns : mapping of name to cells
        Each is a list or an array. None and NaN stand for a missing cell.

    Examples
    --------
    >>> table = Table({"sample": ["north", "south"], "value": [0.25, 1234.5]})
    >>> table
    sample  value
    north    0.25
    south   1,234
    >>> table["value"]
    [0.25, 1234.5]
    """

    def __init__(self, columns: Mapping[str, Iterable[Any]]) -> None:
        self.columns: dict[str, list[Any]] = {
            name: values.tolist() if hasattr(values, "tolist") else list(values)
            for name, values in columns.items()
        }

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, Any]]) -> Self:
        """Make a table from `rows`, each a mapping of column to cell. A missing cell is None."""
        rows = list(rows)
        names = dict.fromkeys(name for row in rows for name in row)
        return cls({name: [row.get(name) for row in rows] for name in names})

    def to_dict(self) -> dict[str, list[Any]]:
        """Return a plain dict of columns."""
        return {name: list(values) for name, values in self.columns.items()}

    def to_arrow(self) -> "pyarrow.Table":
        """Return an Arrow table."""
        import pyarrow

        try:
            return pyarrow.table(self.columns)
        except (pyarrow.ArrowException, UnicodeError, OverflowError) as error:
            raise InputError(
                f"Arrow needs one type a column, and valid text ({error}). Use to_dict instead."
            ) from error

    def to_pandas(self) -> "pandas.DataFrame":
        """Return a pandas data frame."""
        import pandas

        return pandas.DataFrame(self.columns)

    def to_csv(self, *, header: bool = True) -> str:
        """Return CSV with numbers in full, and the names of the columns if `header` is true.

        Text that a spreadsheet would run as a formula gets an apostrophe in front.
        """
        columns = [_csv_cells(cells) for cells in self.columns.values()]

        def write(quoting: Any) -> str:
            text = io.StringIO()
            writer = csv.writer(text, lineterminator="\n", quoting=quoting)
            if header:
                writer.writerow(map(guard_formula, self.columns))
            writer.writerows(zip(*columns, strict=True))
            return text.getvalue()

        text = write(csv.QUOTE_MINIMAL)
        # Older Pythons leave a lone return unquoted, where readers would take it for a line end.
        return write(csv.QUOTE_NONNUMERIC) if "\r" in text else text

    def to_text(self, rows: int | None = None) -> str:
        """Return aligned text of all rows, or of the first `rows`."""
        columns = [_aligned(name, values[:rows]) for name, values in self.columns.items()]
        lines = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        return "\n".join(lines + self._rows_left_out(rows))

    def to_html(self, rows: int | None = _PREVIEW_ROWS) -> str:
        """Return an HTML table of the first `rows` rows, with all text escaped."""

        def line(tag: str, cells: Iterable[Any]) -> str:
            return "".join(f"<{tag}>{html.escape(_cell_text(cell))}</{tag}>" for cell in cells)

        body = "".join(f"<tr>{line('td', row.values())}</tr>" for row in islice(self, rows))
        head = f"<thead><tr>{line('th', self.columns)}</tr></thead>"
        return f"<table>{head}<tbody>{body}</tbody></table>" + "".join(self._rows_left_out(rows))

    def _rows_left_out(self, shown: int | None) -> list[str]:
        if shown is None or len(self) <= shown:
            return []
        return [f"... {len(self) - shown:,} more rows"]

    def __getitem__(self, name: str) -> list[Any]:
        return self.columns[name]

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for cells in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, cells, strict=True))

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __eq__(self, other: object) -> bool:
        return self.columns == other.columns if isinstance(other, Table) else NotImplemented

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any:
        """Let Polars, DuckDB and other Arrow readers take the table as it is."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return self.to_text(_PREVIEW_ROWS)

    def _repr_html_(self) -> str:
        return self.to_html()


def is_missing(cell: Any) -> bool:
    """Whether a cell is None or NaN."""
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _cell_text(cell: Any) -> str:
    if is_missing(cell):
        return ""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return format_number(cell)
    return printable(str(cell))


def _aligned(name: str, cells: list[Any]) -> list[str]:
    """Pad a column to one width: numbers to the right, text to the left."""
    texts = [printable(name), *map(_cell_text, cells)]
    width = max(map(len, texts))
    if all(cell is None or isinstance(cell, int | float) for cell in cells):
        return [text.rjust(width) for text in texts]
    # One very long label should not pad every other row to its length.
    return [text.ljust(min(width, _WIDEST_PADDING)) for text in texts]


def _csv_cells(cells: list[Any]) -> list[Any]:
    types = set(map(type, cells))
    if types == {int} or (types == {str} and not holds_formula(cells)):
        return cells
    return [
        guard_formula(cell) if isinstance(cell, str) else None if is_missing(cell) else cell
        for cell in cells
    ]
