"""Where kinds occur in a sequence: per kind (`Positions`) and in summary (`Spans`)."""

from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from unseen.core.arrays import Ints


class Positions(NamedTuple):
    """The first and last position of each kind, counted in items from 0."""

    first: Ints
    last: Ints
    #: How many items equal the one before; it tells sorted input from reading order.
    repeats: int


def join_positions(early: Positions, later: Positions, offset: int, places: Ints) -> Positions:
    """Position the kinds of a sequence of `offset` items followed by another.

    The early kinds keep their numbers, and the later ones have the numbers `places`.
    """
    known = len(early.first)
    first, last = np.empty((2, max(known, places.max() + 1)), np.int64)
    first[places] = later.first + offset
    first[:known] = early.first
    last[:known] = early.last
    last[places] = later.last + offset
    repeat_at_seam = early.last.argmax() == places[later.first.argmin()]
    return Positions(first, last, early.repeats + later.repeats + int(repeat_at_seam))


def spread_evenly(counts: Ints) -> Positions:
    """Return where a shuffle would put each kind first and last, on average."""
    n = counts.sum()
    first = (n - counts) // (counts + 1)
    return Positions(first, np.where(counts > 1, n - 1 - first, first), repeats=0)


@dataclass(frozen=True, eq=False)
class Spans:
    """All that estimators need of a sequence's order, in a size that does not grow with it.

    The sequence is cut into `SLICES` equal slices: position p lies in ``p * SLICES // n``.
    ``kinds[a, b]`` is the number of kinds first seen in slice a and last seen in slice b, and
    ``items[a, b]`` is the sum of their counts.
    """

    #: Divisible by 2, 3, 4, 5, 6, 8, 10, 12 and 20, so slices join into that many equal blocks.
    SLICES: ClassVar[int] = 120

    kinds: Ints
    items: Ints
    repeats: int

    @classmethod
    def from_positions(cls, counts: Ints, positions: Positions, n: int) -> Self:
        """Summarise some or all of the kinds of a sequence of `n` items."""
        first, last = (where * cls.SLICES // n for where in (positions.first, positions.last))
        cells = first * cls.SLICES + last
        shape = (cls.SLICES, cls.SLICES)
        kinds = np.bincount(cells, minlength=cls.SLICES**2)
        items = np.bincount(cells, counts, minlength=cls.SLICES**2).astype(np.int64)
        return cls(kinds.reshape(shape), items.reshape(shape), positions.repeats)
