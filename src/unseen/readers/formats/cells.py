"""A few rows as texts: the start of a table, from which its layout is told, or its end."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import Any, Self

import numpy as np

from unseen.core import Ints
from unseen.readers.formats.numbers import classify

#: The number that the user knows a row by, and its cells.
Row = tuple[int, list[str]]

# Floats hold every whole number up to here.
_EXACT_FLOATS = 2**53


@dataclass(frozen=True)
class Cells:
    """A rectangle of texts. Each distinct text is held, and later parsed, only once.

    The cell in row r and column c is ``texts[codes[r, c]]``; code 0 is the empty text.
    """

    texts: list[str]
    codes: Ints
    lines: Ints
    #: How many cells each row had before it was padded.
    lengths: Ints

    @classmethod
    def from_rows(cls, rows: Iterable[Row]) -> Self:
        """Gather rows of any lengths."""
        rows = list(rows)
        code_of: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
        lines = np.array([line for line, _ in rows], np.int64)
        lengths = np.array([len(cells) for _, cells in rows], np.int64)
        texts = chain.from_iterable(cells for _, cells in rows)
        codes = np.zeros((len(rows), lengths.max(initial=0)), np.int64)
        is_cell = np.arange(codes.shape[1]) < lengths[:, None]
        codes[is_cell] = np.fromiter(map(code_of.__getitem__, texts), np.int64)
        return cls(list(code_of), codes, lines, lengths)

    @cached_property
    def held(self) -> Ints:
        """For each text, its count or what else it holds; see `numbers.classify`."""
        return np.fromiter(map(classify, self.texts), np.int64, len(self.texts))

    @cached_property
    def numbers(self) -> Ints:
        """The same for each cell."""
        return self.held[self.codes]

    def row(self, row: int) -> list[str]:
        """Return one row's texts, without the spaces around them."""
        return [self.texts[code].strip() for code in self.codes[row, : self.lengths[row]].tolist()]


def cell_text(value: Any) -> str:
    """Write a typed value as a user would have typed it: 7.0 as 7, and nothing for no value."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) <= _EXACT_FLOATS:
        return str(int(value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value)


def clean_label(text: str) -> str:
    """Remove differences that nobody can see: spaces at the ends, and how accents are stored."""
    text = text.strip()
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")
