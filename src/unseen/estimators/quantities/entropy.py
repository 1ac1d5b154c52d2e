"""The Shannon entropy of the whole population."""

from collections.abc import Callable, Mapping

from unseen.core import Estimate, nats_per
from unseen.estimators.batch import OneSample, per_sample
from unseen.estimators.classical import entropy as classical
from unseen.estimators.intervals import Interval
from unseen.estimators.methods import model_for
from unseen.estimators.survey import Survey

FORMULAS: Mapping[str, Callable[[Survey, float], Interval]] = {
    "chao-shen": classical.chao_shen,
    "miller-madow": classical.miller_madow,
    "plug-in": classical.plug_in,
}


@per_sample
def entropy(
    sample: OneSample,
    *,
    unit: str = "bits",
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate:
    """Estimate the Shannon entropy of the population's kinds, the unseen ones included.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    unit : {"bits", "nats"}, default "bits"
    method : str, optional
        The default is the mixture. The classical ones are "chao" (iNEXT's, also spelt
        "chao-wang-jost"), "chao-shen", "miller-madow" and "plug-in".
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        For a filtered sample, it is the entropy of the kinds that were kept.

    See Also
    --------
    diversity

    Notes
    -----
    A sample estimates all but the tail of the entropy's series without bias [1]_, by
    ``sum f[j] (j / n) (digamma(n) - digamma(j))``. The mixture adds the tail.

    References
    ----------
    .. [1] Zhang (2012). Entropy estimation in Turing's perspective. Neural Computation 24,
       1368-1389.

    Examples
    --------
    >>> print(entropy({"a": 200, "b": 100, "c": 100}, method="plug-in"))
    1.5 bits (95% interval 1.435 to 1.565; plug-in)
    """
    per_nat = 1 / nats_per(unit)
    model = model_for(sample, method, confidence_level, population_size, FORMULAS)
    formula = FORMULAS.get(model.method)
    nats = formula(model.survey, model.z) if formula else model.entropy
    return model.estimate(nats.map(lambda part: max(part, 0) * per_nat), unit)
