"""A campaign that is fed from a log, and reports on it as it goes."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

import numpy as np

from unseen.core import Estimate, Table
from unseen.counting import Tokens, Vocabulary, make_tokenizer
from unseen.monitoring.campaign import Campaign
from unseen.monitoring.log import Log, Signal

# A forecast takes longer as the kinds grow in number. It may take this share of the time.
_REPORTING_SHARE = 0.1
# The pace of a campaign is read from so many of its last reports.
_PACE_REPORTS = 30


@dataclass(frozen=True)
class Status:
    """A campaign at one moment. `seconds_left` is NaN while its pace or its end is unknown."""

    n: int
    unit: str
    distinct: int
    target: float
    done: bool
    drifting: bool
    missing_mass: Estimate
    remaining: Estimate
    seconds_left: float
    curve: Table

    def to_dict(self) -> dict[str, Any]:
        """Return all but the curve, as plain data."""
        fields = {name: value for name, value in vars(self).items() if name != "curve"}
        return fields | {name: fields[name].to_dict() for name in ("missing_mass", "remaining")}


def watch(
    name: str,
    campaign: Campaign,
    *,
    may_grow: Callable[[], bool],
    interval: float,
    pattern: str | None = None,
    encoding: str | None = None,
) -> Iterator[Status]:
    """Feed a log to a campaign until it is done or the log ends.

    A status is yielded at most every `interval` seconds, if there is news; and one at the end.
    """
    has_runs = campaign.unit == "runs"
    tokens = "words" if pattern is not None else "fields" if has_runs else "lines"
    tokenizer = make_tokenizer(tokens, pattern=pattern, line_ends=has_runs)
    add, reporter = _Adder(campaign), _Reporter(campaign, interval)
    is_current = False
    with closing(Log(name, tokenizer, may_grow, encoding)) as log:
        while (message := log.get(interval)) is not Signal.ENDED:
            if isinstance(message, bytes):
                add(Tokens.cut(*tokenizer.cut(message)))
            elif message is Signal.CAUGHT_UP and not is_current:
                is_current = True
                reporter.start()
            if is_current and campaign.done:
                break
            if is_current and reporter.is_due():
                yield reporter.status()
    yield reporter.status()


class _Adder:
    """Numbers tokens, and adds them to a campaign."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign, self._vocabulary = campaign, Vocabulary()
        self._vocabulary.add(Tokens.from_strings(["\n"]))

    def __call__(self, tokens: Tokens) -> None:
        kinds = self._vocabulary.add(tokens).astype(np.int64) - 1  # a line's end is -1
        if self._campaign.unit == "items":
            self._campaign.add(kinds)
            return
        is_end, size = kinds < 0, len(self._vocabulary)
        finds = np.unique((np.cumsum(is_end) * size + kinds)[~is_end])  # once in each run
        runs, kinds = np.divmod(finds, size)
        self._campaign.add(kinds, np.bincount(runs, minlength=is_end.sum()))


class _Reporter:
    """Makes a status when one is due, and keeps the pace of the draws."""

    def __init__(self, campaign: Campaign, interval: float) -> None:
        self._campaign, self._interval = campaign, interval
        self._marks: deque[tuple[float, int]] = deque(maxlen=_PACE_REPORTS)
        self._due, self._reported = 0.0, 0

    def start(self) -> None:
        """Time the draws from now. Those that a file held already say nothing of the pace."""
        self._marks.append((time.monotonic(), self._campaign.ledger.draws))

    def is_due(self) -> bool:
        return self._campaign.ledger.draws != self._reported and time.monotonic() >= self._due

    def status(self) -> Status:
        campaign, begun = self._campaign, time.monotonic()
        self._reported = n = campaign.ledger.draws
        remaining = campaign.remaining
        self._marks.append((begun, n))
        then, n_then = self._marks[0]
        seconds_each = (begun - then) / (n - n_then) if n > n_then else math.nan
        status = Status(
            n=n,
            unit=campaign.unit,
            distinct=campaign.ledger.distinct,
            target=campaign.target,
            done=campaign.done,
            drifting=campaign.drifting,
            missing_mass=campaign.missing_mass,
            remaining=remaining,
            seconds_left=remaining.value and remaining.value * seconds_each,
            curve=campaign.curve,
        )
        self._due = begun + max(self._interval, (time.monotonic() - begun) / _REPORTING_SHARE)
        return status
