"""Anne Chao's estimators of the unseen from singletons and doubletons, as iNEXT has them."""

import math

import numpy as np
from scipy import special

from unseen.core import Floats
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.classical.unseen_kinds import Unseen, delta_variance
from unseen.estimators.intervals import Interval, around_count, normal
from unseen.estimators.moments import entropy_variance, seen_entropy
from unseen.estimators.survey import Survey

# The trapezoid rule on this grid integrates against exp(-y) to rounding.
_LOG_STEP = 0.25
_NODES = np.exp(np.arange(-80, 4, _LOG_STEP))
_NODE_WEIGHTS = _LOG_STEP * _NODES * np.exp(-_NODES)


def unseen_kinds(survey: Survey) -> float:
    """Estimate the least number of unseen kinds: Chao1 (1984), or Chao2 (1987) for incidence."""
    f1, f2 = survey.first(2)
    return (survey.size - 1) / survey.size * (f1**2 / (2 * f2) if f2 else f1 * (f1 - 1) / 2)


def unseen_without_replacement(survey: Survey, population_size: float) -> float:
    """Estimate the same of a finite population (Chao and Lin 2012). Equal copies attain it."""
    f1, f2 = survey.first(2)
    sampled_odds = survey.size / (population_size - survey.size)
    return f1 and f1**2 / (2 * f2 * survey.size / max(survey.size - 1, 1) + sampled_odds * f1)


def least_unseen_kinds(survey: Survey, z: float) -> int:
    """Return a lower limit for the unseen kinds that holds whatever the population is.

    It is Chao's bound with too few singletons and too many doubletons, less its own Poisson noise.
    """
    f1, f2 = survey.first(2)
    # A Poisson count's root has the deviation 1/2. Three errors seldom all go one way, so each
    # takes only a part of z. In a sparse sample, nearly all the error is that of the doubletons.
    each = z * 2 / 3
    of_doubletons = max(each, z * math.sqrt(f1 / (f1 + 4 * f2 + 1)))
    few = max(math.sqrt(f1) - each / 2, 0) ** 2
    many = (math.sqrt(f2 + 1) + of_doubletons / 2) ** 2
    bound = (survey.size - 1) / survey.size * few**2 / (2 * many)
    return math.floor(max(math.sqrt(bound) - each / 2, 0) ** 2)


def chao1(survey: Survey) -> Unseen:
    """Chao's lower bound (1984, 1987), with iNEXT's variance."""
    f1, f2 = survey.first(2)
    k, unseen = (survey.size - 1) / survey.size, unseen_kinds(survey)
    if f2:
        ratio = f1 / f2
        return Unseen(unseen, f2 * (k * ratio**2 / 2 + k**2 * ratio**3 + k**2 * ratio**4 / 4))
    richness = survey.distinct + unseen
    return Unseen(unseen, unseen + k**2 * (f1 * (2 * f1 - 1) ** 2 - f1**4 / richness) / 4)


def bias_corrected_chao1(survey: Survey) -> Unseen:
    """The form of Chao's bound in vegan, scikit-bio and EstimateS (Chao 2005)."""
    f1, f2 = survey.first(2)
    k = (survey.units - 1) / survey.units if survey.units else 1
    unseen = k * f1 * (f1 - 1) / (2 * (f2 + 1))
    by_singletons = k * (2 * f1 - 1) / (2 * (f2 + 1))
    return Unseen(unseen, unseen + f1 * by_singletons**2 + f2 * (unseen / (f2 + 1)) ** 2)


