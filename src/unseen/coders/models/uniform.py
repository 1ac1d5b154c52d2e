"""Equally likely symbols, with no table."""

from typing import Any, NamedTuple

import numpy as np

from unseen.coders.alphabet import Alphabet, Symbols, integers
from unseen.coders.channel import code_symbol, tables_at
from unseen.coders.labels import as_alphabet
from unseen.coders.model import Shape
from unseen.coders.models.fixed import FixedModel, common_shape, flat_span
from unseen.coders.models.quantizer import ONE, TOTAL, cdf_below, code_quantized, guess_owner
from unseen.core import InputError, Ints, whole_number
from unseen.kernels import bits
from unseen.kernels.dispatch import implements

# Each symbol then still has 256 points, so rounding costs it under 0.006 bits.
_MOST_SYMBOLS = 2**32


class Uniform(FixedModel):
    """The symbols ``0..k-1``, each of which costs ``log2 k`` bits.

    Parameters
    ----------
    k : int, array of int, or labels
        From 1 to 2^32. An array gives each symbol a range of its own, and broadcasts against the
        symbols. A string, or a collection of anything but numbers, lists the labels.

    Examples
    --------
    >>> Uniform(256).code_length(b"abc")
    24.0
    >>> Uniform([8, 4, 2]).log_loss([7, 0, 1])
    array([3., 2., 1.])
    """

    def __init__(self, k: Any) -> None:
        if not np.iterable(k):
            alphabet = integers(whole_number(k, "k", least=1, most=_MOST_SYMBOLS))
        elif isinstance(k, bytes) or not _holds_numbers(k):
            alphabet = as_alphabet(k)
        else:
            alphabet = _OwnRanges(k)
        shape = alphabet.sizes.shape if isinstance(alphabet, _OwnRanges) else ()
        super().__init__(alphabet, shape, Even)
        self._k, self.tables = k, Even(0, alphabet.high)

    def __repr__(self) -> str:
        return f"Uniform({self._k!r})"

    def _batch_tables(self, shape: Shape, start: int, stop: int) -> "EachEven":
        assert isinstance(self.alphabet, _OwnRanges)
        return EachEven(flat_span(self.alphabet.sizes, shape, start, stop))


def _holds_numbers(values: Any) -> bool:
    try:
        return np.asarray(values).dtype.kind in "iuf"
    except ValueError:  # such as tuples of different lengths
        return False


class _OwnRanges(Alphabet):
    """Symbols that must each lie below a size of their own."""

    def __init__(self, sizes: Any) -> None:
        try:
            self.sizes = integers(_MOST_SYMBOLS, 1).to_symbols(sizes).copy()
        except InputError as error:
            raise InputError(f"Each k must be a whole number from 1 to 2^32. {error}") from None
        super().__init__(int(self.sizes.max(initial=1)))

    def to_symbols(self, items: Any, position: int = 0) -> Symbols:
        symbols = super().to_symbols(items, position)
        fits = common_shape(self.sizes.shape, symbols.shape) == symbols.shape
        if fits and (is_outside := symbols >= self.sizes).any():
            index = int(is_outside.argmax())
            raise InputError(
                f"Symbol {symbols.flat[index]} at position {position + index} is not below its k, "
                f"which is {np.broadcast_to(self.sizes, symbols.shape).flat[index]}."
            )
        return symbols


class Even(NamedTuple):
    low: int
    high: int


class EachEven(NamedTuple):
    sizes: Ints


implements(code_symbol, Even)(code_quantized)


@implements(tables_at, EachEven)
def _even_at(each: EachEven, index: int) -> Even:
    return Even(0, each.sizes[np.uint64(index)] - 1)


@implements(cdf_below, Even)
def _even_cdf(even: Even, symbol: int) -> int:
    return symbol * bits.unsigned_divide(ONE, even.high + 1)


@implements(guess_owner, Even)
def _even_quantile(even: Even, point: int) -> float:
    return point * ((even.high + 1) / TOTAL) - 0.5
