"""What ``unseen watch`` shows a person: a live display, and the verdict."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import numpy as np

from unseen.core import Table, format_number
from unseen.monitoring import Status

_CURVE_ROWS = 8
_WIDEST_CURVE = 72
# From an empty cell to a full one.
_BLOCKS = " ▁▂▃▄▅▆▇█"
_ASCII_BLOCKS = " .:#"
_LONGEST_WAIT = timedelta(days=365)


@contextmanager
def dashboard() -> Iterator[Callable[[Status], None]]:
    """Give a function that draws a status over the one before."""
    from rich.live import Live
    from rich.text import Text

    with Live(Text("Waiting for lines..."), auto_refresh=False) as live:

        def show(status: Status) -> None:
            blocks = _ASCII_BLOCKS if live.console.options.ascii_only else _BLOCKS
            curve = _curve(status.curve, min(live.console.width, _WIDEST_CURVE), blocks)
            live.update(Text("\n".join(_lines(status, curve))), refresh=True)

        yield show


def verdict(status: Status) -> str:
    """Say in a sentence how a watch ended."""
    draws, target = f"{status.n:,} {status.unit}", _percent(status.target)
    if status.done:
        return f"After {draws}, the probability of a discovery is below {target}."
    if not status.n:
        return "The input ended, and held nothing."
    return f"The input ended after {draws}, before the target of {target}. {_still_needed(status)}."


def _lines(status: Status, curve: list[str]) -> list[str]:
    mass = status.missing_mass
    discoveries = status.curve["discoveries"][-1]
    figures = {
        "Missing mass": _percent(mass.value),
        f"{100 * mass.confidence_level:g}% upper limit": _percent(mass.high),
        "Target": _percent(status.target) + (", reached" if status.done else ""),
    }
    if not status.done:
        figures["Time left"] = _time_left(status)
    return [
        f"{status.n:,} {status.unit}, of which {discoveries:,} showed something new",
        *curve,
        "",
        *(f"{name:<18}{figure}" for name, figure in figures.items()),
        *mass.notes,
    ]


def _curve(curve: Table, width: int, blocks: str) -> list[str]:
    """Draw the discoveries against the draws, filled from below."""
    draws, discoveries = curve["draws"], curve["discoveries"]
    heights = np.interp(np.linspace(0, draws[-1], width + 1)[1:], draws, discoveries)
    heights *= _CURVE_ROWS / max(discoveries[-1], 1)
    fills = np.clip(heights - np.arange(_CURVE_ROWS)[::-1, None], 0, 1)
    cells = np.rint(fills * (len(blocks) - 1)).astype(int)
    return ["".join(blocks[cell] for cell in row) for row in cells.tolist()]


def _time_left(status: Status) -> str:
    if math.isnan(status.seconds_left):
        return _still_needed(status)
    if status.seconds_left > _LONGEST_WAIT.total_seconds():
        return f"over a year. {_still_needed(status)}"
    return f"{timedelta(seconds=round(status.seconds_left))}. {_still_needed(status)}"


def _still_needed(status: Status) -> str:
    more = status.remaining
    if math.isnan(more.value):
        return "The end is not in sight"
    value, low, high = (f"{float(f'{x:.2g}'):,.0f}" for x in (more.value, more.low, more.high))
    limits = f"{low} to {high}" if math.isfinite(more.high) else f"at least {low}"
    return f"About {value} more {status.unit} are needed ({limits})"


def _percent(share: float) -> str:
    return f"{format_number(100 * share, 3)}%"
