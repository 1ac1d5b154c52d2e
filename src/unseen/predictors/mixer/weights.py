"""The mixing itself: logistic regression on the lanes' log-odds, learnt by gradient descent.

Which lanes to trust depends on the situation. So there are several sets of weights, each with a
row for every value of some selector, and the weights in use are the sum of one row of each set.
A row learns fast while it is new, and then more slowly.
"""

from typing import NamedTuple

import numpy as np

from unseen.kernels import vectors
from unseen.kernels.compile import inline
from unseen.kernels.memory import aligned_zeros
from unseen.kernels.vectors import Vector
from unseen.predictors.mixer.layout import LANES, MODES, MOST_STEPS, Int32s
from unseen.predictors.mixer.logistic import CERTAIN, limited, squash

_SETS = 7
_SELECTOR_VALUES = 256
# Each of the first steps of a byte has rows of its own; later ones share the last.
_DEPTHS = 4
_ROWS = MODES * _SETS * _SELECTOR_VALUES * _DEPTHS

# Weights are kept in units of 2^-20, to take small steps, and used in units of 2^-12, to fit int32.
_KEPT_BITS, _USED_BITS = 20, 12
_FIRST_WEIGHT = (3 << _KEPT_BITS) // LANES

# A weight moves by its input times the pull, which is the error times the rate; each product is
# rounded to this many bits fewer.
_PULL_BITS = 9
_ROUNDING = 1 << (_PULL_BITS - 1)
# A row's rate falls from 344 to 26, a little with every 64 updates.
_UPDATE_BITS = 6
_RATES = (24 + 320 * 8 // (np.arange(1024) + 8)).astype(np.int16)
_MOST_UPDATES = (len(_RATES) << _UPDATE_BITS) - 1


class Weights(NamedTuple):
    rows: Int32s
    #: How often each row has learnt.
    updates: Int32s
    #: For each step of the byte: the rows that were used, the inputs, and the mixed log-odds.
    chosen: Int32s
    inputs: Int32s
    given: Int32s


def new_weights() -> Weights:
    lengths = _ROWS * LANES, _ROWS, MOST_STEPS * _SETS, MOST_STEPS * LANES, MOST_STEPS
    return Weights(*(aligned_zeros(length, np.int32) for length in lengths))


@inline
def mix(weights: Weights, step: int, mode: int, selectors: tuple[int, ...], inputs: Vector) -> int:
    """Return the mixed log-odds. There is one selector, below 256, for each set."""
    summed = vectors.splat(_FIRST_WEIGHT, np.int32, LANES)
    for number in range(_SETS):
        choice = (mode * _SETS + number) * _SELECTOR_VALUES + selectors[number]
        row = choice * _DEPTHS + min(step, _DEPTHS - 1)
        weights.chosen[np.uint64(step * _SETS + number)] = row
        summed += vectors.load(weights.rows, row * LANES, LANES)
    log_odds = limited(vectors.total((summed >> (_KEPT_BITS - _USED_BITS)) * inputs) >> _USED_BITS)
    vectors.store(weights.inputs, step * LANES, inputs)
    weights.given[np.uint64(step)] = log_odds
    return log_odds


@inline
def learn(weights: Weights, step: int, bit: int) -> None:
    error = bit * CERTAIN - squash(weights.given[np.uint64(step)])
    inputs = vectors.load(weights.inputs, step * LANES, LANES)
    for number in range(_SETS):
        row = weights.chosen[np.uint64(step * _SETS + number)]
        updates = weights.updates[np.uint64(row)]
        weights.updates[np.uint64(row)] = min(updates + 1, _MOST_UPDATES)
        pull = (error * _RATES[np.uint64(updates >> _UPDATE_BITS)] + _ROUNDING) >> _PULL_BITS
        old = vectors.load(weights.rows, row * LANES, LANES)
        vectors.store(weights.rows, row * LANES, old + ((inputs * pull + _ROUNDING) >> _PULL_BITS))
