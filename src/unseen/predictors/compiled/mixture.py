"""Several predictors part of the way through a sequence, and Bayes' rule over them."""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from unseen.coders import State, Symbols
from unseen.core import Floats, Ints
from unseen.kernels.compile import inline, kernel
from unseen.predictors.mixture import Ensemble
from unseen.predictors.predictor import BATCH_SYMBOLS

# Below this exponent a weight is 0 as a float.
_LEAST_EXPONENT = -1100


class EnsembleState(State):
    """Predicts the weighted mean of what its `components` predict."""

    def __init__(self, ensemble: Ensemble) -> None:
        super().__init__(ensemble.alphabet)
        self.components: list[State] = [predictor.start() for predictor in ensemble.predictors]

    @property
    @abstractmethod
    def weights(self) -> Floats:
        """The weight of each predictor for the next symbol."""

    @abstractmethod
    def _reweigh(self, given: Floats, mixed: Floats) -> None:
        """Mix each column of `given`, which has a row for each predictor, and learn from it."""

    def advance_over(self, symbols: Symbols) -> Floats:
        mixed = np.empty(len(symbols))
        for span, given in self._advance_components(symbols):
            self._reweigh(given, mixed[span])
        return mixed

    def _advance_components(self, symbols: Symbols) -> Iterator[tuple[slice, Floats]]:
        for start in range(0, len(symbols), BATCH_SYMBOLS):
            span = slice(start, start + BATCH_SYMBOLS)
            yield span, np.array([state.advance_over(symbols[span]) for state in self.components])
        self.position += len(symbols)

    def _probabilities(self) -> Floats:
        mixed = np.zeros(self.alphabet_size)
        for weight, state in zip(self.weights, self.components, strict=True):
            mixed += weight * state.probabilities()
        return mixed

    def _probability(self, symbol: int) -> float:
        return math.fsum(self.weights * [state._probability(symbol) for state in self.components])

    def _update(self, symbol: int) -> None:
        given = np.array([[state._probability(symbol)] for state in self.components], np.float64)
        for state in self.components:
            state.advance(symbol)
        self._reweigh(given, np.empty(1))


class MixtureState(EnsembleState):
    """Each weight is kept as ``fraction * 2**exponent``.

    That cannot underflow, so a predictor that is far behind can still catch up; and unlike a
    logarithm it is the same on every processor.
    """

    def __init__(self, mixture: Ensemble) -> None:
        super().__init__(mixture)
        self._fractions, exponents = np.frexp(mixture.weights)
        self._exponents = exponents.astype(np.int64)

    @property
    def weights(self) -> Floats:
        weights = np.ldexp(self._fractions, np.maximum(self._exponents, _LEAST_EXPONENT))
        return weights / math.fsum(weights)

    def alternatives(self) -> list[State]:
        return self.components

    def _reweigh(self, given: Floats, mixed: Floats) -> None:
        _apply_bayes_rule(self._fractions, self._exponents, given, mixed)

    def _sample(self, symbols: Symbols, rng: np.random.Generator) -> None:
        """Draw one predictor by its weight, and all the symbols from it."""
        drawn = self.components[rng.choice(len(self.components), p=self.weights)]
        drawn.copy()._sample(symbols, rng)
        self.advance_over(symbols)


@kernel
def _apply_bayes_rule(fractions: Floats, exponents: Ints, given: Floats, mixed: Floats) -> None:
    for step in range(len(mixed)):
        before = after = 0.0
        is_possible = False
        for row in range(len(fractions)):
            if exponents[row] > _LEAST_EXPONENT:
                weight = math.ldexp(fractions[row], exponents[row])
                before += weight
                after += weight * given[row, step]
            is_possible |= fractions[row] * given[row, step] > 0
        mixed[step] = after / before
        if is_possible:
            _multiply(fractions, exponents, given[:, step])


@inline
def _multiply(fractions: Floats, exponents: Ints, factors: Floats) -> None:
    """Multiply the weights, and scale them so that the largest has exponent 0."""
    largest = -(1 << 62)
    for row in range(len(fractions)):
        fractions[row], shift = math.frexp(fractions[row] * factors[row])
        exponents[row] += shift
        if fractions[row]:
            largest = max(largest, exponents[row])
    for row in range(len(fractions)):
        exponents[row] = exponents[row] - largest if fractions[row] else 0
