"""The truth behind a sample: the probability of every kind."""

from functools import cached_property
from typing import Any

import numpy as np

from unseen.core.arrays import Floats, Ints
from unseen.core.checks import as_counts
from unseen.core.errors import InputError
from unseen.core.incidence import Incidence
from unseen.core.memory import check_memory
from unseen.core.profile import Profile
from unseen.core.weights import as_weights, split_labels

#: The longest array that is made with one entry for each kind or item: 4 GB of floats.
MAX_ENTRIES = 500_000_000
#: The peak of a simulation, as measured, for each kind or item that it lists.
BYTES_A_KIND = 96
#: The most kinds or items that can be simulated. Past 1e16, NumPy's binomial draws are biased.
MAX_SIZE = 10**15


class Population:
    """Kinds numbered from 0, each with a probability.

    Equally likely kinds may be held as one group, so a population of a billion kinds can be tiny.

    Parameters
    ----------
    weights : array, mapping, Counts or Profile
        Any non-negative numbers; they are scaled to sum to 1. A mapping's keys become labels.
    group_sizes : array, optional
        How many kinds have each weight; by default, one.
    name : str
        What tables and plots call it.

    Examples
    --------
    >>> Population([3, 1], group_sizes=[1, 2]).probabilities
    array([0.6, 0.2, 0.2])
    """

    def __init__(self, weights: Any, *, group_sizes: Any = None, name: str = "population") -> None:
        self.name = name
        if isinstance(weights, Incidence):
            raise InputError(
                "Incidence data say in how many units a kind was found, not how likely an item "
                "is to be of that kind. Pass abundances or weights."
            )
        if isinstance(weights, Profile):
            weights, group_sizes = weights.to_arrays()
        self.labels, weights = split_labels(weights)
        if self.labels is not None and group_sizes is not None:
            raise InputError("Labelled weights are each of one kind. Leave out group_sizes.")
        weights = as_weights(weights, labels=self.labels)
        self.group_sizes: Ints = _as_group_sizes(group_sizes, len(weights))
        #: The number of kinds, those of probability 0 included.
        self.size = int(self.group_sizes.sum())
        weights /= weights.max()  # so that the sum cannot overflow
        #: The probability of one kind of each group.
        self.group_probabilities: Floats = weights / (weights * self.group_sizes).sum()
        self.group_sizes.flags.writeable = self.group_probabilities.flags.writeable = False

    @cached_property
    def probabilities(self) -> Floats:
        """The probability of each kind."""
        if self.size == len(self.group_sizes):
            return self.group_probabilities
        check_entries(self.size, "kinds", BYTES_A_KIND)
        probabilities = np.repeat(self.group_probabilities, self.group_sizes)
        probabilities.flags.writeable = False
        return probabilities

    @cached_property
    def group_masses(self) -> Floats:
        """The total probability of each group."""
        return self.group_probabilities * self.group_sizes

    @cached_property
    def cumulative_masses(self) -> Floats:
        """The running sum of `group_masses`. It ends at exactly 1."""
        sums = np.cumsum(self.group_masses)
        return sums / sums[-1]

    @cached_property
    def group_starts(self) -> Ints:
        """The number of each group's first kind."""
        return np.cumsum(self.group_sizes) - self.group_sizes

    @cached_property
    def richness(self) -> int:
        """The number of kinds that can be drawn."""
        return int(self.group_sizes[self.group_probabilities > 0].sum())

    @cached_property
    def entropy(self) -> float:
        """Shannon's entropy, in bits."""
        possible = self.group_probabilities > 0
        return float(self.group_masses[possible] @ -np.log2(self.group_probabilities[possible]))

    def group_of(self, kinds: Ints) -> Ints:
        """Return the group that each of these kinds is in."""
        if self.size == len(self.group_sizes):
            return kinds
        return np.searchsorted(self.group_starts, kinds, side="right") - 1

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.probabilities, dtype, copy=copy)

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"<Population {self.name!r} of {self.size:,} kinds>"


def as_population(weights: Any) -> Population:
    """Accept a population, or anything that one can be made from."""
    return weights if isinstance(weights, Population) else Population(weights)


def check_entries(
    entries: int, what: str, bytes_each: int = 8, limit: int | str | None = None
) -> None:
    """Refuse to list so many entries that they would fill the memory."""
    job, remedy = f"A list of {entries:,} {what}", "Ask for fewer, or work with profiles."
    if entries > MAX_ENTRIES:
        raise InputError(f"{job} is past the limit of {MAX_ENTRIES:,}. {remedy}")
    check_memory(entries * bytes_each, job, remedy, limit)


def _as_group_sizes(values: Any, groups: int) -> Ints:
    if values is None:
        return np.ones(groups, np.int64)
    sizes = as_counts(values, "Group size {}".format)
    if len(sizes) != groups or not sizes.all():
        raise InputError(f"Give one positive group size for each of the {groups:,} weights.")
    if sizes.sum(dtype=np.float64) > MAX_SIZE:
        raise InputError(f"A population can have at most {MAX_SIZE:.0e} kinds.")
    return sizes
