"""Bring the quotes that people and R write into the form of RFC 4180, which parsers agree on.

Most text has that form already. Any other row is read by the `csv` module, and written anew.
"""

import csv
import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from unseen.core import Ints
from unseen.readers.formats.arrays import equal_bytes

#: A character that no table holds, as the separator of a file with one column.
NO_SEPARATOR = "\x1f"
#: Lists of tokens are written without quoting, so with these a quote may be a mere character.
TOKEN_SEPARATORS = ("\t", NO_SEPARATOR)

# In such a list, a quote that has not closed within so many lines is a character.
_MOST_QUOTED_LINES = 1000
_BLANKS = re.compile(rb"[ \t]+")


class Regular(NamedTuple):
    """Whole rows, ready for a parser; and the lines from the first quote that does not close."""

    rows: bytes
    rest: bytes = b""
    has_lone_quotes: bool = False


def with_regular_quotes(text: bytes, separator: str, *, is_last: bool) -> Regular:
    r"""Rewrite whole lines. Unless the text `is_last`, a quote may yet close after its end.

    >>> with_regular_quotes(b'5" pipe, "a \\"b\\" c"\n"open,1\n', ",", is_last=True)[:2]
    (b'"5"" pipe","a ""b"" c"\n', b'"open,1\n')
    """
    found = Regular(text) if b'"' not in text else _as_it_is(text, separator, is_last)
    found = found or _rewritten(text, separator, is_last)
    return found._replace(rows=_with_single_spaces(found.rows)) if separator == " " else found


def _as_it_is(text: bytes, separator: str, is_last: bool) -> Regular | None:
    """See at a glance, as can be done for most files, that quotes only stand around fields."""
    data = np.frombuffer(text, np.uint8)
    quotes = _places(text, '"')
    is_edge = np.zeros(256, bool)
    is_edge[list(f'{separator}"\r\n'.encode())] = True
    if not (is_edge[data[quotes[::2] - 1]].all() and is_edge[data[quotes[1::2] + 1]].all()):
        return None
    if separator == " " and b'\\"' in text:
        return None
    if len(quotes) % 2 == 0 and separator not in TOKEN_SEPARATORS:
        return Regular(text)
    ends = _places(text, "\n")
    is_quoted = quotes.searchsorted(ends) % 2 == 1
    if len(quotes) % 2 == 0 and not is_quoted.any():
        return Regular(text)
    if is_last or separator in TOKEN_SEPARATORS:  # where two lone quotes may pass for a pair
        return None
    end = ends[~is_quoted].max(initial=-1) + 1
    return Regular(text[:end], text[end:])


def _places(text: bytes, character: str) -> Ints:
    parts = equal_bytes(text, character)
    return np.concatenate([np.flatnonzero(is_equal) + start for start, is_equal in parts])


def _rewritten(text: bytes, separator: str, is_last: bool) -> Regular:
    # Latin-1 keeps each byte as it is.
    lines = [line.decode("latin-1") for line in text.splitlines(keepends=True)]
    done, has_lone_quotes = 0, False
    while done < len(lines):
        if '"' not in lines[done]:
            done += 1
            continue
        try:
            cells, size = _row_at(lines, done, separator, is_last)
        except EOFError:
            break
        except csv.Error:
            if separator not in TOKEN_SEPARATORS:
                break
            cells, size, has_lone_quotes = lines[done].rstrip("\r\n").split(separator), 1, True
        row = separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)
        lines[done : done + size] = [row + "\n"] + [""] * (size - 1)
        done += size
    rows, rest = ("".join(part).encode("latin-1") for part in (lines[:done], lines[done:]))
    return Regular(rows, rest, has_lone_quotes)


def _row_at(lines: list[str], first: int, separator: str, is_last: bool) -> tuple[list[str], int]:
    """Return a row's cells and its number of lines. EOFError asks for more lines."""
    most = _MOST_QUOTED_LINES if separator in TOKEN_SEPARATORS else len(lines) + 1
    ahead = (lines[at] for at in range(first, min(first + most, len(lines))))
    if separator == " ":  # as R writes: a space may well follow an escaped quote
        ahead = (line.replace('\\"', '""').replace("\t", " ").rstrip() + "\n" for line in ahead)
    reader = csv.reader(ahead, delimiter=separator, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        cells = next(reader)
        if not any(_has_swallowed_rows(cell, separator) for cell in cells):
            return cells, reader.line_num
    if not is_last and first + reader.line_num == len(lines):
        raise EOFError
    line = re.sub(rf'" +(?={re.escape(separator)}|\r|\n)', '"', lines[first].replace('\\"', '""'))
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)), 1


def _has_swallowed_rows(cell: str, separator: str) -> bool:
    if separator == "\t":
        return "\t" in cell and ("\n" in cell or "\r" in cell)
    return separator == NO_SEPARATOR and cell.startswith(("\r", "\n"))


def _with_single_spaces(text: bytes) -> bytes:
    """Make one space of each run outside quotes, and none at the ends of a line."""
    ends = (b"\n ", b"\r ", b" \n", b" \r")
    if not (text.startswith(b" ") or any(run in text for run in (b"  ", b"\t", *ends))):
        return text

    def squeezed(part: bytes) -> bytes:
        part = _BLANKS.sub(b" ", part)
        for end in ends:
            part = part.replace(end, end.strip(b" "))
        return part

    parts = text.lstrip(b" \t").split(b'"')
    parts[::2] = map(squeezed, parts[::2])
    return b'"'.join(parts)
