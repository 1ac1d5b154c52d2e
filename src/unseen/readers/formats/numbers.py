"""Numbers as people and programs write them: 5, 5.0, 1e+05, 1,234, 1 234."""

import re
from decimal import Decimal

from unseen.core import MAX_COUNT

# What a cell holds, where it is not a count.
BLANK = -1
MISSING = -2
OTHER_NUMBER = -3
NO_NUMBER = -4

_MISSING_MARKS = {"na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "-", "–", "—", "."}
TRUTHS = {"true": 1, "false": 0}
#: Among them are the codes for cover of Braun-Blanquet's scale that are no numbers.
PRESENCE_MARKS = (
    TRUTHS
    | dict.fromkeys(["t", "yes", "y", "x", "+", "present", "r", "2m", "2a", "2b"], 1)
    | dict.fromkeys(["f", "no", "n", "absent"], 0)
)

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
    value = None if text[0].isalpha() else number_in(text)
    if value is None:
        return NO_NUMBER
    is_count = 0 <= value <= MAX_COUNT and value == int(value)
    return int(value) if is_count and not DOUBTFUL.fullmatch(text) else OTHER_NUMBER


def is_number(text: str) -> bool:
    """Whether a cell holds a number of any kind."""
    return classify(text) not in (BLANK, MISSING, NO_NUMBER)


def marks_presence(text: str) -> bool:
    """Whether a cell is fit for a table of presence and absence."""
    return classify(text) != NO_NUMBER or text.strip().lower() in PRESENCE_MARKS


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


def likely_thousands(text: str, separator: str) -> int | None:
    """Return the count that a doubtful number may well be, in a table with this separator."""
    doubtful = DOUBTFUL.fullmatch(text.strip())
    point = "," if separator == ";" else "."
    if doubtful and (doubtful[1] != point or doubtful[0].endswith("000")):
        return int(doubtful[0].replace(doubtful[1], ""))
    return None
