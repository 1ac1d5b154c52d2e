"""Bayesian predictors with a Dirichlet prior: add-alpha, Laplace and Krichevsky-Trofimov."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from unseen.coders import Alphabet, State, Symbols, split_alphabet
from unseen.core import Floats, InputError, as_weights, rising_excess
from unseen.predictors.best_expert import best_expert_bits, count_symbols
from unseen.predictors.parameters import as_alpha
from unseen.predictors.predictor import Predictor

# Add-alpha keeps a count for every symbol up to here, and past it only for those it has seen.
# The two code differently, so this is part of the stored format.
_DENSE_SYMBOLS = 1 << 16
# Twice this, and the counts, must fit a total of the coder.
_MOST_CONCENTRATION = 1e14


@dataclass(frozen=True, eq=False)
class Dirichlet(Predictor):
    """Predict ``(count[x] + alpha[x]) / (n + sum(alpha))``: Bayes' rule under a Dirichlet prior.

    On two symbols, ``Dirichlet([a, b])`` is the Beta(a, b) prior on the probability of symbol 0.

    Parameters
    ----------
    alpha : array or mapping
        The count that each symbol or label starts with, from 1e-100 to 1e9.

    Examples
    --------
    >>> Dirichlet([3, 1]).warm_start([1]).start().probabilities()
    array([0.6, 0.4])
    """

    alpha: Any
    exchangeable = True

    def __post_init__(self) -> None:
        labels, values = split_alphabet(self.alpha)
        prior = as_weights(values, "alpha")
        for symbol in (prior.argmin(), prior.argmax()):
            as_alpha(prior[symbol], f"alpha[{symbol}]")
        prior.flags.writeable = False
        vars(self)["alpha"] = prior
        self._set_alphabet(labels or len(prior))
        if self.concentration > _MOST_CONCENTRATION:
            raise InputError(f"The sum of alpha can be at most {_MOST_CONCENTRATION:g}.")

    @property
    def concentration(self) -> float:
        """The sum of alpha over the alphabet: how many symbols the prior is worth."""
        return math.fsum(self.alpha.tolist())

    def prior(self, symbols: Any) -> Floats:
        """Return the alpha of each of these symbols."""
        return self.alpha[symbols]

    def start(self) -> State:
        from unseen.predictors.compiled.dirichlet import DenseUrnState

        prior = np.full(self.alphabet_size, self.alpha)
        return DenseUrnState(self.alphabet, prior, self.concentration)

    def bits_for(self, symbols: Symbols) -> float:
        """Return ``-log2`` of the closed form ``prod_x alpha[x]^(count[x]) / sum(alpha)^(n)``.

        The powers are rising: ``a^(c) = a (a+1) ... (a+c-1)``.
        """
        seen, counts = count_symbols(symbols)
        starts = np.append(self.concentration, self.prior(seen))
        excess = rising_excess(starts, np.append(counts.sum(), counts))
        regret = float(excess[0] - excess[1:].sum()) / math.log(2)
        return max(0.0, best_expert_bits(counts) + regret)


@dataclass(frozen=True)
class AddAlpha(Dirichlet):
    """Predict ``(count[x] + alpha) / (n + alphabet_size * alpha)``.

    On a large alphabet, memory follows the symbols seen.

    Parameters
    ----------
    alphabet_size : int, str or sequence
        How many symbols there are, up to 2^63; or their labels.
    alpha : float
        The count that every symbol starts with, from 1e-100 to 1e9.
    """

    alphabet_size: int
    alphabet: Alphabet = field(init=False)
    alpha: float

    def __init__(self, alphabet_size: Any, alpha: float) -> None:
        self._set_alphabet(alphabet_size)
        vars(self)["alpha"] = as_alpha(alpha)

    def __repr__(self) -> str:
        return f"AddAlpha(alphabet_size={self.alphabet_size}, alpha={self.alpha})"

    @property
    def concentration(self) -> float:
        return self.alphabet_size * self.alpha

    def prior(self, symbols: Any) -> Floats:
        return np.full(np.shape(symbols), self.alpha)

    def start(self) -> State:
        if self.alphabet_size <= _DENSE_SYMBOLS:
            return super().start()
        from unseen.predictors.compiled.markov import SparseUrnsState

        return SparseUrnsState(self.alphabet, -self.alpha, self.concentration)


class Laplace(AddAlpha):
    """Add-1: Bayes' rule under the uniform prior.

    Parameters
    ----------
    alphabet_size : int, str or sequence
        How many symbols there are, up to 2^63; or their labels.
    """

    def __init__(self, alphabet_size: Any) -> None:
        super().__init__(alphabet_size, 1.0)

    def __repr__(self) -> str:
        return f"Laplace(alphabet_size={self.alphabet_size})"


class KT(AddAlpha):
    """Add-1/2, after Krichevsky and Trofimov: Bayes' rule under Jeffreys' prior.

    Its worst-case regret is ``(k - 1)/2 log2 n`` and a constant, which is close to the minimax.

    Parameters
    ----------
    alphabet_size : int, str or sequence
        How many symbols there are, up to 2^63; or their labels.

    Examples
    --------
    >>> round(KT("abcdefghijklmnopqrstuvwxyz").code_length("abracadabra"), 4)
    43.5631
    """

    def __init__(self, alphabet_size: Any) -> None:
        super().__init__(alphabet_size, 0.5)

    def __repr__(self) -> str:
        return f"KT(alphabet_size={self.alphabet_size})"
