"""How the hash table finds a kind.

Kinds lie side by side in order of arrival, so the common ones share cache lines. A sparse array
of slots, probed linearly, leads from a hash to its kind.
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
SLOT_AHEAD, KIND_AHEAD = 32, 16
ABSENT = -1
NO_ROOM = -2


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
def fetch_ahead(table: Slots, for_slot: int, for_kind: int) -> None:
    prefetch(table.slots, _home(table, for_slot))
    index = _kind_in(table, _home(table, for_kind))
    prefetch(table.kinds, index)
    prefetch(table.kinds, index + 1)  # a kind may straddle two cache lines


@inline
def _append(table: Slots, slot: int, head: int, tail: int, position: int) -> int:
    """Give an empty slot to a new kind, and return the kind's index."""
    index = table.usage[0]["kinds"]
    if index == len(table.kinds):
        return NO_ROOM
    table.slots[slot] = table.usage[0]["kinds"] = index + 1
    kind = table.kinds[index]
    kind["head"], kind["tail"], kind["count"] = head, tail, 0
    kind["first"] = kind["last"] = position
    return index


@inline
def probe_short(table: Slots, hashed: int, head: int, tail: int) -> tuple[int, int]:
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
def probe_long(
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
def locate_short(table: Slots, hashed: int, head: int, tail: int, position: int) -> int:
    """Return the index of a key's kind, appending one if the key is new."""
    slot, index = probe_short(table, hashed, head, tail)
    return _append(table, slot, head, tail, position) if index == ABSENT else index


@inline
def locate_long(
    table: Slots, hashed: int, head: int, source: Bytes, start: int, length: int, position: int
) -> int:
    """The same for a long token, whose text is stored if it is new."""
    slot, index = probe_long(table, hashed, head, source, start, length)
    if index != ABSENT:
        return index
    place = table.usage[0]["text_bytes"]
    if place + keys.stored_size(length) > len(table.text):
        return NO_ROOM
    table.usage[0]["text_bytes"] += keys.stored_size(length)
    tail = keys.store_token(source, start, length, table.text, place)
    return _append(table, slot, head, tail, position)


@inline
def fetch_tokens_ahead(table: Slots, tokens: Any, index: int) -> None:
    if index + SLOT_AHEAD < len(tokens.keys):
        far = tokens.keys[np.uint64(index + SLOT_AHEAD)]
        near = tokens.keys[np.uint64(index + KIND_AHEAD)]
        fetch_ahead(table, far["hash"], near["hash"])


@inline
def locate_token(table: Slots, tokens: Any, index: int, position: int) -> int:
    fetch_tokens_ahead(table, tokens, index)
    key = tokens.keys[np.uint64(index)]
    if keys.is_long(key["tail"]):
        start, length = tokens.edges[index, 0], tokens.edges[index, 1] - tokens.edges[index, 0]
        return locate_long(table, key["hash"], key["head"], tokens.text, start, length, position)
    return locate_short(table, key["hash"], key["head"], key["tail"], position)


@kernel
def fill_slots(table: Slots, seed: int) -> None:
    """Lead empty slots to the kinds that the table holds."""
    size = table.usage[0]["kinds"]
    for index in range(size):
        ahead = table.kinds[min(index + SLOT_AHEAD, size - 1)]
        prefetch(table.slots, _home(table, keys.hash_kind(ahead, seed)))
        slot = _home(table, keys.hash_kind(table.kinds[index], seed))
        while _kind_in(table, slot) != ABSENT:
            slot = _after(table, slot)
        table.slots[slot] = index + 1
