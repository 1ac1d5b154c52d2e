"""The average regret of any predictor, by Monte Carlo."""

import math
from typing import Any

import numpy as np
from scipy import special

from unseen.core import Estimate, Seed, as_generator, check_entries, fraction, whole_number
from unseen.predictors import as_predictor, as_source


def average_regret(
    predictor: Any,
    p: Any,
    n: int,
    *,
    trials: int = 1000,
    confidence_level: float = 0.95,
    rng: Seed = None,
) -> Estimate:
    """Estimate ``D(P^n || Q)``, where `unseen.regret.average` cannot compute it.

    Each trial draws `n` symbols from `p`, and takes the predictor's code length less the source's.

    Parameters
    ----------
    predictor : predictor, object of your own, or distribution
        Anything that `unseen.predictors.as_predictor` takes.
    p : array or mapping
        The source's probabilities. Symbols that it leaves out never come.
    n : int
        The length of the sequence.
    trials : int, default 1000
        How many sequences to draw.
    confidence_level : float, default 0.95
        Of Student's interval around the mean.
    rng : int or Generator, optional
        The seed.

    Returns
    -------
    Estimate
        In bits over the whole sequence.

    Examples
    --------
    >>> from unseen.predictors import KT
    >>> estimate = average_regret(KT(2), [0.99, 0.01], 100, rng=0)
    >>> estimate.low < 3.0318 < estimate.high
    True
    """
    predictor, n = as_predictor(predictor), whole_number(n, "n")
    p = as_source(p, predictor.alphabet)
    trials = whole_number(trials, "trials", least=2)
    level = fraction(confidence_level, "confidence_level")
    check_entries(n, "symbols")
    generator, ends = as_generator(rng), p.cumsum()

    def trial() -> float:
        symbols = ends.searchsorted(generator.random(n) * ends[-1], side="right")
        return predictor.bits_for(symbols) + float(np.log2(p[symbols]).sum())

    regrets = np.array([trial() for _ in range(trials)])
    mean, margin = float(regrets.mean()), 0.0
    if math.isfinite(mean):
        quantile = special.stdtrit(trials - 1, (1 + level) / 2)
        margin = float(quantile * regrets.std(ddof=1) / math.sqrt(trials))
    return Estimate(mean, mean - margin, mean + margin, level, "monte-carlo", "bits")
