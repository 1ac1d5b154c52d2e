"""Tell counts from the other whole numbers beside them, by their structure and in any language.

The lines of a matrix, be they its rows or its columns, are alike: in how their names are spelled,
and in how their numbers scatter. Elevations, treatments, lengths and flags are not, and they tend
to stand at the edges. Each such sign gives a line points. None is proof, so enough of them only
ever lead to a question.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from unseen.core import Ints
from unseen.readers.formats.arrays import Mask
from unseen.readers.formats.numbers import OTHER_NUMBER
from unseen.readers.layout.subtotals import find_subtotals
from unseen.readers.layout.vocabulary import (
    MEASUREMENTS,
    SERIAL_MARK,
    is_binomial,
    is_measure,
    says,
)

# The points for a sign. A line is odd with `_ENOUGH`, and standing at an edge is a `_FAINT` sign.
_FAINT, _CLEAR, _ENOUGH, _STRONG, _SURE = 1, 2, 3, 4, 5
# So many lines in a row that look like counts end an edge.
_EDGE_LINES = 3
# With fewer cells than these, a pattern may well be chance.
_CELLS_FOR_HINT, _CELLS_FOR_PATTERN, _CELLS_FOR_ABSENCE = 4, 6, 8
# Among many counts some are below `_RARE`, and in a matrix `_SPARSE_SHARE` or more of them are 0.
_RARE, _SPARSE_SHARE = 5, 0.15
# Counts scatter at least as Poisson's law says, with a variance that equals their mean. In the
# field it is more than `_CLUMPED` times that; levels and measurements have less than `_EVEN`.
_EVEN, _CLUMPED = 0.7, 1.5
# Measurements often stay above so much, with a standard deviation below this share of their mean.
_STEADY, _STEADY_IN_FEW = (_RARE, 0.35), (10, 0.2)
# The commonest kind of a sample has more than `_FLAT` times the items of the middle one. With more
# than `_STEEP` times, it is surely no measurement.
_FLAT, _STEEP = 3, 4
# A line is huge if its median is `_HUGE`, and `_GAP` times the most of nearly all others.
_HUGE, _GAP = 40, 5
#: Cover is estimated in steps of so many percent.
ROUND_STEP = 5
#: Scores, classes and months go no higher than this.
TOP_OF_SCALE = 12
# Among so many cells of a survey, more than this share is 0.
_CELLS_FOR_ZEROS, _LEAST_ZEROS = 24, 0.05
# Where half the numbers are no higher, rare kinds are not lacking.
_DOUBLETON = 2
# So many names of one spelling make a family; more, if only their length or their order shows it.
_FAMILY_NAMES, _FAMILY_CODES = 3, 6
# A family is pure if one of the names among its members is another, or this share of them.
_STRAY_SHARE = 0.1
# The family of very many names is told from about so many.
_JUDGED_NAMES = 200


class Oddities:
    """Judges the lines of a matrix: `held` has a row for each, as `numbers.classify` gives it."""

    def __init__(self, names: Sequence[str], held: Ints, *, are_kinds: bool) -> None:
        # Totals are odd too, but they are dealt with as such.
        self._places = sorted(set(range(len(names))).difference(*find_subtotals(names, held)))
        self._by_numbers = _Numbers(held, are_kinds).points().tolist()
        self._names = names
        judged = _Names(names, are_kinds)
        self._by_name = cache(judged.points)
        # Samples are named more freely than kinds, unless they are numbered.
        self._most_by_name = _CLEAR if are_kinds or judged.is_series else _FAINT

    def odd_columns(self, wariness: int) -> set[int]:
        """Return the places of the lines that may be no counts, if they are a table's columns.

        A `wariness` of 1 adds a point at the very edges; -1 takes away that for being at an edge.
        """
        most = self._most_by_name
        signed = (place for place in self._places if self._by_numbers[place])
        odd = {place for place in signed if self._points(place, most) >= _ENOUGH}
        leading = self._edge(self._places, most, wariness)
        return odd.union(leading, self._edge(self._places[::-1], most, wariness))

    def misnamed_columns(self) -> set[int]:
        """Return the odd columns whose names set them apart too, as a dominant kind's does not."""
        return {place for place in self.odd_columns(0) if self._by_name(place) > 0}

    def odd_rows(self) -> list[int]:
        """Return those above and below the rows of kinds. "Unknown" often stands last, too."""
        leading = self._edge(self._places, _FAINT, 0)
        return sorted({*leading, *self._edge(self._places[::-1], _FAINT, -_FAINT)})

    def _points(self, place: int, most_by_name: int) -> int:
        most_by_name = _CLEAR if says(self._names[place], MEASUREMENTS) else most_by_name
        return self._by_numbers[place] + min(self._by_name(place), most_by_name)

    def _edge(self, places: list[int], most_by_name: int, wariness: int) -> list[int]:
        """Return the lines up to the last odd one at an edge, less those named as counts are."""
        reach = 0
        for step, place in enumerate(places):
            if step >= reach + _EDGE_LINES or reach < step >= len(places) / 2:
                break
            is_next = step == reach
            # What follows a measurement needs no more than an unlike name to be one too.
            points = self._points(place, _CLEAR if is_next and reach else most_by_name)
            if points + _FAINT + (wariness if is_next else min(wariness, 0)) >= _ENOUGH:
                reach = step + 1
        edge = places[:reach]
        if wariness > 0 or not edge or self._by_name(edge[-1]) <= 0:
            return edge
        return [place for place in edge if self._points(place, _CLEAR) > 0]


