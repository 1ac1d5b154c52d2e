"""The readings to offer for a table that can be read in several ways, likeliest first.

Each is a set of options beyond those that were given. `asking` tries them before they are shown.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from unseen.readers.formats.numbers import BLANK, MISSING, NO_NUMBER, OTHER_NUMBER, marks_presence
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.oddities import Oddities
from unseen.readers.layout.roles import (
    WIDEST_RECORDS,
    Roles,
    count_columns,
    is_serial,
    longest_run,
    mentions_count,
    runs,
    weight_columns,
    with_genus,
)
from unseen.readers.layout.vocabulary import (
    CIRCUMSTANCES,
    CLONES,
    COUNTS,
    KINDS,
    RANKS,
    SAMPLES,
    SPECIES,
    WORDS,
    are_kinds,
    are_numbered,
    is_id,
    is_measure,
    mentions,
    says,
)
from unseen.readers.options import AXES, Options, Reading

# A column names samples only if each has this many rows, on average.
_ROWS_PER_SAMPLE = 2
# Weights that are missing in more of the rows than this would lose many records.
_MOST_MISSING_WEIGHTS = 0.2
# So many columns with this share of empty cells and zeros may be a matrix, whatever is beside them.
_MATRIX_COLUMNS, _ABSENT_SHARE = 3, 0.15
# In a wider table, numbers under an unknown name are hardly the codes of kinds.
_WIDEST_CODED = 6
# A column's name seldom has so many words.
_WORDS_OF_SENTENCE = 6
_DATE = re.compile(r"\d+[-/.:]\d+[-/.:]\d+")


def offers(grid: Grid, roles: Roles, options: Options) -> list[Reading]:
    """Offer the table as raw text, as a matrix or as records: as whichever it may be."""
    text: list[Reading] = [{"as_": "words"}, {"as_": "lines"}]
    is_ragged = len(set(grid.table.head.lengths[grid.rows].tolist())) > 1
    run = longest_run(grid, roles.counts)
    is_mostly_counts = len(run) > max(len(grid.columns) - len(run), 2)
    presence = [] if options.reads_presence else list(_presence_offers(grid, roles, options))
    records = list(_record_offers(grid, roles, is_wide=is_mostly_counts or bool(presence)))
    if len(grid.names) == 1:
        return records + text[::-1] if grid.called(KINDS, grid.columns) else text[::-1] + records
    has_sentence = any(name.count(" ") >= _WORDS_OF_SENTENCE for name in grid.names.values())
    may_be_prose = not roles.measures and (has_sentence or grid.table.separator == " ")
    if not roles.counts and (is_ragged or may_be_prose):
        return text + records[:1] * (not is_ragged)
    if options.group is not None:
        records = [reading for reading in records if "by" in reading]
    has_row_names = not (roles.labels[1:] and all(map(grid.repeats, roles.labels)))
    is_bare = run == roles.counts and has_row_names and not count_columns(grid, run)
    may_be_matrix = is_mostly_counts or is_bare or options.samples or _is_sparse(grid, run)
    matrices = list(_matrix_offers(grid, roles, options)) if may_be_matrix or not records else []
    has_repeated_kinds = any(map(grid.repeats, grid.called(KINDS, roles.labels)))
    records = _profile_offers(grid, roles) + records
    if count_columns(grid, roles.counts) or (has_repeated_kinds and not _is_sparse(grid, run)):
        return records[:4] + matrices + records[4:]
    return presence[:2] + matrices[:4] + records or text[1:]


def plain_columns(grid: Grid, counts: list[int], axis: str, *, is_wary: bool = False) -> list[int]:
    """Return the columns of a matrix that stand side by side, less those that may be no counts."""
    run = longest_run(grid, counts)
    names = [grid.names[column] for column in run] if grid.header else ["?"] * len(run)
    held = grid.numbers[:, run].T
    held = np.where(held == NO_NUMBER, 1, held)  # which here is a cross, or a slip
    odd = Oddities(names, held, are_kinds=axis == "rows").odd_columns(is_wary=is_wary)
    return [column for place, column in enumerate(run) if place not in odd]


def axis_by_names(grid: Grid, labels: list[int], counts: list[int]) -> str | None:
    """Tell where the samples are, if rows or columns are spelled as kinds or samples are."""
    across = [grid.names[column] for column in counts]
    down = [grid.labels(column) for column in labels]
    in_rows = are_kinds(across) or any(are_numbered(names, SAMPLES) for names in down)
    in_columns = are_numbered(across, SAMPLES) or any(map(are_kinds, down))
    return None if in_rows == in_columns else "rows" if in_rows else "columns"


def mixed_ranks(grid: Grid) -> dict[str, str]:
    """Return what `where` needs, if species and the taxa above them each have a row."""
    for column in grid.called(RANKS, grid.textual):
        values = set(grid.labels(column))
        species = [value for value in values if value.casefold() in ("s", "species")]
        if species and len(values) > 1:
            return {grid.name_for(column): min(species)}
    return {}


def ranges(grid: Grid, columns: list[int]) -> str | list[str]:
    """Name columns as briefly as `--counts` takes them."""
    ends = [dict.fromkeys((run[0], run[-1])) for run in runs(grid, columns)]
    found = [":".join(map(grid.name_for, pair)) for pair in ends]
    return found[0] if len(found) == 1 else found


def _is_sparse(grid: Grid, run: list[int]) -> bool:
    held = grid.numbers[:, [column for column in run if not grid.is_empty(column)]]
    is_absent = (held == 0) | (held == BLANK) | (held == MISSING)
    return held.shape[1] >= _MATRIX_COLUMNS and bool(is_absent.mean() >= _ABSENT_SHARE)


def _axes(grid: Grid, labels: list[int], counts: list[int], options: Options) -> list[str]:
    """Return the ways round to offer. Failing all else, kinds are usually more than the samples."""
    if options.samples or grid.group is not None:
        return [options.samples or "rows"]
    by_names = axis_by_names(grid, labels, counts)
    kinds, samples = grid.called(KINDS, labels), grid.called(SAMPLES, labels)
    by_corner = None if bool(kinds) == bool(samples) else "columns" if kinds else "rows"
    if by_corner and by_names in (None, by_corner):
        return [by_corner]
    has_names = any(column in grid.textual and not grid.repeats(column) for column in labels)
    likely = by_names or ("columns" if has_names and len(counts) < len(grid.rows) else "rows")
    return sorted(AXES, key=lambda axis: axis != likely)


def _matrix_offers(grid: Grid, roles: Roles, options: Options) -> Iterator[Reading]:
    """Offer the likelier way round, first without the columns that may be no counts."""
    run = longest_run(grid, roles.counts)
    if len(run) < 2 and not (run and options.samples):
        return
    likely, *other = _axes(grid, roles.labels, run, options)
    plain = plain_columns(grid, roles.counts, likely)
    has_others = roles.has_design or roles.measures or plain != roles.counts
    wary = plain_columns(grid, roles.counts, likely, is_wary=True) if has_others else plain
    choices = [(likely, columns) for columns in (plain, wary, run) if len(columns) > 1]
    choices += [(axis, plain if len(plain) > 1 else run) for axis in other]
    choices += [(likely, roles.counts)] if len(roles.counts) - len(run) < len(run) else []
    for axis, columns in choices:
        is_clear = not (has_others or options.samples) and columns == plain_columns(grid, run, axis)
        yield {"samples": axis} | ({} if is_clear else {"counts": ranges(grid, columns)})


def _presence_offers(grid: Grid, roles: Roles, options: Options) -> Iterator[Reading]:
    """Offer a matrix of cover, densities or crosses, which show presence and no more."""
    marked = [c for c in grid.textual[:WIDEST_RECORDS] if all(map(marks_presence, grid.labels(c)))]
    run = longest_run(grid, sorted(roles.counts + roles.measures + marked))
    uncounted = [column for column in run if grid.numbers[:, column].min() <= OTHER_NUMBER]
    labels = [column for column in roles.labels if column not in marked]
    filled = [column for column in run if not grid.is_empty(column)]
    if 3 * len(uncounted) > len(filled) > 2 * len(labels) and _is_sparse(grid, uncounted):
        yield from ({"samples": a, "as_": "incidence"} for a in _axes(grid, labels, run, options))


def _profile_offers(grid: Grid, roles: Roles) -> list[Reading]:
    """Offer the profiles of several samples, in which one column counts up in each anew."""
    times = grid.numbers[:, roles.counts[0]] if len(roles.counts) == 2 else np.zeros(2)
    return [{"as_": "profile"}] if np.median(np.diff(times, prepend=0)) == 1 else []


class _KindRank(NamedTuple):
    """How much a column looks like that of the kinds. Earlier fields weigh more."""

    varies: bool
    is_called_so: bool
    is_spelled_so: bool
    is_called_loosely_so: bool
    is_called_no_other: bool
    is_text: bool
    #: Rows are usually sorted by sample, so that its name changes seldom.
    is_unsorted: bool
    variety: float


def _record_offers(grid: Grid, roles: Roles, *, is_wide: bool) -> Iterator[Reading]:
    """Offer the likeliest columns for the kinds, with a weight and samples where there are any."""
    weights = weight_columns(grid, roles.counts)
    if is_wide and not any(map(grid.repeats, grid.called(KINDS, roles.labels))):
        weights = [weight for weight in weights if mentions_count(grid.names[weight])]
    common: Reading = {} if grid.header else {"header": False}
    common |= {"where": rank} if (rank := mixed_ranks(grid)) else {}
    for place, kind in enumerate(_kind_columns(grid, weights, is_wide=is_wide)):
        column = {"column": _names(grid, kind)} | common
        ways = _weighings(grid, kind, [weight for weight in weights if weight not in kind])
        samples = _sample_columns(grid, kind, weights[:1])
        parted = [{"by": grid.name_for(by)} for by in samples[:1]]
        is_key = bool(samples) and grid.repeats(*kind) and not grid.repeats(*kind, samples[0])
        first = [*parted, {}] if is_key or grid.called(SAMPLES, samples[:1]) else [{}, *parted]
        if is_key and not (place or weights):  # a kind has one row in each unit that has it
            cover = [c for c in roles.measures if (grid.numbers[:, c] == 0).any()][:1]
            weight = {"weight": grid.name_for(cover[0])} if cover else {}
            yield column | weight | parted[0] | {"as_": "incidence"}
        yield from (column | way | by for way in ways[:1] for by in first[: 1 if place else 2])
        yield from (column | way | first[0] for way in ways[1:] if not place)


def _weighings(grid: Grid, kind: list[int], weights: list[int]) -> list[Reading]:
    """Rank the ways to weigh the rows. Without a weight, kinds that never recur are no sample."""
    counted: list[Reading] = [{"weight": grid.name_for(weight)} for weight in weights[:2]]
    # `--ignore` says that a column which looks like a weight is none.
    named = grid.called(COUNTS, weights)
    unweighted = [{"ignore": _names(grid, named)} if named else {}]
    if not weights or grid.variety(*kind) == 1:
        return counted or unweighted
    missing = (grid.numbers[:, weights[0]] < 0).mean()
    is_named = mentions_count(grid.names[weights[0]])
    is_likely = is_named or (len(weights) == 1 and grid.numbers[:, weights[0]].min() <= 1)
    if missing > _MOST_MISSING_WEIGHTS or not is_likely:
        return unweighted + counted
    return counted + unweighted * bool(missing or not named)


def _kind_columns(grid: Grid, weights: list[int], *, is_wide: bool) -> list[list[int]]:
    """Rank the columns, or the pair of genus and species, that may name the kinds."""
    textual = set(grid.textual)

    def rank(column: int) -> _KindRank:
        name, labels = grid.names[column], grid.labels(column)
        is_text, levels = column in textual, len(set(labels))
        is_date = bool(_DATE.match(labels[0]))
        return _KindRank(
            varies=levels > 1 and (bool(weights) or levels < len(labels) or says(name, KINDS)),
            is_called_so=says(name, SPECIES | CLONES | WORDS),
            is_spelled_so=is_text and are_kinds(labels),
            is_called_loosely_so=says(name, KINDS) or (is_text and mentions(name, KINDS)),
            is_called_no_other=not (is_date or mentions(name, SAMPLES | CIRCUMSTANCES)),
            is_text=is_text,
            is_unsorted=not (weights and _is_sorted(labels)),
            variety=grid.variety(column),
        )

    may_be_ids = not is_wide and len(textual) < 2 and len(grid.columns) <= _WIDEST_CODED
    ranks = {
        column: rank(column)
        for column in grid.columns[:WIDEST_RECORDS]
        if not grid.is_empty(column)
        and (
            column in textual
            or says(grid.names[column], KINDS)
            or (may_be_ids and column not in weights[:1] and _may_be_id(grid, column))
        )
    }
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)
    if ranked and ranks[ranked[0]].varies and ranks[ranked[0]].is_called_so:
        chosen = [c for c in ranked if ranks[c].is_spelled_so or ranks[c].is_called_loosely_so]
    else:
        fit = [
            c
            for c in ranked
            if ranks[c].is_called_no_other and grid.variety(c) > 1 / len(grid.rows)
        ]
        chosen = [c for c in fit if ranks[c].varies] if is_wide else fit or ranked[:1]
    return [with_genus(grid, column) for column in chosen]


def _is_sorted(labels: list[str]) -> bool:
    """Whether equal labels stand together."""
    changes = sum(map(str.__ne__, labels, labels[1:]))
    return changes < min(2 * len(set(labels)), len(labels) / _ROWS_PER_SAMPLE)


def _may_be_id(grid: Grid, column: int) -> bool:
    """Whether numbers may stand for kinds or samples: they are whole, and no numbers of rows."""
    is_row_number = is_serial(grid, column) and len(grid.columns) > 2
    is_measured = (
        bool(grid.header) and is_measure(grid.names[column]) and not is_id(grid.names[column])
    )
    return not (is_row_number or is_measured or (grid.numbers[:, column] == OTHER_NUMBER).any())


def _sample_columns(grid: Grid, kind: list[int], weight: list[int]) -> list[int]:
    """Rank the columns that may name the samples. Best is one in which each kind occurs once."""
    ranks = {}
    for column in set(grid.columns[:WIDEST_RECORDS]).difference(kind, weight):
        name, labels = grid.names[column], grid.labels(column)
        levels, is_named = len(set(labels)), mentions(name, SAMPLES)
        if not 1 < levels <= max(len(labels) / _ROWS_PER_SAMPLE, 3) or "" in labels[:1]:
            continue
        is_sorted = _is_sorted(labels)
        is_key = grid.variety(column, *kind) == 1
        # A family or a common name goes with the kind, and does not part the kinds into samples.
        parts_kinds = grid.variety(column, *kind) > grid.variety(*kind) or column in grid.dittos
        is_code = is_key and is_sorted and _may_be_id(grid, column)
        if is_named or (
            parts_kinds and (is_sorted or is_key) and (is_code or column in grid.textual)
        ):
            ranks[column] = says(name, SAMPLES), is_named, is_key, is_sorted, -column
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _names(grid: Grid, columns: list[int]) -> str | list[str]:
    found = [*map(grid.name_for, columns)]
    return found[0] if len(found) == 1 else found
