"""A group as a contrast sees it: the replicates that can be used, and the block of each."""

import copy
from collections.abc import Hashable, Mapping
from itertools import chain, compress
from typing import Any

import numpy as np
from scipy import special

from unseen.core import Counts, InputError, Ints, ReplicatedIncidence, Replicates, as_sample
from unseen.core.words import listed
from unseen.estimators.between.pools import Pools, add_rows, as_matrix

# A replicate this much smaller than its group's median has failed. It would drag all the others
# down to its size.
_LEAST_SHARE_OF_MEDIAN = 0.1

# Each pair takes some 20 ms, and this many groups make 5,000 pairs.
_MOST_GROUPS = 100

_BISECTIONS = 40

# How a cell without a value is written, in Python and in data frames.
_BLANKS = {"", "None", "nan", "<NA>", "NaT"}


class Group:
    """One side of a contrast.

    Attributes
    ----------
    given : Replicates
        All of them, before any is left out.
    blocks : list
        One for each replicate that is used. Without blocks, no two are equal.
    notes : list of str
        Which replicates were left out, and why.
    """

    def __init__(self, name: Any, sample: Any, block: Any, seed: int) -> None:
        self.name, self._seed = name, seed
        self.is_incidence = isinstance(sample, ReplicatedIncidence)
        self.given = replicates = _as_replicates(name, sample)
        self._names = list(replicates)
        self._table = as_matrix(replicates)
        if self.is_incidence:
            self._table = self._table.sign()
        self.notes: list[str] = []
        self._pools: dict[tuple[int, bool], Pools] = {}
        self.blocks = self._blocks_of(replicates, block)

    @property
    def sizes(self) -> Any:
        """The items of each replicate."""
        return self._table.sum(axis=1)

    def drop_tiny(self) -> None:
        """Leave out replicates far smaller than the others. In incidence, size is the result."""
        if self.blocks and not self.is_incidence:
            least = _LEAST_SHARE_OF_MEDIAN * np.median(self.sizes)
            self.keep(self.sizes >= least, "under a tenth of the median size")

    def keep(self, kept: Any, why_not: str) -> None:
        """Leave out the replicates that are not marked `kept`, and note them."""
        if kept.all():
            return
        left_out = self._called(list(compress(self._names, ~kept)))
        self.notes.append(f"Left out, as {why_not}: {left_out}.")
        self._names, self.blocks = (list(compress(one, kept)) for one in (self._names, self.blocks))
        self._table = self._table[np.flatnonzero(kept)]
        self._pools.clear()

    def copy(self) -> "Group":
        """Return the same group, to be changed for one pair only."""
        made = copy.copy(self)
        made.notes, made._pools, made._table = list(self.notes), {}, self._table.copy()
        return made

    def thinned(self, depth: float, lowest_count: int) -> "Group":
        """Keep items at random and cut the rare kinds, so that a mean replicate has `depth`."""
        counts = self._table.data
        rate = _rate_for(counts, depth * len(self.blocks), lowest_count)
        counts = np.random.default_rng(self._seed).binomial(counts, rate)
        made = self.copy()
        made._table.data = counts * (counts >= lowest_count)
        made._table.eliminate_zeros()
        made.keep(made.sizes > 0, "empty after the filter")
        return made

    def units(self, merged: bool) -> list[Hashable]:
        """Return the block of each replicate, or each block once if its replicates are merged."""
        return list(dict.fromkeys(self.blocks)) if merged else self.blocks

    def pools(self, members: int, merged: bool = False) -> Pools:
        """Return pools of so many `units`. They do not depend on what other groups there are."""
        if (members, merged) not in self._pools:
            table = self._table
            if merged:
                number = {block: index for index, block in enumerate(self.units(merged))}
                table = add_rows(table, np.array([number[block] for block in self.blocks]))
            rng = np.random.default_rng([self._seed, members])
            self._pools[members, merged] = Pools(table, members, rng)
        return self._pools[members, merged]

    def _called(self, names: list[Any]) -> str:
        return f"replicate{'s' * (len(names) > 1)} {listed(names)} of {self.name}"

    def _blocks_of(self, replicates: Replicates, block: Any) -> list[Hashable]:
        if block is None:
            return [object() for _ in replicates]
        given = _blocks_given(replicates, block)
        if lacking := [name for name in replicates if name not in given]:
            self.notes.append(
                f"Taken as independent, for want of a block: {self._called(lacking)}."
            )
        return [given.get(name, object()) for name in replicates]


