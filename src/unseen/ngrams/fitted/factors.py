"""Fit the factors of each class to held-out text, and smooth with them.

The log of a factor is a sum of *effects*, one for each pair of the class's features, so that rare
classes borrow from common ones. A ridge pulls the effects to 0, which is Kneser-Ney: the less text
there is, the closer the model stays to it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse

from unseen.core import Floats
from unseen.ngrams.counts import Counted
from unseen.ngrams.fitted.classes import GRID, Classifier, feature_pairs
from unseen.ngrams.fitted.held_out import Fold, Meetings, Sums, hold_out
from unseen.ngrams.methods import KneserNey, Rule, Shares
from unseen.ngrams.words import Ids

# A normal prior of deviation 0.1 on each effect. From 30 to 300, perplexity moves by 0.3%.
_RIDGE = 100.0
# Further steps of L-BFGS gain less than 0.1%.
_STEPS = 25
# A token's log-likelihood curves by about this much for each unit of weight that an effect moves.
# It serves only to put the effects on one scale, without which L-BFGS needs many more steps.
_CURVATURE = 0.2


class Fitted:
    """The method. It is called for the orders in turn, lowest first."""

    def __init__(self, text: Ids, vocabulary_size: int, thresholds: Sequence[int]) -> None:
        folds = list(hold_out(text, vocabulary_size, thresholds))
        self._effects = np.zeros((_design(np.zeros(0, np.int32)).shape[1], 2))
        if folds:
            self._effects = _Likelihood(folds, vocabulary_size).maximize()
        self._thresholds = thresholds
        self._kneser_ney, self._classify = KneserNey(), Classifier(vocabulary_size)

    def __call__(self, counted: Counted) -> Rule:
        threshold = self._thresholds[counted.order - 1]
        classes, plain = self._classify(counted, threshold), self._kneser_ney(counted)
        used = _distinct(classes)
        keeping, releasing = factors = np.empty((2, np.prod(GRID)))
        factors[:, used] = np.exp(_design(used) @ self._effects).T

        def split(span: slice) -> Shares:
            shares, own = plain.split(span), classes[span]
            if threshold:
                shares = shares.pruned(counted.counts[span] <= threshold)
            return Shares(shares.kept * keeping.take(own), shares.released * releasing.take(own))

        return Rule(split)


def _distinct(classes: Ids) -> Ids:
    is_used = np.zeros(np.prod(GRID), bool)
    is_used[classes] = True
    return np.flatnonzero(is_used).astype(np.int32)


def _design(classes: Ids) -> Any:
    """Return the sparse matrix that tells which effects each class has."""
    columns, width = [], 0
    for cells, size in feature_pairs(classes):
        columns.append(width + cells)
        width += size
    indices = np.column_stack(columns).ravel()
    starts = np.arange(len(classes) + 1) * len(columns)
    return sparse.csr_array((np.ones(len(indices)), indices, starts), shape=(len(classes), width))


class _Step(NamedTuple):
    """The terms of one order's interpolation, for each token that meets a context there."""

    kept: Floats
    released: Floats
    total: Floats
    lower: Floats
    probability: Floats


class _Likelihood:
    """The log-likelihood of the held-out tokens, as a function of the effects."""

    def __init__(self, folds: list[Fold], vocabulary_size: int) -> None:
        all_sums = (sums for fold in folds for sums, _ in fold.orders)
        sums = Sums(*map(np.concatenate, zip(*all_sums, strict=True)))
        used = _distinct(sums.classes)
        column = np.zeros(np.prod(GRID), np.int32)
        column[used] = np.arange(len(used))
        layout = column[sums.classes], np.cumulative_sum(sums.sizes, include_initial=True)
        shape = len(sums.sizes), len(used)
        self._kept = sparse.csr_array((sums.kept, *layout), shape=shape)
        self._released = sparse.csr_array((sums.released, *layout), shape=shape)
        self._design = _design(used)
        self._weights = np.concatenate([fold.weights for fold in folds])
        self._orders = [m._replace(classes=column[m.classes]) for m in _pool_meetings(folds)]
        self._uniform = 1 / (vocabulary_size - 1)  # `START` is never predicted

    def maximize(self) -> Floats:
        """Return the best effects: a column for what is kept, and one for what is released."""
        scale = 1 / np.sqrt(_CURVATURE * self._weight_moved() + _RIDGE)

        def objective(scaled: Floats) -> tuple[float, Floats]:
            effects = scaled.reshape(scale.shape) * scale
            loss, gradient = self._loss(effects)
            penalty = _RIDGE / 2 * np.square(effects).sum()
            return loss + penalty, ((gradient + _RIDGE * effects) * scale).ravel()

        best = optimize.minimize(
            objective,
            np.zeros(scale.size),
            jac=True,
            method="L-BFGS-B",
            options={"maxiter": _STEPS},
        )
        return best.x.reshape(scale.shape) * scale

    def _weight_moved(self) -> Floats:
        """For each effect, add up the share of each token's context that it multiplies."""
        totals = self._kept.sum(axis=1) + self._released.sum(axis=1)
        visits = sum(np.bincount(order.rows, minlength=len(totals)) for order in self._orders)
        by_class = [(visits / totals) @ matrix for matrix in (self._kept, self._released)]
        return self._design.T @ np.column_stack(by_class)

    def _loss(self, effects: Floats) -> tuple[float, Floats]:
        """Return minus the log-likelihood, and its gradient."""
        keeping, releasing = np.exp(self._design @ effects).T
        released = self._released @ releasing
        totals = self._kept @ keeping + released
        probabilities, steps = np.full(len(self._weights), self._uniform), []
        for tokens, rows, kept, classes in self._orders:
            terms = kept * keeping[classes], released[rows], totals[rows], probabilities[tokens]
            steps.append(_Step(*terms, (terms[0] + terms[1] * terms[3]) / terms[2]))
            probabilities[tokens] = steps[-1].probability

        # The chain rule, from the longest context down. Each name is the loss's slope in it.
        by_probability = -self._weights / probabilities
        by_total, by_released = np.zeros((2, len(totals)))
        by_log_keeping = np.zeros(len(keeping))
        for (tokens, rows, _, classes), step in zip(self._orders[::-1], steps[::-1], strict=True):
            by_numerator = by_probability[tokens] / step.total
            np.add.at(by_log_keeping, classes, by_numerator * step.kept)
            np.add.at(by_released, rows, by_numerator * step.lower)
            np.add.at(by_total, rows, -by_numerator * step.probability)
            by_probability[tokens] = by_numerator * step.released
        by_log_keeping += keeping * (by_total @ self._kept)
        by_log_releasing = releasing * ((by_total + by_released) @ self._released)
        gradient = self._design.T @ np.column_stack([by_log_keeping, by_log_releasing])
        return -float(self._weights @ np.log(probabilities)), gradient


def _pool_meetings(folds: list[Fold]) -> list[Meetings]:
    """Join the meetings of each order, numbering tokens and rows through all the folds."""
    by_order: list[list[Meetings]] = [[] for _ in folds[0].orders]
    tokens = rows = 0
    for fold in folds:
        for pooled, (sums, own) in zip(by_order, fold.orders, strict=True):
            pooled.append(own._replace(tokens=own.tokens + tokens, rows=own.rows + rows))
            rows += len(sums.sizes)
        tokens += len(fold.weights)
    return [Meetings(*map(np.concatenate, zip(*pooled, strict=True))) for pooled in by_order]
