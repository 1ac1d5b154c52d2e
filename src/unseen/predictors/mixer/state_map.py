"""What each bit history has turned out to mean.

For each mode, depth, lane and state, a cell holds the probability that a 1 follows. It starts at
the history's KT estimate, and then follows the bits that really came. So the data decide how far
to trust "three zeros in a row" in a context of six bytes, and how far in a context of one.
"""

from typing import NamedTuple

import numpy as np

from unseen.kernels import lanes, vectors
from unseen.kernels.compile import inline
from unseen.kernels.memory import aligned_zeros
from unseen.kernels.vectors import Vector
from unseen.predictors.mixer.layout import (
    LANE_NUMBERS,
    LANES,
    MODES,
    MOST_STEPS,
    Int32s,
)
from unseen.predictors.mixer.logistic import CERTAIN, stretch
from unseen.predictors.mixer.states import HISTORIES, NEXT_STATE, STATES

# Each of the first steps of a byte has cells of its own; later ones share the last.
_DEPTHS = 3
# Reading a cell for each lane is slow, so a cell also holds the states that follow a 0 and a 1,
# a byte each, above its probability.
_NEXT_STATES_SHIFT = 16
_PROBABILITY_MASK = CERTAIN - 1
# A probability moves 1/256 of the way to each bit.
_RATE_BITS = 8
# Lanes lie a cache line more than a table apart, or their commonest states would evict each other.
_LANE_CELLS = STATES + 16


class StateMap(NamedTuple):
    cells: Int32s
    #: For each step of the byte, which cells were read, and what they held.
    addresses: Int32s
    held: Int32s


def new_state_map() -> StateMap:
    zeros, ones, _ = np.array(HISTORIES, np.int64).T
    kt = CERTAIN * (2 * ones + 1) // (2 * (zeros + ones) + 2)
    next_states = NEXT_STATE[:, 0] | (NEXT_STATE[:, 1] << 8)
    cells = aligned_zeros(MODES * _DEPTHS * LANES * _LANE_CELLS, np.int32)
    cells.reshape(-1, _LANE_CELLS)[:, : len(kt)] = (next_states << _NEXT_STATES_SHIFT) | kt
    return StateMap(cells, *(aligned_zeros(MOST_STEPS * LANES, np.int32) for _ in range(2)))


@inline
def estimate(state_map: StateMap, step: int, mode: int, states: Vector) -> Vector:
    """Return each lane's log-odds of a 1. A lane with an empty history says nothing."""
    first = (mode * _DEPTHS + min(step, _DEPTHS - 1)) * LANES
    addresses = (first + lanes.from_scalars(LANE_NUMBERS, np.int32)) * _LANE_CELLS + states
    held = lanes.gather(state_map.cells, addresses)
    vectors.store(state_map.addresses, step * LANES, addresses)
    vectors.store(state_map.held, step * LANES, held)
    return vectors.where(states == 0, 0, stretch(held & _PROBABILITY_MASK))


@inline
def learn(state_map: StateMap, step: int, bit: int, dither: int) -> None:
    """Move the cells toward `bit`. Rounding by `dither`, below 256, lets small steps add up."""
    held = vectors.load(state_map.held, step * LANES, LANES)
    target = CERTAIN - 1 if bit else 1
    moved = held + ((target + dither - (held & _PROBABILITY_MASK)) >> _RATE_BITS)
    lanes.scatter(state_map.cells, vectors.load(state_map.addresses, step * LANES, LANES), moved)


@inline
def next_states(state_map: StateMap, step: int, bit: int) -> Vector:
    """Return the states that follow, in the low byte of each lane."""
    return vectors.load(state_map.held, step * LANES, LANES) >> (_NEXT_STATES_SHIFT + 8 * bit)
