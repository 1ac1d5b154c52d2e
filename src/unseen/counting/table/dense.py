"""Count small or common numbers by indexing, which is quicker than a hash table."""

from typing import Any

import numpy as np

from unseen.core import Bytes, Ints
from unseen.counting.table import keys
from unseen.counting.table.tally import Tally
from unseen.kernels import wrapping
from unseen.kernels.bits import integer_at, load_word, shift_right, unsigned_less
from unseen.kernels.compile import kernel

Numbers = np.ndarray[Any, Any]

# Codes below this are tallied densely: all bytes, and all but the rarest characters.
_SMALL_CODES = 1 << 16
_BYTE_VALUES = 256
# These slots fit the second-level cache.
_COMMON_BITS = 13
_COMMON = np.dtype([("value", np.int64), ("count", np.int64)], align=True)


def tally_small_codes(codes: Numbers, position: int) -> tuple[Tally, int] | None:
    """Tally a batch at `position`, and count its repeats; or None, unless all codes are small."""
    if codes.dtype.kind != "u" or not len(codes) or (largest := int(codes.max())) >= _SMALL_CODES:
        return None
    kinds = np.zeros(largest + 1, keys.KIND)
    _tally_codes(codes, position, kinds)
    repeats = int(np.count_nonzero(codes[1:] == codes[:-1]))
    return Tally(kinds[kinds["count"] > 0], np.empty(0, np.uint8)), repeats


def count_window(values: Numbers, least: int, size: int) -> tuple[Ints, Numbers]:
    """Count each of the `size` values from `least` on; return those counts, and all others."""
    counts, others = np.zeros(size + 1, np.int64), np.empty(len(values) + 1, values.dtype)
    found = _count_window(values, least, counts, others)
    return counts[:size], others[:found]


def count_common(values: Numbers, common: Numbers) -> tuple[Ints, Numbers]:
    """Count the `common` values, commonest first; return those counts, and all other values.

    Each slot holds one value. One that finds its slot taken gets the count 0, and is passed on.
    """
    slots = np.zeros(1 << _COMMON_BITS, _COMMON)
    slots["value"] = common[0]  # in any slot but its own, it matches nothing
    homes = (common.astype(np.int64) * keys.SEED).view(np.uint64) >> (64 - _COMMON_BITS)
    taken, holders = np.unique(homes, return_index=True)
    slots["value"][taken] = common[holders]
    others = np.empty(len(values) + 1, values.dtype)
    found = _count_common(values, slots, keys.SEED, others)
    counts = np.zeros(len(common), np.int64)
    counts[holders] = slots["count"][taken]
    return counts, others[:found]


def count_bytes(values: Bytes) -> Ints:
    """Return the count of each of the 256 byte values."""
    # A table for each byte of a word, so that a run of one value does not wait on one counter.
    tables = np.zeros((keys.WORD_BYTES, _BYTE_VALUES), np.int64)
    _count_bytes(values, tables)
    return tables.sum(axis=0)


@kernel
def _count_bytes(values: Bytes, tables: Ints) -> None:
    whole = len(values) - len(values) % keys.WORD_BYTES
    for start in range(0, whole, keys.WORD_BYTES):
        word = load_word(values, start)
        for lane in range(keys.WORD_BYTES):
            tables[lane, (word >> 8 * lane) & 0xFF] += 1
    for value in values[whole:]:
        tables[0, value] += 1


@kernel
def _tally_codes(codes: Numbers, position: int, kinds: keys.Kinds) -> None:
    for index in range(len(codes)):
        kind = kinds[codes[index]]
        if kind["count"] == 0:
            kind["head"], kind["first"] = codes[index], position + index
        kind["count"] += 1
        kind["last"] = position + index


@kernel
def _count_window(values: Numbers, least: int, counts: Ints, others: Numbers) -> int:
    """Without a branch: every value is counted, outsiders in the spare last cell, and copied."""
    found, size = 0, len(counts) - 1
    for index in range(len(values)):
        offset = wrapping.subtract(integer_at(values, index), least)
        is_inside = unsigned_less(offset, size)
        counts[np.uint64(offset if is_inside else size)] += 1
        others[np.uint64(found)] = values[index]
        found += not is_inside
    return found


@kernel
def _count_common(values: Numbers, slots: Any, factor: int, others: Numbers) -> int:
    found = 0
    for index in range(len(values)):
        value = integer_at(values, index)
        slot = slots[np.uint64(shift_right(wrapping.multiply(value, factor), 64 - _COMMON_BITS))]
        is_common = slot["value"] == value
        slot["count"] += is_common
        others[np.uint64(found)] = values[index]
        found += not is_common
    return found
