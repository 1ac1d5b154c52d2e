"""How equally common the kinds are."""

import math

import numpy as np

from unseen.core import Estimate, InputError, fraction
from unseen.estimators import coverage_search
from unseen.estimators.arguments import as_order
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.intervals import Interval
from unseen.estimators.methods import model_for
from unseen.estimators.quantities.diversity import FORMULAS


@per_sample
def evenness(
    sample: OneSample,
    q: float = 1,
    *,
    coverage: float | None = None,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """Estimate how equally common the kinds are, from 0 (one dominates) to 1 (all equal).

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    q : number, default 1
        The order of the Hill number, above 0. A higher one gives common kinds more weight.
    coverage : float, optional
        The coverage at which to measure it. Give one to compare samples. The default is that of
        the doubled sample.
    method : str, optional
        As for `diversity`. "plug-in" gives the evenness of the sample itself.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate

    Notes
    -----
    Evenness is ``(D - 1) / (S - 1)``, where D is the Hill number and S the number of kinds [1]_.
    The S of a whole population has no upper limit, so both are taken at one size.

    References
    ----------
    .. [1] Chao and Ricotta (2019). Quantifying evenness and linking it to diversity, beta
       diversity, and similarity. Ecology 100, e02852.

    Examples
    --------
    >>> round(evenness({"a": 90, "b": 10}, q=2, method="plug-in").value, 3)
    0.22
    """
    if not (q := as_order(q)):
        raise InputError("Evenness needs a q above 0: at 0, all kinds count the same.")
    model = model_for(sample, method, confidence_level, population_size, FORMULAS)
    notes: tuple[str, ...] = ()
    if coverage is None:
        size = model.size if model.method in FORMULAS else 2 * model.unfiltered.size
    elif model.method in FORMULAS:
        raise InputError(f"The method {model.method!r} takes the sample as it is, at no coverage.")
    else:
        coverage = fraction(coverage, "coverage")
        size = coverage_search.sizes_for(model, np.array([coverage])).value[0]
        notes = coverage_search.notes_on(model, coverage, size)
    if not math.isfinite(size):
        return model.estimate(Interval.unknown(0, 1), "evenness", notes)
    kinds, hill = (model.diversity_at(order, np.array([size])).at(0).plus(-1) for order in (0, q))
    if model.survey.distinct == 1 or kinds.value <= 0:
        return model.estimate(Interval.unknown(0, 1), "evenness", ("One kind has no evenness.",))
    return model.estimate(_ratio(hill, kinds).clip(0, 1), "evenness", notes)


def _ratio(hill: Interval, kinds: Interval) -> Interval:
    """Join the margins as if independent. They rise together, so this errs on the wide side."""
    value = hill.value / kinds.value
    if math.isnan(value):
        return Interval.unknown(0, 1)
    below = math.hypot(hill.value - hill.low, value * (kinds.high - kinds.value))
    above = math.hypot(hill.high - hill.value, value * (kinds.value - kinds.low))
    return Interval(value, value - below / kinds.value, value + above / kinds.value)
