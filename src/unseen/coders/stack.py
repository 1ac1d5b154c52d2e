"""Symbols on a stack: last in, first out."""

import math
from typing import Any

import numpy as np

from unseen.coders.adapters import open_session
from unseen.coders.alphabet import Symbols
from unseen.coders.ans.channel import BLANK_STATE, HEAD_BITS, LEAST_HEAD, StackReader, StackWriter
from unseen.coders.channel import code_symbol, tables_at
from unseen.coders.decoder import as_shape, only_item
from unseen.coders.encoder import one_or_many
from unseen.coders.frame import CRC_BYTES, STACK_TAG, check_crc, with_crc
from unseen.coders.model import Shape
from unseen.coders.models.fixed import MOST_BYTES_A_SYMBOL, FixedModel
from unseen.coders.range.channel import WORD_BYTES
from unseen.core import Bytes, CorruptDataError, InputError, check_entries
from unseen.kernels.binding import KernelByKind
from unseen.kernels.records import local_copy

# Below its contents a stack holds this byte without end.
_FLOOR = b"\x6d"


class Stack:
    """A stream from which symbols come last in, first out. It makes bits-back coding possible.

    It takes every fixed model, and a different one at each step. `pop` undoes `push`, and `push`
    undoes `pop` too: any stack can be popped with any model, even an empty one, and pushing those
    symbols back restores it exactly. So a stack cannot notice a wrong model. Check instead that
    it `is_empty` when everything has been popped.

    Parameters
    ----------
    data : bytes, optional
        What `to_bytes` returned; damage raises `CorruptDataError`. By default the stack is empty.
        To start from other bytes, push them with ``Uniform(256)``.

    References
    ----------
    Duda (2013), "Asymmetric numeral systems". Townsend, Bird and Barber (2019), "Practical
    lossless compression with latent variables using bits back coding".

    Examples
    --------
    >>> from unseen.coders import Gaussian
    >>> stack, gaussian = Stack(), Gaussian(0, 5, low=-50, high=50)
    >>> stack.push([-3, 4], gaussian)
    >>> stack.push(1, [0.2, 0.8])
    >>> stack = Stack(stack.to_bytes())
    >>> stack.pop([0.2, 0.8]), stack.pop(gaussian, 2), stack.is_empty
    (1, array([-3,  4], dtype=int32), True)
    """

    def __init__(self, data: Any = None) -> None:
        contents = LEAST_HEAD.to_bytes(WORD_BYTES, "little") if data is None else _contents(data)
        self._stored = np.frombuffer(_FLOOR * WORD_BYTES + contents, np.uint8).copy()
        self._top, self._head = len(contents), int.from_bytes(contents[-WORD_BYTES:], "little")
        if len(contents) < WORD_BYTES or not LEAST_HEAD <= self._head < 2**HEAD_BITS:
            raise CorruptDataError("The data is damaged: no stack ends as it does.")

    @property
    def bits(self) -> float:
        """The information on the stack, in bits. `to_bytes` takes at most 13 bytes more."""
        return 8 * len(self._above_floor()) + math.log2(self._head / LEAST_HEAD)

    @property
    def is_empty(self) -> bool:
        """Whether the stack is as a new one is."""
        return self._head == LEAST_HEAD and not self._above_floor()

    def push(self, symbols: Any, model: Any) -> None:
        """Put one symbol or an array on top, so that `pop` returns it in the same order.

        Parameters
        ----------
        symbols : int, label, bytes, sequence or array
        model : fixed model or array of probabilities
        """
        fixed = _as_fixed(model)
        array = fixed.alphabet.to_symbols(one_or_many(symbols, fixed))
        fixed.spread_over(array.shape)  # refuses a shape that does not fit
        flat, head, top = array.ravel(), self._head, self._top
        for start in reversed(range(0, len(flat), fixed.batch_symbols)):
            batch = flat[start : start + fixed.batch_symbols]
            self._make_room(top, MOST_BYTES_A_SYMBOL * len(batch) + WORD_BYTES)
            tables = fixed.tables_for(array.shape, start, start + len(batch))
            head, top, refused = _push[fixed.kind](tables, head, top, self._stored, batch)
            if refused:
                raise fixed.refusal()
        self._head, self._top = head, top

    def pop(self, model: Any, count: int | Shape | None = None) -> Any:
        """Take one symbol off the top, or an array of `count`.

        Parameters
        ----------
        model : fixed model or array of probabilities
        count : int or tuple, optional
            How many symbols to take, or their shape. By default it is one symbol; but a model
            with an array of distributions gives an array of that shape.
        """
        fixed = _as_fixed(model)
        shape = as_shape(count, fixed, "count")
        size, head, top = math.prod(shape), self._head, self._top
        check_entries(size, "symbols", fixed.alphabet.dtype.itemsize)
        fixed.spread_over(shape, size)
        symbols = np.empty(size, fixed.alphabet.dtype)
        for start in range(0, size, fixed.batch_symbols):
            batch = symbols[start : start + fixed.batch_symbols]
            tables = fixed.tables_for(shape, start, start + len(batch))
            head, top, refused = _pop[fixed.kind](tables, head, top, self._stored, batch)
            if refused:
                raise fixed.refusal()
        self._head, self._top = head, top
        items = fixed.alphabet.to_items(symbols.reshape(shape))
        return items if count is not None or fixed.shape else only_item(items)

    def to_bytes(self) -> bytes:
        """Return the stack with a checksum. Equal stacks give equal bytes, on every processor."""
        head = self._head.to_bytes(WORD_BYTES, "little")
        return with_crc([bytes([STACK_TAG]), self._above_floor(), head])

    def __reduce__(self) -> tuple[Any, ...]:
        """Make every copy a deep one."""
        return Stack, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<Stack of {self.bits:,.1f} bits>"

    def _above_floor(self) -> bytes:
        return self._stored[: self._top].tobytes().lstrip(_FLOOR)

    def _make_room(self, top: int, needed: int) -> None:
        if top + needed > len(self._stored):
            full, self._stored = self._stored, np.empty(2 * top + needed, np.uint8)
            self._stored[:top] = full[:top]


