"""The bytes seen so far, as far back as there is room."""

from typing import NamedTuple

import numpy as np

from unseen.core import Bytes
from unseen.kernels import bits, vectors
from unseen.kernels.compile import inline
from unseen.kernels.records import Record

#: `agreement` looks back this far. So many zeros stand before the ring, and are never written.
COMPARED_BYTES = 32

# The last 8 bytes with the latest lowest, and the 8 before them.
_HEAD = np.dtype([("position", np.int64), ("recent", np.int64), ("older", np.int64)])


class Window(NamedTuple):
    ring: Bytes
    mask: int
    head: Record


def new_window(size: int) -> Window:
    """Make a window of `size` bytes, a power of two."""
    return Window(np.zeros(COMPARED_BYTES + size, np.uint8), size - 1, np.zeros(1, _HEAD))


@inline
def append(window: Window, byte: int) -> None:
    head = window.head[0]
    window.ring[np.uint64(COMPARED_BYTES + (head.position & window.mask))] = byte
    head.position += 1
    head.older = (head.older << 8) | bits.shift_right(head.recent, 56)
    head.recent = (head.recent << 8) | byte


@inline
def byte_at(window: Window, position: int) -> int:
    return int(window.ring[np.uint64(COMPARED_BYTES + (position & window.mask))])


@inline
def agreement(window: Window, first: int, second: int) -> int:
    """Count the bytes just before two positions that are the same, up to `COMPARED_BYTES`."""
    before_first = vectors.load(window.ring, first & window.mask, COMPARED_BYTES)
    before_second = vectors.load(window.ring, second & window.mask, COMPARED_BYTES)
    return bits.leading_zeros(vectors.mask_bits(before_first != before_second)) - COMPARED_BYTES


@inline
def prefetch_before(window: Window, position: int) -> None:
    """Start to fetch what `agreement` will compare."""
    bits.prefetch(window.ring, position)
    bits.prefetch(window.ring, position + COMPARED_BYTES)
