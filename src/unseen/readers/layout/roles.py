"""Part the columns of a table of no known layout into labels, counts and measurements."""

import re
from itertools import groupby, takewhile
from typing import NamedTuple

import numpy as np

from unseen.readers.formats.numbers import NO_NUMBER, OTHER_NUMBER, marks_presence
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.oddities import TOP_OF_SCALE
from unseen.readers.layout.vocabulary import (
    ANNOTATIONS,
    CIRCUMSTANCES,
    COUNTS,
    KINDS,
    SAMPLES,
    SPECIES,
    TOTALS,
    is_id,
    is_measure,
    mentions,
    plain,
    says,
)
from unseen.readers.options import Options, as_names

# What the rows are is said within the first columns.
_CORNER_COLUMNS = 3
# A column with fewer fractions than this, or a lower share, holds counts and a slip.
_LEAST_FRACTIONS, _LEAST_FRACTION_SHARE = 2, 0.2
# So many numbers are not serial, or all even, by chance.
_CONVINCING_ROWS = 4
# With more columns of numbers than this, one that is called "n" is a kind or a sample.
_WIDEST_LIST = 10
#: Records have fewer columns than this, so only these are searched for kinds, weights and samples.
WIDEST_RECORDS = 300
# Of abundances the first share or more is rare, unless the rare ones were cut. The second is
# enough to offer a column as the weight.
_RARE, _RARE_SHARE, _POSSIBLE_RARE_SHARE = 3, 0.3, 0.1
# So many numbers show how they are spread, and so many that they were sorted.
_ROWS_FOR_SPREAD, _ROWS_FOR_RANKING = 8, 20
_NUMBER_OF = re.compile(
    r"(?i)(num(ber)?|n[uú]mero|nombre|nb|qty|quantity|cantidad|quantidade|menge|liczba|počet"
    r"|количество|число|[个個]体数|数量)([ _.]\w+)?"
)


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
    return grid.called(COUNTS, counts) if len(counts) <= _WIDEST_LIST else []


def stated_counts(grid: Grid, options: Options) -> list[int]:
    """Return the columns that `counts` names."""
    found = {column for text in as_names(options.counts) for column in grid.find_range(text)}
    return sorted(found - grid.ignored_columns)


def weight_columns(grid: Grid, counts: list[int]) -> list[int]:
    """Rank the columns that may say how many items each row stands for."""
    filled = [column for column in counts[:WIDEST_RECORDS] if not grid.is_empty(column)]
    named = grid.called(COUNTS, filled)
    is_number_of_row = _is_rising if len(counts) > 1 else is_serial
    others = [c for c in filled if not (is_measure(grid.names[c]) or is_number_of_row(grid, c))]
    others = [column for column in others if not says(grid.names[column], SAMPLES | KINDS)]
    hinted = [column for column in others if mentions_count(grid.names[column])]
    skewed = [column for column in others if are_abundances(grid, column, _POSSIBLE_RARE_SHARE)]
    unnamed = [] if named else skewed[: 2 if len(counts) <= _WIDEST_LIST else 1]
    ranked = named + [column for column in hinted if column in skewed] + hinted + unnamed
    varied = [column for column in others if np.ptp(grid.numbers[:, column])]
    last_resort = others[-1:] if len(counts) <= 2 else varied * (len(varied) <= 2)
    return [*dict.fromkeys(ranked)] or last_resort


def mentions_count(name: str) -> bool:
    """Whether a name such as "read_count" or "Number seen" hints at counts."""
    return mentions(name, COUNTS) or says(name, TOTALS) or bool(_NUMBER_OF.fullmatch(name))


def are_abundances(grid: Grid, column: int, rare_share: float = _RARE_SHARE) -> bool:
    """Whether numbers are spread as the counts of kinds are, and not as their traits."""
    held = grid.numbers[:, column]
    counts = held[held > 0]
    if not len(counts) or (len(counts) >= _CONVINCING_ROWS and np.gcd.reduce(counts) > 1):
        return False
    has_rare = (held[held >= 0] <= _RARE).mean() >= rare_share
    is_skewed = counts.max() > 2 * np.median(counts) or np.median(counts) == 1
    is_ranked = len(counts) >= _ROWS_FOR_RANKING and (np.diff(counts) <= 0).all()
    # Programs write lists of the commonest words without a header, and in any order.
    may_be_cut = is_ranked or (not grid.header and len(grid.columns) == 2)
    is_scale = len(counts) >= _ROWS_FOR_SPREAD and counts.max() <= TOP_OF_SCALE and not is_skewed
    return bool((may_be_cut and is_skewed) or (has_rare and not (is_scale and grid.header)))


def with_genus(grid: Grid, column: int) -> list[int]:
    """Add the genus to a column of species that holds only the second half of their names."""
    genus = [c for c in grid.textual if plain(grid.names[c]) in ("genus", "gattung", "genero")]
    is_epithet = says(grid.names[column], SPECIES) and all(
        label[:1].islower() for label in grid.labels(column) if label and label != "NA"
    )
    return [*genus[:1], column] if is_epithet else [column]


def is_serial(grid: Grid, column: int) -> bool:
    """Whether a column numbers the rows."""
    values = grid.numbers[:, column]
    return len(values) >= _CONVINCING_ROWS and bool((np.diff(values) == 1).all())


def _is_rising(grid: Grid, column: int) -> bool:
    """Whether a column may number rows or plots."""
    values = grid.numbers[:, column]
    return len(values) >= _CONVINCING_ROWS and bool((np.diff(values) >= 0).all())


def _names_rows(grid: Grid, other_labels: list[int]) -> bool:
    """Whether the first column, which holds mostly numbers, says what each row is."""
    first = grid.columns[0]
    if grid.header and (is_id(grid.names[first]) or says(grid.names[first], KINDS | SAMPLES)):
        return True
    if other_labels:
        return is_serial(grid, first) and grid.numbers[0, first] <= 1
    return bool((grid.numbers[:, first] == NO_NUMBER).any())


def _measures(grid: Grid, columns: list[int], *, are_presence: bool) -> list[int]:
    """Return the columns of fractions or negative numbers. A fraction does show presence."""
    held, head = grid.numbers[:, columns], grid.table.head
    is_other = held == OTHER_NUMBER
    if are_presence:
        is_negative = np.array([text.lstrip().startswith(("-", "−")) for text in head.texts])
        is_other &= is_negative[head.codes[grid.rows][:, columns]]
    is_measured_row = is_other.sum(axis=1) > max(len(columns) / 2, 1)
    if is_measured_row.mean() <= 0.5 and not is_other[~is_measured_row].any():
        return []  # these are rows such as "pH" above the species, which `oddities` finds
    filled = ((held > 0) | is_other).sum(axis=0)
    least = np.maximum(_LEAST_FRACTIONS, _LEAST_FRACTION_SHARE * filled)
    return [columns[place] for place in np.flatnonzero(is_other.sum(axis=0) >= least)]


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
        may_name = is_long or grid.is_empty(column)
        return is_id(name) or (may_name and says(name, KINDS | SAMPLES))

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
