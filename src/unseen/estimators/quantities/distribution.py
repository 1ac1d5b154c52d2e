"""A probability for every kind, seen or not."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from unseen.core import InputError, positive_number, whole_number
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.classical import smoothing
from unseen.estimators.classical.smoothing import Smoothed
from unseen.estimators.designs.capped import Capped
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.methods import model_for, usual_spelling
from unseen.estimators.mixture.fit import fit_mixture
from unseen.estimators.mixture.posterior import expected_counts
from unseen.estimators.probabilities import Distribution
from unseen.estimators.survey import Survey

#: Each takes the survey, `alpha` and `alphabet_size`.
FORMULAS: Mapping[str, Callable[[Survey, Any, int | None], Smoothed]] = {
    "simple-good-turing": lambda survey, *_: smoothing.simple_good_turing(survey),
    "orlitsky-suresh": lambda survey, *_: smoothing.orlitsky_suresh(survey),
    "add-alpha": smoothing.add_alpha,
    "laplace": lambda survey, _, size: smoothing.add_alpha(survey, 1, size),
    "kt": lambda survey, _, size: smoothing.add_alpha(survey, 0.5, size),
}

# With no singletons, the unseen get the weight of those the fit expects, but at least this.
_LEAST_UNSEEN_ITEMS = 0.1

_NO_SINGLETONS_NOTE = "There are no singletons, so this method leaves nothing for unseen kinds."


@per_sample
def distribution(
    sample: OneSample,
    *,
    method: str | None = None,
    alphabet_size: int | None = None,
    alpha: float | None = None,
    confidence_level: float = 0.95,
) -> Distribution:
    """Give every kind a probability. With the unseen mass, they sum to 1.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with some rows for each.
    method : str, optional
        The default is the mixture, with the missing mass that suits the sample's design. The
        classical ones are "simple-good-turing" [1]_, "orlitsky-suresh", "add-alpha", "laplace"
        and "kt".
    alphabet_size : int, optional
        How many kinds there are in all. The additive methods need it, and so does the
        probability of one unseen kind.
    alpha : float, optional
        What "add-alpha" adds to each count.
    confidence_level : float, default 0.95
        How often a kind's interval should hold its probability.

    Returns
    -------
    Distribution
        For a filtered sample its `unseen_mass` is NaN, and the kinds that were kept sum to 1.
        If counts were capped, every probability is NaN.

    Notes
    -----
    The default gives a kind the posterior mean of its probability, given its count. These are
    scaled to leave the `missing_mass` to the unseen kinds.

    References
    ----------
    .. [1] Gale and Sampson (1995). Good-Turing frequency estimation without tears. Journal of
       Quantitative Linguistics 2, 217-237.

    Examples
    --------
    >>> letters = distribution({"a": 5, "b": 2}, method="laplace", alphabet_size=3)
    >>> letters.probability(["a", "b", "c"])
    array([0.6, 0.3, 0.1])
    """
    model = model_for(sample, method, confidence_level, formulas=FORMULAS)
    survey, notes = model.survey, model.notes
    if (alpha is not None) != (usual_spelling(method) == "add-alpha"):
        raise InputError('alpha and method="add-alpha" go together: give both or neither.')
    if alphabet_size is not None:
        alphabet_size = _alphabet_size(alphabet_size, survey)
    if formula := FORMULAS.get(model.method):
        alpha = None if alpha is None else positive_number(alpha, "alpha")
        smoothed = formula(survey, alpha, alphabet_size)
        notes += (_NO_SINGLETONS_NOTE,) * (not smoothed.unseen_mass and not alphabet_size)
    else:
        smoothed = smooth_by_mixture(model)
    if alphabet_size == survey.distinct:
        smoothed = smoothing.share_out(survey, smoothed.per_kind, 0.0)
    return Distribution(model, smoothed, alphabet_size, notes)


def _alphabet_size(value: Any, survey: Survey) -> int:
    size = whole_number(value, "alphabet_size", least=1)
    if size < survey.distinct:
        raise InputError(
            f"alphabet_size is {size:,}, but the sample has {survey.distinct:,} kinds."
        )
    return size


def smooth_by_mixture(model: GrowthModel) -> Smoothed:
    """Leave the missing mass to the unseen, unless that would rule some kind out."""
    survey, whole = model.survey, model.unfiltered
    if isinstance(whole, Capped):
        return Smoothed(survey.times * math.nan, math.nan)
    if math.isnan(unseen_mass := float(whole.missing_mass.value)):
        return Smoothed(survey.times / float(survey.n), math.nan)
    mixture = fit_mixture(whole.survey, whole.fitted_counts)
    rows = whole.survey.profile.times.searchsorted(survey.profile.times)
    weights = expected_counts(whole.survey, mixture)[rows]
    if unseen_mass == 0:
        singletons = float(mixture.chances(np.ones(1))[0] @ mixture.kinds)
        unseen_mass = min(max(singletons, _LEAST_UNSEEN_ITEMS), 1) / (survey.n + 1)
    elif unseen_mass == 1:
        seen = min(float(survey.kinds @ weights) / survey.n, 1 / 2)
        unseen_mass = min(1 - seen, math.nextafter(1, 0))
    return smoothing.share_out(survey, weights, unseen_mass)
