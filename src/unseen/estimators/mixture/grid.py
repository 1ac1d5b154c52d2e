"""The grid of rates, and how a kind's count follows from its rate."""

import numpy as np
from scipy import special

from unseen.core import Floats

# In log rate. A kind at the lowest rate takes 9 million samples to show, and one at the highest is
# seen 400 times, far past the counts that are fitted. One count resolves a tenth at best.
STEP = 0.1
LOG_RATES = STEP * np.arange(-160, 61)

#: Richness counts the kinds that this many further samples would show, and forecasts level off
#: there. The posterior mean of all kinds can be thousands of times larger, on no evidence.
FAR_MULTIPLE = 100


def chao_rate(singletons: float, doubletons: float) -> float:
    """Return the rate that Chao gives all unseen kinds. It stays finite if either count is 0."""
    return (2 * doubletons + 1) / (singletons + 1)


def mean_counts(rates: Floats, units: int | None) -> Floats:
    """Return the expected count at each rate. A unit shows a kind at most once."""
    return rates if units is None else -units * np.expm1(-rates / units)


def count_chances(counts: Floats, rates: Floats, units: int | None) -> Floats:
    """Return the chance of each count (rows) at each rate (columns)."""
    counts = counts[:, None]
    log_chances = counts * np.log(mean_counts(rates, units)) - special.gammaln(counts + 1)
    if units is None:
        return np.exp(log_chances - rates)
    misses = np.maximum(units - counts, 0)
    log_chances += special.gammaln(units + 1) - special.gammaln(misses + 1)
    log_chances -= counts * np.log(units) + rates * misses / units
    return np.exp(np.where(counts <= units, log_chances, -np.inf))