def improved_chao1(survey: Survey) -> Unseen:
    """iChao: Chao's bound, raised with the kinds seen three and four times (Chiu et al. 2014)."""
    found = f1, f2, f3, f4 = survey.first(4)
    f4 = max(f4, 1)
    size = max(survey.units or 0, 3)
    outer, inner = ((size - 3) / size, (size - 3) / (size - 1)) if survey.units else (1, 1)
    weight, offset = outer * f3 / (4 * f4), inner * f2 * f3 / (2 * f4)
    bound = chao1(survey)
    if f1 <= offset or not weight:
        return bound
    unseen = bound.kinds + weight * (f1 - offset)
    by_ratio = weight * (f1 - 2 * offset)
    slopes = (
        2 * bound.kinds / f1 + weight,
        -(bound.kinds + weight * offset) / max(f2, 1),
        by_ratio / f3,
        -by_ratio / f4,
    )
    return Unseen(unseen, delta_variance(survey, unseen, found, slopes))


def discovery_chance(survey: Survey) -> float:
    """Estimate the chance that one more item or unit shows a given unseen kind."""
    (f1,) = survey.first(1)
    return f1 / (survey.size * unseen_kinds(survey) + f1) if f1 else 1.0


def missing_mass(survey: Survey, z: float) -> Interval:
    """Estimate one minus the coverage of Chao and Jost (2012)."""
    interval = good_turing_mass(survey, 0, z)
    return interval._replace(value=interval.value * (1 - discovery_chance(survey)))


def log_survival(survey: Survey, additional: Floats) -> Floats:
    """Return the log chance that an unseen kind stays unseen in `additional` more draws."""
    return additional * math.log1p(-min(discovery_chance(survey), 1 - 1e-16))


def new_kinds(survey: Survey, additional: Floats, z: float) -> Interval:
    """Forecast new kinds as if all unseen kinds were equally common (Shen, Chao and Lin 2003)."""
    f1, f2 = survey.first(2)
    unseen, decay = unseen_kinds(survey), log_survival(survey, additional)
    new = -unseen * np.expm1(decay)
    # The delta method, in the logs of f1 and f2.
    by_rate = -unseen * decay * np.exp(decay)
    variance = (2 * new - by_rate) ** 2 / max(f1, 1) + (new - by_rate) ** 2 / max(f2, 1)
    return around_count(new, variance, z)


def entropy(survey: Survey, z: float) -> Interval:
    """Estimate the entropy in nats (Chao, Wang and Jost 2013).

    The published form of the unseen share cancels badly. It equals the sum over k >= 0 of
    ``(1 - A)^(k + 1) / (size + k)``, which is taken here as an integral.
    """
    f1, f2 = survey.first(2)
    chance, size = discovery_chance(survey), float(survey.size)
    integrand = (1 - chance) / (chance - (1 - chance) * np.expm1(-_NODES / size))
    unseen = f1 / survey.n * float(_NODE_WEIGHTS @ integrand) / size
    variance = entropy_variance(survey) + min(unseen, f1 / survey.n) ** 2 / max(f2, 1)
    return normal(seen_entropy(survey) + unseen, variance, z)


def unseen_power(survey: Survey, q: float) -> tuple[float, float]:
    """Estimate the unseen part of the sum of p^q, for q below 2 (Chao and Jost 2015).

    It is ``f1 / size`` times the sum over r >= size of ``C(r - q, r) (1 - A)^(r - size + 1)``. The
    ratio of each coefficient to the first is a moment of a beta law, which gives an integral.
    """
    f1, f2 = survey.first(2)
    chance, size = discovery_chance(survey), float(survey.size)
    if chance == 1:
        return 0, 0
    steps = _NODES / size
    sums = (1 - chance) / (chance - (1 - chance) * np.expm1(-steps))
    density = (np.expm1(steps) * size) ** (q - 1) * size**-q * np.sinc(q) * q
    first = special.poch(size + 1, -q) * special.rgamma(1 - q)
    # Near q = 0 most of the law lies below the grid, where the sum is that of no step at all.
    below_grid = first - float(_NODE_WEIGHTS @ density)
    total = float(_NODE_WEIGHTS @ (density * sums)) + below_grid * sums[0] * (q < 1 / 2)
    unseen = f1 / size * total
    return unseen, unseen**2 * ((2 - q) ** 2 / f1 + (1 - q) ** 2 / max(f2, 1))
