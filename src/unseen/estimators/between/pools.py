"""Sums of replicates, and their diversity at a common size or coverage, thousands at a time.

Pooled diversity grows with the number of replicates, so groups are compared through pools of
equally many. Each pool is also taken without each of its members, which shows what that one adds.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, pairwise, starmap

import numpy as np
from scipy import sparse

from unseen.core import Floats, Ints, Replicates, check_memory
from unseen.estimators.between.rarefied import Profiles

# Pools are drawn until there are this many members in all, which leaves the seed a few percent of
# the standard error. A large table needs fewer, as its pools differ less, and gets fewer.
_MEMBERS = 600
_CELLS = 2_000_000

# For each count of each profile, while it is rarefied.
_BYTES_PER_CELL = 150


def as_matrix(group: Replicates) -> sparse.csr_array:
    """Return the counts of a group with a row for each replicate."""
    rows, kinds, counts, labels = group.table
    starts = rows.searchsorted(np.arange(len(group) + 1))
    return sparse.csr_array((counts, kinds, starts), (len(group), len(labels)))


class Pools:
    """Sums of `members` rows of a table of replicates: all such sums, or a balanced draw of them.

    Attributes
    ----------
    whole : Profiles
        One for each pool.
    """

    def __init__(self, table: sparse.csr_array, members: int, rng: np.random.Generator) -> None:
        self._replicates = table.shape[0]
        self._chosen = _choose(self._replicates, members, table.nnz, rng)
        self._members = table[self._chosen.ravel()]
        self._pool_of = np.repeat(np.arange(len(self._chosen)), members)
        self._sums = add_rows(self._members, self._pool_of)
        self._profiles = _tally(self._sums.data, self._sums.indptr)
        self.whole = Profiles(self._profiles)

    @cached_property
    def less_one(self) -> Profiles:
        """Each pool without each of its members in turn. Only the member's own kinds change."""
        counts, kinds, starts = self._members.data, self._members.indices, self._members.indptr
        members = self._chosen.shape[1]
        job = f"A jackknife over {self._replicates:,} replicates"
        check_memory(_BYTES_PER_CELL * members * self._profiles.nnz, job, 'Use level="replicate".')
        before, by_kind = np.empty_like(counts), np.empty(self._members.shape[1], counts.dtype)
        for own, summed in zip(_runs(starts[::members]), _runs(self._sums.indptr), strict=True):
            by_kind[self._sums.indices[summed]] = self._sums.data[summed]
            before[own] = by_kind[kinds[own]]
        change = _tally(before - counts, starts) - _tally(before, starts)
        return Profiles(self._profiles[self._pool_of] + change)

    @property
    def parts(self) -> list[Profiles]:
        """What `pseudovalues` needs: `whole`, and `less_one` if that leaves anything."""
        return [self.whole, self.less_one] if self._chosen.shape[1] > 1 else [self.whole]

    def pseudovalues(self, whole: Floats, less_one: Floats | None = None) -> Floats:
        """Turn a statistic of each profile into one number for each replicate (Tukey 1958).

        Their mean is that of the pools, and their spread gives its jackknife error.
        """
        if less_one is None:
            return whole
        less_one = less_one.reshape(self._chosen.shape)
        added = less_one.mean(axis=1, keepdims=True) - less_one
        member = self._chosen.ravel()
        mean_added = np.bincount(member, added.ravel()) / np.bincount(member)
        return whole.mean() + self._chosen.shape[1] * (1 - 1 / self._replicates) * mean_added


def add_rows(table: sparse.csr_array, into: Ints) -> sparse.csr_array:
    """Add each row i to row ``into[i]`` of the result."""
    return sparse.csr_array((np.ones_like(into), (into, np.arange(len(into))))) @ table


def _choose(replicates: int, members: int, cells: int, rng: np.random.Generator) -> Ints:
    """Return the members of each pool. In each round, every replicate is dealt to some pool."""
    rounds = max(min(_MEMBERS // replicates, _CELLS // cells), 1)
    pools = math.ceil(replicates / members)
    if math.comb(replicates, members) <= rounds * pools:
        return np.array(list(combinations(range(replicates), members)))
    shuffled = rng.permuted(np.tile(np.arange(replicates), (rounds, 1)), axis=1)
    return shuffled[:, np.arange(pools * members) % replicates].reshape(-1, members)


def _runs(starts: Ints) -> Iterator[slice]:
    return starmap(slice, pairwise(starts.tolist()))


def _tally(counts: Ints, starts: Ints) -> sparse.csr_array:
    """Return the profile of each run of `counts`, as a row whose column j holds the kinds at j."""
    shape = len(starts) - 1, np.iinfo(np.int64).max
    counts = counts.copy()
    for run in _runs(starts):
        counts[run].sort()  # five times as fast as SciPy's own sort
    profiles = sparse.csr_array((np.sign(counts), counts, starts.copy()), shape)
    profiles.sum_duplicates()
    profiles.eliminate_zeros()
    return profiles
