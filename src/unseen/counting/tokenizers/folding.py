"""Rewrite text so that equal words have equal bytes, and each separator but a newline is a zero.

ASCII is folded a block at a time. Other characters are looked up in a table that Python fills
from the Unicode database, a page at a time, as the text needs them.
"""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from unseen.core import Bytes, Ints
from unseen.counting.table.keys import PADDING
from unseen.counting.table.tokens import NEWLINE, padded
from unseen.counting.tokenizers.edges import APOSTROPHE, BLOCK
from unseen.counting.tokenizers.utf8 import CODE_POINTS, FIRST_NON_ASCII, decode_char, is_stray
from unseen.kernels import vectors
from unseen.kernels.bits import leading_zeros, store_word, trailing_zeros
from unseen.kernels.compile import inline, kernel

_APOSTROPHES = "'’"
# A mark, but one that only strikes symbols through: it is how "≠" decomposes.
_SOLIDUS_OVERLAY = "\u0338"

_PAGE = 128
# Folding makes a character at most this many times as long, as it does "ΐ".
_MOST_GROWTH = 3
_CASE_BIT = ord("a") - ord("A")
_ZERO, _CAPITAL_A = ord("0"), ord("A")


class Folded(NamedTuple):
    """Padded text in which words are spelled one way, but for their normal form."""

    text: Bytes
    is_ascii: bool
    stray_bytes: int


class _Spellings(NamedTuple):
    """The UTF-8 that each code point is rewritten to. A size of 0 means not yet looked up."""

    words: Ints
    sizes: Bytes
    case_bit: int


def is_word_char(char: str) -> bool:
    """Whether a character can be part of a word: a letter, mark, digit or apostrophe."""
    category = unicodedata.category(char)
    is_letter_like = category[0] in "LM" or category == "Nd"
    return (is_letter_like and char != _SOLIDUS_OVERLAY) or char in _APOSTROPHES


def fold(chunk: bytes, keep_case: bool) -> Folded:
    """Fold a chunk of UTF-8."""
    spellings, text = _spellings(keep_case), padded(chunk)
    folded = np.empty(_MOST_GROWTH * len(chunk) + 2 * PADDING, np.uint8)
    read = written = stray_bytes = 0
    while read < len(chunk):
        read, written, strays, unknown = _fold(text, read, folded, written, spellings)
        stray_bytes += strays
        if unknown:
            _fill_page(spellings, unknown, keep_case)
    folded[written : written + PADDING] = 0
    return Folded(folded[: written + PADDING], bool(text.max() < FIRST_NON_ASCII), stray_bytes)


@cache
def _spellings(keep_case: bool) -> _Spellings:
    words, sizes = np.zeros(CODE_POINTS, np.int64), np.zeros(CODE_POINTS, np.uint8)
    spellings = _Spellings(words, sizes, 0 if keep_case else _CASE_BIT)
    _fill_page(spellings, 0, keep_case)
    return spellings


def _fill_page(spellings: _Spellings, code: int, keep_case: bool) -> None:
    page = range(code - code % _PAGE, code - code % _PAGE + _PAGE)
    spelled = [_spell(chr(member), keep_case).encode() for member in page]
    spellings.words[page] = [int.from_bytes(utf8, "little") for utf8 in spelled]
    spellings.sizes[page] = [len(utf8) for utf8 in spelled]


def _spell(char: str, keep_case: bool) -> str:
    if not is_word_char(char):
        return char if char == "\n" else "\0"
    if char in _APOSTROPHES:
        return "'"
    return char if keep_case else char.casefold()


@inline
def _fold_ascii(block: vectors.Vector, case_bit: int) -> vectors.Vector:
    is_letter = ((block | _CASE_BIT) - (_CAPITAL_A | _CASE_BIT)) < 26
    is_kept = ((block - _ZERO) < 10) | (block == APOSTROPHE) | (block == NEWLINE)
    return vectors.where(is_letter, block | case_bit, vectors.where(is_kept, block, 0))


@kernel
def _fold(
    text: Bytes, read: int, folded: Bytes, written: int, spellings: _Spellings
) -> tuple[int, int, int, int]:
    """Fold on to the end, or to an unknown code point; return that too, or 0."""
    end, strays = len(text) - PADDING, 0
    while read < end:
        block = vectors.load(text, read, BLOCK)
        vectors.store(folded, written, _fold_ascii(block, spellings.case_bit))
        others = vectors.mask_bits(block >= FIRST_NON_ASCII)
        if not others:
            read, written = read + BLOCK, written + BLOCK
            continue
        # Keep the ASCII before the first other character, and look up all until the last.
        stop = read + BLOCK - leading_zeros(others)
        read, written = read + trailing_zeros(others), written + trailing_zeros(others)
        while read < stop:
            code, size = decode_char(text, read)
            spelled_size = spellings.sizes[np.uint64(code)]
            if not spelled_size:
                return read, written, strays, code
            store_word(folded, written, spellings.words[np.uint64(code)])
            strays += is_stray(code, size)
            read, written = read + size, written + spelled_size
    return read, written, strays, 0
