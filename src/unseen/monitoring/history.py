"""The discovery curve at ever wider checkpoints, and what it says of the source.

While a source stays the same, discoveries come at the rate that Good-Turing foretells. A fuzzer
that learns, or a log whose keys come in bursts, finds more than that. Then only the discoveries
themselves are evidence of their rate.
"""

from bisect import bisect_right
from itertools import pairwise
from typing import NamedTuple

from unseen.monitoring.ledger import Snapshot
from unseen.monitoring.limits import Evidence

# Checkpoints lie this share of the draws apart, so a billion draws have 2,100 of them.
_SPACING = 1 / 128
# Drift is sought in these last shares of the draws. The long one shows a slight, steady drift.
_DRIFT_SHARES = (1 / 2, 7 / 8)
# A false alarm only delays the stop until it passes, so the test can be a sensitive one.
_DRIFT_DEVIATIONS = 2.0
# The rate of a drifting source is read from this last share, and its bursts from so many pieces.
_FORWARD_SHARE = 1 / 2
_FORWARD_PIECES = 10


class Checkpoint(NamedTuple):
    draws: int
    discoveries: int
    #: The discoveries that Good-Turing would have foretold, draw by draw.
    foretold: float


class History:
    """The checkpoints so far. Its methods are given a snapshot of the present moment."""

    def __init__(self) -> None:
        self.checkpoints = [Checkpoint(0, 0, 0.0)]

    @property
    def next_due(self) -> int:
        draws = self.checkpoints[-1].draws
        return draws + 1 + int(draws * _SPACING)

    def record(self, now: Snapshot) -> None:
        self.checkpoints.append(self._checkpoint(now))

    def evidence(self, now: Snapshot) -> Evidence:
        """Return what speaks for the present rate of discovery."""
        if self.drifts(now):
            return self._forward(now)
        return Evidence(now.singletons, now.draws, decline=2 * now.doubletons)

    def recent(self, now: Snapshot, share: float) -> Evidence:
        """Return the discoveries in the last `share` of the draws."""
        start = self._before(now.draws * (1 - share))
        return Evidence(now.discoveries - start.discoveries, now.draws - start.draws)

    def drifts(self, now: Snapshot) -> bool:
        """Whether there have been more discoveries than a steady source would have made."""
        foretold = self._checkpoint(now).foretold
        for share in _DRIFT_SHARES:
            found = self.recent(now, share)
            expected = foretold - self._before(now.draws * (1 - share)).foretold
            if found.shows_above(expected / found.draws, _DRIFT_DEVIATIONS):
                return True
        return False

    def _forward(self, now: Snapshot) -> Evidence:
        """Read the rate from the later draws. As long as it does not rise, that overstates it."""
        shares = (_FORWARD_SHARE * piece / _FORWARD_PIECES for piece in range(_FORWARD_PIECES + 1))
        totals = [self.recent(now, share) for share in shares]
        whole = totals[-1]
        pieces = [(b.events - a.events, b.draws - a.draws) for a, b in pairwise(totals)]
        pearson = [
            (events - whole.rate * draws) ** 2 / (whole.rate * draws)
            for events, draws in pieces
            if whole.rate * draws
        ]
        return whole._replace(dispersion=max(sum(pearson) / (_FORWARD_PIECES - 1), 1))

    def _checkpoint(self, now: Snapshot) -> Checkpoint:
        last = self.checkpoints[-1]
        foretold = (now.draws - last.draws) * now.singletons / now.draws
        return Checkpoint(now.draws, now.discoveries, last.foretold + foretold)

    def _before(self, draws: float) -> Checkpoint:
        return self.checkpoints[bisect_right(self.checkpoints, draws, key=lambda c: c.draws) - 1]
