"""Fixed share part of the way through a sequence. Each lane of a vector has its own rate."""

from typing import NamedTuple

import numpy as np

from unseen.coders import Symbols
from unseen.core import Floats
from unseen.kernels import vectors
from unseen.kernels.binding import KernelByKind
from unseen.kernels.folds import fold_sum
from unseen.predictors.blend import RATES, RESTART
from unseen.predictors.compiled.mixture import EnsembleState
from unseen.predictors.mixture import Ensemble

# A symbol that is less likely than this teaches nothing, since dividing by it could overflow.
_LEAST_PROBABILITY = 1e-300


class FixedShare(NamedTuple):
    #: The weight of each predictor at each rate, and their sums over the rates.
    joint: Floats
    weights: Floats
    prior: Floats
    #: At each rate, the share of a weight that stays, and the share that is dealt out.
    kept: Floats
    dealt: Floats


class BlendState(EnsembleState):
    def __init__(self, blend: Ensemble, rates: Floats) -> None:
        super().__init__(blend)
        prior, rest = np.array(blend.weights), 1 - RESTART
        joint = np.repeat(prior / RATES, RATES)
        self._tables = FixedShare(joint, prior.copy(), prior, rest * (1 - rates), rest * rates)

    @property
    def weights(self) -> Floats:
        return self._tables.weights.copy()

    def weights_over(self, symbols: Symbols) -> Floats:
        """Learn from checked symbols, and return the weights that each was predicted with."""
        history = np.empty((len(symbols), len(self.components)))
        for span, given in self._advance_components(symbols):
            _share[FixedShare](self._tables, given, np.empty(given.shape[1]), history[span])
        return history

    def _reweigh(self, given: Floats, mixed: Floats) -> None:
        _share[FixedShare](self._tables, given, mixed, np.empty(given.shape[::-1]))


@KernelByKind
def _share(tables: FixedShare, given: Floats, mixed: Floats, history: Floats) -> None:
    """Mix each column of `given`, which has a row for each predictor, and learn from it."""
    joint, weights, prior, kept, dealt = tables
    for step in range(len(mixed)):
        total = 0.0
        for row in range(len(weights)):
            history[step, row] = weights[row]
            total += weights[row] * given[row, step]
        mixed[step] = total
        by_rate = vectors.splat(0, np.float64, RATES)
        for row in range(len(weights)):
            likelihood = given[row, step] / total if total > _LEAST_PROBABILITY else 1.0
            posterior = vectors.load(joint, row * RATES, RATES) * likelihood
            vectors.store(joint, row * RATES, posterior)
            by_rate += posterior
        pool = by_rate * vectors.load(dealt, 0, RATES) + RESTART / RATES
        for row in range(len(weights)):
            shared = vectors.load(joint, row * RATES, RATES) * vectors.load(kept, 0, RATES)
            shared += pool * prior[row]
            vectors.store(joint, row * RATES, shared)
            weights[row] = fold_sum(shared)
