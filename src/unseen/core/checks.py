"""Checks of arguments, each with the error that names its remedy."""

import math
import sys
from collections.abc import Callable, Mapping
from numbers import Number, Real
from typing import Any, TypeVar

import numpy as np

from unseen.core.arrays import Ints
from unseen.core.errors import InputError

MAX_COUNT = 2**63 - 1

_Choice = TypeVar("_Choice")


def choose(options: Mapping[str, _Choice], name: str, what: str) -> _Choice:
    """Look `name` up in a table of methods or the like; an unknown name lists the known ones."""
    if not isinstance(name, str) or name not in options:
        raise InputError(f"Unknown {what} {name!r}. Choose one of: {', '.join(options)}.")
    return options[name]


def whole_number(value: Any, name: str, *, least: int = 0, most: int | None = None) -> int:
    """Return `value` as an int from `least` to `most`. Whole floats such as 1e6 are accepted."""
    if not _is_whole(value) or value < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {_show(value)}.")
    number = int(value)
    if most is not None and number > most:
        raise InputError(f"{name} can be at most {most:,}, not {_show(value)}.")
    return number


def positive_number(value: Any, name: str) -> float:
    """Return `value` as a finite float above 0."""
    number: Any = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, Real) or not 0 < number <= sys.float_info.max:
        raise InputError(f"{name} must be a positive number, not {_show(value)}.")
    return float(value)


def fraction(value: Any, name: str) -> float:
    """Return `value` as a float strictly between 0 and 1."""
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise InputError(f"{name} must lie between 0 and 1, as 0.95 does, not {_show(value)}.")
    return float(value)


def as_counts(
    values: Any, place: Callable[[int], str] = "Entry {}".format, *, copy: bool = True
) -> Ints:
    """Return raw counts. `place` words an index for an error.

    With `copy`, later changes to `values` do not reach the result.
    """
    array = unmasked(values) if hasattr(values, "__array__") else exact_array(values)
    if array.ndim != 1:
        raise InputError(
            f"Counts must form one list, not an array of shape {array.shape}. "
            "For a table of many samples, use unseen.read_samples."
        )
    if array.dtype.kind in "iub":
        if array.dtype != np.uint64 and array.min(initial=0) >= 0:
            may_change = array.flags.writeable or not array.flags.owndata
            return array.astype(np.int64, copy=copy and may_change)
        valid = (array >= 0) & (array <= np.int64(MAX_COUNT))
    elif array.dtype.kind == "f":
        valid = (array >= 0) & (array < np.float64(2**63)) & (array == np.floor(array))
    else:
        valid = np.array([_is_whole(value) and 0 <= value <= MAX_COUNT for value in array], bool)
    if not valid.all():
        index = int(valid.argmin())
        raise InputError(f"{place(index)}: {_why_not_a_count(array[index])}")
    return array.astype(np.int64)


def unmasked(values: Any) -> np.ndarray[Any, Any]:
    """Return a plain array, with 0 for masked entries; `np.asarray` would uncover them."""
    return np.asarray(values.filled(0) if hasattr(values, "filled") else values)


def exact_array(values: Any) -> np.ndarray[Any, Any]:
    """Make an array without rounding: NumPy turns large ints into floats if a float is near."""
    if not np.iterable(values):
        raise InputError(f"Expected a list of counts, not {_show(values)}.")
    values = list(values)
    try:
        array = np.array(values)
    except ValueError:
        return np.fromiter(values, object)
    return array if array.dtype.kind in "iu" else np.array(values, object)


def _why_not_a_count(value: Any) -> str:
    if not _is_whole(value):
        return (
            f"{_show(value)} is not a whole number. These estimators need raw counts; "
            "relative or normalised abundances cannot be used."
        )
    if value < 0:
        return f"{_show(value)} is negative. A count is how often a kind was seen: 0 or more."
    return f"{_show(value)} is too large. A count can be at most 2^63 - 1."


def _is_whole(value: Any) -> bool:
    number: Any = value
    try:
        return isinstance(value, Number) and bool(int(number) == number)
    except (ValueError, OverflowError, TypeError):  # NaN, infinity, complex
        return False


def _show(value: Any) -> str:
    return repr(value.item() if isinstance(value, np.generic) else value)


def nats_per(unit: str) -> float:
    """Return the nats in a unit of information."""
    return choose({"bits": math.log(2), "nats": 1.0}, unit, "unit")
