"""How large a sample must be to reach a coverage."""

import numpy as np

from unseen.core import Estimate, fraction
from unseen.estimators import coverage_search
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.methods import model_for


@per_sample
def sample_size(
    sample: OneSample,
    coverage: float,
    *,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """Estimate the total size, this sample included, at which the coverage reaches a target.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    coverage : float
        The share of further items that should be of kinds already seen, such as 0.99.
    method : str, optional
        As for `accumulation_curve`. "chao" gives iNEXT's size [1]_.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        In items, or units for incidence; infinite, with a note, if the target is out of reach.

    Notes
    -----
    The value and its limits are where the coverage curve and its limits cross the target.

    References
    ----------
    .. [1] Chao and Jost (2012). Coverage-based rarefaction and extrapolation. Ecology 93,
       2533-2547.

    Examples
    --------
    >>> round(sample_size({"a": 2, "b": 1, "c": 1}, coverage=1 / 3).value, 3)
    2.0
    """
    coverage = fraction(coverage, "coverage")
    model = model_for(sample, method, confidence_level, population_size)
    size = coverage_search.sizes_for(model, np.array([coverage])).at(0)
    notes = coverage_search.notes_on(model, coverage, size.value)
    return model.estimate(size, model.survey.size_unit, notes)
