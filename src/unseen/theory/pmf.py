"""The probability of a count, to nearly full precision at any sample size.

Log factorials of a size such as 1e12 are too large to subtract. Following Loader (2000), every
probability is built from Poisson terms, each written as a deviance and a correction to Stirling.
"""

import math
from typing import Any

import numpy as np

from unseen.core import Floats, stirling_remainder


def count_pmf(probabilities: Floats, n: float, j: int, poisson: bool) -> Floats:
    """Return the probability that a kind of each probability is seen exactly j times."""
    means = n * probabilities
    logs = log_poisson(j, means, means - j)
    if poisson:
        return np.exp(logs)
    if j > n:
        return np.zeros_like(means)
    return np.exp(logs + log_rest(int(n), j, probabilities))


def log_rest(n: int, taken: int, probability: Any) -> Any:
    """Return what turns a Poisson sample's log probability into that of exactly n items.

    Some kinds, of this total probability, have `taken` items; the others must have the rest.
    """
    others = n * np.maximum(1 - probability, 0)
    return log_poisson(n - taken, others, taken - n * probability) - log_poisson(n, n, 0)


def log_poisson(j: int, mean: Any, excess: Any) -> Any:
    """Return ``ln P(Poisson(mean) = j)``. `excess` is ``mean - j``, free of cancellation."""
    if j == 0:
        return -mean
    with np.errstate(divide="ignore", invalid="ignore"):
        log_ratio = np.where(mean < j / 2, np.log(mean / j), np.log1p(excess / j))
    return j * log_ratio - excess - math.log(2 * math.pi * j) / 2 - stirling_remainder(j)
