"""A filter for x86 machine code, which makes its addresses repeat.

An instruction names its target by the distance to it, so two calls of one function look nothing
alike. The filter adds each operand's own position to it, and puts its high bytes first.
"""

import numpy as np

from unseen.core import Bytes
from unseen.kernels.compile import inline, kernel

_CALL, _JUMP = 0xE8, 0xE9
# These name a target if the next byte has the mode "relative to the next instruction".
_STORE, _LOAD, _LOAD_ADDRESS = 0x89, 0x8B, 0x8D
_MODE_MASK, _RELATIVE_MODE = 0xC7, 0x05
_OPERAND_BYTES = 4
_LONGEST_INSTRUCTION = 2 + _OPERAND_BYTES
# Only distances below 2^24 either way are changed. Their last byte is 0 or 255, and stays so.
_NEAR_BITS = 24
# The filter is used if it makes a target repeat once in so many bytes. Programs do in 100.
_BYTES_A_REPEAT = 4096
# Programs have fewer in a block. The limit bounds memory on other data.
_SAMPLED_CALLS = 1 << 20


def undo(data: Bytes) -> None:
    """Reverse `applied`, in place."""
    _convert(data, False)


def applied(data: Bytes) -> Bytes:
    """Return a filtered copy."""
    filtered = data.copy()
    _convert(filtered, True)
    return filtered


def helps(data: Bytes) -> bool:
    """Whether there are calls, and their targets repeat more than their distances do."""
    operands = np.flatnonzero(data[: -_OPERAND_BYTES - 1] == _CALL)[:_SAMPLED_CALLS] + 1
    words = data[operands[:, np.newaxis] + np.arange(_OPERAND_BYTES)].view("<i4").ravel()
    near = np.isin(words >> _NEAR_BITS, (-1, 0))
    distances, targets = words[near], words[near] + operands[near]
    return _distinct(distances) - _distinct(targets) > len(data) // _BYTES_A_REPEAT


def _distinct(values: np.ndarray) -> int:
    return len(np.unique(values))


@kernel
def _convert(data: Bytes, forward: bool) -> None:
    position = 0
    while position + _LONGEST_INSTRUCTION <= len(data):
        opcode_bytes = _opcode_bytes(data[position], data[position + 1])
        if not opcode_bytes:
            position += 1
            continue
        position += opcode_bytes
        if data[position + 3] == 0 or data[position + 3] == 0xFF:
            _convert_operand(data, position, forward)
        # Changed or not, an operand is never read as an opcode, so both ways find the same ones.
        position += _OPERAND_BYTES


@inline
def _opcode_bytes(first: int, second: int) -> int:
    """Return the length of an opcode that has a relative operand, or else 0."""
    if first in (_CALL, _JUMP):
        return 1
    has_mode = first in (_STORE, _LOAD, _LOAD_ADDRESS)
    return 2 if has_mode and (second & _MODE_MASK) == _RELATIVE_MODE else 0


@inline
def _convert_operand(data: Bytes, start: int, forward: bool) -> None:
    """Turn a little-endian distance into a big-endian target, or back; both have 25 bits."""
    read_low, write_low = (start, start + 2) if forward else (start + 2, start)
    value = (
        (data[start + 3] << 24) | (data[write_low] << 16) | (data[start + 1] << 8) | data[read_low]
    )
    value += start if forward else -start
    data[write_low], data[start + 1], data[read_low] = value, value >> 8, value >> 16
    data[start + 3] = -((value >> _NEAR_BITS) & 1)
