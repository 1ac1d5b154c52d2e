"""Parse the lines of one section of an ARPA file."""

from typing import NamedTuple

import numpy as np

from unseen.core import Bytes, Floats, Ints
from unseen.counting import Tokens, make_tokenizer
from unseen.kernels.bits import integer_at, load_word, unsigned_less
from unseen.kernels.compile import inline, kernel

_NEWLINE, _PLUS, _MINUS, _POINT, _ZERO, _E = b"\n+-.0e"
_LOWER_CASE = 0x20
_INF = int.from_bytes(b"inf", "little")
# Powers of ten beyond these make 0 or infinity of any number.
_MOST_POWER = 308
_POWERS = 10.0 ** np.arange(-_MOST_POWER, _MOST_POWER + 1)
# More digits than this would overflow a word, and no model is as precise.
_MOST_DIGITS = 10**17


class Lines(NamedTuple):
    """The n-grams of some lines."""

    #: The words of all, one n-gram after another.
    words: Tokens
    log_probabilities: Floats
    backoffs: Floats
    #: The line of each, from 0.
    lines: Ints
    #: How many lines there were, blank ones too.
    line_count: int


class BadLineError(Exception):
    """Its arguments are the line, from 0, and what is wrong with it."""


def parse_lines(data: bytes, order: int) -> Lines:
    """Parse whole lines of n-grams."""
    text, fields = make_tokenizer("fields").cut(data)
    most = len(fields) // (order + 1) + 1
    words, logs = np.empty((most * order, 2), np.int64), np.empty((2, most))
    lines = np.empty(most, np.int64)
    size, count, is_whole = _parse(text, fields, order, words, logs, lines)
    if not is_whole:
        found = data.split(b"\n")[count].decode(errors="replace").strip()
        raise BadLineError(
            count,
            f"expected a log probability, {order} word{'s' * (order > 1)} and perhaps a back-off "
            f"weight, but found {found[:80]!r}",
        )
    tokens = Tokens.cut(text, words[: size * order])
    return Lines(tokens, logs[0, :size], logs[1, :size], lines[:size], count)


@kernel
def _parse(
    text: Bytes, fields: Ints, order: int, words: Ints, logs: Floats, lines: Ints
) -> tuple[int, int, bool]:
    """Return how many n-grams and lines there are before the first bad line, and if none is bad."""
    size = first = 0
    line = _newlines(text, 0, fields[0, 0] if len(fields) else len(text))
    while first < len(fields):
        end, passed = first, 0
        while not passed and end < len(fields):
            end += 1
            gap_end = fields[end, 0] if end < len(fields) else len(text)
            passed = _newlines(text, fields[end - 1, 1], gap_end)
        numbers = end - first - order
        probability = _number(text, fields[first, 0], fields[first, 1])
        backoff = _number(text, fields[end - 1, 0], fields[end - 1, 1]) if numbers == 2 else 0.0
        if not 1 <= numbers <= 2 or np.isnan(probability + backoff):
            return size, line, False
        logs[0, size], logs[1, size], lines[size] = probability, backoff, line
        for word in range(order):
            source, target = np.uint64(first + 1 + word), np.uint64(size * order + word)
            words[target, 0], words[target, 1] = fields[source, 0], fields[source, 1]
        size, first, line = size + 1, end, line + passed
    return size, line, True


@inline
def _newlines(text: Bytes, start: int, stop: int) -> int:
    if stop == start + 1:
        return int(integer_at(text, start) == _NEWLINE)
    found = 0
    for place in range(start, stop):
        found += integer_at(text, place) == _NEWLINE
    return found


@inline
def _number(text: Bytes, start: int, end: int) -> float:
    """Return the value of a field, or NaN if it is no number."""
    sign, first = _sign(text, start)
    digits, dropped, point = _digits(text, first, 0)
    place, power = point, dropped
    if integer_at(text, point) == _POINT:
        digits, dropped, place = _digits(text, point + 1, digits)
        power -= place - point - 1 - dropped
    has_digits = place - first > (place > point)
    if (integer_at(text, place) | _LOWER_CASE) == _E:
        exponent_sign, exponent_start = _sign(text, place + 1)
        exponent, _, place = _digits(text, exponent_start, 0)
        power += exponent_sign * exponent
        has_digits &= place > exponent_start
    if has_digits and place == end:
        return sign * digits * _POWERS[_MOST_POWER + max(-_MOST_POWER, min(power, _MOST_POWER))]
    is_inf = end - first == 3 and ((load_word(text, first) | _LOWER_CASE) & 0xFFFFFF) == _INF
    return -np.inf if is_inf and sign < 0 else np.nan


@inline
def _sign(text: Bytes, place: int) -> tuple[int, int]:
    byte = integer_at(text, place)
    return (-1 if byte == _MINUS else 1), place + ((byte == _MINUS) | (byte == _PLUS))


@inline
def _digits(text: Bytes, place: int, value: int) -> tuple[int, int, int]:
    """Append digits to `value`. Return it, how many were too many to take, and their end."""
    dropped = 0
    while unsigned_less(integer_at(text, place) - _ZERO, 10):
        if value < _MOST_DIGITS:
            value = 10 * value + integer_at(text, place) - _ZERO
        else:
            dropped += 1
        place += 1
    return value, dropped, place
