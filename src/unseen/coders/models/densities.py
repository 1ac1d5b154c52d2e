"""Densities that are shifted and stretched for each symbol: Gaussian, Laplace and logistic."""

import sys
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from unseen.coders.alphabet import Alphabet, integers
from unseen.coders.channel import code_symbol, tables_at
from unseen.coders.model import Shape
from unseen.coders.models import grids
from unseen.coders.models.fixed import FixedModel, common_shape, flat_span
from unseen.coders.models.frequencies import Weights, as_floats
from unseen.coders.models.quantizer import cdf_below, code_quantized, guess_owner, key_of
from unseen.coders.ranges import all_within
from unseen.core import Floats, InputError, whole_number
from unseen.kernels import wrapping
from unseen.kernels.dispatch import implements

_LOWEST, _HIGHEST = -(2**31), 2**31 - 1
_LARGEST = sys.float_info.max
# Dividing by a smaller scale could overflow.
_LEAST_SCALE = 1e-200


class LocationScale(FixedModel):
    """A tabulated density, shifted by `mean` and stretched by `scale`."""

    def __init__(
        self, table: Any, mean: Any, scale: Any, low: int, high: int, scale_name: str = "scale"
    ) -> None:
        alphabet = as_support(low, high)
        shape: Shape = ()
        # Plain floats skip NumPy, which would take longer than coding a symbol does.
        is_plain = isinstance(mean, float) and isinstance(scale, float)
        if not (is_plain and -_LARGEST <= mean <= _LARGEST and 0 < scale <= _LARGEST):
            mean, scale = as_parameter(mean, "mean"), as_parameter(scale, scale_name, "above 0")
            shape = parameter_shape({"mean": mean, scale_name: scale})
        super().__init__(alphabet, shape, type(table))
        if not shape:
            mean, scale = float(mean), float(scale)
            self.tables = Located(table, mean, scale, alphabet.low, alphabet.high)
        self._table, self._mean, self._scale = table, mean, scale

    mean = property(lambda self: self._mean, doc="Where the density is centred.")
    scale = property(lambda self: self._scale, doc="How far the density is stretched.")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.mean!r}, {self.scale!r}, {self.low}, {self.high})"

    def _batch_tables(self, shape: Shape, start: int, stop: int) -> "EachLocated":
        means = flat_span(self._mean, shape, start, stop).astype(np.float64, copy=False)
        scales = flat_span(self._scale, shape, start, stop).astype(np.float64, copy=False)
        return EachLocated(self._table, means, scales, self.alphabet.low, self.alphabet.high)


class Gaussian(LocationScale):
    """A normal distribution rounded to the integers ``low..high``; the two ends take the tails.

    Parameters
    ----------
    mean, std : float or array
        Finite, and `std` above 0. Arrays broadcast against each other and against the symbols.
        Those of float32 or float64 are read in place.
    low, high : int
        The least and greatest symbol, within int32. Each can be coded, in 40 bits at most.

    Examples
    --------
    >>> from unseen.coders import decode, encode
    >>> model = Gaussian(mean=[-3.2, 0.4, 20.0], std=2.5, low=-100, high=100)
    >>> decode(encode([-4, 0, 23], model), model)
    array([-4,  0, 23], dtype=int32)
    """

    def __init__(self, mean: Any, std: Any, low: int, high: int) -> None:
        super().__init__(grids.normal_grid(), mean, std, low, high, "std")

    std = LocationScale.scale


class Laplace(LocationScale):
    """The density ``exp(-|x - mean| / scale) / (2 scale)``, rounded to the integers ``low..high``.

    Parameters
    ----------
    mean, scale, low, high
        As for `Gaussian`. The standard deviation is ``scale * sqrt(2)``.

    Examples
    --------
    >>> round(Laplace(0, 1, -100, 100).code_length([0]), 3)  # -log2(1 - exp(-1/2))
    1.346
    """

    def __init__(self, mean: Any, scale: Any, low: int, high: int) -> None:
        super().__init__(grids.laplace_grid(), mean, scale, low, high)


class Logistic(LocationScale):
    """The cdf ``1 / (1 + exp(-(x - mean) / scale))``, rounded to the integers ``low..high``.

    Parameters
    ----------
    mean, scale, low, high
        As for `Gaussian`. The standard deviation is ``scale * pi / sqrt(3)``.

    Examples
    --------
    >>> round(Logistic(0, 1, -100, 100).code_length([0]), 3)  # -log2(tanh(1/4))
    2.03
    """

    def __init__(self, mean: Any, scale: Any, low: int, high: int) -> None:
        super().__init__(grids.logistic_grid(), mean, scale, low, high)


def as_support(low: Any, high: Any) -> Alphabet:
    if not (type(low) is type(high) is int and _LOWEST <= low <= high <= _HIGHEST):
        low = whole_number(low, "low", least=_LOWEST, most=_HIGHEST)
        high = whole_number(high, "high", least=low, most=_HIGHEST)
    return integers(high - low + 1, low)


def as_parameter(values: Any, name: str, bound: str = "") -> Weights:
    """Return finite floats. `bound` may also ask for them to be "above 0" or "at least 0"."""
    array = as_floats(values, name)
    least, most = _limits(array.dtype, bound)
    if not all_within[array.dtype](array.ravel(), least, most):
        index = int(((array >= least) & np.isfinite(array)).argmin())
        place = f" at position {index}" if array.ndim else ""
        rule = f"finite and {bound}" if bound else "finite"
        raise InputError(f"{name}{place} is {array.flat[index]:g}. It must be {rule}.")
    return array


def parameter_shape(parameters: dict[str, Weights]) -> Shape:
    if (shape := common_shape(*(array.shape for array in parameters.values()))) is None:
        shapes = " and ".join(f"{name} {array.shape}" for name, array in parameters.items())
        raise InputError(
            f"The shapes of {shapes} do not broadcast together. Give one of each for every "
            "symbol, or a single number for all."
        )
    return shape


@cache
def _limits(dtype: Any, bound: str) -> tuple[float, float]:
    floats = np.finfo(dtype)
    least = {"": floats.min, "at least 0": 0, "above 0": floats.smallest_subnormal}[bound]
    return float(least), float(floats.max)


class Located(NamedTuple):
    table: Any
    mean: float
    scale: float
    low: int
    high: int


class EachLocated(NamedTuple):
    table: Any
    means: Floats
    scales: Floats
    low: int
    high: int


implements(code_symbol, Located)(code_quantized)


@implements(tables_at, EachLocated)
def _located_at(each: EachLocated, index: int) -> Located:
    mean, scale = each.means[np.uint64(index)], each.scales[np.uint64(index)]
    return Located(each.table, mean, scale, each.low, each.high)


@implements(cdf_below, Located)
def _located_cdf(located: Located, symbol: int) -> int:
    scale = located.scale if located.scale > _LEAST_SCALE else _LEAST_SCALE
    return grids.standard_cdf(located.table, symbol - 0.5 - located.mean, scale)


@implements(key_of, Located)
def _located_key(located: Located) -> int:
    mean, scale = np.float64(located.mean + 0.0), np.float64(located.scale)  # -0 becomes 0
    return wrapping.add(mean.view(np.int64), wrapping.multiply(scale.view(np.int64), 3))


@implements(guess_owner, Located)
def _located_quantile(located: Located, point: int) -> float:
    return grids.standard_quantile(located.table, point) * located.scale + located.mean
