"""Good and Toulmin's alternating series for new kinds (1956), smoothed where it diverges."""

import math

import numpy as np
from scipy import special

from unseen.estimators.intervals import Interval, normal
from unseen.estimators.survey import Survey


def new_kinds(survey: Survey, additional: float, z: float) -> Interval:
    """Sum the series; past twice the sample, cut it off at a random, binomial, term.

    The smoothing is the best of Orlitsky, Suresh and Wu (2016), table 1.
    """
    t = additional / survey.size
    if t <= 1:
        kinds, sizes = survey.kinds, t**survey.times
        signs = np.where(survey.profile.times % 2, 1, -1)
    else:
        terms = math.ceil(math.log(survey.n * t**2 / (t - 1), 3) / 2)
        counts = np.arange(1, terms + 1)
        kinds, signs = np.array(survey.first(terms), np.float64), np.where(counts % 2, 1, -1)
        with np.errstate(divide="ignore"):
            log_kept = np.log(special.bdtrc(counts - 1, terms, 2 / (t + 2)))
        sizes = np.exp(counts * math.log(t) + log_kept)
    new = max(float(kinds @ (signs * sizes)), 0)
    return normal(new, float(kinds @ sizes**2) + new + 1, z)
