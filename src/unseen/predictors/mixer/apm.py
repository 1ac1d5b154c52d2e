"""A last correction of the mixed forecast: an adaptive probability map.

The mixing errs in a pattern. After a given byte, at a given node and a given confidence, it may be
too bold or too timid. A cell for each such case learns, by gradient descent, what to add to the
log-odds.
"""

from typing import NamedTuple

import numpy as np

from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.kernels.memory import aligned_zeros
from unseen.predictors.mixer.layout import MOST_STEPS, Int32s
from unseen.predictors.mixer.logistic import CERTAIN, MOST_ODDS, ODDS_BITS, squash

# Each band of confidence spans a factor of 4 in the odds. The 16 bands fill a cache line.
_BAND_BITS = ODDS_BITS + 1
_BANDS = ((2 * MOST_ODDS) >> _BAND_BITS) + 1
# Corrections are kept so much finer than log-odds, that adding a whole error is a small step.
_FINE_BITS = 15


class Apm(NamedTuple):
    corrections: Int32s
    #: For each step of the byte: the cell that was read, and the probability that was given.
    cells: Int32s
    given: Int32s


def new_apm() -> Apm:
    lengths = 256 * 256 * _BANDS, MOST_STEPS, MOST_STEPS
    return Apm(*(aligned_zeros(length, np.int32) for length in lengths))


@inline
def prefetch(apm: Apm, last_byte: int, node: int) -> None:
    bits.prefetch(apm.corrections, _first_cell(last_byte, node))


@inline
def refine(apm: Apm, step: int, last_byte: int, node: int, log_odds: int) -> int:
    """Return the probability of a 1."""
    cell = _first_cell(last_byte, node) + ((log_odds + MOST_ODDS) >> _BAND_BITS)
    probability = squash(log_odds + (apm.corrections[np.uint64(cell)] >> _FINE_BITS))
    apm.cells[np.uint64(step)] = cell
    apm.given[np.uint64(step)] = probability
    return probability


@inline
def error(apm: Apm, step: int, bit: int) -> int:
    return bit * CERTAIN - apm.given[np.uint64(step)]


@inline
def learn(apm: Apm, step: int, bit: int) -> None:
    apm.corrections[np.uint64(apm.cells[np.uint64(step)])] += error(apm, step, bit)


@inline
def _first_cell(last_byte: int, node: int) -> int:
    return ((last_byte << 8) | node) * _BANDS
