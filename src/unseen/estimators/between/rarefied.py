"""Rarefaction of many profiles at once, each to a size of its own (Chao et al. 2014)."""

import numpy as np
from scipy import sparse

from unseen.core import Floats
from unseen.estimators.hypergeometric import log_chance_absent

# Past this mean, a count in the subsample is taken as log-normal. That is exact for q = 2, and
# for q from 0 to 3 it moves no Hill number by 1 in 2,000.
_COMMON_MEAN = 40

# The counts within this many deviations of their mean hold all but 1e-9 of the probability.
_DEVIATIONS = 6

_NEGLIGIBLE = 1e-12


class Profiles:
    """Profiles that are not empty, from rows whose column j holds the kinds seen j times.

    Attributes
    ----------
    sizes, coverages : arrays
        The items of each, and its Good-Turing coverage.
    """

    def __init__(self, rows: sparse.csr_array) -> None:
        self._starts = rows.indptr[:-1]
        self._row = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        self._times, self._kinds = rows.indices.astype(float), rows.data.astype(float)
        self.sizes = self._total(self._times * self._kinds)
        self._size = self.sizes[self._row]
        self._shares = self._times * self._kinds / self._size
        self.coverages = 1 - self._total(self._shares * (self._times == 1))

    def size_for(self, coverage: float) -> Floats:
        """Return the least size at which each has this coverage, or its own if it never has."""
        low, high = np.zeros_like(self.sizes), np.maximum(self.sizes - 1, 1)
        at_low, at_high = np.ones_like(low), 1 - self.coverages
        cells = np.arange(len(self._row))
        for _ in range(int(high.max()).bit_length()):
            middle, row = np.ceil((low + high) / 2), self._row[cells]
            others, size = self._times[cells] - 1, self._size[cells] - 1
            absent = np.exp(log_chance_absent(others, middle[row], size))
            missing = np.bincount(row, self._shares[cells] * absent, len(low))
            short = missing > 1 - coverage
            # A kind that is not missed at a size that falls short needs no second look.
            cells = cells[(absent > _NEGLIGIBLE) | ~short[row]]
            low, at_low = np.where(short, (middle, missing), (low, at_low))
            high, at_high = np.where(short, (high, at_high), (middle, missing))
        step = (at_low - (1 - coverage)) / np.maximum(at_low - at_high, np.finfo(float).tiny)
        return np.maximum(low + (high - low) * np.clip(step, 0, 1), 1)

    def log_diversity(self, q: float, sizes: Floats) -> Floats:
        """Return the log Hill number of each at its size. It is linear between whole sizes."""
        below = np.floor(sizes)
        hill = self._hill(q, below)
        if (below < sizes).any():
            hill += (sizes - below) * (self._hill(q, np.ceil(sizes)) - hill)
        return np.log(hill)

    def _hill(self, q: float, sizes: Floats) -> Floats:
        """Divide the size by the power mean, over its items, of the count of an item's kind."""
        drawn = sizes[self._row]
        if q == 0:
            absent = log_chance_absent(self._times, drawn, self._size)
            return self._total(-np.expm1(absent) * self._kinds)
        others, drawn, size = self._times - 1, drawn - 1, np.maximum(self._size - 1, 1)
        mean = others * drawn / size
        variance = mean * (1 - others / size) * (size - drawn) / np.maximum(size - 1, 1)
        # The log of each kind's own power mean, which no q can take far past the likely counts.
        spread = variance / (1 + mean) ** 2
        shift = np.minimum((q - 2) / 2 * np.log1p(spread), _DEVIATIONS * np.sqrt(spread))
        logs = np.log1p(mean) + shift
        rare = (mean < _COMMON_MEAN) & (variance > 0) & (q != 2)
        logs[rare] = _log_power_mean(q - 1, others[rare], drawn[rare], size[rare])
        if q == 1:
            return sizes * np.exp(-self._total(self._shares * logs))
        top = np.maximum.reduceat(logs, self._starts)
        powers = self._total(self._shares * np.exp((q - 1) * (logs - top[self._row])))
        return sizes * np.exp(-top) * powers ** (1 / (1 - q))

    def _total(self, cells: Floats) -> Floats:
        return np.add.reduceat(cells, self._starts)


def _log_power_mean(power: float, marked: Floats, drawn: Floats, size: Floats) -> Floats:
    """Return the log power mean of one more than the marked items among those drawn."""
    mean = marked * drawn / size
    first = np.maximum(marked + drawn - size, 0)
    last = np.minimum(np.minimum(marked, drawn), mean + _DEVIATIONS * (np.sqrt(mean) + 1)) // 1
    steps = (last - first).astype(np.int16)
    # Longest sums first, so that those still running are always a slice.
    order = np.argsort(-steps, kind="stable")
    cells = np.array([first, last, marked, drawn, size - marked - drawn])[:, order]

    def score(count: Floats, last: Floats) -> Floats:
        relative = (1 + count) / (1 + last)  # so that no power overflows
        return relative**power if power else np.log(relative)

    # `weight` is the share of the latest count in the probability of all so far.
    average, weight = score(cells[0], cells[1]), np.ones_like(mean)
    for step, running in enumerate(len(steps) - np.bincount(steps).cumsum()[:-1], 1):
        start, end, marked, drawn, spare = cells[:, :running]
        count = start + step
        odds = (marked - count + 1) * (drawn - count + 1) / (count * (spare + count))
        odds *= weight[:running]
        weight = odds / (1 + odds)
        average[:running] += weight * (score(count, end) - average[:running])
    average[order] = np.log(average) / power if power else average.copy()
    return np.log1p(last) + average
