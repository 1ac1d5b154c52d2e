"""Tell whether a pipeline has cut the rare kinds from a sample, or from its whole table.

Every Poisson mixture has ``E f[j - 1] >= j E f[j]^2 / ((j + 1) E f[j + 1])``, by the Cauchy-Schwarz
inequality. A sum of such mixtures is one too, so the summed profile of a table is tested once.
"""

import functools
import math

import numpy as np
from scipy import special

from unseen.core import HIGHEST_FILTER, Profile, Replicates, as_one_table
from unseen.estimators.mixture.fit import RARE_COUNTS, fit_mixture
from unseen.estimators.survey import Survey

# Kinds were cut if, by this many nats, no Poisson mixture explains so few. With less evidence,
# they were cut if the mixture fitted to the other counts gives so few next to no chance.
_SURE_NATS = 5
_SUSPECT_NATS = 2.5
_NO_CHANCE = 2e-3
_LEAST_FITTED_KINDS = 5

# In a huge sample the least deviation is significant. Filters leave less of the bound than this.
_MOST_LEFT = 0.6

# Above this count, a pile of kinds with little beyond it is a balanced design, not a cut.
_HIGHEST_BARE_EDGE = 5

# Singletons that outnumber the doubletons by this many deviations were not cut, whatever the table.
_PLAIN_DEVIATIONS = 3


def lowest_kept_count(survey: Survey) -> int:
    """Return the count below which kinds seem to have been cut, which is 1 if none were."""
    sample, recording = survey.sample, survey.sample.recording
    if recording.filtered_below or survey.units:
        return recording.filtered_below or 1
    if isinstance(sample, Replicates) and len(sample) > 1:
        # A sum of clumps may lack singletons by nature, so only the table of replicates is tested.
        return _edge(as_one_table({"group": sample})["group"].recording.table_profile, 1)
    f1, f2 = survey.first(2)
    if f1 - f2 > _PLAIN_DEVIATIONS * math.sqrt(f1 + f2):
        return 1
    if recording.table_profile and (edge := _edge(recording.table_profile, 1)) > 1:
        return edge
    return _edge(tuple(survey.first(RARE_COUNTS - 1)), recording.table_samples)


@functools.lru_cache(maxsize=32)
def _edge(found: tuple[int, ...], tests: int) -> int:
    """Find where the kinds `found` at 1, 2, ... begin too abruptly, in one of so many `tests`."""
    evidence, edge, fewer = 0.0, 1, found[0]
    for j in range(2, HIGHEST_FILTER + 1):
        kinds, next_kinds = found[j - 1 : j + 1]
        if kinds > fewer and (j <= _HIGHEST_BARE_EDGE or kinds < sum(found[j + 1 :])):
            evidence, edge = max((evidence, edge), (_evidence(j, fewer, kinds, next_kinds), j))
        fewer = max(fewer, kinds)
    evidence -= math.log(tests)
    if evidence >= _SURE_NATS:
        return edge
    suspect = evidence > _SUSPECT_NATS and sum(found[edge:]) >= _LEAST_FITTED_KINDS
    return edge if suspect and _chance_of_so_few(found, edge) < _NO_CHANCE else 1


def _evidence(j: int, before: int, kinds: int, after: int) -> float:
    """Return the log likelihood ratio of the kinds at j - 1, j and j + 1 against any mixture.

    The best mixture lies on the bound: it takes twice `moved` kinds from j, half to each side.
    """
    if (j + 1) * before * after >= _MOST_LEFT * j * kinds**2:
        return 0
    excess = j * kinds**2 - (j + 1) * before * after
    linear = 4 * j * kinds + (j + 1) * (before + after)
    moved = 2 * excess / (linear + math.sqrt(linear**2 - 4 * (3 * j - 1) * excess))
    spared = sum(side * math.log1p(moved / side) for side in (before, after) if side)
    return -kinds * math.log1p(-2 * moved / kinds) - spared


def _chance_of_so_few(found: tuple[int, ...], edge: int) -> float:
    """Return the chance of no more kinds below `edge`, if the counts from there on are whole."""
    survey = Survey(Profile(dict(enumerate(found, 1))))
    mixture = fit_mixture(survey, range(edge, RARE_COUNTS))
    expected, variance = mixture.total(mixture.chances(np.arange(1.0, edge)).sum(axis=0))
    # A Poisson count whose mean is gamma distributed is negative binomial.
    shape = expected**2 / variance
    return float(special.betainc(shape, sum(found[: edge - 1]) + 1, shape / (shape + expected)))
