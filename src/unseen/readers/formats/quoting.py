"""Rewrite the quotes that people and R write as those of RFC 4180, which parsers agree on."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

#: A character that no table holds, as the separator of a file with one column.
NO_SEPARATOR = "\x1f"

_QUOTE = ord('"')
_BLANKS = re.compile(rb"[ \t]+")


class _Grammar(NamedTuple):
    #: Any number of rows that need no change.
    regular_rows: re.Pattern[bytes]
    #: A field of any spelling that we read, and what ends it.
    field: re.Pattern[bytes]
    #: A quoted field that the text ends in.
    open_field: re.Pattern[bytes]


def with_regular_quotes(text: bytes, separator: str, *, is_last: bool) -> tuple[bytes, bytes]:
    r"""Rewrite whole lines, up to the first row whose quote does not close. Return the rest too.

    >>> with_regular_quotes(b'5" pipe, "a \\"b\\" c"\n"open,1\n', ",", is_last=True)
    (b'"5"" pipe","a ""b"" c"\n', b'"open,1\n')
    """
    done, rest = (text, b"") if _are_regular(text, separator) else _mend(text, separator, is_last)
    return _with_single_spaces(done) if separator == " " else done, rest


def has_lone_quotes(text: bytes, separator: str) -> bool:
    """Whether a field starts with a quote that is only a character, as in a list of tokens."""
    fields = _grammar(separator).field.finditer(text) if b'"' in text else ()
    return any((field["plain"] or b"").startswith(b'"') for field in fields)


def _are_regular(text: bytes, separator: str) -> bool:
    """Tell at a glance, as can be done for most files, that quotes only stand around fields."""
    if b'"' not in text:
        return True
    data = np.frombuffer(text, np.uint8)
    quotes = np.flatnonzero(data == _QUOTE)
    is_edge = np.zeros(256, bool)
    is_edge[list(f'{separator}"\r\n'.encode())] = True
    opening, closing = quotes[::2], quotes[1::2]
    if len(quotes) % 2 or not (is_edge[data[opening - 1]] & is_edge[data[closing + 1]]).all():
        return False
    if separator not in ("\t", NO_SEPARATOR):
        return separator != " " or b'\\"' not in text
    # Here two lone quotes on different lines must not pass for a pair.
    return not (np.searchsorted(quotes, np.flatnonzero(data == ord("\n"))) % 2).any()


@cache
def _grammar(separator: str) -> _Grammar:
    gap = r" \t" if separator == " " else re.escape(separator)
    pad = "" if separator == " " else " *+"
    inside, plain = r'(?:[^"]++|"")*+', rf'(?!{pad}")[^{gap}\r\n]*+'
    # Lists of tokens are written without quoting, so there a quote may be a character.
    if separator == "\t":
        inside = r'(?:(?:[^"\t]++|"")*+|(?:[^"\r\n]++|"")*+)'
    elif separator == NO_SEPARATOR:
        inside = rf"(?![\r\n]){inside}"
    elif separator == " ":  # as R writes: a space may well follow an escaped quote
        inside += r"(?<!\\)"
    if separator in ("\t", NO_SEPARATOR):
        plain = rf"[^{gap}\r\n]*+"
    regular = rf'(?:"{inside}"|[^"{gap}\r\n]*+)'
    escaped = r'(?:[^"\\\r\n]++|\\.)*+'
    quoted = rf'{pad}"(?:(?P<doubled>{inside})|(?P<escaped>{escaped}))"{pad}'
    patterns = (
        rf"(?:{regular}(?:[{gap}]{regular})*+[\r\n])*+",
        rf"(?:{quoted}|(?P<plain>{plain}))(?P<end>[{gap}\r\n])",
        rf'{pad}"{inside}\Z',
    )
    return _Grammar(*(re.compile(pattern.encode()) for pattern in patterns))


def _mend(text: bytes, separator: str, is_last: bool) -> tuple[bytes, bytes]:
    grammar = _grammar(separator)
    done: list[bytes] = []
    start = 0
    while regular := grammar.regular_rows.match(text, start):
        done.append(regular[0])
        start = place = regular.end()
        row: list[bytes] = []
        while not row or row[-1] not in b"\r\n":
            field = grammar.field.match(text, place)
            if not field or (not is_last and grammar.open_field.match(text, place)):
                return b"".join(done), text[start:]
            row += [_regular_field(field), field["end"]]
            place = field.end()
        done += row
        start = place
    raise AssertionError("no rows at all are regular rows too")


def _regular_field(field: re.Match[bytes]) -> bytes:
    if field["doubled"] is not None:
        return b'"%b"' % field["doubled"]
    value = field["plain"] if field["escaped"] is None else field["escaped"].replace(b'\\"', b'"')
    is_bare = field["escaped"] is None and b'"' not in value
    return value if is_bare else b'"%b"' % value.replace(b'"', b'""')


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
