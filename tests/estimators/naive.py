"""Slow, obvious twins of the estimators' formulas."""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
from scipy import special, stats


def rarefied(counts, size):
    """Average the kinds, the entropy and the missing mass over every subsample."""
    items = [kind for kind, count in enumerate(counts) for _ in range(count)]
    kinds, entropies, missing = [], [], []
    for chosen in combinations(items, size):
        found = Counter(chosen)
        kinds.append(len(found))
        entropies.append(-sum(c / size * math.log(c / size) for c in found.values()))
        lacking = sum(count for kind, count in enumerate(counts) if kind not in found)
        missing.append(lacking / (len(items) - size))
    return tuple(sum(values) / len(values) for values in (kinds, entropies, missing))


def mean_log_count(times, drawn, size):
    """Sum the hypergeometric law of the other items of a kind, in exact fractions."""
    total = math.comb(size - 1, drawn - 1)
    return sum(
        math.log(1 + k)
        * Fraction(math.comb(times - 1, k) * math.comb(size - times, drawn - 1 - k), total)
        for k in range(min(times, drawn))
    )


def log_chance_absent(times, drawn, size):
    return sum(math.log1p(-drawn / (size - i)) for i in range(times))


def block_missing_mass(items, blocks=4):
    """The share of items whose kind keeps to one block, less what chance puts there."""
    n, places = len(items), {}
    for position, item in enumerate(items):
        places.setdefault(item, []).append(position * blocks // n)
    confined = sum(len(found) for found in places.values() if len(set(found)) == 1)
    repeated = [len(found) for found in places.values() if len(found) > 1]
    return (confined - sum(count * blocks ** (1 - count) for count in repeated)) / n


def delta_variance(richness, profile):
    """Differentiate `richness`, a function of a dict of kinds by count, numerically."""
    total, scale = richness(profile), 10**6
    large = {times: kinds * scale for times, kinds in profile.items()}
    slopes = {j: richness(large | {j: large[j] + 1}) - richness(large) for j in profile}
    mean = sum(profile[j] * slopes[j] for j in profile)
    return sum(profile[j] * slopes[j] ** 2 for j in profile) - mean**2 / total


def rarefied_hill(counts, size, q):
    """Sum the hypergeometric law of each kind's count in a subsample."""
    x = np.arange(1, size + 1)
    power = sum(
        stats.hypergeom.pmf(x, sum(counts), count, size) @ (x / size) ** q for count in counts
    )
    return power ** (1 / (1 - q))


def chao_jost_hill(counts, q):
    """Equation 7 of Chao and Jost (2015), term by term."""
    n, f1, f2 = sum(counts), counts.count(1), counts.count(2)
    a = 2 * f2 / ((n - 1) * f1 + 2 * f2)
    seen = sum(
        special.binom(q - 1, k) * (-1) ** k * x / n * math.comb(n - x, k) / math.comb(n - 1, k)
        for x in counts
        for k in range(n - x + 1)
    )
    series = sum(special.binom(q - 1, r) * (a - 1) ** r for r in range(n))
    return (seen + f1 / n * (1 - a) ** (1 - n) * (a ** (q - 1) - series)) ** (1 / (1 - q))


def mixture_kinds(profile, rates, origins, edges, families, windows):
    """Average every model of the mixture by its weight: no tables, peaks or representatives."""
    bins = list(pairwise(edges))
    found = np.array([sum(profile[j] for j in range(low, high)) for low, high in bins])
    chances = np.array(
        [stats.poisson.pmf(np.c_[low:high], rates).sum(axis=0) for low, high in bins]
    )
    log_weights, populations = [], []
    offsets = np.round(np.arange(np.log(rates[0]) - origins.max(), 20.05, 0.1), 6)
    for family, prior in families.items():
        shapes = family(offsets)
        for origin in origins:
            first = np.abs(offsets - (np.log(rates[0]) - origin)).argmin()
            placed = shapes[:, first : first + len(rates)]
            unseen = placed @ (np.exp(-rates) - np.exp(-101 * rates))
            tail = np.log1p(unseen / (placed @ chances[0] + 1e-100))
            for length, most_kinds, log_prior in windows:
                expected = placed @ chances[:length].T + 1e-100
                totals, kinds = expected.sum(axis=1, keepdims=True), found[:length].sum()
                counted = found[:length] * min(most_kinds / kinds, 1)
                rival = special.xlogy(counted, counted / counted.sum()) - 1 - np.log1p(counted) / 2
                fit = np.log(expected / totals) @ counted - rival.sum()
                fit -= 0.8 * tail / math.sqrt(found[0] + 1)
                fit[totals[:, 0] < math.exp(-100)] = -np.inf
                log_weights.append(fit + log_prior + math.log(prior.in_draws / len(shapes)))
                populations.append(placed * kinds / totals)
    return special.softmax(np.concatenate(log_weights)) @ np.concatenate(populations)
