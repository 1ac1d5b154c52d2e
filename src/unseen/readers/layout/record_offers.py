"""Offer a table as records: which columns may hold the kinds, their weights and their samples."""

import re
from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

import numpy as np

from unseen.readers.formats.numbers import NO_NUMBER, OTHER_NUMBER, marks_presence
from unseen.readers.layout import roles, vocabulary
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.vocabulary import COUNTS, KINDS, SAMPLES, mentions, says
from unseen.readers.options import Reading

# A column names samples only if each has this many rows, on average; or if there are this few.
_ROWS_PER_SAMPLE, _FEW_SAMPLES = 2.5, 3
# Weights that are missing in more of the rows than this would lose many records.
_MOST_MISSING_WEIGHTS = 0.2
# In a wider table, numbers under an unknown name are hardly the codes of kinds; and a column of
# counts may be one detail among many.
_NARROW = 6
# The largest of some counts is usually more than this many times their median.
_SKEW = 3
_DATE = re.compile(r"\d+[-/.:]\d+[-/.:]\d+")


class _KindRank(NamedTuple):
    """How much a column looks like that of the kinds. Earlier fields weigh more."""

    varies: bool
    is_called_so: bool
    is_spelled_so: bool
    is_called_loosely_so: bool
    is_called_no_other: bool
    is_text: bool
    #: Rows with counts are usually sorted by sample.
    is_unsorted: bool
    variety: float


def record_offers(
    grid: Grid, found: roles.Roles, *, is_wide: bool, is_sparse: bool
) -> Iterator[Reading]:
    """Offer the likeliest kinds in several ways, and then others; fewer, if it may be a matrix."""
    weights = roles.weight_columns(grid, found.counts)
    if is_sparse and not any(map(grid.repeats, grid.called(KINDS, found.labels))):
        weights = [weight for weight in weights if roles.mentions_count(grid.names[weight])]
    common: Reading = {} if grid.header else {"header": False}
    common |= {"where": rank} if (rank := mixed_ranks(grid)) else {}
    for place, kind in enumerate(_kind_columns(grid, weights, is_wide=is_wide)):
        ways = list(_ways(grid, kind, [w for w in weights if w not in kind], found.measures))
        is_pointless = is_wide and not weights and grid.variety(*kind) == 1
        for way in () if is_pointless else ways[:1] if place else ways:
            yield {"column": _names(grid, kind)} | way | common


def mixed_ranks(grid: Grid) -> dict[str, str]:
    """Return what `where` needs, if species and the taxa above them each have a row."""
    for column in grid.called(vocabulary.RANKS, grid.textual):
        values = set(grid.labels(column))
        species = [value for value in values if value.casefold() in ("s", "species")]
        if species and len(values) > 1:
            return {grid.name_for(column): min(species)}
    return {}


def _ways(
    grid: Grid, kind: list[int], weights: list[int], measures: list[int]
) -> Iterator[Reading]:
    """Offer one column of kinds by sample and pooled, and then otherwise weighed."""
    weighing, *others = _weighings(grid, kind, weights)
    samples = _sample_columns(grid, kind, weights[:1])[:1]
    by: list[Reading] = [{"by": grid.name_for(column)} for column in samples]
    is_key = samples and grid.repeats(*kind) and not grid.repeats(*kind, *samples)
    cover = [column for column in measures if (grid.numbers[:, column] == 0).any()]
    has_counts = weights and not (cover and grid.numbers[:, weights[0]].max() <= 1)
    if is_key and not has_counts:  # a kind has one row in each unit, which says if it was found
        yield by[0] | {"as_": "incidence"} | ({"weight": grid.name_for(cover[0])} if cover else {})
    if by and weights and any(map(marks_presence, _texts_in(grid, weights[0]))):
        yield by[0] | {"as_": "incidence", "weight": grid.name_for(weights[0])}
    partings = [*by, {}] if is_key or grid.called(SAMPLES, samples) else [{}, *by]
    yield from (weighing | parting for parting in partings)
    yield from (other | partings[0] for other in others)


def _texts_in(grid: Grid, column: int) -> list[str]:
    """Return the cells of a column of numbers that hold none, as eBird's X does."""
    return [*compress(grid.labels(column), grid.numbers[:, column] == NO_NUMBER)]


def _weighings(grid: Grid, kind: list[int], weights: list[int]) -> list[Reading]:
    """Rank the ways to weigh the rows. Without a weight, kinds that never recur are no sample."""
    counted: list[Reading] = [{"weight": grid.name_for(weight)} for weight in weights[:2]]
    # `--ignore` says that a column which looks like a weight is none.
    named = grid.called(COUNTS, weights)
    unweighted = [{"ignore": _names(grid, named)} if named else {}]
    if not weights or grid.variety(*kind) == 1:
        return counted or unweighted
    held = grid.numbers[:, weights[0]]
    is_hinted = roles.mentions_count(grid.names[weights[0]])
    is_skewed = roles.are_abundances(grid, weights[0]) or held.max() > _SKEW * np.median(held)
    is_likely = is_hinted or (len(weights) == 1 and held.min() <= 1 and is_skewed)
    if (held < 0).mean() > _MOST_MISSING_WEIGHTS or not is_likely:
        return unweighted + counted
    is_sure = named and held.min() >= 0 and len(grid.columns) <= _NARROW
    return counted if is_sure else counted + unweighted


