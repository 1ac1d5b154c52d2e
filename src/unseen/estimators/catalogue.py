"""The names that `method=` accepts."""

from collections.abc import Mapping

from unseen.estimators.methods import method_names
from unseen.estimators.quantities import (
    distribution,
    diversity,
    entropy,
    missing_mass,
    new_species,
    richness,
)

#: By the name of the function.
METHODS: Mapping[str, tuple[str, ...]] = {
    "missing_mass": method_names(missing_mass.FORMULAS),
    "coverage": method_names(missing_mass.FORMULAS),
    "mass": ("mixture", "good-turing"),
    "new_species": method_names(new_species.FORMULAS),
    "richness": method_names(richness.FORMULAS),
    "entropy": method_names(entropy.FORMULAS),
    "diversity": method_names(diversity.FORMULAS),
    "evenness": method_names(diversity.FORMULAS),
    "distribution": method_names(distribution.FORMULAS),
    "accumulation_curve": method_names(),
    "sample_size": method_names(),
    "compare": method_names(),
}
