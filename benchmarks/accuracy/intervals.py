"""The other intervals: of masses from 2 to a million items, of curves, and of few units."""

from collections.abc import Iterator

import numpy as np

from benchmarks.accuracy import populations
from benchmarks.accuracy.scoring import Figure, coverage, covered, outcomes
from unseen import Incidence, Profile, estimators, sampling
from unseen.sampling import Population
from unseen.simulation import risk

_MASS_SIZES = (2, 5, 20, 100, 1000, 10_000, 100_000, 1_000_000)
_MASS_TRIALS = 1000
_TRIALS = 60


def figures(half: str) -> Iterator[Figure]:
    study = risk(
        "missing_mass", "default", _for_masses(half), _MASS_SIZES, trials=_MASS_TRIALS, rng=0
    )
    shares = {f"{row['population']} at {row['n']:,}": row["coverage"] for row in study}
    yield coverage(
        "Missing mass: interval covers", f"93% in each of {2 * len(shares)} cells", shares
    )

    designs = populations.simulated(half)
    small = {name: (population, sizes[0]) for name, (population, sizes) in designs.items()}
    small = {name: design for name, design in small.items() if design[0].richness < 10**6}
    for measure, share_covered in _OTHERS.items():
        rng = np.random.default_rng(0)
        shares = {name: share_covered(*design, rng) for name, design in small.items()}
        yield coverage(f"{measure}: interval covers", "", shares)


def _for_masses(half: str) -> dict[str, Population]:
    scale = 1 if half == "tuning" else 3
    even = {f"uniform on {k * scale:,}": sampling.uniform(k * scale) for k in (2, 100, 300_000)}
    return even | {
        "two steps": sampling.steps(10_000 * scale, (1, 20)),
        "one common kind": Population([9000, 1], group_sizes=[1, 1000 * scale]),
        "Zipf": sampling.zipf(1000 * scale),
        "geometric": sampling.geometric(100 * scale, 0.8),
    }


def _samples(population: Population, n: int, rng: np.random.Generator) -> list[Profile]:
    return [sampling.draw_profile(population, n, rng=rng).filtered_below(1) for _ in range(_TRIALS)]


def _masses_by_count(population: Population, n: int, rng: np.random.Generator) -> float:
    truths, estimates = [], []
    for trial in sampling.Sampler(population, n, poisson=False).draw(_TRIALS, rng):
        for j, true_mass in zip(trial.profile.times[:10].tolist(), trial.masses, strict=False):
            truths.append(true_mass)
            estimates.append(estimators.mass(trial.profile.filtered_below(1), j))
    return covered(outcomes(truths, estimates))


def _curve_of_kinds(population: Population, n: int, rng: np.random.Generator) -> float:
    sizes = np.array([n // 10, n // 2, n, 2 * n])
    truth = -np.expm1(sizes[:, None] * np.log1p(-population.probabilities)).sum(axis=1)
    samples = _samples(population, n, rng)
    curves = [estimators.accumulation_curve(sample, sizes=sizes) for sample in samples]
    return float(np.mean([(curve.low <= truth) & (truth <= curve.high) for curve in curves]))


def _simpson_diversity(population: Population, n: int, rng: np.random.Generator) -> float:
    truth = 1 / (population.probabilities**2).sum()
    samples = _samples(population, n, rng)
    return covered(outcomes([truth] * _TRIALS, [estimators.diversity(s, q=2) for s in samples]))


def _size_for_coverage(population: Population, n: int, rng: np.random.Generator) -> float:
    """Ask for the coverage that three times the sample is expected to have."""
    p = population.probabilities
    target = 1 - p @ np.exp(3 * n * np.log1p(-p))
    samples = _samples(population, n, rng)
    return covered(
        outcomes([3 * n] * _TRIALS, [estimators.sample_size(s, target) for s in samples])
    )


def _five_units(population: Population, n: int, rng: np.random.Generator) -> float:
    """Deal the items into five units, and forecast twenty more."""
    per_unit = -np.expm1(-n / 5 * population.probabilities)
    truths, estimates = [], []
    for _ in range(_TRIALS):
        found = rng.binomial(5, per_unit)
        truths.append(np.count_nonzero(rng.binomial(20, per_unit[found == 0])))
        estimates.append(estimators.new_species(Incidence(Profile.from_counts(found), 5), 20))
    return covered(outcomes(truths, estimates))


_OTHERS = {
    "Mass of the kinds seen j times": _masses_by_count,
    "Curve of kinds, n/10 to 2n": _curve_of_kinds,
    "Simpson diversity": _simpson_diversity,
    "Size for a coverage": _size_for_coverage,
    "New kinds from 5 units to 25": _five_units,
}
