"""The result of rarefaction and extrapolation."""

from dataclasses import dataclass

import numpy as np

from unseen.core import Floats, Table


@dataclass(frozen=True, eq=False)
class Curve:
    """The Hill number of order `q` and the coverage at each of `sizes`, with their limits.

    Sizes up to `sample_size` are rarefied, and larger ones forecast. They count `size_unit`.
    """

    sizes: Floats
    values: Floats
    low: Floats
    high: Floats
    coverage: Floats
    coverage_low: Floats
    coverage_high: Floats
    q: float
    sample_size: int
    size_unit: str
    confidence_level: float
    method: str
    notes: tuple[str, ...] = ()
    design: str = "independent"
    #: Whether `low` and `high` are for the diversity at each "size", or at each "coverage".
    by: str = "size"

    @property
    def unit(self) -> str:
        """What `values` count."""
        return "effective kinds" if self.q else "kinds"

    def to_table(self) -> Table:
        """Return a table with a row for each size."""
        sides = np.sign(self.sizes - float(self.sample_size)).astype(int).tolist()
        return Table(
            {
                "q": [self.q] * len(self.sizes),
                "size": [int(size) if size.is_integer() else size for size in self.sizes.tolist()],
                "part": [("observed", "forecast", "rarefied")[side] for side in sides],
                "value": self.values,
                "low": self.low,
                "high": self.high,
                "coverage": self.coverage,
                "coverage_low": self.coverage_low,
                "coverage_high": self.coverage_high,
                "by": [self.by] * len(self.sizes),
            }
        )

    def __repr__(self) -> str:
        return "\n".join([repr(self.to_table()), *self.notes])

    def _repr_html_(self) -> str:
        return self.to_table().to_html()
