"""Range asymmetric numeral systems (Duda 2013), for a whole message and one distribution.

A state is a number. Coding a symbol that owns `size` of the 2^32 points from `start` on maps

    state  ->  (state // size) * 2^32 + start + state % size,

so the state grows by the symbol's information, and its low 32 bits name the symbol. Before that,
16-bit words are moved from it to a stack, to keep it in [2^46, 2^62). Decoding undoes the steps,
last first, so the encoder works backwards. Four states take turns, to let their steps overlap.
"""

import struct
from typing import Any

import numpy as np

from unseen.coders.alphabet import Symbols
from unseen.coders.errors import ends_early, ends_wrongly
from unseen.coders.model import Session
from unseen.coders.models.cdf import Cdf, find_owner, interval
from unseen.coders.models.frequencies import TOTAL, TOTAL_BITS
from unseen.coders.range.channel import shift_in
from unseen.core import Bytes, Ints
from unseen.kernels import bits, wrapping
from unseen.kernels.binding import KernelByKind
from unseen.kernels.compile import inline
from unseen.kernels.records import Record

_WORD_BITS = 16
_WORD_BYTES = 2
# Two bits of 64 are left free: `_push` counts words in them.
_STATE_BITS = 62
_LEAST_STATE = 1 << (_STATE_BITS - _WORD_BITS)
_STATE_BYTES = 8
_STATES = struct.Struct("<4q")
_STACK_BOTTOM = _STATES.size
# The steps of a large alphabet overflow the cache, so they are fetched this many symbols early.
_LOOK_AHEAD = 32

#: What the encoder needs for one symbol, worked out in advance.
_STEP = np.dtype(
    [
        ("excess", np.int64),  # added to a state, it leaves the number of words to move on top
        ("reciprocal", np.int64),  # with `shift`, it divides by the size
        ("start", np.int64),
        ("others", np.uint32),  # 2^32 - size
        ("shift", np.uint32),
    ]
)


def encode_ans(symbols: Symbols, session: Session) -> list[Any]:
    """Return the raw bytes of symbols that lie in the alphabet: the states, then the stack."""
    cdf, _ = session.reserve(len(symbols))
    steps = np.empty(session.alphabet.size, _STEP)
    most_bytes = _plan_steps[session.kind](cdf, steps) * _WORD_BYTES * len(symbols)
    output = np.empty(_STACK_BOTTOM + most_bytes + _STATE_BYTES, np.uint8)
    return [output[: _encode[symbols.dtype](steps, symbols, output)]]


class AnsDecoder:
    """Turns raw bytes back into symbols. Damaged bytes are safe, but may give wrong symbols."""

    def __init__(self, data: bytes | memoryview) -> None:
        if len(data) < _STATES.size:
            raise ends_early()
        self._source = np.frombuffer(data, np.uint8)
        self._states = np.array(_STATES.unpack_from(data))
        self._top = len(data)

    def decode(self, symbols: Symbols, session: Session) -> None:
        """Fill `symbols`; raise `CorruptDataError` if the bytes run out."""
        cdf, _ = session.reserve(len(symbols))
        self._top = _decode[session.kind](cdf, self._states, self._source, self._top, symbols)
        if self._top < _STACK_BOTTOM:
            raise ends_early()

    def finish(self) -> None:
        """Raise `CorruptDataError` unless the decoder is back where the encoder began."""
        if self._top != _STACK_BOTTOM or set(self._states.tolist()) != {_LEAST_STATE}:
            raise ends_wrongly()


@KernelByKind
def _plan_steps(cdf: Cdf, steps: Record) -> int:
    """Fill in `steps`, and return the most words that any symbol moves."""
    most_words = 1
    for symbol in range(len(steps)):
        start, size = interval(cdf, symbol)
        # The state must get below size * 2^30. That takes `words` words, or one fewer if it is
        # below `limit`.
        words = 1 if size >= (1 << _WORD_BITS) else 2
        limit = size << (_STATE_BITS - TOTAL_BITS + _WORD_BITS * (words - 1))
        step = steps[symbol]
        step.excess = wrapping.subtract(words << _STATE_BITS, limit)
        step.start, step.others = start, TOTAL - size
        if size > 1:
            step.reciprocal, step.shift = _reciprocal(size)
        else:  # the largest reciprocal gives a quotient that is 1 too small
            step.reciprocal, step.shift, step.start = -1, 0, start + step.others
        most_words = max(most_words, words)
    return most_words


@inline
def _reciprocal(size: int) -> tuple[int, int]:
    """Return ``ceil(2^(64 + shift) / size)`` and the largest shift for which that fits a word.

    Multiplying by it divides any number below 2^63 exactly (Granlund and Montgomery 1994).
    """
    shift = 63 - bits.leading_zeros(size - 1)
    high = bits.unsigned_divide(TOTAL << shift, size)
    remainder = wrapping.subtract(TOTAL << shift, wrapping.multiply(high, size))
    return (high << 32) | bits.unsigned_divide((remainder << 32) | (size - 1), size), shift


@KernelByKind
def _encode(steps: Record, symbols: Symbols, output: Bytes) -> int:
    """Fill `output`, and return how far."""
    top = _STACK_BOTTOM
    first = second = third = fourth = _LEAST_STATE
    for index in range(len(symbols) - 1, -1, -1):
        if symbols.itemsize > 1 and index >= _LOOK_AHEAD:
            bits.prefetch(steps, symbols[np.uint64(index - _LOOK_AHEAD)])
        state, top = _push(fourth, steps[np.uint32(symbols[np.uint64(index)])], output, top)
        first, second, third, fourth = state, first, second, third
    for lane, state in enumerate((first, second, third, fourth)):
        bits.store_word(output, lane * _STATE_BYTES, state)
    return top


@inline
def _push(state: int, step: Record, output: Bytes, top: int) -> tuple[int, int]:
    words = bits.shift_right(wrapping.add(state, step.excess), _STATE_BITS)
    # Storing the whole state, however many words count, needs no branch.
    bits.store_word(output, top, state)
    state >>= words * _WORD_BITS
    quotient = bits.shift_right(bits.multiply_high(state, step.reciprocal), step.shift)
    return state + step.start + quotient * step.others, top + words * _WORD_BYTES


@KernelByKind
def _decode(cdf: Cdf, states: Ints, source: Bytes, top: int, symbols: Symbols) -> int:
    """Fill `symbols` unless the stack runs out, and return its new top."""
    first, second, third, fourth = states[0], states[1], states[2], states[3]
    for index in range(len(symbols)):
        if top < _STACK_BOTTOM:
            break
        symbols[index], state, top = _pop(first, cdf, source, top)
        first, second, third, fourth = second, third, fourth, state
    states[0], states[1], states[2], states[3] = first, second, third, fourth
    return top


@inline
def _pop(state: int, cdf: Cdf, source: Bytes, top: int) -> tuple[Any, int, int]:
    point = state & (TOTAL - 1)
    symbol = find_owner(cdf, point)
    start, size = interval(cdf, symbol)
    state = wrapping.add((state >> TOTAL_BITS) * size, point - start)  # damage may overflow it
    missing = (bits.leading_zeros(state) - (64 - _STATE_BITS)) & (64 - _WORD_BITS)
    state = shift_in(state, bits.load_word(source, top - _STATE_BYTES), missing)
    return symbol, state, top - (missing >> 3)
