"""What the dependence between counts adds to Good-Turing's mean squared error at a fixed size.

The error is a sum over kinds of ``d = (j + 1) / n [N = j + 1] - p [N = j]``. For two different
kinds of probabilities p and q, with ``m = n - 2j``, ``s = 1 - p - q`` and ``t = p + q - 2j / n``,

    E[d d'] = n! / (j! j! m!) (p q)^(j + 1) s^(m - 2) (t^2 - m / n^2).

Summing that over all pairs would take quadratic time. But ``s = (1 - p)(1 - q)(1 - u v)``, where u
and v are the odds of p and q. For all but a few common kinds, the binomial series of the last
factor converges at once, and each of its terms is a product of two sums over kinds.
"""

import math
from typing import Any

import numpy as np

from unseen.core import Floats, InputError
from unseen.theory.pmf import count_pmf, log_poisson, log_rest

# The series' terms fall as 1 / r!, so this many reach rounding error.
_SERIES_TERMS = 20
_MOST_PAIRS = 10**9


def cross_terms(probabilities: Floats, kinds: Floats, n: int, j: int) -> float:
    """Sum ``E[d d']`` over ordered pairs of kinds, given the `kinds` at each probability."""
    if 2 * j > n:
        return 0.0
    matter = sum(count_pmf(probabilities, n, count, False) for count in (j, j + 1)) > 0
    p, kinds = probabilities[matter], kinds[matter]
    pairs = _Pairs(n, j)
    rare = (p <= 0.25) & (pairs.power * p**2 <= (1 - p) ** 2)
    if np.count_nonzero(~rare) * len(p) > _MOST_PAIRS:
        raise InputError(
            f"Too many kinds have about {j:,} items for an exact sum at a fixed size. "
            "Use poisson=True, or simulation.risk."
        )
    total = pairs.series(p[rare], kinds[rare]) - kinds[rare] @ pairs.term(p[rare], p[rare])
    for common in np.flatnonzero(~rare):
        partners = np.where(rare, 2 * kinds, kinds)  # both orders, unless it has its own turn
        partners[common] -= 1
        paired = partners > 0
        total += kinds[common] * (partners[paired] @ pairs.term(p[common], p[paired]))
    return float(total)


class _Pairs:
    """``E[d d']`` as ``exp(log_own(p) + log_own(q) + log_rest(p + q))`` times a quadratic in t."""

    def __init__(self, n: int, j: int) -> None:
        self._n, self._j = n, j
        m = n - 2 * j
        #: The power of s. Where it would be negative, the quadratic is divided by s instead.
        self.power = max(m - 2, 0)
        self._quadratic: tuple[float, float, float]
        if m < 2:
            self._quadratic = (-1, -n, 0) if m else (1, 0, 0)
        else:
            self._quadratic = (-1 / (m - 1), 0, n**2 / (m * (m - 1)))

    def term(self, p: Any, q: Floats) -> Floats:
        """Return ``E[d d']``."""
        t = p + q - 2 * self._j / self._n
        constant, linear, square = self._quadratic
        logs = self._log_own(p) + self._log_own(q) + self._log_rest(p + q)
        return np.exp(logs) * (constant + linear * t + square * t**2)

    def series(self, p: Floats, kinds: Floats) -> float:
        """Sum `term` over all pairs of rare kinds, each kind with itself too."""
        weights = kinds * np.exp(self._log_own(p) + self._log_rest(p) - self._log_rest(0.0) / 2)
        shift = p - self._j / self._n  # t is the sum of two of these
        scaled_odds = math.sqrt(self.power) * p / (1 - p)
        constant, linear, square = self._quadratic
        total, coefficient = 0.0, 1.0
        for r in range(min(_SERIES_TERMS, self.power + 1)):
            if r:
                coefficient *= -(self.power - r + 1) / (self.power * r)
                weights *= scaled_odds
            s0, s1, s2 = weights.sum(), weights @ shift, weights @ shift**2
            moments = constant * s0**2 + 2 * linear * s0 * s1 + 2 * square * (s0 * s2 + s1**2)
            total += coefficient * moments
        return total

    def _log_own(self, p: Any) -> Any:
        with np.errstate(divide="ignore"):
            return np.log(p) + log_poisson(self._j, self._n * p, self._n * p - self._j)

    def _log_rest(self, probability: Any) -> Any:
        return log_rest(self._n, self._n - self.power, probability)
