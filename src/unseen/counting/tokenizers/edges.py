"""Find where tokens start and stop, 64 bytes at a time."""

import numpy as np

from unseen.core import Bytes, Ints
from unseen.counting.table.keys import PADDING
from unseen.counting.table.tokens import NEWLINE, Pieces
from unseen.kernels import vectors, wrapping
from unseen.kernels.bits import count_ones, shift_right, trailing_zeros
from unseen.kernels.compile import inline, kernel

BLOCK = 64
APOSTROPHE = ord("'")
#: Those of KenLM and SRILM.
FIELD_SEPARATORS = b"\0\t\n\r "

_TAB, _RETURN, _SPACE = b"\t\r "
# Edges are written in groups, whether or not they are there, to spare an unpredictable branch.
_EDGE_GROUP = 8


def cut_lines(text: Bytes) -> Pieces:
    """Cut padded text at every line end, skipping empty lines."""
    text[-PADDING:] = NEWLINE
    edges = _room_for_edges(text)
    return Pieces(text, edges[: _line_edges(text, edges)].reshape(-1, 2))


def cut_words(folded: Bytes) -> Pieces:
    """Cut padded text, as `fold` leaves it, into runs with their inner apostrophes."""
    edges = _room_for_edges(folded)
    return Pieces(folded, edges[: _word_edges(folded, edges)].reshape(-1, 2))


def cut_fields(text: Bytes) -> Pieces:
    """Cut padded text at `FIELD_SEPARATORS`."""
    edges = _room_for_edges(text)
    return Pieces(text, edges[: _field_edges(text, edges)].reshape(-1, 2))


def with_line_ends(pieces: Pieces) -> Pieces:
    """Make a piece of each newline that lies outside the pieces."""
    newlines = np.count_nonzero(pieces.text == NEWLINE)
    edges = np.empty((len(pieces.edges) + newlines, 2), np.int64)
    return Pieces(pieces.text, edges[: _add_line_ends(pieces, edges)])


def _room_for_edges(text: Bytes) -> Ints:
    return np.empty(len(text), np.int64)  # at most one a byte; untouched pages cost nothing


@inline
def _write_edges(inside: int, before: int, start: int, edges: Ints, found: int) -> int:
    """Append the places where a block's mask of bytes inside tokens changes."""
    changes = inside ^ (inside << 1 | shift_right(before, BLOCK - 1))
    place = found
    found += count_ones(changes)
    while place < found:
        for member in range(_EDGE_GROUP):
            edges[np.uint64(place + member)] = start + trailing_zeros(changes)
            changes &= wrapping.subtract(changes, 1)
        place += _EDGE_GROUP
    return found


@kernel
def _line_edges(text: Bytes, edges: Ints) -> int:
    found = before = 0
    for start in range(0, len(text) - PADDING + 1, BLOCK):
        block = vectors.load(text, start, BLOCK)
        inside = vectors.mask_bits((block != NEWLINE) & (block != _RETURN))
        found = _write_edges(inside, before, start, edges, found)
        before = inside
    return found


@kernel
def _field_edges(text: Bytes, edges: Ints) -> int:
    found = before = 0
    for start in range(0, len(text) - PADDING + 1, BLOCK):
        block = vectors.load(text, start, BLOCK)
        is_in_line = (block != NEWLINE) & (block != _RETURN) & (block != 0)
        inside = vectors.mask_bits(is_in_line & (block != _SPACE) & (block != _TAB))
        found = _write_edges(inside, before, start, edges, found)
        before = inside
    return found


@inline
def _letters(folded: Bytes, start: int) -> int:
    # Digits, letters and the bytes of other scripts all come after the apostrophe.
    return vectors.mask_bits(vectors.load(folded, start, BLOCK) > APOSTROPHE)


@kernel
def _word_edges(folded: Bytes, edges: Ints) -> int:
    found = before = letters_before = 0
    for start in range(0, len(folded) - PADDING + 1, BLOCK):
        letters = _letters(folded, start)
        after_letter = letters << 1 | shift_right(letters_before, BLOCK - 1)
        apostrophes = vectors.mask_bits(vectors.load(folded, start, BLOCK) == APOSTROPHE)
        inside = letters | (apostrophes & after_letter & _letters(folded, start + 1))
        found = _write_edges(inside, before, start, edges, found)
        before, letters_before = inside, letters
    return found


@inline
def _add_newlines(text: Bytes, start: int, stop: int, edges: Ints, found: int) -> int:
    for place in range(start, stop):
        if text[np.uint64(place)] == NEWLINE:
            edges[found, 0], edges[found, 1] = place, place + 1
            found += 1
    return found


@kernel
def _add_line_ends(pieces: Pieces, edges: Ints) -> int:
    found = stop = 0
    for index in range(len(pieces.edges)):
        found = _add_newlines(pieces.text, stop, pieces.edges[index, 0], edges, found)
        stop = pieces.edges[index, 1]
        edges[found, 0], edges[found, 1] = pieces.edges[index, 0], stop
        found += 1
    return _add_newlines(pieces.text, stop, len(pieces.text) - PADDING, edges, found)
