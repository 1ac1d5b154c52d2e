"""Results with a row for each pair of samples."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from unseen.core import Floats, InputError, Table, distinct_names

_SIDES = "first", "second"
_PAIR_COLUMNS = "value", "observed", "ratio", "low", "high", "p_value", "p_unadjusted"
_INVERSE_OF = {"ratio": "ratio", "low": "high", "high": "low"}


class Pairs(Table):
    """A `Table` whose columns ``first`` and ``second`` name two samples. It can be made square.

    Parameters
    ----------
    columns : mapping of name to cells
    names : iterable, optional
        The samples, in the order of the rows and columns of a matrix. It is kept as `names`.
    diagonal : number or numbers, optional
        The value of each sample with itself.
    notes : iterable of str, optional
        What the column ``notes`` says. Each sentence is kept once, as `notes`.

    Examples
    --------
    >>> pairs = Pairs({"first": ["a"], "second": ["b"], "value": [0.25]}, diagonal=1)
    >>> pairs.to_matrix()
    sample     a     b
    a          1  0.25
    b       0.25     1
    """

    def __init__(
        self,
        columns: Mapping[str, Iterable[Any]],
        names: Iterable[Any] = (),
        *,
        diagonal: Any = np.nan,
        notes: Iterable[str] = (),
    ) -> None:
        super().__init__(columns)
        self.names = list(names) or list(dict.fromkeys(self["first"] + self["second"]))
        self.notes = tuple(dict.fromkeys(notes))
        self._diagonal = diagonal

    def to_array(self, column: str | None = None) -> Floats:
        """Return a column as a square array, with ``first`` down and ``second`` across.

        The default column is ``value``, or the ``ratio`` of a contrast. A pair that has one row
        fills both of its cells; the second cell of a ratio is its inverse.
        """
        main = "ratio" if "ratio" in self.columns else "value"
        column = main if column is None else column
        shared = [name for name in _PAIR_COLUMNS if name in self.columns]
        if column not in shared:
            raise InputError(f"A matrix can be made of {', '.join(shared)}; not of {column!r}.")
        place = {name: index for index, name in enumerate(self.names)}
        first, second = (np.array([place[name] for name in self[side]]) for side in _SIDES)
        if len(set(self.columns.get("q", ()))) > 1:
            raise InputError("A matrix holds one q, and this result has several. Ask for one.")
        square = np.full((len(place), len(place)), np.nan)
        if main == "ratio" and column in _INVERSE_OF:
            square[second, first] = 1 / np.array(self[_INVERSE_OF[column]], float)
        else:
            square[second, first] = self[column]
        square[first, second] = self[column]
        if column in (main, "observed"):
            np.fill_diagonal(square, self._diagonal)
        return square

    def to_matrix(self, column: str | None = None) -> Table:
        """Return `to_array` as a table: the column ``sample``, then one for each sample."""
        headings = distinct_names(["sample", *map(str, self.names)])
        return Table(dict(zip(headings, [self.names, *self.to_array(column).T], strict=True)))
