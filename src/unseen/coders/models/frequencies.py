"""How a row of weights becomes whole-number frequencies, the same on every processor.

Only IEEE addition, multiplication and division in float64 are used, in a fixed order. Stored
streams depend on every detail here.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.coders.channel import Channel, narrow, uses_every_point
from unseen.coders.labels import MAX_ROW
from unseen.coders.state import State
from unseen.core import InputError
from unseen.kernels import bits, vectors
from unseen.kernels.compile import inline
from unseen.kernels.folds import fold_sum

#: A contiguous array of float32 or float64.
Weights: TypeAlias = NDArray[Any]

TOTAL_BITS = 32
#: A row's frequencies add up to a little less than this. Only a stack uses the rest.
TOTAL = 1 << TOTAL_BITS
LANES = 16
_LOOK_AHEAD = 1024

# Adding this to a smaller float rounds it to a whole number.
_ROUNDER = 2.0**52
# Outside these sums the scale would overflow or lose its precision.
_LEAST_SUM, _MOST_SUM = 1e-290, 1e290
FLOAT_TYPES = frozenset(map(np.dtype, (np.float32, np.float64)))


@inline
def frequency(weight: Any, scale: float) -> Any:
    """Return ``round(weight * scale) + 1`` as a float, for a float64 or a vector of them."""
    return (weight * scale + _ROUNDER) - (_ROUNDER - 1)


@inline
def load_weights(weights: Weights, index: int) -> vectors.Vector:
    return vectors.convert(vectors.load(weights, index, LANES), np.float64)


@inline
def row_scale(weights: Weights, first: int, size: int) -> float:
    """Return the scale for the `size` weights from `first` on, or 0 if they are not valid."""
    sums = lowest = vectors.splat(0, np.float64, LANES)
    tail = first + size - size % LANES
    for index in range(first, tail, LANES):
        # The rows that follow arrive while this one is searched.
        bits.prefetch(weights, index + _LOOK_AHEAD)
        bits.prefetch(weights, index + _LOOK_AHEAD + LANES // 2)
        loaded = load_weights(weights, index)
        sums += loaded
        lowest = vectors.minimum(lowest, loaded)
    total, any_negative = 0.0, False
    if tail > first:
        total, any_negative = fold_sum(sums), vectors.mask_bits(lowest < 0) != 0
    for index in range(tail, first + size):
        total += weights[index]
        any_negative |= weights[index] < 0
    if any_negative or size > MAX_ROW or not _LEAST_SUM < total < _MOST_SUM:
        return 0.0
    # `frequency` adds at most 1.5 to each, and the sum itself is rounded.
    return (TOTAL - size - size // 2 - 2) / total


@inline
def narrow_in_row(channel: Channel, start: int, size: int, is_last: bool) -> None:
    """Take a symbol's interval. If every point needs an owner, the last symbol gets the rest."""
    narrow(channel, start, TOTAL - start if uses_every_point(channel) and is_last else size, TOTAL)


def as_floats(values: Any, name: str) -> Weights:
    """Return an array that kernels can read and check, if possible in place."""
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "fiubO":
            raise TypeError(f"found {array.dtype}")
        return np.asarray(array, array.dtype if array.dtype in FLOAT_TYPES else np.float64, "C")
    except (TypeError, ValueError, OverflowError, RuntimeError) as error:  # the last is PyTorch's
        raise InputError(f"{name} must be real numbers: {error}") from None


def next_row(state: State) -> Weights:
    """Return a state's probabilities, in a form that is safe to pass to a kernel."""
    row = as_floats(state.probabilities(), "Probabilities")
    if row.shape != (state.alphabet_size,):
        raise InputError(f"{type(state).__name__} must give one probability for each symbol.")
    return row


def check_row_size(size: int) -> int:
    if not 1 <= size <= MAX_ROW:
        raise InputError(f"A row must hold 1 to {MAX_ROW:,} probabilities, not {size:,}.")
    return size


def invalid_row(row: Weights, place: str = "") -> InputError:
    """Say why `row_scale` refused a row. `place` reads like " in row 3"."""
    valid = np.isfinite(row) & (row >= 0)
    if not valid.all():
        symbol = int(valid.argmin())
        return InputError(
            f"The probability of symbol {symbol}{place} is {row[symbol]:g}. Probabilities must be "
            "finite and not negative; if these are logits, apply softmax first."
        )
    problem = "too large" if row.max() > 1 else "all 0, or too near it"
    return InputError(f"The probabilities{place} are {problem}. Make them add up to about 1.")
