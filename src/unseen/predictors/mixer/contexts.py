"""The contexts: sixteen views of the past, each of which predicts the next byte by itself.

Text and binary data need different views. The mode follows the share of recent bytes that text
does not have, so it changes within a file, as it must in an archive or a program.
"""

from typing import NamedTuple

import numpy as np

from unseen.core import Ints
from unseen.kernels import bits, lanes, vectors
from unseen.kernels.compile import inline
from unseen.kernels.memory import aligned_zeros
from unseen.kernels.records import Record
from unseen.kernels.vectors import Vector
from unseen.predictors.mixer import stride, text
from unseen.predictors.mixer.hashing import join, scramble
from unseen.predictors.mixer.layout import LANE_NUMBERS, LANES, Int32s
from unseen.predictors.mixer.matches import LONG, NO_BYTE, SHORT, Matches
from unseen.predictors.mixer.window import Window, byte_at

TEXT, BINARY = 0, 1
#: So many lanes come first whose context is just the last few bytes.
ORDER_LANES = 6

# Controls other than white space and escape, and 255.
_NOT_TEXT = np.isin(np.arange(256), [*range(9), *range(14, 27), 255]).astype(np.uint8)
# Their share is in units of 2^-16, and averaged over about 2^8 bytes.
_SHARE_BITS, _AVERAGING_BITS = 16, 8
_BINARY_SHARE = (1 << _SHARE_BITS) // 32
_LAST_COLUMN = 100

_SITUATION = np.dtype(
    [
        ("binary_share", np.int64),
        ("mode", np.int64),
        ("guess", np.int64),  # at the next byte
        # Two numbers below 256, for choosing weights by.
        ("setting", np.int64),
        ("layout", np.int64),
    ]
)


class Contexts(NamedTuple):
    #: One for each lane, for the next byte.
    hashes: Ints
    situation: Record
    #: The last two bytes that followed each byte, and each pair of bytes.
    after_byte: Int32s
    after_pair: Int32s
    text: text.Text
    stride: stride.Stride


def new_contexts() -> Contexts:
    return Contexts(
        aligned_zeros(LANES, np.int64),
        np.zeros(1, _SITUATION),
        np.zeros(1 << 8, np.int32),
        np.zeros(1 << 16, np.int32),
        text.new_text(),
        stride.new_stride(),
    )


@inline
def advance(contexts: Contexts, window: Window, matches: Matches) -> Vector:
    """Take in the window's latest byte, and return the hashes for the next."""
    head, situation = window.head[0], contexts.situation[0]
    byte, before = head.recent & 0xFF, head.recent >> 8
    _remember(contexts.after_byte, before & 0xFF, byte)
    _remember(contexts.after_pair, before & 0xFFFF, byte)
    situation.guess = _guess(contexts, matches, head.recent)
    share = np.int64(_NOT_TEXT[np.uint64(byte)]) << _SHARE_BITS
    situation.binary_share += (share - situation.binary_share) >> _AVERAGING_BITS
    if situation.binary_share > _BINARY_SHARE:
        situation.mode = BINARY
        stride.observe(contexts.stride, head.position, byte)
        views = _binary_views(contexts, window)
    else:
        situation.mode = TEXT
        text.observe(contexts.text, head.position, byte)
        views = _text_views(contexts, window, matches)
    hashes = scramble(join(lanes.from_scalars(LANE_NUMBERS, np.int64), views))
    vectors.store(contexts.hashes, 0, hashes)
    return hashes


@inline
def _remember(followers: Int32s, context: int, byte: int) -> None:
    followers[np.uint64(context)] = ((followers[np.uint64(context)] << 8) & 0xFFFF) | byte


@inline
def _guess(contexts: Contexts, matches: Matches, recent: int) -> int:
    """Return what a match expects, or else what last followed the latest pair of bytes."""
    long, short = matches.found[LONG].expected, matches.found[SHORT].expected
    matched = long if long != NO_BYTE else short
    follower = contexts.after_pair[np.uint64(recent & 0xFFFF)] & 0xFF
    return matched if matched != NO_BYTE else follower


@inline
def _text_views(contexts: Contexts, window: Window, matches: Matches) -> Vector:
    head, reading, situation = window.head[0], contexts.text.reading[0], contexts.situation[0]
    recent, byte = head.recent, head.recent & 0xFF
    column = head.position - reading.line_start
    place_above = reading.last_line_start + column
    above = byte_at(window, place_above) if place_above < reading.line_start else 0
    situation.layout = min(column, _LAST_COLUMN)
    situation.setting = reading.classes & 0xFF
    token = reading.word ^ (byte << 8)  # the word so far or, between words, the latest byte
    word_pair = join(reading.last_word, token)
    views = (
        *_orders(recent),
        reading.word,
        word_pair,
        join(reading.word_before, word_pair),
        join(reading.classes & 0xFFF, token),  # and the last three classes
        join(reading.punctuation & 0xFF_FFFF, token),  # and the last three marks
        join(contexts.text.openers[np.uint64(reading.depth)], token),
        reading.classes & 0xFF_FFFF_FFFF,  # the last ten
        (situation.layout << 16) | (above << 8) | (reading.classes & 0xF),
        (contexts.after_pair[np.uint64(recent & 0xFFFF)] << 8) | byte,
        join(matches.found[SHORT].expected, matches.found[LONG].expected),
    )
    return lanes.from_scalars(views, np.int64)


@inline
def _binary_views(contexts: Contexts, window: Window) -> Vector:
    head, situation = window.head[0], contexts.situation[0]
    position, recent, byte = head.position, head.recent, head.recent & 0xFF
    length = contexts.stride.leader[0]
    column = position - length * bits.unsigned_divide(position, length)
    above = byte_at(window, position - length)
    situation.layout = above
    situation.setting = (recent >> 8) & 0xFF
    views = (
        *_orders(recent),
        # With gaps, which skip the operands of instructions and the low bytes of numbers.
        recent & 0xFF00,
        recent & 0xFF_FF00,
        recent & 0xFFFF_0000,
        recent & 0xFF_00FF,
        ((position & 7) << 16) | ((recent >> 48) & 0xFF00) | byte,  # for tables of 8-byte words
        (length << 24) | (column << 8) | byte,
        (length << 16) | (above << 8) | byte_at(window, position - 2 * length),
        (above << 16) | (byte_at(window, position - length + 1) << 8) | byte,
        (contexts.after_byte[np.uint64(byte)] << 8) | byte,
        (situation.guess << 8) | byte,
    )
    return lanes.from_scalars(views, np.int64)


@inline
def _orders(recent: int) -> tuple[int, ...]:
    """Return the last 0, 1, 2, 3, 4 and 6 bytes."""
    shorter = 0, recent & 0xFF, recent & 0xFFFF, recent & 0xFF_FFFF
    return (*shorter, recent & 0xFFFF_FFFF, recent & 0xFFFF_FFFF_FFFF)