def as_groups(groups: Any, block: Any, seed: int) -> list[Group]:
    """Check what the user gave as groups and as blocks."""
    if hasattr(groups, "profile") or not isinstance(groups, Mapping) or len(groups) < 2:
        raise InputError(
            "contrast takes two or more groups, as a mapping of name to Replicates. "
            'unseen.read_samples(path, group="habitat") makes one.'
        )
    if len(groups) > _MOST_GROUPS:
        raise InputError(
            f"contrast takes at most {_MOST_GROUPS} groups, not {len(groups):,}. If these are "
            "single samples, gather them into groups, or use unseen.compare."
        )
    sides = [Group(name, sample, block, seed) for name, sample in groups.items()]
    if len({side.is_incidence for side in sides}) > 1:
        raise InputError(
            "Some of these groups are incidence and others abundance, whose diversities differ in "
            "meaning. Turn the others into incidence too, with to_incidence()."
        )
    if block is not None and not any(_blocks_given(side.given, block) for side in sides):
        rows = (row for side in sides for row in side.given.metadata.values())
        columns = ", ".join(map(str, dict.fromkeys(chain.from_iterable(rows))))
        remedy = "Read the groups with metadata=, or pass a mapping of replicate name to block."
        raise InputError(
            f"No replicate has a block in {block!r:.40}. "
            + (f"The metadata has the columns: {columns}." if columns else remedy)
        )
    return sides


def _as_replicates(name: Any, sample: Any) -> Replicates:
    """Return the replicates of a group. A plain sample is a group of one."""
    if isinstance(sample, ReplicatedIncidence):
        return sample.replicates
    if isinstance(sample, Replicates):
        return sample
    if isinstance(sample, list | tuple) or isinstance(_first_value(sample), Mapping):
        return Replicates(sample)
    sample = as_sample(sample)
    if not isinstance(sample, Counts):
        raise InputError(
            f"{name!r} is a bare {type(sample).__name__}, which has no replicates to test with. "
            "Pass unseen.Replicates(samples) or its to_incidence(), or use unseen.compare."
        )
    return Replicates({name: sample})


def _blocks_given(replicates: Replicates, block: Any) -> dict[Any, str]:
    """Look up each replicate's block, in a column of its metadata or in a mapping by name."""
    if isinstance(block, str):
        cells = {name: row.get(block) for name, row in replicates.metadata.items()}
    elif hasattr(block, "get"):
        cells = {name: block.get(name) for name in replicates}
    else:
        raise InputError(
            "block must name a column of the metadata, or map the name of each replicate to its "
            f"block, not {block!r:.40}."
        )
    return {name: str(cell) for name, cell in cells.items() if str(cell) not in _BLANKS}


def _rate_for(counts: Ints, items: float, lowest_count: int) -> float:
    """Return the rate at which to draw items, so that so many are expected to pass the filter."""
    times, cells = np.unique(counts[counts >= lowest_count], return_counts=True)
    low, high = 0.0, 1.0
    for _ in range(_BISECTIONS):
        rate = (low + high) / 2
        # An item passes if it is drawn, and so are enough others of its kind.
        passes = rate * special.betainc(lowest_count - 1, times - lowest_count + 1, rate)
        low, high = (rate, high) if cells @ (times * passes) < items else (low, rate)
    return high


def _first_value(sample: Any) -> Any:
    return next(iter(sample.values()), None) if isinstance(sample, dict) else None
