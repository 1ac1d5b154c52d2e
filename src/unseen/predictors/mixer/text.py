"""Follows the structure of text: its words, punctuation, brackets and lines."""

from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

import numpy as np

from unseen.core import Ints
from unseen.kernels.compile import inline
from unseen.kernels.records import Record
from unseen.predictors.mixer.hashing import join

# A byte's class is its place in this list. Bytes above 127 are taken for letters, as in UTF-8 they
# mostly are. Of the rest, those below 32 are controls, and the others share the last class.
_MEMBERS = (
    *(ascii_lowercase, ascii_uppercase, digits, " ", "\n", "([{<", ")]}>"),
    *(".?!", ",;", "\"'", "_-", "=:", "/"),
)
_LOWER, _UPPER, _DIGIT, _SPACE, _LINE_END, _OPENING, _CLOSING = range(7)
_CONTROL, _OTHER = len(_MEMBERS), len(_MEMBERS) + 1
_CLASS_BITS = 4
_CLASS_MASK = (1 << _CLASS_BITS) - 1
_LOWER_CASE_BIT = 0x20
# Depth wraps around here, so brackets that never close do no harm.
_DEPTHS = 256


def _class_table() -> list[int]:
    named = {ord(member): number for number, members in enumerate(_MEMBERS) for member in members}
    unnamed = [_CONTROL] * 32 + [_OTHER] * 96 + [_LOWER] * 128
    return [named.get(byte, number) for byte, number in enumerate(unnamed)]


_CLASSES = np.array(_class_table(), np.uint8)

_READING = np.dtype(
    [
        ("word", np.int64),  # a hash of its letters so far, whatever their case; 0 between words
        ("last_word", np.int64),
        ("word_before", np.int64),
        ("punctuation", np.int64),  # the latest bytes that are no letter, digit or space
        ("classes", np.int64),  # the latest classes, with each run counted once
        ("depth", np.int64),  # of open brackets
        ("line_start", np.int64),
        ("last_line_start", np.int64),
    ]
)


class Text(NamedTuple):
    reading: Record
    #: For each depth, a hash of the open bracket and the word before it.
    openers: Ints


def new_text() -> Text:
    return Text(np.zeros(1, _READING), np.zeros(_DEPTHS, np.int64))


@inline
def observe(text: Text, position: int, byte: int) -> None:
    """Take in `byte`, after which the next will stand at `position`."""
    reading = text.reading[0]
    byte_class = _CLASSES[np.uint64(byte)]
    if byte_class != (reading.classes & _CLASS_MASK):
        reading.classes = (reading.classes << _CLASS_BITS) | byte_class
    if byte_class <= _UPPER:
        reading.word = join(reading.word, byte | _LOWER_CASE_BIT)
        return
    if reading.word:
        reading.word, reading.last_word, reading.word_before = 0, reading.word, reading.last_word
    if byte_class > _SPACE:
        reading.punctuation = (reading.punctuation << 8) | byte
    if byte_class == _LINE_END:
        reading.line_start, reading.last_line_start = position, reading.line_start
    elif byte_class == _OPENING:
        reading.depth = (reading.depth + 1) & (_DEPTHS - 1)
        text.openers[reading.depth] = join(reading.last_word, byte)
    elif byte_class == _CLOSING:
        reading.depth = (reading.depth - 1) & (_DEPTHS - 1)
