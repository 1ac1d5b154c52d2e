"""The readings to offer for a table that can be read in several ways, likeliest first.

Each is a set of options beyond those that were given. `asking` tries them before they are shown.
"""

from collections.abc import Iterator

import numpy as np

from unseen.readers.formats.numbers import BLANK, MISSING, NO_NUMBER, OTHER_NUMBER, marks_presence
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.oddities import Oddities
from unseen.readers.layout.record_offers import record_offers
from unseen.readers.layout.roles import WIDEST_RECORDS, Roles, count_columns, longest_run, runs
from unseen.readers.layout.vocabulary import KINDS, SAMPLES, are_kinds, are_numbered, mentions
from unseen.readers.options import AXES, Options, Reading

# So many columns with this share of empty cells and zeros may be a matrix, whatever is beside them.
_MATRIX_COLUMNS, _ABSENT_SHARE = 3, 0.15
# Where more than this share of its columns hold no counts, it is one of cover or the like.
_UNCOUNTED_SHARE = 1 / 3
# A column's name seldom has so many words.
_WORDS_OF_SENTENCE = 6
# So many readings of the likelier shape leave room for one of the other.
_LEADING_OFFERS = 4


def offers(grid: Grid, roles: Roles, options: Options) -> list[Reading]:
    """Offer the table as raw text, as a matrix or as records: as whichever it may be."""
    run = longest_run(grid, roles.counts)
    presence = [] if options.reads_presence else list(_presence_offers(grid, roles, options))
    is_wide = len(run) > max(len(grid.columns) - len(run), 2)
    has_weight, is_sparse = count_columns(grid, roles.counts), _is_sparse(grid, run)
    records = [*record_offers(grid, roles, is_wide=is_wide or bool(presence), is_sparse=is_sparse)]
    if text := _text_offers(grid, roles, records):
        return text
    if options.group is not None:
        records = [reading for reading in records if "by" in reading]
    names = grid.called(KINDS, roles.labels) or roles.labels
    are_records = has_weight or (names and all(map(grid.repeats, names)) and not is_sparse)
    is_bare = run == roles.counts and not (has_weight or (are_records and roles.labels[1:]))
    is_weighed_elsewhere = has_weight and has_weight[0] not in run
    is_filled_so = (is_wide or is_bare or is_sparse) and not is_weighed_elsewhere
    may_be_matrix = is_filled_so or options.samples or not records
    matrices = presence + list(_matrix_offers(grid, roles, options) if may_be_matrix else ())
    records = _profile_offers(grid, roles) + records
    if are_records:
        return records[:_LEADING_OFFERS] + matrices + records[_LEADING_OFFERS:]
    return matrices[:_LEADING_OFFERS] + records + matrices[_LEADING_OFFERS:] or [{"as_": "lines"}]


def plain_columns(grid: Grid, counts: list[int], axis: str, wariness: int = 0) -> list[int]:
    """Return the columns of a matrix that stand side by side, less those that may be no counts."""
    run = longest_run(grid, counts)
    return _without(run, _oddities(grid, run, axis).odd_columns(wariness))


def doubted_columns(grid: Grid, roles: Roles, options: Options) -> list[str]:
    """Name the columns that the likeliest reading as a matrix leaves out, though they are whole."""
    run = longest_run(grid, roles.counts)
    first = next(_matrices(grid, roles, options), ("", run))[1]
    return [grid.names[column] for column in run if column not in first]


def axis_by_names(grid: Grid, labels: list[int], counts: list[int]) -> str | None:
    """Tell where the samples are, if rows or columns are spelled as kinds or samples are."""
    across = [grid.names[column] for column in counts]
    down = [grid.labels(column) for column in labels]
    in_rows = are_kinds(across) or any(are_numbered(names, SAMPLES) for names in down)
    in_columns = are_numbered(across, SAMPLES) or any(map(are_kinds, down))
    return None if in_rows == in_columns else "rows" if in_rows else "columns"


def ranges(grid: Grid, columns: list[int]) -> str | list[str]:
    """Name columns as briefly as `--counts` takes them."""
    ends = [dict.fromkeys((run[0], run[-1])) for run in runs(grid, columns)]
    found = [":".join(map(grid.name_for, pair)) for pair in ends]
    return found[0] if len(found) == 1 else found


