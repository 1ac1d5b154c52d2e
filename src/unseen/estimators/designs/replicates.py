"""Items in clumps: whole replicates are the independent draws.

A kind that is new to a plot tends to come in numbers, so it is no singleton of the sum, and
Good-Turing misses it. Here a kind is rare if few replicates have it. Sizes are still in items: a
size of m times the mean replicate stands for m replicates.
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from unseen.core import Floats, Replicates
from unseen.estimators import rarefaction
from unseen.estimators.designs.blocks import confined_share, student_score
from unseen.estimators.designs.filtered import SeenOnly
from unseen.estimators.designs.filters import lowest_kept_count
from unseen.estimators.designs.growth import GrowthModel, joined, within_reach
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.designs.units import SamplingUnits
from unseen.estimators.hypergeometric import log_chance_absent
from unseen.estimators.intervals import Interval, around_count, normal
from unseen.estimators.survey import Survey

if TYPE_CHECKING:
    from unseen.estimators.between.pooled_hill import PooledHill

# With fewer replicates, a lack of kinds in just one of them may be natural.
_LEAST_TO_TEST = 5

_FILTERED_NOTE = (
    "Rare kinds were filtered out, so richness cannot be estimated. The other figures are "
    "of what the same filter would keep in further replicates, not of all that is there."
)
_NO_UNIQUES_NOTE = (
    "No kinds lie in one replicate only, as after a filter on prevalence or on total counts. "
    "So coverage, richness and forecasts cannot be estimated."
)
_TWO_REPLICATES_NOTE = "Two replicates say little of how replicates vary, so intervals are wide."
ONE_REPLICATE_NOTE = (
    "This group has only one replicate that is not empty, so estimates are of that replicate. "
    "They cannot show what others would add."
)


def replicates_model(survey: Survey, level: float) -> GrowthModel | None:
    """Return the model of a group, or None if the sample is no group of two or more."""
    group = survey.sample
    if not isinstance(group, Replicates) or sum(map(bool, group.values())) < 2:
        return None
    model = InReplicates(survey, level, group)
    finds, filtered = model.units.survey.profile, lowest_kept_count(survey) > 1
    testable = model.count >= _LEAST_TO_TEST
    if not finds[1] and (filtered or (testable and lowest_kept_count(Survey(finds)) > 1)):
        return SeenOnly(model, "filtered", _NO_UNIQUES_NOTE)
    if filtered:
        model.design, model.notes = "filtered", (_FILTERED_NOTE, *model.notes)
    return model


class InReplicates(GrowthModel):
    """A group of `count` replicates, two or more. Empty ones add no item, and are passed over."""

    design = "replicates"
    method = mass_method = "replicates"
    why_unknown = "This cannot be estimated from items that come in replicates."

    def __init__(self, survey: Survey, confidence_level: float, group: Replicates) -> None:
        super().__init__(survey, confidence_level)
        self._group = group if all(group.values()) else Replicates(filter(None, group.values()))
        self.count = len(self._group)
        if self.count < len(group):
            self.notes = (
                f"Of {len(group):,} replicates, {self.count:,} are not empty and were used.",
            )
        if self.count == 2:
            self.notes += (_TWO_REPLICATES_NOTE,)
        self._replicate_size = self.size / self.count
        self._t = student_score(self.count, self.z)
        self._finds = np.bincount(self._group.table.kinds)
        #: The same replicates as sets of kinds, and their sum as if it were not clumped.
        self.units = SamplingUnits(Survey(self._group.to_incidence()), confidence_level)
        self._summed = IndependentDraws(Survey(self._group.pooled), confidence_level)

    @property
    def horizon(self) -> float:
        return self.units.horizon * self._replicate_size

    @cached_property
    def missing_mass(self) -> Interval:
        """The share of items whose kind no other replicate has, less what the last one found."""
        rows, kinds, counts, _ = self._group.table
        confined = np.bincount(rows, counts * (self._finds[kinds] == 1))
        share, variance = confined_share(confined, np.bincount(rows, counts))
        # That is the missing mass of one replicate fewer. Chao and Jost (2012) give its fall.
        uniques, duplicates = self.units.survey.first(2)
        fall = 1 / (1 + 2 * duplicates / ((self.count - 1) * max(uniques, 1)))
        # Limits as for a count of clumps, each as large as those of the rarest kinds.
        rarest = counts[self._finds[kinds] <= self._finds.min() + 1].astype(float)
        clump = rarest @ rarest / rarest.sum() / self.size
        spread = variance * (self._t / self.z / clump) ** 2
        _, low, high = around_count(share / clump, spread, self.z)
        return Interval(share * fall, low * clump * fall, high * clump).clip(0, 1)

    @cached_property
    def richness(self) -> Interval:
        if self.design == "filtered":
            return Interval.unknown(self.survey.distinct, math.inf)
        # Kinds that hide from the items of these replicates also hide from the replicates.
        return Interval(*np.maximum(self.units.richness, self._summed.richness))

    @cached_property
    def _pooled(self) -> "PooledHill":
        from unseen.estimators.between.pooled_hill import PooledHill  # it loads scipy.sparse

        return PooledHill(self._group, self._summed)

    @property
    def entropy(self) -> Interval:
        return self.hill(1).map(np.log)

    def hill(self, q: float) -> Interval:
        if q == 0:
            return self.richness
        hill, most = self._pooled.limit(q), np.fmin(self.richness.value, math.inf)
        value, low = min(hill.value, most), max(min(hill.low, most), 1)
        if q >= 1:
            return Interval(value, low, hill.high)
        if self.design == "filtered":
            return Interval.unknown(self.hill(1).low, math.inf)
        return Interval(max(value, self.hill(1).value), min(low, self.richness.low), math.inf)

    def new_kinds(self, additional: Floats) -> Interval:
        new = self.units.new_kinds(additional / self._replicate_size)
        return within_reach(new, self.survey, additional)

    def missing_share(self, additional: Floats) -> Interval:
        return self.units.missing_share(additional / self._replicate_size)

    def rarefied_missing_mass(self, sizes: Floats) -> Interval:
        def of_items(at: Floats) -> Floats:
            return rarefaction.missing_mass(self._summed.survey, at, 0)[0]

        return self._in_items(self._missing_mass_of, of_items, sizes)

    def diversity_at(self, q: float, sizes: Floats) -> Interval:
        def of_replicates(at: Floats) -> Interval:
            return self._pooled.curve(q, at) if q else self._kinds_of(at)

        def of_items(at: Floats) -> Floats:
            return self._summed.diversity_at(q, at).value

        return self._in_items(of_replicates, of_items, sizes).clip(1, sizes)

    def _in_items(
        self,
        of_replicates: Callable[[Floats], Interval],
        of_items: Callable[[Floats], Floats],
        sizes: Floats,
    ) -> Interval:
        """Follow a curve by replicates. Within the first, follow the sum's, slowed to meet it.

        Of s items that are correlated by r, ``s / (1 + (s - 1) r)`` are as good as independent.
        """
        whole = self._replicate_size

        def within_one(at: Floats) -> Interval:
            one = of_replicates(np.ones(1))
            tried = np.geomspace(1, whole, 33)
            curve = of_items(tried)
            sign = np.sign(curve[-1] - curve[0])
            worth = math.exp(np.interp(sign * one.value[0], sign * curve, np.log(tried)))
            effective = at / (1 + (at - 1) * (whole / worth - 1) / (whole - 1))
            values = of_items(np.append(np.maximum(effective, 1), worth))
            start, rise = curve[0], values[-1] - curve[0]
            value = start + (one.value - start) * ((values[:-1] - start) / rise if rise else 1)
            scale = value / one.value if sign > 0 else 1
            return Interval(value, *(value + (end - one.value) * scale for end in one[1:]))

        return joined(sizes < whole, sizes, within_one, lambda at: of_replicates(at / whole))

    def _missing_mass_of(self, replicates: Floats) -> Interval:
        items = self._by_finds[0]
        sizes, now = items.sum(axis=1), self.missing_mass

        def at(whole: Floats) -> Floats:
            shares = [confined_share(lacked, sizes) for lacked in self._lacked(items, whole)]
            mass, variance = np.transpose(shares)
            return np.array([np.where(whole[:, 0] < self.count, mass, now.value), variance])

        mass, variance = rarefaction.between_whole_sizes(at, replicates)
        # Each replicate counts twice: as the one that is lacked, and among those that lack.
        _, low, high = normal(mass, 2 * variance, self._t)
        return Interval(
            mass, np.maximum(low, now.low), np.maximum(high, mass + now.high - now.value)
        )

    def _kinds_of(self, replicates: Floats) -> Interval:
        """Widen the limits for independent kinds by the spread in what single replicates add."""
        value, low, high = self.units.diversity_at(0, replicates)
        within = np.minimum(replicates, self.count)
        added = self._lacked(self._by_finds[1], np.floor(within)[:, None] - 1)
        margin = self._t * within * added.std(axis=1, ddof=1) / math.sqrt(self.count)
        low = np.minimum(low, value * np.exp(-margin / value))
        return Interval(value, low, np.maximum(high, value + margin))

    @cached_property
    def _by_finds(self) -> Floats:
        """The items, and the kinds, of each replicate at each number of finds that occurs."""
        rows, kinds, counts, _ = self._group.table
        times = self.units.survey.profile.times
        places, shape = rows * len(times) + times.searchsorted(self._finds)[kinds], (self.count, -1)
        totals = (np.bincount(places, one, self.count * len(times)) for one in (counts, None))
        return np.array([total.reshape(shape) for total in totals])

    def _lacked(self, by_finds: Floats, others: Floats) -> Floats:
        """Return how much of each replicate is lacked by each of a column of numbers of others."""
        most = self.count - 1.0
        absent = log_chance_absent(self.units.survey.times - 1, np.minimum(others, most), most)
        return np.exp(absent) @ by_finds.T
