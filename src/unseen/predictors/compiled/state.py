"""Stepping, scoring and sampling for any predictor that a coder can run."""

from abc import abstractmethod
from typing import Any

import numba
import numpy as np

from unseen.coders import (
    CERTAIN,
    Alphabet,
    Scorer,
    State,
    Symbols,
    batches,
    code_symbol,
    predict,
    score_sequence,
)
from unseen.core import Floats
from unseen.kernels.binding import KernelByKind, step_kernel
from unseen.kernels.compile import inline, kernel
from unseen.kernels.memory import aligned_zeros
from unseen.kernels.records import Record, local_copy
from unseen.predictors.compiled.channels import RANDOM_STATE, SamplingChannel

#: A table that grows has room for at least this many symbols, if so many are wanted.
LEAST_BATCH = 1024
#: Tables up to this size stay in the cache, and are not worth scouting.
CACHED_BYTES = 1 << 20


class CompiledState(State):
    """A state whose tables implement `code_symbol` and `predict`, so that a coder can run them."""

    is_compiled = True

    def __init__(self, alphabet_size: int | Alphabet) -> None:
        super().__init__(alphabet_size)
        self._typed = _TypedTables()

    @abstractmethod
    def reserve(self, wanted: int) -> tuple[Any, int]:
        """Return the tables, and for how many symbols they have room: from 1 to `wanted`.

        `probability` reserves one symbol and then does not code it.
        """

    def advance_over(self, symbols: Symbols) -> Floats:
        probabilities = score_sequence(self, symbols)
        self.position += len(symbols)
        return probabilities

    def _probability(self, symbol: int) -> float:
        tables = self.reserve(1)[0]
        return _score_symbol[self._typed.kind_of(tables)](tables, symbol)

    def _probabilities(self) -> Floats:
        tables, probabilities = self.reserve(1)[0], np.empty(self.alphabet_size)
        _score_alphabet[self._typed.kind_of(tables)](tables, probabilities)
        return probabilities

    def _update(self, symbol: int) -> None:
        tables = self.reserve(1)[0]
        _learn[self._typed.kind_of(tables)](tables, symbol)

    def _sample(self, symbols: Symbols, rng: np.random.Generator) -> None:
        random_state = np.array([(rng.integers(2**63), False)], RANDOM_STATE)
        for tables, span in batches(self, len(symbols)):
            _draw_sequence(tables, random_state, symbols[span])
        self.position += len(symbols)


class _TypedTables:
    """Finds the compiled type of a state's tables only when they are new."""

    _tables: Any = None

    def kind_of(self, tables: Any) -> str:
        if tables is not self._tables:
            self._tables, self._kind = tables, repr(type(tables)) + numba.typeof(tables).name
        return self._kind

    def __reduce__(self) -> tuple[Any, ...]:
        return _TypedTables, ()


def grown(records: Record, used: int, length: int) -> Record:
    """Return `length` records: the first `used` of these, and then zeros."""
    larger = aligned_zeros(length, records.dtype)
    # As bytes, because NumPy copies records field by field.
    larger[:used].view(np.uint8)[:] = records[:used].view(np.uint8)
    return larger


@inline
def _probability_of(tables: Any, symbol: int) -> float:
    scorer = Scorer(local_copy(CERTAIN[0]))
    predict(tables, scorer, symbol)
    return scorer.state.probability


_score_symbol = step_kernel(_probability_of)


@KernelByKind
def _score_alphabet(tables: Any, probabilities: Floats) -> None:
    for symbol in range(len(probabilities)):
        probabilities[symbol] = _probability_of(tables, symbol)


@step_kernel
def _learn(tables: Any, symbol: int) -> None:
    code_symbol(tables, Scorer(local_copy(CERTAIN[0])), symbol)


@kernel
def _draw_sequence(tables: Any, random_state: Record, symbols: Symbols) -> None:
    sampler = SamplingChannel(random_state[0])
    for index in range(len(symbols)):
        symbols[index] = code_symbol(tables, sampler, 0)
