"""K-mers, which come some hundred to a read. Only the reads are independent draws.

Each k-mer's count is still binomial, so estimates from the profile are unbiased. But their noise is
that of a sample with one item a read, whose every kind stands for a read's worth of k-mers.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy import special

from unseen.core import Floats, Profile
from unseen.estimators.designs.growth import GrowthModel, within_reach
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.intervals import Interval
from unseen.estimators.mixture.kmer_spectrum import RATES, draw_spectra
from unseen.estimators.survey import Survey

# The relative error of a forecast, beyond what the posterior admits, per squared log of the growth.
# It is empirical: a real spectrum is not quite any that the prior holds.
_MODEL_ERROR = 0.008
# Reads differ in length, and so does the number of k-mers in many. This suits long reads.
_LENGTH_VARIATION = 0.7


class KmerSpectrum(IndependentDraws):
    """Forecasts from peaks and their errors. Sizes are still in k-mers, `per_read` to a read."""

    def __init__(self, survey: Survey, confidence_level: float, per_read: float) -> None:
        super().__init__(survey, confidence_level)
        self._per_read = per_read

    @cached_property
    def _spectra(self) -> Floats:
        """Each draw is scaled to the singletons, so that a forecast starts at Good and Turing's."""
        spectra = draw_spectra(self.survey.profile, self._per_read)
        singletons = spectra @ (RATES * np.exp(-RATES))
        scales = (self.survey.profile[1] + self._per_read) / (singletons + self._per_read)
        return spectra * scales[:, None]

    def forecast(self, additional: Floats) -> Interval:
        t = additional / self.size
        straight_line = t * self.survey.profile[1]
        return self._kinds(-np.expm1(-t[:, None] * RATES) * np.exp(-RATES), t, straight_line)

    def kinds_reaching(self, additional: float, min_count: int) -> Interval:
        t, survey = np.array([additional / self.size]), self.survey
        later, now = special.gammainc(min_count, np.outer([1 + t[0], 1], RATES))
        candidates = survey.kinds @ (survey.times < min_count) + t * survey.profile[1]
        return self._kinds((later - now)[None], t, candidates).at(0)

    def missing_share(self, additional: Floats) -> Interval:
        t, now = additional / self.size, RATES * np.exp(-RATES)
        later = (now * np.exp(-t[:, None] * RATES)) @ self._spectra.T
        return self._over_draws(later / (self._spectra @ now), t).clip(0, 1)

    def _kinds(self, chances: Floats, t: Floats, most: Floats) -> Interval:
        """Sum a chance at each rate over all kinds, and add the luck of the further reads.

        Where the sample has few rare kinds, the prior alone must not forecast more than `most`.
        """
        value, low, high = self._over_draws(chances @ self._spectra.T, t)
        per_read, reads = self._per_read, self.size / self._per_read
        variance = per_read * (value + per_read * np.minimum(t, 1))
        variance += (_LENGTH_VARIATION * value) ** 2 * (1 / reads + 1 / np.maximum(t * reads, 1))
        below, above = np.hypot([value - low, high - value], self.z * np.sqrt(variance))
        kinds = Interval(np.minimum(value, most), np.minimum(value - below, most), value + above)
        return within_reach(kinds, self.survey, t * self.size)

    def _over_draws(self, draws: Floats, t: Floats) -> Interval:
        value, low, high = np.quantile(draws, special.ndtr([0, -self.z, self.z]), axis=1)
        misfit = np.exp(self.z * _MODEL_ERROR * np.log1p(t) ** 2)
        return Interval(value, low / misfit, high * misfit)


class InReads(GrowthModel):
    """Gives any model of k-mers its sizes in reads, and limits that allow for whole reads.

    `model_of` models a sample of k-mers as if they had no reads.
    """

    design = "reads"

    def __init__(self, survey: Survey, model_of: Callable[[Survey], GrowthModel]) -> None:
        recording = survey.sample.recording
        assert recording.reads
        self._per_read = survey.n / recording.reads
        self._kmers = kmers = model_of(
            Survey(survey.sample.with_recording(replace(recording, reads=None)))
        )
        super().__init__(survey, kmers.confidence_level)
        self.method, self.mass_method, self.notes = kmers.method, kmers.mass_method, kmers.notes
        if not isinstance(kmers, KmerSpectrum):
            self.notes += ("This method's limits take k-mers as independent, and are too narrow.",)

    @cached_property
    def _one_per_read(self) -> GrowthModel:
        """Model the profile divided by the k-mers of a read. Only its noise is of use."""
        profile = self.survey.profile
        at_least = np.ceil(profile.kinds[::-1].cumsum()[::-1] / max(self._per_read, 1) - 0.5)
        kinds = -np.diff(np.append(max(at_least[0], 1), at_least[1:]), append=0).astype(np.int64)
        thinned = Profile(dict(zip(profile.times.tolist(), kinds.tolist(), strict=True)))
        return IndependentDraws(Survey(thinned), self.confidence_level)

    @property
    def horizon(self) -> float:
        return self._kmers.horizon / self._per_read

    @cached_property
    def missing_mass(self) -> Interval:
        return _as_noisy_as(self._kmers.missing_mass, self._one_per_read.missing_mass).clip(0, 1)

    @property
    def richness(self) -> Interval:
        own, seen = self._kmers.richness, self.survey.distinct
        unseen = self._one_per_read.richness.low - self._one_per_read.survey.distinct
        return own._replace(low=min(own.low, seen + unseen * self._per_read))

    @property
    def entropy(self) -> Interval:
        return _as_noisy_as(self._kmers.entropy, self._one_per_read.entropy).clip(0, math.inf)

    def hill(self, q: float) -> Interval:
        if q == 0:
            return self.richness
        return _as_noisy_as(self._kmers.hill(q), self._one_per_read.hill(q), self._per_read).clip(
            1, math.inf
        )

    def new_kinds(self, additional: Floats) -> Interval:
        return self._kmers.new_kinds(additional * self._per_read)

    def kinds_reaching(self, additional: float, min_count: int) -> Interval:
        return self._kmers.kinds_reaching(additional * self._per_read, min_count)

    def missing_mass_at(self, sizes: Floats) -> Interval:
        own = self._kmers.missing_mass_at(self._in_kmers(sizes))
        noise = self._one_per_read.missing_mass_at(self._within_sample(sizes))
        return _as_noisy_as(own, noise).clip(0, 1)

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        own = self._kmers.diversity_at(q, self._in_kmers(sizes))
        noise = self._one_per_read.diversity_at(q, self._within_sample(sizes))
        return _as_noisy_as(own, noise, self._per_read).clip(1, math.inf)

    def _in_kmers(self, sizes: Floats) -> Floats:
        return np.maximum(sizes / self.size * self._kmers.size, 1)

    def _within_sample(self, sizes: Floats) -> Floats:
        return np.maximum(np.minimum(sizes / self.size, 1) * self._one_per_read.size, 1)


def _as_noisy_as(own: Interval, other: Interval, scale: float = 1) -> Interval:
    """Widen the margins of an interval to those of another, whose values are `scale` times less."""
    with np.errstate(invalid="ignore"):  # an infinite value has no margins
        low = np.fmin(own.low, own.value - scale * np.subtract(other.value, other.low))
        high = np.fmax(own.high, own.value + scale * np.subtract(other.high, other.value))
    return Interval(own.value, low, high)
