"""The least worst-case regret that any predictor can have, and the formulas that approach it."""

import math
from typing import Any

from unseen.coders import as_alphabet
from unseen.core import MAX_COUNT, whole_number
from unseen.predictors import shtarkov_bits


def minimax(alphabet_size: int, n: int) -> float:
    """Return the least worst-case regret on `n` symbols: the log of Shtarkov's sum.

    `NML` reaches it. The time does not depend on `alphabet_size` or `n`.

    Parameters
    ----------
    alphabet_size : int
        How many symbols there are: k.
    n : int
        The length of the sequence.

    Returns
    -------
    float
        ``log2 sum_x max_P P(x)``, over all sequences x and i.i.d. experts P, in bits.

    References
    ----------
    Shtarkov (1987), "Universal sequential coding of single messages".

    Examples
    --------
    >>> round(minimax(256, 1000), 2)
    496.5
    """
    return shtarkov_bits(as_alphabet_size(alphabet_size), as_length(n))


def leading_term(alphabet_size: int, n: int) -> float:
    """Return ``(k - 1)/2 log2 n``, the rate at which both minimax regrets grow.

    Parameters
    ----------
    alphabet_size : int
        How many symbols there are: k.
    n : int
        The length of the sequence.

    Returns
    -------
    float
        Bits. On a large alphabet it is far above `minimax`.

    Examples
    --------
    >>> round(leading_term(256, 1000), 1)
    1270.6
    """
    return (as_alphabet_size(alphabet_size) - 1) / 2 * math.log2(as_length(n, least=1))


def asymptotic_minimax(alphabet_size: int, n: int) -> float:
    """Return ``(k - 1)/2 log2(n / 2 pi) + log2(gamma(1/2)^k / gamma(k/2))``.

    It tends to `minimax`, but is far off unless n is much larger than k.

    Parameters
    ----------
    alphabet_size : int
        How many symbols there are: k.
    n : int
        The length of the sequence.

    Returns
    -------
    float
        Bits.

    Examples
    --------
    >>> round(asymptotic_minimax(2, 100), 3)
    3.648
    """
    k = as_alphabet_size(alphabet_size)
    constant = k * math.lgamma(0.5) - math.lgamma(k / 2) - (k - 1) / 2 * math.log(math.tau)
    return leading_term(k, n) + constant / math.log(2)


def asymptotic_minimax_average(alphabet_size: int, n: int) -> float:
    """Return the formula that `minimax_average` tends to: ``(k - 1)/2 log2 e`` below the other.

    Parameters
    ----------
    alphabet_size : int
        How many symbols there are: k.
    n : int
        The length of the sequence.

    Returns
    -------
    float
        Bits.

    Examples
    --------
    >>> round(asymptotic_minimax_average(2, 100), 3)
    2.926
    """
    k = as_alphabet_size(alphabet_size)
    return asymptotic_minimax(k, n) - (k - 1) / 2 * math.log2(math.e)


def as_alphabet_size(alphabet: Any) -> int:
    """Return how many symbols an alphabet has, which is given by that number or by its labels."""
    return as_alphabet(alphabet).size


def as_length(n: Any, least: int = 0) -> int:
    """Return `n` as the length of a sequence."""
    return whole_number(n, "n", least=least, most=MAX_COUNT)
