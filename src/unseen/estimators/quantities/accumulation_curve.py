"""Diversity and coverage as the sample shrinks and grows."""

from collections.abc import Iterable
from typing import Any, overload

import numpy as np

from unseen.core import Floats, InputError, Table, choose
from unseen.estimators import coverage_search
from unseen.estimators.arguments import as_coverages, as_effort, as_efforts, as_orders
from unseen.estimators.batch import OneSample, by_order
from unseen.estimators.curve import Curve
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.intervals import Interval
from unseen.estimators.methods import model_for
from unseen.estimators.survey import NoEstimateError

_STEPS = 20


@overload
def accumulation_curve(
    sample: OneSample, q: float = 0, sizes: Any = None, **options: Any
) -> Curve: ...
@overload
def accumulation_curve(
    sample: Any, q: float | Iterable[float] = 0, sizes: Any = None, **options: Any
) -> Table: ...
def accumulation_curve(  # type: ignore[misc]
    sample: Any,
    q: float | Iterable[float] = 0,
    sizes: Any = None,
    *,
    coverages: Any = None,
    by: str | None = None,
    up_to: float = 2,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Curve | Table:
    """Rarefy and extrapolate a sample, by size or by coverage.

    Parameters
    ----------
    sample : Counts, Profile, Incidence, Replicates or mapping of label to count
        A mapping of name to sample gives a `Table`, with some rows for each.
    q : number or numbers, default 0
        The order of the Hill number; 0 counts kinds. Several give a `Table`.
    sizes, coverages : numbers, optional
        The points of the curve; give at most one. Sizes are in items, or units for incidence.
    by : {"size", "coverage"}, optional
        What the limits hold fixed. At a fixed coverage the size is in doubt too, so the limits
        are wider; they are those of `compare`. The default is "coverage" if `coverages` are given.
    up_to : number, default 2
        Without points, the curve has 20 steps to the sample's size, and 20 to this multiple.
    method : str, optional
        The default suits the sample's design. "mixture" ignores any order, "sequence" follows
        it, and "chao" gives iNEXT's curves.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Curve
        Its limits are for the population, so they do not close at the sample's size. That of a
        filtered sample ends there, and has no coverage.

    Notes
    -----
    Rarefaction is the exact mean over all parts of the sample [1]_. For q = 0 it is
    ``sum f[j] (1 - C(n - j, m) / C(n, m))``, and `new_species` goes on from there.

    References
    ----------
    .. [1] Chao et al. (2014). Rarefaction and extrapolation with Hill numbers. Ecological
       Monographs 84, 45-67.

    Examples
    --------
    >>> accumulation_curve({"a": 2, "b": 1, "c": 1}, sizes=[1, 2, 4]).values.round(3)
    array([1.   , 1.833, 3.   ])
    """
    orders, up_to = as_orders(q), as_effort(up_to, "up_to", least=1)
    if coverages is not None and (sizes is not None or by == "size"):
        raise InputError("A curve is by size or by coverage. Give sizes or coverages, not both.")
    curves_at = choose(_AXES, by or ("size" if coverages is None else "coverage"), "axis")
    sizes = None if sizes is None else as_efforts(sizes)
    coverages = None if coverages is None else as_coverages(coverages)

    def curves(one: Any) -> list[Curve]:
        model = model_for(one, method, confidence_level, population_size)
        if coverages is not None:
            return _by_coverage(model, orders, None, coverages)
        return curves_at(model, orders, _default_sizes(model, up_to) if sizes is None else sizes)

    return by_order(sample, orders if np.iterable(q) else None, curves)


def _by_size(model: GrowthModel, orders: list[float], sizes: Floats) -> list[Curve]:
    # Below one item, everything falls in a straight line to nothing.
    at, part = np.maximum(sizes, 1), np.minimum(sizes, 1)
    coverage = _rising(model.missing_mass_at(at).complement(), at).times(part)
    return [
        _curve(
            model, q, "size", sizes, _rising(model.diversity_at(q, at), at).times(part), coverage
        )
        for q in orders
    ]


def _by_coverage(
    model: GrowthModel, orders: list[float], sizes: Floats | None, coverages: Floats | None = None
) -> list[Curve]:
    """Give curves at some `coverages`, or else at those of `sizes`."""
    if np.isnan(model.missing_mass.value):
        raise NoEstimateError(" ".join(model.notes))
    if sizes is not None:
        sizes = np.maximum(sizes, 1)
        coverages = 1 - model.missing_mass_at(sizes).value
    assert coverages is not None
    found = coverage_search.sizes_for(model, coverages)
    if sizes is None:
        if np.isinf(found.value).any():
            raise NoEstimateError(coverage_search.notes_on(model, coverages.max(), np.inf)[0])
        sizes = found.value
    found = Interval(sizes, np.minimum(found.low, sizes), np.maximum(found.high, sizes))
    coverage = model.missing_mass_at(sizes).complement()
    values = (coverage_search.diversity_at_coverage(model, q, found) for q in orders)
    pairs = zip(orders, values, strict=True)
    return [_curve(model, q, "coverage", sizes, diversity, coverage) for q, diversity in pairs]


_AXES: dict[str, Any] = {"size": _by_size, "coverage": _by_coverage}


def _curve(
    model: GrowthModel, q: float, by: str, sizes: Floats, diversity: Interval, coverage: Interval
) -> Curve:
    return Curve(
        sizes,
        *diversity,
        *coverage,
        q=q,
        sample_size=model.survey.size,
        size_unit=model.survey.size_unit,
        confidence_level=model.confidence_level,
        method=model.method,
        notes=model.notes_on(diversity.value[0], model.notes_for(sizes.max() - model.size)),
        design=model.design,
        by=by,
    )


def _default_sizes(model: GrowthModel, up_to: float) -> Floats:
    size, end = model.size, min(up_to * model.unfiltered.size, model.largest_size)
    # Closer together at the start, where the curve bends most.
    parts = size * np.linspace(0, 1, _STEPS + 1) ** 2, np.linspace(size, end, _STEPS + 1)
    return np.unique(np.maximum(np.rint(np.concatenate(parts)), 1))


def _rising(interval: Interval, sizes: Floats) -> Interval:
    """The true curve never falls, so a limit that holds at one size also holds on one side."""
    order = sizes.argsort()
    low, high = np.empty((2, len(sizes)))
    low[order] = np.maximum.accumulate(interval.low[order])
    high[order] = np.maximum.accumulate(interval.high[order])
    return Interval(interval.value, np.fmin(low, interval.value), np.fmax(high, interval.value))
