"""Running counts of numbered kinds, with the rare end of their profile always up to date.

A *draw* is one item, or one run with the set of items that it showed. A *discovery* is a draw that
showed a new kind. Good-Turing's argument carries over from kinds to discoveries: the next draw is
as likely to be a discovery as an earlier one is to hold a kind that no other draw has. So the
ledger counts discoveries by how often their rarest kind has been seen. For single items that is
the usual profile.
"""

from typing import Any, NamedTuple

import numpy as np

from unseen.core import Ints, Positions
from unseen.kernels.compile import inline, kernel

Records = np.ndarray[Any, np.dtype[np.void]]

# Rules for stopping look only at what was seen once or twice.
_COMMON = 3


def _record(*fields: str) -> np.dtype[np.void]:
    return np.dtype([(field, np.int64) for field in fields], align=True)


# `first` and `last` count items, which in a campaign of runs outnumber the draws.
_KIND = _record("count", "first", "last", "discovery")
# How many of the kinds that a discovery brought have been seen once, and twice.
_DISCOVERY = _record("once", "twice")
_TOTALS = _record(
    "items", "kinds", "repeats", "last_kind", "discoveries", "last_discovery", "once", "twice"
)


class Tables(NamedTuple):
    kinds: Records
    discoveries: Records
    totals: Records


class Snapshot(NamedTuple):
    """What a rule for stopping needs to know of a campaign at one moment."""

    draws: int
    discoveries: int
    #: The discoveries whose rarest kind has been seen once, and twice.
    singletons: int
    doubletons: int


class Ledger:
    """Counts kinds that are numbered in order of first appearance."""

    def __init__(self) -> None:
        self.draws = 0
        self.tables = Tables(np.zeros(1, _KIND), np.zeros(1, _DISCOVERY), np.zeros(1, _TOTALS))
        self.tables.totals[["last_kind", "last_discovery"]] = -1

    def add(self, kinds: Ints, draw_of: Ints, draws: int) -> None:
        """Count each kind in the draw beside it. There have then been `draws` in all."""
        if (needed := int(kinds.max(initial=0)) + 1) > len(self.tables.kinds):
            self.tables = self.tables._replace(
                kinds=_grown(self.tables.kinds, 2 * needed),
                discoveries=_grown(self.tables.discoveries, 2 * needed),
            )
        _count(self.tables, kinds, draw_of)
        self.draws = draws

    @property
    def distinct(self) -> int:
        return int(self.tables.totals["kinds"][0])

    @property
    def snapshot(self) -> Snapshot:
        totals = self.tables.totals[0]
        return Snapshot(
            self.draws, *(int(totals[name]) for name in ("discoveries", "once", "twice"))
        )

    def counts(self) -> tuple[Ints, Positions]:
        """Return a copy of each kind's count and positions."""
        kinds = self.tables.kinds[: self.distinct]
        repeats = int(self.tables.totals["repeats"][0])
        positions = Positions(kinds["first"].copy(), kinds["last"].copy(), repeats)
        return kinds["count"].copy(), positions


def _grown(table: Records, size: int) -> Records:
    grown = np.zeros(size, table.dtype)
    grown.view(np.uint8)[: table.nbytes] = table.view(np.uint8)  # records would copy slowly
    return grown


@kernel
def _count(tables: Tables, kinds: Ints, draw_of: Ints) -> None:
    totals = tables.totals[0]
    for place in range(len(kinds)):
        kind = tables.kinds[kinds[place]]
        if kind["count"] == 0:
            if draw_of[place] != totals["last_discovery"]:
                totals["last_discovery"] = draw_of[place]
                totals["discoveries"] += 1
            kind["first"], kind["discovery"] = totals["items"], totals["discoveries"] - 1
            totals["kinds"] += 1
        kind["count"] += 1
        if kind["count"] <= _COMMON:
            _note_sighting(tables.discoveries[kind["discovery"]], kind["count"], totals)
        kind["last"] = totals["items"]
        totals["items"] += 1
        totals["repeats"] += kinds[place] == totals["last_kind"]
        totals["last_kind"] = kinds[place]


@inline
def _note_sighting(discovery: Any, count: int, totals: Any) -> None:
    """One of a discovery's kinds has reached `count`: move it in the totals."""
    _add_to_totals(discovery, -1, totals)
    discovery["once"] += int(count == 1) - int(count == 2)
    discovery["twice"] += int(count == 2) - int(count == 3)
    _add_to_totals(discovery, 1, totals)


@inline
def _add_to_totals(discovery: Any, sign: int, totals: Any) -> None:
    if discovery["once"]:
        totals["once"] += sign
    elif discovery["twice"]:
        totals["twice"] += sign
