"""Tallies as compact bytes, because a spill is as slow as it is large.

A kind is four varints (count, first, last - first, and the length of a long token or 0),
followed by the long token or the key. The bytes never outlive the process that wrote them.
"""

from typing import Any

import numpy as np

from unseen.core import Bytes, Ints
from unseen.counting.table import keys
from unseen.counting.table.tally import Tally
from unseen.kernels.bits import load_word, shift_right, store_word
from unseen.kernels.compile import inline, kernel
from unseen.kernels.varint import read_varint, varint_size, write_varint

_KEY_BYTES = 2 * keys.WORD_BYTES


def pack_parts(tally: Tally, bits: int, seed: int) -> tuple[Bytes, Ints]:
    """Pack 2^bits parts in turn, and add their sizes. Under one seed, a kind has one part."""
    sizes = np.zeros(1 << bits, np.int64)
    _measure(tally, bits, seed, sizes)
    packed = np.empty(sizes.sum(), np.uint8)
    _pack(tally, bits, seed, sizes.cumsum() - sizes, packed)
    return packed, sizes


def unpack(packed: Bytes) -> Tally:
    """Unpack any number of whole kinds."""
    most_kinds = len(packed) // _KEY_BYTES  # untouched pages cost nothing
    text = np.empty(len(packed) + keys.WORD_BYTES * most_kinds, np.uint8)
    tally = Tally(np.empty(most_kinds, keys.KIND), text)
    return Tally(tally.kinds[: _unpack(packed, tally, keys.SEED)], text)


@inline
def _part(kind: Any, bits: int, seed: int) -> int:
    return shift_right(keys.hash_kind(kind, seed), 64 - bits)


@inline
def _long_token(kind: Any, text: Bytes) -> tuple[int, int]:
    """Return the start and length of a kind's long token, or zeros if it has none."""
    return keys.stored_token(text, kind["tail"]) if keys.is_long(kind["tail"]) else (0, 0)


@inline
def _numbers(kind: Any, length: int) -> tuple[int, int, int, int]:
    return kind["count"], kind["first"], kind["last"] - kind["first"], length


@kernel
def _measure(tally: Tally, bits: int, seed: int, sizes: Ints) -> None:
    for kind in tally.kinds:
        part, length = _part(kind, bits, seed), _long_token(kind, tally.text)[1]
        size = length if length else _KEY_BYTES
        for number in _numbers(kind, length):
            size += varint_size(number)
        sizes[part] += size


@kernel
def _pack(tally: Tally, bits: int, seed: int, places: Ints, packed: Bytes) -> None:
    for kind in tally.kinds:
        part = _part(kind, bits, seed)
        start, length = _long_token(kind, tally.text)
        place = places[part]
        for number in _numbers(kind, length):
            place = write_varint(packed, place, number)
        if length:
            keys.copy_long(tally.text, start, length, packed, place)
        else:
            store_word(packed, place, kind["head"])
            store_word(packed, place + keys.WORD_BYTES, kind["tail"])
        places[part] = place + (length if length else _KEY_BYTES)


@kernel
def _unpack(packed: Bytes, tally: Tally, seed: int) -> int:
    place = stored = found = 0
    while place < len(packed):
        kind = tally.kinds[found]
        kind["count"], place = read_varint(packed, place)
        kind["first"], place = read_varint(packed, place)
        span, place = read_varint(packed, place)
        length, place = read_varint(packed, place)
        kind["last"] = kind["first"] + span
        if length:
            kind["head"] = keys.token_key(packed, place, length, seed)[0]
            kind["tail"] = keys.store_token(packed, place, length, tally.text, stored)
            stored += keys.stored_size(length)
        else:
            kind["head"] = load_word(packed, place)
            kind["tail"] = load_word(packed, place + keys.WORD_BYTES)
        place, found = place + (length if length else _KEY_BYTES), found + 1
    return found
