"""`count`: pick the fastest exact way to count what is in memory."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from unseen.core import Counts, InputError, Origin

# Below this many items, loading the kernels takes longer than they save.
_KERNEL_ITEMS = 200_000
# Arrow has no 128-bit integers, and would get the addresses of Python objects.
_POLARS_ONLY_TYPES = ("Object", "Int128", "UInt128")
# The types that have a NaN or a NaT.
_MAY_DIFFER_FROM_ITSELF = (float, complex, Decimal, np.inexact, np.datetime64, np.timedelta64)


def count(items: Iterable[Any], *, ordered: bool = False) -> Counts:
    """Count the items of any iterable, array or Series.

    None, NaN, NaT, pandas' NA, masked entries and nulls are skipped, and a note counts them.

    Parameters
    ----------
    items : iterable of hashable
        A list, generator or 1-D array, or a pandas, Polars or Arrow column. A string gives its
        characters, and bytes their values.
    ordered : bool
        Whether the items come in a meaningful order, as the words of a text do. Estimates then
        allow for bursts. By default they are a bag, drawn independently.

    Returns
    -------
    Counts
        The label and count of each kind. With `ordered`, in order of first appearance.

    See Also
    --------
    tokenize : Cut a text into words or n-grams.
    count_file : Count the items of files.

    Examples
    --------
    >>> counts = count("abracadabra")
    >>> counts
    Counts({'a': 5, 'b': 2, 'r': 2, 'c': 1, 'd': 1})
    >>> counts.n, counts.distinct, counts.profile[1]
    (11, 5, 2)
    """
    _refuse_non_items(items)
    if isinstance(items, bytes | bytearray):
        counts, missing = _count_array(np.frombuffer(items, np.uint8), ordered)
    elif isinstance(items, str) and len(items) >= _KERNEL_ITEMS:
        counts, missing = _count_chars(items, ordered), 0
    elif isinstance(items, np.ndarray):
        counts, missing = _count_array(items, ordered)
    elif hasattr(items, "dropna") and not _suits_arrow(items):
        counts, missing = _count_pandas(items, ordered)
    elif hasattr(items, "__arrow_c_stream__") or hasattr(items, "__arrow_c_array__"):
        counts, missing = _count_series(items, ordered)
    elif hasattr(items, "__array__"):
        counts, missing = _count_array(np.asarray(items), ordered)
    else:
        counts, missing = _count_objects(items, ordered)
    if missing:
        counts.origin = Origin(notes=(f"Missing values, which were skipped: {missing:,}.",))
    return counts


def _refuse_non_items(items: Any) -> None:
    if isinstance(items, Mapping):
        raise InputError(
            "A mapping is not a list of items. If it maps labels to counts, pass it to "
            "unseen.Counts; otherwise count its .keys() or .values()."
        )
    if hasattr(items, "columns"):
        raise InputError(
            "A table is not a list of items. Count one of its columns; "
            "or, if it holds counts, pass it to unseen.read_samples."
        )
    if len(shape := getattr(items, "shape", ())) > 1 and set(shape[1:]) != {1}:
        raise InputError(
            f"An array of shape {tuple(shape)} is not a list of items. To count its rows as items, "
            "pass map(tuple, array.tolist()); to count its elements, array.ravel(); or, if it "
            "holds counts, pass it to unseen.read_samples."
        )
    if not np.iterable(items):
        raise InputError(
            f"Cannot count {items!r}: it is not iterable. For a file, use unseen.count_file."
        )


def _count_chars(text: str, ordered: bool) -> Counts:
    encoding, code = ("ascii", "u1") if text.isascii() else ("utf-32-le", "<u4")
    counted, _ = _count_array(np.frombuffer(text.encode(encoding, "surrogatepass"), code), ordered)
    labels = list(map(chr, counted.labels))
    return Counts.from_arrays(labels, counted.counts, positions=counted.positions)


def _suits_arrow(series: Any) -> bool:
    """Whether pandas can hand a Series over as Arrow strings, which are counted fastest."""
    dtype = getattr(series.dtype, "categories", series).dtype
    return hasattr(series, "__arrow_c_stream__") and "str" in str(dtype)


def _count_pandas(series: Any, ordered: bool) -> tuple[Counts, int]:
    has_plain_numbers = isinstance(series.dtype, np.dtype) and series.dtype != object
    present = series if has_plain_numbers else series.dropna()
    counts, missing = _count_array(np.asarray(present), ordered)
    return counts, missing + len(series) - len(present)


def _count_series(series: Any, ordered: bool) -> tuple[Counts, int]:
    import pyarrow as pa

    if str(getattr(series, "dtype", "")) in _POLARS_ONLY_TYPES:
        return _count_objects(series.to_list(), ordered)
    if hasattr(series, "to_arrow"):  # Polars 1 streams its categoricals wrongly
        series = series.to_arrow()
    column = pa.chunked_array(series if hasattr(series, "__arrow_c_stream__") else [series])
    column = plain_column(column)
    present = column.drop_null() if column.null_count else column
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        counts, missing = _count_array(present.to_numpy(), ordered)
    elif column.type == pa.large_string() and len(present) >= _KERNEL_ITEMS:
        from unseen.counting.strings import count_arrow_strings

        counts, missing = count_arrow_strings(present, ordered), 0
    else:
        counts, missing = _count_objects(present.to_pylist(), ordered)
    return counts, missing + column.null_count


def plain_column(column: Any) -> Any:
    """Spell out an Arrow column of categories, and make any strings large ones."""
    import pyarrow as pa

    is_coded = pa.types.is_dictionary(column.type)
    kind = column.type.value_type if is_coded else column.type
    kind = pa.large_string() if kind in (pa.string(), pa.string_view()) else kind
    if is_coded:  # Arrow cannot look up the string views that Polars gives
        column = column.cast(pa.dictionary(column.type.index_type, kind))
    return column.cast(kind)


def _count_array(array: np.ndarray[Any, Any], ordered: bool) -> tuple[Counts, int]:
    values = array.compressed() if hasattr(array, "compressed") else np.asarray(array).ravel()
    if values.dtype.kind in "fmM":
        values = values[~np.isnan(values)]
    missing = array.size - len(values)
    if values.dtype.kind not in "biufmM" or values.itemsize > np.dtype(np.int64).itemsize:
        counts, missing_objects = _count_objects(values.tolist(), ordered)
        return counts, missing + missing_objects
    if len(values) >= _KERNEL_ITEMS or ordered:
        from unseen.counting.arrays import count_numbers

        return count_numbers(values, ordered), missing
    if values.dtype == np.uint8:  # NumPy sorts these slowly
        by_byte = np.bincount(values)
        return Counts.from_arrays(np.arange(len(by_byte), dtype="u1"), by_byte), missing
    return Counts.from_arrays(*np.unique(values, return_counts=True)), missing


def _count_objects(items: Iterable[Any], ordered: bool) -> tuple[Counts, int]:
    if isinstance(items, list | tuple) and len(items) >= _KERNEL_ITEMS:
        from unseen.counting.strings import count_short_strings

        if counts := count_short_strings(items, ordered):
            return counts, 0
    try:
        return _count_sequence(items) if ordered else _count_bag(items)
    except TypeError as error:
        if "unhashable" not in str(error):
            raise
        raise InputError(
            f"Items must be hashable ({error}). Turn lists into tuples, or flatten them."
        ) from error


def _count_bag(items: Iterable[Any]) -> tuple[Counts, int]:
    counter = Counter(items)
    missing = sum(counter.pop(label) for label in _missing_labels(counter))
    counts = np.fromiter(counter.values(), np.int64, len(counter))
    return Counts.adopt(lambda: list(counter), counts), missing


def _count_sequence(items: Iterable[Any]) -> tuple[Counts, int]:
    """Number the kinds, and count the numbers."""
    from unseen.counting.arrays import count_numbers

    ids: dict[Any, int] = {}
    sequence = np.fromiter((ids.setdefault(item, len(ids)) for item in items), np.int64)
    present = sequence[~np.isin(sequence, [ids.pop(label) for label in _missing_labels(ids)])]
    counted = count_numbers(present, ordered=True)
    counts = Counts.from_arrays(list(ids), counted.counts, positions=counted.positions)
    return counts, len(sequence) - len(present)


def _missing_labels(labels: Mapping[Any, int]) -> list[Any]:
    """Find the labels that mean "no value". Each NaN would pass for a new kind."""
    pandas = sys.modules.get("pandas")
    nulls = {type(None), *([type(pandas.NA), type(pandas.NaT)] if pandas else [])}
    types = set(map(type, labels))
    suspects = {kind for kind in types if issubclass(kind, _MAY_DIFFER_FROM_ITSELF)} | nulls
    if suspects.isdisjoint(types):
        return []
    return [x for x in labels if type(x) in suspects and (type(x) in nulls or x != x)]
