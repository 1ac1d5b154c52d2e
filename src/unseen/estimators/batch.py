"""Many samples at once: a mapping of name to sample gives a table."""

import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, cast, overload

from unseen.core import Estimate, Incidence, InputError, Sample, Table, as_sample
from unseen.core.sample import as_one_table
from unseen.estimators.survey import NoEstimateError

_Options = ParamSpec("_Options")
_Result = TypeVar("_Result", covariant=True)

#: Some rows of a table, by column. One of them is ``notes``.
Columns = Mapping[str, list[Any]]

#: Any one sample, as an estimator takes it.
OneSample = Sample | Mapping[Any, int]


class Estimator(Protocol[_Options, _Result]):
    """A function that gives its own result for one sample, and a `Table` for samples by name."""

    @overload
    def __call__(
        self, sample: OneSample, /, *arguments: _Options.args, **options: _Options.kwargs
    ) -> _Result: ...
    @overload
    def __call__(
        self, sample: Mapping[Any, Any], /, *arguments: _Options.args, **options: _Options.kwargs
    ) -> Table: ...


def named_samples(data: Any) -> Mapping[Any, Any] | None:
    """Return the samples if `data` maps names to samples, and None if it is one sample.

    Samples given together are one table, so a filter is detected for all of them alike.
    """
    if hasattr(data, "profile") or not isinstance(data, Mapping):
        return None
    if not isinstance(next(iter(data.values()), None), Mapping | Incidence):
        return None
    samples = {}
    for name, sample in data.items():
        try:
            samples[name] = as_sample(sample)
        except InputError as error:
            raise InputError(f"Sample {name!r}: {error}") from None
    return as_one_table(samples)


def per_sample(
    estimator: Callable[Concatenate[Any, _Options], _Result],
) -> Estimator[_Options, _Result]:
    """Let an estimator of one sample take many, and return a table with the column ``sample``."""

    @functools.wraps(estimator)
    def estimate(sample: Any, *arguments: Any, **options: Any) -> _Result | Table:
        samples = named_samples(sample)
        if samples is None:
            return estimator(sample, *arguments, **options)
        return tabulate(samples, lambda one: _columns(estimator(one, *arguments, **options)))

    return cast(Estimator[_Options, _Result], estimate)


def by_order(
    sample: Any, orders: list[float] | None, results: Callable[[Any], Sequence[_Result]]
) -> _Result | Table:
    """Give the one result of a sample; or, for several samples or `orders`, a table of all."""
    samples = named_samples(sample)
    if samples is None and orders is None:
        return results(sample)[0]

    def columns_of(one: Any) -> Columns:
        parts = list(map(_columns, results(one)))
        if orders:
            pairs = zip(orders, parts, strict=True)
            parts = [{"q": [q] * len(part["notes"]), **part} for q, part in pairs]
        return stacked(parts).columns

    return Table(columns_of(sample)) if samples is None else tabulate(samples, columns_of)


def tabulate(samples: Mapping[Any, Any], columns_of: Callable[[Any], Columns]) -> Table:
    """Gather each sample's rows. A sample without an estimate keeps a row that says why."""
    parts = []
    for name, sample in samples.items():
        try:
            columns = columns_of(sample)
        except NoEstimateError as reason:
            columns = {"notes": [str(reason)]}
        parts.append({"sample": [name] * len(columns["notes"]), **columns})
    return stacked(parts)


def stacked(parts: Sequence[Columns]) -> Table:
    """Put parts one below the other, with None where a part lacks a column. ``notes`` is last."""
    names = [name for name in dict.fromkeys(chain.from_iterable(parts)) if name != "notes"]
    columns: dict[str, list[Any]] = {name: [] for name in [*names, "notes"]}
    for part in parts:
        for name, cells in columns.items():
            cells += part.get(name) or [None] * len(part["notes"])
    return Table(columns)


def one_row(cells: Mapping[str, Any]) -> Columns:
    """Return the columns of a single row."""
    return {name: [cell] for name, cell in cells.items()}


def with_notes(table: Table, notes: Iterable[str]) -> Columns:
    """Add the column ``notes``. They stand once, in the first row."""
    return table.columns | {"notes": [" ".join(notes)] + [""] * (len(table) - 1)}


def _columns(result: Any) -> Columns:
    if isinstance(result, Estimate):
        return one_row(vars(result) | {"notes": " ".join(result.notes)})
    return with_notes(result.to_table(), result.notes)
