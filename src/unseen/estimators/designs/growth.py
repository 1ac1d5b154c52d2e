"""What every design offers: curves that join rarefaction to a forecast at the sample's size."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from unseen.core import Estimate, Floats
from unseen.estimators import moments, rarefaction
from unseen.estimators.intervals import Interval, log_normal, normal, normal_score
from unseen.estimators.mixture.fit import RARE_COUNTS
from unseen.estimators.survey import Survey

# A sample rich in rare kinds is high both in kinds seen and in the forecast from them.
_SEEN_AND_NEW_CORRELATION = 0.5

# A size that was itself computed from the horizon may pass it by this share.
_HORIZON_SLACK = 1e-3


class GrowthModel(ABC):
    """A sample and a view of its growth. Sizes are arrays, in items or units, from 1 up.

    Limits lie `z` deviations out. Those of `new_kinds` are for this sample's own future; those
    of the curves are for the population, so they do not close at the sample's size. What the
    design cannot tell has the value NaN, and its reason in `notes`.
    """

    design: str
    #: The name under which `method=` gives this model's estimates, and its missing mass.
    method = "mixture"
    mass_method = "mixture"
    #: What the user should know of every estimate, and of the missing mass besides.
    notes: tuple[str, ...] = ()
    mass_notes: tuple[str, ...] = ()
    why_unknown = "Too few kinds were seen often enough to estimate this."
    #: The counts whose numbers of kinds can be taken as they are.
    fitted_counts = range(1, RARE_COUNTS)
    #: The size at which curves end.
    largest_size = math.inf

    def __init__(self, survey: Survey, confidence_level: float) -> None:
        self.survey = survey
        self.confidence_level = confidence_level
        self.z = normal_score(confidence_level)
        self.size = float(survey.size)

    @property
    def unfiltered(self) -> "GrowthModel":
        """The model of the sample before any filter."""
        return self

    @property
    @abstractmethod
    def horizon(self) -> float:
        """The most further items or units for which the sample supports a forecast."""

    @property
    @abstractmethod
    def missing_mass(self) -> Interval:
        """The share of further items whose kind the sample lacks."""

    @property
    @abstractmethod
    def richness(self) -> Interval:
        """The number of kinds that the forecasts approach."""

    @property
    @abstractmethod
    def entropy(self) -> Interval:
        """The population's entropy in nats."""

    @abstractmethod
    def new_kinds(self, additional: Floats) -> Interval:
        """Forecast the kinds that `additional` items or units will add."""

    def kinds_reaching(self, additional: float, min_count: int) -> Interval:
        """Forecast the kinds now seen fewer than `min_count` times that will reach it."""
        return Interval.unknown(0, math.inf)

    def missing_share(self, additional: Floats) -> Interval:
        """Forecast what share of the missing mass is left after `additional` items or units."""
        return Interval.unknown(np.zeros_like(additional), np.ones_like(additional))

    def unseen_power(self, q: float) -> tuple[float, float]:
        """Return what `moments.hill_number` lacks of the sum of p^q, and its variance."""
        return 0, 0

    def hill(self, q: float) -> Interval:
        """Return the population's Hill number. The true ones fall with q, and so do these."""
        if q == 0:
            return self.richness
        shannon = self.entropy.clip(0, math.inf).map(np.exp)
        if q == 1:
            return shannon
        if q < 1:
            value, low, _ = moments.hill_number(self.survey, q, self.z, *self.unseen_power(q))
            # Below q = 1, as for richness, a host of very rare kinds could add any amount.
            value = np.clip(value, shannon.value, max(self.richness.value, shannon.value))
            return Interval(value, max(min(low, self.richness.low), shannon.low), math.inf)
        # Whole orders are estimated without bias. Each other order is held between two of them.
        upper, lower = shannon, moments.match_chance(self.survey, self.z).inverse()
        lower = lower.at_most(shannon)
        for whole in range(3, math.ceil(q) + 1):
            own = moments.hill_number(self.survey, whole, self.z)
            upper, lower = lower, Interval(*np.minimum(own, lower))
        if q % 1 == 0:
            return lower
        unseen = self.unseen_power(q) if q < 2 else ()
        own = moments.hill_number(self.survey, q, self.z, *unseen)
        return Interval(*np.clip(own, lower, np.maximum(upper, lower)))

    def rarefied_kinds(self, sizes: Floats) -> Floats:
        """Return the kinds in a part of the sample."""
        return rarefaction.kinds(self.survey, sizes)

    def rarefied_missing_mass(self, sizes: Floats) -> Interval:
        """Return the missing mass of a part of the sample."""
        mass, variance = rarefaction.missing_mass(self.survey, sizes, self.missing_mass.value)
        _, low, high = normal(mass, variance, self.z)
        return Interval(mass, np.minimum(low, mass), np.maximum(high, self.missing_mass.high))

    def missing_mass_at(self, sizes: Floats) -> Interval:
        """Return one minus the coverage at each size."""
        inside = sizes < self.size
        return joined(inside, sizes, self.rarefied_missing_mass, self._later_mass).clip(0, 1)

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        """Return the Hill number of order `q` at each size."""
        if q in (0, 2):
            curve = self._simpson_at(sizes) if q else self._kinds_at(sizes)
        else:
            curve = self._hill_at(q, sizes)
        most = math.inf if self.survey.units else sizes
        return curve.clip(min(1, self.survey.items_per_unit), most)

    def notes_for(self, additional: float, what: str = "A forecast") -> tuple[str, ...]:
        """Return a warning if a forecast this far ahead lacks support."""
        if not additional > self.horizon + _HORIZON_SLACK * self.size:
            return ()
        return (
            f"{what} past {self.size + self.horizon:,.0f} {self.survey.size_unit} in all is beyond "
            "what this sample can support: it rests on assumptions, not on data.",
        )

    def notes_on(self, value: float, notes: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Return the design's notes and these. An unknown `value` never lacks a reason."""
        return self.notes + notes or ((self.why_unknown,) if math.isnan(value) else ())

    def estimate(self, interval: Interval, unit: str, notes: tuple[str, ...] = ()) -> Estimate:
        """Return the result for the user. Its interval always holds its value."""
        value, low, high = interval.around_value()
        level, notes = self.confidence_level, self.notes_on(value, notes)
        return Estimate(value, low, high, level, self.method, unit, notes, self.design)

    def _later_mass(self, sizes: Floats) -> Interval:
        now, share = self.missing_mass, self.missing_share(sizes - self.size)
        value = now.value * share.value
        below = np.hypot((now.value - now.low) * share.value, now.low * (share.value - share.low))
        above = np.hypot(
            (now.high - now.value) * share.value, now.high * (share.high - share.value)
        )
        return Interval(value, value - below, np.minimum(value + above, now.high))

    def _kinds_at(self, sizes: Floats) -> Interval:
        part = np.minimum(sizes, self.size)
        seen, margin = self.rarefied_kinds(part), self.z * np.sqrt(self._kinds_variance(part))
        if (sizes == part).all():
            return Interval(seen, seen - margin, seen + margin)
        new = self.new_kinds(sizes - part)

        # Just past the sample, most of a forecast's margin is the luck of its own next draws.
        of_population = (sizes - part) / (sizes - part + self.size / 4)

        def widened(forecast_margin: Floats) -> Floats:
            other = of_population * forecast_margin
            return np.sqrt(margin**2 + other**2 + 2 * _SEEN_AND_NEW_CORRELATION * margin * other)

        value = seen + new.value
        low = np.maximum(value - widened(new.value - new.low), seen - margin)
        return Interval(value, low, value + widened(new.high - new.value))

    def _kinds_variance(self, sizes: Floats) -> Floats:
        """Return the variance, between samples, of the rarefied kinds.

        Under Poisson sampling it is exactly ``S(2 m) - S(2 m - m^2 / n)``, a stretch of the curve
        itself, taken here by its slope. Fixing the number of items removes a part.
        """
        stretch = sizes**2 / self.size
        at = np.append(np.maximum(2 * sizes - stretch / 2, 1), sizes)
        later, now = self.missing_mass_at(at).value.reshape(2, -1)
        slope = later * self.survey.items_per_unit - (0 if self.survey.units else now**2)
        return stretch * np.maximum(slope, 0) + (sizes - 1) / (2 * self.size)

    def _hill_at(self, q: float, sizes: Floats) -> Interval:
        """Rarefy, then approach the limit at the rate of the last step (Chao et al. 2014)."""
        part = np.append(np.minimum(sizes, self.size), self.size)
        diversity, variance = rarefaction.hill_number(self.survey, q, part)
        variance += (part - 1) / self.size * (math.log1p(self.size) / self.survey.n) ** 2
        seen = log_normal(diversity, diversity**2 * np.expm1(variance), self.z)
        if sizes.max() <= self.size:
            return seen.at(slice(-1))
        observed, limit = diversity[-1], self.hill(q)
        last_step = -observed * math.expm1(-rarefaction.last_log_gain(self.survey, q))
        gap = max(0, limit.value - observed)
        decay = math.log1p(last_step / gap) if gap and last_step > 0 else 0
        progress = -np.expm1(-decay * np.maximum(sizes - self.size, 0))
        if math.isinf(limit.high):  # an end with no upper limit is as unsure upward as downward
            limit = limit._replace(high=limit.value**2 / min(limit.low, seen.low[-1]))
        ends = zip(seen, limit, strict=True)
        return Interval(*(own[:-1] + max(0, end - own[-1]) * progress for own, end in ends))

    def _simpson_at(self, sizes: Floats) -> Interval:
        match, low, high = moments.match_chance(self.survey, self.z)
        chances = np.array([[match], [high], [low]])

        def at(whole: Floats) -> Floats:
            return whole.T / (1 / self.survey.items_per_unit + (whole.T - 1) * chances)

        return Interval(*rarefaction.between_whole_sizes(at, sizes))


def within_reach(new: Interval, survey: Survey, additional: Floats) -> Interval:
    """Keep a forecast possible: an item adds at most one kind, and nothing adds none."""
    if survey.units:
        return new.clip(0, np.where(additional > 0, np.inf, 0))
    return new.clip(0, additional * survey.items_per_unit)


def joined(
    first: np.ndarray,
    sizes: Floats,
    one: Callable[[Floats], Interval],
    other: Callable[[Floats], Interval],
) -> Interval:
    """Evaluate `one` at the sizes marked `first`, and `other` at the rest."""
    if first.all() or not first.any():
        return (one if first.all() else other)(sizes)
    parts = np.empty((3, len(sizes)))
    parts[:, first], parts[:, ~first] = one(sizes[first]), other(sizes[~first])
    return Interval(*parts)
