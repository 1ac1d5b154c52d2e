"""How much probability lies with the kinds never seen."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from unseen.core import Estimate
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.intervals import Interval
from unseen.estimators.methods import model_for
from unseen.estimators.survey import Survey

FORMULAS: Mapping[str, Callable[[Survey, float], Interval]] = {
    "good-turing": lambda survey, z: good_turing_mass(survey, 0, z),
}


@per_sample
def missing_mass(
    sample: OneSample,
    *,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """Estimate the share of further items whose kind this sample lacks: one minus its coverage.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    method : str, optional
        The default suits the sample's design. "good-turing" is the bare formula, "chao" is
        iNEXT's, "mixture" ignores any order, and "blocks" follows it.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        A probability. It is NaN for a sample whose rare kinds were filtered out.

    See Also
    --------
    coverage, mass, new_species

    Notes
    -----
    For independent draws it is ``f1 / n``, the share of items that are singletons [1]_. For
    sampling units it is the new kinds expected in one more unit, over the finds in a unit. For a
    sequence it is the share of items whose kind lies in one block only.

    References
    ----------
    .. [1] Good (1953). The population frequencies of species and the estimation of population
       parameters. Biometrika 40, 237-264.

    Examples
    --------
    >>> print(missing_mass({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1}))
    0.1818 probability (95% interval 0 to 0.823; good-turing)
    """
    model = model_for(sample, method, confidence_level, population_size, FORMULAS)
    formula = FORMULAS.get(model.method)
    interval = formula(model.survey, model.z) if formula else model.missing_mass
    estimate = model.estimate(interval, "probability", model.mass_notes)
    return replace(estimate, method=model.mass_method)
