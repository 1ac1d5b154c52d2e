"""Tallies as compact bytes, because a spill is as slow as it is large.

A kind is four varints (count, first, last - first, and the length of a long token or 0),
followed by the long token or the key. The bytes never outlive the process that wrote them.
"""

from typing import Any, NamedTuple

import numpy as np

from unseen.core import Bytes, Ints
from unseen.counting.table import keys
from unseen.counting.table.tally import Tally
from unseen.kernels.bits import integer_at, leading_zeros, load_word, shift_right, store_word
from unseen.kernels.compile import inline, kernel

_KEY_BYTES = 2 * keys.WORD_BYTES
_VARINT_BITS = 7
_VARINT_MORE = 1 << _VARINT_BITS


class PartSizes(NamedTuple):
    """For each part: its kinds, the text that they take in a table, and their packed bytes."""

    kinds: Ints
    text_bytes: Ints
    packed_bytes: Ints


def pack_parts(tally: Tally, bits: int, seed: int) -> tuple[Bytes, PartSizes]:
    """Pack 2^bits parts, one after another. Under one seed, a kind always falls in the same."""
    sizes = PartSizes(*np.zeros((3, 1 << bits), np.int64))
    _measure(tally, bits, seed, sizes)
    packed = np.empty(sizes.packed_bytes.sum(), np.uint8)
    _pack(tally, bits, seed, sizes.packed_bytes.cumsum() - sizes.packed_bytes, packed)
    return packed, sizes


def unpack(packed: Bytes, kinds: int, text_bytes: int) -> Tally:
    """Unpack one part."""
    tally = Tally(np.empty(kinds, keys.KIND), np.empty(text_bytes, np.uint8))
    _unpack(packed, tally, keys.SEED)
    return tally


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


@inline
def _write_varint(packed: Bytes, place: int, number: int) -> int:
    while number >= _VARINT_MORE:
        packed[np.uint64(place)] = number | _VARINT_MORE
        place, number = place + 1, number >> _VARINT_BITS
    packed[np.uint64(place)] = number
    return place + 1


@inline
def _read_varint(packed: Bytes, place: int) -> tuple[int, int]:
    number = shift = 0
    while integer_at(packed, place) >= _VARINT_MORE:
        number |= (integer_at(packed, place) - _VARINT_MORE) << shift
        place, shift = place + 1, shift + _VARINT_BITS
    return number | integer_at(packed, place) << shift, place + 1


@kernel
def _measure(tally: Tally, bits: int, seed: int, sizes: PartSizes) -> None:
    for kind in tally.kinds:
        part, length = _part(kind, bits, seed), _long_token(kind, tally.text)[1]
        size = length if length else _KEY_BYTES
        for number in _numbers(kind, length):
            size += (63 - leading_zeros(number | 1)) // _VARINT_BITS + 1
        sizes.kinds[part] += 1
        sizes.text_bytes[part] += keys.stored_size(length) if length else 0
        sizes.packed_bytes[part] += size


@kernel
def _pack(tally: Tally, bits: int, seed: int, places: Ints, packed: Bytes) -> None:
    for kind in tally.kinds:
        part = _part(kind, bits, seed)
        start, length = _long_token(kind, tally.text)
        place = places[part]
        for number in _numbers(kind, length):
            place = _write_varint(packed, place, number)
        if length:
            keys.copy_long(tally.text, start, length, packed, place)
        else:
            store_word(packed, place, kind["head"])
            store_word(packed, place + keys.WORD_BYTES, kind["tail"])
        places[part] = place + (length if length else _KEY_BYTES)


@kernel
def _unpack(packed: Bytes, tally: Tally, seed: int) -> None:
    place = stored = 0
    for kind in tally.kinds:
        kind["count"], place = _read_varint(packed, place)
        kind["first"], place = _read_varint(packed, place)
        span, place = _read_varint(packed, place)
        length, place = _read_varint(packed, place)
        kind["last"] = kind["first"] + span
        if length:
            kind["head"] = keys.token_key(packed, place, length, seed)[0]
            kind["tail"] = keys.store_token(packed, place, length, tally.text, stored)
            stored += keys.stored_size(length)
        else:
            kind["head"] = load_word(packed, place)
            kind["tail"] = load_word(packed, place + keys.WORD_BYTES)
        place += length if length else _KEY_BYTES
