"""Hashes of 64-bit words. Each serves scalars and vectors alike."""

from typing import Any

from unseen.kernels import wrapping
from unseen.kernels.compile import inline

# About 2^62 times the golden ratio and the square root of 2, whose bits have no pattern.
_OFFSET = 0x678D_DE6E_5FD2_9F05
_SCRAMBLER = 0x5A82_7999_FCEF_3243


@inline
def join(first: Any, second: Any) -> Any:
    """Hash two values into one. Joined in the other order, they give another hash."""
    return scramble(first ^ _OFFSET) ^ second


@inline
def scramble(value: Any) -> Any:
    """Make the high half depend on every bit of `value`."""
    return wrapping.multiply(value ^ ((value >> 32) & 0xFFFF_FFFF), _SCRAMBLER)
