"""The coverage or the effort at which two groups are compared."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from unseen.core import Floats, InputError, as_one_table, choose, fraction, whole_number
from unseen.estimators.between.groups import Group
from unseen.estimators.between.overlap import are_filtered
from unseen.estimators.between.pools import Pools
from unseen.estimators.between.rarefied import Profiles

# Below this, a few items of the commonest kinds reach the coverage, and all ratios shrink to 1.
_LOWEST_COVERAGE = 0.5

_FILTERED_NOTE = (
    "Rare kinds were filtered out, so coverage cannot be told and effort was made equal. "
    "The ratio is of the kinds that the filter kept."
)


class Unreachable(Exception):  # noqa: N818
    """One pair cannot be compared. The others still are."""


@dataclass(frozen=True)
class Standard:
    """Equal ``"coverage"``, ``"items"`` or ``"units"``: at `target`, or the highest reached."""

    equal: str
    target: float | None = None
    notes: tuple[str, ...] = ()
    is_incidence: bool = False

    @classmethod
    def of(cls, sides: Sequence[Group], equal: str, coverage: Any, size: Any) -> Self:
        """Check what the user asked for against what these groups allow."""
        by_effort = choose({"coverage": False, "effort": True}, equal, "equal") or size is not None
        is_incidence, groups = sides[0].is_incidence, {side.name: side.given for side in sides}
        if by_effort and coverage is not None:
            raise InputError("Compare at equal coverage or at equal effort, not both.")
        if is_incidence and size is not None:
            raise InputError("Incidence is compared at the units of the smaller group: omit size.")
        if by_effort:
            items = None if size is None else whole_number(size, "size", least=1)
            return cls("units" if is_incidence else "items", items, (), is_incidence)
        target = None if coverage is None else fraction(coverage, "coverage")
        if not is_incidence and are_filtered(as_one_table(groups)).any():
            return cls("items", None, (_FILTERED_NOTE,))
        return cls("coverage", target, (), is_incidence)

    def screen(self, group: Group, pooled: bool) -> None:
        """Leave out the replicates that cannot be brought to this standard."""
        if pooled or self.target is None:
            group.drop_tiny()
        elif group.blocks:
            group.keep(
                self._reach(group.pools(1).whole) >= self.target,
                f"short of {self._words(self.target)}",
            )

    def apply(self, pools: Sequence[Pools]) -> "Rarefied":
        """Find the size at which each pool meets the standard."""
        if self.equal == "units" or (self.is_incidence and len(pools[0].parts) == 1):
            return Rarefied(
                pools, [[part.sizes for part in one.parts] for one in pools], "", self.notes
            )
        highest = min(self._reach(one.whole).min() for one in pools)
        by_all = min(self._reach(part).min() for one in pools for part in one.parts)
        if self.target is not None and self.target > highest:
            raise Unreachable(f"These two groups reach only {self._words(highest)}.")
        if self.target is None and self.equal == "coverage" and by_all < _LOWEST_COVERAGE:
            note = f"Some reach only {self._words(by_all)}, so effort was made equal instead."
            return replace(
                self, equal="units" if self.is_incidence else "items", notes=(note,)
            ).apply(pools)
        target = float(by_all if self.target is None else self.target)
        levels = target, min(target, by_all)
        sizes = [list(map(self._sizes, one.parts, levels)) for one in pools]
        reached = {"coverage" if self.equal == "coverage" else "size": target}
        return Rarefied(pools, sizes, f" rarefied to {self._words(target)}", self.notes, **reached)

    def _reach(self, profiles: Profiles) -> Floats:
        return profiles.coverages if self.equal == "coverage" else profiles.sizes

    def _sizes(self, profiles: Profiles, level: float) -> Floats:
        return (
            profiles.size_for(level)
            if self.equal == "coverage"
            else np.full_like(profiles.sizes, level)
        )

    def _words(self, level: float) -> str:
        return f"{100 * level:.4g}% coverage" if self.equal == "coverage" else f"{level:,.0f} items"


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
