"""The distinct keys of a table, from a random part of its rows."""

from collections.abc import Iterator

import numpy as np

from benchmarks.accuracy import populations
from benchmarks.accuracy.scoring import Figure, coverage, covered, outcomes, spread
from unseen import Profile, estimators
from unseen.simulation import Outcomes

_TRIALS = 20
_TARGETS = {0.02: "1.35", 0.1: "1.12", 0.5: "1.02"}


def figures(half: str) -> Iterator[Figure]:
    shares = {}
    for share, target in _TARGETS.items():
        cells = {name: _parts(copies, share) for name, copies in tables(half).items()}
        ratios = {name: cell.value.sum() / cell.truth.sum() for name, cell in cells.items()}
        name = f"Distinct keys from {share:.0%} of a table: estimate / truth"
        yield spread(name, f"within {target}", ratios)
        shares |= {f"{name} at {share:.0%}": covered(cell) for name, cell in cells.items()}
    yield coverage("Distinct keys: interval covers", "90%", shares)


def tables(half: str) -> dict[str, np.ndarray]:
    """Return the rows of each key, for tables of 100,000 rows or more."""
    rng, ranks = np.random.default_rng(len(half)), np.arange(1, 50_001)
    words = populations.sequences(half)
    if half == "tuning":
        return {
            "unique keys": np.ones(200_000, int),
            "each key twice": np.full(100_000, 2),
            "each key 10 times": np.full(20_000, 10),
            "1 to 7 rows a key": rng.integers(1, 8, 50_000),
            "random keys, 3 rows": np.bincount(rng.integers(70_000, size=210_000)),
            "Zipf 1": 50_000 // ranks,
            "log-normal": np.ceil(rng.lognormal(0.5, 1.5, 40_000)).astype(int),
            "words of book1": np.bincount(words["book1"]),
        }
    return {
        "each key 4 times": np.full(60_000, 4),
        "each key 50 times": np.full(5000, 50),
        "once or twice": rng.integers(1, 3, 150_000),
        "random keys, 1 row": np.bincount(rng.integers(200_000, size=200_000)),
        "geometric": rng.geometric(0.2, 50_000),
        "Zipf 0.7": np.ceil(2000 / ranks**0.7).astype(int),
        "Zipf 1.3": np.bincount(rng.zipf(1.3, 300_000) % 10**6),
        "words of book2": np.bincount(words["book2"]),
    }


def _parts(copies: np.ndarray, share: float) -> Outcomes:
    rng, rows = np.random.default_rng(0), np.repeat(np.arange(len(copies)), copies)
    parts = (rng.choice(rows, round(share * len(rows)), replace=False) for _ in range(_TRIALS))
    estimates = [
        estimators.richness(Profile.from_counts(np.bincount(part)), population_size=len(rows))
        for part in parts
    ]
    return outcomes([np.count_nonzero(copies)] * _TRIALS, estimates)
