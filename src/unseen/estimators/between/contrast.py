"""Whether groups of replicates differ in diversity."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import Any, get_args

import numpy as np

from unseen.core import Floats, Seed, Table, as_generator, choose, fraction
from unseen.estimators.arguments import as_orders
from unseen.estimators.between import t_test
from unseen.estimators.between.choices import Adjustment, Equal, Level
from unseen.estimators.between.groups import Group, as_groups
from unseen.estimators.between.pairs import Pairs
from unseen.estimators.between.standard import Rarefied, Standard, UnreachableError

_ADJUSTMENTS: Mapping[str, Callable[[Floats], Floats]] = {
    "holm": t_test.holm,
    "fdr": t_test.false_discovery_rate,
    "none": np.asarray,
}

# Fewer blocks than this say too little of how blocks vary, so the test is made within them.
_ENOUGH_BLOCKS = 5


def contrast(
    groups: Mapping[Any, Any],
    q: float | Sequence[float] = 1,
    *,
    level: Level = "pooled",
    equal: Equal = "coverage",
    coverage: float | None = None,
    size: int | None = None,
    block: str | Mapping[Any, Any] | None = None,
    adjust: Adjustment = "holm",
    confidence_level: float = 0.95,
    rng: Seed = 0,
) -> Pairs:
    """Test whether groups of replicates differ in diversity, and by what ratio.

    Parameters
    ----------
    groups : mapping of name to Replicates
        As ``read_samples(path, group=...)`` returns, also when read as incidence.
    q : float or several, default 1
        The order of the Hill number: 0 counts kinds, 1 is Shannon's and 2 Simpson's.
    level : {"pooled", "replicate"}
        Compare the diversity of each group's replicates taken together (gamma), or that of its
        typical replicate (alpha; the geometric mean).
    equal : {"coverage", "effort"}
        What is made equal, by rarefying: the coverage, or the number of items. Each pair is
        compared at the highest that both reach. Effort takes the place of a coverage that is
        below 50%, or that a filter has made unknowable.
    coverage, size : number, optional
        Compare every pair at this coverage, or at this number of items.
    block : str or mapping, optional
        What replicates were measured repeatedly on, such as the subject: a column of their
        metadata, or a mapping of replicate name to block.
    adjust : {"holm", "fdr", "none"}
        How `p_value` allows for the number of pairs at each q. Intervals are not adjusted.
    confidence_level : float, default 0.95
        How often an interval should hold the truth.
    rng : int or Generator, default 0
        Draws the pools of the group that has more replicates, and thins a filtered group that is
        deeper than the other.

    Returns
    -------
    Pairs
        A row for each q and pair: ``first``, ``second``, ``q``; the ``ratio`` of first to second
        with ``low`` and ``high``; ``p_value`` and ``p_unadjusted``; ``first_value`` and
        ``second_value``; ``first_replicates`` and ``second_replicates``; the ``coverage`` or
        ``size`` compared at; ``method`` and ``notes``. What cannot be told is NaN.

    Raises
    ------
    InputError
        If there are fewer than two groups, or no replicate has a block. A group of one, or an
        empty replicate, is no error: the notes name it, and the other groups are still compared.

    See Also
    --------
    compare : Single samples at equal coverage.
    similarity : Whether samples hold the same kinds.

    Notes
    -----
    Pooled diversity grows with the number of replicates, so a larger group is cut into pools of
    as many as the smaller has, and each pool is rarefied [1]_. A jackknife turns the log Hill
    number of the pools into one value for each replicate, and a t test compares those: Welch's or
    Student's, whichever is the more cautious. Blocks are the independent units, and are paired
    where both groups have them [2]_. Fewer than five are too few for that, and the groups are then
    compared within each block.

    References
    ----------
    .. [1] Chao et al. (2014). Rarefaction and extrapolation with Hill numbers. Ecological
       Monographs 84, 45-67.
    .. [2] Derrick, Russ, Toher and White (2017). Test statistics for the comparison of means for
       two samples that include both paired and independent observations. Journal of Modern
       Applied Statistical Methods 16, 137-157.

    Examples
    --------
    >>> from unseen import Replicates
    >>> even = Replicates({"a": 9, "b": 8, "c": c} for c in (6, 7, 9))
    >>> skewed = Replicates({"a": 20, "b": 3, "c": c} for c in (0, 1, 2))
    >>> [row] = contrast({"even": even, "skewed": skewed}, level="replicate", equal="effort")
    >>> round(row["ratio"], 1), row["p_value"] < 0.05
    (1.8, True)
    """
    orders = list(dict.fromkeys(as_orders(q)))
    choose(dict.fromkeys(get_args(Level)), level, "level")
    pooled, adjusted = level == "pooled", choose(_ADJUSTMENTS, adjust, "adjust")
    confidence_level = fraction(confidence_level, "confidence_level")
    sides = as_groups(groups, block, seed=int(as_generator(rng).integers(2**63)))
    standard = Standard.of(sides, equal, coverage, size)
    for side in sides:
        standard.screen(side, pooled)
    matched = (standard.match(*two, pooled) for two in combinations(sides, 2))
    pairs = (_Pair(*two, pooled, block is not None) for two in matched)
    by_pair = [pair.rows(standard, orders, confidence_level) for pair in pairs]
    by_order = list(zip(*by_pair, strict=True))
    for family in by_order:
        _adjust(family, adjusted)
    rows = list(chain.from_iterable(by_order))
    table = Table.from_rows(row | {"notes": " ".join(row["notes"])} for row in rows)
    notes = (note for row in rows for note in row["notes"])
    return Pairs(table.columns, groups, diagonal=1, notes=notes)


def _adjust(rows: Sequence[dict[str, Any]], adjusted: Callable[[Floats], Floats]) -> None:
    """Let the p-values of these rows allow for one another."""
    tested = [row for row in rows if not math.isnan(row["p_value"])]
    tested.sort(key=lambda row: row["p_value"])
    p_values = adjusted(np.array([row["p_value"] for row in tested]))
    for row, p_value in zip(tested, p_values.tolist(), strict=True):
        row["p_value"] = min(p_value, 1.0)


@dataclass
class _Pair:
    """Two groups, and what the independent units of their comparison are."""

    first: Group
    second: Group
    pooled: bool
    blocked: bool

    def __post_init__(self) -> None:
        self.sides = self.first, self.second
        self.shared = set(self.first.blocks) & set(self.second.blocks)
        repeats = [sum(block in self.shared for block in side.blocks) for side in self.sides]
        few = len({*self.first.blocks, *self.second.blocks}) < _ENOUGH_BLOCKS
        #: Whether replicates are the units, and are compared within each block.
        self.within = few and min(repeats) > len(self.shared)
        #: Whether the replicates of each block are summed, to make one unit.
        self.merged = self.pooled and self.blocked and not self.within
        self.units = [side.units(self.merged) for side in self.sides]
        #: The units in each pool.
        self.members = min(map(len, self.units)) if self.pooled else 1

    def rows(
        self, standard: Standard, orders: list[float], confidence_level: float
    ) -> list[dict[str, Any]]:
        """Return the row of each order."""
        empty = [side.name for side in self.sides if not side.blocks]
        if empty:
            reasons = [f"Nothing is left of {name} to compare." for name in empty]
            return [self._row(q, reasons) for q in orders]
        pools = [side.pools(self.members, self.merged) for side in self.sides]
        try:
            rarefied = standard.apply(pools)
        except UnreachableError as most:
            reason = f"{self.first.name} and {self.second.name} reach only {most}."
            return [self._row(q, [reason]) for q in orders]
        notes = [*rarefied.notes, *self._design_notes()]
        return [self._row(q, notes) | self._result(rarefied, q, confidence_level) for q in orders]

    def _result(self, rarefied: Rarefied, q: float, confidence_level: float) -> dict[str, Any]:
        compare = t_test.within_blocks if self.within else t_test.between_blocks
        difference = compare(*map(t_test.by_block, rarefied.values(q), self.units))
        step = rarefied.resolution(q, math.exp(min(difference.first, difference.second)))
        least_variance = step**2 * self.members / min(map(len, self.units))
        margin, p_value = difference.test(confidence_level, least_variance)
        log_ratio = difference.first - difference.second
        with np.errstate(over="ignore"):
            ratio, low, high = np.exp(log_ratio + np.array([0, -margin, margin])).tolist()
        return {
            "ratio": ratio,
            "low": low,
            "high": high,
            "p_value": p_value,
            "p_unadjusted": p_value,
            "first_value": math.exp(difference.first),
            "second_value": math.exp(difference.second),
            "coverage": rarefied.coverage,
            "size": rarefied.size,
            "method": self._method(rarefied.phrase, tested=bool(difference.spreads)),
        }

    def _row(self, q: float, notes: list[str]) -> dict[str, Any]:
        """Return a row with no result yet."""
        results = "ratio", "low", "high", "p_value", "p_unadjusted", "first_value", "second_value"
        return {
            "first": self.first.name,
            "second": self.second.name,
            "q": q,
            **dict.fromkeys(results, math.nan),
            "first_replicates": len(self.first.blocks),
            "second_replicates": len(self.second.blocks),
            "coverage": math.nan,
            "size": math.nan,
            "method": "",
            "notes": [*self.first.notes, *self.second.notes, *notes],
        }

    def _design_notes(self) -> Iterator[str]:
        if self.within:
            yield (
                f"With so few blocks, a result holds within the {len(self.shared)} that both "
                "groups have, and may not for others."
            )
            return
        for side in self.sides:
            if len(set(side.blocks)) == 1:
                unit = "replicate" if len(side.blocks) == 1 else "block"
                yield f"{side.name} has one {unit} only, and a test needs two in each group."

    def _method(self, standard: str, tested: bool) -> str:
        unit = "block" if self.merged else "replicate"
        what = f"pools of {self.members:,} {unit}s" if self.members > 1 else f"single {unit}s"
        test = "t test of " + ("jackknifed " if self.members > 1 else "") + "log Hill numbers"
        if self.blocked:
            paired = ", paired by block" if len(self.shared) > 1 else ", with blocks as units"
            test += ", within blocks" if self.within else paired
        return f"{what}{standard}; {test}" if tested else what + standard
