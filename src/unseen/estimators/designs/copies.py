"""What a sample says of the unseen kinds of a finite population, whatever that is like.

The population has F[k] kinds of k copies each, and the sample's profile is linear in F. So for any
number of unseen kinds, non-negative least squares finds the population that fits best.
"""

import numpy as np
from scipy import special

from unseen.core import Floats
from unseen.estimators.hypergeometric import log_chance_absent, log_rising
from unseen.estimators.survey import Survey

# These counts are fitted one by one, and all higher ones together.
_FITTED_COUNTS = 12
# Numbers of copies rise in steps of this factor, up to a kind that is expected this many times.
_COPIES_STEP = 1.06
_HIGHEST_MEAN = 60
# The misfit, in deviations, of missing the given number of unseen kinds by the most there can be.
_STIFFNESS = 1e5


class Copies:
    """All populations of `population_size` items or units that could have given a sample."""

    def __init__(self, survey: Survey, population_size: float) -> None:
        first = survey.first(_FITTED_COUNTS)
        found = np.array([*first, survey.distinct - sum(first)], np.float64)
        absent, *chances = _count_chances(float(survey.size), population_size)
        chances.append(np.maximum(1 - absent - np.sum(chances, axis=0), 0))
        deviations = np.sqrt(found + 1)
        # Each column is scaled to one kind seen, which keeps the equations well conditioned.
        self._chances = np.array(chances) / (1 - absent) / deviations[:, None]
        self._unseen, self._found = absent / (1 - absent), found / deviations
        kinds, self._least_misfit = _fit(self._chances, self._found)
        self._best = float(self._unseen @ kinds)
        #: Twice the unseen kinds there would be if every singleton were of a single copy.
        self.too_many = 2 * self._unseen[0] * (found[0] + 5 * deviations[0])

    def nearest(self, guess: float, deviations: float) -> float:
        """Return the number of unseen kinds nearest to `guess` that fits within `deviations`."""
        from scipy import optimize

        def misfit(unseen: float) -> float:
            stiff = _STIFFNESS / self.too_many
            rows = np.vstack([self._chances, stiff * self._unseen])
            return _fit(rows, np.append(self._found, stiff * unseen))[1]

        best, allowed = self._best, float(np.hypot(self._least_misfit, deviations))
        if misfit(guess) <= allowed:
            return guess
        if misfit(best) >= allowed:  # by rounding, in a sample too large to have any noise
            return best
        return float(optimize.brentq(lambda x: misfit(x) - allowed, best, guess, rtol=1e-4))


def _fit(rows: Floats, found: Floats) -> tuple[Floats, float]:
    """Return the kinds of each number of copies that fit best, and their misfit."""
    from scipy import optimize  # slow to import, and needed only for finite populations

    return optimize.nnls(rows, found, maxiter=10_000)


def _count_chances(size: float, population: float) -> Floats:
    """Return the hypergeometric chance of the counts 0, 1, ... (rows) by copies (columns)."""
    most = min(_HIGHEST_MEAN * population / size, population)
    steps = int(np.log(most) / np.log(_COPIES_STEP)) + 2
    copies, j = np.broadcast_arrays(
        np.unique(np.rint(np.geomspace(1, most, steps))), np.arange(_FITTED_COUNTS + 1.0)[:, None]
    )
    chances, possible = np.zeros(j.shape), j <= np.minimum(copies, size)
    copies, j = copies[possible], j[possible]
    # So many given items are all of this kind, and none of the others is.
    logs = log_rising(copies - j + 1, j) - log_rising(population - j + 1, j)
    logs += log_chance_absent(copies - j, size - j, population - j)
    chances[possible] = np.exp(logs + log_rising(size - j + 1, j) - special.gammaln(j + 1))
    return chances
