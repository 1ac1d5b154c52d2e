"""Tell counts from the other whole numbers beside them, by their structure and in any language.

The columns of a matrix are alike. Elevations, replicate numbers, lengths and flags are not, and
they stand at its edges. No sign proves anything, so each only ever leads to a question.
"""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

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
# A sample of so many kinds has some that were seen fewer times than this.
_RARE = 5
# With more columns of numbers than this, a table of kinds is hardly one of their traits.
_MOST_TRAITS = 8
# The share of zeros in a matrix, past which a column without any stands out.
_SPARSE = 0.3
# Names are of one family if this share of at least so many is.
_FAMILY_SHARE, _FAMILY_NAMES = 0.7, 3
# So many columns in a row that look like counts end the search from an edge.
_PLAIN_COLUMNS = 3
# A wide matrix is judged by about this many of its columns.
_JUDGED_COLUMNS = 300


class Oddities:
    """Judges `columns` as the counts of a matrix with its samples in "rows" or "columns"."""

    def __init__(self, grid: Grid, columns: list[int], samples: str) -> None:
        self._grid, self._are_kinds = grid, samples == "rows"
        self._columns = columns
        self._judged = columns[:: len(columns) // _JUDGED_COLUMNS + 1]
        self._values = self._values_of(self._judged)

    def plain_columns(self, *, wary: bool = False) -> list[int]:
        """Return the columns less the odd ones at their edges. `wary` heeds faint signs too."""

        def is_odd(column: int) -> bool:
            return self._is_odd(column) or (wary and self._is_faintly_odd(column))

        first = _depth(self._columns, is_odd)
        last = len(self._columns) - _depth(self._columns[first:][::-1], is_odd)
        return self._columns[first:last]

    def _values_of(self, columns: list[int]) -> Ints:
        held = self._grid.numbers[:, columns]
        # A fraction shows presence, and a number with thousands marked is large.
        return np.where(held == OTHER_NUMBER, 1, np.maximum(held, 0))

    def _is_odd(self, column: int) -> bool:
        name = self._grid.names[column]
        if (self._family and _family(name) == self._family) or column in self._summaries:
            return False
        if self._are_kinds and is_binomial(name):
            return False
        if not self._are_kinds and mentions(name, ANNOTATIONS):
            return True
        values = self._values_of([column])[:, 0]
        rest = self._values[:, [c != column and c not in self._summaries for c in self._judged]]
        if not rest.size or (
            (self._grid.numbers[:, column] == OTHER_NUMBER).any() and rest.max() > 1
        ):
            return False
        is_outsider = self._has_outsiders_only_at_edges
        if self._are_kinds and is_outsider and len(self._judged) > _MOST_TRAITS // 2:
            return True
        if len(values) < _ROWS_FOR_PATTERN:
            return False
        if rest.max() == 1 < values.max() and rest.shape[1] > 1:
            return True
        if not self._are_kinds and len(self._columns) <= _MOST_TRAITS and _is_trait(values, rest):
            return True
        if not values.all():
            return False
        is_sparse = (
            len(values) >= _ROWS_FOR_ABSENCE and (rest == 0).mean() > _SPARSE and values.max() > 1
        )
        return is_outsider or is_sparse or (rest.max() > 1 and _is_design(values, rest))

    def _is_faintly_odd(self, column: int) -> bool:
        name = self._grid.names[column]
        if self._family:
            return _family(name) != self._family and column not in self._summaries
        return bool(self._values_of([column]).all()) and column not in self._summaries

    @cached_property
    def _has_outsiders_only_at_edges(self) -> bool:
        inner = self._judged[len(self._judged) // 4 : -len(self._judged) // 4 + 1 or None]
        families = {_family(self._grid.names[column]) for column in inner}
        return bool(self._family) and families == {self._family}

    @cached_property
    def _family(self) -> str | None:
        families = Counter(_family(self._grid.names[column]) for column in self._judged)
        family, members = families.most_common(1)[0]
        is_ruling = members >= max(
            _FAMILY_NAMES - (not self._are_kinds), _FAMILY_SHARE * len(self._judged)
        )
        return family if is_ruling and self._grid.header else None

    @cached_property
    def _summaries(self) -> set[int]:
        """The columns that sum up the others, and will be left out as such."""
        names = [self._grid.names[column] for column in self._columns]
        suspects = Suspects.of_dense(names, self._values_of(self._columns).T)
        return {self._columns[place] for place in find_totals(suspects).places}


def _family(name: str) -> str | None:
    """Name what "otu1" and "otu2" have in common, or two species, or two lineages."""
    if is_binomial(name):
        return "species"
    if "__" in name:
        return "lineage"
    return re.split(r"\d", name)[0].casefold() + "#" if re.search(r"\d", name) else None


def _depth(columns: list[int], is_odd: Callable[[int], bool]) -> int:
    """Return how far the odd columns reach in from an edge."""
    depth = 0
    for place, column in enumerate(columns):
        if place >= depth + _PLAIN_COLUMNS or (place > depth and place >= len(columns) // 2):
            break
        depth = place + 1 if is_odd(column) else depth
    return depth


def _is_design(values: Ints, rest: Ints) -> bool:
    """Whether numbers, none of them 0, are constant, rising, in a narrow range or a few levels."""
    low, high = values.min(), values.max()
    steps = np.diff(values)
    is_rising = (steps == 1).all() or (len(values) >= _ROWS_FOR_TREND and (steps >= 0).all())
    is_narrow = low >= _LARGE and high <= _NARROW_RANGE * low
    are_levels = 1 < high == len(np.unique(values)) <= len(values) // 2
    has_zeros = not rest.all()
    return bool((low == high > 1) or is_rising or (has_zeros and (is_narrow or are_levels)))


def _is_trait(values: Ints, rest: Ints) -> bool:
    """Whether numbers beside kinds are a flag, or lack the small counts that a sample has."""
    is_flag = values.max() == 1 and rest.max() > _LARGE
    return bool(is_flag or (len(values) >= _ROWS_FOR_ABSENCE and values.min() >= _RARE))
