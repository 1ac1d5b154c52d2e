"""A hash table from each context that has come to the root of its tree of counts.

Whole contexts are stored and compared, so the hash changes only the speed. It is drawn at random,
so that no input can be made to collide.
"""

import secrets
from typing import Any, NamedTuple

import numpy as np

from unseen.coders import Symbols
from unseen.core import Ints
from unseen.kernels import bits, wrapping
from unseen.kernels.compile import inline, kernel
from unseen.kernels.records import Record
from unseen.predictors.compiled.count_trees import NONE, Forest, new_node
from unseen.predictors.compiled.state import LEAST_BATCH, grown

# A slot whose root is `NONE` is free. `number` says which of the stored contexts is its own.
_SLOT = np.dtype([("hash", np.uint32), ("root", np.uint32), ("number", np.uint32)])
_HASH_BITS = 32
# At most half of the slots are taken, which keeps the runs of linear probing short.
_SLOTS_A_CONTEXT = 2


class Contexts(NamedTuple):
    slots: Record
    #: The contexts, end to end.
    stored: Ints
    #: One number: how many there are.
    used: Ints
    multiplier: int


def new_contexts() -> Contexts:
    multiplier = secrets.randbits(63) | 1
    return Contexts(np.zeros(0, _SLOT), np.zeros(0, np.int64), np.zeros(1, np.int64), multiplier)


def with_room(contexts: Contexts, order: int, wanted: int) -> tuple[Contexts, int]:
    """Return the table, grown if need be, and for how many of `wanted` symbols it has room."""
    used = contexts.used.item()
    if (needed := used + min(wanted, LEAST_BATCH)) > len(contexts.slots) // _SLOTS_A_CONTEXT:
        slots = np.zeros(2 * needed * _SLOTS_A_CONTEXT, _SLOT)
        _rehash(contexts.slots, slots)
        stored = grown(contexts.stored, used * order, 2 * needed * order)
        contexts = contexts._replace(slots=slots, stored=stored)
    return contexts, min(wanted, len(contexts.slots) // _SLOTS_A_CONTEXT - used)


@inline
def root_of(contexts: Contexts, forest: Forest, context: Ints) -> int:
    """Return the root of a context's tree. A new context gets an empty one."""
    slots, stored, used, _ = contexts
    order, key = len(context), _hash(contexts, context, context, 0)
    place = _probe(slots, _home(slots, key), key)
    while slots[place].root != NONE:
        if _is_stored_at(stored, np.int64(slots[place].number) * order, context):
            return slots[place].root
        place = _probe(slots, _next(slots, place), key)
    slot, root = slots[place], new_node(forest)
    slot.hash, slot.root, slot.number = key, root, used[0]
    for index in range(order):
        stored[used[0] * order + index] = context[index]
    used[0] += 1
    return root


@inline
def guess_roots(contexts: Contexts, context: Ints, upcoming: Symbols, roots: Ints) -> None:
    """Find the likely root for each upcoming symbol, with the waits for memory side by side."""
    slots = contexts.slots
    for lane in range(len(roots)):
        roots[lane] = _hash(contexts, context, upcoming, lane)
        bits.prefetch(slots, _home(slots, roots[lane]))
    for lane in range(len(roots)):
        slot = slots[_probe(slots, _home(slots, roots[lane]), roots[lane])]
        bits.prefetch(contexts.stored, np.int64(slot.number) * len(context))
        roots[lane] = slot.root


@inline
def _hash(contexts: Contexts, context: Ints, upcoming: Symbols, ahead: int) -> int:
    """Hash the context that there will be after so many of the upcoming symbols."""
    order, word = len(context), contexts.multiplier
    for index in range(ahead, ahead + order):
        symbol = context[index] if index < order else bits.integer_at(upcoming, index - order)
        word = wrapping.multiply(word ^ symbol, contexts.multiplier)
        word ^= bits.shift_right(word, _HASH_BITS)
    return bits.shift_right(wrapping.multiply(word, contexts.multiplier), 64 - _HASH_BITS)


@inline
def _home(slots: Record, key: int) -> int:
    """Homes rise with the hash, so growing the table reads and writes it in order."""
    return bits.multiply_high(key << (64 - _HASH_BITS), len(slots))


@inline
def _probe(slots: Record, place: int, key: int) -> int:
    """Go on from `place` to the first slot that is free or has this hash."""
    while slots[np.uint64(place)].root != NONE and slots[np.uint64(place)].hash != key:
        place = _next(slots, place)
    return place


@inline
def _is_stored_at(stored: Ints, first: Any, context: Ints) -> bool:
    is_same = True
    for index in range(len(context)):
        is_same &= stored[np.uint64(first + index)] == context[index]
    return is_same


@inline
def _next(slots: Record, place: int) -> int:
    return place + 1 if place + 1 < len(slots) else 0


@kernel
def _rehash(old: Record, slots: Record) -> None:
    for index in range(len(old)):
        if old[index].root != NONE:
            place = _home(slots, int(np.int64(old[index].hash)))
            while slots[place].root != NONE:
                place = _next(slots, place)
            slots[place] = old[index]
