"""Alphabets of integers: from whatever holds a message to the array that kernels read."""

import struct
from collections.abc import Mapping, Sequence, Set
from functools import cache, lru_cache, partial
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.core import InputError, exact_array

Symbols: TypeAlias = NDArray[Any]

# Kernels are compiled once for each type of symbol, so there are only these.
_TYPES = tuple(map(np.dtype, (np.uint8, np.int32, np.int64)))
SYMBOL_TYPES = frozenset(_TYPES)
_LIMITS = [(0, 2**8 - 1), (-(2**31), 2**31 - 1), (-(2**63), 2**63 - 1)]
_STRUCT_CODES = ["B", "<i", "<q"]


class Alphabet:
    """The `size` integers from `low` on, each of which is its own label."""

    has_labels = False
    #: A checksum of the labels, if it has any.
    fingerprint = 0

    def __init__(self, size: int, low: int = 0) -> None:
        self.size, self.low, self.high = size, low, low + size - 1
        #: What the user calls each symbol, in order.
        self.labels: Sequence[Any] = range(low, low + size)
        width = [least <= low and self.high <= most for least, most in _LIMITS].index(True)
        #: The first of uint8, int32 and int64 that holds the symbols.
        self.dtype: np.dtype[Any] = _TYPES[width]
        #: Gives the bytes of one symbol, as they stand in an array.
        self.pack = partial(struct.pack, _STRUCT_CODES[width])
        self._wide_enough = frozenset(_TYPES[width:])

    def find(self, item: Any) -> int | None:
        """Return the symbol of one item, or None if it is not plainly in the alphabet."""
        if type(item) is int:
            return item if self.low <= item <= self.high else None
        return self.find(int(item)) if isinstance(item, np.integer) else None

    def to_symbols(self, items: Any, position: int = 0) -> Symbols:
        """Return a read-only contiguous array of `dtype`, in the shape of `items`.

        An item outside the alphabet raises `InputError`, with its place counted from `position`.
        """
        array = items if type(items) is np.ndarray and items.ndim else _as_integers(items, position)
        if not (is_plain := array.dtype in self._wide_enough):
            array = _as_integers(array, position)
            if is_plain := np.can_cast(array.dtype, self.dtype):
                array = array.astype(self.dtype)
        if not (is_plain and _range_check()[array.dtype](array.ravel(), self.low, self.high)):
            self._refuse_outsiders(array, position)
        symbols = array.astype(self.dtype, "C", subok=False, copy=False)
        symbols = symbols.view() if symbols is items else symbols
        symbols.setflags(write=False)
        return symbols

    def to_sequence(self, items: Any, position: int = 0) -> Symbols:
        """Do what `to_symbols` does, for items that must form one sequence."""
        symbols = self.to_symbols(items, position)
        if symbols.ndim != 1:
            raise InputError(
                f"Symbols must form one sequence, not an array of shape {symbols.shape}. "
                "Flatten it with .ravel()."
            )
        return symbols

    def to_items(self, symbols: Symbols) -> Any:
        """Undo `to_symbols`."""
        return symbols

    def __deepcopy__(self, memo: Any) -> "Alphabet":
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Alphabet) and self.labels == other.labels

    def __hash__(self) -> int:
        return hash(self.labels)

    def __repr__(self) -> str:
        return f"Alphabet({self.labels!r})"

    def _refuse_outsiders(self, array: Symbols, position: int) -> None:
        if (is_outside := (array < self.low) | (array > self.high)).any():
            index = int(is_outside.argmax())
            raise InputError(
                f"Symbol {array.flat[index]} at position {position + index} is outside the "
                f"alphabet, which runs from {self.low} to {self.high}."
            )


#: Makes an `Alphabet`, or finds it again: a model may be built anew for every symbol.
integers = lru_cache(maxsize=256)(Alphabet)


@cache
def _range_check() -> Any:
    """Import Numba only once there are symbols to check."""
    from unseen.coders.ranges import all_within

    return all_within


def _as_integers(items: Any, position: int) -> Symbols:
    """Return integers of any type, which may be too large for every machine type."""
    if isinstance(items, bytes):
        return np.frombuffer(items, np.uint8)
    if isinstance(items, str):
        raise InputError(
            "This model's symbols are integers or bytes, not text. Pass text.encode(), or give "
            'the model its letters, as in KT("abc").'
        )
    if not np.iterable(items) or isinstance(items, Mapping | Set):
        raise InputError(f"Expected a sequence of symbols, not {items!r:.60}.")
    if hasattr(items, "filled") and np.ma.is_masked(items):
        raise InputError("Some symbols are masked. Drop them with .compressed(), or fill them in.")
    is_array = hasattr(items, "__array__") or isinstance(items, bytearray | memoryview)
    array = np.asarray(items).view() if is_array else exact_array(items)
    if array.dtype.kind in "iub":
        return array
    if array.dtype.kind in "mM":
        raise InputError("Symbols must be integers, not times. Number the distinct times first.")
    if array.dtype.kind == "f":  # as from np.round
        is_whole = (np.abs(array) < np.float64(2**63)) & (array == np.floor(array))
        if is_whole.all():
            return array.astype(np.int64)
    numbers = [_as_integer(*pair) for pair in enumerate(array.ravel().tolist(), position)]
    return np.array(numbers, object).reshape(array.shape)


def _as_integer(position: int, item: Any) -> int:
    is_whole_float = isinstance(item, float | np.floating) and float(item).is_integer()
    if not (is_whole_float or isinstance(item, int | np.integer | np.bool_)):
        raise InputError(f"Symbol {item!r:.60} at position {position} is not an integer.")
    return int(item)
