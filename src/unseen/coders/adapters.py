"""From what a caller passes as a model to the session that a coder runs."""

import math
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from unseen.coders.alphabet import Alphabet, integers
from unseen.coders.channel import Channel, code_symbol, predict
from unseen.coders.model import BaseModel, Session, Shape, is_distribution
from unseen.coders.models.categorical import Categorical
from unseen.coders.models.fixed import FixedModel
from unseen.coders.models.frequencies import FLOAT_TYPES
from unseen.coders.state import State, start_own
from unseen.core import InputError
from unseen.kernels.dispatch import implements


def open_session(model: Any) -> Session:
    """Start any model, and leave it as it is. Bare probabilities stand for their `Categorical`."""
    if isinstance(model, BaseModel):
        return model.session()
    if isinstance(model, type):
        raise InputError(f"Pass a model, not its class: {model.__name__}(...).")
    if hasattr(model, "codewords"):
        raise InputError("A Huffman code has its own encode and decode methods. Use those.")
    return Categorical(model) if is_distribution(model) else start_own(model)


def one_distribution(model: Any) -> tuple[Alphabet, Any, Hashable] | None:
    """Return the alphabet, tables and kind of a model that can serve one step with no session."""
    if type(model) is np.ndarray:
        if model.ndim == 1 and model.dtype in FLOAT_TYPES and model.flags.c_contiguous:
            return integers(len(model)), model, model.dtype
    elif isinstance(model, FixedModel) and not model.shape:
        return model.alphabet, model.tables, model.kind
    return None


class RunningModels:
    """Keeps each predictor of a stream at the place where its last symbols left it.

    That holds until the user changes the object. From then on the user is the one who teaches it,
    and every push or pull takes it exactly as it is.
    """

    def __init__(self) -> None:
        # By id, with the object itself, so that no other can take the id.
        self._running: dict[int, _Running] = {}

    def open(self, model: Any) -> Session:
        """Return the session that goes on with `model`."""
        if running := self._running.get(id(model)):
            return running.session_now()
        session = open_session(model)
        if isinstance(session, State):
            self._running[id(model)] = _Running(model, session)
        return session


class _Running:
    def __init__(self, model: Any, state: State) -> None:
        self._model, self._state, self._was_changed = model, state, False
        self._snapshot = None if isinstance(model, BaseModel) else state.snapshot()

    def session_now(self) -> Session:
        if isinstance(self._model, BaseModel):
            return self._state
        now = start_own(self._model, borrow=True)
        self._was_changed = self._was_changed or now.snapshot() != self._snapshot
        return _Borrowed(now) if self._was_changed else self._state


class _Borrowed(Session):
    """A state that is the user's to teach. It is copied only if several symbols need it."""

    def __init__(self, state: State) -> None:
        self._state, self.alphabet = state, state.alphabet

    def spread_over(self, shape: Shape, searches: int = 0) -> Session:
        if math.prod(shape) > 1:
            return self._state.copy()
        if self._state.is_compiled:
            return self
        return Categorical(self._state.probabilities(), alphabet=self.alphabet)

    def reserve(self, wanted: int) -> tuple[Any, int]:
        return Untaught(self._state.reserve(1)[0]), 1


class Untaught(NamedTuple):
    """A predictor's tables, which learn nothing from the symbol that they code."""

    tables: Any


@implements(code_symbol, Untaught)
def _code_without_learning(untaught: Untaught, channel: Channel, symbol: int) -> int:
    return predict(untaught.tables, channel, symbol)
