"""Compare samples fairly: at equal coverage, or at equal size."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from unseen.core import Floats, InputError, Table, fraction
from unseen.estimators import coverage_search
from unseen.estimators.arguments import as_effort, as_orders
from unseen.estimators.batch import named_samples
from unseen.estimators.designs.capped import Capped
from unseen.estimators.designs.growth import GrowthModel
from unseen.estimators.intervals import Interval
from unseen.estimators.methods import model_for
from unseen.estimators.survey import NoEstimateError

# Complete coverage is approached, never reached.
_LEAST_MISSING_MASS = 1e-9

# A sample does not hold the default level down if it is this many times worse than the one at the
# upper quartile. So at most a quarter of the samples are left out, and none of four or fewer.
_FAR_BEHIND = 2
# Nor is a sample left out for a gain in level of less than this factor.
_CLOSE_BEHIND = 1.5
# A coverage of 95% suits any comparison, so no sample that reaches it is left out.
_AMPLE_MISSING_MASS = 0.05

_COLUMNS = "sample", "q", "size", "coverage", "value", "low", "high", "by", "design", "notes"


def compare(
    samples: Mapping[Any, Any],
    *,
    coverage: float | None = None,
    size: float | None = None,
    q: float | Iterable[float] = 0,
    method: str | None = None,
    population_size: int | None = None,
    confidence_level: float = 0.95,
) -> Table:
    """Estimate each sample's diversity at one coverage, or at one size.

    Parameters
    ----------
    samples : mapping of name to sample
        All must count items, or all sampling units.
    coverage, size : float, optional
        Give at most one. The default is the highest coverage that the samples reach when doubled.
        Filtered samples have no known coverage, so their default is the smallest size. Either
        default passes over a few samples that lie far behind the rest; those get NaN and a note.
    q : number or numbers, default 0
        The order of the Hill number; 0 counts kinds.
    method : str, optional
        As for `accumulation_curve`. "chao" gives the values of iNEXT's estimateD.
    population_size : int, optional
        The items or units of the whole population, if the sample was drawn without replacement.
    confidence_level : float, default 0.95
        How often the interval should hold the truth.

    Returns
    -------
    Table
        A row for each q and sample, with the columns sample, q, size, coverage, value, low, high,
        by ("coverage" or "size": which was made equal), design and notes.

    See Also
    --------
    contrast : Whether groups of replicates differ.

    Notes
    -----
    Equal sizes understate the lead of a richer population, and equal coverage does not [1]_. The
    size that gives a coverage is itself in doubt, and the interval includes that.

    References
    ----------
    .. [1] Chao and Jost (2012). Coverage-based rarefaction and extrapolation. Ecology 93,
       2533-2547.

    Examples
    --------
    >>> sites = {"north": {"a": 9, "b": 1}, "south": {"a": 2, "b": 2, "c": 1}}
    >>> [round(kinds, 2) for kinds in compare(sites, size=5)["value"]]
    [1.5, 3.0]
    """
    orders, named = as_orders(q), named_samples(samples)
    if named is None:
        raise InputError('compare takes a mapping of name to sample: {"north": a, "south": b}.')
    if coverage is not None and size is not None:
        raise InputError("Compare at one coverage or at one size, not both.")
    models, reasons = {}, {}
    for name, sample in named.items():
        try:
            models[name] = model_for(sample, method, confidence_level, population_size)
        except NoEstimateError as reason:
            reasons[name] = str(reason)
    _check_one_kind_of_size(models.values())
    behind: dict[Any, str] = {}
    if size is not None:
        by, level = "size", as_effort(size, "size", least=1)
    elif coverage is not None:
        by, level = "coverage", fraction(coverage, "coverage")
    else:
        by, level, behind = default_level(models)
    cells = {
        name: _left_out(model, orders, behind[name])
        if name in behind
        else _cells(model, orders, by, level)
        for name, model in models.items()
    }
    rows = [
        {"sample": name, "q": order, "by": by}
        | (cells[name][index] if name in cells else {"notes": reasons[name]})
        for index, order in enumerate(orders)
        for name in named
    ]
    return Table({column: [row.get(column) for row in rows] for column in _COLUMNS})


def default_level(models: Mapping[Any, GrowthModel]) -> tuple[str, float, dict[Any, str]]:
    """Return what to make equal, its level, and a note for each sample that cannot reach it."""
    if not models:
        return "size", 1, {}
    # Even where it is restored, the coverage of a filtered sample is too rough to compare at.
    if any(model.design == "filtered" or isinstance(model, Capped) for model in models.values()):
        sizes = np.array([model.size for model in models.values()])
        kept = _within_reach(1 / sizes, ample=0)
        by, level = "size", float(sizes[kept].min())
        target = f"the size of {level:,.0f} at which the others are compared"
    else:
        doubled = [model.missing_mass_at(np.array([2 * model.size])) for model in models.values()]
        missing = np.nan_to_num([mass.value[0] for mass in doubled], nan=1)
        kept = _within_reach(missing, _AMPLE_MISSING_MASS)
        by, level = "coverage", 1 - max(float(missing[kept].max()), _LEAST_MISSING_MASS)
        percent = coverage_search.as_percent(level)
        target = f"the coverage of {percent} at which the others are compared, even if doubled"
    note = f"Too small to reach {target}. Run compare with a lower --{by} ({by}=) to include it."
    return by, level, {name: note for name, keep in zip(models, kept, strict=True) if not keep}


def _within_reach(shortfalls: Floats, ample: float) -> np.ndarray:
    upper_quartile = np.quantile(shortfalls, 0.75, method="higher")
    kept = shortfalls <= max(_FAR_BEHIND * upper_quartile, ample)
    return shortfalls <= _CLOSE_BEHIND * shortfalls[kept].max()


def _check_one_kind_of_size(models: Iterable[GrowthModel]) -> None:
    if len({model.survey.units is None for model in models}) > 1:
        raise InputError(
            "Some of these samples count items and others sampling units. Their sizes, coverages "
            "and diversities mean different things, so they cannot be compared. Read all one way."
        )


def _cells(model: GrowthModel, orders: list[float], by: str, level: float) -> list[dict[str, Any]]:
    """Return a sample's row for each order."""
    if by == "size":
        size, notes = level, model.notes_for(level - model.size)
        if size > model.largest_size and not notes:
            notes = (f"It has only {model.survey.size:,} {model.survey.size_unit}.",)
        found = [model.diversity_at(q, np.array([size])) for q in orders]
        coverage = 1 - float(model.missing_mass_at(np.array([size])).value[0])
    else:
        sizes = coverage_search.sizes_for(model, np.array([level]))
        size = float(sizes.value[0])
        notes = coverage_search.notes_on(model, level, size)
        if not math.isfinite(size):
            return _left_out(model, orders, *notes)
        found = [coverage_search.diversity_at_coverage(model, q, sizes) for q in orders]
        coverage = level if size > 1 else 1 - float(model.missing_mass_at(np.ones(1)).value[0])
    return [_row(model, size, coverage, interval.at(0), notes) for interval in found]


def _left_out(model: GrowthModel, orders: list[float], *notes: str) -> list[dict[str, Any]]:
    nothing = Interval.unknown(math.nan, math.nan)
    return [_row(model, math.nan, math.nan, nothing, notes)] * len(orders)


def _row(
    model: GrowthModel, size: float, coverage: float, interval: Interval, notes: tuple[str, ...]
) -> dict[str, Any]:
    limits = interval.around_value()._asdict()
    about = {"design": model.design, "notes": " ".join(model.notes_on(interval.value, notes))}
    return {"size": size, "coverage": coverage, **limits, **about}
