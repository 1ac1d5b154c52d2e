"""Candidate populations: every shape of every family, placed at many origins."""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from unseen.core import Floats, Ints
from unseen.estimators.mixture.families import FAMILIES
from unseen.estimators.mixture.grid import FAR_MULTIPLE, LOG_RATES, STEP, count_chances

#: Bins widen about as Poisson noise does.
#: Bin b holds the counts from BIN_EDGES[b] to just below BIN_EDGES[b + 1].
BIN_EDGES = np.array([1, 2, 3, 4, 5, 6, 7, 9, 11, 14, 18, 24, 32, 45, 64, 91, 128])

# An origin is the log rate at which a shape has its zero. `averaging` interpolates between them.
_ORIGIN_STRIDE = 2
ORIGINS = STEP * np.arange(60, -141, -_ORIGIN_STRIDE)

# Smaller densities and chances are dropped: their products would be slow subnormal numbers.
_NEGLIGIBLE = 1e-100


@functools.cache
def log_priors(in_units: bool) -> Floats:
    """Return the log prior weight of each shape."""
    sizes = [len(family) for family in _families()]
    weights = [prior.in_units if in_units else prior.in_draws for prior in FAMILIES.values()]
    return np.log(np.repeat(np.divide(weights, sizes), sizes))


def densities(shape: Ints, origin: Floats) -> Floats:
    """Return the density of each shape over the rates, given its origin as a fractional index."""
    steps = origin * _ORIGIN_STRIDE
    below = np.minimum(steps.astype(int), _placed().shape[1] - 2)
    part = (steps - below)[:, None]
    return _placed()[shape, below] * (1 - part) + _placed()[shape, below + 1] * part


def into_bins(by_rate: Floats, units: int | None) -> Floats:
    """Turn kinds by rate, in the last axis, into the kinds expected in each bin."""
    return by_rate @ _bin_chances(units) + _NEGLIGIBLE


def kinds_in_bins(units: int | None) -> Floats:
    """Return each candidate's expected kinds, up to a factor, by bin, origin and shape."""
    by_origin = _placed()[:, ::_ORIGIN_STRIDE].transpose(1, 0, 2)
    return np.ascontiguousarray(into_bins(by_origin, units).transpose(2, 0, 1))


@functools.cache
def unseen_kinds() -> Floats:
    """Return what far more sampling would add, up to that factor, by origin and shape."""
    rates = np.exp(LOG_RATES)
    return (_placed()[:, ::_ORIGIN_STRIDE] @ (np.exp(-rates) * -np.expm1(-FAR_MULTIPLE * rates))).T


@functools.cache
def _families() -> list[Floats]:
    first, last = np.rint((LOG_RATES[[0, -1]] - ORIGINS[[0, -1]]) / STEP)
    return [family(STEP * np.arange(first, last + 1)) for family in FAMILIES]


@functools.cache
def _placed() -> Floats:
    """Return a view of the densities by shape, by origin in single steps, and by rate."""
    return sliding_window_view(_without_dust(np.concatenate(_families())), len(LOG_RATES), axis=1)


@functools.lru_cache
def _bin_chances(units: int | None) -> Floats:
    chances = count_chances(np.arange(1.0, BIN_EDGES[-1]), np.exp(LOG_RATES), units)
    return _without_dust(np.add.reduceat(chances, BIN_EDGES[:-1] - 1)).T


def _without_dust(values: Floats) -> Floats:
    return np.where(values > _NEGLIGIBLE, values, 0)
