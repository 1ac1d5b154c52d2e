"""The result of an estimator."""

import math
from dataclasses import asdict, dataclass
from typing import Any

from unseen.core.table import Table
from unseen.core.text import format_number


@dataclass(frozen=True)
class Estimate:
    """A value, the interval that holds the truth at `confidence_level`, and how it was made.

    Attributes
    ----------
    value : float
        NaN where the sample cannot give it. `notes` then has the reason.
    low, high : float
        `high` is infinite where no sample can set an upper limit. Beside a NaN, they are the
        limits that still hold.
    method : str
        Passed back as ``method=``, it gives the same result.
    notes : tuple of str
        Sentences that the user should read.
    design : str
        How the sample was taken to be drawn: "independent", "units", "sequence", "drifting",
        "finite", "filtered", "replicates" or "reads".

    Examples
    --------
    >>> print(Estimate(2.5, 1.625, 3.375, 0.95, "mixture", "bits"))
    2.5 bits (95% interval 1.625 to 3.375; mixture)
    """

    value: float
    low: float
    high: float
    confidence_level: float
    method: str
    unit: str
    notes: tuple[str, ...] = ()
    design: str = "independent"

    def to_dict(self) -> dict[str, Any]:
        """Return the fields as a plain dict."""
        return asdict(self) | {"notes": list(self.notes)}

    def __float__(self) -> float:
        return float(self.value)

    def __str__(self) -> str:
        value, low, high = map(format_number, (self.value, self.low, self.high))
        unit = self.unit.removesuffix("s") if value == "1" and " " not in self.unit else self.unit
        interval = f"{100 * self.confidence_level:g}% interval {low} to {high}"
        figure = "No estimate" if math.isnan(self.value) else f"{value} {unit}"
        design = "" if self.design == "independent" else f"; design: {self.design}"
        return "\n".join([f"{figure} ({interval}; {self.method}{design})", *self.notes])

    def _repr_html_(self) -> str:
        return Table.from_rows([self.to_dict() | {"notes": " ".join(self.notes)}]).to_html()
