"""preseq's rational function for the growth of kinds (Deng, Daley and Smith 2015).

If a sample s times as large shows ``sum c s / (s - pole)`` kinds, then the number of kinds seen
at least r times is now ``sum c w^r``, with ``w = 1 / (1 - pole)``. Prony's method finds the terms
from those numbers; this is the Padé approximant that preseqR's ds.rSAC builds.
"""

from typing import Any

import numpy as np

from unseen.core import Floats
from unseen.estimators.intervals import Interval, around_count
from unseen.estimators.survey import Survey

_MOST_TERMS = 10
_RESAMPLES = 30

# A pole this close to a zero is an artefact of noise, and the two are cancelled.
_DEFECT_DISTANCE = 1e-3

# The multiples of the sample at which a usable function must rise.
_CHECKED_SIZES = np.geomspace(1, 100, 200)[:, None]


def new_kinds(survey: Survey, additional: float, z: float, min_count: int = 1) -> Interval:
    """Forecast with the longest stable function. The variance is from resampled profiles."""
    first = survey.first(2 * _MOST_TERMS - 1)
    found = np.array([*first, survey.distinct - sum(first)], np.float64)
    growth = 1 + additional / survey.size
    noise = np.random.default_rng(0).standard_normal((_RESAMPLES, len(found)))
    resampled = np.maximum(np.rint(found + noise * np.sqrt(found)), 0)
    new, *others = (_forecast(profile, growth, min_count) for profile in [found, *resampled])
    return around_count(new, np.var(others), z)


def _forecast(found: Floats, growth: float, min_count: int) -> float:
    at_least = np.trim_zeros(found[::-1].cumsum()[::-1])
    for terms in range(len(at_least) // 2, 0, -1):
        if function := _stable_function(at_least[: 2 * terms]):
            sizes, poles = function
            now, later = ((sizes @ (s / (s - poles)) ** min_count).real for s in (1, growth))
            # Cancelling defects moves the function a little off the sample.
            now = at_least[min_count - 1] if min_count <= len(at_least) else now
            return max(float(later - now), 0)
    return 0


def _stable_function(at_least: Floats) -> tuple[Any, Any] | None:
    """Return the sizes and poles of the terms, unless the function has a pole or a dip ahead."""
    terms = len(at_least) // 2
    hankel = np.lib.stride_tricks.sliding_window_view(at_least[:-1], terms)
    try:
        recurrence = np.linalg.solve(hankel, -at_least[terms:])
        roots = np.roots(np.append(1, recurrence[::-1]))
        sizes = np.linalg.solve(roots ** np.arange(1, terms + 1)[:, None], at_least[:terms])
    except np.linalg.LinAlgError:
        return None
    sizes, poles = _without_defects(sizes, 1 - 1 / roots)
    if (poles.real >= 0).any():
        return None
    slopes = (-sizes * poles / (_CHECKED_SIZES - poles) ** 2).sum(axis=1).real
    return (sizes, poles) if (slopes >= 0).all() else None


def _without_defects(sizes: Any, poles: Any) -> tuple[Any, Any]:
    """Cancel each pole that has a zero beside it, which rescales the other terms."""
    terms = np.arange(len(poles))
    zeros = np.roots(sum(sizes[i] * np.atleast_1d(np.poly(poles[terms != i])) for i in terms))
    kept = np.ones(len(poles), bool)
    for zero in zeros:
        distances = np.where(kept, np.abs(poles - zero), np.inf)
        if distances.min() < _DEFECT_DISTANCE:
            pole = poles[distances.argmin()]
            kept[distances.argmin()] = False
            sizes = sizes * (poles - pole) / np.where(kept, poles - zero, 1)
    return sizes[kept], poles[kept]
