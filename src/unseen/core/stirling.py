"""Differences of log-gammas and of logarithms, without the cancellation that would ruin them."""

import math
from typing import Any

import numpy as np

from unseen.core.arrays import Floats

_HALF_LOG_TAU = math.log(math.tau) / 2
# Stirling's series in 1/x^2, highest power first. From 16 on it is good to double precision.
_SERIES = (1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12)
_SERIES_FROM = 16
# ln(1 + y) - y = y^2 (-1/2 + y/3 - ...), highest power first.
_LOG_SERIES = [(-1) ** (power + 1) / power for power in range(18, 1, -1)]
_LOG_SERIES_BELOW = 0.1


def stirling_remainder(x: Any) -> Floats:
    """Return ``lgamma(x) - ((x - 1/2) ln x - x + ln(2 pi) / 2)``."""
    x = np.asarray(x, np.float64)
    inverse = 1 / np.maximum(x, _SERIES_FROM)
    error = np.array(inverse * np.polyval(_SERIES, inverse * inverse))
    is_small = x < _SERIES_FROM
    small = x[is_small]
    # Few values recur here; and importing SciPy's gammaln would double the start-up of a command.
    values = np.unique(small)
    log_gamma = np.array([math.lgamma(value) for value in values.tolist()])
    exact = log_gamma - (values - 0.5) * np.log(values) + values - _HALF_LOG_TAU
    error[is_small] = exact[values.searchsorted(small)]
    return error


def rising_excess(start: Any, steps: Any) -> Floats:
    """Return ``ln(a (a+1) ... (a+c-1)) - (c ln c - c)``, where a is `start` and c is `steps`.

    Regrets are sums of these, in which the large terms ``c ln c`` have cancelled on paper.
    """
    a, c = np.asarray(start, np.float64), np.asarray(steps, np.float64)
    main = (a - 0.5) * np.log1p(c / a) + c * np.log1p(a / np.maximum(c, 1))
    return main + stirling_remainder(a + c) - stirling_remainder(a)


def log1p_minus(y: Any, log1p: Any) -> Floats:
    """Return ``ln(1 + y) - y`` given both terms, by the series where they would cancel."""
    y = np.asarray(y)
    difference, is_small = np.array(log1p - y), np.abs(y) < _LOG_SERIES_BELOW
    difference[is_small] = y[is_small] ** 2 * np.polyval(_LOG_SERIES, y[is_small])
    return difference
