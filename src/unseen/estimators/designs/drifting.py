"""A source that changes as it goes, such as a fuzzer that learns or a catalogue that grows.

Its early items came from another population than its next ones will. So only its forward growth
says what comes next, and only its end what is missing now.
"""

import math
from functools import cached_property

import numpy as np

from unseen.core import Floats, Spans
from unseen.estimators.classical.good_turing import good_turing_mass
from unseen.estimators.designs import heaps, order
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.designs.sequence import InSequence
from unseen.estimators.intervals import Interval, around_count

# The upper limit lets the exponent of growth rise by this much, and to 1 at least. Empirical.
_MOST_RISE = 0.3

# The missing mass is what the start lacked of this many last slices: an eighth. Its limits also
# hold for a thirtieth, in case of a late change.
_LAST_SLICES = (Spans.SLICES // 8, Spans.SLICES // 30)

# The relative change of the missing mass from the last stretch to the next. Empirical.
_MASS_DRIFT = 0.2


class Drifting(InSequence):
    """A sequence that reads differently backwards."""

    design = "drifting"
    least_doubt = heaps.DRIFTING_DOUBT
    notes = (
        "The source changes as it goes, so forecasts follow its growth from the start, and hold "
        "only while it goes on changing in the same way.",
    )

    def measured_growth(self, spans: Spans) -> Floats:
        return order.growth(spans)[0]

    def fastest_growth(self) -> tuple[float, float]:
        return 1, min(max(self.law.exponent + _MOST_RISE, 1), 2)

    def forecast(self, additional: Floats) -> Interval:
        """The source may also stop changing, and then the items are independent draws."""
        new, settled = super().forecast(additional), IndependentDraws.forecast(self, additional)
        return new._replace(low=np.minimum(new.low, settled.low))

    @cached_property
    def richness(self) -> Interval:
        """Chao's bound fails where kinds cease to come, so only the forecast speaks."""
        new = self.forecast(np.array([self.richness_horizon])).at(0)
        kinds = new.plus(self.survey.distinct)
        low = min(kinds.low, super().richness.low)
        return Interval(max(kinds.value, math.exp(self._entropy.value)), low, math.inf)

    @cached_property
    def missing_mass(self) -> Interval:
        usual, latest = map(self._lacked_of_last, _LAST_SLICES)
        shuffled = good_turing_mass(self.survey, 0, self.z)
        low, high = min(usual.low, latest.value), max(usual.high, latest.value, shuffled.value)
        return Interval(usual.value, low, high).clip(0, 1)

    def _lacked_of_last(self, slices: int) -> Interval:
        """Return the share of the items in the last `slices` whose kind is in none before them."""
        kinds, items = (
            float(cells[-slices:].sum()) for cells in (self.spans.kinds, self.spans.items)
        )
        per_kind = (items + 1) / (kinds + 1) / (self.size * slices / Spans.SLICES)
        # The next stretch has Poisson noise of its own, and its kinds differ in their repeats.
        _, low, high = around_count(kinds, 2 * kinds + (_MASS_DRIFT * kinds) ** 2, self.z)
        return Interval(
            items / (self.size * slices / Spans.SLICES), low * per_kind, high * per_kind
        )
