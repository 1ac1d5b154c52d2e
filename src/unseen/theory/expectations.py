"""Exact moments of the profile, of the masses M_j, and of Good-Turing's error."""

from typing import Any

import numpy as np

from unseen.core import Floats, Population, as_mean_size, as_population
from unseen.theory.counts import Times, for_each_count
from unseen.theory.pairs import cross_terms
from unseen.theory.pmf import count_pmf


def expected_profile(
    population: Any, n: float, j: Times, *, poisson: bool = False
) -> float | Floats:
    """Return ``E[phi_j]``, the expected number of kinds seen exactly `j` times.

    Parameters
    ----------
    population : population, array or mapping
        The true probabilities of the kinds, or any weights.
    n : int or float
        The size of the sample, up to 1e15; with `poisson`, its mean.
    j : int or list of int
        How many times a kind is seen. For 0, these are the kinds that are not seen.
    poisson : bool, default False
        Whether the size is drawn from a Poisson distribution, which makes counts independent.

    Returns
    -------
    float or array
        Exact up to rounding; an array if `j` is a list.

    Examples
    --------
    >>> expected_profile([0.5, 0.5], n=2, j=[0, 1, 2]).round(12)
    array([0.5, 1. , 0.5])
    """
    return for_each_count(j, _Design(population, n, poisson, least=0).profile)


def expected_mass(
    population: Any, n: float, j: Times = 0, *, poisson: bool = False
) -> float | Floats:
    """Return ``E[M_j]``, the expected total probability of the kinds seen exactly `j` times.

    Parameters
    ----------
    population : population, array or mapping
        The true probabilities of the kinds, or any weights.
    n : int or float
        The size of the sample, up to 1e15; with `poisson`, its mean.
    j : int or list of int, default 0
        How many times a kind is seen. For 0, these are the kinds that are not seen.
    poisson : bool, default False
        Whether the size is drawn from a Poisson distribution, which makes counts independent.

    Returns
    -------
    float or array
        Exact up to rounding; an array if `j` is a list.

    Examples
    --------
    >>> round(expected_mass([0.5, 0.5], n=2), 12)
    0.25
    """
    return for_each_count(j, _Design(population, n, poisson, least=0).mass)


def good_turing_bias(
    population: Any, n: float, j: Times = 0, *, poisson: bool = False
) -> float | Floats:
    """Return the mean of ``(j + 1) phi_(j+1) / n - M_j``. It is 0 under Poisson sampling.

    Parameters
    ----------
    population : population, array or mapping
        The true probabilities of the kinds, or any weights.
    n : int or float
        The size of the sample, up to 1e15; with `poisson`, its mean.
    j : int or list of int, default 0
        How many times a kind is seen. For 0, these are the kinds that are not seen.
    poisson : bool, default False
        Whether the size is drawn from a Poisson distribution, which makes counts independent.

    Returns
    -------
    float or array
        Exact up to rounding; an array if `j` is a list.

    Examples
    --------
    >>> round(good_turing_bias([0.5, 0.5], n=2), 12)
    0.25
    """
    return for_each_count(j, _Design(population, n, poisson, least=1).bias)


def good_turing_mse(
    population: Any, n: float, j: Times = 0, *, poisson: bool = False
) -> float | Floats:
    """Return the mean square of ``(j + 1) phi_(j+1) / n - M_j``.

    Under Poisson sampling the estimate divides by the mean `n`, not by the number that came.

    Parameters
    ----------
    population : population, array or mapping
        The true probabilities of the kinds, or any weights.
    n : int or float
        The size of the sample, up to 1e15; with `poisson`, its mean.
    j : int or list of int, default 0
        How many times a kind is seen. For 0, these are the kinds that are not seen.
    poisson : bool, default False
        Whether the size is drawn from a Poisson distribution, which makes counts independent.

    Returns
    -------
    float or array
        Exact up to rounding; an array if `j` is a list.

    Notes
    -----
    Under Poisson sampling it is ``((j+1)(j+2) E[phi_(j+2)] + (j+1)^2 E[phi_(j+1)]) / n^2``. At a
    fixed size it is a sum over pairs of kinds, which a series makes linear in the kinds. Only
    kinds with ``p > 1/sqrt(n)`` are paired directly, up to a billion pairs.

    Examples
    --------
    >>> round(2 * good_turing_mse([0.5, 0.5], n=2), 12)  # above the Poisson bound of 1
    1.25
    """
    return for_each_count(j, _Design(population, n, poisson, least=1).mse)


class _Design:
    """A population, and how it is sampled."""

    def __init__(self, population: Any, n: float, poisson: bool, least: int) -> None:
        self._population: Population = as_population(population)
        self._p = self._population.group_probabilities
        self._n, self._poisson = as_mean_size(n, poisson, least=least), poisson

    def profile(self, j: int) -> float:
        return float(self._population.group_sizes @ self._probabilities(j))

    def mass(self, j: int) -> float:
        return float(self._population.group_masses @ self._probabilities(j))

    def bias(self, j: int) -> float:
        n = self._n
        if self._poisson or j > n:
            return 0.0
        if j == n:
            return -self.mass(j)
        # The two expectations nearly cancel, so they are subtracted kind by kind, on paper.
        gaps = (n * self._p - j) / (n - j) * count_pmf(self._p, n - 1, j, False)
        return float(self._population.group_masses @ gaps)

    def mse(self, j: int) -> float:
        # The square of each kind's own error. Under Poisson sampling, the second part equals
        # (j + 1)(j + 2) E[phi_(j+2)] / n^2, and the errors are independent with mean 0.
        own = ((j + 1) / self._n) ** 2 * self.profile(j + 1)
        own += float(self._population.group_masses @ (self._p * self._probabilities(j)))
        if self._poisson:
            return own
        probabilities, group = np.unique(self._p, return_inverse=True)
        kinds = np.bincount(group, self._population.group_sizes).astype(np.float64)
        return max(0.0, own + cross_terms(probabilities, kinds, int(self._n), j))

    def _probabilities(self, j: int) -> Floats:
        return count_pmf(self._p, self._n, j, self._poisson)
