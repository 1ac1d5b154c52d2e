"""Independent draws from a population that stays the same: sums over the fitted mixture."""

import math
from functools import cached_property

import numpy as np
from scipy import special

from unseen.core import Floats
from unseen.estimators.classical import chao
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs.growth import GrowthModel, within_reach
from unseen.estimators.intervals import Interval, around_count, log_normal, normal
from unseen.estimators.mixture import posterior
from unseen.estimators.mixture.fit import MixtureFit, fit_mixture
from unseen.estimators.mixture.grid import FAR_MULTIPLE, mean_counts
from unseen.estimators.moments import MOST_NATS, entropy_variance, seen_entropy

# No forecast for more further samples than this has support, however large the sample is.
_SUPPORTED_MULTIPLE = 20

# The relative error of a forecast, beyond what the fit admits, per squared log of the growth; and
# that of the unseen share of the entropy. Both are empirical: they stand for populations that no
# family resembles.
_MODEL_ERROR = 0.02
_ENTROPY_MODEL_ERROR = 0.09


class IndependentDraws(GrowthModel):
    """A sample whose order does not matter. Other designs start from this one."""

    design = "independent"
    mass_method = "good-turing"

    @cached_property
    def mixture(self) -> MixtureFit:
        """The fit behind every estimate."""
        return fit_mixture(self.survey, self.fitted_counts)

    @property
    def horizon(self) -> float:
        # The reach of any estimator grows as log n (Orlitsky, Suresh and Wu 2016).
        return self.size * min(_SUPPORTED_MULTIPLE, 2 * math.log1p(self.survey.n))

    @cached_property
    def richness_horizon(self) -> float:
        """The further items or units whose kinds richness counts; enough to show most of Chao's."""
        return max(FAR_MULTIPLE * self.size, 1 / chao.discovery_chance(self.survey))

    @cached_property
    def missing_mass(self) -> Interval:
        return good_turing_mass(self.survey, 0, self.z)

    @cached_property
    def richness(self) -> Interval:
        """No sample shows where a tail ends, so the lower limit takes nothing from the fit."""
        new = self.forecast(np.array([self.richness_horizon])).value[0]
        seen = float(self.survey.distinct)
        value = seen + max(new, chao.unseen_kinds(self.survey))
        if value > seen:
            value = max(value, math.exp(self._entropy.value))
        return Interval(value, seen + chao.least_unseen_kinds(self.survey, self.z), math.inf)

    @property
    def entropy(self) -> Interval:
        if self.survey.profile[1]:
            return self._entropy
        return self._entropy._replace(value=min(self._entropy.value, math.log(self.richness.value)))

    @cached_property
    def _entropy(self) -> Interval:
        rates = self.mixture.rates
        per_kind = mean_counts(rates, self.mixture.units) * special.exp1(rates)
        unseen, variance = self.mixture.total(per_kind / float(self.survey.n))
        seen_variance = entropy_variance(self.survey)
        seen = normal(seen_entropy(self.survey), seen_variance, self.z)
        variance += seen_variance + (_ENTROPY_MODEL_ERROR * unseen) ** 2
        return normal(seen.value + unseen, variance, self.z).clip(max(seen.low, 0), MOST_NATS)

    def unseen_power(self, q: float) -> tuple[float, float]:
        """Sum ``p^q Q(1 - q, rate)``, where Q is the regularised upper incomplete gamma function.

        The sum stops at a horizon, which is that of richness at q = 0 and endless from q = 1.
        """
        rates = self.mixture.rates
        lacking = special.gammaincc(2 - q, rates)
        lacking -= rates ** (1 - q) * np.exp(-rates) * special.rgamma(2 - q)
        if q < 1:
            log_growth = min(math.log1p(self.richness_horizon / self.size) / (1 - q), MOST_NATS)
            lacking -= special.gammaincc(1 - q, rates * math.exp(log_growth))
        shares = mean_counts(rates, self.mixture.units) / self.size
        unseen, variance = self.mixture.total(shares**q * lacking)
        return float(unseen), float(variance + (_ENTROPY_MODEL_ERROR * unseen) ** 2)

    def new_kinds(self, additional: Floats) -> Interval:
        """Level the forecast off smoothly towards richness. Its upper limit goes on rising."""
        levelled = additional / np.hypot(1, (additional / self.richness_horizon) ** 2) ** 0.5
        value, low, high = self.forecast(np.append(levelled, additional))
        return Interval(value[: len(levelled)], low[: len(levelled)], high[len(levelled) :])

    def forecast(self, additional: Floats) -> Interval:
        """Return the new kinds that the design's own law of growth expects."""
        t, rates = additional / self.size, self.mixture.rates
        new, variance = self.mixture.total(-np.expm1(-t[:, None] * rates) * np.exp(-rates))
        _, low, high = self._around_forecast(new, variance, t)
        # Whatever the population, Chao's forecast is a lower bound and a straight line an upper.
        (singletons,) = self.survey.first(1)
        straight = around_count(t * singletons, t**2 * (singletons + 1), self.z + 1)
        even = chao.new_kinds(self.survey, additional, self.z + 1)
        value = np.minimum(new, t * self.first_slope())
        low = np.minimum(np.maximum(low, even.low), value)
        high = np.maximum(np.minimum(high, straight.high), value)
        return within_reach(Interval(value, low, high), self.survey, additional)

    def first_slope(self) -> float:
        """Return the new kinds in one more sample, if they went on coming as they do now."""
        return self.survey.profile[1]

    def kinds_reaching(self, additional: float, min_count: int) -> Interval:
        kinds, variance = posterior.kinds_reaching(self.survey, self.mixture, additional, min_count)
        interval = self._around_forecast(kinds, variance, np.array(additional / self.size))
        return within_reach(interval, self.survey, np.array(additional))

    def missing_share(self, additional: Floats) -> Interval:
        t, mixture = additional / self.size, self.mixture
        now = mean_counts(mixture.rates, mixture.units) * np.exp(-mixture.rates)
        now /= now @ mixture.kinds
        later = now * np.exp(-np.minimum(t[:, None] * mixture.rates, MOST_NATS))
        share = later @ mixture.kinds
        _, variance = mixture.total(later - share[:, None] * now)
        # The slope of a forecast is less sure than the forecast.
        variance += (2 * _MODEL_ERROR * np.log1p(t) ** 2 * share) ** 2
        return log_normal(share, variance, self.z).clip(0, 1)

    def _around_forecast(self, kinds: Floats, variance: Floats, t: Floats) -> Interval:
        """Put limits around the `kinds` expected from `t` more samples."""
        misfit = _MODEL_ERROR * np.log1p(t) ** 2 * kinds
        return around_count(kinds, variance + misfit**2, self.z)
