"""A model given as a table of probabilities."""

from functools import cached_property
from typing import Any

from unseen.coders.alphabet import integers
from unseen.coders.labels import as_alphabet, split_alphabet
from unseen.coders.model import Session, Shape
from unseen.coders.models.cdf import Cdf, make_cdf, with_buckets
from unseen.coders.models.dominant import DominantFirst, pays_to_split
from unseen.coders.models.fixed import FixedModel, flat_span
from unseen.coders.models.frequencies import Weights, as_floats, check_row_size
from unseen.coders.models.rows import Rows, first_bad_row
from unseen.core import InputError

# Mistakes such as passing logits show at once. Checking every row would double the reading.
_WEIGHTS_CHECKED_AT_ONCE = 1024
# A batch should take milliseconds and little memory, however long its rows.
_BATCH_WEIGHTS = 1 << 22


class Categorical(FixedModel):
    """Probabilities of the symbols ``0..k-1``, or of labels: one row for all, or a row for each.

    Parameters
    ----------
    probabilities : array of shape (k,) or (..., k), or mapping
        Finite and not negative. Each row is scaled to add up to 1, so counts will do. Every symbol
        can be coded: one of probability 0 costs 32 bits. The leading axes broadcast against the
        symbols. A contiguous float32 or float64 array of rows is not copied, and all but its first
        rows are checked only as they are used. A mapping, `Counts` or Series gives the
        probability of each symbol or label; its order does not matter if they can be sorted.
    alphabet : str or sequence, optional
        The label of each column of an array.

    Examples
    --------
    >>> from unseen.coders import decode, encode
    >>> model = Categorical([[0.9, 0.1], [0.2, 0.8], [0.5, 0.5]])
    >>> decode(encode([0, 1, 1], model), model)
    array([0, 1, 1], dtype=uint8)
    >>> round(Categorical({"heads": 3, "tails": 1}).code_length(["tails", "tails"]), 6)
    4.0
    """

    def __init__(self, probabilities: Any, *, alphabet: Any = None) -> None:
        labels, values = split_alphabet(probabilities)
        weights = as_floats(values, "Probabilities")
        if not weights.ndim:
            raise InputError("Probabilities must be a row of numbers, or an array of such rows.")
        size = check_row_size(weights.shape[-1])
        if alphabet is not None:
            labels = as_alphabet(alphabet, "alphabet")
            if values is not probabilities or labels.size != size:
                raise InputError(f"alphabet must name the {size:,} columns of a plain array.")
        super().__init__(labels or integers(size), weights.shape[:-1], (Rows, weights.itemsize))
        if self.shape:
            self._weights, self.batch_symbols = weights, max(_BATCH_WEIGHTS // size, 1)
            if error := first_bad_row(weights, _WEIGHTS_CHECKED_AT_ONCE // size + 1):
                raise error
        else:
            self._searches = self._planned_for = 0
            self._weights, self.tables = weights.copy(), make_cdf(weights)
            self._weights.setflags(write=False)
            self.kind = Cdf, self.tables.owners.itemsize

    @property
    def weights(self) -> Weights:
        """The probabilities as they were given, unscaled."""
        return self._weights

    def spread_over(self, shape: Shape, searches: int = 0) -> Session:
        if self.shape:
            return super().spread_over(shape)
        # Many short messages earn a faster search, just as one long message does.
        self._searches += searches
        if self._searches > self._planned_for:
            self.tables = with_buckets(self.tables, self._searches)
            self._planned_for = 2 * self._searches
        return self

    def refusal(self) -> InputError:
        return first_bad_row(self._weights) or super().refusal()

    def has_dominant_symbol(self, length: int) -> bool:
        """Whether `length` symbols are coded noticeably shorter by `dominant_first`."""
        return pays_to_split(self.tables, length)

    @cached_property
    def dominant_first(self) -> DominantFirst:
        """The one row, in the form that suits a nearly certain symbol."""
        return DominantFirst(self._weights, self.alphabet)

    def __repr__(self) -> str:
        labels = f", alphabet={self.alphabet.labels!r}" if self.alphabet.has_labels else ""
        return f"Categorical({self._weights!r}{labels})"

    def _batch_tables(self, shape: Shape, start: int, stop: int) -> Rows:
        size = self.alphabet_size
        return Rows(flat_span(self._weights, (*shape, size), start * size, stop * size), size)
