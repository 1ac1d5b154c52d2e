"""Small made-up studies."""

import numpy as np

from unseen import sampling
from unseen.core import Counts, Origin, Replicates

SPECIES = Origin("a survey", "individuals", kinds="species")
ASVS = Origin("a feature table", "reads", kinds="ASVs")


def site(kinds, n, seed, origin=SPECIES):
    drawn = sampling.draw(sampling.zipf(kinds), n, rng=seed)
    return Counts(dict(drawn), origin=origin)


def clumped_plot(kinds, rng, n=200, origin=SPECIES, least=1):
    """Each plot has shares of its own, as real ones have. Kinds below `least` are filtered out."""
    shares = rng.dirichlet(60 * (weights := 1 / np.arange(1, kinds + 1)) / weights.sum())
    counts = enumerate(rng.multinomial(n, shares).tolist())
    return Counts({f"k{kind}": count for kind, count in counts if count >= least}, origin=origin)


def groups(richness, plots=6, seed=0, **options):
    """Groups with so many kinds each. Plot i of every group belongs to the subject i."""
    rng = np.random.default_rng(seed)
    return {
        name: Replicates(
            {f"{name} {i}": clumped_plot(kinds, rng, **options) for i in range(plots)},
            metadata={f"{name} {i}": {"subject": i} for i in range(plots)},
        )
        for name, kinds in richness.items()
    }
