"""The kernels of the hash table.

Kinds lie side by side in order of arrival, so the common ones share cache lines. A sparse array
of slots, probed linearly, leads from a hash to its kind.

Each `add_*` kernel works through its input from `start` until the table has no room, and returns
how far it came. Its caller then makes room, and calls again.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unseen.core import Bytes
from unseen.counting.table import keys
from unseen.counting.table.keys import Kinds
from unseen.kernels.bits import integer_at, prefetch, shift_right
from unseen.kernels.compile import inline, kernel

USAGE = np.dtype([("kinds", np.int64), ("text_bytes", np.int64), ("repeats", np.int64)], align=True)

# A look-up misses the cache twice, so its slot and then its kind are fetched so many items ahead.
_SLOT_AHEAD, _KIND_AHEAD = 32, 16
# This many kinds stay in cache, where fetching ahead only costs time.
_CACHED_KINDS = 4096
ABSENT = -1
_NO_ROOM = -2


class Slots(NamedTuple):
    """The arrays of a table."""

    #: 2^bits slots. Each holds 0, or one more than the index of a kind.
    slots: NDArray[np.uint32]
    bits: int
    kinds: Kinds
    text: Bytes
    #: One `USAGE` record.
    usage: np.ndarray[Any, Any]


@inline
def _home(table: Slots, hashed: int) -> int:
    return shift_right(hashed, 64 - table.bits)


@inline
def _after(table: Slots, slot: int) -> int:
    return (slot + 1) & (len(table.slots) - 1)


@inline
def _kind_in(table: Slots, slot: int) -> int:
    """Return the index of a slot's kind, or `ABSENT`."""
    return integer_at(table.slots, slot) - 1


@inline
def _fetch_ahead(table: Slots, for_slot: int, for_kind: int) -> None:
    prefetch(table.slots, _home(table, for_slot))
    index = _kind_in(table, _home(table, for_kind))
    prefetch(table.kinds, index)
    prefetch(table.kinds, index + 1)  # a kind may straddle two cache lines


@inline
def _append(table: Slots, slot: int, head: int, tail: int, position: int) -> int:
    """Give an empty slot to a new kind, and return the kind's index."""
    index = table.usage[0]["kinds"]
    if index == len(table.kinds):
        return _NO_ROOM
    table.slots[slot] = table.usage[0]["kinds"] = index + 1
    kind = table.kinds[index]
    kind["head"], kind["tail"], kind["count"] = head, tail, 0
    kind["first"] = kind["last"] = position
    return index


@inline
def _probe_short(table: Slots, hashed: int, head: int, tail: int) -> tuple[int, int]:
    """Return the slot of a key and the index of its kind; or an empty slot, and `ABSENT`."""
    slot = _home(table, hashed)
    while _kind_in(table, slot) != ABSENT:
        index = _kind_in(table, slot)
        kind = table.kinds[np.uint64(index)]
        if ((kind["head"] ^ head) | (kind["tail"] ^ tail)) == 0:
            return slot, index
        slot = _after(table, slot)
    return slot, ABSENT


@inline
def _probe_long(
    table: Slots, hashed: int, head: int, source: Bytes, start: int, length: int
) -> tuple[int, int]:
    """The same for a long token, which lies in `source`."""
    slot = _home(table, hashed)
    while _kind_in(table, slot) != ABSENT:
        index = _kind_in(table, slot)
        kind = table.kinds[np.uint64(index)]
        if (
            kind["head"] == head
            and keys.is_long(kind["tail"])
            and keys.equals_stored(source, start, length, table.text, kind["tail"])
        ):
            return slot, index
        slot = _after(table, slot)
    return slot, ABSENT


@inline
def _locate_short(table: Slots, hashed: int, head: int, tail: int, position: int) -> int:
    """Return the index of a key's kind, appending one if the key is new."""
    slot, index = _probe_short(table, hashed, head, tail)
    return _append(table, slot, head, tail, position) if index == ABSENT else index


@inline
def _locate_long(
    table: Slots, hashed: int, head: int, source: Bytes, start: int, length: int, position: int
) -> int:
    """The same for a long token, whose text is stored if it is new."""
    slot, index = _probe_long(table, hashed, head, source, start, length)
    if index != ABSENT:
        return index
    place = table.usage[0]["text_bytes"]
    if place + keys.stored_size(length) > len(table.text):
        return _NO_ROOM
    table.usage[0]["text_bytes"] += keys.stored_size(length)
    tail = keys.store_token(source, start, length, table.text, place)
    return _append(table, slot, head, tail, position)


@inline
def _fetch_tokens_ahead(table: Slots, tokens: Any, index: int) -> None:
    if index + _SLOT_AHEAD < len(tokens.keys):
        far = tokens.keys[np.uint64(index + _SLOT_AHEAD)]
        near = tokens.keys[np.uint64(index + _KIND_AHEAD)]
        _fetch_ahead(table, far["hash"], near["hash"])


@inline
def _locate_token(table: Slots, tokens: Any, index: int, position: int) -> int:
    _fetch_tokens_ahead(table, tokens, index)
    key = tokens.keys[np.uint64(index)]
    if keys.is_long(key["tail"]):
        start, length = tokens.edges[index, 0], tokens.edges[index, 1] - tokens.edges[index, 0]
        return _locate_long(table, key["hash"], key["head"], tokens.text, start, length, position)
    return _locate_short(table, key["hash"], key["head"], key["tail"], position)


