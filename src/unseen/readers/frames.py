"""Profile a data frame inside its own engine, so that only the profile travels."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import narwhals.stable.v2 as nw

from unseen.core import MAX_COUNT, InputError, Origin, Profile, as_one_table, distinct_names
from unseen.core.words import plural
from unseen.readers.formats.cells import cell_text
from unseen.readers.layout.grid import find_name

# One worker holds the kinds of about this many partitions. Fewer would mean more shuffling.
_DASK_PARTITIONS_PER_SHARE = 8
# In these units any count fits a float exactly, without which Arrow refuses to convert it.
_TOTAL_UNIT = 2**10


def profile_frame(
    frame: Any, column: str | Sequence[str], *, weight: str | None = None, by: str | None = None
) -> Profile | dict[str, Profile]:
    """Return the `Profile` of the items in a column, counted by the frame's own engine.

    Values are compared as they are: " a" is not "a", and "" is an item. `read_samples` cleans
    them instead, which not every engine can do.

    Parameters
    ----------
    frame : data frame
        From pandas, Polars, Arrow, DuckDB, Dask or Spark.
    column : str or list of str
        The column with the items, or several that make an item together.
    weight : str, optional
        The column with each row's count. Null or NaN is 0.
    by : str or Series, optional
        One sample for each value in this column.

    Returns
    -------
    Profile or dict
        With `by`, a dict of profiles by sample. A row with a null or NaN in its item or sample is
        skipped, and counted in a note in `origin`.

    Examples
    --------
    >>> import pyarrow
    >>> profile_frame(pyarrow.table({"user": ["ada", "bo", "ada", None]}), "user")
    Profile({1: 1, 2: 1})
    """
    if hasattr(by, "dtype"):
        frame, by = with_series(frame, by)
    table = nw.from_native(frame, pass_through=True)
    if not isinstance(table, nw.DataFrame | nw.LazyFrame):
        raise InputError(
            f"Expected a data frame, not a {type(frame).__name__}. For a file, use "
            "unseen.profile_file; for a list, array or series, unseen.count."
        )
    names = list(column) if isinstance(column, list | tuple) else [column]
    if not names:
        raise InputError("Name at least one column that holds the items.")
    # Names of our own cannot clash, and mean nothing special to any engine.
    roles: dict[str, Any] = {f"label{part}": name for part, name in enumerate(names)}
    roles |= {role: name for role, name in (("sample", by), ("weight", weight)) if name is not None}
    known = dict(enumerate(map(str, table.columns)))
    # Spark, and DuckDB 1.5.0, take a dot in a name for a path.
    if table.implementation.is_spark_like():
        table = nw.from_native(frame.toDF(*(f"column{place}" for place in known)))
    elif table.implementation.is_duckdb():
        table = nw.from_native(frame.project(", ".join(f"#{p + 1} AS column{p}" for p in known)))
    places = {role: find_name(known, str(name), "The frame") for role, name in roles.items()}
    items = table.lazy().select(nw.nth(place).alias(role) for role, place in places.items())
    if isinstance(table, nw.DataFrame) and weight and _are_counts(table[:, places["weight"]]):
        items = items.with_columns(nw.col("weight").cast(nw.Int64))
    elif weight is not None:
        items = _weighed(items, weight)
    rows = _summarise(items).collect().rows(named=True)
    reading = f"the items in column {' and '.join(map(repr, names))}"
    profiles = _profiles(rows, reading, weight)
    return as_one_table(profiles) if by is not None else profiles.get("", Profile({}))


def with_series(frame: Any, series: Any) -> tuple[Any, str]:
    """Add a Series to a frame as one more column, and return that column's name too."""
    table = nw.from_native(frame, pass_through=True)
    column = nw.from_native(series, pass_through=True, allow_series=True)
    are_in_memory = isinstance(table, nw.DataFrame) and isinstance(column, nw.Series)
    if not (are_in_memory and len(column) == len(table)):
        raise InputError("by takes the name of a column, or a Series as long as a frame in memory.")
    *_, name = distinct_names([*map(str, table.columns), str(column.name or "sample")])
    return table.with_columns(column.alias(name)).to_native(), name