def lacks_rare_kinds(held: Ints, *, are_kinds: bool) -> bool:
    """Whether all the lines together are unlike a survey, though none is unlike the others.

    In a survey, some kinds are missing from some samples. Where only the common kinds were kept,
    a few of them are still far commoner than the rest in each sample.
    """
    if held.shape[1] < _CELLS_FOR_PATTERN:
        return False
    middle, is_full = np.median(held, axis=1), (held <= 0).mean() < _LEAST_ZEROS
    if are_kinds:
        return bool(is_full and held.size >= _CELLS_FOR_ZEROS and np.median(middle) > _DOUBLETON)
    is_flat = held.max(axis=1) < _FLAT * middle
    return bool((is_flat & (middle > (_DOUBLETON if is_full else _RARE))).any())


class _Names:
    """Gives points to the names that are not of the family which most of them belong to."""

    def __init__(self, names: Sequence[str], are_kinds: bool) -> None:
        self._names = names
        some = [*map(_spellings, names[:: len(names) // _JUDGED_NAMES + 1])]
        self._level, self._family, self._is_pure = 0, "", False
        for level, spellings in enumerate(zip(*some, strict=True)):
            if not self._family:
                self._level, (self._family, self._is_pure) = level, _ruling_family(spellings)
        self.is_series = self._family.endswith("#") and len(names) > _FAMILY_CODES
        # A spelling that recurs among the members is the family's too, as that of clipped names is.
        members = [place for place, both in enumerate(some) if both[self._level] == self._family]
        among = Counter(close for close, _ in some[members[0] : members[-1]]) if members else {}
        self._usual = {spelling for spelling, size in among.items() if size >= _FAMILY_NAMES}
        # Samples may be numbered in several series, as controls and treatments are.
        stems = Counter(() if are_kinds else (close for close, _ in some if close.endswith("#")))
        self._series = {stem for stem, size in stems.items() if size >= _FAMILY_NAMES}
        # Names before a long alphabetical list are no part of it.
        is_descent = [first.casefold() > second.casefold() for first, second in pairwise(names)]
        start = int(np.flatnonzero(is_descent).max(initial=-1)) + 1
        is_list = len(names) - start >= max(_FAMILY_CODES, 2 * start)
        self._unsorted = start if is_list and not self._family.endswith("letters") else 0

    def points(self, place: int) -> int:
        name = self._names[place]
        spelling = (spellings := _spellings(name))[self._level]
        if (spelling == self._family and spelling.endswith("#")) or spellings[0] in self._series:
            return -_SURE  # nothing sets otu7 apart from otu6
        if is_binomial(name):
            return -_ENOUGH
        if is_measure(name) or place < self._unsorted:
            return _CLEAR
        if self._family in ("", spelling):
            return -_FAINT if self._family.endswith("letters") else 0
        return 0 if spellings[0] in self._usual else _CLEAR if self._is_pure else _FAINT


def _spellings(name: str) -> tuple[str, str]:
    """Describe a name closely, and loosely."""
    if is_binomial(name):
        return "species", "species"
    if "__" in name or re.match("[0-9a-f]{32}|[ACGT]{20}", name):
        return "lineage or sequence #", "numbered"
    stem, *numbered = SERIAL_MARK.split(name)
    if numbered:
        return f"{stem.casefold()}#", "numbered"
    case = "code" if name.isupper() else "word" if name.islower() else "capitalised word"
    return f"{case} of {len(name)} letters", case


def _ruling_family(spellings: Sequence[str]) -> tuple[str, bool]:
    """Return the spelling of most names, if there is one; and whether it is pure."""
    members = Counter(spellings)
    # Measurements are called by words, and may outnumber the kinds.
    votes = {one: size * (1 if one.endswith("word") else 2) for one, size in members.items()}
    family = max(votes, key=votes.__getitem__)
    places = [place for place, spelling in enumerate(spellings) if spelling == family]
    is_pure = places[-1] - places[0] + 1 - len(places) <= max(1, _STRAY_SHARE * len(places))
    if family.endswith("letters"):
        is_ruling = is_pure and len(places) >= max(_FAMILY_CODES, len(spellings) / 2)
    else:
        least = min(_FAMILY_NAMES, len(spellings) - 1) if family.endswith("#") else _FAMILY_NAMES
        is_ruling = len(places) >= max(least, 2) and 2 * votes[family] > sum(votes.values())
    return (family, is_pure) if is_ruling else ("", False)


class _Numbers:
    """The signs in the numbers of each line. Each marks the lines that show it."""

    def __init__(self, held: Ints, are_kinds: bool) -> None:
        self._held, self._are_kinds = held, are_kinds
        # A fraction or a mark shows presence.
        self._values = values = np.where(held <= OTHER_NUMBER, 1.0, np.maximum(held, 0))
        self._lines, self._cells = values.shape
        self._low, self._high = values.min(axis=1), values.max(axis=1)
        self._uncounted = (held <= OTHER_NUMBER).sum(axis=1)
        self._is_sparse = (values == 0).mean() >= _SPARSE_SHARE
        #: Where the numbers are counts at all, and not presence.
        self._are_counts = (self._uncounted == 0) & (self._high.max() > 1)

    def points(self) -> Ints:
        """Give each line the points of its strongest sign."""
        is_even, is_clumped = self._scatter()
        is_laid_out = _are_laid_out(self._held, self._values) & self._are_counts
        is_never_zero = (self._low > 0) & self._is_sparse & (self._cells >= _CELLS_FOR_HINT)
        signs = {
            _SURE: self._are_measured() | is_laid_out | self._are_round(_CELLS_FOR_PATTERN),
            _STRONG: self._are_steady() & self._is_sparse,
            _CLEAR: self._are_too_large()
            | (is_even & is_clumped)
            | (is_never_zero & self._are_too_small())
            | self._are_round(_CELLS_FOR_HINT),
            _FAINT: is_even | is_never_zero | (self._low >= _RARE),
        }
        # A sign that all the lines show sets none apart.
        return np.select([shown & ~shown.all() for shown in signs.values()], list(signs))

    def _are_measured(self) -> Mask:
        """Fractions or texts, where most lines have none."""
        return (self._uncounted > max(self._cells / 3, 1)) & ((self._uncounted == 0).mean() > 0.5)

    def _are_round(self, least: int) -> Mask:
        is_round = (self._values % ROUND_STEP == 0).all(axis=1)
        is_round &= (self._values > 0).sum(axis=1) >= least
        return is_round & (is_round.mean() < 0.5)

    def _scatter(self) -> tuple[Mask, bool]:
        """Mark the lines that scatter less than counts can, and say whether most scatter more."""
        mean = self._values.mean(axis=1)
        dispersion = self._values.var(axis=1) / np.where(mean > 0, mean, np.nan)
        is_even = dispersion < min(_EVEN, 1 - np.sqrt(2 / self._cells))  # by a standard error
        is_clumped = (dispersion > _CLUMPED).sum() > (dispersion <= _CLUMPED).sum()
        return is_even & self._are_counts & (self._cells >= _CELLS_FOR_PATTERN), is_clumped

    def _are_steady(self) -> Mask:
        if self._cells < _CELLS_FOR_HINT:
            return np.zeros(self._lines, bool)
        least, share = _STEADY if self._cells >= _CELLS_FOR_PATTERN else _STEADY_IN_FEW
        return (self._low >= least) & (self._values.std(axis=1) < share * self._values.mean(axis=1))

    def _are_too_small(self) -> Mask:
        """Too small for a sample that has every kind, but just right for a kind's class."""
        is_told = self._cells >= _CELLS_FOR_ABSENCE and not self._are_kinds
        return (self._high < min(np.median(self._high), TOP_OF_SCALE)) & self._are_counts & is_told

    def _are_too_large(self) -> Mask:
        """Far above nearly all others, above 1 among presences, or too seldom rare."""
        middle = np.sort(self._values, axis=1)[:, (self._cells - 1) // 2]
        found = middle >= max(_HUGE, _GAP * np.sort(self._high)[-_EDGE_LINES:][0])
        if self._cells < _CELLS_FOR_HINT:
            return found & (self._cells > 2 and self._lines > _CELLS_FOR_HINT)
        if (self._high > 1).sum() <= min(_EDGE_LINES, self._lines // 2) < self._lines - 2:
            found |= self._high > 1
        is_never_rare = self._low >= _RARE
        if not self._are_kinds:
            # In a sample, many kinds are rare and a few are far commoner than the rest.
            is_flat = (self._high < _FLAT * middle) & (middle >= _RARE)
            is_unlike = is_flat & (self._cells >= _CELLS_FOR_ABSENCE)
            is_unlike |= is_never_rare & (self._cells >= _CELLS_FOR_PATTERN)
            has_contrast = (middle >= 2 * middle.min()) | (self._high > _STEEP * middle).any()
            return found | ((is_unlike | self._are_steady()) & has_contrast)
        is_never_rare[1:-1] = False  # as a dominant kind may be too
        return found | (is_never_rare & self._is_sparse & (self._cells >= _CELLS_FOR_ABSENCE))


def _are_laid_out(held: Ints, values: np.ndarray) -> Mask:
    """Mark the lines that a design has filled: constant, rising, or a few levels in turn."""
    cells, steps = values.shape[1], np.diff(values, axis=1)
    low, high = values.min(axis=1), values.max(axis=1)
    if cells < _CELLS_FOR_HINT:
        return np.zeros(len(values), bool)
    found = (steps == 1).all(axis=1) | ((low == high) & (low > 1))
    if cells < _CELLS_FOR_PATTERN:
        return found
    found |= (steps >= 0).all(axis=1) & (low > 0) & (high > 1)
    # As 0 0 0 1 1 1, or 1 2 3 1 2 3: each level comes after the one before, and all equally often.
    is_in_turn = ((steps == 0) | (steps == 1) | (steps == (low - high)[:, None])).all(axis=1)
    is_balanced = (values == low[:, None]).sum(axis=1) * (high - low + 1) == cells
    runs = 1 + np.count_nonzero(steps, axis=1)
    is_regular = (high - low > 1) | (runs == 2) | (runs == cells)
    is_design = is_in_turn & is_balanced & is_regular & (high > low) & (held >= 0).all(axis=1)
    return found | (is_design & (cells >= _CELLS_FOR_ABSENCE))
