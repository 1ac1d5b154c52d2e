"""NML part of the way through a sequence, where it must sum over all futures.

A future in which a symbol seen c times comes r more times has the weight
``prod (c + r)^(c + r) / r!``, over the symbols. So futures are like independent draws of each r,
given their sum, and a symbol comes next with its expected share of that sum. Sums over the other
symbols are products of power series. Symbols with equal counts share their series.

Coders rely on the result, so there is no `pow`, `exp`, FFT or BLAS here.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import accumulate

import numpy as np

from unseen.coders import Alphabet, State
from unseen.core import Floats
from unseen.kernels.compile import kernel

_ONE = np.ones(1)
# Terms this far below the largest are dropped, so that no product is subnormal and slow.
_NEGLIGIBLE = 1e-140
# A symbol's share of the future is about its count plus this: 1/e in a vast alphabet, else 1/2.
_TYPICAL_PRIOR = 0.4


class NMLState(State):
    def __init__(
        self, alphabet: Alphabet, horizon: int, check_length: Callable[[int], None]
    ) -> None:
        super().__init__(alphabet)
        self._horizon, self._check_length = horizon, check_length
        self._growth = _growth_of_self_powers(horizon)
        self._counts: Counter[int] = Counter()
        self._next: dict[int, float] = {}

    def _probability(self, symbol: int) -> float:
        return self._by_count()[self._counts[symbol]]

    def _probabilities(self) -> Floats:
        by_count = self._by_count()
        probabilities = np.full(self.alphabet_size, by_count.get(0, 0.0))
        probabilities[list(self._counts)] = [by_count[count] for count in self._counts.values()]
        return probabilities

    def _update(self, symbol: int) -> None:
        self._check_length(self.position + 1)
        self._counts[symbol] += 1
        self._next = {}

    def _by_count(self) -> dict[int, float]:
        """Return the probability of one symbol with each count."""
        self._check_length(self.position + 1)
        if not self._next:
            profile = Counter(self._counts.values())
            profile += {0: self.alphabet_size - len(self._counts)}
            counts = sorted(profile)
            series = [self._series(count) for count in counts]
            shares = _expected_shares(series, [profile[count] for count in counts])
            self._next = dict(zip(counts, shares, strict=True))
        return self._next

    def _series(self, count: int) -> Floats:
        """Return the weights of 0, 1, 2, ... more sightings, up to a factor ``tilt**r``.

        The tilt cancels. It is chosen to keep the terms that matter near 1.
        """
        remaining = self._horizon - self.position
        tilt = remaining / (self._horizon + _TYPICAL_PRIOR * self.alphabet_size) / np.e
        ratios = tilt * self._growth[count : count + remaining] / np.arange(1, remaining + 1)
        peak = np.count_nonzero(ratios > 1)
        before = np.cumprod(1 / ratios[:peak][::-1])[::-1]
        return _scaled(np.concatenate([before, _ONE, np.cumprod(ratios[peak:])]))


def _growth_of_self_powers(horizon: int) -> Floats:
    """Return ``(j + 1)^(j + 1) / j^j`` for each j below the horizon, by repeated squaring."""
    j = np.arange(horizon)
    growth, square = j.astype(np.float64) + 1, 1 + 1 / np.maximum(j, 1)
    for place in range(horizon.bit_length()):
        growth *= np.where((j >> place) & 1, square, 1.0)
        square = np.where((j >> place) > 1, square * square, 1.0)
    return growth


def _expected_shares(series: list[Floats], copies: list[int]) -> list[float]:
    """Return ``E[r] / total`` for a draw from each series, given that all draws sum to the total.

    The total is the last power of the series, and there are `copies` draws from each.
    """
    total = len(series[0]) - 1
    times = partial(_product, length=total + 1)
    siblings = [_power(own, number - 1) for own, number in zip(series, copies, strict=True)]
    groups = list(map(times, siblings, series)) if len(series) > 1 else series
    earlier = accumulate(groups[:-1], times, initial=_ONE)
    later = list(accumulate(groups[:0:-1], times, initial=_ONE))[::-1]
    shares = []
    for own, *others in zip(series, siblings, earlier, later, strict=True):
        rest = times(others[0], times(others[1], others[2]))
        weights = own[::-1][: len(rest)] * rest
        draws = total - np.arange(len(rest))
        shares.append(float((draws * weights).cumsum()[-1] / weights.cumsum()[-1] / total))
    return shares


def _power(series: Floats, exponent: int) -> Floats:
    result = _ONE
    for digit in f"{exponent:b}":
        result = _product(result, result, len(series))
        if digit == "1":
            result = _product(result, series, len(series))
    return result


def _product(left: Floats, right: Floats, length: int) -> Floats:
    """Multiply two series up to `length` terms, and up to a constant factor."""
    product = np.zeros(min(len(left) + len(right) - 1, length))
    _convolve(left, right, product)
    return _scaled(product)


def _scaled(series: Floats) -> Floats:
    series /= series.max()
    series[series < _NEGLIGIBLE] = 0
    return series


@kernel
def _convolve(left: Floats, right: Floats, product: Floats) -> None:
    for shift in range(len(left)):
        factor, shifted = left[shift], product[shift:]
        if factor:
            for index in range(min(len(right), len(shifted))):
                shifted[index] += factor * right[index]
