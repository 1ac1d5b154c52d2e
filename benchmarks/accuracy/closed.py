"""Small closed populations, whose tail ends where no sample can show it."""

import math
from collections.abc import Iterator

import numpy as np

from benchmarks.accuracy.scoring import Figure
from unseen import Profile
from unseen.estimators import normal_score
from unseen.estimators.classical import chao
from unseen.estimators.survey import Survey

_TRIALS = 400
_ITEMS_PER_KIND = (0.05, 0.3, 1, 2, 4, 10, 30)


def figures(half: str) -> Iterator[Figure]:
    rng, shares = np.random.default_rng(0), {}
    for kinds in (30, 100, 1000) if half == "tuning" else (12, 50, 300, 5000):
        ranks = np.arange(1, kinds + 1)
        powers = (0, 0.5, 1, 1.5) if half == "tuning" else (0, 0.3, 0.8, 1.2, 2)
        shapes = {f"Zipf {power}": ranks ** -float(power) for power in powers}
        shapes["a few common kinds"] = np.where(ranks <= 3, kinds, 1.0)
        for name, weights in shapes.items():
            for n in (math.ceil(kinds * each) for each in _ITEMS_PER_KIND):
                samples = rng.multinomial(n, weights / weights.sum(), _TRIALS)
                too_high = [_at_least(Profile.from_counts(counts)) > kinds for counts in samples]
                shares[f"{name} on {kinds:,} at {n:,}"] = np.mean(too_high)
    worst = max(shares, key=shares.__getitem__)
    mean = f"{np.mean(list(shares.values())):.1%}"
    yield Figure(
        '"At least" is above the truth', "5% in each", mean, f"{shares[worst]:.1%}, {worst}"
    )


def _at_least(profile: Profile) -> int:
    """Return the lower limit of `richness` without paying for its fit. A test holds them equal."""
    return profile.distinct + chao.least_unseen_kinds(Survey(profile), normal_score(0.95))
