"""Match models: find where the latest bytes came before, and expect what followed them there.

One looks for short matches, which are recent, and one for long matches, which are surer. A match
outlives a few wrong bytes, since copies in logs and programs often differ in a field or two.

A search would wait for memory twice: for the index, and for the bytes that it points to. So it is
spread over two bytes, and each stage prefetches for the next.
"""

from typing import NamedTuple

import numpy as np

from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.kernels.records import Record
from unseen.predictors.mixer.hashing import join, scramble
from unseen.predictors.mixer.layout import Int32s
from unseen.predictors.mixer.window import Window, agreement, byte_at, prefetch_before

SHORT, LONG = 0, 1
NO_BYTE = -1
MOST_LENGTH = 4095

# How many bytes each model hashes. A match is checked a byte later, so it is longer by one.
_SHORT_BYTES, _LONG_BYTES = 4, 16
_MOST_MISSES = 8
# More right bytes in a row than this make up for all misses.
_FORGIVING_LENGTH = 16

_MISS_GRADES = 3
GRADES = (MOST_LENGTH.bit_length() + 1) * _MISS_GRADES
#: The grade of a match that is already known to be wrong about this byte.
FAILED = GRADES
_VOTES = 3

_MATCH = np.dtype(
    [
        ("expected", np.int64),  # or NO_BYTE, where there is no match
        ("position", np.int64),  # of the expected byte
        ("length", np.int64),  # right bytes since the last miss
        ("misses", np.int64),
        ("entry", np.int64),  # of the index, for the latest bytes
        ("candidate", np.int64),  # what that entry held, or 0
    ]
)


class Matches(NamedTuple):
    #: By hash, the position that last followed those bytes. The two models share it.
    positions: Int32s
    found: Record


def new_matches(entries: int) -> Matches:
    """Make the models, with an index whose number of `entries` is a power of two."""
    found = np.zeros(2, _MATCH)
    found["expected"] = NO_BYTE
    return Matches(np.zeros(entries, np.int32), found)


@inline
def advance(matches: Matches, window: Window, byte: int) -> None:
    """Follow or replace each match, now that `byte` has joined the window, and start a search."""
    head = window.head[0]
    for model in (SHORT, LONG):
        match = matches.found[np.uint64(model)]
        alive = _follow(match, byte)
        alive |= _take_candidate(match, window, _LONG_BYTES if model == LONG else _SHORT_BYTES)
        match.expected = byte_at(window, match.position) if alive else NO_BYTE
        short_key = head.recent & ((1 << (8 * _SHORT_BYTES)) - 1)
        key = join(head.older, head.recent) if model == LONG else short_key
        match.entry = (scramble(key) >> 40) & (len(matches.positions) - 1)
        bits.prefetch(matches.positions, match.entry)


@inline
def look_up(matches: Matches, window: Window) -> None:
    """Take each search through its second stage, which is to read the index."""
    for model in (SHORT, LONG):
        match = matches.found[np.uint64(model)]
        match.candidate = matches.positions[np.uint64(match.entry)]
        matches.positions[np.uint64(match.entry)] = window.head[0].position & window.mask
        prefetch_before(window, match.candidate + 1)


@inline
def grade(match: Record) -> int:
    """Sum up a match's length and misses as a number below `GRADES`."""
    length_bits = 64 - bits.leading_zeros(match.length)
    return length_bits * _MISS_GRADES + min(match.misses, _MISS_GRADES - 1)


@inline
def vote(expected: int, node: int) -> int:
    """Return 1 plus the answer that the expected byte gives at `node`, or 0 for `NO_BYTE`."""
    return int(expected != NO_BYTE) + int(expected >= node)


@inline
def selector(own_grade: int, own_vote: int, other_vote: int) -> int:
    """Combine what both matches say into a number below 256."""
    return (2 * own_grade + own_vote if own_vote else 0) * _VOTES + other_vote


@inline
def _follow(match: Record, byte: int) -> bool:
    """Move a match past `byte`, and return whether it is still worth following."""
    match.position += 1
    if match.expected == byte:
        match.length = min(match.length + 1, MOST_LENGTH)
        if match.length > _FORGIVING_LENGTH:
            match.misses = 0
        return True
    match.length = 0
    match.misses += 1
    return bool(match.expected != NO_BYTE and match.misses <= _MOST_MISSES)


@inline
def _take_candidate(match: Record, window: Window, hashed_bytes: int) -> bool:
    """Replace a match that is too short by its candidate, if that is long enough."""
    if not match.candidate or match.length > hashed_bytes:
        return False
    length = agreement(window, match.candidate + 1, window.head[0].position)
    if length > hashed_bytes:
        match.position, match.length, match.misses = match.candidate + 1, length, 0
    return length > hashed_bytes
