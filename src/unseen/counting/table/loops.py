"""The kernels that take a batch through the hash table.

Each `add_*` kernel works through its input from `start` until the table has no room, and returns
how far it came. Its caller then makes room, and calls again.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from unseen.core import Bytes
from unseen.counting.table import keys
from unseen.counting.table.keys import Kinds
from unseen.counting.table.slots import (
    ABSENT,
    KIND_AHEAD,
    NO_ROOM,
    SLOT_AHEAD,
    Slots,
    fetch_ahead,
    fetch_tokens_ahead,
    locate_long,
    locate_short,
    locate_token,
    probe_long,
    probe_short,
)
from unseen.kernels.bits import integer_at
from unseen.kernels.compile import inline, kernel

# This many kinds stay in cache, where fetching ahead only costs time.
_CACHED_KINDS = 4096


@inline
def _count_one(kind: Any, position: int, index: int, weight: int) -> bool:
    """Count an item, and return whether the one before it in its batch was of the same kind."""
    is_repeat = (kind["last"] == position + index - 1) & (index > 0)
    kind["count"] += weight
    kind["last"] = position + index
    return is_repeat


@inline
def _fetch_kinds_ahead(table: Slots, kinds: Kinds, index: int, seed: int) -> None:
    if index + SLOT_AHEAD < len(kinds):
        far, near = kinds[index + SLOT_AHEAD], kinds[index + KIND_AHEAD]
        fetch_ahead(table, keys.hash_kind(far, seed), keys.hash_kind(near, seed))


@inline
def _add_kind(total: Any, kind: Any) -> None:
    total["count"] += kind["count"]
    total["first"] = min(total["first"], kind["first"])
    total["last"] = max(total["last"], kind["last"])


@kernel
def add_integers(table: Slots, values: Any, position: int, seed: int, start: int) -> int:
    """Count integers, the first of which lies at `position` in the sequence."""
    repeats, index = 0, start
    while index < len(values):
        if table.usage[0]["kinds"] > _CACHED_KINDS and index + SLOT_AHEAD < len(values):
            far = keys.hash_key(integer_at(values, index + SLOT_AHEAD), 0, seed)
            near = keys.hash_key(integer_at(values, index + KIND_AHEAD), 0, seed)
            fetch_ahead(table, far, near)
        value = integer_at(values, index)
        found = locate_short(table, keys.hash_key(value, 0, seed), value, 0, position + index)
        if found == NO_ROOM:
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
        found = locate_token(table, tokens, index, position + index)
        if found == NO_ROOM:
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
            found = kind_of_code[code] = locate_token(table, tokens, code, position + index)
        if found == NO_ROOM:
            break
        repeats += _count_one(table.kinds[np.uint64(found)], position, index, 1)
        index += 1
    table.usage[0]["repeats"] += repeats
    return index


@kernel
def add_numbering(table: Slots, tokens: Any, ids: NDArray[np.int32], start: int) -> int:
    """Write the index of each token's kind to `ids`, without counting it."""
    for index in range(start, len(ids)):
        ids[index] = locate_token(table, tokens, index, 0)
        if ids[index] == NO_ROOM:
            return index
    return len(ids)


@kernel
def find_tokens(table: Slots, tokens: Any, ids: NDArray[np.int32]) -> None:
    """Write the index of each token's kind to `ids`, or `ABSENT`. The table is only read."""
    for index in range(len(ids)):
        fetch_tokens_ahead(table, tokens, index)
        key = tokens.keys[index]
        if keys.is_long(key["tail"]):
            start, length = tokens.edges[index, 0], tokens.edges[index, 1] - tokens.edges[index, 0]
            ids[index] = probe_long(table, key["hash"], key["head"], tokens.text, start, length)[1]
        else:
            ids[index] = probe_short(table, key["hash"], key["head"], key["tail"])[1]


@kernel
def add_kinds(table: Slots, kinds: Kinds, text: Bytes, seed: int, start: int) -> int:
    """Merge kinds that were counted elsewhere."""
    for index in range(start, len(kinds)):
        _fetch_kinds_ahead(table, kinds, index, seed)
        kind = kinds[index]
        hashed = keys.hash_kind(kind, seed)
        if keys.is_long(kind["tail"]):
            place, length = keys.stored_token(text, kind["tail"])
            found = locate_long(table, hashed, kind["head"], text, place, length, kind["first"])
        else:
            found = locate_short(table, hashed, kind["head"], kind["tail"], kind["first"])
        if found == NO_ROOM:
            return index
        _add_kind(table.kinds[found], kind)
    return len(kinds)


@kernel
def settle_shared_kinds(table: Slots, kinds: Kinds, text: Bytes, seed: int) -> None:
    """Add up each of `kinds` that the table holds too, where it came first; the other gets 0."""
    for index in range(len(kinds)):
        _fetch_kinds_ahead(table, kinds, index, seed)
        kind = kinds[index]
        hashed = keys.hash_kind(kind, seed)
        if keys.is_long(kind["tail"]):
            place, length = keys.stored_token(text, kind["tail"])
            found = probe_long(table, hashed, kind["head"], text, place, length)[1]
        else:
            found = probe_short(table, hashed, kind["head"], kind["tail"])[1]
        if found != ABSENT and kind["count"] and table.kinds[found]["count"]:
            twin = table.kinds[found]
            kept, dropped = (kind, twin) if kind["first"] < twin["first"] else (twin, kind)
            _add_kind(kept, dropped)
            dropped["count"] = 0