def _summarise(items: Any) -> Any:
    """Count each kind, then count the kinds with each count."""
    schema = items.collect_schema()
    keys = [name for name in schema if name not in ("weight", "total")]
    # Some engines tell -0.0 from 0.0, or take NaN for a value.
    floats = [(nw.col(key) + 0.0).fill_nan(None) for key in keys if schema[key].is_float()]
    items = items.with_columns(floats) if floats else items
    times = nw.col("weight").sum() if "weight" in schema else nw.len()
    totals = {"total": nw.col("total").sum()} if "total" in schema else {}
    shares = math.ceil(getattr(items.to_native(), "npartitions", 1) / _DASK_PARTITIONS_PER_SHARE)
    if shares > 1:
        kinds = _count_in_shares(items.to_native(), keys, shares)
    else:
        kinds = items.group_by(keys).agg(times=times, **totals)
    kinds = kinds.with_columns(is_null=nw.any_horizontal(nw.col(keys).is_null(), ignore_nulls=True))
    pairs = kinds.group_by("times", "is_null", *{"sample"}.intersection(keys))
    return pairs.agg(kinds=nw.len(), **totals)


def _count_in_shares(items: Any, keys: list[str], shares: int) -> Any:
    """Dask gathers all kinds on one worker unless it is told not to, which Narwhals cannot do."""
    sums = {"times": ("weight", "sum"), "total": ("total", "sum")}
    wanted = sums if "weight" in items.columns else {"times": (keys[0], "size")}
    groups = items.groupby(keys, dropna=False, observed=True, sort=False)
    return nw.from_native(groups.agg(**wanted, split_out=shares).reset_index())


def _are_counts(weights: Any) -> bool:
    """Whether a column in memory is plainly safe to sum. Asking is cheaper than `_weighed`."""
    if not weights.dtype.is_integer() or weights.null_count() or weights.is_empty():
        return False
    return bool(weights.min() >= 0 and int(weights.max()) * len(weights) <= MAX_COUNT)


def _weighed(items: Any, name: str) -> Any:
    """Make the weights integers, and add `total`, to be summed as floats, which never wrap.

    A weight that is no count makes the total too large, so one sum checks everything.
    """
    dtype = items.collect_schema()["weight"]
    if not (dtype.is_numeric() or dtype == nw.Boolean):
        raise InputError(f"The weights in column {name!r} are {dtype}, not numbers. Convert them.")
    weight = nw.col("weight")
    if dtype.is_float() or dtype.is_decimal():
        weight = weight.cast(nw.Float64).fill_nan(None).fill_null(0.0)
        items = items.with_columns(weight)
        usable = nw.col("weight").clip(-1.0, float(2**53)).floor().cast(nw.Int64)
        items = items.with_columns(total=usable)
        is_whole = nw.col("total").cast(nw.Float64) == nw.col("weight")
        weight = nw.when(is_whole).then(nw.col("total")).otherwise(-1)
    elif dtype == nw.UInt64:
        weight = weight.clip(upper_bound=nw.lit(MAX_COUNT, nw.UInt64))
    whole = weight.fill_null(False if dtype == nw.Boolean else 0).cast(nw.Int64)
    penalty = (nw.col("weight") < 0).cast(nw.Float64) * float(MAX_COUNT)
    return items.with_columns(weight=whole).with_columns(
        total=(nw.col("weight") // _TOTAL_UNIT).cast(nw.Float64) + penalty
    )


def _profiles(rows: list[dict[str, Any]], reading: str, weight: str | None) -> dict[str, Profile]:
    total = sum(row.get("total", 0) for row in rows)
    if total > MAX_COUNT // _TOTAL_UNIT or any(row["times"] < 0 for row in rows):
        raise InputError(
            f"Column {weight!r} holds a weight that is negative, not a whole number, or too large. "
            "These estimators need raw counts; relative or normalised abundances cannot be used."
        )
    kinds: defaultdict[str, dict[int, int]] = defaultdict(dict)
    skipped = int(sum(row["times"] * row["kinds"] for row in rows if row["is_null"]))
    notes = (f"Skipped {plural(skipped, 'item' if weight else 'row')} with a null or NaN.",)
    origin = Origin(reading, notes=notes if skipped else ())
    for row in (row for row in rows if not row["is_null"]):
        kinds[cell_text(row.get("sample"))][int(row["times"])] = row["kinds"]
    return {name: Profile(kinds[name], origin=origin) for name in sorted(kinds)}
