"""A predictor part of the way through a sequence."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Hashable
from typing import Any, Self

import numpy as np

from unseen.coders.alphabet import Alphabet, Symbols
from unseen.coders.labels import MAX_ROW, as_alphabet
from unseen.coders.model import Session
from unseen.core import (
    Floats,
    InputError,
    Seed,
    as_distribution,
    as_generator,
    check_entries,
    whole_number,
)


class State(Session, ABC):
    """What a predictor has learnt so far. A subclass needs only `_probabilities` and `_update`.

    `Predictor.start` returns one. Its public methods take the predictor's labels, if it has any;
    those that a subclass writes take the integers ``0..alphabet_size - 1``.

    Attributes
    ----------
    position : int
        How many symbols it has learnt from.

    Examples
    --------
    >>> from unseen.predictors import KT
    >>> state = KT(2).start()
    >>> state.update(1)
    >>> state.probability(1)
    0.75
    """

    is_compiled = False

    def __init__(self, alphabet_size: int | Alphabet) -> None:
        self.alphabet = as_alphabet(alphabet_size)
        self.alphabet_size, self.position = self.alphabet.size, 0

    def probability(self, symbol: Any) -> float:
        """Return the probability that `symbol` comes next."""
        return self._probability(self._checked(symbol))

    def probabilities(self) -> Floats:
        """Return the probability of every symbol, in the order of the alphabet."""
        if self.alphabet_size > MAX_ROW:
            raise InputError(
                f"An alphabet of {self.alphabet_size:,} symbols is too large to list, or to code "
                f"row by row; the limit is {MAX_ROW:,}. Ask for probability(symbol). To code, use "
                "PitmanYor or KT, or a Mixture of such predictors with encode's default coder."
            )
        return self._probabilities()

    def update(self, symbol: Any) -> None:
        """Learn that `symbol` came next."""
        self.advance(self._checked(symbol))

    def feed(self, symbols: Any) -> Floats:
        """Learn from each symbol in turn, and return the log loss on each, in bits."""
        return to_bits(self.observe(symbols))

    def observe(self, symbols: Any) -> Floats:
        """Learn from each symbol in turn, and return the probability that each was given."""
        return self.advance_over(self.alphabet.to_sequence(symbols))

    def sample(self, n: int, *, rng: Seed = None) -> Any:
        """Draw the next `n` symbols, and learn from them. `rng` is a seed or a NumPy generator."""
        n = whole_number(n, "n")
        check_entries(n, "symbols")
        symbols = np.empty(n, self.alphabet.dtype)
        self._sample(symbols, as_generator(rng))
        return self.alphabet.to_items(symbols)

    def copy(self) -> Self:
        """Return a state that goes on from here by itself."""
        return copy.deepcopy(self)

    # A shallow copy would share its tables, and learn into the original.
    __copy__ = copy

    def advance(self, symbol: int) -> None:
        """Do what `update` does, given a symbol that the alphabet has checked and numbered."""
        self._update(symbol)
        self.position += 1

    def advance_over(self, symbols: Symbols) -> Floats:
        """Do what `observe` does, given symbols that the alphabet has checked and numbered."""
        probabilities = np.empty(len(symbols))
        for index, symbol in enumerate(symbols.tolist()):
            probabilities[index] = self._probability(symbol)
            self.advance(symbol)
        return probabilities

    def snapshot(self) -> Hashable:
        """Return something that is quick to get, and that differs once the state has changed."""
        return self.position

    def alternatives(self) -> list["State"]:
        """Return states of which the best codes any sequence in no more bits than this one."""
        return []

    @abstractmethod
    def _probabilities(self) -> Floats: ...

    @abstractmethod
    def _update(self, symbol: int) -> None: ...

    def _probability(self, symbol: int) -> float:
        return float(self._probabilities()[symbol])

    def _sample(self, symbols: Symbols, rng: np.random.Generator) -> None:
        for index in range(len(symbols)):
            ends = self._probabilities().cumsum()
            symbols[index] = symbol = int(ends.searchsorted(rng.random() * ends[-1], side="right"))
            self.advance(symbol)

    def _checked(self, item: Any) -> int:
        symbol = self.alphabet.find(item)
        return self.alphabet.to_sequence([item], self.position).item() if symbol is None else symbol


class UserState(State):
    """The adapter for a user's object. It asks once a symbol, and only when it needs the answer.

    A predictor scales each row to sum to 1. A coder has its own rule, and takes them as they are.
    """

    def __init__(self, own: Any, alphabet: Alphabet | None = None, *, scaled: bool = False) -> None:
        if not all(callable(getattr(own, name, None)) for name in ("probabilities", "update")):
            raise InputError(
                f"A {type(own).__name__} is not a model. Pass a model of unseen.coders, a "
                "predictor, an array of probabilities, or an object with the methods "
                "probabilities() and update(symbol)."
            )
        self._own, self._scaled = own, scaled
        first = self._ask(position=0, size=alphabet.size if alphabet else None)
        super().__init__(alphabet or len(first))
        self._row: Floats | None = first

    def snapshot(self) -> Hashable:
        return self._probabilities().tobytes()

    def _probabilities(self) -> Floats:
        if self._row is None:
            self._row = self._ask(self.position, self.alphabet_size)
        return self._row.copy()

    def _update(self, symbol: int) -> None:
        self._own.update(self.alphabet.labels[symbol])
        self._row = None

    def _ask(self, position: int, size: int | None) -> Floats:
        name = f"The probabilities of {type(self._own).__name__} at position {position}"
        row = as_distribution(self._own.probabilities(), name, size)
        return row / row.sum() if self._scaled else row


def start_own(
    model: Any, alphabet: Alphabet | None = None, *, scaled: bool = False, borrow: bool = False
) -> State:
    """Return a state that leaves a user's object as it is: a copy, or what its `start` gives.

    With `borrow` nothing is copied, and the state must not be taught.
    """
    if callable(getattr(model, "start", None)):
        own = model.start()
    else:
        own = model if borrow or not hasattr(model, "probabilities") else copy.deepcopy(model)
    if isinstance(own, State) and alphabet in (None, own.alphabet):
        return own
    return UserState(own, alphabet, scaled=scaled)


def to_bits(probabilities: Floats) -> Floats:
    """Turn probabilities into their log losses, in place."""
    with np.errstate(divide="ignore"):
        # Subtracting, unlike negating, makes a certain symbol cost 0 and not -0.
        return np.subtract(0.0, np.log2(probabilities, out=probabilities), out=probabilities)
