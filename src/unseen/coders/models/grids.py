"""The standard normal, Laplace and logistic cdfs, tabulated on an even grid.

The tables come from whole numbers alone, so every processor has the same ones.
"""

from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from unseen.coders.models.quantizer import ONE, TOTAL_BITS, clamp
from unseen.core import Floats, Ints
from unseen.kernels import bits
from unseen.kernels.dispatch import by_class, implements

_CELLS = 2048
# The normal grid reaches 8 standard deviations, and the others 32 scales. All leave under 2^-46.
_CELLS_A_STD, _CELLS_A_SCALE = 128, 32
# A place in the grid is a cell's number with this many bits after the point.
_FRACTION_BITS = 32
_END = float(_CELLS << _FRACTION_BITS)
# The tables are worked out with this as their unit, so that no rounding reaches the result.
_FINE_ONE = 1 << 96
# e^(-1/32) to nine digits, as Pade's approximation gives it.
_DECAY = 12097, 12481
_GUESS_BITS = 12


class Grid(NamedTuple):
    #: At the cells' edges. The last comes twice, so that the very end can be interpolated too.
    cdf: Ints
    #: At equal steps of probability.
    quantiles: Floats
    places_a_unit: float


@by_class
def standard_cdf(table: Any, distance: float, scale: float) -> int:
    """Return a tabulated cdf at ``distance / scale``, out of `ONE`."""
    raise NotImplementedError


@by_class
def standard_quantile(table: Any, point: int) -> float:
    """Return about where a tabulated cdf reaches ``point / TOTAL``."""
    raise NotImplementedError


@cache
def normal_grid() -> Grid:
    """A cell's mass is a binomial coefficient: 65,535 coin tosses have a deviation of 128 heads."""
    middle, masses = 2 * _CELLS_A_STD**2, [_FINE_ONE]
    for cell in range(1, _CELLS // 2):
        masses.append(masses[-1] * (middle - cell) // (middle + cell))
    edges = list(accumulate(masses[::-1] + masses, initial=0))
    return _grid([edge * ONE // edges[-1] for edge in edges], _CELLS_A_STD)


@cache
def laplace_grid() -> Grid:
    return _symmetric([power * ONE // (2 * _FINE_ONE) for power in _decay()])


@cache
def logistic_grid() -> Grid:
    return _symmetric([power * ONE // (_FINE_ONE + power) for power in _decay()])


def _decay() -> list[int]:
    """Return e^-x at each edge from the middle outwards."""
    powers = [_FINE_ONE]
    for _ in range(_CELLS // 2):
        powers.append(powers[-1] * _DECAY[0] // _DECAY[1])
    return powers


def _symmetric(tail: list[int]) -> Grid:
    return _grid([*tail[:0:-1], *(ONE - mass for mass in tail)], _CELLS_A_SCALE)


def _grid(edges: list[int], cells_a_unit: int) -> Grid:
    cdf, places = np.array([*edges, edges[-1]]), np.arange(_CELLS + 1) - _CELLS // 2
    margin = 2.0**-_GUESS_BITS / 32  # the outer guesses should not aim at the far ends
    levels = np.linspace(0, 1, (1 << _GUESS_BITS) + 1).clip(margin, 1 - margin)
    quantiles = np.interp(levels, cdf[:-1] / ONE, places / cells_a_unit)
    return Grid(cdf, quantiles, float(cells_a_unit << _FRACTION_BITS))


@implements(standard_cdf, Grid)
def _interpolate_cdf(grid: Grid, distance: float, scale: float) -> int:
    place = int(clamp(distance * (grid.places_a_unit / scale) + _END / 2, _END))
    cell = place >> _FRACTION_BITS
    below, above = grid.cdf[np.uint64(cell)], grid.cdf[np.uint64(cell + 1)]
    return below + bits.multiply_high(above - below, place << (64 - _FRACTION_BITS))


@implements(standard_quantile, Grid)
def _interpolate_quantile(grid: Grid, point: int) -> float:
    shift = TOTAL_BITS - _GUESS_BITS
    step, rest = point >> shift, point & ((1 << shift) - 1)
    below, above = grid.quantiles[np.uint64(step)], grid.quantiles[np.uint64(step + 1)]
    return below + (above - below) * (rest / (1 << shift))
