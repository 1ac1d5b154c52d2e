"""Write a model as ARPA text, formatted on all cores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unseen.core import Bytes, Ints, available_cores, map_on_threads
from unseen.counting import padded
from unseen.kernels.bits import integer_at, load_word, prefetch, store_word, unsigned_divide
from unseen.kernels.compile import inline, kernel
from unseen.ngrams.arpa.comment import Comment, escape
from unseen.ngrams.corpus import Tokenization
from unseen.ngrams.trie import DECIMALS, Trie
from unseen.ngrams.words import Lexicon

# About a megabyte of text, which is still in the cache when it is written.
_LINES_AT_ONCE = 1 << 15
# Two numbers and their separators, and the bytes that a last store may run over.
_NUMBERS_BYTES = 48
_USUAL_WORD_BYTES = 12
_WORD_BYTES = 8
_AHEAD = 16

_TAB, _NEWLINE, _SPACE, _MINUS, _POINT, _ZERO = b"\t\n -.0"
_UNITS = 10**DECIMALS
# Each number below 10,000 as the four bytes of its digits.
_QUAD = 10_000
_QUADS = (_ZERO + np.arange(_QUAD)[:, None] // [1000, 100, 10, 1] % 10) @ (256 ** np.arange(4))
_QUADS = _QUADS.astype(np.uint32)


class _Spelling(NamedTuple):
    """Word i and a space are ``text[starts[i]:starts[i + 1]]``."""

    text: Bytes
    starts: Ints
    longest: int


def arpa_text(
    trie: Trie, lexicon: Lexicon, tokenization: Tokenization
) -> Iterator[bytes | memoryview]:
    """Yield the file in parts."""
    words = lexicon.to_lines()
    comment = Comment.of_words(words, tokenization)
    spelling = _spell(escape(words) if comment.is_escaped else words)
    counts = (f"ngram {order}={size}\n" for order, size in enumerate(np.diff(trie.orders), 1))
    yield (comment.to_line() + "\\data\\\n" + "".join(counts)).encode()
    for order in range(1, len(trie.orders)):
        yield b"\n\\%d-grams:\n" % order
        yield from _section(trie, spelling, order)
    yield b"\n\\end\\\n"


def _spell(words: bytes) -> _Spelling:
    text = padded(words.replace(b"\n", b" ") + b" ")
    starts = np.append(0, np.flatnonzero(text == _SPACE) + 1)
    return _Spelling(text, starts, int(np.diff(starts).max()))


def _section(trie: Trie, spelling: _Spelling, order: int) -> Iterator[memoryview]:
    first, end = trie.orders[order - 1 : order + 1].tolist()
    longest_line = order * spelling.longest + _NUMBERS_BYTES
    size = min(end - first, _LINES_AT_ONCE) * (order + 2) * _USUAL_WORD_BYTES + longest_line

    def format_part(node: int) -> list[memoryview]:
        stop, texts = min(node + _LINES_AT_ONCE, end), []
        while node < stop:
            text = np.empty(size, np.uint8)
            node, used = _format(trie, spelling, _path(trie, node, order), stop, text, longest_line)
            texts.append(text[:used].data)
        return texts

    for texts in map_on_threads(format_part, range(first, end, _LINES_AT_ONCE), available_cores()):
        yield from texts


def _path(trie: Trie, node: int, order: int) -> Ints:
    """Return the nodes of an n-gram's first word, its first two words, and so on."""
    path = [node]
    while len(path) < order:
        path.append(int(trie.starts.searchsorted(np.int32(path[-1]), side="right")) - 1)
    return np.array(path[::-1])


@kernel
def _format(
    trie: Trie, spelling: _Spelling, path: Ints, stop: int, text: Bytes, longest_line: int
) -> tuple[int, int]:
    """Write the n-grams from `path` on, while there is room. Return the next, and the size."""
    last, place = len(path) - 1, 0
    for node in range(path[last], stop):
        if place + longest_line > len(text):
            return node, place
        path[last] = node
        for depth in range(last - 1, -1, -1):
            step, child = integer_at(path, depth), integer_at(path, depth + 1)
            # The next context is the usual case, and taking it needs no branch.
            step += integer_at(trie.starts, step + 1) <= child
            step += integer_at(trie.starts, step + 1) <= child
            while integer_at(trie.starts, step + 1) <= child:
                step += 1
            path[np.uint64(depth)] = step
        place = _put(text, _put_log(text, place, trie.log_probabilities[node]), _TAB)
        for step in path:
            _announce(trie, spelling, step)
            place = _put_word(text, place, spelling, integer_at(trie.words, step))
        place -= 1  # the last word's space
        if node < len(trie.backoffs):
            place = _put_log(text, _put(text, place, _TAB), trie.backoffs[node])
        place = _put(text, place, _NEWLINE)
    return stop, place


@inline
def _announce(trie: Trie, spelling: _Spelling, node: int) -> None:
    """Fetch where a later word is spelled, and the spelling of one that is half as far."""
    last = len(trie.words) - 1
    far = integer_at(trie.words, min(node + 2 * _AHEAD, last))
    near = integer_at(trie.words, min(node + _AHEAD, last))
    prefetch(spelling.starts, far)
    prefetch(spelling.text, integer_at(spelling.starts, near))


@inline
def _put(text: Bytes, place: int, byte: int) -> int:
    text[np.uint64(place)] = byte
    return place + 1


@inline
def _put_word(text: Bytes, place: int, spelling: _Spelling, word: int) -> int:
    start = integer_at(spelling.starts, word)
    length = integer_at(spelling.starts, word + 1) - start
    # Nearly all words fit two stores, so the loop's end is seldom guessed wrong.
    offset = 0
    while offset < length:
        store_word(text, place + offset, load_word(spelling.text, start + offset))
        offset += _WORD_BYTES
        store_word(text, place + offset, load_word(spelling.text, start + offset))
        offset += _WORD_BYTES
    return place + length


@inline
def _put_log(text: Bytes, place: int, log: float) -> int:
    units = int(abs(np.float64(log)) * _UNITS + 0.5)
    if not units:
        return _put(text, place, _ZERO)
    _put(text, place, _MINUS)
    place += log < 0
    whole = unsigned_divide(units, _UNITS)
    if whole >= 100:
        place = _put(text, place, _ZERO + whole // 100)
    if whole >= 10:
        place = _put(text, place, _ZERO + whole // 10 % 10)
    place = _put(text, place, _ZERO + whole % 10)
    # The decimals fill a word with a leading 0, which the point overwrites.
    decimals = units - whole * _UNITS
    high = unsigned_divide(decimals, _QUAD)
    low = decimals - high * _QUAD
    store_word(text, place, integer_at(_QUADS, high) | (integer_at(_QUADS, low) << 32))
    return _put(text, place, _POINT) + DECIMALS
