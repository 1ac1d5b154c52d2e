"""How several samples or methods are told apart: by colour, and always by marker too."""

import math
from collections.abc import Collection, Iterable, Mapping
from numbers import Number
from types import UnionType
from typing import Any, NamedTuple

from matplotlib.lines import Line2D

from unseen.core import InputError, Table
from unseen.core.table import is_missing

# Okabe and Ito's colours, without their faint yellow, and then some of Paul Tol's. Both sets
# were made for readers with any common kind of colour blindness.
COLORS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"),
    *("#882255", "#999933", "#332288", "#44AA99", "#888888"),
)
_MARKERS = "os^DvPX*<>ph"

#: More series than this cannot be told apart, so they are drawn alike, as a crowd.
MOST_NAMED = len(COLORS)

NEUTRAL = "0.35"
DASHED = (0, (4, 2))


class NothingToPlotError(InputError):
    """The input is of the right kind, but holds nothing that this plot shows."""


class Look(NamedTuple):
    """The colour and the marker of one series."""

    color: str
    marker: str

    def points(self, **changes: Any) -> dict[str, Any]:
        """Return the arguments that draw markers alone, with any changes."""
        return {"color": self.color, "marker": self.marker, "ms": 5, "linestyle": "", **changes}

    def key(self) -> Line2D:
        """Return the series' entry in a legend."""
        return Line2D([], [], **self.points(linestyle="-"))


def look(number: int) -> Look:
    """Return the look of the series with this number."""
    return Look(COLORS[number % MOST_NAMED], _MARKERS[(number + number // MOST_NAMED) % MOST_NAMED])


def looks(names: Iterable[Any]) -> dict[Any, Look]:
    """Return the look of each series by name."""
    return {name: look(number) for number, name in enumerate(names)}


def line_key(linestyle: Any) -> Line2D:
    """Return a legend's entry for a style of line."""
    return Line2D([], [], color=NEUTRAL, linestyle=linestyle)


def by_name(data: Any) -> dict[Any, Any]:
    """Return several series by name; a single one gets the name None."""
    several = isinstance(data, Mapping) and not hasattr(data, "profile")
    if several and not data:
        raise InputError("There is nothing to plot.")
    # A mapping of label to count is one sample.
    if several and not isinstance(next(iter(data.values())), Number):
        return dict(data)
    return {None: data}


def check_kind(value: Any, kind: type | UnionType, wanted: str) -> None:
    """Refuse what a plot cannot draw. `wanted` names what it can."""
    if not isinstance(value, kind):
        raise InputError(f"Cannot plot this {type(value).__name__}. Pass {wanted}.")


def split(table: Table, column: str) -> dict[Any, Table | None]:
    """Return each sample's rows that have something in `column`, or None if it has none."""
    rows: dict[Any, list[Any]] = {name: [] for name in table.columns.get("sample", [None])}
    for row in known_rows(table, column):
        rows[row.get("sample")].append(row)
    return {name: Table.from_rows(own) if own else None for name, own in rows.items()}


def known_rows(table: Table, column: str) -> list[dict[str, Any]]:
    """Return the rows whose cell in `column` can be drawn: not None, NaN or infinite."""
    return [row for row in table if not is_missing(cell := row.get(column)) and cell != math.inf]


def keys(series: Mapping[Any, Any], drawn: Collection[Any] | None = None) -> dict[Any, Line2D]:
    """Return the legend's entries for series by name, or for those of them that were `drawn`."""
    drawn = series if drawn is None else drawn
    if len(series) > MOST_NAMED:
        return {f"{len(drawn):,} samples": Line2D([], [], color=look(0).color)}
    return {
        name: style.key()
        for name, style in looks(series).items()
        if name is not None and name in drawn
    }
