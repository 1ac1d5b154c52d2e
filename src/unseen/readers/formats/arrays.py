"""Arrow arrays from and to NumPy, and as text.

`pa.array`, `to_numpy` and Python scalars as arguments all import pandas if it is installed, which
takes longer than reading a small table. These go by the arrays' buffers.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from unseen.core import Ints
from unseen.readers.formats.cells import cell_text

Array = Any
Mask = NDArray[np.bool]

TEXT = pa.large_string()

_CACHED_BYTES = 1 << 19


def from_texts(texts: Iterable[str]) -> Array:
    """Make an array of texts. Half of a surrogate pair, which is no character, is spelled out."""
    encoded = [text.encode(errors="backslashreplace") for text in texts]
    bounds = np.cumsum([0, *map(len, encoded)])
    buffers = [None, pa.py_buffer(bounds), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(TEXT, len(encoded), buffers)


def from_numpy(values: NDArray[Any]) -> Array:
    """Make an array of numbers or of truth values."""
    stored = np.packbits(values, bitorder="little") if values.dtype == bool else values
    buffers = [None, pa.py_buffer(np.ascontiguousarray(stored))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def to_numpy(array: Array) -> NDArray[Any]:
    """Return numbers or truth values, of which none is null."""
    if pa.types.is_boolean(array.type):
        return to_numpy(array.cast(pa.uint8())).view(bool)
    return np.from_dlpack(array) if len(array) else np.empty(0, np.int32)


def offsets(texts: Array) -> NDArray[Any]:
    """Return where each text starts in the array's bytes, and where the last one ends."""
    width = np.int64 if texts.type in (TEXT, pa.large_binary()) else np.int32
    return np.frombuffer(texts.buffers()[1], width)[texts.offset : texts.offset + len(texts) + 1]


def content(texts: Array) -> NDArray[np.uint8]:
    """Return the bytes that `offsets` point into."""
    return np.frombuffer(texts.buffers()[2] or b"\0", np.uint8)


def equal_bytes(text: bytes, character: str) -> Iterator[tuple[int, Mask]]:
    """Mark a character in parts of a text that stay in a core's cache. Say where each starts."""
    data = np.frombuffer(text, np.uint8)
    for start in range(0, len(data), _CACHED_BYTES):
        yield start, data[start : start + _CACHED_BYTES] == ord(character)


def as_text(column: Array) -> Array:
    """Write any column as a user would have typed it. Typed values come out dictionary-coded."""
    if pa.types.is_dictionary(column.type):
        values = plain(as_text(column.dictionary))
        if not column.null_count:
            return pa.DictionaryArray.from_arrays(column.indices, values, safe=False)
        blank = from_numpy(np.array([len(values)]))[0]
        codes = column.indices.cast(pa.int64()).fill_null(blank)
        return pa.DictionaryArray.from_arrays(codes, pa.concat_arrays([values, from_texts([""])]))
    if column.type in (pa.string(), TEXT, pa.string_view()) or pa.types.is_temporal(column.type):
        texts = column.cast(TEXT)
        return texts.fill_null(from_texts([""])[0]) if texts.null_count else texts
    try:
        coded = column.dictionary_encode(null_encoding="encode")
    except pa.ArrowNotImplementedError:  # lists, structs and the like
        return from_texts(map(cell_text, column.to_pylist()))
    if pa.types.is_integer(column.type):
        values = as_text(coded.dictionary.cast(TEXT))
    else:
        values = from_texts(map(cell_text, coded.dictionary.to_pylist()))
    return pa.DictionaryArray.from_arrays(coded.indices, values, safe=False)


def plain(texts: Array) -> Array:
    """Spell out texts that may be dictionary-coded."""
    return texts.dictionary_decode() if pa.types.is_dictionary(texts.type) else texts


def encoded(texts: Array) -> tuple[Ints, Array]:
    """Return a code for each text, and the texts that the codes stand for, as they first occur."""
    if pa.types.is_dictionary(texts.type):
        used = texts.indices.dictionary_encode()
        return to_numpy(used.indices), texts.dictionary.take(used.dictionary)
    coded = texts.dictionary_encode()
    return to_numpy(coded.indices), coded.dictionary


def respelled(texts: Array, spell: Callable[[str], str]) -> Array:
    """Apply a function to each distinct text, in the order of their first occurrence."""
    codes, distinct = encoded(texts)
    before = distinct.to_pylist()
    after = [*map(spell, before)]
    return texts if after == before else from_texts(after).take(from_numpy(codes))


def holding(texts: Array, test: Callable[[Array], Mask]) -> Mask:
    """Apply a test to texts that may be dictionary-coded."""
    if not pa.types.is_dictionary(texts.type):
        return test(texts)
    passes = test(texts.dictionary)
    return passes[to_numpy(texts.indices)] if passes.any() else np.zeros(len(texts), bool)


def is_empty(texts: Array) -> Mask:
    """Mark the empty texts."""
    return holding(texts, lambda values: offsets(values)[1:] == offsets(values)[:-1])


def is_among(texts: Array, wanted: Iterable[str]) -> Mask:
    """Mark the texts that are one of `wanted`."""
    return holding(texts, lambda values: to_numpy(pc.is_in(values, from_texts(wanted))))


def any_ends_with(texts: Array, end: str) -> bool:
    """Whether some text ends so. The last bytes rule that out faster than Arrow does."""
    last_bytes = content(texts).take(offsets(texts)[1:] - 1, mode="clip")
    return end.encode()[-1] in last_bytes and pc.ends_with(texts, end).true_count > 0


def one_array(column: Any) -> Any:
    """Join the chunks of an Arrow column, with no copy if it has only one."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
