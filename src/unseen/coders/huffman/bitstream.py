"""Write and read the codewords of a canonical code, first bit highest.

Where a codeword starts is known only once the one before it is read. So a long message is dealt
out to several lanes, like cards, and the processor reads the lanes side by side.
"""

from typing import Any

import numpy as np

from unseen.coders.alphabet import Symbols
from unseen.coders.errors import ends_early, ends_wrongly
from unseen.coders.frame import read_number, write_numbers
from unseen.coders.huffman.canonical import NO_CODEWORD, WORD_BITS, CanonicalCode, Codebook, Lookup
from unseen.core import Bytes, InputError, Ints
from unseen.kernels import bits
from unseen.kernels.compile import inline, kernel
from unseen.kernels.records import Record, local_copy

# Four codewords of up to 14 bits fit one word.
_GROUP = 4
_LANES = 8
# In a round, each lane moves one word.
_ROUND = _GROUP * _LANES
# The reader takes half of the lanes at a time, since that many fit the registers.
_HALF = _LANES // 2
_ROUND_WORDS = np.zeros(1, [("words", np.int64, _LANES)])
# A shorter message has one lane, which saves storing the lanes' sizes.
_LEAST_SYMBOLS_FOR_LANES = 4096
_WORD_BYTES = 8


def write_codewords(symbols: Symbols, code: CanonicalCode) -> list[Any]:
    """Return the pieces of the raw bytes: the lanes' sizes, then the lanes."""
    lanes = _count_lanes(len(symbols))
    most_bits = (len(symbols) // lanes + 1) * code.longest
    if code.longest > WORD_BITS:  # then counting is cheaper than providing for the worst
        most_bits = min(most_bits, int(code.lengths[symbols].sum()))
    room = most_bits // 8 + 2 * _WORD_BYTES
    output, starts = np.empty(lanes * room, np.uint8), range(0, lanes * room, room)
    cursors = 8 * np.array(starts)
    if not _write(code.codebook(), symbols, output, cursors, np.zeros(lanes, np.int64)):
        position = int(code.lengths[symbols].argmin())
        raise no_codeword(int(symbols[position]), position)
    ends = _whole_bytes(cursors)
    pieces = [output[start:end] for start, end in zip(starts, ends, strict=True)]
    return [write_numbers([len(piece) for piece in pieces[:-1]]), *pieces]


def read_codewords(data: memoryview, length: int, code: CanonicalCode) -> Symbols:
    """Return `length` symbols. Damaged bytes are safe, but may give wrong symbols."""
    starts = [0]
    for _ in range(_count_lanes(length) - 1):
        size, data = read_number(data)
        starts.append(starts[-1] + size)
    if starts[-1] > len(data) or length > 8 * len(data):
        raise ends_early()
    lookup, cursors = code.lookup(length), 8 * np.array(starts)
    symbols = np.empty(length, lookup.symbols.dtype)
    if not _read(lookup, np.frombuffer(data, np.uint8), cursors, _ROUND_WORDS, symbols):
        raise ends_early()
    if _whole_bytes(cursors) != [*starts[1:], len(data)]:
        raise ends_wrongly()
    return symbols


def no_codeword(item: Any, position: int) -> InputError:
    return InputError(
        f"{item!r} at position {position} has no codeword. Give it a weight above 0 in the code."
    )


def _count_lanes(length: int) -> int:
    return _LANES if length >= _LEAST_SYMBOLS_FOR_LANES else 1


def _whole_bytes(cursors: Ints) -> list[int]:
    return [(cursor + 7) // 8 for cursor in cursors.tolist()]


@kernel
def _write(book: Codebook, symbols: Symbols, output: Bytes, cursors: Ints, recent: Ints) -> bool:
    """Write the symbols, and return whether all had a codeword.

    Each lane has a cursor, in bits, and its `recent` bits.
    """
    done = 0
    while done < len(symbols):
        end = min(done + _ROUND, len(symbols))
        is_round = len(cursors) == _LANES and end - done == _ROUND
        for lane in range(len(cursors)):
            if is_round:
                joined, length = _join_group(book, symbols, done + lane)
                if length <= WORD_BITS:
                    _append(joined, length, output, cursors, recent, np.uint64(lane))
                    continue
            if not _write_singly(book, symbols, done + lane, end, output, cursors, recent):
                return False
        done = end
    return True


@inline
def _join_group(book: Codebook, symbols: Symbols, first: int) -> tuple[int, int]:
    joined = length = 0
    for place in range(_GROUP):
        symbol = np.uint32(symbols[np.uint64(first + place * _LANES)])
        joined = (joined << (book.lengths[symbol] & 63)) | book.endings[symbol]
        length += book.lengths[symbol]
    return joined, length


@inline
def _write_singly(
    book: Codebook,
    symbols: Symbols,
    first: int,
    end: int,
    output: Bytes,
    cursors: Ints,
    recent: Ints,
) -> bool:
    """Write one lane's symbols from `first` to `end`, however long their codewords."""
    lane = np.uint64(first & (len(cursors) - 1))
    for index in range(first, end, len(cursors)):
        length = book.lengths[symbols[index]]
        if length == NO_CODEWORD:
            return False
        for _ in range(length - WORD_BITS):
            _append(1, 1, output, cursors, recent, lane)
        _append(book.endings[symbols[index]], min(length, WORD_BITS), output, cursors, recent, lane)
    return True


@inline
def _append(value: int, length: int, output: Bytes, cursors: Ints, recent: Ints, lane: Any) -> None:
    cursor = cursors[lane]
    recent[lane] = word = (recent[lane] << length) | value
    cursors[lane] = cursor + length
    # From the start of the unfinished byte on, with zeros after the last bit.
    bits.store_word(output, cursor >> 3, bits.swap_bytes(word << (-(length + (cursor & 7)) & 63)))


@kernel
def _read(lookup: Lookup, source: Bytes, cursors: Ints, blank: Record, symbols: Symbols) -> bool:
    """Fill `symbols`, and return whether the bits held that many."""
    words, done = local_copy(blank[0]).words, 0
    while done < len(symbols):
        for _ in range(_count_safe_rounds(source, cursors, len(symbols) - done)):
            if not _read_round(lookup, source, cursors, words, symbols, done):
                break
            done += _ROUND
        for index in range(done, min(done + _ROUND, len(symbols))):
            lane = np.uint64(index & (len(cursors) - 1))
            symbols[np.uint64(index)], length = _read_one(lookup, source, cursors[lane])
            if length == 0:
                return False
            cursors[lane] += length
        done += _ROUND
    return True


@inline
def _count_safe_rounds(source: Bytes, cursors: Ints, symbols_left: int) -> int:
    """Return how many rounds can neither run out of symbols nor read past the end."""
    if len(cursors) != _LANES:
        return 0
    furthest = 0
    for cursor in cursors:
        furthest = max(furthest, cursor)
    return min(symbols_left // _ROUND, (8 * (len(source) - _WORD_BYTES) - furthest) // WORD_BITS)


@inline
def _read_round(
    lookup: Lookup, source: Bytes, cursors: Ints, words: Ints, symbols: Symbols, first: int
) -> bool:
    """Read a group from each lane if each fits a word. If not, leave the cursors as they are."""
    _read_groups(lookup, source, cursors, words, symbols, first, 0)
    _read_groups(lookup, source, cursors, words, symbols, first, _HALF)
    for lane in range(_LANES):
        if bits.trailing_zeros(words[lane]) > WORD_BITS:
            return False
    for lane in range(_LANES):
        cursors[lane] += bits.trailing_zeros(words[lane])
    return True


@inline
def _read_groups(
    lookup: Lookup,
    source: Bytes,
    cursors: Ints,
    words: Ints,
    symbols: Symbols,
    first: int,
    low: int,
) -> None:
    for lane in range(low, low + _HALF):
        # The lowest bit is a marker: how far it moves is how many bits were used.
        words[lane] = _word_at(source, cursors[lane]) | 1
    for place in range(_GROUP):
        for lane in range(low, low + _HALF):
            symbol, length = _look_up(lookup, words[lane])
            symbols[np.uint64(first + place * _LANES + lane)] = symbol
            words[lane] <<= length & 63


@inline
def _read_one(lookup: Lookup, source: Bytes, cursor: int) -> tuple[Any, int]:
    """Return a symbol and its length, or a length of 0 if no codeword is there."""
    if (cursor >> 3) <= len(source) - _WORD_BYTES:
        symbol, length = _look_up(lookup, _word_at(source, cursor))
        if length <= WORD_BITS:
            return symbol, length
    # Walk down the tree. `node` counts from the first node of its depth, and leaves come first.
    node = shorter = 0
    for length in range(1, min(len(lookup.count_by_length), 8 * len(source) - cursor + 1)):
        place = cursor + length - 1
        node = 2 * node + ((source[place >> 3] >> (7 - (place & 7))) & 1)
        leaves = lookup.count_by_length[length]
        if node < leaves:
            return lookup.in_code_order[shorter + node], length
        node, shorter = node - leaves, shorter + leaves
    return lookup.in_code_order[0], 0


@inline
def _look_up(lookup: Lookup, word: int) -> tuple[Any, Any]:
    pattern = np.uint64(bits.shift_right(word, 64 - lookup.bits))
    return lookup.symbols[pattern], np.int64(lookup.lengths[pattern])


@inline
def _word_at(source: Bytes, cursor: int) -> int:
    return bits.swap_bytes(bits.load_word(source, cursor >> 3)) << (cursor & 7)
