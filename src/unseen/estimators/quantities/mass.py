"""How much probability lies with the kinds seen exactly j times."""

import math
from dataclasses import replace

from unseen.core import Estimate, choose, whole_number
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.intervals import Interval, clopper_pearson
from unseen.estimators.methods import model_for, usual_spelling
from unseen.estimators.quantities.distribution import smooth_by_mixture
from unseen.estimators.quantities.missing_mass import missing_mass


@per_sample
def mass(
    sample: OneSample, j: int, *, method: str | None = None, confidence_level: float = 0.95
) -> Estimate:
    """Estimate the total probability of the kinds seen exactly `j` times.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    j : int
        The count. 0 gives `missing_mass`.
    method : {"mixture", "good-turing"}, optional
        "good-turing" is the bare formula, which is 0 where no kind has the count j + 1.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        A probability. For that of one kind, use `distribution`.

    Notes
    -----
    The default is Good-Turing's ``(j + 1) f[j + 1] / n`` where more than j kinds have the next
    count. Elsewhere that formula is noisier than the counts themselves [1]_, and the kinds get
    their probabilities from `distribution`.

    References
    ----------
    .. [1] Orlitsky and Suresh (2015). Competitive distribution estimation: why is Good-Turing
       good. NeurIPS 28.

    Examples
    --------
    >>> mass({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1}, 1).value == 4 / 11
    True
    >>> round(mass({"a": 500, "b": 300, "c": 200}, 500).value, 2)
    0.5
    """
    j = whole_number(j, "j")
    if j == 0:
        return missing_mass(sample, method=method, confidence_level=confidence_level)
    name = "mixture" if method is None else usual_spelling(method)
    estimator = choose({"mixture": _by_default, "good-turing": _by_good_turing}, name, "method")
    return estimator(model_for(sample, name, confidence_level, formulas=["good-turing"]), j)


def _by_good_turing(model: GrowthModel, j: int) -> Estimate:
    interval = good_turing_mass(model.survey, j, model.z)
    gap = f"Good-Turing gives 0 because no kind has the count {j + 1}. The default does not."
    return model.estimate(interval, "probability", () if interval.value else (gap,))


def _by_default(model: GrowthModel, j: int) -> Estimate:
    survey = model.unfiltered.survey
    if math.isnan(model.missing_mass.value):
        return model.estimate(Interval.unknown(0, 1), "probability")
    if not (kinds := survey.profile[j]):
        exact = f"No kind has the count {j}, so this is exact."
        return model.estimate(Interval(0, 0, 0), "probability", (exact,))
    # The k-mers of a read come together, so only the reads count as independent draws.
    clump = survey.items_per_unit if survey.reads else 1
    z = model.z * math.sqrt(clump)
    if survey.profile[j + 1] > j:
        estimate = model.estimate(good_turing_mass(survey, j, z), "probability")
        bare = model is model.unfiltered and clump == 1
        return replace(estimate, method="good-turing") if bare else estimate
    per_kind = smooth_by_mixture(model.unfiltered).per_kind
    share, n = kinds * per_kind[survey.profile.times.searchsorted(j)], survey.n / clump
    # The kinds were picked by their count, so the limits must suit the smoothed count too.
    counted = clopper_pearson(j * kinds / clump, n, model.confidence_level)
    smoothed = clopper_pearson(share * n, n, model.confidence_level)
    interval = Interval(share, min(counted.low, smoothed.low), max(counted.high, smoothed.high))
    return model.estimate(interval, "probability")
