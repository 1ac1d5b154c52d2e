"""Run models through the range coder. The bytes are raw: no length and no checksum."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from unseen.coders.alphabet import Symbols
from unseen.coders.channel import MAX_STEPS, SCOUTED, code_symbol, scout, tables_at
from unseen.coders.errors import ends_early, ends_wrongly
from unseen.coders.model import Session, batches
from unseen.coders.models.frequencies import invalid_row, next_row
from unseen.coders.range.channel import (
    BLANK_STATE,
    FIRST_REGISTERS,
    FULL_WIDTH,
    SPARE_BYTES,
    WORD_BYTES,
    ZERO_WORD,
    RangeReader,
    RangeWriter,
    Registers,
    close_state,
    first_read,
    is_at_end,
    open_state,
    write_end,
)
from unseen.core import Bytes
from unseen.kernels.binding import KernelByKind, step_kernel
from unseen.kernels.records import local_copy

_SYMBOL_ROOM = MAX_STEPS * WORD_BYTES
_WORD = 1 << 64


class RangeEncoder:
    """Turns symbols into bytes, for one session after another."""

    def __init__(self) -> None:
        self._registers: Registers = FIRST_REGISTERS
        self._output = np.empty(2 * _SYMBOL_ROOM, np.uint8)
        self._output[0] = 0
        # From here on the next symbol may not fit.
        self._limit = _SYMBOL_ROOM

    @property
    def bits(self) -> float:
        """The information in the symbols so far."""
        _, width, position = self._registers
        return 8 * (position - SPARE_BYTES) + math.log2((FULL_WIDTH % _WORD) / (width % _WORD))

    def encode(self, symbols: Symbols, session: Session) -> None:
        """Append a vector of symbols that the session's alphabet has checked."""
        if not session.is_compiled:
            self._encode_by_rows(symbols, session)
            return
        for tables, span in batches(session, len(symbols)):
            done = span.start
            while done < span.stop:
                if self._registers[-1] >= self._limit:
                    self._grow()
                self._registers, done, refused = _encode[session.kind](
                    tables, self._registers, self._output, symbols, span.start, done, span.stop
                )
                if refused:
                    raise session.refusal()

    def encode_one(self, symbol: int, tables: Any, kind: Hashable) -> bool:
        """Append a symbol of the alphabet, and return whether its tables were fit to code it."""
        if self._registers[-1] >= self._limit:
            self._grow()
        self._registers, refused = _encode_one[kind](tables, self._registers, self._output, symbol)
        return not refused

    def finish(self) -> bytes:
        """Return the bytes, at most one more than the information in the symbols."""
        # On a copy, so that more symbols may follow.
        output = self._output[: self._registers[-1] + WORD_BYTES].copy()
        return output[SPARE_BYTES : _finish[bytes](self._registers, output)].tobytes()

    def _encode_by_rows(self, symbols: Symbols, state: Any) -> None:
        for symbol in symbols.tolist():
            row = next_row(state)
            if not self.encode_one(symbol, row, row.dtype):
                raise invalid_row(row, f" at position {state.position}")
            state.advance(symbol)

    def _grow(self) -> None:
        full, self._output = self._output, np.empty(4 * len(self._output), np.uint8)
        self._output[: len(full)] = full
        self._limit = len(self._output) - _SYMBOL_ROOM


class RangeDecoder:
    """Turns bytes back into symbols. Damaged bytes are safe, but may give wrong symbols."""

    def __init__(self, data: bytes | memoryview) -> None:
        self._source = b"".join([data, ZERO_WORD])
        self._registers: Registers = _start[bytes](self._source)

    def decode(self, symbols: Symbols, session: Session) -> None:
        """Fill a vector of the alphabet's type; raise `CorruptDataError` if the bytes run out."""
        if not session.is_compiled:
            self._decode_by_rows(symbols, session)
            return
        for tables, span in batches(session, len(symbols)):
            self._registers, refused = _decode[session.kind](
                tables, self._registers, self._source, symbols, span.start, span.stop
            )
            if refused:
                raise session.refusal()
            if self._registers[-1] >= len(self._source):
                raise ends_early()

    def decode_one(self, tables: Any, kind: Hashable) -> int | None:
        """Return the next symbol, or None if its tables are not fit to code it."""
        self._registers, symbol, refused = _decode_one[kind](tables, self._registers, self._source)
        if self._registers[-1] >= len(self._source):
            raise ends_early()
        return None if refused else symbol

    def finish(self) -> None:
        """Raise `CorruptDataError` unless the bytes are exactly those that encode the symbols."""
        if not is_at_end(self._registers, self._source):
            raise ends_wrongly()

    def _decode_by_rows(self, symbols: Symbols, state: Any) -> None:
        for index in range(len(symbols)):
            row = next_row(state)
            if (symbol := self.decode_one(row, row.dtype)) is None:
                raise invalid_row(row, f" at position {state.position}")
            symbols[index] = symbol
            state.advance(symbol)


@KernelByKind
def _encode(
    tables: Any,
    registers: Registers,
    output: Bytes,
    symbols: Symbols,
    first: int,
    done: int,
    stop: int,
) -> tuple[Registers, int, int]:
    """Go on with the batch from `first` to `stop` while there is room; return how far it got."""
    state = open_state(registers, local_copy(BLANK_STATE[0]))
    while done < stop and state.position < len(output) - _SYMBOL_ROOM:
        if done % SCOUTED == 0:
            scout(tables, symbols[done:])
        symbol: Any = np.int64(symbols[np.uint64(done)])
        code_symbol(tables_at(tables, done - first), RangeWriter(state, output), symbol)
        done += 1
    return close_state(state), done, state.refused


@step_kernel
def _encode_one(
    tables: Any, registers: Registers, output: Bytes, symbol: int
) -> tuple[Registers, int]:
    state = open_state(registers, local_copy(BLANK_STATE[0]))
    code_symbol(tables, RangeWriter(state, output), symbol)
    return close_state(state), state.refused


@step_kernel
def _finish(registers: Registers, output: Bytes) -> int:
    return write_end(RangeWriter(open_state(registers, local_copy(BLANK_STATE[0])), output))


_start = step_kernel(first_read)


@KernelByKind
def _decode(
    tables: Any, registers: Registers, source: Any, symbols: Symbols, first: int, stop: int
) -> tuple[Registers, int]:
    state = open_state(registers, local_copy(BLANK_STATE[0]))
    reader = RangeReader(state, source)
    for index in range(stop - first):
        symbols[np.uint64(first + index)] = code_symbol(tables_at(tables, index), reader, 0)
    return close_state(state), state.refused


@step_kernel
def _decode_one(tables: Any, registers: Registers, source: Any) -> tuple[Registers, int, int]:
    state = open_state(registers, local_copy(BLANK_STATE[0]))
    symbol = code_symbol(tables, RangeReader(state, source), 0)
    return close_state(state), symbol, state.refused
