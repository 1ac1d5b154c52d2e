"""How complete a sample is."""

from dataclasses import replace

from unseen.core import Estimate
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.quantities.missing_mass import missing_mass


@per_sample
def coverage(
    sample: OneSample,
    *,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """Estimate the share of further items whose kind this sample has: one minus `missing_mass`.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    method : str, optional
        As for `missing_mass`. "good-turing" gives Good's coverage, ``1 - f1 / n``, and "chao"
        gives iNEXT's [1]_.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        A probability. It is NaN for a sample whose rare kinds were filtered out.

    References
    ----------
    .. [1] Chao and Jost (2012). Coverage-based rarefaction and extrapolation. Ecology 93,
       2533-2547.

    Examples
    --------
    >>> coverage({"a": 5, "b": 3, "c": 1, "d": 1}).value
    0.8
    """
    missing = missing_mass(
        sample, method=method, population_size=population_size, confidence_level=confidence_level
    )
    return replace(missing, value=1 - missing.value, low=1 - missing.high, high=1 - missing.low)
