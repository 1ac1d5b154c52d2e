"""Part the columns of a table of no known layout into labels, counts and measurements."""

from itertools import groupby, takewhile
from typing import NamedTuple

import numpy as np

from unseen.readers.build.numerals import marks_presence
from unseen.readers.formats.numbers import OTHER_NUMBER, WORDS, is_fraction_or_negative
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.vocabulary import (
    ANNOTATIONS,
    CIRCUMSTANCES,
    COUNTS,
    KINDS,
    SAMPLES,
    is_id,
    says,
)
from unseen.readers.options import Options

# What the rows are is said within the first columns.
_CORNER_COLUMNS = 3
# A column with fewer fractions than this, or a lower share, holds counts and a slip.
_LEAST_FRACTIONS, _LEAST_FRACTION_SHARE = 2, 0.2
_CONVINCING_SERIAL_NUMBERS = 4
# With more columns of numbers than this, one that is called "n" is a kind or a sample.
WIDEST_LIST = 10


class Roles(NamedTuple):
    """The columns that say what a row is, those that may be counts, and those that cannot."""

    labels: list[int]
    counts: list[int]
    measures: list[int]
    #: Whether years, depths or the like were found beside the counts, and set aside.
    has_design: bool = False


def find_roles(grid: Grid, options: Options) -> Roles:
    """Give each column the role that its cells and, at the edges, its name allow."""
    labels = [grid.find(name) for name in options.columns]
    numeric = set(grid.numeric)
    if options.reads_presence:
        numeric.update(c for c in grid.textual if all(map(marks_presence, set(grid.labels(c)))))
    numeric -= {grid.group}
    labels = labels or [column for column in grid.columns if column not in numeric]
    first = grid.columns[0]
    if not options.columns and len(numeric) > 1 and first in numeric and _names_rows(grid, labels):
        labels = [first, *labels]
    numbers = sorted(numeric.difference(labels))
    measures = _measures(grid, numbers, are_presence=options.reads_presence)
    roles = Roles(labels, sorted(set(numbers).difference(measures)), measures)
    return _peel_edges(grid, roles, options) if grid.header and roles.counts else roles


def longest_run(grid: Grid, counts: list[int]) -> list[int]:
    """Return the most columns of counts that stand side by side."""
    return max(runs(grid, counts), key=len, default=[])


def runs(grid: Grid, columns: list[int]) -> list[list[int]]:
    """Part some columns into those that stand side by side."""
    chosen = set(columns)
    return [list(run) for is_chosen, run in groupby(grid.columns, chosen.__contains__) if is_chosen]


def count_columns(grid: Grid, counts: list[int]) -> list[int]:
    """Return the columns that are called "count" or the like."""
    return grid.called(COUNTS, counts) if len(counts) <= WIDEST_LIST else []


def is_serial(grid: Grid, column: int) -> bool:
    """Whether a column numbers the rows."""
    values = grid.numbers[:, column]
    return len(values) >= _CONVINCING_SERIAL_NUMBERS and bool((np.diff(values) == 1).all())


def _names_rows(grid: Grid, other_labels: list[int]) -> bool:
    """Whether the first column, which holds mostly numbers, says what each row is."""
    first = grid.columns[0]
    if grid.header and (is_id(grid.names[first]) or says(grid.names[first], KINDS | SAMPLES)):
        return True
    if other_labels:
        return is_serial(grid, first) and grid.numbers[0, first] <= 1
    return bool((grid.numbers[:, first] == WORDS).any())


def _measures(grid: Grid, columns: list[int], *, are_presence: bool) -> list[int]:
    """Return the columns of fractions or negative numbers. A fraction does show presence."""
    head, found = grid.table.head, []
    is_other = grid.numbers[:, columns] == OTHER_NUMBER
    for place in np.flatnonzero(is_other.sum(axis=0) >= _LEAST_FRACTIONS).tolist():
        column = columns[place]
        texts = [head.texts[code] for code in head.codes[grid.rows[is_other[:, place]], column]]
        if are_presence:
            texts = [text for text in texts if text.lstrip().startswith(("-", "−"))]
        fractions = sum(is_fraction_or_negative(text, grid.table.separator) for text in texts)
        filled = (grid.numbers[:, column] > 0).sum() + is_other[:, place].sum()
        if fractions >= max(_LEAST_FRACTIONS, _LEAST_FRACTION_SHARE * filled):
            found.append(column)
    return found


def _peel_edges(grid: Grid, roles: Roles, options: Options) -> Roles:
    """Take ids, years and the like off the edges. Further in, "year" may be a counted word."""
    labels, counts, measures, _ = roles
    is_long = bool(count_columns(grid, counts)) and not options.samples
    corner = grid.columns[:_CORNER_COLUMNS]
    corner_says_kinds = grid.called(KINDS, corner) and not grid.called(SAMPLES, labels)
    rows_are_kinds = options.samples == "columns" if options.samples else bool(corner_says_kinds)
    details = ANNOTATIONS if rows_are_kinds and not is_long else ANNOTATIONS | CIRCUMSTANCES

    def is_label(column: int) -> bool:
        name = grid.names[column]
        return is_id(name) or (is_long and says(name, KINDS | SAMPLES))

    def leads(column: int) -> bool:
        return is_label(column) or says(grid.names[column], details)

    def trails(column: int) -> bool:
        may_trail = is_long or rows_are_kinds or grid.is_empty(column)
        return may_trail and bool(grid.names[column]) and leads(column)

    leading = list(takewhile(leads, counts[:-1]))
    peeled = leading + list(takewhile(trails, counts[: len(leading) : -1]))
    named = labels if options.columns else sorted([*labels, *filter(is_label, peeled)])
    return Roles(
        named or leading[:1],
        [column for column in counts if column not in peeled],
        [column for column in measures if not leads(column)],
        has_design=bool(grid.called(CIRCUMSTANCES, peeled)),
    )
