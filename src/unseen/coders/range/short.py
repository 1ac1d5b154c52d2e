"""A short message under one distribution, in one call of compiled code.

Setting up a coder takes ten times as long as coding a hundred symbols. These functions run the same
steps without one. They return None for anything unusual, which the general way then explains.
"""

from typing import Any

import numpy as np
from zlib_ng.zlib_ng import crc32

from unseen.coders.alphabet import SYMBOL_TYPES, Symbols
from unseen.coders.channel import code_symbol
from unseen.coders.frame import read_frame, write_frame
from unseen.coders.models.fixed import MOST_BYTES_A_SYMBOL, FixedModel
from unseen.coders.range import channel
from unseen.coders.range.channel import FIRST_REGISTERS, SPARE_BYTES, WORD_BYTES, ZERO_WORD
from unseen.kernels import bits
from unseen.kernels.binding import step_kernel
from unseen.kernels.records import local_copy

#: From here on rANS repays its set-up, in which it works out a step for each symbol.
LONG_MESSAGE = 1024
_NO_END = 0


def is_plain(model: Any) -> bool:
    return isinstance(model, FixedModel) and not (model.shape or model.alphabet.has_labels)


def encode_short(symbols: Any, model: FixedModel, raw: bool) -> bytes | None:
    if type(symbols) is not np.ndarray or symbols.ndim != 1 or symbols.dtype not in SYMBOL_TYPES:
        return None
    length, alphabet = len(symbols), model.alphabet
    if length >= LONG_MESSAGE:
        return None
    width = alphabet.dtype.itemsize
    packed = bytearray(length * width + WORD_BYTES)
    output = bytearray(SPARE_BYTES + length * MOST_BYTES_A_SYMBOL + 2 * WORD_BYTES)
    end = _encode[model.kind, symbols.dtype](
        model.tables, symbols.ravel(), alphabet.low, alphabet.high, width, packed, output
    )
    if end == _NO_END:
        return None
    if raw:
        return bytes(output[SPARE_BYTES:end])
    return write_frame("range", length, [output[SPARE_BYTES:end]], crc32(packed[:-WORD_BYTES]))


def decode_short(data: Any, model: FixedModel, length: Any, raw: bool) -> Symbols | None:
    is_short = type(data) is bytes and len(data) < LONG_MESSAGE * MOST_BYTES_A_SYMBOL
    if not (is_short and (length is None or type(length) is int)):
        return None
    frame = read_frame(data, "range" if raw else None, length)
    length = frame.length
    if frame.coder != "range" or frame.shape or length is None or not 0 <= length < LONG_MESSAGE:
        return None
    symbols, source = np.empty(length, model.alphabet.dtype), b"".join([frame.payload, ZERO_WORD])
    model.spread_over((length,), length)
    is_right = _decode[model.kind](model.tables, source, symbols)
    return symbols if is_right and frame.checksum in (None, crc32(symbols)) else None


@step_kernel
def _encode(
    tables: Any, symbols: Symbols, low: int, high: int, width: int, packed: Any, output: Any
) -> int:
    """Also pack the symbols to `width` bytes each, for the checksum. Return the output's end."""
    state = channel.open_state(FIRST_REGISTERS, local_copy(channel.BLANK_STATE[0]))
    writer = channel.RangeWriter(state, output)
    for index in range(len(symbols)):
        symbol = bits.integer_at(symbols, index)
        if not low <= symbol <= high:
            return _NO_END
        bits.store_word(packed, index * width, symbol)
        code_symbol(tables, writer, symbol)
    return channel.write_end(writer)


@step_kernel
def _decode(tables: Any, source: Any, symbols: Symbols) -> bool:
    state = channel.open_state(channel.first_read(source), local_copy(channel.BLANK_STATE[0]))
    for index in range(len(symbols)):
        symbols[index] = code_symbol(tables, channel.RangeReader(state, source), 0)
    return channel.is_at_end(channel.close_state(state), source)
