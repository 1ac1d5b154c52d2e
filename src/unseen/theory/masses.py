"""The true masses M_j of a sample from a known population."""

from typing import Any

import numpy as np

from unseen.core import (
    Counts,
    Floats,
    Incidence,
    InputError,
    Ints,
    Population,
    Profile,
    as_counts,
    as_population,
)
from unseen.theory.counts import Times, for_each_count


def true_mass(population: Any, counts: Any, j: Times = 0) -> float | Floats:
    """Return ``M_j``, the total probability of the kinds seen exactly `j` times.

    Parameters
    ----------
    population : population, array or mapping
        The true probabilities of the kinds, or any weights.
    counts : mapping or array
        The sample: counts by label, or a count for each kind. An array may have a row for each
        trial, as from `sampling.draw_many`.
    j : int or list of int, default 0
        How many times the kinds were seen. For 0, the result is the missing mass.

    Returns
    -------
    float or array
        An array if `j` is a list, or if there are several trials.

    Examples
    --------
    >>> p = {"a": 8, "b": 2, "c": 1, "d": 1, "r": 2, "z": 2}
    >>> true_mass(p, {"a": 5, "b": 2, "r": 2, "c": 1, "d": 1}, [0, 1, 2, 3, 4, 5])
    array([0.125, 0.125, 0.25 , 0.   , 0.   , 0.5  ])
    """
    population = as_population(population)
    if isinstance(counts, Profile | Incidence):
        raise InputError("The true mass depends on which kinds were seen. Pass Counts.")
    if not hasattr(counts, "items"):
        table = _as_count_array(counts, population.size)
        return for_each_count(j, lambda j: _plain((table == j) @ population.probabilities))
    sample = counts if isinstance(counts, Counts) else Counts(counts)
    groups = population.group_of(_kind_numbers(population, sample))

    def mass(j: int) -> float:
        if j:
            return float(population.group_probabilities[groups[sample.counts == j]].sum())
        seen = np.bincount(groups, minlength=len(population.group_sizes))
        return float(population.group_probabilities @ (population.group_sizes - seen))

    return for_each_count(j, mass)


def _plain(masses: Any) -> Any:
    return masses if masses.ndim else float(masses)


def _as_count_array(counts: Any, kinds: int) -> Ints:
    try:
        array = np.asarray(counts)
    except ValueError:  # rows of different lengths
        array = np.empty(0)
    if array.shape[-1:] != (kinds,):
        raise InputError(f"Give one count for each of the population's {kinds:,} kinds, or Counts.")
    return as_counts(array.ravel()).reshape(array.shape)


def _kind_numbers(population: Population, sample: Counts) -> Ints:
    if population.labels is None:
        whole = (isinstance(label, int | np.integer) for label in sample.labels)
        numbers = [
            label if is_whole and 0 <= label < population.size else -1
            for label, is_whole in zip(sample.labels, whole, strict=True)
        ]
    else:
        index = {label: kind for kind, label in enumerate(population.labels)}
        numbers = [index.get(label, -1) for label in sample.labels]
    if -1 in numbers:
        raise InputError(
            f"The sample's kind {sample.labels[numbers.index(-1)]!r} is not in the population. "
            "Give the population as a mapping from label to weight, or label kinds 0 to k - 1."
        )
    return np.array(numbers, np.int64)
