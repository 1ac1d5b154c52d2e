"""Samples from a population, at a cost that follows its kinds or the items, whichever are fewer."""

import math
from typing import Any

import numpy as np

from unseen.core import (
    BYTES_A_KIND,
    Counts,
    Ints,
    Population,
    Profile,
    Seed,
    as_generator,
    as_mean_size,
    as_population,
    check_entries,
    whole_number,
)
from unseen.sampling.group_profiles import GroupProfile, Poisson, draw_poisson, scatter
from unseen.sampling.without_replacement import pick_exactly

# An item costs about twice what a kind does: it has to be looked up and sorted.
_ITEM_COST = 2
# Drawing group by group costs about as much as listing this many kinds, and this many a group.
_GROUPED_FIXED_COST = 20_000
_GROUPED_GROUP_COST = 20


def draw(population: Any, n: float, *, poisson: bool = False, rng: Seed = None) -> Counts:
    """Draw `n` items independently, and count them.

    Parameters
    ----------
    population : Population, weights, mapping, Counts or Profile
        Weights are scaled to sum to 1. Kinds are labelled 0 to k - 1, unless they have labels.
    n : int or float
        The number of items, up to 1e15.
    poisson : bool, default False
        Draw a Poisson number of items, with mean `n`. The counts are then independent.
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.

    Returns
    -------
    Counts
        The kinds that were drawn at least once.

    See Also
    --------
    draw_many, draw_profile, subsample

    Examples
    --------
    >>> sample = draw({"heads": 0.5, "tails": 0.5, "edge": 0}, 10**12, rng=0)
    >>> sample.n, sample.labels
    (1000000000000, ['heads', 'tails'])
    """
    population = as_population(population)
    kinds, counts = _draw_kinds(population, as_mean_size(n, poisson), poisson, as_generator(rng))
    labels = population.labels
    if labels is None:
        return Counts.from_arrays(kinds, counts)
    return Counts.from_arrays([labels[kind] for kind in kinds.tolist()], counts)


def draw_many(
    population: Any, n: float, trials: int, *, poisson: bool = False, rng: Seed = None
) -> Ints:
    """Draw independent samples as `draw` does: a row for each trial and a column for each kind.

    Parameters
    ----------
    population, n, poisson, rng
        As for `draw`.
    trials : int
        The number of samples.

    Returns
    -------
    ndarray of int64, shape (trials, kinds)

    Examples
    --------
    >>> draw_many([3, 1], 100, trials=4, rng=0).sum(axis=1)
    array([100, 100, 100, 100])
    """
    population, generator = as_population(population), as_generator(rng)
    trials = whole_number(trials, "trials")
    check_entries(trials * population.size, "counts")
    n = as_mean_size(n, poisson)
    sizes = draw_poisson(np.full(trials, n), generator) if poisson else np.full(trials, n)
    if n * _ITEM_COST >= population.size:
        return _draw_by_kind(population, sizes, generator)
    row_starts = np.repeat(np.arange(trials) * population.size, sizes)
    places = row_starts + _draw_items(population, len(row_starts), generator)
    return np.bincount(places, minlength=trials * population.size).reshape(-1, population.size)


def draw_profile(population: Any, n: float, *, poisson: bool = False, rng: Seed = None) -> Profile:
    """Draw the profile of a sample. Equally likely kinds are never listed, however many.

    Parameters
    ----------
    population, n, poisson, rng
        As for `draw`.

    Returns
    -------
    Profile
        Distributed as ``draw(...).profile`` is.

    Examples
    --------
    >>> from unseen.sampling import uniform
    >>> round(draw_profile(uniform(10**12), 10**12, rng=0)[1] / 10**12, 3)  # 1 / e
    0.368
    """
    drawn = draw_group_profile(
        as_population(population), as_mean_size(n, poisson), poisson, as_generator(rng)
    )
    return drawn.to_profile()


def draw_group_profile(
    population: Population, n: float, poisson: bool, rng: np.random.Generator
) -> GroupProfile:
    """Draw a sample, as a profile of each group. Unseen kinds may be left out."""
    if is_best_listed(population, n):
        kinds, counts = _draw_kinds(population, n, poisson, rng)
        return GroupProfile(population.group_of(kinds), counts, np.ones_like(counts))
    # Any n items of a Poisson sample are an ordinary sample.
    mean = n if poisson else n + 4 * math.sqrt(n)
    while True:
        drawn = scatter(population.group_sizes, Poisson(mean * population.group_probabilities), rng)
        if poisson:
            return drawn
        if drawn.n >= n:
            spare = pick_exactly(drawn.times, drawn.kinds, drawn.n - int(n), rng)
            kept = drawn.times[spare.group] - spare.times
            return GroupProfile(drawn.group[spare.group], kept, spare.kinds)


def is_best_listed(population: Population, n: float) -> bool:
    """Whether listing a sample's kinds is quicker than drawing it group by group."""
    listing_cost = min(n * _ITEM_COST, population.size)
    return listing_cost <= _GROUPED_FIXED_COST + _GROUPED_GROUP_COST * len(population.group_sizes)


def _draw_kinds(
    population: Population, n: float, poisson: bool, rng: np.random.Generator
) -> tuple[Ints, Ints]:
    """Return the kinds seen, ascending, and their counts."""
    size = int(draw_poisson(n, rng) if poisson else n)
    if size * _ITEM_COST < population.size:
        return np.unique(_draw_items(population, size, rng), return_counts=True)
    counts = _draw_by_kind(population, np.array([size]), rng)[0]
    seen = np.flatnonzero(counts)
    return seen, counts[seen]


def _draw_items(population: Population, n: int, rng: np.random.Generator) -> Ints:
    check_entries(n, "items", BYTES_A_KIND)
    groups = np.searchsorted(population.cumulative_masses, rng.random(n), side="right")
    if population.size == len(population.group_sizes):
        return groups
    return population.group_starts[groups] + rng.integers(population.group_sizes[groups])


def _draw_by_kind(population: Population, sizes: Ints, rng: np.random.Generator) -> Ints:
    """Draw a row of counts for each size."""
    # NumPy gives the last kind whatever rounding leaves over, even if it is impossible.
    # So the likeliest kind swaps places with it.
    probabilities = population.probabilities.copy()
    pair = [int(probabilities.argmax()), -1]
    probabilities[pair] = probabilities[pair[::-1]]
    counts = rng.multinomial(sizes, probabilities)
    counts[:, pair] = counts[:, pair[::-1]]
    return counts
