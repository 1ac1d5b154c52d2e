"""Checks of the estimators' own arguments: efforts, coverages and orders."""

from numbers import Real
from typing import Any

import numpy as np

from unseen.core import Floats, InputError, fraction

# Far above any sample, and low enough that no formula overflows.
_LARGEST_EFFORT = 1e45

# By this order a Hill number is all but one over the largest share.
_HIGHEST_ORDER = 1000

# Nearer to 1 than this, the general formula divides rounding errors by 1 - q.
_SHANNON_WITHIN = 1e-6


def as_effort(value: Any, name: str, *, least: int) -> float:
    """Return a number of items or units, which may lie between whole numbers, as a float."""
    number: Any = value
    if not isinstance(value, Real) or not least <= number <= _LARGEST_EFFORT:
        raise InputError(
            f"{name} must be a number from {least} to {_LARGEST_EFFORT:g}, not {value!r:.40}."
        )
    return float(value)


def as_efforts(values: Any) -> Floats:
    """Return one size or many as an array."""
    return np.array([as_effort(size, "A size", least=0) for size in _listed(values, "sizes")])


def as_coverages(values: Any) -> Floats:
    """Return one coverage or many as an array."""
    return np.array([fraction(value, "A coverage") for value in _listed(values, "coverages")])


def as_order(q: Any) -> float:
    """Check the order of a Hill number. A whole one is returned as an int."""
    number: Any = q
    if not isinstance(q, Real) or not 0 <= number <= _HIGHEST_ORDER:
        raise InputError(
            f"q must be a number from 0 to {_HIGHEST_ORDER}, such as 0 (richness), 1 (Shannon) "
            f"or 2 (Simpson), not {q!r:.40}."
        )
    return round(number) if number % 1 == 0 or abs(number - 1) < _SHANNON_WITHIN else float(q)


def as_orders(q: Any) -> list[float]:
    """Check one order or many."""
    return [as_order(order) for order in _listed(q, "q")]


def _listed(values: Any, name: str) -> list[Any]:
    if isinstance(values, np.ndarray):
        values = values.ravel().tolist()
    listed = list(values) if np.iterable(values) and not isinstance(values, str) else [values]
    if not listed:
        raise InputError(f"{name} is empty. Give at least one, or leave it out.")
    return listed
