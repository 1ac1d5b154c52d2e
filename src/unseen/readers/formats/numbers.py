"""Numbers as people and programs write them: 5, 5.0, 1e+05, 1,234, 1 234."""

import re
from decimal import Decimal

from unseen.core import MAX_COUNT

# What a cell holds, where it is not a count.
BLANK = -1
MISSING = -2
OTHER_NUMBER = -3
WORDS = -4

_MISSING_MARKS = {"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "-", "–", "—"}

NUMBER = re.compile(
    r"""(?P<sign>[-+−]?)
    (?: (?P<grouped> (?!0)\d{1,3} (?P<mark>[,.'’\ \xa0\u2009\u202f]) (?:\d{2,3}(?P=mark))* \d{3})
        (?![eE])
      | (?P<plain> \d+ | (?=[.,]\d)) )
    (?: (?!(?P=mark)) [.,] (?P<decimals>\d*) )?
    (?P<exponent> [eE][-+]?\d{1,4} )?
    (?P<percent> \s?% )?""",
    re.VERBOSE,
)
#: Reads both as thousands and as three decimals.
DOUBTFUL = re.compile(r"(?!0)\d{1,3}([.,])\d{3}")
_SAFE_DIGITS = 18


def classify(text: str) -> int:
    """Return the count that a cell holds whatever stands around it, or else what it holds."""
    if text.isdecimal() and len(text) <= _SAFE_DIGITS:
        return int(text)
    text = text.strip()
    if not text:
        return BLANK
    if text.lower() in _MISSING_MARKS:
        return MISSING
    value = number_in(text)
    if value is None:
        return WORDS
    is_count = 0 <= value <= MAX_COUNT and value == int(value)
    return int(value) if is_count and not DOUBTFUL.fullmatch(text) else OTHER_NUMBER


def is_number(text: str) -> bool:
    """Whether a cell holds a number of any kind."""
    return classify(text) not in (BLANK, MISSING, WORDS)


def number_in(text: str) -> Decimal | None:
    """Return the number that a text spells, taking a doubtful mark to part thousands."""
    match = NUMBER.fullmatch(text)
    if not match:
        return None
    whole = match["grouped"].replace(match["mark"], "") if match["grouped"] else match["plain"]
    value = Decimal(f"0{whole}.{match['decimals'] or 0}{match['exponent'] or ''}")
    if match["percent"]:
        return Decimal("0.5")  # a share, whatever its digits
    return value.copy_negate() if match["sign"] in ("-", "−") else value


def is_fraction_or_negative(text: str, separator: str) -> bool:
    """Whether a number that `classify` finds no count is surely none, thousands or not."""
    doubtful = DOUBTFUL.fullmatch(text.strip())
    point = "," if separator == ";" else "."
    return not doubtful or (doubtful[1] == point and not doubtful[0].endswith("000"))
