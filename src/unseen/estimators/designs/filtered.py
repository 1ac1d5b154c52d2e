"""Samples that have lost their rare kinds: say only what is left, or restore them when told to."""

import math
from collections.abc import Callable

import numpy as np

from unseen.core import MAX_COUNT, Floats, Incidence, Profile
from unseen.estimators.designs.as_counted import AsCounted
from unseen.estimators.designs.growth import GrowthModel, joined, within_reach
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.designs.units import SamplingUnits
from unseen.estimators.intervals import Interval, log_normal
from unseen.estimators.mixture.candidates import BIN_EDGES
from unseen.estimators.mixture.fit import RARE_COUNTS, fit_mixture
from unseen.estimators.survey import Survey

# How far, in log, the kinds lost at the count next to the cut stray from any smooth law. Empirical.
_LOST_KINDS_ERROR = 0.45

# A profile has a valley where the kinds per count fall, and later rise, by this factor and by this
# many deviations. Sequencing errors lie before the valley, and the genome's k-mers after it.
_VALLEY_FACTOR = 2
_VALLEY_DEVIATIONS = 5


class SeenOnly(GrowthModel):
    """A sample that says nothing of the unseen. It can be rarefied, and has common kinds.

    `whole` is the model that it would have had; it may know of replicates or capped counts.
    """

    def __init__(self, whole: GrowthModel, design: str, reason: str, lowest_count: int = 1) -> None:
        super().__init__(whole.survey, whole.confidence_level)
        self.design, self.notes, self.largest_size = design, (reason, *whole.notes), self.size
        self.fitted_counts = range(lowest_count, max(whole.fitted_counts.stop, lowest_count + 1))
        self.method = self.mass_method = whole.method
        # Where the whole model would add unseen kinds from its fit, take the counts as they are.
        counted = AsCounted(self.survey, self.confidence_level)
        self._seen = counted if type(whole) in (IndependentDraws, SamplingUnits) else whole

    @property
    def horizon(self) -> float:
        return math.inf  # there is no forecast to warn of

    @property
    def missing_mass(self) -> Interval:
        return Interval.unknown(0, 1)

    @property
    def richness(self) -> Interval:
        return Interval.unknown(self.survey.distinct, math.inf)

    @property
    def entropy(self) -> Interval:
        return self._seen.entropy

    def hill(self, q: float) -> Interval:
        if q < 1:
            return Interval.unknown(self._seen.hill(1).low, math.inf) if q else self.richness
        return self._seen.hill(q).at_most(self._seen.hill(1))

    def new_kinds(self, additional: Floats) -> Interval:
        unknown = Interval.unknown(np.zeros_like(additional), np.full_like(additional, math.inf))
        return within_reach(unknown, self.survey, additional)

    def missing_mass_at(self, sizes: Floats) -> Interval:
        return Interval.unknown(np.zeros_like(sizes), np.ones_like(sizes))

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        value, low, high = self._seen.diversity_at(q, np.minimum(sizes, self.size))
        past = sizes > self.size
        return Interval(np.where(past, np.nan, value), low, np.where(past, np.inf, high))


class Restored(GrowthModel):
    """A sample whose kinds below a known count were cut. Estimates are of it before the filter.

    They come from the likely number of lost kinds, with limits that also hold for the fewest and
    the most that could be. Up to the sample's size, curves show only what was seen.
    """

    design = "filtered"

    def __init__(
        self, whole: GrowthModel, lowest_count: int, model_of: Callable[[Survey], GrowthModel]
    ) -> None:
        super().__init__(whole.survey, whole.confidence_level)
        self.fitted_counts = range(lowest_count, whole.fitted_counts.stop)
        self._seen = SeenOnly(whole, self.design, "")
        self._likely, *self._extremes = (model_of(self._with(lost)) for lost in self._lost_kinds())
        which = "singletons" if lowest_count == 2 else f"kinds seen fewer than {lowest_count} times"
        self.notes = (
            f"The {which} that a filter cut were estimated from the other counts. Estimates of "
            "the unseen are of the sample before the filter, and are rough.",
            *whole.notes,
        )

    @property
    def unfiltered(self) -> GrowthModel:
        return self._likely

    @property
    def horizon(self) -> float:
        return self._likely.horizon

    @property
    def missing_mass(self) -> Interval:
        return self._spanning(lambda model: model.missing_mass)

    @property
    def richness(self) -> Interval:
        """The lower limit must hold for any population, so it counts no restored kind."""
        return self._likely.richness._replace(low=self.survey.distinct)

    @property
    def entropy(self) -> Interval:
        return self._spanning(lambda model: model.entropy)

    def hill(self, q: float) -> Interval:
        return self._spanning(lambda model: model.hill(q)) if q else self.richness

    def new_kinds(self, additional: Floats) -> Interval:
        return self._spanning(lambda model: model.new_kinds(additional))

    def kinds_reaching(self, additional: float, min_count: int) -> Interval:
        return self._spanning(lambda model: model.kinds_reaching(additional, min_count))

    def missing_mass_at(self, sizes: Floats) -> Interval:
        return self._spanning(lambda model: model.missing_mass_at(sizes))

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        def restored(past: Floats) -> Interval:
            return self._spanning(lambda model: model.diversity_at(q, past))

        return joined(
            sizes <= self.size, sizes, lambda at: self._seen.diversity_at(q, at), restored
        )

    def _spanning(self, estimate: Callable[[GrowthModel], Interval]) -> Interval:
        value, low, high = estimate(self._likely)
        for other in map(estimate, self._extremes):
            low, high = np.minimum(low, other.low), np.maximum(high, other.high)
        return Interval(value, low, high)

    def _lost_kinds(self) -> Interval:
        """Estimate the kinds at each count below the cut."""
        mixture = fit_mixture(self.survey, self.fitted_counts)
        counts = np.arange(1.0, self.fitted_counts.start)
        kinds, variance = mixture.total(mixture.chances(counts))
        stray = _LOST_KINDS_ERROR**2 * (self.fitted_counts.start - counts)
        return log_normal(kinds, variance + kinds + kinds**2 * np.expm1(stray), self.z)

    def _with(self, lost: Floats) -> Survey:
        rows = self.survey.profile.to_dict()
        for count, kinds in enumerate(lost.tolist(), 1):
            rows[count] = max(min(math.ceil(kinds), MAX_COUNT // 2), rows.get(count, 0))
        profile, units = Profile(rows, origin=self.survey.sample.origin), self.survey.units
        return Survey(Incidence(profile, units) if units else profile)


def has_valley(survey: Survey, lowest_count: int) -> bool:
    """Tell whether the profile falls from the cut and then rises to a hump, as k-mers do."""
    edges = BIN_EDGES[lowest_count <= BIN_EDGES]
    kinds = np.add.reduceat(np.array(survey.first(RARE_COUNTS - 1), np.float64), edges[:-1] - 1)
    margins = _VALLEY_DEVIATIONS * np.sqrt(kinds)
    least, most = (kinds - margins) / np.diff(edges), (kinds + 1) / np.diff(edges)
    later_peak = np.maximum.accumulate(least[::-1])[::-1]
    return bool((np.minimum(least[0], later_peak) > _VALLEY_FACTOR * most).any())
