"""A density of the user's own, tabulated once at knots that lie closest where it bends most."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from unseen.coders.models.densities import LocationScale, as_parameter
from unseen.coders.models.fixed import FixedModel
from unseen.coders.models.grids import standard_cdf, standard_quantile
from unseen.coders.models.quantizer import ONE, TOTAL, clamp
from unseen.core import Floats, InputError
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements

# Stored streams depend on how the knots are chosen: docs/stream-format.md.
_POWERS = np.ldexp(1.0, np.arange(-32, 64))
_FIRST_KNOTS = np.concatenate([-_POWERS[::-1], [0.0], _POWERS])
# A tail that holds less than one of the quantiser's points is left out.
_NEGLIGIBLE_TAIL = 1 / TOTAL
# A cell is halved if taking it as flat costs about this many nats, or if it holds so much that two
# equal halves could be a coincidence.
_MOST_LOSS, _MOST_MASS = 2.0**-28, 2.0**-8
_MOST_ROUNDS, _MOST_KNOTS = 48, 1 << 16
# How far a cdf may fall, as rounding makes it do; and how far from 0 and 1 it may end.
_MOST_FALL, _MOST_TAIL = 1e-6, 1e-3


class Density:
    """A density of your own, from which to make models as `Gaussian` and `Laplace` make theirs.

    The cdf is tabulated once, so coding never calls Python. Heavy tails, several modes and sharp
    edges are all followed closely. Call the result with ``(mean, scale, low, high)`` for the model
    of ``mean + scale * X``, where X has this density.

    Parameters
    ----------
    cdf : function, SciPy distribution, or array
        A function takes an array of floats, and returns the probability below each.
    points : array, optional
        The ascending places of an array `cdf`, between which it is taken as straight.

    Attributes
    ----------
    cdf, points : array
        The table. A function that calls ``exp`` may give other last bits on another machine, so
        for data that travels, store these two and rebuild with ``Density(cdf, points)``.

    Examples
    --------
    >>> cauchy = Density(lambda x: 0.5 + np.arctan(x) / np.pi)
    >>> model = cauchy(mean=[0, 100], scale=0.5, low=-1000, high=1000)
    >>> model.log_loss([0, 100]).round(3)
    array([1., 1.])
    """

    def __init__(self, cdf: Any, points: Any = None) -> None:
        cdf = getattr(cdf, "cdf", cdf)
        if callable(cdf) == (points is not None):
            raise InputError("Pass either a cdf function, or the cdf's values and their points.")
        if callable(cdf):
            points, cdf = _tabulate(cdf)
        points = as_parameter(points, "points").astype(np.float64)
        cdf = as_parameter(cdf, "The cdf").astype(np.float64)
        if points.ndim != 1 or points.shape != cdf.shape or not (np.diff(points) > 0).all():
            raise InputError("points must be one ascending list, with a value of the cdf for each.")
        _check_rises(cdf)
        self._knots = Knots(points, np.maximum.accumulate(cdf).clip(0, 1))
        for array in self._knots:
            array.setflags(write=False)

    points = property(lambda self: self._knots.points)
    cdf = property(lambda self: self._knots.cdf)

    def __call__(self, mean: Any, scale: Any, low: int, high: int) -> FixedModel:
        """Return this density, stretched, shifted and rounded. The parameters are `Laplace`'s."""
        return LocationScale(self._knots, mean, scale, low, high)

    def __repr__(self) -> str:
        return f"<Density tabulated at {len(self.points):,} points>"


def _tabulate(function: Callable[[Floats], Any]) -> tuple[Floats, Floats]:
    points, cdf = _FIRST_KNOTS, _evaluate(function, _FIRST_KNOTS)
    last = min(np.flatnonzero(cdf >= 1 - _NEGLIGIBLE_TAIL), default=len(cdf) - 1)
    first = max(np.flatnonzero(cdf[:last] <= _NEGLIGIBLE_TAIL), default=0)
    points, cdf = points[first : last + 1], cdf[first : last + 1]
    _check_rises(cdf)
    for _ in range(_MOST_ROUNDS):
        middles = (points[:-1] + points[1:]) / 2
        values = _evaluate(function, middles)
        mass, tilt = cdf[1:] - cdf[:-1], (cdf[1:] - values) - (values - cdf[:-1])
        is_coarse = (tilt * tilt > _MOST_LOSS * np.abs(mass)) | (mass > _MOST_MASS)
        cells = np.flatnonzero(is_coarse)
        if not len(cells) or len(points) > _MOST_KNOTS:
            break
        points = np.insert(points, cells + 1, middles[cells])
        cdf = np.insert(cdf, cells + 1, values[cells])
    return points, cdf


def _evaluate(function: Callable[[Floats], Any], points: Floats) -> Floats:
    try:
        with np.errstate(all="ignore"):
            return np.array(function(points.copy()), np.float64).reshape(points.shape)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"The cdf must take an array, and return a number for each entry ({error}). "
            "np.vectorize makes such a function from one that takes single numbers."
        ) from error


def _check_rises(cdf: Floats) -> None:
    has_ends = len(cdf) > 1 and abs(cdf[0]) < _MOST_TAIL and abs(cdf[-1] - 1) < _MOST_TAIL
    if not (has_ends and (np.maximum.accumulate(cdf) - cdf <= _MOST_FALL).all()):
        raise InputError(
            "A cdf must rise from 0 to 1, and be a number everywhere; this one does not. "
            "Pass the cumulative distribution, and not the density itself."
        )


class Knots(NamedTuple):
    points: Floats
    cdf: Floats


@implements(standard_cdf, Knots)
def _knots_cdf(knots: Knots, distance: float, scale: float) -> int:
    return int(_interpolate(distance / scale, knots.points, knots.cdf) * ONE)


@implements(standard_quantile, Knots)
def _knots_quantile(knots: Knots, point: int) -> float:
    return _interpolate(point / TOTAL, knots.cdf, knots.points)


@inline
def _interpolate(x: float, xs: Floats, ys: Floats) -> float:
    cell, cells = 0, len(xs) - 1
    while cells > 1:
        half = cells >> 1
        cell += half * (xs[np.uint64(cell + half)] <= x)
        cells -= half
    left, right = np.uint64(cell), np.uint64(cell + 1)
    fraction = clamp((x - xs[left]) / (xs[right] - xs[left]), 1.0)
    return min(ys[left] + fraction * (ys[right] - ys[left]), ys[right])
