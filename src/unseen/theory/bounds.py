"""What holds for Good-Turing's missing mass in every population, under Poisson sampling."""

import math
from fractions import Fraction

from unseen.core import as_mean_size, fraction


def mse_bound(n: float) -> float:
    """Return ``1 / n``, which the mean squared error never exceeds.

    It follows from ``E[phi_1] + 2 E[phi_2] <= n``. With a fixed size it can fail when n is tiny.

    Parameters
    ----------
    n : float
        The mean size of the Poisson sample.

    Returns
    -------
    float
        The bound for the missing mass, in every population.

    Examples
    --------
    >>> mse_bound(100)
    0.01
    """
    return 1 / as_mean_size(n, poisson=True, least=1)


def required_size(error: float, *, confidence_level: float | None = None) -> int:
    """Return the least mean size at which `mse_bound` keeps the root mean square within `error`.

    Parameters
    ----------
    error : float
        The error allowed in the missing mass, between 0 and 1.
    confidence_level : float, optional
        Keep the error itself within `error` with this probability, by Chebyshev's inequality.

    Returns
    -------
    int

    Examples
    --------
    >>> required_size(0.01), required_size(0.01, confidence_level=0.95)
    (10000, 200000)
    """
    # As decimals, so that rounding up does not add an item to a whole result.
    allowed = Fraction(str(fraction(error, "error"))) ** 2
    if confidence_level is not None:
        allowed *= 1 - Fraction(str(fraction(confidence_level, "confidence_level")))
    return math.ceil(1 / allowed)
