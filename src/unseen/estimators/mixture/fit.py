"""The fitted mixture, and sums over it."""

import functools
from typing import NamedTuple

import numpy as np

from unseen.core import Floats
from unseen.estimators.mixture.averaging import Ensemble, average_models
from unseen.estimators.mixture.candidates import BIN_EDGES
from unseen.estimators.mixture.gp_correction import CORRECTED_COUNTS, correct
from unseen.estimators.mixture.grid import LOG_RATES, chao_rate, count_chances
from unseen.estimators.survey import Survey

#: The fit sees only counts below this.
RARE_COUNTS = int(BIN_EDGES[-1])

# A trace of Fisher's log-series keeps every ratio of sums defined when no kind is rare.
_TRACE = 1e-12 * np.exp(-np.minimum(np.exp(LOG_RATES), 50))

# The fit may miss the singletons by this many deviations, and a hundredth.
_SINGLETON_DEVIATIONS = 3

# A report asks several times for each fit of a table. One takes 0.2 MB.
_KEPT_FITS = 600

# With this many units the binomial counts of rare kinds are as good as Poisson.
_MANY_UNITS = 300


class MixtureFit(NamedTuple):
    """The expected number of `kinds`, seen or not, at each of `rates`."""

    rates: Floats
    kinds: Floats
    #: Rows of independent changes to `kinds`, each of one posterior deviation.
    deviations: Floats
    #: None where counts are Poisson.
    units: int | None
    #: The models that were averaged, and the factor at each rate by which they were corrected.
    ensemble: Ensemble
    correction: Floats

    def total(self, per_kind: Floats) -> tuple[Floats, Floats]:
        """Sum a quantity, given by rate in the last axis, over all kinds; add its variance."""
        return per_kind @ self.kinds, ((per_kind @ self.deviations.T) ** 2).sum(axis=-1)

    def chances(self, counts: Floats) -> Floats:
        """Return the chance of each count (rows) at each rate (columns)."""
        return count_chances(counts, self.rates, self.units)


def fit_mixture(survey: Survey, fitted_counts: range = range(1, RARE_COUNTS)) -> MixtureFit:
    """Fit the kinds at `fitted_counts`. Recent fits are kept, so estimators share one."""
    units = survey.units if survey.units and survey.units < _MANY_UNITS else None
    return _fit(tuple(survey.first(RARE_COUNTS - 1)), fitted_counts, units)


@functools.lru_cache(maxsize=_KEPT_FITS)
def _fit(rare_kinds: tuple[int, ...], fitted_counts: range, units: int | None) -> MixtureFit:
    found = np.array(rare_kinds, np.float64)
    first_bin = int(BIN_EDGES.searchsorted(fitted_counts.start))
    bins = range(first_bin, int(BIN_EDGES.searchsorted(fitted_counts.stop, "right")) - 1)
    ensemble, spread = average_models(np.add.reduceat(found, BIN_EDGES[:-1] - 1), bins, units)
    kinds = ensemble.kinds.sum(axis=0) + _TRACE

    counts = np.array(fitted_counts[:CORRECTED_COUNTS])
    corrected = correct(kinds, counts.astype(np.float64), found[counts - 1], units)
    between_models = np.sqrt(spread.weights)[:, None] * (spread.kinds - kinds)
    kinds *= corrected.factors
    in_scale = kinds / np.sqrt(max(float(ensemble.weights @ ensemble.explained), 1))
    deviations = np.vstack([between_models * corrected.factors, in_scale, corrected.deviations])
    mixture = MixtureFit(corrected.rates, kinds, deviations, units, ensemble, corrected.factors)
    return _held_to_singletons(mixture, *found[:2]) if fitted_counts.start == 1 else mixture


def _held_to_singletons(mixture: MixtureFit, singletons: float, doubletons: float) -> MixtureFit:
    """Match the singletons even of a profile that is far from any mixture; they matter most.

    Too many are scaled down. Too few are made up at the rate that Chao gives all unseen kinds.
    """
    once = mixture.chances(np.ones(1))[0]
    expected = once @ mixture.kinds
    slack = _SINGLETON_DEVIATIONS * np.sqrt(singletons + 1) + singletons / 100
    if expected > singletons + slack:
        factor = (singletons + slack) / expected
        return mixture._replace(
            kinds=mixture.kinds * factor, deviations=mixture.deviations * factor
        )
    if expected < singletons - slack:
        rate = min(chao_rate(singletons, doubletons), 1)
        nearest = np.abs(np.log(mixture.rates / rate)).argmin()
        added = np.zeros_like(once)
        added[nearest] = (singletons - slack - expected) / once[nearest]
        deviations = np.vstack([mixture.deviations, added / 2])
        return mixture._replace(kinds=mixture.kinds + added, deviations=deviations)
    return mixture
