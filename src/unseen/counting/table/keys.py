"""How a kind is held: a record with a 16-byte key.

An integer is its own key. So is a token of up to 15 bytes, whose last key byte is its length.
A longer token is kept in a separate array of text; its `head` is its hash, and its `tail` is
negative and says where the text is. Such tokens are compared in full, never by hash alone.
"""

import os
from typing import Any

import numpy as np

from unseen.core import Bytes
from unseen.kernels import wrapping
from unseen.kernels.bits import load_word, multiply_high, store_word
from unseen.kernels.compile import inline

KEY = np.dtype([(field, np.int64) for field in ("head", "tail", "hash")], align=True)
KIND = np.dtype([(f, np.int64) for f in ("head", "tail", "count", "first", "last")], align=True)
#: An array of `KIND` records.
Kinds = np.ndarray[Any, Any]

WORD_BYTES = 8
LONGEST_SHORT_TOKEN = 2 * WORD_BYTES - 1
#: Arrays of text end with this many spare bytes, so that kernels can load whole vectors.
PADDING = 128

_LENGTH_SHIFT = 8 * (WORD_BYTES - 1)


def new_seed() -> int:
    """Return a seed that no input can be built to collide under. Results do not depend on it."""
    return int.from_bytes(os.urandom(WORD_BYTES), signed=True) | 1 << 62 | 1


#: All tables of a process share a seed, so that a token is hashed once.
SEED = new_seed()


@inline
def _fold(left: int, right: int) -> int:
    return multiply_high(left, right) ^ wrapping.multiply(left, right)


@inline
def _first_bytes(word: int, size: int) -> int:
    """Keep the first `size` bytes of a word, for a size from 0 to 8."""
    half = 4 * size  # shifted twice, because a shift by 64 is undefined
    return word & ~(-1 << half << half)


@inline
def is_long(tail: Any) -> Any:
    return tail < 0


@inline
def token_key(text: Bytes, start: int, length: int, seed: int) -> tuple[int, int]:
    """Return the head and tail of a token. A long one's tail gives no place yet."""
    if length > LONGEST_SHORT_TOKEN:
        return _hash_long(text, start, length, seed), -1
    in_head = min(length, WORD_BYTES)
    head = _first_bytes(load_word(text, start), in_head)
    tail = _first_bytes(load_word(text, start + WORD_BYTES), length - in_head)
    return head, tail | length << _LENGTH_SHIFT


@inline
def short_length(tail: int) -> int:
    return tail >> _LENGTH_SHIFT


@inline
def _hash_long(text: Bytes, start: int, length: int, seed: int) -> int:
    state = wrapping.multiply(seed, wrapping.GOLDEN) ^ length
    last = start + length - 2 * WORD_BYTES
    while start < last:
        state = _fold(load_word(text, start) ^ seed, load_word(text, start + WORD_BYTES) ^ state)
        start += 2 * WORD_BYTES
    return _fold(load_word(text, last) ^ seed, load_word(text, last + WORD_BYTES) ^ state)


@inline
def hash_key(head: int, tail: int, seed: int) -> int:
    """Hash a key; the top bits are the best. Where a long token is kept does not matter."""
    mixed = _fold(head ^ seed, max(tail, -1) ^ wrapping.multiply(seed, wrapping.GOLDEN))
    return wrapping.multiply(mixed, wrapping.GOLDEN)


@inline
def hash_kind(kind: Any, seed: int) -> int:
    return hash_key(kind["head"], kind["tail"], seed)


@inline
def stored_size(length: int) -> int:
    """The bytes that a long token takes: a word for its length, then its text."""
    return WORD_BYTES + length


@inline
def store_token(source: Bytes, start: int, length: int, text: Bytes, place: int) -> int:
    """Copy a long token to `place` in `text`, and return its tail."""
    store_word(text, place, length)
    copy_long(source, start, length, text, place + WORD_BYTES)
    return ~place


@inline
def stored_token(text: Bytes, tail: int) -> tuple[int, int]:
    """Return the start and length of a long token."""
    return ~tail + WORD_BYTES, load_word(text, ~tail)


@inline
def copy_long(source: Bytes, start: int, length: int, target: Bytes, place: int) -> None:
    """Copy a word or more. The last word overlaps the one before, so nothing else is touched."""
    last = length - WORD_BYTES
    offset = 0
    while offset < last:
        store_word(target, place + offset, load_word(source, start + offset))
        offset += WORD_BYTES
    store_word(target, place + last, load_word(source, start + last))


@inline
def equals_stored(source: Bytes, start: int, length: int, text: Bytes, tail: int) -> bool:
    """Compare a long token with a stored one, byte for byte."""
    place, stored_length = stored_token(text, tail)
    if stored_length != length:
        return False
    last = length - WORD_BYTES
    offset = 0
    while offset < last:
        if load_word(source, start + offset) != load_word(text, place + offset):
            return False
        offset += WORD_BYTES
    return load_word(source, start + last) == load_word(text, place + last)
