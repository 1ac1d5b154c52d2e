"""The step of a stack of symbols (Duda 2013), as a pair of channels.

The stack is one long number: bytes, with a `head` on top of them. Pushing a symbol that owns `size`
of `total` points from `start` on maps

    head  ->  (head // size) * total + start + head % size,

so the head grows by the symbol's information, and its low bits name the symbol. Just enough bytes
first leave the head to keep it in [2^55, 2^63). Every total is a power of two, and each of its
points has an owner. So pushing and popping undo each other in either order, on any bytes.

The low bits are stored turned by an amount that depends on the distribution and on the high bits.
Without that, a pop would land on the point that the last push chose, even under another model. A
latent variable would then stay near the one before, and bits-back coding could lose 10% or more.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders.channel import decoding, identify, narrow, peek, uses_every_point
from unseen.coders.range.channel import WORD_BYTES, shift_in
from unseen.core import Bytes
from unseen.kernels import bits, wrapping
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.records import Record

HEAD_BITS = 63
LEAST_HEAD = 1 << (HEAD_BITS - 8)
BLANK_STATE = np.zeros(1, [(name, np.int64) for name in ("head", "top", "multiplier", "refused")])
_WHOLE_BYTES = 0b111000


class StackWriter(NamedTuple):
    """The channel that pushes. `stored` has room for a word above `state.top`."""

    state: Record
    stored: Bytes


class StackReader(NamedTuple):
    """The channel that pops. The first word of `stored` is the floor, which repeats for ever."""

    state: Record
    stored: Bytes


@implements(narrow, StackWriter)
def _push_interval(writer: StackWriter, start: int, size: int, total: int) -> None:
    state, total_bits = writer.state, bits.trailing_zeros(total)
    quotient = bits.unsigned_divide(state.head, size)
    excess = (64 - bits.leading_zeros(quotient)) + total_bits - HEAD_BITS
    shift = (excess + 7) & _WHOLE_BYTES
    # Storing the whole head, however many of its bytes leave, needs no branch.
    bits.store_word(writer.stored, state.top, state.head)
    state.top += shift >> 3
    high = quotient >> shift
    point = start + ((state.head >> shift) - high * size)
    state.head = (high << total_bits) | ((point + _turn(state, high, total)) & (total - 1))


@implements(narrow, StackReader)
def _pop_interval(reader: StackReader, start: int, size: int, total: int) -> None:
    state = reader.state
    head = (state.head >> bits.trailing_zeros(total)) * size + (peek(reader, total) - start)
    shift = (bits.leading_zeros(head) - (64 - HEAD_BITS)) & _WHOLE_BYTES
    state.head = shift_in(head, bits.load_word(reader.stored, state.top - WORD_BYTES), shift)
    state.top = max(state.top - (shift >> 3), WORD_BYTES)


@implements(peek, StackReader)
def _read_point(reader: StackReader, total: int) -> int:
    head = reader.state.head
    return (head - _turn(reader.state, head >> bits.trailing_zeros(total), total)) & (total - 1)


@implements(identify, StackReader)
@implements(identify, StackWriter)
def _choose_multiplier(channel: StackReader | StackWriter, key: int) -> None:
    channel.state.multiplier = wrapping.multiply(key ^ bits.shift_right(key, 32), wrapping.GOLDEN)


@inline
def _turn(state: Record, high: int, total: int) -> int:
    return bits.multiply_high(wrapping.multiply(high, state.multiplier), total)


@implements(decoding, StackReader)
@implements(uses_every_point, StackReader)
@implements(uses_every_point, StackWriter)
def _always(channel: StackReader | StackWriter) -> bool:
    return True
