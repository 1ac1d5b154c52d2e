"""How many new kinds more sampling would find."""

from collections.abc import Callable, Mapping

import numpy as np

from unseen.core import Estimate, InputError, whole_number
from unseen.estimators.arguments import as_effort
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.classical import good_toulmin, rational
from unseen.estimators.designs.growth import within_reach
from unseen.estimators.intervals import Interval
from unseen.estimators.methods import model_for, usual_spelling
from unseen.estimators.survey import Survey

#: Each takes the survey, the additional size, z and the `min_count`.
FORMULAS: Mapping[str, Callable[[Survey, float, float, int], Interval]] = {
    "good-toulmin": lambda survey, more, z, _: good_toulmin.new_kinds(survey, more, z),
    "rational": rational.new_kinds,
}


@per_sample
def new_species(
    sample: OneSample,
    additional: float,
    *,
    min_count: int = 1,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """Forecast how many kinds that this sample lacks `additional` more items would show.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    additional : number
        Further items, or further units for incidence. To double the sample, pass its size.
    min_count : int, default 1
        Count instead the kinds now seen fewer times than this that will then have reached it.
        Above 1, the order of the items is ignored.
    method : str, optional
        The default suits the sample's design. "mixture" ignores any order, and "sequence"
        follows it. "chao" is iNEXT's formula [1]_, "good-toulmin" the smoothed series [2]_,
        and "rational" preseq's function.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        In kinds. The interval is for this sample's own future.

    See Also
    --------
    accumulation_curve, richness, backtest

    Notes
    -----
    The mixture gives v(r), the number of kinds whose expected count is r. In t more samples,
    ``sum v(r) exp(-r) (1 - exp(-t r))`` are new. Far past what the sample supports, the value
    levels off at `richness`, while the upper limit goes on rising.

    References
    ----------
    .. [1] Shen, Chao and Lin (2003). Predicting the number of new species in further taxonomic
       sampling. Ecology 84, 798-804.
    .. [2] Orlitsky, Suresh and Wu (2016). Optimal prediction of the number of unseen species.
       PNAS 113, 13283-13288.

    Examples
    --------
    >>> from unseen import Profile
    >>> butterflies = Profile({1: 118, 2: 74, 3: 44, 4: 24})
    >>> new_species(butterflies, butterflies.n, method="good-toulmin").value
    64.0
    """
    additional = as_effort(additional, "additional", least=0)
    min_count = whole_number(min_count, "min_count", least=1)
    if min_count > 1:
        method = usual_spelling(method) or "mixture"
        if method not in ("mixture", "rational"):
            raise InputError(
                f'The method {method!r} has no min_count. Use "mixture" or "rational".'
            )
    model = model_for(sample, method, confidence_level, population_size, FORMULAS)
    if formula := FORMULAS.get(model.method):
        new = formula(model.survey, additional, model.z, min_count)
        new = within_reach(new, model.survey, np.array(additional))
    elif min_count > 1:
        new = model.kinds_reaching(additional, min_count)
    else:
        new = model.new_kinds(np.array([additional])).at(0)
    return model.estimate(new, "kinds", model.notes_for(additional))
