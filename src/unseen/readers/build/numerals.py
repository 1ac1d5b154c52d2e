"""Read cells as counts, or say why they are none."""

from collections.abc import Iterable
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unseen.core import MAX_COUNT, InputError, Ints
from unseen.readers.formats.arrays import Array, as_text, encoded, from_numpy, to_numpy
from unseen.readers.formats.numbers import (
    DOUBTFUL,
    NO_NUMBER,
    NUMBER,
    OTHER_NUMBER,
    PRESENCE_MARKS,
    TRUTHS,
    classify,
    number_in,
)
from unseen.readers.wording import shortened

#: Stands for a count that is empty, NA or a dash.
NO_VALUE = -1

_PLAIN_COUNT = r"^[0-9]{1,18}$"
_CONVINCING_INTEGERS = 5
_THOUSANDS, _DECIMALS = "thousands", "decimals"


class NotACountError(Exception):
    """A cell is no count. The caller knows what to call its place among the cells that it gave."""

    row = column = 0


class Numerals:
    """Reads the counts of one table. Several threads may use it at once.

    1.234 may be a count or a fraction. The first rows and the separator settle which, for all
    rows; `check` then refuses a table whose later rows speak against that.

    >>> Numerals(["1,234", "5.0"], ",").count("1,234"), Numerals(["5,0"], ";").count("1.234")
    (1234, 1234)
    """

    def __init__(self, first: Iterable[str], separator: str, *, presence: bool = False) -> None:
        """With `presence`, any number above 0 stands for 1, and so do "x", "yes" and the like."""
        self._first, self._separator, self._presence = list(first), separator, presence
        #: A doubtful number that was met, with the role that its mark was given, by mark.
        self._settled: dict[str, tuple[str, str | None]] = {}
        #: A number that shows a mark's role for certain, by mark and role.
        self._proofs: dict[tuple[str, str], str] = {}

    def read(self, cells: Array) -> Ints:
        """Return the count in each cell of any type, or `NO_VALUE`."""
        are_integers = pa.types.is_signed_integer(cells.type) and not cells.null_count
        if are_integers and (values := to_numpy(cells)).min(initial=0) >= 0:
            return values.astype(np.int64, copy=False)
        codes, texts = encoded(
            cells if cells.type == pa.string() and not cells.null_count else as_text(cells)
        )
        is_plain = to_numpy(pc.match_substring_regex(texts, _PLAIN_COUNT))
        counts = np.empty(len(texts), np.int64)
        counts[is_plain] = to_numpy(texts.filter(from_numpy(is_plain)).cast(pa.int64()))
        others = np.flatnonzero(~is_plain)
        for code, text in zip(others, texts.take(from_numpy(others)).to_pylist(), strict=True):
            try:
                counts[code] = self.count(text)
            except NotACountError as error:
                error.row = int((codes == code).argmax())
                raise
        return counts[codes]

    def count(self, text: str) -> int:
        """Read one cell."""
        text, held = text.strip(), classify(text)
        if held == NO_NUMBER:
            return self._mark_of_presence(text)
        for proof in _proofs_in(text):
            self._proofs[proof] = text
        return self._settle(text) if held == OTHER_NUMBER else max(held, NO_VALUE)

    def check(self, table: str) -> None:
        """Refuse a table that uses one mark both for thousands and for decimals."""
        for mark, (text, role) in sorted(self._settled.items()):
            if proof := self._proofs.get((mark, _DECIMALS if role == _THOUSANDS else _THOUSANDS)):
                raise InputError(
                    f'{table} has both {text} and {proof}, so "{mark}" may part thousands or '
                    "decimals. Save the counts without thousands separators or decimals."
                )

    def _mark_of_presence(self, text: str) -> int:
        marks = PRESENCE_MARKS if self._presence else TRUTHS
        if text.lower() in marks:
            return marks[text.lower()]
        if text.lower() in PRESENCE_MARKS:
            raise NotACountError(
                f"{text} says that a kind was there, but not how often. Put a count there; or "
                "add --as incidence, to use presence alone."
            )
        raise NotACountError(
            f"{shortened(text)} is not a number. Put a count there, or leave the cell empty."
        )

    def _settle(self, text: str) -> int:
        value = number_in(text)
        assert value is not None
        if value < 0:
            raise NotACountError(
                f"{text} is negative. A count is how often a kind was seen: 0 or more."
            )
        if self._presence:
            return int(value > 0)
        if doubtful := DOUBTFUL.fullmatch(text):
            mark = doubtful[1]
            if mark not in self._settled:
                self._settled[mark] = text, self._role(mark)
            if (role := self._settled[mark][1]) is None:
                raise NotACountError(
                    f"{text} may be {int(value)}, or a number with three decimals. "
                    "Save the counts without thousands separators or decimals."
                )
            value /= 1000 if role == _DECIMALS else 1
        if value > MAX_COUNT:
            raise NotACountError(f"{shortened(text)} is too large. A count is at most 2^63 - 1.")
        if value != int(value):
            raise NotACountError(
                f"{shortened(text)} is not a whole number. These estimators need raw counts; "
                "relative or normalised abundances can only be used --as incidence."
            )
        return int(value)

    def _role(self, mark: str) -> str | None:
        """Tell from the first rows whether `mark` parts thousands or decimals."""
        texts = [text.strip() for text in self._first]
        proofs = {proof for text in texts for proof in _proofs_in(text)}
        for role in (_DECIMALS, _THOUSANDS):
            if (mark, role) in proofs:
                return role
        marked = [text for text in texts if mark in text and DOUBTFUL.fullmatch(text)]
        if not self._separator and mark == ".":  # a stored fraction, unless it was stored as text
            return None if any(text.endswith(".000") for text in marked) else _DECIMALS
        if self._separator == ",":
            return _THOUSANDS if mark == "," else _DECIMALS
        # Among whole numbers that all stay below 1000, only thousands make sense.
        numbers = filter(None, map(NUMBER.fullmatch, texts))
        unmarked = {Decimal(number["plain"]) for number in numbers if number["plain"]} - {0}
        is_usual = mark == ("." if self._separator == ";" else ",")
        enough = 1 if is_usual else max(_CONVINCING_INTEGERS, len(marked))
        return _THOUSANDS if len(unmarked) >= enough and max(unmarked) < 1000 else None


def _proofs_in(text: str) -> list[tuple[str, str]]:
    """Return the marks whose role a number leaves no doubt of, as in 5.0 or 1,234,567."""
    number = NUMBER.fullmatch(text)
    if not number or DOUBTFUL.fullmatch(text):
        return []
    return [(m, _THOUSANDS if number["mark"] == m else _DECIMALS) for m in ".," if m in text]
