"""A hash table that grows, and hands its content on when it may grow no further."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from unseen.core import Bytes, Ints
from unseen.counting.table import keys, loops, slots
from unseen.counting.table.batches import Batch, Coded, Weighted
from unseen.counting.table.dense import tally_small_codes
from unseen.counting.table.tally import Tally
from unseen.counting.table.tokens import KEEP_STRAYS, Tokens

_FIRST_KINDS = 1 << 13
# Up to this size a table grows fourfold, which saves hashing its kinds again and costs little.
_SMALL_KINDS = 1 << 18
_FIRST_TEXT_BYTES = 1 << 19
# Slots are small, and a collision costs a wrong guess of a branch; so most are left empty.
_SLOTS_PER_KIND = 4
_SLOT = np.dtype(np.uint32)
_MOST_KINDS = 2**31
# An array that grows reserves at least this much, which costs nothing until it is written.
_RESERVED_BYTES = 1 << 26


class Limit(NamedTuple):
    """The bytes that a table may take, and what to do with its content when they run out."""

    size: int
    overflow: Callable[[Tally], None]


class CountTable:
    """Counts batches, and merges tallies. For use by one thread at a time."""

    def __init__(self, limit: Limit | None = None) -> None:
        self.limit = limit
        self._usage = np.zeros(1, slots.USAGE)
        self._kinds = np.empty(_FIRST_KINDS, keys.KIND)
        self._text = np.empty(_FIRST_TEXT_BYTES, np.uint8)
        self._slots = np.zeros(_SLOTS_PER_KIND * _FIRST_KINDS, _SLOT)

    @property
    def repeats(self) -> int:
        """How many items equalled the one before them in their batch."""
        return int(self._usage["repeats"][0])

    @property
    def content(self) -> Tally:
        """A view of the kinds. It is valid until the table changes."""
        used = self._usage[0]
        return Tally(self._kinds[: used["kinds"]], self._text[: used["text_bytes"]])

    def add(self, batch: Batch, position: int) -> None:
        """Count a batch whose first item lies at `position`, after all earlier ones."""
        if isinstance(batch, Tokens):
            self.fill(loops.add_tokens, len(batch.keys), batch, None, position)
        elif isinstance(batch, Weighted):
            self.fill(loops.add_tokens, len(batch.weights), *batch, position)
        elif isinstance(batch, Coded):
            kind_of_code = np.empty(len(batch.tokens.keys), np.int32)
            self.fill(loops.add_coded, len(batch.codes), *batch, kind_of_code, position)
        elif small := tally_small_codes(batch, position):
            tally, repeats = small
            self.merge(tally)
            self._usage["repeats"] += repeats
        else:
            self.fill(loops.add_integers, len(batch), batch, position, keys.SEED)

    def merge(self, tally: Tally) -> None:
        self.fill(loops.add_kinds, len(tally.kinds), *tally, keys.SEED)

    def settle(self, other: Tally) -> None:
        """Leave each kind of both in one place. Threads may settle disjoint tallies at once."""
        loops.settle_shared_kinds(self.arrays(), *other, keys.SEED)

    def clear(self) -> None:
        """Forget the kinds, but keep the room."""
        self._slots.fill(0)
        self._usage["kinds"] = self._usage["text_bytes"] = 0

    def fill(self, add: Callable[..., int], size: int, *arguments: Any) -> None:
        """Run a kernel of `loops` through `size` items, making room whenever it stops."""
        done = 0
        while (done := add(self.arrays(), *arguments, done)) < size:
            self._make_room()

    def arrays(self) -> slots.Slots:
        bits = len(self._slots).bit_length() - 1
        return slots.Slots(self._slots, bits, self._kinds, self._text, self._usage)

    def _make_room(self) -> None:
        distinct = len(self.content.kinds)
        lacks_kinds = distinct == len(self._kinds)
        growth = 4 if distinct < _SMALL_KINDS else 2
        kind_room = len(self._kinds) * (growth if lacks_kinds else 1)
        text_room = len(self._text) * (1 if lacks_kinds else 2)
        if self.limit and distinct and _size(kind_room, text_room) > self.limit.size:
            self.limit.overflow(self.content)
            self.clear()
        elif kind_room > _MOST_KINDS:
            raise MemoryError("A table holds 2^31 kinds at most; set a memory limit.")
        elif lacks_kinds:
            self._kinds = _enlarged(self._kinds, kind_room)
            self._slots = np.zeros(_SLOTS_PER_KIND * kind_room, _SLOT)
            slots.fill_slots(self.arrays(), keys.SEED)
        else:
            self._text = _enlarged(self._text, text_room)


class Vocabulary:
    """Numbers tokens from 0, in order of first appearance."""

    def __init__(self) -> None:
        self._table = CountTable()

    def __len__(self) -> int:
        return len(self.content.kinds)

    @property
    def content(self) -> Tally:
        """The tokens, in the order of their numbers. They are not counted."""
        return self._table.content

    def add(self, tokens: Tokens) -> NDArray[np.int32]:
        """Return the number of each token, numbering new ones. For one thread at a time."""
        ids = np.empty(len(tokens.keys), np.int32)
        self._table.fill(loops.add_numbering, len(ids), tokens, ids)
        return ids

    def find(self, tokens: Tokens) -> NDArray[np.int32]:
        """Return the number of each token, or -1. Threads may do so at once, while none adds."""
        ids = np.empty(len(tokens.keys), np.int32)
        loops.find_tokens(self._table.arrays(), tokens, ids)
        return ids

    def clear(self) -> None:
        self._table.clear()

    def spell(self) -> tuple[Bytes, Ints]:
        return self.content.spell()

    def to_lines(self) -> bytes:
        return self.content.to_lines()

    def to_strings(self) -> list[str]:
        return self.content.to_strings(KEEP_STRAYS)


def _size(kinds: int, text_bytes: int) -> int:
    return kinds * (keys.KIND.itemsize + _SLOTS_PER_KIND * _SLOT.itemsize) + text_bytes


def _enlarged(values: np.ndarray[Any, Any], size: int) -> np.ndarray[Any, Any]:
    """Return an array of `size` that starts with `values`, in place if room was reserved."""
    if values.base is not None and len(values.base) >= size:
        return values.base[:size]
    reserved = np.empty(max(size, _RESERVED_BYTES // values.itemsize), values.dtype)
    reserved.view(np.uint8)[: values.nbytes] = values.view(np.uint8)  # records would copy slowly
    return reserved[:size]
