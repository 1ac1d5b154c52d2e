"""The result of a back-test, and what it means for the user."""

import html
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from unseen.core import Floats, Ints, Table, format_number

# A forecast this near to the truth is of use even where its interval was too narrow.
_CLOSE = 0.1
# An interval whose limits differ by this factor holds, but says little.
_VAGUE = 4
# A forecast that strays further than this at any size earns no trust, even inside its interval.
_USEFUL = 0.25
# A test says little with fewer new kinds than this, or with a part of fewer items or units.
_FEWEST_KINDS = 20
_LEAST_ITEMS = 30
_LEAST_PART = {"units": 3}


@dataclass(frozen=True, eq=False)
class Backtest:
    """The new kinds that a part of `part_size` forecast at each of `sizes`, and the `truth`."""

    sizes: Ints
    values: Floats
    low: Floats
    high: Floats
    truth: Ints
    part_size: int
    size_unit: str
    #: Whether the part was the start of a sequence, and not a random part.
    in_order: bool
    confidence_level: float
    method: str
    notes: tuple[str, ...] = ()

    @property
    def held(self) -> bool:
        """Whether the interval held the truth at the end, and missed it at one size at most."""
        return bool(self._inside[-1] and (~self._inside).sum() <= 1)

    @property
    def _inside(self) -> Any:
        return (np.rint(self.low) <= self.truth) & (self.truth <= np.rint(self.high))

    @property
    def error(self) -> float:
        """How far the forecast for the whole sample was off, as a share of the truth."""
        return float(self.values[-1] / self.truth[-1] - 1) if self.truth[-1] else math.nan

    @property
    def verdict(self) -> str:
        """The result in plain words."""
        part, whole = f"{self.part_size:,}", f"{self.sizes[-1]:,}"
        value, low, high = (f"{line[-1]:,.0f}" for line in (self.values, self.low, self.high))
        return (
            f"From {'the first' if self.in_order else 'a random'} {part} of the {whole} "
            f"{self.size_unit}, the forecast was that the rest would add {value} kinds "
            f"({low} to {high}). They added {self.truth[-1]:,}. {self._advice()}"
        )

    def _advice(self) -> str:
        """Weigh the size of the test, every point of it, and the error as well as the interval."""
        missed, points = int((~self._inside).sum()), len(self.sizes)
        if self.part_size < _LEAST_PART.get(self.size_unit, _LEAST_ITEMS):
            return "That is too small a test to say whether forecasts can be trusted here."
        if self.held and max(self.truth[-1], self.values[-1]) < _FEWEST_KINDS:
            return "The interval held, but so few new kinds say little of the forecast's accuracy."
        side = "high" if self.values[-1] > self.truth[-1] else "low"
        share = f"{100 * abs(self.error):,.{int(abs(self.error) < 0.01)}f}% " * bool(self.truth[-1])
        worst = np.max(np.abs(self.values - self.truth) / np.maximum(self.truth, _FEWEST_KINDS))
        if not self.held:
            missed_at = f"missed at {missed} of the {points} sizes"
            if worst <= _CLOSE:
                return f"The forecast was only {share}too {side}, but its interval {missed_at}."
            return (
                f"The interval {missed_at}, and the forecast ended {share}too {side}. "
                "Treat forecasts here as rough."
            )
        held = "The interval held" + (f" at {points - 1} of the {points} sizes" if missed else "")
        if worst > _USEFUL:
            return (
                f"{held}, but the forecast was up to {100 * worst:,.0f}% off: rely on the interval."
            )
        if self.high[-1] + 1 > _VAGUE * (self.low[-1] + 1):
            return f"{held}, but is wide: rely on the interval, not on the one figure."
        growth = format_number(self.sizes[-1] / self.part_size, 2)
        return (
            f"{held} and the forecast stayed within {math.ceil(100 * worst)}%, which is a reason "
            f"to trust forecasts here to {growth} times the sample, if the source stays as it was."
        )

    def to_table(self) -> Table:
        """Return a table with a row for each size."""
        forecast = {"forecast": self.values, "low": self.low, "high": self.high}
        return Table({"size": self.sizes, **forecast, "truth": self.truth})

    @property
    def remarks(self) -> str:
        """The verdict and the notes."""
        return " ".join([self.verdict, *self.notes])

    def __repr__(self) -> str:
        return f"{self.to_table()!r}\n{self.remarks}"

    def _repr_html_(self) -> str:
        return f"{self.to_table().to_html()}<p>{html.escape(self.remarks)}</p>"


def backtest_table(results: Mapping[str, Backtest | str]) -> Table:
    """Return the rows of several back-tests, with each verdict or reason as ``notes``."""
    rows: list[dict[str, Any]] = []
    for name, test in results.items():
        if isinstance(test, str):
            rows.append({"sample": name, "notes": test})
        else:
            own = {"sample": name, "part_size": test.part_size}
            rows += [own | row | {"notes": test.remarks} for row in test.to_table()]
    return Table.from_rows(rows)
