"""How many kinds there are, seen or not."""

from collections.abc import Callable, Mapping

from unseen.core import Estimate
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.classical import ace, chao, jackknife
from unseen.estimators.classical.unseen_kinds import Unseen
from unseen.estimators.methods import model_for
from unseen.estimators.survey import Survey

FORMULAS: Mapping[str, Callable[[Survey], Unseen]] = {
    "chao-bias-corrected": chao.bias_corrected_chao1,
    "ichao": chao.improved_chao1,
    "ace": ace.ace,
    "ice": ace.ace,
    "jackknife1": jackknife.first_order,
    "jackknife2": jackknife.second_order,
}

_NO_REPEATS_NOTE = (
    "No kinds were seen twice, so the sample gives only lower limits for richness and diversity. "
    "Their values are guesses, and the truth may be far higher."
)


@per_sample
def richness(
    sample: OneSample,
    *,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """Estimate how many kinds far more sampling would find, and how many there are at least.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    method : str, optional
        The default suits the sample's design. The classical ones are "chao" (iNEXT's, also
        spelt "chao1" for abundances and "chao2" for incidence), "chao-bias-corrected" (vegan's
        and scikit-bio's), "ichao", "ace" or "ice" (the one that suits the sample), "jackknife1"
        and "jackknife2".
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        In kinds. No sample rules out a host of very rare kinds, so the default has no upper limit,
        unless `population_size` is given.

    See Also
    --------
    new_species, diversity

    Notes
    -----
    The default value is the level that the forecasts approach: the kinds in a sample about 100
    times as large, or in the whole of a finite population. The lower limit holds for every
    population. It is Chao's bound ``S + f1^2 / (2 f2)`` [1]_, with f1 and f2 moved against it.
    With `population_size`, the limits are the fewest and most kinds that fit the sample.

    References
    ----------
    .. [1] Chao (1984). Nonparametric estimation of the number of classes in a population.
       Scandinavian Journal of Statistics 11, 265-270.

    Examples
    --------
    >>> richness({"a": 5, "b": 2, "r": 2, "c": 1, "d": 1}, method="chao1").value
    5.909090909090909
    """
    model = model_for(sample, method, confidence_level, population_size, FORMULAS)
    if formula := FORMULAS.get(model.method):
        unseen = formula(model.survey)
        return model.estimate(unseen.richness(model.survey, model.z), "kinds", unseen.notes)
    is_guess = model.survey.distinct == model.survey.n and model.design == "independent"
    return model.estimate(model.richness, "kinds", (_NO_REPEATS_NOTE,) * is_guess)
