"""Find the row that names a table's columns, below any titles and comments."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from unseen.core import Ints
from unseen.readers.formats.cells import Cells
from unseen.readers.formats.numbers import BLANK, NO_NUMBER, OTHER_NUMBER
from unseen.readers.layout.vocabulary import COUNTS, KINDS, SAMPLES, says
from unseen.readers.options import Doubt, Options

# Titles and comments take fewer rows than this.
_SEARCHED_ROWS = 200
# A header shows what it is within its first cells.
_TELLING_CELLS = 8
_HEADER_WORDS = KINDS | SAMPLES | COUNTS
_MARKED_HEADERS = ("#OTU ID", "#OTUID", "#FeatureID", "#Feature ID")
_YEARS = range(1900, 2100)


class _Rank(NamedTuple):
    """How much a row looks like the header. Earlier fields weigh more; a tie goes to the first."""

    has_known_word: bool
    is_no_comment: bool
    distinct_names: int
    gaps_above: int


def find_numeric(cells: Cells, rows: Ints, *, or_empty: bool = False) -> NDArray[np.bool]:
    """Say for each column whether numbers are at least as many in it as texts."""
    held = cells.numbers[rows]
    ballots = _is_number(held).astype(np.int8) - (held == NO_NUMBER)
    return (ballots.sum(axis=0, dtype=np.int64) >= 0) & (or_empty | ballots.any(axis=0))


def find_header(cells: Cells, rows: Ints, options: Options) -> tuple[int | None, int]:
    """Return the header, if there is one among these non-empty rows, and where the data start."""
    if options.header is not False:
        searched = rows[:_SEARCHED_ROWS]
        for header in (_marked_row(cells, searched), _row_with_names(cells, searched, options)):
            if header is not None:
                return header, header + 1
    top = _Top(cells, rows)
    found = None if options.header is False else top.header(options)
    if found is None:
        return None, int(rows[top.first_data])
    return int(rows[found]), int(rows[found]) + 1


def _is_number(held: Ints) -> NDArray[np.bool]:
    return (held >= 0) | (held == OTHER_NUMBER)


def _marked_row(cells: Cells, rows: Ints) -> int | None:
    """Find a header that its format marks: BIOM's, and that of Picard's histogram."""
    for row, below in zip(rows.tolist(), rows[1:].tolist(), strict=False):
        first = cells.texts[cells.codes[row, 0]].strip()
        if first in _MARKED_HEADERS:
            return row
        if first == "## HISTOGRAM":
            return below
    return None


def _row_with_names(cells: Cells, rows: Ints, options: Options) -> int | None:
    """Find the row with most of the columns that the user named."""
    wanted = {name.casefold() for name in options.named_columns}
    if all(map(str.isdecimal, wanted)) and not options.header:
        return None  # the numbers of columns, or names that any row of counts might hold
    ranks = {}
    for row in rows.tolist():
        texts = cells.row(row)
        if found := wanted.intersection(map(str.casefold, texts)):
            ranks[row] = (len(found), sum(map(bool, texts)) > 1)
    # Where a title is also a column's name, the header follows it closely.
    near = [row for row in ranks if row <= min(ranks) + 2 or len(wanted) > 1]
    return max(near, key=ranks.__getitem__, default=None)


class _Top:
    """The first rows, each judged against the later ones, which are surely data."""

    def __init__(self, cells: Cells, rows: Ints) -> None:
        self._cells, self._rows = cells, rows[:_SEARCHED_ROWS]
        body = rows[min(len(rows) // 2, _SEARCHED_ROWS) :][:_SEARCHED_ROWS]
        self._numeric = find_numeric(cells, body)
        self._length = np.bincount(cells.lengths[body]).argmax()
        width = np.median((cells.numbers[body] != BLANK).sum(axis=1))

        self._held = held = cells.numbers[self._rows]
        is_wide = (held != BLANK).sum(axis=1) >= min(width, 2)
        firsts = cells.codes[self._rows, 0].tolist()
        self._is_comment = np.array([cells.texts[code].lstrip()[:1] == "#" for code in firsts])
        is_misfit = self._is_comment & (cells.lengths[self._rows] != self._length)
        has_words = (held[:, self._numeric] == NO_NUMBER).any(axis=1) | ~self._numeric.any()
        lacks_only_corner = (held[:, 0] == BLANK) & (held[:, 1:] == NO_NUMBER).all(axis=1)
        self._may_be_header = has_words & (is_wide | lacks_only_corner) & ~is_misfit
        # A row of data with a field too few is still data, and must not pass for a title.
        self._is_data = _is_number(held).any(axis=1) & ~has_words & ~is_misfit
        self._is_data &= is_wide | _is_number(held[:, self._numeric]).any(axis=1)
        starts = self._is_data if self._is_data.any() else is_wide & ~self._is_comment
        self.first_data = int(starts.argmax())

    def header(self, options: Options) -> int | None:
        """Return the index of the header among the rows."""
        ranks = self._ranks()
        best = max(ranks, key=ranks.__getitem__, default=None)
        if not self._is_data.any() or (best is not None and ranks[best].has_known_word):
            return best
        if self._first_data_are_names(options, is_alone=best is None):
            return self.first_data
        return best

    def _ranks(self) -> dict[int, _Rank]:
        lines = self._cells.lines[self._rows]
        gaps_above = np.cumsum(np.diff(lines, prepend=lines[0]) > 1)
        data_above = np.cumsum(self._is_data)
        ranks = {}
        for index in np.flatnonzero(self._may_be_header).tolist():
            texts, is_no_comment = self._cells.row(self._rows[index]), not self._is_comment[index]
            if not self._numeric.any():
                ranks[index] = _Rank(False, is_no_comment, len(texts), 0)
                continue
            is_known = any(says(text, _HEADER_WORDS) for text in texts[:_TELLING_CELLS])
            # Details such as "Year,2024" look like data; a dirty cell looks like a header.
            is_set_off = gaps_above[index] or self._cells.lengths[self._rows[0]] != self._length
            follows_details = is_known and data_above[index] == 1 and is_set_off
            if 2 * data_above[index] < max(index, 1) or follows_details:
                names = len(set(texts) - {""})
                ranks[index] = _Rank(is_known, is_no_comment, names, gaps_above[index])
        return ranks

    def _first_data_are_names(self, options: Options, *, is_alone: bool) -> bool:
        """Whether the first row that looks like data is a header such as "species,2019,2020"."""
        row, held = self._rows[self.first_data], self._held[self.first_data]
        corner, numbers = self._cells.row(row)[0], held[held >= 0].tolist()
        if options.header:
            return is_alone or says(corner, _HEADER_WORDS)
        if not numbers or len(set(numbers)) < len(numbers):
            return False
        if held[0] >= 0:  # only R leaves out the corner above its row names
            return (
                is_alone and not self._numeric[0] and self._cells.lengths[row] == self._length - 1
            )
        is_corner = says(corner, KINDS | SAMPLES) or (is_alone and not corner)
        if is_corner and len(numbers) > 1:
            return True
        are_years = all(number in _YEARS for number in numbers) and (is_corner or numbers[1:])
        are_serial = len(numbers) > 2 and numbers == list(range(1, len(numbers) + 1))
        if is_alone and (are_years or are_serial):
            readings = {"header": True}, {"header": False}
            raise Doubt("the first row of numbers may be a header.", readings)
        return False
