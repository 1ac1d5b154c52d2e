"""Decode UTF-8 in compiled code (RFC 3629)."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from unseen.core import Bytes
from unseen.counting.table.keys import PADDING
from unseen.counting.table.tokens import padded
from unseen.kernels.bits import integer_at
from unseen.kernels.compile import inline, kernel

CODE_POINTS = 0x110000
#: What a stray byte, one that is no part of a well-formed character, is read as.
REPLACEMENT = 0xFFFD
FIRST_NON_ASCII = 0x80

_PAYLOAD_BITS = 6


@inline
def _payload(text: Bytes, place: int) -> int:
    """The low bits of a continuation byte. Any other byte gives 64 or more."""
    return integer_at(text, place) ^ 0x80


@inline
def decode_char(text: Bytes, place: int) -> tuple[int, int]:
    """Return the code point at `place` in padded text, and its size in bytes."""
    lead = integer_at(text, place)
    if lead < FIRST_NON_ASCII:
        return lead, 1
    payloads = code = _payload(text, place + 1)
    if lead < 0xE0:
        code, size = (lead & 0x1F) << 6 | code, 2
        is_legal = lead >= 0xC2
    else:
        third = _payload(text, place + 2)
        payloads, code = payloads | third, code << 6 | third
        if lead < 0xF0:
            code, size = (lead & 0x0F) << 12 | code, 3
            is_legal = code >= 0x800 and not 0xD800 <= code <= 0xDFFF
        else:
            fourth = _payload(text, place + 3)
            payloads, code, size = payloads | fourth, (lead & 0x0F) << 18 | code << 6 | fourth, 4
            is_legal = 0x10000 <= code < CODE_POINTS
    return (code, size) if is_legal and payloads < 1 << _PAYLOAD_BITS else (REPLACEMENT, 1)


@inline
def is_stray(code: int, size: int) -> bool:
    return (code == REPLACEMENT) & (size == 1)


def is_continuation(byte: Any) -> Any:
    """Whether a byte, or each of an array, lies inside a character."""
    return byte & 0xC0 == 0x80


def code_points(chunk: bytes) -> NDArray[np.uint32]:
    """Decode a chunk into an array."""
    codes = np.empty(len(chunk), np.uint32)
    return codes[: _decode(padded(chunk), codes)]


@kernel
def _decode(text: Bytes, codes: NDArray[np.uint32]) -> int:
    place = found = 0
    while place < len(text) - PADDING:
        codes[np.uint64(found)], size = decode_char(text, place)
        place += size
        found += 1
    return found
