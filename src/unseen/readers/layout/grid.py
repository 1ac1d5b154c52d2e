"""Find the table among a file's first cells: its header, its columns, and where its rows start."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from unseen.core import InputError, Ints
from unseen.core.words import plural
from unseen.readers.formats.arrays import Mask
from unseen.readers.formats.cells import Cells, cell_text, clean_label
from unseen.readers.formats.numbers import BLANK, MISSING, OTHER_NUMBER, likely_thousands
from unseen.readers.formats.table import RawTable
from unseen.readers.layout.header import find_header, find_numeric
from unseen.readers.layout.vocabulary import KINDS, SAMPLES, says
from unseen.readers.options import Options, as_names
from unseen.readers.wording import listed

# What Markdown, the consoles of databases and QIIME 2 put under a header.
_UNDER_HEADER = re.compile(r"[-+=:]*---[-+=:]*$|#q2:types")
_FOOTER = re.compile(r"# |```|\(\d+ rows?\)$")
# Rows may stop short of a column at the end that is empty in more than this share of them.
_OPTIONAL_SHARE = 0.1
# A column that tells this share of the rows apart names them.
_MOSTLY_DISTINCT = 0.8
# A name that is written only once for several rows stands within so many columns. It leaves more
# than a few cells empty, and in all but a few of their rows a further column has a name.
_DITTO_COLUMNS, _FEW = 4, 0.2


class NoRowsError(InputError):
    """A table is empty, or has only a header."""


@dataclass
class Grid:
    """A table, known by its first rows. Its columns are counted as the file counts them."""

    table: RawTable
    #: The texts of the header, if there is one.
    header: list[str] | None
    #: The rows of the head that hold data.
    rows: Ints
    #: The name of each column that is not wholly empty; its number, where there is no header.
    names: dict[int, str]
    #: The line of the first row of data.
    first_line: int
    #: How many fields a row usually has, how many it must have, and how many it may fill.
    width: int
    least_fields: int
    most_fields: int
    #: Whole sentences on what was left out. Later steps add theirs.
    notes: list[str] = field(default_factory=list)
    #: What `where` keeps, by column; and the columns and the labels of rows that `ignore` names.
    kept_values: dict[int, list[str]] = field(default_factory=dict)
    ignored_columns: set[int] = field(default_factory=set)
    ignored_rows: list[str] = field(default_factory=list)
    #: The column that groups the samples.
    group: int | None = None
    #: The columns in which an empty cell means "as above", with the codes of their cells so filled.
    dittos: dict[int, Ints] = field(default_factory=dict)

    @cached_property
    def columns(self) -> list[int]:
        """The columns that may be given a role."""
        return [column for column in self.names if column not in self.ignored_columns]

    @cached_property
    def numbers(self) -> Ints:
        """What each cell of the first rows holds; see `numbers.classify`. 1,234 counts as 1234."""
        head = self.table.head
        held = head.held.copy()
        for code in np.flatnonzero(held == OTHER_NUMBER).tolist():
            held[code] = likely_thousands(head.texts[code], self.table.separator) or OTHER_NUMBER
        return held[head.codes[self.rows]]

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that hold numbers, or nothing at all."""
        is_numeric = find_numeric(self.table.head, self.rows, or_empty=True).tolist()
        return [column for column in self.columns if is_numeric[column]]

    @cached_property
    def textual(self) -> list[int]:
        """The other columns."""
        return sorted(set(self.columns).difference(self.numeric))

    def labels(self, column: int) -> list[str]:
        """Return the first cells of a column, as labels."""
        head = self.table.head
        codes = self.dittos.get(column, head.codes[:, column])[self.rows]
        return [clean_label(head.texts[code]) for code in codes.tolist()]

    def variety(self, *columns: int) -> float:
        """Return the share of the first rows that these columns tell apart."""
        labels = [row for row in zip(*map(self.labels, columns), strict=True) if any(row)]
        return len(set(labels)) / max(len(labels), len(self.rows) / 2)

    def repeats(self, *columns: int) -> bool:
        """Whether the labels recur more than a few names would by a slip."""
        return self.variety(*columns) < _MOSTLY_DISTINCT

    def is_empty(self, column: int) -> bool:
        """Whether a column has no values in the first rows."""
        return {BLANK, MISSING}.issuperset(self.numbers[:, column].tolist())

    def called(self, words: frozenset[str], columns: Iterable[int]) -> list[int]:
        """Return those of the columns whose names are among `words`."""
        return [column for column in columns if says(self.names[column], words)]

    def find(self, name: str) -> int:
        """Return the column that the user means by `name`."""
        return find_name(self.names, name, self.table.name)

    def find_range(self, text: str) -> list[int]:
        """Return the column that is called `text`, or those from FIRST to LAST in "FIRST:LAST"."""
        return span(self.names, text) or [self.find(text)]

    def name_for(self, column: int) -> str:
        """Return what `find` takes for a column: its name, or its number if that is no help."""
        name = self.names[column]
        return name if name and _matches(self.names, name) == [column] else str(column + 1)

    def quoted(self, *columns: int) -> str:
        """Name columns in a sentence."""
        names = (self.names[column] if self.header else "" for column in columns)
        pairs = zip(names, columns, strict=True)
        return " and ".join(f'"{name}"' if name else str(column + 1) for name, column in pairs)


