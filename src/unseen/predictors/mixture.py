"""Bayes' rule over a few predictors."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from unseen.coders import State, Symbols
from unseen.core import InputError, as_weights
from unseen.predictors.adapters import as_predictors
from unseen.predictors.predictor import Predictor


@dataclass(frozen=True, eq=False)
class Ensemble(Predictor):
    """Several predictors on one alphabet, and the weight that each has at the start."""

    predictors: Any
    weights: Any = None

    def __post_init__(self) -> None:
        predictors, alphabet = as_predictors(self.predictors)
        if len(sizes := {predictor.alphabet_size for predictor in predictors}) != 1:
            raise InputError(
                f"A {type(self).__name__} needs predictors with the same alphabet_size, "
                f"not the sizes {sorted(sizes)}."
            )
        given = [1] * len(predictors) if self.weights is None else self.weights
        weights = as_weights(given, "weights")
        if len(weights) != len(predictors):
            raise InputError(
                f"weights must be one number for each of {len(predictors)} predictors."
            )
        weights /= weights.max()
        shares = tuple((weights / math.fsum(weights)).tolist())
        vars(self).update(predictors=predictors, weights=shares)
        self._set_alphabet(alphabet)


@dataclass(frozen=True, eq=False)
class Mixture(Ensemble):
    """Give a sequence the weighted mean of the probabilities that `predictors` give it.

    So it never needs more than ``-log2(weight)`` bits beyond any one of them, over the whole
    sequence. It soon trusts the best one alone; to follow a source that changes, use `Blend`.

    Parameters
    ----------
    predictors : list
        Predictors, objects of your own, or plain distributions, all on one alphabet.
    weights : list of float, optional
        The prior, which by default is even. A state's ``weights`` are the posterior.

    Examples
    --------
    >>> from unseen.predictors import KT, Markov
    >>> both = Mixture([KT(2), Markov(2, order=1)])
    >>> round(both.code_length([0, 1] * 50) - Markov(2, order=1).code_length([0, 1] * 50), 6)
    1.0
    """

    @property
    def exchangeable(self) -> bool:
        return all(predictor.exchangeable for predictor in self.predictors)

    def start(self) -> State:
        from unseen.predictors.compiled.mixture import MixtureState

        return MixtureState(self)

    def bits_for(self, symbols: Symbols) -> float:
        pairs = zip(self.weights, self.predictors, strict=True)
        logs = [math.log2(weight) - part.bits_for(symbols) for weight, part in pairs if weight]
        return max(0.0, -float(np.logaddexp2.reduce(logs)))
