"""The coverage or the effort at which two groups are compared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, get_args

import numpy as np

from unseen.core import Floats, InputError, as_one_table, choose, fraction, whole_number
from unseen.estimators.between.choices import Equal
from unseen.estimators.between.groups import Group
from unseen.estimators.between.overlap import lowest_kept_counts
from unseen.estimators.between.pools import Pools
from unseen.estimators.between.rarefied import Profiles
from unseen.estimators.coverage_search import as_percent

# Below this, a few items of the commonest kinds reach the coverage, and all ratios shrink to 1.
_LOWEST_COVERAGE = 0.5

_FILTERED_NOTE = (
    "Rare kinds were filtered out, so groups were compared at equal effort, in the kinds that were "
    "kept. The deeper of each pair was first thinned at random to the other's depth, and filtered "
    "again."
)
_LOW_COVERAGE_NOTE = (
    f"Where a pair reaches under {_LOWEST_COVERAGE:.0%} coverage, effort was made equal instead."
)


class UnreachableError(Exception):
    """A pair falls short of the target. Its text is the most that the pair reaches."""


@dataclass(frozen=True)
class Standard:
    """Equal ``"coverage"``, ``"items"`` or ``"units"``: at `target`, or the highest reached."""

    equal: str
    target: float | None
    is_incidence: bool
    #: What one item is called, in the plural.
    items: str
    #: The lowest count that a filter has left in the replicates.
    lowest_count: int = 1
    notes: tuple[str, ...] = ()

    @classmethod
    def of(cls, sides: Sequence[Group], equal: Equal, coverage: Any, size: Any) -> Self:
        """Check what the user asked for against what these groups allow."""
        choose(dict.fromkeys(get_args(Equal)), equal, "equal")
        by_effort = equal == "effort" or size is not None
        if by_effort and coverage is not None:
            raise InputError("Compare at equal coverage or at equal effort, not both.")
        size = None if size is None else whole_number(size, "size", least=1)
        coverage = None if coverage is None else fraction(coverage, "coverage")
        items = sides[0].given.origin.items
        if sides[0].is_incidence:
            if size is not None:
                raise InputError("Incidence is compared at the smaller group's units: omit size.")
            return cls("units" if by_effort else "coverage", coverage, True, items)
        table = as_one_table({side.name: side.given for side in sides})
        if (lowest := int(lowest_kept_counts(table).max())) > 1:
            return cls("items", size, False, items, lowest, (_FILTERED_NOTE,))
        return cls("items", size, False, items) if by_effort else cls(equal, coverage, False, items)

    def match(self, first: Group, second: Group, pooled: bool) -> tuple[Group, Group]:
        """Return two groups as they can be compared with each other."""
        if self.is_incidence and not _can_pool_empty_units(first, second):
            first, second = first.copy(), second.copy()
            for side in first, second:
                side.keep(side.sizes > 0, "empty")
        elif self.lowest_count > 1 and first.blocks and second.blocks:
            return self._at_one_depth(first, second, pooled)
        return first, second

    def _at_one_depth(self, first: Group, second: Group, pooled: bool) -> tuple[Group, Group]:
        """Give two filtered groups one depth and one filter.

        A deep replicate keeps kinds that a shallow one loses to the filter, and would still show
        them as singletons when rarefied.
        """
        depth = min(side.sizes.mean() for side in (first, second))
        first, second = (side.thinned(depth, self.lowest_count) for side in (first, second))
        for side in first, second:
            self.screen(side, pooled)
        return first, second

    def screen(self, group: Group, pooled: bool) -> None:
        """Leave out the replicates that cannot be brought to this standard."""
        if pooled and self.is_incidence:
            return  # an empty unit is effort that found nothing
        group.keep(group.sizes > 0, "empty")
        if pooled or self.target is None:
            group.drop_tiny()
        elif group.blocks:
            reached = self._reach(group.pools(1).whole) >= self.target
            group.keep(reached, f"short of {self._words(self.target)}")

    def apply(self, pools: Sequence[Pools]) -> "Rarefied":
        """Find the size at which each pool meets the standard."""
        if self.equal == "units" or (self.is_incidence and len(pools[0].parts) == 1):
            own = [[part.sizes for part in one.parts] for one in pools]
            return Rarefied(pools, own, "", self.notes)
        highest = min(self._reach(one.whole).min() for one in pools)
        by_all = min(self._reach(part).min() for one in pools for part in one.parts)
        if self.target is not None and self.target > highest:
            raise UnreachableError(self._words(highest))
        if self.target is None and self.equal == "coverage" and by_all < _LOWEST_COVERAGE:
            effort = "units" if self.is_incidence else "items"
            return replace(self, equal=effort, notes=(_LOW_COVERAGE_NOTE,)).apply(pools)
        target = float(by_all if self.target is None else self.target)
        levels = target, min(target, by_all)
        sizes = [list(map(self._sizes, one.parts, levels)) for one in pools]
        reached = {"coverage" if self.equal == "coverage" else "size": target}
        return Rarefied(pools, sizes, f" rarefied to {self._words(target)}", self.notes, **reached)

    def _reach(self, profiles: Profiles) -> Floats:
        return profiles.coverages if self.equal == "coverage" else profiles.sizes

    def _sizes(self, profiles: Profiles, level: float) -> Floats:
        if self.equal == "coverage":
            return profiles.size_for(level)
        return np.full_like(profiles.sizes, level)

    def _words(self, level: float) -> str:
        if self.equal == "coverage":
            return f"{as_percent(level) if level < 1 else 'full'} coverage"
        return f"{level:,.0f} {self.items}"


def _can_pool_empty_units(*sides: Group) -> bool:
    """Whether every pool would hold something, even without one of its members."""
    members = min(len(set(side.blocks)) for side in sides)
    return all((side.sizes == 0).sum() <= max(members - 2, 0) for side in sides)


@dataclass(frozen=True)
class Rarefied:
    """The pools of two groups, with the size at which each meets a standard."""

    pools: Sequence[Pools]
    sizes: Sequence[Sequence[Floats]]
    phrase: str
    notes: tuple[str, ...]
    coverage: float = math.nan
    size: float = math.nan

    def values(self, q: float) -> list[Floats]:
        """Return, for each group, a log Hill number for each of its units."""
        return [
            one.pseudovalues(
                *(part.log_diversity(q, at) for part, at in zip(one.parts, sizes, strict=True))
            )
            for one, sizes in zip(self.pools, self.sizes, strict=True)
        ]

    def resolution(self, q: float, diversity: float) -> float:
        """Return about how far one item of a new kind would move a log Hill number.

        No error is taken as smaller: replicates that agree exactly owe it to whole numbers.
        """
        items = min(sizes[0].mean() for sizes in self.sizes)
        return float((diversity / items) ** min(q, 1) / diversity)
