"""How the lines of a text divide into fields: CSV and TSV, and the output of ``uniq -c``."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from unseen.readers.formats.cells import Row
from unseen.readers.formats.numbers import is_number
from unseen.readers.formats.quoting import NO_SEPARATOR, TOKEN_SEPARATORS, with_regular_quotes
from unseen.readers.sources.decoding import LONGEST_LINE, SPELL_STRAYS

#: How our own output starts, with or without quotes.
OWN_HEADER = re.compile(
    rb'(("?sample"?,)?"?label"?,"?count"?|"?sample"?,"?times"?,"?kinds"?)(,"?(units|reads)"?)?\r?\n'
)

# Of two that fit equally well, the earlier is less likely to be part of a label.
_SEPARATORS = ("\t", ";", ",", "|", " ", NO_SEPARATOR)
_SNIFFED_LINES = 200
# The cells of a row that are searched for a number.
_SNIFFED_CELLS = 50
# Labels hold no tabs, so a tab in this share of the lines is the separator.
_TABBED_SHARE = 0.8

_COUNT_FIRST = re.compile(r" *(\d+)(?: (.*))?", re.DOTALL)
# GNU's uniq pads its counts to seven places, and BSD's to four.
_UNIQ_WIDTHS = (7, 4)


@dataclass(frozen=True)
class Dialect:
    """How lines divide into fields."""

    separator: str
    quoted: bool = True
    #: Whether a program wrote the labels, so that spaces around them count.
    exact: bool = False
    #: "first" or "last", where a line is a count and a label that may itself hold spaces.
    count_at: str | None = None

    def regular(self, text: bytes, *, is_last: bool) -> tuple[bytes, bytes]:
        """Return the whole rows of some lines, ready for a parser, and the lines after them."""
        if not self.quoted:
            return text, b""
        return with_regular_quotes(text, self.separator, is_last=is_last)[:2]

    def rows(self, text: bytes, first_line: int = 1) -> Iterator[Row]:
        """Split regular text into numbered rows."""
        lines = _lines(text)
        if self.count_at:
            for number, line in enumerate(lines, first_line):
                yield number, self._count_and_label(line.rstrip("\r\n"))
            return
        quoting: Any = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        reader = csv.reader(lines, delimiter=self.separator, quoting=quoting)
        number = first_line
        for cells in reader:
            yield number, cells
            number = reader.line_num + first_line

    def _count_and_label(self, line: str) -> list[str]:
        if self.count_at == "last" or not line:
            return line.rsplit(None, 1)
        match = _COUNT_FIRST.fullmatch(line)
        return [match[1], match[2] or ""] if match else [line]


def find_dialect(start: bytes, columns: Sequence[str], separator: str | None) -> Dialect:
    """Find the dialect that makes the most regular table of some lines, with `columns` in it."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_LINE))
    if OWN_HEADER.match(start) and separator in (None, ","):
        return Dialect(",", exact=True)
    lines = [line.rstrip("\r\n") for line in islice(_lines(start), _SNIFFED_LINES)]
    filled = [line for line in lines if line.strip()]
    may_be_list = not columns and separator is None
    if may_be_list and _is_from_uniq(filled):
        return Dialect(" ", quoted=False, exact=True, count_at="first")
    if separator is None and _is_tabbed(filled):
        separator = "\t"
    candidates = [
        Dialect(s, quoted=not _has_lone_quotes(start, s))
        for s in ([separator] if separator else _SEPARATORS)
        if separator or s.encode() in start or s == NO_SEPARATOR
    ]
    best = candidates[0] if separator else max(candidates, key=lambda d: _fit(d, start, columns))
    if may_be_list and best.separator in (" ", NO_SEPARATOR) and (end := _count_at(filled)):
        return Dialect(" ", quoted=False, count_at=end)
    return best


def _lines(text: bytes) -> Iterator[str]:
    """Split at line feeds, returns, or both; str.splitlines would split at more."""
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", SPELL_STRAYS, newline="")


def _has_lone_quotes(start: bytes, separator: str) -> bool:
    is_possible = separator in TOKEN_SEPARATORS
    return is_possible and with_regular_quotes(start, separator, is_last=False).has_lone_quotes


def _is_tabbed(lines: list[str]) -> bool:
    are_tabbed = ["\t" in line.strip() for line in lines if not line.startswith("#")]
    return sum(are_tabbed) > _TABBED_SHARE * len(are_tabbed)


def _fit(dialect: Dialect, start: bytes, columns: Sequence[str]) -> tuple[int, int]:
    """Score a dialect by whether it finds the columns, then by its regular rows and numbers."""
    text, _ = dialect.regular(start, is_last=True)
    rows = [cells for _, cells in islice(dialect.rows(text), _SNIFFED_LINES) if cells]
    named = max((_names_found(dialect, cells, columns) for cells in rows), default=0)
    if dialect.separator == NO_SEPARATOR:
        return named, 2 * sum(is_number(cells[0]) for cells in rows) or 1
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    usual = max(widths, key=widths.__getitem__, default=0)
    regular = [cells[:_SNIFFED_CELLS] for cells in rows if len(cells) == usual]
    return named, len(regular) + sum(any(map(is_number, cells)) for cells in regular)


def _names_found(dialect: Dialect, cells: list[str], columns: Sequence[str]) -> int:
    """Return 2 if a row of several fields has one of the columns, 1 if it is that column alone."""
    names = {name.casefold() for name in columns if not name.isdecimal()}
    if not names or (dialect.separator == " " and re.search("[,;]", "".join(cells))):
        return 0
    if names.isdisjoint(cell.strip().casefold() for cell in cells):
        return 0
    return 2 if len(cells) > 1 else int(dialect.separator == NO_SEPARATOR)


def _is_from_uniq(lines: list[str]) -> bool:
    matches = [_COUNT_FIRST.fullmatch(line) for line in lines]
    counted = [match for match in matches if match]
    if len(counted) < len(lines) or not any(line.startswith(" ") for line in lines):
        return False
    labels = [match[2] or "" for match in counted]
    # Numbers aligned in columns have the same padding, but more of it follows.
    aligned = all(all(map(is_number, label.split())) for label in labels) and (
        not any(labels) or any(label.startswith(" ") for label in labels)
    )
    return not aligned and any(
        all(match.end(1) == max(width, len(match[1])) for match in counted)
        for width in _UNIQ_WIDTHS
    )


def _count_at(lines: list[str]) -> str | None:
    """Find the end of the line at which a lone count stands beside a label of any words."""
    rows = [line.split() for line in lines]
    header = rows.pop(0) if rows and not any(map(is_number, rows[0])) else []
    lengths = {len(words) for words in rows}
    if max(lengths, default=0) <= 2 or (lengths == {len(header)}) or lines[-1].startswith('"'):
        return None
    for end, count, neighbour, other_end in (("last", -1, -2, 0), ("first", 0, 1, -1)):
        has_counts = all(is_number(words[count]) for words in rows)
        crowded = sum(len(words) > 1 and is_number(words[neighbour]) for words in rows)
        is_two_ended = all(is_number(words[other_end]) for words in rows)
        if has_counts and 2 * crowded < len(rows) and not is_two_ended:
            return end
    return None
