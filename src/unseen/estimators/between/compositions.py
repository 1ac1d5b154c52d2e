"""Samples side by side, kind by kind, so that a sum over every pair is one matrix product."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from unseen.core import (
    Counts,
    Floats,
    Incidence,
    InputError,
    Ints,
    ReplicatedIncidence,
    Replicates,
    align,
    as_sample,
)

# A dense product is some 500 times as fast for each term as a sparse one, so it pays for the kinds
# that one sample in 20 has.
_DENSE_FROM = 0.05

# A jackknife over more replicates than this leaves out several at a time.
MOST_FOLDS = 20


class Composition(NamedTuple):
    """One sample: the number, the count and the independent finds of each of its kinds."""

    kinds: Ints
    counts: Ints
    #: The count again; but in a group, the number of replicates that have the kind.
    finds: Ints
    #: The most that a count could be: the items, or the units of incidence.
    trials: float
    #: The most that the finds could be.
    units: float
    #: The items; but in a group, the fewest that its jackknife leaves.
    least_size: float


class Member(NamedTuple):
    """A sample among others, and if it is a group, the same without each fold of replicates."""

    whole: Composition
    less_one: list[Composition]


def as_members(samples: Mapping[Any, Any]) -> list[Member]:
    """Number the kinds of all samples alike."""
    pooled = [labelled(name, sample) for name, sample in samples.items()]
    kinds = np.split(align(pooled).kinds, np.cumsum([one.distinct for one in pooled[:-1]]))
    return list(map(_member, samples.values(), pooled, kinds))


def labelled(name: Any, sample: Any) -> Counts:
    """Return the counts of a sample by label, which is all that two samples can be matched by."""
    if isinstance(sample, Replicates):
        return sample.pooled
    counts = sample.counts if isinstance(sample, Incidence) else as_sample(sample)
    if not isinstance(counts, Counts):
        raise InputError(
            f"{name} is a profile, which has no labels, so its kinds cannot be matched with "
            "another sample's. Pass counts by label."
        )
    return counts


def _member(sample: Any, pooled: Counts, kinds: Ints) -> Member:
    is_incidence = isinstance(sample, Incidence)
    group = sample.replicates if isinstance(sample, ReplicatedIncidence) else sample
    trials = float(sample.units if is_incidence else pooled.n)
    whole = Composition(kinds, pooled.counts, pooled.counts, trials, trials, float(pooled.n))
    if not isinstance(group, Replicates) or sum(map(bool, group.values())) < 2:
        return Member(whole, [])
    rows, own_kinds, counts, _ = group.table
    whole = whole._replace(finds=np.bincount(own_kinds), units=len(group))
    fold = np.unique(rows, return_inverse=True)[1] % MOST_FOLDS

    def without(left_out: Any) -> Composition:
        finds = whole.finds - np.bincount(own_kinds[left_out], minlength=len(kinds))
        left = whole.counts.copy()
        np.subtract.at(left, own_kinds[left_out], 1 if is_incidence else counts[left_out])
        units, kept = len(group) - len(np.unique(rows[left_out])), finds > 0
        size = units if is_incidence else left.sum()
        return Composition(kinds[kept], left[kept], finds[kept], float(size), units, 0)

    parts = [whole, *(without(fold == index) for index in range(fold.max() + 1))]
    least_size = float(min(part.counts.sum() for part in parts))
    whole, *less_one = (part._replace(least_size=least_size) for part in parts)
    return Member(whole, less_one)


class Compositions:
    """Many samples as cells, one for each kind that a sample has.

    Attributes
    ----------
    counts, finds, shares, row : arrays
        For each cell; `row` is its sample.
    n, distinct, trials, units, least_size : arrays
        For each sample, as a column, so that they combine with the rows of a matrix of pairs.
    """

    def __init__(self, samples: Sequence[Composition]) -> None:
        fields = list(zip(*samples, strict=True))
        kinds, counts, self.finds = map(np.concatenate, fields[:3])
        self.trials, self.units, self.least_size = np.array(fields[3:], float)[..., None]
        self._samples = len(samples)
        self.row = np.repeat(np.arange(len(samples)), [len(one.kinds) for one in samples])
        self.counts = counts.astype(float)
        self.n, self.distinct = self.total(self.counts), self.total(np.ones_like(self.counts))
        self.shares = self.counts / self.n[self.row, 0]

        holders = np.bincount(kinds)
        common = holders >= _DENSE_FROM * len(samples)
        self._in_dense = np.flatnonzero(common[kinds])
        self._width = int(common.sum())
        column = common.cumsum() - 1
        self._places = self.row[self._in_dense] * self._width + column[kinds[self._in_dense]]
        self._in_sparse = np.flatnonzero((~common & (holders > 1))[kinds])
        starts = self.row[self._in_sparse].searchsorted(np.arange(len(samples) + 1))
        self._layout = kinds[self._in_sparse], starts
        self._shape = len(samples), len(holders)

    def total(self, cells: Any) -> Floats:
        """Return the sum of a value over each sample's cells, as a column."""
        return np.bincount(self.row, cells, self._samples)[:, None].astype(float)

    def cross(self, first: Any, second: Any = None) -> Floats:
        """Return, for each pair, the sum of `first` times `second` over the kinds that both have.

        `first` is taken in the sample of the row, and `second` (by default the same) in that of
        the column. The diagonal means nothing.
        """
        dense, scattered = self._split(first)
        other_dense, other_scattered = (dense, scattered) if second is None else self._split(second)
        return dense @ other_dense.T + (scattered @ other_scattered.T).toarray()

    def least(self, cells: Floats) -> Floats:
        """Return, for each pair, the sum over kinds of the smaller of their two values."""
        from scipy.spatial.distance import pdist, squareform

        dense, scattered = self._split(cells)
        by_kind = scattered.T.tocsr()
        sums = np.zeros((self._samples, self._samples))
        for index, (start, stop) in enumerate(pairwise(scattered.indptr)):
            others = by_kind[scattered.indices[start:stop]]
            own = np.repeat(scattered.data[start:stop], np.diff(others.indptr))
            sums[index] = np.bincount(others.indices, np.minimum(own, others.data), self._samples)
        totals = dense.sum(axis=1)
        return sums + (totals[:, None] + totals - squareform(pdist(dense, "cityblock"))) / 2

    def _split(self, cells: Any) -> tuple[Floats, sparse.csr_array]:
        # Marks are multiplied in single precision, which counts exactly up to 16 million kinds.
        dense = np.zeros(self._samples * self._width, np.result_type(cells, np.float32))
        dense[self._places] = cells[self._in_dense]
        scattered = sparse.csr_array(
            (cells[self._in_sparse].astype(float), *self._layout), self._shape
        )
        return dense.reshape(self._samples, self._width), scattered
