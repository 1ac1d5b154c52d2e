"""`Monitor`: a campaign that is fed from Python."""

import math
from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import islice
from typing import Any

import numpy as np

from unseen.core import Counts, Estimate, Incidence, InputError, Table
from unseen.monitoring.campaign import Campaign

# So many items wait to be counted together. More would be no quicker.
_BATCH = 1 << 14
_RUN_TYPES = (set, frozenset)
_PICKLE_VERSION = 1


class _Numbering(dict[Hashable, int]):
    """Numbers labels in order of first appearance."""

    def __missing__(self, label: Hashable) -> int:
        return self.setdefault(_one_nan(label), len(self))


def _one_nan(label: Hashable) -> Hashable:
    """No NaN equals another, so each would pass for a discovery. A dict finds the same object."""
    return math.nan if isinstance(label, float | np.floating) and math.isnan(label) else label


class Monitor:
    """Follow a campaign, and say when little enough is left to find.

    Stopping when an ordinary estimate or interval first crosses a target is often too early. A
    monitor's limit allows for that, so you may look at `done` as often as you like.

    Parameters
    ----------
    target : float
        The probability that the next item, or the next run, shows a new kind, below which the
        campaign may stop. At 0.001, fewer than one in a thousand would.
    confidence_level : float, default 0.95
        The probability of never being `done` while the truth is above the target.

    See Also
    --------
    missing_mass, sample_size : The same questions, asked once of a finished sample.

    Notes
    -----
    A campaign is done when the upper limit of `missing_mass` is below the target, and so was the
    rate of discovery in the last tenth of it. It is reopened if later draws say otherwise. Even a
    source that never varies takes about ``5 / target`` draws.

    The verdict is about this source. It says nothing of kinds that the source cannot reach, nor of
    a breakthrough that a fuzzer has yet to make.

    Memory follows the kinds. A monitor can be pickled, and later releases open it.

    Examples
    --------
    >>> from itertools import cycle
    >>> monitor, outcomes = Monitor(target=0.01), cycle(["ok", "ok", "timeout"])
    >>> while not monitor.done:
    ...     monitor.update(next(outcomes))
    >>> monitor.n, monitor.distinct
    (485, 2)
    """

    def __init__(self, target: float, *, confidence_level: float = 0.95) -> None:
        self._resume(Campaign(target, confidence_level), [])

    def update(self, item: Hashable | Set[Hashable]) -> None:
        """Add one item; or one run, as the set of the items that it showed, such as branches.

        A campaign has either items or runs. To make a whole set one item, sort it into a tuple.
        """
        is_run = isinstance(item, _RUN_TYPES)
        if is_run is not self._has_runs:
            self._choose_unit(is_run)
        if is_run:
            self._waiting.extend(map(self._numbers.__getitem__, item))  # type: ignore[arg-type]
            self._run_sizes.append(len(item))  # type: ignore[arg-type]
        else:
            try:
                self._waiting.append(self._numbers[item])
            except TypeError as error:
                raise _unhashable(error) from None
        if len(self._waiting) + len(self._run_sizes) >= _BATCH:
            self._counted()

    def feed(self, items: Iterable[Hashable | Set[Hashable]]) -> None:
        """Add many items or runs, in the order in which they came, as `update` does each."""
        if isinstance(items, (Mapping, *_RUN_TYPES)) or not np.iterable(items):
            raise InputError(
                "feed takes items in the order in which they came. Use update for a single item, "
                "or for the set of one run; and unseen.missing_mass for counts."
            )
        iterator = iter(items)
        while batch := list(islice(iterator, _BATCH)):
            if self._has_runs is False and not _holds_runs(batch):
                try:
                    self._waiting.extend(map(self._numbers.__getitem__, batch))
                except TypeError as error:
                    raise _unhashable(error) from None
                if len(self._waiting) >= _BATCH:
                    self._counted()
            else:
                for item in batch:
                    self.update(item)

    @property
    def done(self) -> bool:
        """Whether the target is reached."""
        if self._campaign.reached_at is None and self.n < self._next_check:
            return False
        return self._counted().done

    @property
    def target(self) -> float:
        """The probability of a discovery below which the campaign may stop."""
        return self._campaign.target

    @property
    def n(self) -> int:
        """The number of items, or of runs."""
        waiting = self._run_sizes if self._has_runs else self._waiting
        return self._campaign.ledger.draws + len(waiting)

    @property
    def distinct(self) -> int:
        """The number of kinds."""
        return len(self._numbers)

    @property
    def missing_mass(self) -> Estimate:
        """The probability that the next item or run shows a new kind.

        Its upper limit allows for repeated looks. The value is Good-Turing's; or, if the source
        is `drifting`, the rate of discovery in the later half of the campaign.
        """
        return self._counted().missing_mass

    @property
    def remaining(self) -> Estimate:
        """A forecast of the further items or runs until `done`; NaN while that is not in sight."""
        return self._counted().remaining

    @property
    def drifting(self) -> bool:
        """Whether there have been more discoveries than a source that stays the same would make."""
        return self._counted().drifting

    @property
    def curve(self) -> Table:
        """The discovery curve: of so many ``draws``, the ``discoveries`` showed a new kind."""
        return self._counted().curve

    @property
    def sample(self) -> Counts | Incidence:
        """The counts so far, for any estimator: items in their order, or incidence in runs."""
        counts, positions = self._counted().ledger.counts()
        if self._has_runs:
            return Incidence(Counts.adopt(list(self._numbers), counts), self.n)
        return Counts.adopt(list(self._numbers), counts, positions)

    def __repr__(self) -> str:
        mass, verdict = self.missing_mass, "reached" if self.done else "not reached"
        return (
            f"<Monitor of {self.n:,} {self._campaign.unit} and {self.distinct:,} kinds: missing "
            f"mass {mass.value:.3g}, at most {mass.high:.3g}; target {self.target:g} {verdict}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        state = self._counted().to_state()
        return state | {"version": _PICKLE_VERSION, "labels": list(self._numbers)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > _PICKLE_VERSION:
            raise InputError("This monitor was saved by a later release. Upgrade unseen.")
        self._resume(Campaign.from_state(state), state["labels"])

    def _resume(self, campaign: Campaign, labels: list[Hashable]) -> None:
        self._campaign, self._next_check = campaign, campaign.history.next_due
        self._numbers = _Numbering(zip(map(_one_nan, labels), range(len(labels)), strict=True))
        self._has_runs = campaign.unit == "runs" if campaign.ledger.draws else None
        self._waiting: list[int] = []
        self._run_sizes: list[int] = []

    def _choose_unit(self, is_run: bool) -> None:
        if self.n:
            raise InputError(
                f"This monitor counts {self._campaign.unit}. Give it either single items, or a "
                "set of items for each run. To make a whole set one item, sort it into a tuple."
            )
        self._has_runs, self._campaign.unit = is_run, "runs" if is_run else "items"

    def _counted(self) -> Campaign:
        """Return the campaign, with all that waited counted."""
        if self._waiting or self._run_sizes:
            run_sizes = np.array(self._run_sizes) if self._has_runs else None
            kinds = np.array(self._waiting, np.int64)
            self._waiting, self._run_sizes = [], []
            self._campaign.add(kinds, run_sizes)
            self._next_check = self._campaign.history.next_due
        return self._campaign


def _holds_runs(batch: list[Any]) -> bool:
    return any(issubclass(kind, _RUN_TYPES) for kind in set(map(type, batch)))


def _unhashable(error: TypeError) -> InputError:
    return InputError(
        f"Items must be hashable ({error}). Give the items of one run as a set, or make a list "
        "one item as a tuple."
    )