def _text_offers(grid: Grid, roles: Roles, records: list[Reading]) -> list[Reading]:
    """Offer what may be no table at all as words and as lines."""
    text: list[Reading] = [{"as_": "words"}, {"as_": "lines"}]
    if len(grid.names) == 1:
        return records + text[::-1] if grid.called(KINDS, grid.columns) else text[::-1] + records
    if roles.counts:
        return []
    if len(set(grid.table.head.lengths[grid.rows].tolist())) > 1:
        return text
    has_sentence = any(name.count(" ") >= _WORDS_OF_SENTENCE for name in grid.names.values())
    may_be_prose = not roles.measures and (has_sentence or grid.table.separator == " ")
    return text + records[:1] if may_be_prose else []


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
    is_tall = has_names and len(counts) < len(grid.rows)
    hints_at_samples = any(mentions(grid.names[column], SAMPLES) for column in labels)
    likely = by_names or ("columns" if is_tall and not hints_at_samples else "rows")
    return sorted(AXES, key=lambda axis: axis != likely)


def _matrix_offers(grid: Grid, roles: Roles, options: Options) -> Iterator[Reading]:
    """Offer the likelier way round, first without the columns that may be no counts."""
    has_others = roles.has_design or roles.measures or options.samples
    for axis, columns in _matrices(grid, roles, options):
        is_clear = not has_others and columns == roles.counts == plain_columns(grid, columns, axis)
        yield {"samples": axis} | ({} if is_clear else {"counts": ranges(grid, columns)})


def _matrices(grid: Grid, roles: Roles, options: Options) -> Iterator[tuple[str, list[int]]]:
    """Yield ways round, each with its columns of counts."""
    run = longest_run(grid, roles.counts)
    if len(run) < 2 and not (run and options.samples):
        return
    likely, *other = _axes(grid, roles.labels, run, options)
    odd = _oddities(grid, run, likely)
    plain, by_name = _without(run, odd.odd_columns(0)), _without(run, odd.misnamed_columns())
    has_others = roles.has_design or roles.measures or plain != roles.counts
    cuts = [_without(run, odd.odd_columns(wariness)) for wariness in (-1, 1) if has_others]
    # Measurements stand together. What is odd here and there is more likely a dominant kind.
    first = [by_name] * (len(runs(grid, plain)) > 2)
    choices = [(likely, columns) for columns in (*first, plain, *cuts, run)]
    choices += [(axis, columns) for axis in other for columns in (by_name, plain)]
    choices += [(likely, by_name)]
    choices += [(likely, roles.counts)] if len(roles.counts) - len(run) < len(run) else []
    yield from (pair for n, pair in enumerate(choices) if pair[1][1:] and pair not in choices[:n])


def _oddities(grid: Grid, run: list[int], axis: str) -> Oddities:
    names = [grid.names[column] for column in run] if grid.header else ["?"] * len(run)
    held = grid.numbers[:, run].T
    held = np.where(held == NO_NUMBER, 1, held)  # which here is a cross, or a slip
    return Oddities(names, held, are_kinds=axis == "rows")


def _without(columns: list[int], places: set[int]) -> list[int]:
    return [column for place, column in enumerate(columns) if place not in places]


def _presence_offers(grid: Grid, roles: Roles, options: Options) -> Iterator[Reading]:
    """Offer a matrix of cover, densities or crosses, which show presence and no more."""
    marked = [c for c in grid.textual[:WIDEST_RECORDS] if all(map(marks_presence, grid.labels(c)))]
    run = longest_run(grid, sorted(roles.counts + roles.measures + marked))
    uncounted = [column for column in run if grid.numbers[:, column].min() <= OTHER_NUMBER]
    labels = [column for column in roles.labels if column not in marked]
    filled = [column for column in run if not grid.is_empty(column)]
    is_matrix = len(filled) > 2 * len(labels) and _is_sparse(grid, uncounted)
    if is_matrix and len(uncounted) > _UNCOUNTED_SHARE * len(filled):
        yield from ({"samples": a, "as_": "incidence"} for a in _axes(grid, labels, run, options))


def _profile_offers(grid: Grid, roles: Roles) -> list[Reading]:
    """Offer the profiles of several samples, in which one column counts up in each anew."""
    times = grid.numbers[:, roles.counts[0]] if len(roles.counts) == 2 else np.zeros(2)
    return [{"as_": "profile"}] if np.median(np.diff(times, prepend=0)) == 1 else []
