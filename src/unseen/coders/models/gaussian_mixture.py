"""A weighted sum of normal distributions."""

from typing import Any, NamedTuple

import numpy as np

from unseen.coders.channel import code_symbol, tables_at
from unseen.coders.model import Shape
from unseen.coders.models.densities import Located, as_parameter, as_support, parameter_shape
from unseen.coders.models.fixed import FixedModel, flat_span
from unseen.coders.models.grids import Grid, normal_grid
from unseen.coders.models.quantizer import (
    ONE,
    cdf_below,
    clamp,
    code_quantized,
    guess_owner,
    key_of,
)
from unseen.coders.ranges import all_within
from unseen.core import Floats, InputError
from unseen.kernels import bits
from unseen.kernels.compile import inline
from unseen.kernels.dispatch import implements

# Within these sums of weights, their reciprocal neither overflows nor loses its precision.
_LEAST_SUM, _MOST_SUM = 1e-280, 1e280


class GaussianMixture(FixedModel):
    """A weighted sum of normal distributions, rounded to the integers ``low..high``.

    Parameters
    ----------
    weights, means, stds : array of shape (components,) or (..., components)
        They broadcast against each other, and all axes but the last against the symbols. The
        weights are not negative, and are scaled to add up to 1.
    low, high : int
        As for `Gaussian`.

    Examples
    --------
    >>> model = GaussianMixture([0.5, 0.5], means=[-20, 20], stds=0.01, low=-50, high=50)
    >>> model.log_loss([-20, 20, 0]).round(3)
    array([ 1.,  1., 40.])
    """

    def __init__(self, weights: Any, means: Any, stds: Any, low: int, high: int) -> None:
        parameters = {
            "weights": as_parameter(weights, "weights", "at least 0"),
            "means": as_parameter(means, "means"),
            "stds": as_parameter(stds, "stds", "above 0"),
        }
        *shape, self._components = parameter_shape(parameters) or (1,)
        self._parameters = list(parameters.values())
        with np.errstate(over="ignore"):
            sums = np.einsum("...i->...", np.atleast_1d(self._parameters[0]), dtype=np.float64)
        if not (self._components and all_within[sums.dtype](sums.ravel(), _LEAST_SUM, _MOST_SUM)):
            raise InputError("The weights of each mixture must add up to about 1, and not to 0.")
        super().__init__(as_support(low, high), tuple(shape), Mixtures)
        if not shape:
            self._parameters = [array.copy() for array in self._parameters]
            self.tables = _mixture_at(self._batch_tables((), 0, 1), 0)

    def __repr__(self) -> str:
        parameters = ", ".join(map(repr, self._parameters))
        return f"GaussianMixture({parameters}, {self.low}, {self.high})"

    def _batch_tables(self, shape: Shape, start: int, stop: int) -> "Mixtures":
        size = self._components
        weights, means, stds = (
            flat_span(array, (*shape, size), start * size, stop * size).astype(float, copy=False)
            for array in self._parameters
        )
        return Mixtures(normal_grid(), weights, means, stds, size, self.low, self.high)


class Mixtures(NamedTuple):
    """The `size` components of each symbol, end to end."""

    grid: Grid
    weights: Floats
    means: Floats
    stds: Floats
    size: int
    low: int
    high: int


class Mixed(NamedTuple):
    all: Mixtures
    first: int
    #: What turns a weight into its share of `ONE`.
    scale: float
    low: int
    high: int


implements(code_symbol, Mixed)(code_quantized)


@implements(tables_at, Mixtures)
def _mixture_at(mixtures: Mixtures, index: int) -> Mixed:
    first, total = index * mixtures.size, 0.0
    for place in range(first, first + mixtures.size):
        total += mixtures.weights[np.uint64(place)]
    return Mixed(mixtures, first, ONE / total, mixtures.low, mixtures.high)


@inline
def _component(mixed: Mixed, number: int) -> tuple[float, Located]:
    grid, weights, means, stds, _, low, high = mixed.all
    place = np.uint64(mixed.first + number)
    share = clamp(weights[place] * mixed.scale, float(ONE))
    return share, Located(grid, means[place], stds[place], low, high)


@implements(cdf_below, Mixed)
def _mixed_cdf(mixed: Mixed, symbol: int) -> int:
    cdf = 0
    for number in range(mixed.all.size):
        share, normal = _component(mixed, number)
        # Doubling both factors makes the top word of their product a share of `ONE` again.
        part = bits.multiply_high(cdf_below(normal, symbol) << 1, int(share) << 1)
        cdf += min(part, ONE - cdf)
    return cdf


@implements(key_of, Mixed)
def _mixed_key(mixed: Mixed) -> int:
    share, normal = _component(mixed, 0)
    return int(share) ^ key_of(normal)


@implements(guess_owner, Mixed)
def _mixed_quantile(mixed: Mixed, point: int) -> float:
    """The mixture's quantile lies among those of its components, so take their mean."""
    guess = 0.0
    for number in range(mixed.all.size):
        share, normal = _component(mixed, number)
        guess += share / ONE * guess_owner(normal, point)
    return guess
