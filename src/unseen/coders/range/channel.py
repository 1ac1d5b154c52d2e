"""The range coder's step (Martin 1979), as a pair of channels.

The output is one long binary fraction. The encoder keeps the interval ``[low, low + width)`` of
fractions that would decode to the symbols so far, in units of the eighth byte not yet written.
Each decision narrows it. Whenever the width leaves a top byte empty, the top byte of `low` is
written and both are scaled up. So the width never falls below 2^56, and rounding costs next to
nothing. All words are unsigned, though held in int64.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from unseen.coders.channel import MAX_TOTAL, decoding, narrow, peek, peek_below, refuse
from unseen.core import Bytes
from unseen.kernels import bits, wrapping
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.records import Record

WORD_BYTES, SPARE_BYTES = 8, 1
ZERO_WORD = bytes(WORD_BYTES)
#: 2^64 - 1.
FULL_WIDTH = -1
LEAST_WIDTH = 1 << 56

#: The decoder needs only how far the stream's fraction lies above the encoder's `low`, and keeps
#: that offset in the same field.
BLANK_STATE = np.zeros(1, [(name, np.int64) for name in ("low", "width", "position", "refused")])
#: The first three fields, as Python holds them between calls.
Registers: TypeAlias = tuple[int, int, int]
FIRST_REGISTERS = 0, FULL_WIDTH, SPARE_BYTES


class RangeWriter(NamedTuple):
    """The encoding channel. `output` starts with a spare byte, where a carry of 0 can land."""

    state: Record
    output: Bytes


class RangeReader(NamedTuple):
    """The decoding channel. `source` ends with a word of zeros, which repeats for ever."""

    state: Record
    source: Bytes


@inline
def open_state(registers: Registers, state: Record) -> Record:
    state.low, state.width, state.position = registers
    return state


@inline
def close_state(state: Record) -> Registers:
    return state.low, state.width, state.position


@inline
def write_end(writer: RangeWriter) -> int:
    """Write the one byte that, with zeros after it, lies in the interval. Return the end."""
    _raise_low(writer, LEAST_WIDTH - 1)
    bits.store_word(writer.output, writer.state.position, bits.swap_bytes(writer.state.low))
    return writer.state.position + 1


@inline
def first_read(source: Any) -> Registers:
    return bits.swap_bytes(bits.load_word(source, 0)), FULL_WIDTH, WORD_BYTES


@inline
def is_at_end(registers: Registers, source: Any) -> bool:
    """Whether the source is exactly what an encoder writes for the decisions read so far."""
    offset, _, position = registers
    return position == len(source) - 1 and 0 <= offset < LEAST_WIDTH


@implements(narrow, RangeWriter)
def _write_interval(writer: RangeWriter, start: int, size: int, total: int) -> None:
    if total > MAX_TOTAL:
        refuse(writer)
        return
    state = writer.state
    unit = _unit(state, total)
    _raise_low(writer, wrapping.multiply(unit, start))
    width = wrapping.multiply(unit, size)
    shift = _empty_bits(width)
    # Storing the whole word, settled or not, needs no branch.
    bits.store_word(writer.output, state.position, bits.swap_bytes(state.low))
    state.position += shift >> 3
    state.low <<= shift
    state.width = width << shift


@inline
def _raise_low(writer: RangeWriter, amount: int) -> None:
    """Add to `low`, and carry into the bytes already written."""
    state, output = writer
    state.low = wrapping.add(state.low, amount)
    place = state.position - 1
    carried = output[np.uint64(place)] + np.int64(bits.unsigned_less(state.low, amount))
    output[np.uint64(place)] = carried
    while carried > 0xFF:
        place -= 1
        carried = output[place] + 1
        output[place] = carried


@implements(narrow, RangeReader)
def _read_interval(reader: RangeReader, start: int, size: int, total: int) -> None:
    if total > MAX_TOTAL:
        refuse(reader)
        return
    state, source = reader
    unit = _unit(state, total)
    width = wrapping.multiply(unit, size)
    shift = _empty_bits(width)
    ahead = bits.swap_bytes(bits.load_word(source, min(state.position, len(source) - WORD_BYTES)))
    state.position += shift >> 3
    offset = wrapping.subtract(state.low, wrapping.multiply(unit, start))
    state.low = shift_in(offset, ahead, shift)
    state.width = width << shift


@implements(decoding, RangeReader)
def _is_decoding(reader: RangeReader) -> bool:
    return True


@implements(peek, RangeReader)
def _read_point(reader: RangeReader, total: int) -> int:
    unit = _unit(reader.state, min(total, MAX_TOTAL))
    # Only a damaged stream points past the total.
    return min(bits.unsigned_divide(reader.state.low, unit), total - 1)


@implements(peek_below, RangeReader)
def _is_point_below(reader: RangeReader, bound: int, total: int) -> bool:
    unit = _unit(reader.state, total)
    return bits.unsigned_less(reader.state.low, wrapping.multiply(unit, bound))


@inline
def _unit(state: Record, total: int) -> int:
    """Return the width of one point."""
    return bits.unsigned_divide(state.width, total)


@inline
def shift_in(word: int, incoming: int, count: int) -> int:
    """Shift `word` left by 0 to 63 bits, and fill the gap from the top of `incoming`."""
    # Two shifts, because one by 64 is undefined.
    return (word << count) | bits.shift_right(bits.shift_right(incoming, 1), 63 - count)


@inline
def _empty_bits(width: int) -> int:
    """Count the leading zeros that make up whole bytes."""
    return bits.leading_zeros(width) & 56
