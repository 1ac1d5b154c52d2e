"""Codes and distributions are two views of one thing: a length l stands for probability 2^-l."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from unseen.coders.labels import MAX_ROW
from unseen.core import Floats, InputError, Ints, as_weights, split_labels

# Real-valued lengths, such as -log2 p, may overshoot a Kraft sum of 1 by rounding.
_KRAFT_TOLERANCE = 1e-9
# Sums of such weights cannot overflow.
_MOST_WEIGHT = 1e290


@dataclass(frozen=True)
class ExpectedLength:
    """A code's mean length and its parts: ``value = entropy + divergence + slack``."""

    value: float
    #: H(P), which no code can beat.
    entropy: float
    #: D(P || Q): the price of a code that implies Q and not P.
    divergence: float
    #: -log K, for the Kraft sum K: the price of bit strings that the code never uses.
    slack: float
    unit: str = "bits"

    def __float__(self) -> float:
        return self.value


def shannon_lengths(probabilities: Any) -> Ints | Floats | dict[Any, float]:
    """Return the lengths ``ceil(-log2 p)``, for which a prefix code always exists.

    Parameters
    ----------
    probabilities : array or mapping
        Weights of the symbols ``0..k-1``, or by label. They are scaled to add up to 1.

    Returns
    -------
    array or dict
        Integers, unless a probability of 0 makes one infinite.

    Examples
    --------
    >>> shannon_lengths({"a": 0.5, "b": 0.3, "c": 0.2})
    {'a': 1, 'b': 2, 'c': 3}
    """
    labels, weights = read_weights(probabilities)
    possible = weights > 0
    # By mantissa and exponent, so that no logarithm is rounded and no quotient underflows.
    mantissas, exponents = np.frexp(weights[possible])
    total_mantissa, total_exponent = math.frexp(math.fsum(weights.data))
    lengths = (total_exponent - exponents + (mantissas < total_mantissa)).astype(np.int64)
    if _exact_kraft_sum(lengths) > 1:  # the total lost a tiny weight to rounding
        lengths += mantissas == total_mantissa
    result = lengths
    if not possible.all():
        result = np.full(len(weights), math.inf, object if labels else np.float64)
        result[possible] = lengths
    return result if labels is None else dict(zip(labels, result.tolist(), strict=True))


def kraft_sum(lengths: Any) -> float:
    """Return the sum of ``2 ** -length``. It is at most 1 for every uniquely decodable code.

    Parameters
    ----------
    lengths : array, mapping or Huffman
        The lengths of the codewords, or the codewords, such as "010". No codeword is infinity.

    Examples
    --------
    >>> kraft_sum([1, 2, 3]), kraft_sum(["0", "1", "01"])
    (0.875, 1.25)
    """
    return math.fsum(np.exp2(-_read_lengths(lengths)[1]).data)


def implied_distribution(lengths: Any) -> Floats | dict[Any, float]:
    """Return ``2 ** -length / K``: the distribution that a code suits best.

    Parameters
    ----------
    lengths : array, mapping or Huffman
        The lengths of the codewords, or the codewords, such as "010". No codeword is infinity.

    Returns
    -------
    array or dict

    Examples
    --------
    >>> implied_distribution([1, 3, 3]).round(3)
    array([0.667, 0.167, 0.167])
    """
    labels, array = _read_lengths(lengths)
    probabilities = np.exp2(-array + _slack(array))
    return (
        probabilities if labels is None else dict(zip(labels, probabilities.tolist(), strict=True))
    )


def expected_length(probabilities: Any, lengths: Any) -> ExpectedLength:
    """Split a code's mean length under P: ``E[L] = H(P) + D(P || Q) - log K``.

    Parameters
    ----------
    probabilities : array or mapping
        Weights of the symbols ``0..k-1``, or by label. They are scaled to add up to 1.
    lengths : array, mapping or Huffman
        The lengths of the codewords, or the codewords, such as "010". No codeword is infinity.

    Returns
    -------
    ExpectedLength
        The ``value``, and its ``entropy``, ``divergence`` and ``slack``, in bits.

    Examples
    --------
    >>> expected_length([0.5, 0.5], [2, 2])
    ExpectedLength(value=2.0, entropy=1.0, divergence=0.0, slack=1.0, unit='bits')
    """
    labels, weights = read_weights(probabilities)
    code_labels, all_lengths = _read_lengths(lengths)
    slack = _slack(all_lengths)
    if slack < -_KRAFT_TOLERANCE:
        raise InputError(
            f"The Kraft sum of these lengths is {2**-slack:g}. "
            "No uniquely decodable code has one above 1."
        )
    p = weights / weights.sum()
    own_lengths = _align(all_lengths, code_labels, labels, len(p))[p > 0]
    p = p[p > 0]
    value, entropy = float(p @ own_lengths), float(p @ -np.log2(p)) + 0.0
    divergence = float(p @ (np.log2(p) + own_lengths - slack))
    return ExpectedLength(value, entropy, max(0.0, divergence), max(0.0, slack))


def read_weights(weights: Any) -> tuple[list[Any] | None, Floats]:
    """Return the labels, if any, and the weights, checked but not rounded by any scaling."""
    labels, values = split_labels(weights)
    array = as_weights(values, labels=labels)
    if len(array) > MAX_ROW:
        raise InputError(f"A code can have up to {MAX_ROW:,} symbols, not {len(array):,}.")
    if array.max() >= _MOST_WEIGHT:
        raise InputError(f"Weights must be below {_MOST_WEIGHT:g}. Divide them by the largest.")
    return labels, array


def _slack(lengths: Floats) -> float:
    """Return -log K, without underflow however long the codewords are."""
    shortest = float(lengths.min())
    return shortest - math.log2(np.exp2(shortest - lengths).sum())


def _exact_kraft_sum(lengths: Ints) -> float | Fraction:
    counts = enumerate(np.bincount(lengths).tolist())
    return sum(Fraction(count, 2**length) for length, count in counts if count)


def _align(lengths: Floats, own: list[Any] | None, wanted: list[Any] | None, size: int) -> Floats:
    """Put lengths in the order of the `wanted` labels. None stands for 0, 1, 2 and so on."""
    if own is None and wanted is None:
        if len(lengths) != size:
            raise InputError(f"There are {size:,} probabilities and {len(lengths):,} lengths.")
        return lengths
    by_label = dict(zip(own or range(len(lengths)), lengths.tolist(), strict=True))
    if by_label.keys().isdisjoint(wanted or range(size)):
        raise InputError("The probabilities and the lengths have no label in common.")
    return np.array([by_label.get(label, math.inf) for label in wanted or range(size)])


def _read_lengths(lengths: Any) -> tuple[list[Any] | None, Floats]:
    labels, values = split_labels(getattr(lengths, "lengths", lengths))
    try:
        if not isinstance(values, np.ndarray | str) or np.asarray(values).dtype.kind in "UO":
            values = [_count_bits(value) if isinstance(value, str) else value for value in values]
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(())
    if array.ndim != 1:
        raise InputError("Expected a list or mapping of lengths, or of codewords such as '010'.")
    if not (array >= 0).all():
        raise InputError(f"A length must be 0 or more, not {array[~(array >= 0)][0]:g}.")
    if not np.isfinite(array).any():
        raise InputError("A code needs at least one codeword.")
    return labels, array


def _count_bits(codeword: str) -> int:
    if codeword.strip("01"):
        raise ValueError(codeword)
    return len(codeword)
