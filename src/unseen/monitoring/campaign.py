"""A campaign over numbered kinds: its rate of discovery, and whether it may stop."""

import math
from typing import Any, Self

import numpy as np

from unseen.core import Counts, Estimate, Ints, Table, fraction
from unseen.monitoring.history import Checkpoint, History
from unseen.monitoring.ledger import Ledger, Snapshot, Tables

# However low the limit, a campaign goes on while this last share of it is above the target.
_RECENT_SHARE = 1 / 10
# A campaign that was done is reopened by a burst in one of these last shares. The bar is high,
# since the test is repeated without end.
_BURST_SHARES = (1 / 100, _RECENT_SHARE)
_BURST_DEVIATIONS = 3.5


class Campaign:
    """What `Monitor` and ``unseen watch`` share. They differ only in how they number kinds.

    The rule is applied at fixed checkpoints. So the verdict depends on the draws alone, and not
    on how they were batched, or on when anyone looked.
    """

    def __init__(self, target: float, confidence_level: float, unit: str = "items") -> None:
        self.target = fraction(target, "target")
        self.confidence_level = fraction(confidence_level, "confidence_level")
        #: What a draw is: "items" or "runs".
        self.unit = unit
        self.ledger, self.history = Ledger(), History()
        #: The checkpoint since which the target has been reached.
        self.reached_at: int | None = None

    def add(self, kinds: Ints, run_sizes: Ints | None = None) -> None:
        """Count items; or runs, of which each has the next so many distinct kinds."""
        start = self.ledger.draws
        draws = np.arange(start, start + len(kinds if run_sizes is None else run_sizes))
        draw_of = draws if run_sizes is None else np.repeat(draws, run_sizes)
        end, counted = start + len(draws), 0
        while self.ledger.draws < end:
            due = self.history.next_due
            stop = min(due, end)
            until = int(draw_of.searchsorted(stop))
            self.ledger.add(kinds[counted:until], draw_of[counted:until], stop)
            counted = until
            if stop == due:
                self._judge(self.ledger.snapshot)

    def to_state(self) -> dict[str, Any]:
        """Return plain data, which does not depend on how our classes are laid out."""
        return {
            "target": self.target,
            "confidence_level": self.confidence_level,
            "unit": self.unit,
            "reached_at": self.reached_at,
            "draws": self.ledger.draws,
            "checkpoints": [tuple(point) for point in self.history.checkpoints],
            **self.ledger.tables._asdict(),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        campaign = cls(state["target"], state["confidence_level"], state["unit"])
        campaign.reached_at = state["reached_at"]
        campaign.ledger.draws = state["draws"]
        campaign.ledger.tables = Tables(*(state[name].copy() for name in Tables._fields))
        campaign.history.checkpoints = [Checkpoint(*point) for point in state["checkpoints"]]
        return campaign

    @property
    def done(self) -> bool:
        return self.reached_at is not None and not self._is_reopened(self.ledger.snapshot)

    @property
    def drifting(self) -> bool:
        return bool(self.ledger.draws) and self.history.drifts(self.ledger.snapshot)

    @property
    def missing_mass(self) -> Estimate:
        level = self.confidence_level
        if not self.ledger.draws:
            return Estimate(1.0, 1.0, 1.0, level, "good-turing", "probability")
        evidence = self.history.evidence(self.ledger.snapshot)
        low, high = evidence.limits(level)
        if self.done:  # the limit that was shown earlier still holds
            high = min(high, self.target)
        if self.drifting:
            note = "The source is changing, so this is the rate of discovery in the later half."
            return Estimate(
                evidence.rate, low, high, level, "forward", "probability", (note,), "drifting"
            )
        design = "independent" if self.unit == "items" else "units"
        return Estimate(evidence.rate, low, high, level, "good-turing", "probability", (), design)

    @property
    def remaining(self) -> Estimate:
        from unseen.monitoring.forecast import remaining_draws  # SciPy is slow to load

        level = self.confidence_level
        if self.done:
            return Estimate(0.0, 0.0, 0.0, level, "observed", self.unit)
        if not self.ledger.distinct:
            note = "Nothing has been found yet, so there is nothing to forecast from."
            return Estimate(math.nan, 0.0, math.inf, level, "observed", self.unit, (note,))
        counts, positions = self.ledger.counts()
        sample = Counts.adopt(range(len(counts)), counts, positions if self.drifting else None)
        evidence = self.history.evidence(self.ledger.snapshot)
        return remaining_draws(
            sample.profile, evidence, self.target, level, self.ledger.draws, self.unit
        )

    @property
    def curve(self) -> Table:
        now = self.ledger.snapshot
        points = {point.draws: point.discoveries for point in self.history.checkpoints}
        points[now.draws] = now.discoveries
        return Table({"draws": list(points), "discoveries": list(points.values())})

    def _judge(self, now: Snapshot) -> None:
        self.history.record(now)
        if self.reached_at is None:
            self.reached_at = now.draws if self._is_reached(now) else None
        elif self._is_reopened(now):
            self.reached_at = None

    def _is_reached(self, now: Snapshot) -> bool:
        if self.history.recent(now, _RECENT_SHARE).rate > self.target:
            return False
        return self.history.evidence(now).shows_below(self.target, self.confidence_level)

    def _is_reopened(self, now: Snapshot) -> bool:
        bursts = (self.history.recent(now, share) for share in _BURST_SHARES)
        if any(burst.shows_above(self.target, _BURST_DEVIATIONS) for burst in bursts):
            return True
        return self.history.evidence(now).rate > self.target
