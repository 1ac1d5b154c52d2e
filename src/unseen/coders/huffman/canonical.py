"""The canonical prefix code for given lengths, and its tables.

Codewords count upwards from all zeros: shorter ones first, and equally long ones by symbol.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders.alphabet import Symbols, integers
from unseen.core import Bytes, Ints
from unseen.kernels.compile import inline, kernel

#: The most bits that one unaligned word holds, wherever in a byte they begin.
WORD_BITS = 56
#: The length of a symbol that has no codeword, or of a codeword too long for the lookup table.
#: It is above `WORD_BITS`, so the one test for a full word finds these too.
NO_CODEWORD = 1 << 32
NOT_LISTED = 63

_MOST_LOOKUP_BITS = 20


class Codebook(NamedTuple):
    """Each symbol's codeword. Of a longer one only the last word is held; the rest is ones."""

    endings: Ints
    lengths: Ints


class Lookup(NamedTuple):
    """The symbol and length that each pattern of `bits` bits begins with, and the whole code."""

    symbols: Symbols
    lengths: Bytes
    bits: int
    in_code_order: Symbols
    count_by_length: Ints


class CanonicalCode:
    """`lengths` has 0 for a symbol without a codeword, and is complete or holds a single 1."""

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        unused = len(lengths) - np.count_nonzero(lengths)
        self._order = lengths.argsort(kind="stable")[unused:]
        self._counts = np.bincount(lengths[self._order])
        self.longest = len(self._counts) - 1

    def codebook(self) -> Codebook:
        book = Codebook(*np.empty((2, len(self.lengths)), np.int64))
        _assign_codewords(self._order, self._counts, book.endings, book.lengths)
        return book

    def codewords(self) -> list[str]:
        """Return the codeword of each symbol that has one."""
        endings = self.codebook().endings.tolist()
        return [
            format(ending, f"0{min(length, WORD_BITS)}b").rjust(length, "1")
            for ending, length in zip(endings, self.lengths.tolist(), strict=True)
            if length
        ]

    def lookup(self, searches: int) -> Lookup:
        """Return a table as large as pays off over this many searches."""
        bits = min(self.longest, searches.bit_length() + 1, _MOST_LOOKUP_BITS)
        in_code_order = self._order.astype(integers(len(self.lengths)).dtype)
        symbols, lengths = np.empty(1 << bits, in_code_order.dtype), np.empty(1 << bits, np.uint8)
        _list_patterns(in_code_order, self._counts[: bits + 1], symbols, lengths)
        return Lookup(symbols, lengths, bits, in_code_order, self._counts)


@kernel
def _assign_codewords(order: Ints, count_by_length: Ints, endings: Ints, lengths: Ints) -> None:
    for symbol in range(len(lengths)):
        endings[symbol], lengths[symbol] = 0, NO_CODEWORD
    # At each depth the tree's nodes are the last patterns of that length, and its leaves are the
    # first of those nodes. Counting back from the end keeps every number small.
    nodes, done = 1, 0
    for length, count in enumerate(count_by_length):
        for leaf in range(count):
            symbol = order[done + leaf]
            endings[symbol] = (leaf - nodes) & ((1 << min(length, WORD_BITS)) - 1)
            lengths[symbol] = length
        nodes, done = 2 * (nodes - count), done + count


@kernel
def _list_patterns(order: Symbols, count_by_length: Ints, symbols: Symbols, lengths: Bytes) -> None:
    filled = done = 0
    for length, count in enumerate(count_by_length):
        patterns = len(symbols) >> length
        for symbol in order[done : done + count]:
            _fill(symbols[filled : filled + patterns], symbol)
            _fill(lengths[filled : filled + patterns], length)
            filled += patterns
        done += count
    _fill(symbols[filled:], 0)
    _fill(lengths[filled:], NOT_LISTED)


@inline
def _fill(array: Symbols, value: int) -> None:
    for index in range(len(array)):
        array[index] = value
