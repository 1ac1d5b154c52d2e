"""The methods, populations and horizons of a study, in the many forms that callers give them."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

from unseen import estimators
from unseen.core import InputError, Population, Profile, as_population, by_distinct_name
from unseen.simulation.targets import Target

Estimator = Callable[..., Any]

# An ordinary sample: a method of ours that fails on it was called wrongly.
_PROBE = Profile({1: 20, 2: 10, 3: 6, 4: 4, 5: 3, 6: 2, 8: 1, 20: 1})


def listed(values: Any) -> list[Any]:
    """Return one value or several as a list. Of a mapping, take the values."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values]
    entries = list(values.values() if isinstance(values, Mapping) else values)
    if not entries:
        raise InputError("A study needs at least one method, population, size and horizon.")
    return entries


def as_horizon(horizon: Any) -> float:
    """Check how many times as large a sample is to become."""
    if not isinstance(horizon, Real) or not 1 < float(horizon) < math.inf:
        raise InputError(
            f"horizon is how many times as large the sample becomes: more than 1, not {horizon!r}."
        )
    return int(float(horizon)) if float(horizon).is_integer() else float(horizon)


def name_methods(methods: Any, target: Target, confidence_level: float) -> dict[str, Estimator]:
    """Return each method as a function, by name."""
    entries = _all_methods(target) if methods is None else listed(methods)
    functions = [_as_estimator(method, target, confidence_level) for method in entries]
    own_names = (_own_name(method) for method in entries)
    return by_distinct_name(methods if isinstance(methods, Mapping) else own_names, functions)


def name_populations(populations: Any) -> dict[str, Population]:
    """Return each population by name. A collection of numbers is the weights of one."""
    several = isinstance(populations, Mapping | list | tuple) and not isinstance(
        listed(populations)[0], Real
    )
    entries = listed(populations) if several else [populations]
    if any(isinstance(one, str) for one in entries):
        raise InputError("A population is not a name. Make one, as sampling.zipf(1000) does.")
    made = [as_population(one) for one in entries]
    named = several and isinstance(populations, Mapping)
    return by_distinct_name(
        populations if named else (population.name for population in made), made
    )


def _all_methods(target: Target) -> list[str]:
    """Return our methods for the target, without those that need more than a sample."""
    names = []
    for name in estimators.METHODS[target.estimator]:
        with contextlib.suppress(InputError):
            _as_estimator(name, target, 0.95)
            names.append(name)
    return names


def _as_estimator(method: Any, target: Target, confidence_level: float) -> Estimator:
    if callable(method):
        return method
    if not isinstance(method, str):
        raise InputError(f"A method is a name or a function of a sample, not {method!r:.80}.")
    options: dict[str, Any] = {"method": None if method == "default" else method}
    if target.estimator != "distribution":
        options["confidence_level"] = confidence_level
    estimator = functools.partial(_of_whole_sample, getattr(estimators, target.estimator), options)
    estimator(_PROBE, *([_PROBE.n] if target.estimator == "new_species" else []))
    return estimator


def _of_whole_sample(estimator: Any, options: dict[str, Any], sample: Any, *more: Any) -> Any:
    """A drawn sample was not filtered, even if by chance it looks so."""
    return estimator(sample.filtered_below(1), *more, **options)


def _own_name(method: Any) -> str:
    if isinstance(method, str):
        return method
    return str(getattr(method, "__name__", type(method).__name__)).strip("<>")