@inline
def _count_one(kind: Any, position: int, index: int, weight: int) -> bool:
    """Count an item, and return whether the one before it in its batch was of the same kind."""
    is_repeat = (kind["last"] == position + index - 1) & (index > 0)
    kind["count"] += weight
    kind["last"] = position + index
    return is_repeat


@kernel
def add_integers(table: Slots, values: Any, position: int, seed: int, start: int) -> int:
    """Count integers, the first of which lies at `position` in the sequence."""
    repeats, index = 0, start
    while index < len(values):
        if table.usage[0]["kinds"] > _CACHED_KINDS and index + _SLOT_AHEAD < len(values):
            far = keys.hash_key(integer_at(values, index + _SLOT_AHEAD), 0, seed)
            near = keys.hash_key(integer_at(values, index + _KIND_AHEAD), 0, seed)
            _fetch_ahead(table, far, near)
        value = integer_at(values, index)
        found = _locate_short(table, keys.hash_key(value, 0, seed), value, 0, position + index)
        if found == _NO_ROOM:
            break
        repeats += _count_one(table.kinds[np.uint64(found)], position, index, 1)
        index += 1
    table.usage[0]["repeats"] += repeats
    return index


@kernel
def add_tokens(table: Slots, tokens: Any, weights: Any, position: int, start: int) -> int:
    """Count `Tokens`, the first of which lies at `position`. `weights` may be None."""
    repeats, index = 0, start
    while index < len(tokens.keys):
        found = _locate_token(table, tokens, index, position + index)
        if found == _NO_ROOM:
            break
        weight = 1 if weights is None else weights[np.uint64(index)]
        repeats += _count_one(table.kinds[np.uint64(found)], position, index, weight)
        index += 1
    table.usage[0]["repeats"] += repeats
    return index


@kernel
def add_coded(
    table: Slots, tokens: Any, codes: Any, kind_of_code: Any, position: int, start: int
) -> int:
    """Count the tokens that `codes` pick. Each is looked up once; `kind_of_code` is scratch."""
    for code in range(len(kind_of_code)):
        kind_of_code[code] = ABSENT
    repeats, index = 0, start
    while index < len(codes):
        code = integer_at(codes, index)
        found = integer_at(kind_of_code, code)
        if found == ABSENT:
            found = kind_of_code[code] = _locate_token(table, tokens, code, position + index)
        if found == _NO_ROOM:
            break
        repeats += _count_one(table.kinds[np.uint64(found)], position, index, 1)
        index += 1
    table.usage[0]["repeats"] += repeats
    return index


@kernel
def add_numbering(table: Slots, tokens: Any, ids: NDArray[np.int32], start: int) -> int:
    """Write the index of each token's kind to `ids`, without counting it."""
    for index in range(start, len(ids)):
        ids[index] = _locate_token(table, tokens, index, 0)
        if ids[index] == _NO_ROOM:
            return index
    return len(ids)


@kernel
def find_tokens(table: Slots, tokens: Any, ids: NDArray[np.int32]) -> None:
    """Write the index of each token's kind to `ids`, or `ABSENT`. The table is only read."""
    for index in range(len(ids)):
        _fetch_tokens_ahead(table, tokens, index)
        key = tokens.keys[index]
        if keys.is_long(key["tail"]):
            start, length = tokens.edges[index, 0], tokens.edges[index, 1] - tokens.edges[index, 0]
            ids[index] = _probe_long(table, key["hash"], key["head"], tokens.text, start, length)[1]
        else:
            ids[index] = _probe_short(table, key["hash"], key["head"], key["tail"])[1]


@kernel
def add_kinds(table: Slots, kinds: Kinds, text: Bytes, seed: int, start: int) -> int:
    """Merge kinds that were counted elsewhere."""
    for index in range(start, len(kinds)):
        if index + _SLOT_AHEAD < len(kinds):
            far, near = kinds[index + _SLOT_AHEAD], kinds[index + _KIND_AHEAD]
            _fetch_ahead(table, keys.hash_kind(far, seed), keys.hash_kind(near, seed))
        kind = kinds[index]
        hashed = keys.hash_kind(kind, seed)
        if keys.is_long(kind["tail"]):
            place, length = keys.stored_token(text, kind["tail"])
            found = _locate_long(table, hashed, kind["head"], text, place, length, kind["first"])
        else:
            found = _locate_short(table, hashed, kind["head"], kind["tail"], kind["first"])
        if found == _NO_ROOM:
            return index
        merged = table.kinds[found]
        merged["count"] += kind["count"]
        merged["first"] = min(merged["first"], kind["first"])
        merged["last"] = max(merged["last"], kind["last"])
    return len(kinds)


@kernel
def fill_slots(table: Slots, seed: int) -> None:
    """Lead empty slots to the kinds that the table holds."""
    size = table.usage[0]["kinds"]
    for index in range(size):
        ahead = table.kinds[min(index + _SLOT_AHEAD, size - 1)]
        prefetch(table.slots, _home(table, keys.hash_kind(ahead, seed)))
        slot = _home(table, keys.hash_kind(table.kinds[index], seed))
        while _kind_in(table, slot) != ABSENT:
            slot = _after(table, slot)
        table.slots[slot] = index + 1
