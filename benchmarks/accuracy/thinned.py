"""Real samples, cut down and then forecast back to their full size."""

from collections.abc import Iterator

import numpy as np

from benchmarks.accuracy import populations, r
from benchmarks.accuracy.scoring import (
    Figure,
    coverage,
    covered,
    error_ratio,
    outcomes,
    rmse,
)
from unseen import estimators, sampling

_TRIALS = 40

# Against iNEXT, and against preseqR.
_TARGETS = {
    "words": ("0.25", "0.55"),
    "sequencing": ("0.15", "1.0"),
    "ecology": ("1.0", "1.0"),
    "incidence": ("1.0", "1.0"),
    "fresh words": ("0.25", "0.55"),
}


def figures(half: str) -> Iterator[Figure]:
    for field, wholes in populations.real(half).items():
        against_inext, against_preseq, shares = {}, {}, {}
        for seed, (name, whole) in enumerate(wholes.items()):
            against_inext[name], against_preseq[name], shares[name] = _tenths(whole, seed)
        name, targets = f"{field.capitalize()} from a tenth", _TARGETS[field]
        yield error_ratio(f"{name}: error / iNEXT's", targets[0], against_inext)
        yield error_ratio(f"{name}: error / preseqR's", targets[1], against_preseq)
        yield coverage(f"{name}: interval covers", "90%", shares)


def _tenths(whole, seed: int) -> tuple[float, float, float]:
    """Return our error over iNEXT's and over preseqR's, and the coverage."""
    rng, size = np.random.default_rng(seed), getattr(whole, "units", whole.n)
    kept = max(size // 10, 2)
    parts = [sampling.subsample(whole, kept, rng=rng).filtered_below(1) for _ in range(_TRIALS)]
    # No part was filtered. How often one is taken to be is measured in `filtered`.
    truths = [whole.distinct - part.distinct for part in parts]
    ours, inext = (
        outcomes(truths, [estimators.new_species(p, size - kept, method=method) for p in parts])
        for method in (None, "chao")
    )
    preseq = np.array(r.preseq_new_kinds([part.profile for part in parts], size / kept))
    error = rmse(ours.truth, ours.value)
    return error / rmse(ours.truth, inext.value), error / rmse(ours.truth, preseq), covered(ours)
