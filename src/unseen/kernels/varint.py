"""Numbers in as few bytes as they need (unsigned LEB128), from Python or from compiled code.

Each byte holds 7 bits, lowest first, and its top bit says that more follow.
"""

from typing import Any

from unseen.kernels.bits import leading_zeros
from unseen.kernels.compile import inline

_DIGIT_BITS = 7
#: Enough for any number below 2^63.
MOST_BYTES = 9
_MORE = 1 << _DIGIT_BITS


@inline
def write_varint(buffer: Any, place: int, number: int) -> int:
    """Write `number` from `place` on, and return the place after it."""
    while number >= _MORE:
        buffer[place] = (number & (_MORE - 1)) | _MORE
        place, number = place + 1, number >> _DIGIT_BITS
    buffer[place] = number
    return place + 1


@inline
def read_varint(buffer: Any, place: int) -> tuple[int, int]:
    """Return the number that starts at `place`, and the place after it."""
    number = shift = 0
    while buffer[place] >= _MORE:
        number |= (buffer[place] & (_MORE - 1)) << shift
        place, shift = place + 1, shift + _DIGIT_BITS
    return number | ((buffer[place] & (_MORE - 1)) << shift), place + 1


@inline
def varint_size(number: int) -> int:
    """Return the bytes that `write_varint` takes. It is for compiled code only."""
    return (63 - leading_zeros(number | 1)) // _DIGIT_BITS + 1