def _kind_columns(grid: Grid, weights: list[int], *, is_wide: bool) -> list[list[int]]:
    """Rank the columns, or the pair of genus and species, that may name the kinds."""
    columns = grid.columns[: roles.WIDEST_RECORDS]
    candidates = {*grid.textual, *grid.called(KINDS, columns)}
    if not is_wide and len(grid.textual) < 2 and len(columns) <= _NARROW:
        candidates.update(c for c in columns if c not in weights[:1] and _may_be_code(grid, c))
    filled = (column for column in columns if column in candidates and not grid.is_empty(column))
    ranks = {column: _rank_as_kind(grid, column, bool(weights)) for column in filled}
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)
    if any(rank.varies and rank.is_called_so for rank in ranks.values()):
        chosen = [c for c in ranked if ranks[c].is_spelled_so or ranks[c].is_called_loosely_so]
    elif is_wide:
        chosen = [c for c in ranked if ranks[c].varies and ranks[c].is_called_no_other]
    else:
        varied = [column for column in ranked if len({*grid.labels(column)}) > 1]
        chosen = [column for column in varied if ranks[column].is_called_no_other]
        chosen += [c for c in varied if c not in chosen and not _DATE.search(grid.labels(c)[0])]
    return [roles.with_genus(grid, column) for column in chosen or ranked[: not is_wide]]


def _rank_as_kind(grid: Grid, column: int, is_weighted: bool) -> _KindRank:
    name, labels = grid.names[column], grid.labels(column)
    is_text, levels = column in grid.textual, len(set(labels))
    is_other = _DATE.match(labels[0]) or mentions(name, SAMPLES | vocabulary.CIRCUMSTANCES)
    return _KindRank(
        varies=levels > 1 and (is_weighted or levels < len(labels) or says(name, KINDS)),
        is_called_so=says(name, vocabulary.SPECIES | vocabulary.CLONES | vocabulary.WORDS),
        is_spelled_so=is_text and vocabulary.are_kinds(labels),
        is_called_loosely_so=says(name, KINDS) or (is_text and mentions(name, KINDS)),
        is_called_no_other=not is_other,
        is_text=is_text,
        is_unsorted=not (is_weighted and _is_sorted(labels)),
        variety=grid.variety(column),
    )


def _sample_columns(grid: Grid, kind: list[int], weight: list[int]) -> list[int]:
    """Rank the columns that may name the samples. Best is one in which each kind occurs once."""
    ranks = {}
    for column in set(grid.columns[: roles.WIDEST_RECORDS]).difference(kind, weight):
        name, labels = grid.names[column], grid.labels(column)
        most = max(len(labels) / _ROWS_PER_SAMPLE, _FEW_SAMPLES)
        if not (labels[0] and 1 < len(set(labels)) <= most):
            continue
        is_sorted, is_key = _is_sorted(labels), grid.variety(column, *kind) == 1
        if column in grid.textual:
            is_fit = is_sorted or is_key
        else:
            is_fit = is_sorted and is_key and _may_be_code(grid, column)
        # A family or a common name goes with the kind, and does not part the kinds into samples.
        is_fit &= grid.variety(column, *kind) > grid.variety(*kind) or column in grid.dittos
        if is_fit or mentions(name, SAMPLES):
            ranks[column] = says(name, SAMPLES), mentions(name, SAMPLES), is_key, is_sorted, -column
    return sorted(ranks, key=ranks.__getitem__, reverse=True)


def _is_sorted(labels: list[str]) -> bool:
    """Whether equal labels mostly stand together."""
    changes = sum(map(str.__ne__, labels, labels[1:]))
    return changes < min(2 * len(set(labels)), len(labels) / 2)


def _may_be_code(grid: Grid, column: int) -> bool:
    """Whether numbers may stand for kinds or samples: they are whole, and no numbers of rows."""
    name = grid.names[column]
    is_row_number = roles.is_serial(grid, column) and len(grid.columns) > 2
    is_measured = vocabulary.is_measure(name) and not vocabulary.is_id(name)
    return not (is_row_number or is_measured or (grid.numbers[:, column] == OTHER_NUMBER).any())


def _names(grid: Grid, columns: list[int]) -> str | list[str]:
    found = [*map(grid.name_for, columns)]
    return found[0] if len(found) == 1 else found
