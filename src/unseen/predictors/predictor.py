"""What every predictor offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from unseen.coders import Alphabet, BaseModel, Session, Symbols, as_alphabet, to_bits
from unseen.coders import State as State
from unseen.core import Floats, Seed

#: The probabilities of this many symbols are held at a time.
BATCH_SYMBOLS = 1 << 16


class Predictor(BaseModel, ABC):
    """An immutable rule that gives a probability to each next symbol, given those before it.

    Symbols are the integers ``0..alphabet_size - 1``, and a sequence is a list, an array or bytes.
    A predictor that was given labels in place of an alphabet size takes and returns those instead.
    Every predictor is also a model for `unseen.coders`.

    Examples
    --------
    >>> from unseen.predictors import Laplace
    >>> Laplace(2).log_loss([1, 1, 0]).round(3)
    array([1.   , 0.585, 2.   ])
    >>> Laplace("HT").warm_start("TT").start().probability("T")
    0.75
    """

    @cached_property
    def alphabet(self) -> Alphabet:  # type: ignore[override]
        """The symbols; ``alphabet.labels`` lists them in the order of their probabilities."""
        return as_alphabet(self.alphabet_size)

    @property
    def exchangeable(self) -> bool:
        """Whether a sequence's probability is known to depend on its counts alone."""
        return False

    @abstractmethod
    def start(self) -> State:
        """Return a new state, which has seen nothing, to step through a sequence with."""

    def code_length(self, symbols: Any) -> float:
        """Return ``-log2`` of the probability of the whole sequence, in bits.

        Parameters
        ----------
        symbols : bytes, str, sequence or array
            Integers below `alphabet_size`, or labels if the predictor has them.

        Returns
        -------
        float
            The sum of `log_loss`, which a coder exceeds by a few bytes.
        """
        return self.bits_for(self.alphabet.to_sequence(symbols))

    def probability(self, symbols: Any) -> float:
        """Return the probability of all `symbols` together. Past 1,074 bits it rounds to 0."""
        return 2.0 ** -self.code_length(symbols)

    def log_loss(self, symbols: Any) -> Floats:
        """Return ``-log2`` of the probability given to each of `symbols` in its turn, in bits."""
        return self.start().feed(symbols)

    def warm_start(self, symbols: Any) -> "Predictor":
        """Return the predictor of what follows `symbols`."""
        state = self.start()
        return WarmStarted(self, len(state.observe(symbols)), state)

    def sample(self, n: int, *, rng: Seed = None) -> Symbols | list[Any]:
        """Draw `n` symbols, each given those before. `rng` is a seed or a NumPy generator."""
        return self.start().sample(n, rng=rng)

    def bits_for(self, symbols: Symbols) -> float:
        """Do what `code_length` does, given symbols that the alphabet has checked and numbered."""
        state, starts = self.start(), range(0, len(symbols), BATCH_SYMBOLS)
        batches = (symbols[start : start + BATCH_SYMBOLS] for start in starts)
        return float(sum(to_bits(state.advance_over(batch)).sum() for batch in batches))

    def session(self) -> Session:
        return self.start()

    def _set_alphabet(self, alphabet: Any) -> None:
        alphabet = as_alphabet(alphabet)
        vars(self).update(alphabet=alphabet, alphabet_size=alphabet.size)


@dataclass(frozen=True)
class OnAlphabet(Predictor):
    """A predictor whose first parameter is the size of its alphabet, or the labels."""

    alphabet_size: Any
    alphabet: Alphabet = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self._set_alphabet(self.alphabet_size)


@dataclass(frozen=True, eq=False)
class WarmStarted(Predictor):
    """A predictor that has already seen `earlier` symbols."""

    predictor: Predictor
    earlier: int
    _state: State = field(repr=False)

    def __post_init__(self) -> None:
        self._set_alphabet(self.predictor.alphabet)

    def start(self) -> State:
        return self._state.copy()
