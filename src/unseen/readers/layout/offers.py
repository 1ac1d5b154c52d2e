"""The readings to offer for a table that can be read in several ways, likeliest first.

Each is a set of options beyond those that were given. `asking` tries them before they are shown.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from unseen.readers.asking import Reading
from unseen.readers.formats.numbers import OTHER_NUMBER
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.oddities import Oddities
from unseen.readers.layout.roles import Roles, is_serial, longest_run, runs
from unseen.readers.layout.vocabulary import (
    ANNOTATIONS,
    CIRCUMSTANCES,
    CLONES,
    COUNTS,
    KINDS,
    RANKS,
    SAMPLES,
    SPECIES,
    TAXA,
    WORDS,
    field_words,
    is_id,
    mentions,
    plain,
    says,
)
from unseen.readers.options import AXES, Options

# Records have fewer columns than this, so only these are searched for kinds and samples.
_WIDEST_RECORDS = 300
# A column names samples only if each has this many rows, on average.
_ROWS_PER_SAMPLE = 2
# Weights that are missing in more of the rows than this would lose many records.
_MOST_MISSING_WEIGHTS = 0.2


def offers(grid: Grid, roles: Roles, options: Options) -> list[Reading]:
    """Offer the table as a matrix, as records and as raw text."""
    matrices, records = list(matrix_offers(grid, roles, options)), list(record_offers(grid, roles))
    text: list[Reading] = [{"as_": "words"}, {"as_": "lines"}]
    is_ragged = len(set(grid.table.head.lengths[grid.rows].tolist())) > 1
    if not roles.counts and (is_ragged or grid.table.separator == " "):
        return text + records[:1] * (not is_ragged)
    if len(grid.names) == 1:
        is_named = grid.called(KINDS, grid.columns)
        return records + text[::-1] if is_named else text[::-1] + records
    run = longest_run(grid, roles.counts)
    is_mostly_counts = (
        len(run) > max(len(grid.columns) - len(run), 2) or len(grid.columns) - len(run) == 1
    )
    has_weight = len(run) <= _WIDEST_RECORDS // 30 and grid.called(COUNTS, roles.counts)
    kinds = grid.called(KINDS, roles.labels)
    repeats_kinds = kinds and max(map(grid.variety, kinds)) < 1 / _ROWS_PER_SAMPLE
    if options.group is not None:
        records = [reading for reading in records if "by" in reading]
    if is_mostly_counts and not has_weight and not repeats_kinds:
        return matrices[:4] + records
    return records[:4] + matrices[:1] + records[4:] + matrices[1:] + text[1:]


def matrix_offers(grid: Grid, roles: Roles, options: Options) -> Iterator[Reading]:
    """Offer each way round, first without the columns that may be no counts."""
    run = longest_run(grid, roles.counts)
    if len(run) < 2 and not options.samples:
        return
    stated = options.samples or (None if grid.group is None else "rows")
    likely = stated or _likely_axis(grid, roles.labels, run)
    choices: dict[str, list[list[int]]] = {}
    for axis in sorted([stated] if stated else AXES, key=lambda a: a != likely):
        oddities = Oddities(grid, run, axis)
        plain_columns, wary = oddities.plain_columns(), oddities.plain_columns(wary=True)
        choices[axis] = [plain_columns, wary, run, roles.counts]
        if len(run) < len(roles.counts) and len(wary) > 1:
            choices[axis][:2] = wary, plain_columns
    ranked = [(axis, found[0]) for axis, found in choices.items()]
    ranked[1:1] = [(likely, columns) for columns in choices[likely][1:]]
    for axis, columns in dict.fromkeys((axis, tuple(found)) for axis, found in ranked if found):
        is_clear = columns == tuple(roles.counts) == tuple(choices[axis][0]) and not roles.measures
        said = {} if is_clear and not options.samples else {"counts": ranges(grid, list(columns))}
        yield {"samples": axis, **said}


def record_offers(grid: Grid, roles: Roles) -> Iterator[Reading]:
    """Offer the likeliest columns for the kinds, with and without a weight and samples."""
    weights = weight_columns(grid, roles.counts)
    kinds = kind_columns(grid, is_weighted=bool(weights))
    common: Reading = {} if grid.header else {"header": False}
    if rank := mixed_ranks(grid):
        common["where"] = {grid.name_for(rank[0]): rank[1]}
    for place, kind in enumerate(kinds[:3]):
        by = sample_columns(grid, kind)[:1]
        usable = [weight for weight in weights if weight not in kind]
        counted = [{"weight": grid.name_for(weight)} for weight in usable[: 1 if place else 2]]
        is_sure = usable and _rank_as_weight(grid, usable[0]) < 2
        is_whole = usable and (grid.numbers[:, usable[0]] < 0).mean() <= _MOST_MISSING_WEIGHTS
        # `--ignore` says that a column which looks like a weight is none.
        unweighted = (
            {"ignore": names} if (names := _names(grid, grid.called(COUNTS, usable))) else {}
        )
        ways: list[Any] = (
            [*counted[:1], unweighted] if is_sure and is_whole else [unweighted, *counted[:1]]
        )
        column = {"column": _names(grid, kind)}
        is_named = by and mentions(grid.names[by[0]], SAMPLES)
        if by and not place:
            both = [column | ways[0] | {"by": _names(grid, by)}, column | ways[0]]
            yield from (way | common for way in (both if is_named else both[::-1]))
            ways = ways[1:]
        if place and len(kinds) > 2:
            ways = ways[:1]
        is_pointless = grid.variety(*kind) == 1 and is_sure and is_whole
        yield from (column | way | common for way in ways if "weight" in way or not is_pointless)


def kind_columns(grid: Grid, *, is_weighted: bool) -> list[list[int]]:
    """Rank the columns, or the pair of genus and species, that may name the kinds."""
    textual = set(grid.textual)
    # Without a header, numbers that come first may well be ids.
    if not grid.header and not is_serial(grid, grid.columns[0]) and len(grid.numeric) > 1:
        textual.add(grid.columns[0])

    def rank(column: int) -> tuple[Any, ...]:
        name, variety = grid.names[column], grid.variety(column)
        is_text = column in textual
        is_species = is_text and field_words("", grid.labels(column)).kinds == "species"
        signs = (
            is_species and mentions(name, TAXA),
            says(name, SPECIES | CLONES | WORDS),
            is_species or (is_text and mentions(name, SPECIES | CLONES | WORDS)),
            says(name, KINDS) and (is_weighted or variety < 1),
            is_text
            and not mentions(name, SAMPLES | CIRCUMSTANCES)
            and (is_weighted or variety < 1),
            is_text,
        )
        is_usable = len(set(grid.labels(column))) > 1 or len(grid.rows) < _ROWS_PER_SAMPLE
        return not is_usable, (*signs, True).index(True), not is_text, -variety

    first = grid.columns[:_WIDEST_RECORDS]
    named = [
        c for c in first if c in textual or (says(grid.names[c], KINDS) and not grid.is_empty(c))
    ]
    return [with_genus(grid, column) for column in sorted(named or first[:1], key=rank)]


def with_genus(grid: Grid, column: int) -> list[int]:
    """Add the genus to a column of species that holds only the second half of their names."""
    genus = [c for c in grid.textual if plain(grid.names[c]) in ("genus", "gattung", "genero")]
    is_epithet = says(grid.names[column], SPECIES) and all(
        label[:1].islower() for label in grid.labels(column) if label and label != "NA"
    )
    return [*genus[:1], column] if is_epithet else [column]


def weight_columns(grid: Grid, counts: list[int]) -> list[int]:
    """Rank the columns that may say how many items each row stands for."""
    ranks = {column: _rank_as_weight(grid, column) for column in counts[:_WIDEST_RECORDS]}
    return sorted((column for column in ranks if ranks[column] < 4), key=ranks.__getitem__)


def sample_columns(grid: Grid, kind: list[int]) -> list[int]:
    """Rank the columns that may name the samples."""
    textual = set(grid.textual)
    levels = {
        column: len(set(grid.labels(column)))
        for column in grid.columns[:_WIDEST_RECORDS]
        if column not in kind and (column in textual or mentions(grid.names[column], SAMPLES))
    }

    def rank(column: int) -> tuple[bool, bool]:
        return not says(grid.names[column], SAMPLES), not mentions(grid.names[column], SAMPLES)

    # A family or a common name goes with the kind, and does not part the kinds into samples.
    kinds = grid.variety(*kind)
    fit = [c for c in levels if 1 < levels[c] <= max(len(grid.rows) / _ROWS_PER_SAMPLE, 3)]
    return sorted((c for c in fit if not rank(c)[1] or grid.variety(c, *kind) > kinds), key=rank)


def mixed_ranks(grid: Grid) -> tuple[int, str] | None:
    """Find a column which shows that species and the taxa above them each have a row."""
    for column in grid.called(RANKS, grid.textual):
        values = set(grid.labels(column))
        species = [value for value in values if value.casefold() in ("s", "species")]
        if species and len(values) > 1:
            return column, min(species)
    return None


def ranges(grid: Grid, columns: list[int]) -> str | list[str]:
    """Name columns as briefly as `--counts` takes them."""
    ends = [dict.fromkeys((run[0], run[-1])) for run in runs(grid, columns)]
    found = [":".join(map(grid.name_for, pair)) for pair in ends]
    return found[0] if len(found) == 1 else found


def _names(grid: Grid, columns: list[int]) -> str | list[str]:
    found = [*map(grid.name_for, columns)]
    return found[0] if len(found) == 1 else found


def _rank_as_weight(grid: Grid, column: int) -> int:
    """From 0, called a count, to 4, unfit."""
    name, values = grid.names[column], grid.numbers[:, column]
    counts = values[values >= 0]
    if not counts.any() and not (values == OTHER_NUMBER).any():
        return 4
    if says(name, COUNTS):
        return 0
    is_other = (is_id(name) and name) or mentions(name, ANNOTATIONS | CIRCUMSTANCES | SAMPLES)
    if is_other or is_serial(grid, column) or not len(counts):
        return 4
    # Abundances are skewed, and the smallest are small.
    is_skewed = counts.min() <= 2 and counts.max() > 2 * np.median(counts) + 1
    if mentions(name, COUNTS | {"number", "num", "total"}) or (
        is_skewed and len(grid.numeric) <= 2
    ):
        return 1
    return 2 if is_skewed else 3


def _likely_axis(grid: Grid, labels: list[int], counts: list[int]) -> str:
    """Kinds are known by their names; failing that, they are usually more than the samples."""
    if field_words("", [grid.names[column] for column in counts]).kinds != "kinds":
        return "rows"
    if any(field_words(grid.names[c], grid.labels(c)).kinds != "kinds" for c in labels):
        return "columns"
    are_numbered = labels and grid.numbers[:, labels[0]].min() >= 0
    if grid.called(SAMPLES, labels) or are_numbered:
        return "rows"
    return "rows" if len(counts) >= len(grid.rows) or not labels else "columns"
