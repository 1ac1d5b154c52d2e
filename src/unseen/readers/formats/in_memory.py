"""Data frames, arrays and sparse matrices."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from unseen.core import InputError
from unseen.readers.formats import table
from unseen.readers.formats.arrays import Array, from_numpy, from_texts, one_array
from unseen.readers.formats.cells import cell_text
from unseen.readers.formats.table import Block, RawTable, SparseTable, head_height
from unseen.readers.formats.typed import TypedBlock, typed_head
from unseen.readers.options import Options

_NAME = "table"
# A block of a wide frame has about this many cells for each row of a narrow one's.
_CELLS_PER_BLOCK_ROW = 16


def open_in_memory(source: Any, options: Options) -> RawTable | SparseTable:
    """Open a table that `is_in_memory`."""
    if hasattr(source, "matrix_data"):  # of the package biom-format
        names = source.ids("observation").tolist(), source.ids("sample").tolist()
        entries = _entries(source.matrix_data)
        return SparseTable(_NAME, *names, *entries, samples="columns", title="a BIOM table")
    if hasattr(source, "iloc") and not hasattr(source, "npartitions"):
        return _open_pandas(source)
    if hasattr(type(source), "columns"):
        return _open_arrow(_to_arrow(source))
    matrix = source if hasattr(source, "tocoo") else _rectangle(source)
    if options.as_ == "profile" and isinstance(matrix, np.ndarray):
        return _open_arrow(pa.table({str(n): column for n, column in enumerate(matrix.T, 1)}))
    may_repeat = not (
        isinstance(matrix, np.ndarray) or getattr(matrix, "has_canonical_format", None)
    )
    height, width = matrix.shape
    return SparseTable(_NAME, range(height), range(width), *_entries(matrix), may_repeat=may_repeat)


def nonzero_cells(matrix: Any) -> tuple[Any, Any, Any]:
    """Return the row, column and value of each cell that is not 0, in the order they are stored."""
    if matrix.flags.f_contiguous and not matrix.flags.c_contiguous:
        columns, rows, values = nonzero_cells(matrix.T)
        return rows, columns, values
    places = np.flatnonzero(matrix != 0)
    starts = np.arange(len(matrix) + 1) * matrix.shape[1]
    sizes = np.diff(places.searchsorted(starts))
    values = matrix.take(places, mode="wrap")  # the fastest mode
    places -= np.repeat(starts[:-1], sizes)
    return np.repeat(np.arange(len(matrix), dtype=np.int32), sizes), places, values


def _entries(matrix: Any) -> tuple[Any, Any, Any]:
    if isinstance(matrix, np.ndarray):
        return nonzero_cells(matrix)
    entries = matrix.tocoo()
    return entries.row, entries.col, entries.data


def _rectangle(source: Any) -> np.ndarray[Any, Any]:
    try:
        matrix = np.asarray(source.filled(0) if hasattr(source, "filled") else source)
    except ValueError:
        matrix = np.empty(0)
    if matrix.ndim != 2 or not matrix.size:
        raise InputError("A table needs at least one row, and rows that are all equally long.")
    return matrix


def _to_arrow(frame: Any) -> Any:
    import narwhals.stable.v2 as nw

    wrapped = nw.from_native(frame, pass_through=True)
    if not isinstance(wrapped, nw.DataFrame | nw.LazyFrame):
        raise InputError(f"A {type(frame).__name__} is not a data frame that unseen knows.")
    whole = wrapped.collect() if isinstance(wrapped, nw.LazyFrame) else wrapped
    arrow = whole.to_arrow()
    for place, (name, kind) in enumerate(whole.schema.items()):
        if kind == nw.Object:  # Arrow would get their addresses
            arrow = arrow.set_column(place, name, from_texts(map(cell_text, whole[name].to_list())))
    return arrow


def _open_arrow(arrow: Any) -> RawTable:
    def fetch(rows: slice, wanted: list[int]) -> list[Array]:
        return [one_array(arrow.column(column)[rows]) for column in wanted]

    def first_columns(rows: slice) -> list[Array]:
        return fetch(rows, list(range(arrow.num_columns)))

    return _in_slices(arrow.column_names, len(arrow), first_columns, fetch, lambda *_: None)


def _open_pandas(frame: Any) -> RawTable:
    """An index that says anything becomes the first columns."""
    index = frame.index
    is_bare = index.names == [None] and index.dtype.kind in "iu"
    levels = [] if is_bare else [index.get_level_values(n) for n in range(index.nlevels)]
    names = ["" if level.name is None else level.name for level in levels] + frame.columns.tolist()
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names]
    types = frame.dtypes.to_numpy()

    def fetch(rows: slice, wanted: list[int]) -> list[Array]:
        return [
            _convert(levels[c][rows] if c < len(levels) else frame.iloc[rows, c - len(levels)])
            for c in wanted
        ]

    def fetch_numbers(rows: slice, wanted: list[int]) -> Any:
        """Take columns of one type of number at once, which is far faster if they are many."""
        places = np.array(wanted) - len(levels)
        if not len(places) or places.min() < 0 or len(kinds := set(types[places].tolist())) > 1:
            return None
        if not all(isinstance(kind, np.dtype) and kind.kind in "iuf" for kind in kinds):
            return None
        is_run = (np.diff(places) == 1).all()
        return frame.iloc[rows, slice(places[0], places[-1] + 1) if is_run else places].to_numpy()

    def first_columns(rows: slice) -> list[Array]:
        labels, others = list(range(len(levels))), list(range(len(levels), len(names)))
        numbers = fetch_numbers(rows, others)
        rest = fetch(rows, others) if numbers is None else [from_numpy(numbers.T.ravel())]
        return fetch(rows, labels) + rest

    return _in_slices(names, len(frame), first_columns, fetch, fetch_numbers)


def _convert(values: Any) -> Array:
    try:
        column = pa.array(values, from_pandas=True)
        column = one_array(column) if isinstance(column, pa.ChunkedArray) else column
        # Periods and intervals would show as the numbers that they are stored as.
        if not isinstance(getattr(column.type, "value_type", column.type), pa.BaseExtensionType):
            return column
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError):  # mixed types, or sparse
        pass
    cells = zip(values.astype(object), values.isna(), strict=True)
    return from_texts("" if is_null else cell_text(value) for value, is_null in cells)


def _in_slices(
    names: list[str],
    height: int,
    first_columns: Callable[[slice], list[Array]],
    fetch: Callable[[slice, list[int]], list[Array]],
    fetch_numbers: Callable[[slice, list[int]], Any],
) -> RawTable:
    step = max(table.BLOCK_ROWS * _CELLS_PER_BLOCK_ROW // max(len(names), _CELLS_PER_BLOCK_ROW), 1)

    def blocks(_: list[int]) -> Iterator[Block]:
        for start in range(0, height, step):
            rows = slice(start, start + step)
            yield TypedBlock(start + 1, partial(fetch, rows), partial(fetch_numbers, rows))

    first = min(head_height(len(names)), height)
    head = typed_head(names, first, first_columns(slice(first)))
    return RawTable(_NAME, head, blocks, height <= step, is_named=True)