def _contents(data: Any) -> bytes:
    try:
        view = check_crc(data)
    except CorruptDataError as error:
        hint = "To start a Stack from bytes of your own, push them with Uniform(256)."
        raise CorruptDataError(f"{error} {hint}") from None
    if view[0] != STACK_TAG:
        raise CorruptDataError("The data is a stream, not a stack. Use decode or a Decoder.")
    return view[1:-CRC_BYTES].tobytes()


def _as_fixed(model: Any) -> FixedModel:
    session = open_session(model)
    if not isinstance(session, FixedModel):
        raise InputError(
            "A Stack gives symbols back last first, so a predictor cannot learn along the way. "
            "Use an Encoder; or collect the predictor's rows, and push those as a Categorical."
        )
    return session


@KernelByKind
def _push(tables: Any, head: int, top: int, stored: Bytes, symbols: Symbols) -> tuple[int, ...]:
    state = local_copy(BLANK_STATE[0])
    state.head, state.top = head, top
    for index in range(len(symbols) - 1, -1, -1):
        symbol: Any = np.int64(symbols[np.uint64(index)])
        code_symbol(tables_at(tables, index), StackWriter(state, stored), symbol)
    return state.head, state.top, state.refused


@KernelByKind
def _pop(tables: Any, head: int, top: int, stored: Bytes, symbols: Symbols) -> tuple[int, ...]:
    state = local_copy(BLANK_STATE[0])
    state.head, state.top = head, top
    for index in range(len(symbols)):
        symbols[index] = code_symbol(tables_at(tables, index), StackReader(state, stored), 0)
    return state.head, state.top, state.refused
