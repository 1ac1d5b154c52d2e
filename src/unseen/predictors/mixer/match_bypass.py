"""A bypass through long repeats.

Deep inside a match, nearly every byte is the expected one, and mixing sixteen contexts to say so
wastes time. There a single decision comes first: does the match go on? If it does, the contexts are
neither asked nor taught. The bypass is closed at *forks*, the places where a long match has
failed before, because there the contexts know better.
"""

from typing import NamedTuple

import numpy as np

from unseen.coders import Channel, code_bit
from unseen.core import Bytes
from unseen.kernels.compile import inline
from unseen.kernels.records import Record
from unseen.predictors.mixer.hashing import scramble
from unseen.predictors.mixer.matches import GRADES, MOST_LENGTH, grade

_LEAST_LENGTH = 32
# A match that fails after this many bytes marks a fork.
_FORK_LENGTH = 16
# A fork is known by the four bytes before it.
_FORK_MASK = 0xFFFF_FFFF
_FORKS = 1 << 18

# A tally starts as if it had seen 32 bytes go on and an eighth of a byte fail, and counts eighths.
_BYTE_WEIGHT, _FIRST_SUCCESSES, _FIRST_FAILURES = 8, 256, 1
# Past either of these it is halved, to follow change.
_MOST_SUCCESSES, _MOST_FAILURES = 1 << 24, 256
_TALLY = np.dtype([("successes", np.int32), ("failures", np.int32)])


class Bypass(NamedTuple):
    #: By hash, an odd check byte for each fork.
    forks: Bytes
    #: One for each grade of match and expected byte.
    tallies: Record


def new_bypass() -> Bypass:
    return Bypass(np.zeros(_FORKS, np.uint8), np.zeros(GRADES << 8, _TALLY))


@inline
def is_open(bypass: Bypass, match: Record, recent: int) -> bool:
    """Whether the next byte starts with the question of whether the match goes on."""
    if match.length < _LEAST_LENGTH:
        return False
    place, check = _fork(recent)
    return bool(match.length == MOST_LENGTH or bypass.forks[np.uint64(place)] != check)


@inline
def goes_on(bypass: Bypass, match: Record, channel: Channel, symbol: int) -> int:
    """Code whether `symbol` is the expected byte."""
    tally = _tally(bypass, match)
    successes, failures = tally.successes + _FIRST_SUCCESSES, tally.failures + _FIRST_FAILURES
    return code_bit(channel, int(symbol == match.expected), successes, successes + failures)


@inline
def learn(bypass: Bypass, match: Record, recent: int, byte: int, was_open: bool) -> None:
    if match.length >= _FORK_LENGTH and byte != match.expected:
        place, check = _fork(recent)
        bypass.forks[np.uint64(place)] = check
    if was_open:
        tally = _tally(bypass, match)
        if byte == match.expected:
            tally.successes += _BYTE_WEIGHT
        else:
            tally.failures += _BYTE_WEIGHT
        if tally.successes > _MOST_SUCCESSES or tally.failures > _MOST_FAILURES:
            tally.successes >>= 1
            tally.failures >>= 1


@inline
def _fork(recent: int) -> tuple[int, int]:
    mixed = scramble(recent & _FORK_MASK)
    return (mixed >> 32) & (_FORKS - 1), ((mixed >> 56) & 0xFF) | 1


@inline
def _tally(bypass: Bypass, match: Record) -> Record:
    return bypass.tallies[np.uint64((grade(match) << 8) | match.expected)]
