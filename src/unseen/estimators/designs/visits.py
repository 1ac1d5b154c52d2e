"""A log whose keys come in short bursts, such as the rows of a user's visit to a site.

The visits are independent draws, though their items are not. The first and last of j visits at
random times lie a Beta(j - 1, 2) share of the log apart. So the distances between each kind's first
and last item give the profile of the visits, and the mixture forecasts from that.
"""

import functools
from functools import cached_property

import numpy as np

from unseen.core import Floats, Profile, Spans
from unseen.estimators.designs.growth import within_reach
from unseen.estimators.designs.independent import IndependentDraws
from unseen.estimators.designs.sequence import InSequence
from unseen.estimators.intervals import Interval, around_count
from unseen.estimators.survey import Survey

# Distances are told apart in steps of this many slices. A visit must be shorter than one step.
_STEP_SLICES = 8
# A kind with more visits than this spans the whole log, to within a step.
_VISITS = np.arange(1, 61)
# EM is stopped here, while the profile is still smooth.
_EM_STEPS = 100

# New words come back at once too, but with under two items to a burst, and also much later.
_LEAST_ITEMS_A_VISIT = 2
# Fewer brief kinds than this may be the first and last items of users who stay for long.
_LEAST_VISITS = 15
# Chi-square over the 15 steps. Random visits exceed it in about one log in a thousand.
_MOST_MISFIT = 36

# The profile is inferred and not seen, which widens a forecast's limits by this factor. Empirical.
_INFERRED_MARGIN = 1.3
# No real log is quite steady. This is the relative change of its missing mass. Empirical.
_MASS_DRIFT = 0.2


def visit_profile(spans: Spans) -> Profile | None:
    """Infer the kinds with 1, 2, ... visits. Return None if the items do not come in visits."""
    if not _has_brief_steady_bursts(spans):
        return None
    kinds = _by_distance(spans.kinds)
    chances, by_visits = _distance_chances(), 1.0 / _VISITS**2
    for _ in range(_EM_STEPS):
        by_visits = by_visits * (chances @ (kinds / (by_visits @ chances + 1e-100)))
    if not _fits(kinds, by_visits @ chances):
        return None
    whole = np.diff(np.rint(by_visits.cumsum()), prepend=0)
    return Profile(dict(zip(_VISITS.tolist(), whole.tolist(), strict=True)))


def _has_brief_steady_bursts(spans: Spans) -> bool:
    """Tell whether the kinds that keep to half a step have several items, and come at one rate."""
    kinds, items = (np.tril(cells, _STEP_SLICES // 2 - 1) for cells in (spans.kinds, spans.items))
    if kinds.sum() < _LEAST_VISITS or items.sum() < _LEAST_ITEMS_A_VISIT * kinds.sum():
        return False
    by_step = kinds.reshape(Spans.SLICES // _STEP_SLICES, -1).sum(axis=1)
    return _fits(by_step, by_step.mean())


def _fits(found: Floats, expected: Floats) -> bool:
    return bool(((found - expected) ** 2 / (expected + 0.5)).sum() < _MOST_MISFIT)


class InVisits(InSequence):
    """A steady sequence whose `visits` have this profile."""

    def __init__(
        self, survey: Survey, confidence_level: float, spans: Spans, visits: Profile
    ) -> None:
        self._visits = IndependentDraws(Survey(visits), confidence_level)
        super().__init__(survey, confidence_level, spans)

    @cached_property
    def last_slope(self) -> float:
        return np.clip(self._visits.survey.profile[1], 1, self.survey.distinct - 1) / self.size

    @cached_property
    def missing_mass(self) -> Interval:
        """Good and Turing's: the share of the items whose kind made one visit only."""
        kinds, items = _by_distance(self.spans.kinds)[0], _by_distance(self.spans.items)[0]
        once, twice = self._visits.survey.first(2)
        # The other kinds within one step came twice in quick succession.
        share_of_one = items / (2 * kinds - once) / self.size
        # Visits differ in length, about as much as geometric ones do, which doubles the variance.
        variance = 2 * (once + 2 * twice) + (_MASS_DRIFT * once) ** 2
        return around_count(once, variance, self.z).times(share_of_one).clip(0, 1)

    def forecast(self, additional: Floats) -> Interval:
        """Those who came once may never come back, and then new kinds keep their rate."""
        value, low, high = self._visits.forecast(self._in_visits(additional)).plus(1)
        low, high = (value * (limit / value) ** _INFERRED_MARGIN for limit in (low, high))
        steady = around_count(self.last_slope * additional, 0, self.z)
        new = Interval(value - 1, low - 1, np.maximum(high - 1, steady.high)).at_most(steady)
        return within_reach(new, self.survey, additional)

    def missing_share(self, additional: Floats) -> Interval:
        return self._visits.missing_share(self._in_visits(additional))

    def _in_visits(self, items: Floats) -> Floats:
        return items * (self._visits.size / self.size)


def _by_distance(cells: np.ndarray) -> Floats:
    """Sum the cells of `Spans` by the steps from a kind's first slice to its last."""
    first, last = np.triu_indices(Spans.SLICES)
    return np.bincount((last - first) // _STEP_SLICES, cells[first, last]).astype(np.float64)


@functools.cache
def _distance_chances() -> Floats:
    """Return the chance of each step of distance (columns), given the number of visits (rows)."""
    widths, visits = np.arange(0, Spans.SLICES + 1, _STEP_SLICES), _VISITS[:, None]
    # The visits lie in one of the windows of this width, and not all after its first slice.
    in_window, after_first = (
        (np.maximum(slices, 0) / Spans.SLICES) ** visits for slices in (widths, widths - 1)
    )
    return np.diff((Spans.SLICES - widths) * (in_window - after_first) + in_window)
