"""The families of populations that the mixture averages over.

Each gives densities of kinds, up to a factor and a row a shape, at log rates `x` from an origin.
"""

from typing import NamedTuple

import numpy as np

from unseen.core import Floats
from unseen.estimators.mixture.grid import STEP

# Each range of shapes runs from all but even to the heaviest tail that has been seen in words, in
# steps that a sample of 100,000 kinds can just tell apart.
_TAIL_INDICES = np.append(np.arange(0.02, 1.2, 0.06), np.geomspace(1.2, 6, 24))[:, None]

# A peak's deviations in log rate, how far below it the strays lie, and their items for each of its.
_PEAK_WIDTHS = np.array([[0.05], [0.5]])
_STRAY_GAP = 6
_STRAY_SHARES = np.geomspace(0.02, 2, 12)


def _gamma(x: Floats) -> Floats:
    """Shapes below 0 are power laws with a cut-off; 0 is Fisher's log-series."""
    shape = np.append(np.arange(-0.96, 1, 0.06), np.geomspace(1.02, 40, 24))[:, None]
    return _scaled(shape * x - np.maximum(shape, 1) * np.exp(x))


def _log_normal(x: Floats) -> Floats:
    return _scaled(-((x / np.geomspace(0.15, 6, 40)[:, None]) ** 2) / 2)


def _pareto(x: Floats) -> Floats:
    """Zipf's law, in a finite population."""
    return _from_zero(x) * np.exp(-_TAIL_INDICES * x)


def _inverse_gamma(x: Floats) -> Floats:
    return _scaled(-_TAIL_INDICES * x - np.maximum(_TAIL_INDICES, 1) * np.exp(-x))


def _log_uniform(x: Floats) -> Floats:
    """The geometric series of ecologists."""
    return _from_zero(x) * _from_zero(np.geomspace(1.5, 10, 8)[:, None] - x)


def _even(x: Floats) -> Floats:
    return _atom(x)[None]


def _two_levels(x: Floats) -> Floats:
    gaps = np.arange(0.6, 3.45, STEP)[:, None]
    return np.concatenate([rare * _atom(x) + _atom(x - gaps) for rare in (0.4, 1, 2.5, 8)])


def _peak_and_strays(x: Floats) -> Floats:
    """A log-normal peak of common kinds, and some items of kinds that as good as never recur."""
    peaks = np.exp(-((x / _PEAK_WIDTHS) ** 2) / 2)
    strays = np.outer(peaks @ np.exp(x), _atom(x + _STRAY_GAP) * np.exp(_STRAY_GAP))
    return np.concatenate([peaks + share * strays for share in _STRAY_SHARES])


class Prior(NamedTuple):
    """The weight of a family, which its shapes share equally, for each way of sampling."""

    in_draws: float
    in_units: float


#: The weights are empirical, and matter only where the counts cannot tell the families apart.
FAMILIES = {
    # Its tail of rare kinds is the heaviest, so a large weight would inflate small samples.
    _gamma: Prior(1, 1),
    # Most communities and vocabularies are near it (Preston 1948), and it lies between the others.
    _log_normal: Prior(5, 5),
    _pareto: Prior(2, 2),
    _inverse_gamma: Prior(2, 2),
    _log_uniform: Prior(1.5, 1.5),
    # Keys, hashes and barcodes are even. Every other family can only forecast more, so this one
    # needs a lead. Plots are never even, but two or three of them always look so.
    _even: Prior(18, 0.5),
    _two_levels: Prior(1, 1),
    # True reads and their errors, or regulars and passers-by. It can explain any spare singletons,
    # so it must not win without a clear gap.
    _peak_and_strays: Prior(0.05, 0.05),
}


def _atom(x: Floats) -> Floats:
    return (np.abs(x) < STEP / 2).astype(np.float64)


def _from_zero(x: Floats) -> Floats:
    """Step from 0 to 1, over one step of the grid."""
    return np.clip(x / STEP + 1, 0, 1)


def _scaled(logs: Floats) -> Floats:
    return np.exp(logs - logs.max(axis=1, keepdims=True))
