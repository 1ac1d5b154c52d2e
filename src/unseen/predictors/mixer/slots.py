"""The hash table that holds each context's bit histories.

A slot is 16 bytes: a check byte, and a state for each of the 15 seats of a cluster of the tree.
Four slots make a bucket, which is one cache line. A context that has no slot of its own there takes
the one that has seen least. All lanes do all this at once, without a branch.
"""

from typing import NamedTuple

import numpy as np

from unseen.core import Bytes
from unseen.kernels import bits, squares, vectors
from unseen.kernels.compile import inline
from unseen.kernels.memory import aligned_zeros
from unseen.kernels.vectors import Vector
from unseen.predictors.mixer.layout import LANES, Int32s
from unseen.predictors.mixer.tree import MOST_CLUSTERS

_SLOT_BYTES = 16
_SLOT_WORDS = _SLOT_BYTES // 4
_WAYS = 4
_BUCKET_BYTES = _WAYS * _SLOT_BYTES
_SQUARE = LANES * _SLOT_BYTES
# A page has 64 buckets. One fewer keeps apart the clusters of the even tree, whose tops step by 16.
_SPREAD = 63
_OWN_SLOT = -1


class Slots(NamedTuple):
    #: The buckets, and then one more that stays empty.
    table: Bytes
    size: int
    #: For each cluster of the byte's path: the slots in use, and where they belong. They are
    #: transposed, so that all lanes' states for one seat lie together.
    open_slots: Bytes
    addresses: Int32s


def new_slots(size: int) -> Slots:
    """Make a table of `size` bytes, a power of two."""
    return Slots(
        aligned_zeros(size + _BUCKET_BYTES, np.uint8),
        size,
        aligned_zeros(MOST_CLUSTERS * _SQUARE, np.uint8),
        aligned_zeros(MOST_CLUSTERS * LANES, np.int32),
    )


@inline
def _locate(slots: Slots, contexts: Vector, top: int) -> tuple[Vector, Vector]:
    """Return each context's bucket and check, for the cluster under the node `top`."""
    # A context's clusters all lie in one page of memory, which is quicker to reach a second time.
    offset = top % _SPREAD * _BUCKET_BYTES
    buckets = (vectors.convert(contexts >> 26, np.int32) ^ offset) & (slots.size - _BUCKET_BYTES)
    return buckets, (vectors.convert(contexts >> 56, np.int32) ^ top) & 0xFF


@inline
def prefetch(slots: Slots, contexts: Vector, top: int) -> None:
    buckets, _ = _locate(slots, contexts, top)
    for lane in range(LANES):
        bits.prefetch(slots.table, np.uint32(buckets[lane]))


@inline
def fetch(slots: Slots, cluster: int, contexts: Vector, top: int) -> None:
    """Open each lane's own slot, or else an empty one. The table does not change."""
    buckets, checks = _locate(slots, contexts, top)
    # A slot's first word has its check and, above that, the state of its top seat.
    heads = squares.columns(squares.load_rows(slots.table, buckets, np.int32), _SLOT_WORDS)
    chosen, least_loss = buckets, vectors.splat(0x100, np.int32, LANES)
    for way in range(_WAYS):
        loss = vectors.where((heads[way] & 0xFF) == checks, _OWN_SLOT, (heads[way] >> 8) & 0xFF)
        chosen = vectors.where(loss < least_loss, buckets + way * _SLOT_BYTES, chosen)
        least_loss = vectors.minimum(loss, least_loss)
    sources = vectors.where(least_loss == _OWN_SLOT, chosen, slots.size)
    opened = squares.transpose(squares.load_rows(slots.table, sources, np.uint8))
    vectors.store(slots.open_slots, cluster * _SQUARE, opened)
    vectors.store(slots.open_slots, cluster * _SQUARE, vectors.convert(checks, np.uint8))
    vectors.store(slots.addresses, cluster * LANES, chosen)


@inline
def states_at(slots: Slots, cluster: int, seat: int) -> Vector:
    states = vectors.load(slots.open_slots, cluster * _SQUARE + seat * LANES, LANES)
    return vectors.convert(states, np.int32)


@inline
def set_states(slots: Slots, cluster: int, seat: int, states: Vector) -> None:
    narrow = vectors.convert(states, np.uint8)
    vectors.store(slots.open_slots, cluster * _SQUARE + seat * LANES, narrow)


@inline
def write_back(slots: Slots, cluster: int) -> None:
    opened = vectors.load(slots.open_slots, cluster * _SQUARE, _SQUARE)
    addresses = vectors.load(slots.addresses, cluster * LANES, LANES)
    squares.store_rows(slots.table, addresses, squares.transpose(opened))
