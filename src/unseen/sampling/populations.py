"""The populations on which estimators are usually tried."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from unseen.core import (
    BYTES_A_KIND,
    Floats,
    InputError,
    Seed,
    as_generator,
    as_size,
    check_entries,
    choose,
    positive_number,
    whole_number,
)
from unseen.core import Population as Population


def uniform(kinds: int) -> Population:
    """Return a population of equally likely kinds.

    Parameters
    ----------
    kinds : int
        Up to 1e15, since they are never listed.
    """
    return Population([1], group_sizes=[as_size(kinds, "kinds", least=1)], name="uniform")


def steps(kinds: int, weights: Sequence[float] = (1, 3)) -> Population:
    """Return a population cut into equally large groups, one for each of `weights`.

    Parameters
    ----------
    kinds : int
        Up to 1e15, since they are never listed.
    weights : sequence of float, default (1, 3)
        The weight of one kind in each group.

    Examples
    --------
    >>> steps(4).probabilities
    array([0.125, 0.125, 0.375, 0.375])
    """
    heights = Population(weights).probabilities
    each, spare = divmod(as_size(kinds, "kinds", least=len(heights)), len(heights))
    sizes = each + (np.arange(len(heights)) < spare)
    return Population(heights, group_sizes=sizes, name="steps")


def zipf(kinds: int, exponent: float = 1.0) -> Population:
    """Return a population in which the kind of rank r has weight ``r ** -exponent``.

    Parameters
    ----------
    kinds : int
    exponent : float, default 1
        Above 0. The words of a language are near 1; more is steeper.
    """
    return _from_logs(-positive_number(exponent, "exponent") * np.log(_ranks(kinds)), "zipf")


def zipf_mandelbrot(kinds: int, exponent: float = 1.0, shift: float = 2.7) -> Population:
    """Return a population in which the kind of rank r has weight ``(r + shift) ** -exponent``.

    Parameters
    ----------
    kinds : int
    exponent : float, default 1
    shift : float, default 2.7
        Above 0. It flattens the commonest kinds.
    """
    logs = np.log(_ranks(kinds) + positive_number(shift, "shift"))
    return _from_logs(-positive_number(exponent, "exponent") * logs, "zipf-mandelbrot")


def geometric(kinds: int, ratio: float | None = None) -> Population:
    """Return a population in which each kind is `ratio` times as likely as the one before.

    By default the first kind is about 1,000 times as likely as the last.

    Parameters
    ----------
    kinds : int
    ratio : float, optional
        Above 0.
    """
    ranks = _ranks(kinds)
    slope = -math.log(1000) / kinds if ratio is None else math.log(positive_number(ratio, "ratio"))
    return _from_logs(slope * ranks, "geometric")


def log_normal(kinds: int, sigma: float = 1.0, *, rng: Seed = None) -> Population:
    """Draw a population whose log weights are normal, with standard deviation `sigma`.

    Parameters
    ----------
    kinds : int
    sigma : float, default 1
        In natural logarithms. More is more uneven.
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.
    """
    logs = as_generator(rng).normal(0, positive_number(sigma, "sigma"), _listed(kinds))
    return _from_logs(logs, "log-normal")


def dirichlet(kinds: int, alpha: float = 1.0, *, rng: Seed = None) -> Population:
    """Draw a population from the symmetric Dirichlet distribution; small `alpha` is uneven.

    Parameters
    ----------
    kinds : int
    alpha : float, default 1
        At 1, all distributions on the kinds are equally likely.
    rng : int, numpy.random.Generator or None
        A seed or a generator. The default takes fresh entropy.
    """
    alphas = np.full(_listed(kinds), positive_number(alpha, "alpha"))
    return Population(as_generator(rng).dirichlet(alphas), name="dirichlet")


POPULATIONS: Mapping[str, Callable[..., Population]] = {
    "uniform": uniform,
    "steps": steps,
    "zipf": zipf,
    "zipf-mandelbrot": zipf_mandelbrot,
    "geometric": geometric,
    "log-normal": log_normal,
    "dirichlet": dirichlet,
}


def named_population(
    name: str, kinds: int, *, rng: Seed = None, memory_limit: int | str | None = None
) -> Population:
    """Make a population from its name, which may end in a colon and its parameters.

    Parameters
    ----------
    name : str
        The name of a function of this package, such as ``"uniform"`` or ``"log-normal:2"``.
    kinds : int
    rng : int, numpy.random.Generator or None
        For the populations that are themselves drawn.
    memory_limit : int or str, optional
        Such as ``"2GB"``. A population that could not be simulated within it is refused. The
        default is half of the memory that is available.

    Examples
    --------
    >>> named_population("zipf-mandelbrot:1.2,5", kinds=1000)
    <Population 'zipf-mandelbrot:1.2,5' of 1,000 kinds>
    """
    family, _, listed = name.partition(":")
    make = choose(POPULATIONS, family.strip().lower().replace("_", "-"), "population")
    parameters = inspect.signature(make).parameters
    options = {"rng": rng} if "rng" in parameters else {}
    try:
        numbers: list[Any] = [float(number) for number in listed.split(",") if listed]
        if make is steps and numbers:
            numbers = [numbers]
        inspect.signature(make).bind(kinds, *numbers)
    except (TypeError, ValueError):
        known = ", ".join(p for p in parameters if p not in ("kinds", "rng")) or "nothing"
        raise InputError(
            f"Cannot read the population {name!r}. After a colon, {family} takes {known}; "
            "write bare numbers, as in zipf:1.2."
        ) from None
    if make not in (uniform, steps):  # which never list their kinds
        _listed(kinds, memory_limit)
    population = make(kinds, *numbers, **options)
    population.name = name
    return population


def _listed(kinds: int, memory_limit: int | str | None = None) -> int:
    kinds = whole_number(kinds, "kinds", least=1)
    check_entries(kinds, "kinds", BYTES_A_KIND, memory_limit)
    return kinds


def _ranks(kinds: int) -> Floats:
    return np.arange(1.0, _listed(kinds) + 1)


def _from_logs(log_weights: Floats, name: str) -> Population:
    return Population(np.exp(log_weights - log_weights.max()), name=name)
