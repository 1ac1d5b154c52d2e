"""The channel that codes nothing, and only multiplies probabilities."""

from typing import Any, NamedTuple

import numpy as np

from unseen.coders.alphabet import Symbols
from unseen.coders.channel import SCOUTED, Channel, code_symbol, narrow, scout, tables_at
from unseen.coders.model import Session, batches
from unseen.core import Floats
from unseen.kernels.binding import KernelByKind
from unseen.kernels.dispatch import by_class, implements
from unseen.kernels.records import Record, local_copy

#: The state of a `Scorer` before a symbol's first decision.
CERTAIN = np.array([(1.0, False)], [("probability", np.float64), ("refused", np.int64)])


class Scorer(NamedTuple):
    """Multiplies together the probabilities of a symbol's decisions."""

    state: Record


@by_class
def scoring(channel: Channel) -> bool:
    """Whether the channel wants exact probabilities, through `score`. It is a constant."""
    return False


@by_class
def score(channel: Channel, probability: float) -> None:
    """When scoring, take an outcome that has this probability."""


def score_sequence(session: Session, symbols: Symbols) -> Floats:
    """Run a compiled session over checked symbols, and return the probability of each."""
    probabilities = np.empty(len(symbols))
    for tables, span in batches(session, len(symbols)):
        if not _score[session.kind](tables, symbols[span], probabilities[span]):
            raise session.refusal()
    return probabilities


@implements(scoring, Scorer)
def _is_scoring(scorer: Scorer) -> bool:
    return True


@implements(score, Scorer)
def _multiply(scorer: Scorer, probability: float) -> None:
    scorer.state.probability *= probability


@implements(narrow, Scorer)
def _score_interval(scorer: Scorer, start: int, size: int, total: int) -> None:
    scorer.state.probability *= size / total


@KernelByKind
def _score(tables: Any, symbols: Symbols, probabilities: Floats) -> bool:
    for index in range(len(symbols)):
        if index % SCOUTED == 0:
            scout(tables, symbols[index:])
        scorer = Scorer(local_copy(CERTAIN[0]))
        symbol: Any = np.int64(symbols[index])
        code_symbol(tables_at(tables, index), scorer, symbol)
        if scorer.state.refused:
            return False
        probabilities[index] = scorer.state.probability
    return True
