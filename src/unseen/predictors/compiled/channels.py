"""The channel that samples, and decisions whose weights are real numbers."""

from typing import NamedTuple

import numpy as np

from unseen.coders import Channel, code_bit, code_uniform, decoding, narrow, peek, score, scoring
from unseen.kernels import bits, wrapping
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements
from unseen.kernels.records import Record

RANDOM_STATE = np.dtype([("counter", np.int64), ("refused", np.int64)])

# A coder sees a real probability rounded to one part in this many.
_BIT_TOTAL = 1 << 32
# `code_uniform` is exactly uniform on fewer values than this, and on its multiples.
_UNIFORM_BLOCK = 1 << 32

# The constants of the SplitMix64 generator, as signed words.
_FIRST_MIXER = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_MIXER = 0x94D049BB133111EB - 2**64


class SamplingChannel(NamedTuple):
    """Takes each decision at random."""

    state: Record


@inline
def choose_bit(channel: Channel, bit: int, weight_of_zero: float, weight_of_one: float) -> int:
    """Code a bit whose outcomes have these positive weights. Only a coder rounds them."""
    total = weight_of_zero + weight_of_one
    if scoring(channel):
        score(channel, (weight_of_one if bit else weight_of_zero) / total)
        return bit
    share = int(weight_of_one / total * _BIT_TOTAL)
    return code_bit(channel, bit, min(max(share, 1), _BIT_TOTAL - 1), _BIT_TOTAL)


@inline
def choose_uniform(channel: Channel, value: int, largest: int) -> int:
    """Code one of ``0..largest``, all equally likely however many they are."""
    last_block = largest & -_UNIFORM_BLOCK
    first = 0
    if last_block:
        rest = largest - last_block + 1
        if choose_bit(channel, int(value >= last_block), float(last_block), float(rest)):
            first = last_block
        else:
            largest = last_block - 1
    return first + code_uniform(channel, value - first, largest - first)


@implements(decoding, SamplingChannel)
def _is_decoding(sampler: SamplingChannel) -> bool:
    return True


@implements(narrow, SamplingChannel)
def _forget_interval(sampler: SamplingChannel, start: int, size: int, total: int) -> None:
    pass


@implements(peek, SamplingChannel)
def _random_point(sampler: SamplingChannel, total: int) -> int:
    sampler.state.counter = word = wrapping.add(sampler.state.counter, wrapping.GOLDEN)
    word = wrapping.multiply(word ^ bits.shift_right(word, 30), _FIRST_MIXER)
    word = wrapping.multiply(word ^ bits.shift_right(word, 27), _SECOND_MIXER)
    return bits.multiply_high(word ^ bits.shift_right(word, 31), total)
