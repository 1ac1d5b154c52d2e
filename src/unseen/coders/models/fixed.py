"""What all fixed models share: shapes, broadcasting and code lengths."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from unseen.coders.alphabet import Alphabet
from unseen.coders.model import BaseModel, Session, Shape
from unseen.coders.scoring import score_sequence
from unseen.coders.state import to_bits
from unseen.core import Floats, InputError

#: A symbol of a fixed model is one decision, of at most 40 bits.
MOST_BYTES_A_SYMBOL = 5


class FixedModel(BaseModel, Session):
    """A model that learns nothing: one distribution for all symbols, or an array of them."""

    #: Those of the one distribution, if there is only one.
    tables: Any
    #: Few enough that parameters which had to be converted or broadcast are still in the cache.
    batch_symbols = 1 << 15

    def __init__(self, alphabet: Alphabet, shape: Shape, tables_kind: Any) -> None:
        self.alphabet, self.alphabet_size, self.shape = alphabet, alphabet.size, shape
        self.kind = tables_kind, bool(shape), alphabet.dtype.itemsize

    low = property(lambda self: self.alphabet.low, doc="The least symbol.")
    high = property(lambda self: self.alphabet.high, doc="The greatest symbol.")

    @property
    def length(self) -> int | None:
        """How many distributions it has, or None if one serves any number of symbols."""
        return math.prod(self.shape) if self.shape else None

    def code_length(self, symbols: Any) -> float:
        """Return the bits that a coder spends on these symbols, without coding them.

        That is ``-log2`` of their probability, as the coder rounds it. So it is always finite.
        """
        return float(self.log_loss(symbols).sum())

    def log_loss(self, symbols: Any) -> Floats:
        """Return the bits that a coder spends on each symbol, in the shape of `symbols`."""
        array = self.alphabet.to_symbols(symbols)
        probabilities = score_sequence(self.spread_over(array.shape), array.ravel())
        return to_bits(probabilities).reshape(array.shape)

    def session(self) -> Session:
        return self

    def spread_over(self, shape: Shape, searches: int = 0) -> Session:
        if not self.shape:
            return self
        if self.shape != shape and common_shape(self.shape, shape) != shape:
            raise InputError(
                f"The model has a distribution for each of {math.prod(self.shape):,} symbols, in "
                f"the shape {self.shape}, which does not broadcast to the symbols' shape {shape}."
            )
        return _Spread(self, shape)

    def reserve(self, wanted: int) -> tuple[Any, int]:
        return self.tables, wanted

    def tables_for(self, shape: Shape, start: int, stop: int) -> Any:
        """Return the tables for the symbols from `start` to `stop` of an array of this shape."""
        return self._batch_tables(shape, start, stop) if self.shape else self.tables

    def _batch_tables(self, shape: Shape, start: int, stop: int) -> Any:
        raise NotImplementedError


class _Spread(Session):
    """Works through an array of distributions."""

    def __init__(self, model: FixedModel, shape: Shape) -> None:
        self._model, self._done = model, 0
        self.alphabet, self.shape, self.kind = model.alphabet, shape, model.kind

    def reserve(self, wanted: int) -> tuple[Any, int]:
        start, granted = self._done, min(wanted, self._model.batch_symbols)
        self._done += granted
        return self._model.tables_for(self.shape, start, self._done), granted

    def refusal(self) -> InputError:
        return self._model.refusal()


def common_shape(*shapes: Shape) -> Shape | None:
    """Return the shape that these broadcast to, or None if they do not."""
    try:
        return shapes[0] if len(set(shapes)) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        return None


def flat_span(values: NDArray[Any], shape: Shape, start: int, stop: int) -> NDArray[Any]:
    """Return ``broadcast_to(values, shape).ravel()[start:stop]``, and copy no more than that."""
    if values.size == 1:
        return np.full(stop - start, values.item(), values.dtype)
    array = values if values.shape == shape else np.broadcast_to(values, shape)
    if array.ndim == 1 or array.flags.c_contiguous:
        return np.ascontiguousarray(array.reshape(-1)[start:stop])
    size = math.prod(shape[1:])
    first, last = start // size, (stop - 1) // size
    head = flat_span(array[first], shape[1:], start - first * size, min(stop - first * size, size))
    if first == last:
        return head
    tail = flat_span(array[last], shape[1:], 0, stop - last * size)
    return np.concatenate([head, array[first + 1 : last].ravel(), tail])