def find_grid(table: RawTable, options: Options) -> Grid:
    """Find the table, and apply the options that choose its columns and rows."""
    cells = table.head
    filled = cells.numbers != BLANK
    # In a frame or the like, a row with no values is still a record, whose cells are empty.
    are_records = table.is_named and options.counts_rows and not table.is_exact
    rows = np.flatnonzero(filled.any(axis=1) | are_records)
    if not len(rows):
        raise NoRowsError(f"{table.name} is empty. Check how it was made.")
    header, start = (
        (int(rows[0]), rows[0] + 1) if table.is_named else find_header(cells, rows, options)
    )
    above = int((rows < (start if header is None else header)).sum())
    rows = rows[rows >= start]
    if len(rows) and not table.is_named:
        rows = rows[bool(_UNDER_HEADER.match("".join(cells.row(rows[0])))) :]
        rows = rows[: len(rows) - count_footnotes(cells, rows, is_full=is_full(cells, rows))]
    if not len(rows):
        raise NoRowsError(
            f"{table.name} has no rows of data. It holds only:\n{table.preview()}\n"
            "If this is raw text, add --as words or --as lines."
        )
    grid = _shaped(table, None if header is None else cells.row(header), rows)
    if above:
        grid.notes.append(f"Skipped {plural(above, 'line')} above the table.")
    grid = replace(grid, dittos={} if table.is_exact else dict(_dittos(grid, options)))
    grid = _selected(grid, options)
    if options.group is not None and options.metadata is None:
        try:
            grid.group = grid.find(options.group)
        except InputError as error:
            raise InputError(f"{error} If it is in another file, name that --metadata.") from None
    return grid


def count_footnotes(cells: Cells, rows: Ints, *, is_full: bool) -> int:
    """Count the lone texts at the end that a comment mark sets off; or a gap, if `is_full`."""
    is_lone = (cells.numbers[rows] != BLANK).sum(axis=1) == 1
    end = len(rows) - int(is_lone[::-1].argmin()) if len(rows) else 0
    for first in range(end, len(rows)):
        has_gap = cells.lines[rows[first]] > cells.lines[rows[first - 1]] + 1
        is_marked = _FOOTER.match("".join(cells.row(rows[first])))
        is_set_off = is_marked or (has_gap and is_full)
        if is_set_off and cells.numbers[rows[first]].max() <= BLANK:
            return len(rows) - first
    return 0


def is_full(cells: Cells, rows: Ints) -> bool:
    """Whether most rows have several cells, so that one with a single cell stands out."""
    return bool(2 * ((cells.numbers[rows] != BLANK).sum(axis=1) > 1).sum() > len(rows))


def rows_above(gaps: Mask) -> Ints:
    """Return for each row the nearest one, at or above it, that is no gap."""
    return np.maximum.accumulate(np.where(gaps, 0, np.arange(len(gaps))))


def find_name(names: dict[int, str], name: str, table: str) -> int:
    """Return the column with a name, in any letter case unless that leaves a doubt."""
    found = _matches(names, name)
    if len(found) == 1:
        return found[0]
    if found:
        numbers = " or ".join(str(column + 1) for column in found)
        raise InputError(f'{table} has {len(found)} columns called "{name}". Call it {numbers}.')
    raise InputError(
        f'{table} has no column "{name}". Its columns are: {listed([*names.values()])}.'
    )


