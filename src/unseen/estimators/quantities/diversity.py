"""Hill numbers: how many equally common kinds would be as diverse."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, overload

import numpy as np

from unseen.core import Estimate, Table
from unseen.estimators.arguments import as_orders
from unseen.estimators.batch import OneSample, by_order
from unseen.estimators.classical.entropy import observed_hill_number
from unseen.estimators.intervals import Interval
from unseen.estimators.methods import model_for
from unseen.estimators.survey import Survey

FORMULAS: Mapping[str, Callable[[Survey, float, float], Interval]] = {
    "plug-in": observed_hill_number,
}


@overload
def diversity(sample: OneSample, q: float = 1, **options: Any) -> Estimate: ...
@overload
def diversity(sample: Any, q: float | Iterable[float] = 1, **options: Any) -> Table: ...
def diversity(  # type: ignore[misc]
    sample: Any,
    q: float | Iterable[float] = 1,
    *,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Estimate | Table:
    """Estimate the Hill number: how many equally common kinds would be as diverse.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with a row for each.
    q : number or numbers, default 1
        The order, from 0 up. 0 is `richness`, 1 the exponential of Shannon entropy, and 2 the
        inverse Simpson index. Several give a `Table` with the column ``q``: a diversity profile.
    method : str, optional
        The default suits the sample's design. "chao" is iNEXT's asymptotic estimate [2]_, and
        "plug-in" is the diversity of the sample itself.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Estimate
        In effective kinds. Below q = 1 the default has no upper limit, as richness has none.

    See Also
    --------
    compare, evenness

    Notes
    -----
    The Hill number is ``(sum p^q)^(1 / (1 - q))`` [1]_. A kind seen j times adds
    ``j! (n - q)! / ((j - q)! n!)`` to the sum, which is unbiased for whole q. Below q = 2, the
    mixture adds what rare and unseen kinds leave out.

    References
    ----------
    .. [1] Hill (1973). Diversity and evenness. Ecology 54, 427-432.
    .. [2] Chao and Jost (2015). Estimating diversity and entropy profiles via discovery rates of
       new species. Methods in Ecology and Evolution 6, 873-882.

    Examples
    --------
    >>> round(diversity({"a": 2, "b": 2, "c": 1}, q=2, method="chao").value, 6)
    5.0
    >>> [round(d, 2) for d in diversity({"a": 9, "b": 1}, [0, 0.5, 2], method="plug-in")["value"]]
    [2.0, 1.6, 1.22]
    """
    orders = as_orders(q)

    def estimates(one: Any) -> list[Estimate]:
        model = model_for(one, method, confidence_level, population_size, FORMULAS)
        formula = FORMULAS.get(model.method)
        found = (formula(model.survey, q, model.z) if formula else model.hill(q) for q in orders)
        return list(map(model.estimate, found, map(hill_unit, orders)))

    return by_order(sample, orders if np.iterable(q) else None, estimates)


def hill_unit(q: float) -> str:
    """Say what a Hill number of this order counts."""
    return "effective kinds" if q else "kinds"
