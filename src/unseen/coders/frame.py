"""The frame around a coder's raw bytes: docs/stream-format.md."""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from zlib_ng.zlib_ng import crc32

from unseen.coders.errors import other_length
from unseen.coders.model import Shape
from unseen.core import CorruptDataError, InputError
from unseen.kernels.varint import MOST_BYTES, read_varint, write_varint

# A tag's upper four bits mark version 1 of the format.
_TAGS = {"range": 0xB1, "ans": 0xB2, "huffman": 0xB3, "component": 0xB4, "dominant": 0xB5}
_CODERS = {tag: coder for coder, tag in _TAGS.items()}
_FIRST_TAG, _SHAPE_TAG, STACK_TAG = 0xB1, 0xB6, 0xB7

_CRC, CRC_BYTES = struct.Struct("<I"), 4
# Any bytes that end with their own CRC-32 have this one.
_CRC_OF_WHOLE_DATA = 0x2144DF1C
# NumPy's limits on the shape of an array of 8-byte symbols.
_MOST_AXES, _MOST_ENTRIES = 64, 2**60 - 1


@dataclass(slots=True)
class Frame:
    """What a stream holds. A raw one has no checksum, and a length only if the caller knows it."""

    coder: str
    length: int | None
    payload: memoryview
    checksum: int | None = None
    #: Only if the symbols' shape does not follow from their model.
    shape: Shape | None = None


def write_frame(
    coder: str, length: int, payload: Sequence[Any], checksum: int, shape: Shape | None = None
) -> bytes:
    """Join the pieces of a payload inside a frame."""
    return with_crc([_header(coder, length, shape), *payload, _CRC.pack(checksum)])


def read_frame(data: Any, raw_coder: str | None = None, length: int | None = None) -> Frame:
    """Check and open a stream. With `raw_coder` it has no frame, and is taken on trust."""
    if raw_coder:
        return Frame(raw_coder, length, _as_bytes(data))
    view, shape = check_crc(data), None
    if view[0] == STACK_TAG:
        raise CorruptDataError("The data is a stack. Open it with coders.Stack(data).")
    if view[0] == _SHAPE_TAG:
        shape, view = read_list(view[1:])
    stated, payload = read_number(view[1 : -2 * CRC_BYTES])
    if view[0] not in _CODERS or not (shape is None or _is_shape_of(shape, stated)):
        raise CorruptDataError("The data is damaged: its header contradicts itself.")
    if length is not None and length != stated:
        raise other_length(stated, length)
    (checksum,) = _CRC.unpack_from(view, -2 * CRC_BYTES)
    return Frame(_CODERS[view[0]], stated, payload, checksum, shape)


def with_crc(pieces: list[Any]) -> bytes:
    """Join the pieces, and end them with the CRC of all their bytes."""
    crc = 0
    for piece in pieces:
        crc = crc32(piece, crc)
    pieces.append(_CRC.pack(crc))
    return b"".join(pieces)


def check_crc(data: Any) -> memoryview:
    """Return `data` if it is whole, and begins with one of our tags."""
    view = _as_bytes(data)
    if len(view) <= CRC_BYTES or not _FIRST_TAG <= view[0] <= STACK_TAG:
        raise CorruptDataError(
            "The data does not begin as a stream of unseen.coders does. It is cut or damaged, or "
            "was written with raw=True, by another program, or by a newer release."
        )
    if crc32(view) != _CRC_OF_WHOLE_DATA:
        raise CorruptDataError("The data is cut or damaged: its bytes do not match its checksum.")
    return view


def symbol_checksum(crc: int, fingerprints: set[int]) -> int:
    """Add the fingerprints of a stream's alphabets to the CRC of its symbols."""
    return (crc + sum(fingerprints)) % 2**32


def write_numbers(numbers: Sequence[int]) -> bytes:
    """Return one varint after another."""
    buffer, end = bytearray(MOST_BYTES * len(numbers)), 0
    for number in numbers:
        end = write_varint(buffer, end, number)
    return bytes(buffer[:end])


def read_number(view: memoryview) -> tuple[int, memoryview]:
    """Return the varint at the start of `view`, and what follows it."""
    try:
        number, end = read_varint(view[:MOST_BYTES], 0)
    except IndexError:
        raise CorruptDataError("The data is cut or damaged: a length in it has no end.") from None
    return number, view[end:]


def read_list(view: memoryview) -> tuple[tuple[int, ...], memoryview]:
    """Return the varints of which the first says how many follow, and what comes after them."""
    count, view = read_number(view)
    numbers = []
    for _ in range(count):
        number, view = read_number(view)
        numbers.append(number)
    return tuple(numbers), view


@lru_cache
def _header(coder: str, length: int, shape: Shape | None) -> bytes:
    before = b"" if shape is None else bytes([_SHAPE_TAG]) + write_numbers([len(shape), *shape])
    return before + bytes([_TAGS[coder]]) + write_numbers([length])


def _is_shape_of(shape: Shape, length: int) -> bool:
    is_possible = len(shape) <= _MOST_AXES and math.prod(filter(None, shape)) <= _MOST_ENTRIES
    return is_possible and math.prod(shape) == length


def _as_bytes(data: Any) -> memoryview:
    try:
        view = memoryview(data)
    except (TypeError, ValueError):
        raise InputError(f"Expected the encoded bytes, not a {type(data).__name__}.") from None
    if isinstance(data, bytes):
        return view
    return memoryview(view.tobytes())  # contiguous, and safe from later changes
