"""Tell counts from the other whole numbers beside them, by their structure and in any language.

The columns of a matrix are alike. Elevations, replicate numbers, lengths and flags are not, and
they stand at its edges. No sign proves anything, so each only ever leads to a question.
"""

import re
from collections import Counter

import numpy as np

from unseen.core import Ints
from unseen.readers.build.totals import Suspects, find_totals
from unseen.readers.formats.numbers import OTHER_NUMBER
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.vocabulary import ANNOTATIONS, is_binomial, mentions

# With fewer rows than these, a pattern may well be chance.
_ROWS_FOR_PATTERN, _ROWS_FOR_TREND, _ROWS_FOR_ABSENCE = 4, 6, 8
# Measurements of this size and more often stay within a factor of `_NARROW_RANGE`; counts seldom.
_LARGE, _NARROW_RANGE = 10, 1.5
# Among many counts, some are lower than this.
_RARE = 5
# With more columns of numbers than this, a table of kinds is hardly one of their traits.
_MOST_TRAITS = 8
# Names are of one family if this share of them is, and at least so many; more, if they are codes.
_FAMILY_SHARE, _FAMILY_NAMES, _FAMILY_CODES = 0.7, 2, 8
# So many columns in a row that look like counts end the search from an edge.
_PLAIN_COLUMNS = 3
# A wide matrix is judged by about this many of its columns.
_JUDGED_COLUMNS = 300


class Oddities:
    """Judges `columns` as the counts of a matrix with its samples in "rows" or "columns"."""

    def __init__(self, grid: Grid, columns: list[int], samples: str) -> None:
        self._grid, self._columns, self._are_kinds = grid, columns, samples == "rows"
        held = grid.numbers[:, columns]
        # A fraction shows presence.
        self._values = np.where(held == OTHER_NUMBER, 1, np.maximum(held, 0))
        self._names = [grid.names[column] for column in columns]
        # Columns of totals are odd too, but they are left out anyway.
        self._totals = find_totals(Suspects.of_dense(self._names, self._values.T)).places
        judged = range(0, len(columns), len(columns) // _JUDGED_COLUMNS + 1)
        self._judged = [place for place in judged if place not in self._totals]
        families = [_family(self._names[place]) for place in self._judged]
        ((family, members),) = Counter(families or [""]).most_common(1)
        is_ruling = grid.header and members >= max(_FAMILY_NAMES, _FAMILY_SHARE * len(families))
        is_chance = family.startswith("code") and members < _FAMILY_CODES
        self._family = family if is_ruling and not is_chance else None
        inner = families[len(families) // 4 : len(families) - len(families) // 4]
        self._are_alike = bool(self._family) and set(inner) == {family} and members > _PLAIN_COLUMNS

    def plain_columns(self, *, wary: bool = False) -> list[int]:
        """Return the columns less the odd ones at their edges.

        `wary` also leaves out those at the very edges that are never 0, or unlike by name.
        """

        def depth(places: list[int]) -> int:
            reach = 0
            for step, place in enumerate(places[: len(places) - 1]):
                if step >= reach + _PLAIN_COLUMNS or reach < step >= len(places) // 2:
                    break
                is_faint = wary and step == reach and (self._family or self._values[:, place].all())
                if self._may_be_odd(place) and (is_faint or self._is_odd(place)):
                    reach = step + 1
            return reach

        places = list(range(len(self._columns)))
        first = depth(places)
        return self._columns[first : len(places) - depth(places[first:][::-1])]

    def never_rare(self) -> list[int]:
        """Return the edges that are never small in a matrix of many zeros: a dominant, or no kind."""
        is_telling = len(self._values) >= _ROWS_FOR_ABSENCE and not self._values.all()
        edges = (0, len(self._columns) - 1) if is_telling else ()
        found = (place for place in edges if self._values[:, place].min() >= _RARE)
        return [self._columns[place] for place in found if self._may_be_odd(place)]

    def _may_be_odd(self, place: int) -> bool:
        family = _family(self._names[place])
        return place not in self._totals and family not in (self._family, "species")

    def _is_odd(self, place: int) -> bool:
        values = self._values[:, place]
        rest = self._values[:, [other for other in self._judged if other != place]]
        if self._are_alike if self._are_kinds else mentions(self._names[place], ANNOTATIONS):
            return True
        has_fractions = (self._grid.numbers[:, self._columns[place]] == OTHER_NUMBER).any()
        if len(values) < _ROWS_FOR_PATTERN or not rest.size or has_fractions:
            return False
        if rest.max() == 1:
            return bool(values.max() > 1 and rest.shape[1] > 1)
        if not self._are_kinds and len(self._columns) <= _MOST_TRAITS and _is_trait(values, rest):
            return True
        return bool(values.all() and _is_design(values, rest))


def _family(name: str) -> str:
    """Name what "otu1" and "otu2" have in common, or two species, lineages or codes."""
    if is_binomial(name):
        return "species"
    if "__" in name:
        return "lineage"
    stem, *numbered = re.split(r"\d", name)
    return (
        f"{stem.casefold()}#"
        if numbered
        else f"code of {len(name)} {name.isupper(), name.islower()}"
    )


def _is_design(values: Ints, rest: Ints) -> bool:
    """Whether numbers, none of them 0, are constant, rising, narrow, huge or a few levels."""
    low, high = values.min(), values.max()
    steps = np.diff(values)
    is_rising = (steps == 1).all() or (len(values) >= _ROWS_FOR_TREND and (steps >= 0).all())
    is_narrow = low >= _LARGE and high <= _NARROW_RANGE * low
    are_levels = 1 < high == len(np.unique(values)) <= len(values) // 2
    is_huge = len(values) >= _ROWS_FOR_ABSENCE and np.median(values) > _LARGE * rest.max() / 2
    is_unlike = not rest.all() and (is_narrow or are_levels or is_huge)
    return bool(low == high > 1 or is_rising or is_unlike)


def _is_trait(values: Ints, rest: Ints) -> bool:
    """Whether numbers beside kinds are a flag, or lack the small counts that a sample has."""
    is_flag = values.max() == 1 and rest.max() > _LARGE
    return bool(is_flag or (len(values) >= _ROWS_FOR_ABSENCE and values.min() >= _RARE))
