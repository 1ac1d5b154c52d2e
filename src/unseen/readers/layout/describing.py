"""Say how a table was read: which columns were counted, and in the field's words."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from unseen.core import Origin
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.plans import Histogram, Matrix, Plan, Records
from unseen.readers.layout.vocabulary import FieldWords, field_words, mentions
from unseen.readers.wording import shortened


def describe(grid: Grid, plan: Records | Histogram) -> Origin:
    """Describe a list, a long table or a profile, once it has been read."""
    if isinstance(plan, Histogram):
        words = plan.words or FieldWords()
        reading = f"a profile, with the times seen in column {grid.quoted(plan.times)}"
        if plan.title not in ("", "a profile"):
            reading = f"{plan.title}, with kinds in column {grid.quoted(*plan.counts)}"
        return Origin(reading + _encoding_of(grid), words.items, kinds=words.kinds)
    column = plan.labels[-1]
    words = plan.words or field_words(grid.names[column], grid.labels(column))
    if plan.weight is None:
        reading = f"the items in column {grid.quoted(*plan.labels)}"
        words = words._replace(items="records") if words.items == "individuals" else words
    else:
        reading = f"{words.kinds} in column {grid.quoted(*plan.labels)}"
        reading += f" with counts in {grid.quoted(plan.weight)}"
        if mentions(grid.names[plan.weight], frozenset(["reads"])):
            words = words._replace(items="reads")
    if plan.by:
        reading += f", by {grid.quoted(*plan.by)}"
    return Origin(_titled(plan, reading) + _encoding_of(grid), words.items, kinds=words.kinds)


def describe_grid_matrix(
    grid: Grid, plan: Matrix, row_names: Sequence[str], column_names: Sequence[str]
) -> Origin:
    """Describe a matrix that was read from cells, by the rows and columns that were kept."""
    if plan.samples == "rows":
        words = field_words("", column_names)
    else:
        words = field_words(grid.names[plan.labels[-1]] if plan.labels else "", row_names)
    title = plan.title or "a matrix"
    origin = describe_matrix(title, plan.samples, plan.words or words, row_names, column_names)
    return replace(origin, reading=origin.reading + _encoding_of(grid))


def describe_matrix(
    title: str,
    samples: str,
    words: FieldWords,
    row_names: Sequence[Any],
    column_names: Sequence[Any],
) -> Origin:
    """Describe a matrix by the columns that were counted."""
    if len(column_names if samples == "columns" else row_names) == 1 and title == "a matrix":
        return Origin("one count for each kind", words.items, kinds=words.kinds)
    ends = dict.fromkeys(shortened(str(name)) for name in [*column_names[:1], *column_names[-1:]])
    counted = f"{len(column_names):,} {words.kinds if samples == 'rows' else 'samples'}"
    counted = f"{counted}, {' to '.join(ends)}" if column_names[1:] else f"only {''.join(ends)}"
    return Origin(f"{title} with samples in {samples}: {counted}", words.items, kinds=words.kinds)


def _encoding_of(grid: Grid) -> str:
    """Name the encoding, unless it is the usual one."""
    encoding = grid.table.encoding()
    return "" if encoding in (None, "utf-8") else f" ({encoding})"


def _titled(plan: Plan, reading: str) -> str:
    if plan.title == "a list of counts":
        return plan.title
    return f"{plan.title}: {reading}" if plan.title else reading