def _matches(names: dict[int, str], name: str) -> list[int]:
    """Find a name as it is, or else in any letter case. An unclear column goes by its number."""
    found = [column for column, known in names.items() if known == name]
    if not found:
        folded = clean_label(name).casefold()
        found = [column for column, known in names.items() if known.casefold() == folded]
    if not found and name.isdecimal() and (known := names.get(int(name) - 1)) is not None:
        return [int(name) - 1] * (not known or [*names.values()].count(known) > 1)
    return found


def span(names: dict[int, str], text: str) -> list[int]:
    """Return the places that a name or a range stands for; none if it is neither."""
    if found := _matches(names, text):
        return found
    for colon in re.finditer(":", text):
        ends = [_matches(names, end) for end in (text[: colon.start()], text[colon.end() :])]
        if all(ends):
            first, last = sorted((ends[0][0], ends[1][-1]))
            return [place for place in names if first <= place <= last]
    return []


def _shaped(table: RawTable, header: list[str] | None, rows: Ints) -> Grid:
    lengths, filled = table.head.lengths[rows], table.head.numbers[rows] != BLANK
    width = int(np.bincount(lengths).argmax())
    names = [*map(clean_label, header or ())]
    # R's write.table gives the column of row names no field in the header.
    if header and width == len(names) + 1 and filled[:, len(names)].mean() > 0.5:
        names.insert(0, "")
    most = len(names) or width
    is_required = filled[:, :most].mean(axis=0) >= 1 - _OPTIONAL_SHARE
    least = int(np.flatnonzero(is_required).max(initial=0)) + 1
    names += [""] * (most - len(names))
    has_data = filled.any(axis=0).tolist() + [False] * most
    shown = {
        column: name if header else str(column + 1)
        for column, name in enumerate(names[: filled.shape[1]])
        if name or has_data[column]
    }
    return Grid(table, header, rows, shown, int(table.head.lines[rows[0]]), width, least, most)


def _dittos(grid: Grid, options: Options) -> Iterator[tuple[int, Ints]]:
    """Find the columns that name a site, or the like, only in the first of its rows."""
    head, is_blank = grid.table.head, grid.numbers == BLANK
    by, items = (
        [column for name in as_names(names) for column in _matches(grid.names, name)]
        for names in (options.by, options.column)
    )
    first = grid.columns[:_DITTO_COLUMNS]
    naming = {*grid.textual, *by, *items, *grid.called(KINDS | SAMPLES, first)}
    for column in naming.intersection(first + by).difference(() if by else items):
        gaps, codes = is_blank[:, column], head.codes[grid.rows, column]
        others = (other for other in naming if other > column or column in by)
        if _are_dittos(gaps, codes) and any(is_blank[gaps, c].mean() < _FEW for c in others):
            filled = head.codes[:, column].copy()
            filled[grid.rows] = codes[rows_above(gaps)]
            yield column, filled


def _are_dittos(gaps: Mask, codes: Ints) -> bool:
    """Whether empty cells fall as they would if a name were left out wherever it stays the same."""
    names = codes[~gaps].tolist()
    if gaps[0] or gaps.mean() < _FEW or (codes[1:] == codes[:-1])[~gaps[1:]].any():
        return False
    are_summaries = len(names) > 2 and not gaps[: len(names)].any()  # all at the end
    return not are_summaries and (len(set(names)) == len(names) or gaps.mean() >= 0.5)


def _selected(grid: Grid, options: Options) -> Grid:
    """Apply `where` and `ignore`, also to the first rows, so that the layout is told without."""
    is_kept = np.ones(len(grid.rows), bool)
    for name, values in (options.where or {}).items():
        several = values if isinstance(values, list | tuple | set | range) else [values]
        column = grid.find(str(name))
        grid.kept_values[column] = [clean_label(cell_text(value)) for value in several]
        is_kept &= np.isin(grid.labels(column), grid.kept_values[column])
    first_column = min(grid.names, default=0)
    for text in as_names(options.ignore):
        if text and (columns := span(grid.names, text)):
            grid.ignored_columns.update(columns)
            continue
        labels = dict(enumerate(grid.labels(first_column)))
        is_range = ":" in text and text not in labels.values()
        found = [labels[row] for row in span(labels, text)] if is_range else []
        grid.ignored_rows += found or [clean_label(text)]
    if grid.ignored_rows:
        is_kept &= ~np.isin(grid.labels(first_column), grid.ignored_rows)
    return replace(grid, rows=grid.rows[is_kept]) if is_kept.any() else grid
