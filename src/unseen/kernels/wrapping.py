"""Arithmetic that is meant to overflow.

Numba lets LLVM assume that a signed sum or product of scalars does not overflow. If one does, the
result may depend on the optimiser, which a stored format cannot allow.
"""

import operator
from typing import Any

from numba import types
from numba.extending import intrinsic

from unseen.kernels.vectors import VectorType

#: 2^64 over the golden ratio, as a signed word: odd, with no pattern in its bits.
GOLDEN = 0x9E3779B97F4A7C15 - 2**64


@intrinsic
def multiply(typing_context: Any, words: Any, factor: Any) -> Any:
    """Multiply an int64, or each lane of a vector of them, by a scalar, modulo 2^64."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        if isinstance(words, VectorType):
            return context.get_function(operator.mul, signature)(builder, args)
        return builder.mul(*args)

    result = words if isinstance(words, VectorType) else types.int64
    return result(result, types.int64), emit


@intrinsic
def add(typing_context: Any, left: Any, right: Any) -> Any:
    """Add two int64s modulo 2^64."""
    return types.int64(types.int64, types.int64), lambda _, builder, __, args: builder.add(*args)


@intrinsic
def subtract(typing_context: Any, left: Any, right: Any) -> Any:
    """Subtract two int64s modulo 2^64."""
    return types.int64(types.int64, types.int64), lambda _, builder, __, args: builder.sub(*args)
