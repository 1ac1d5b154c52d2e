"""Add-alpha in each context."""

from dataclasses import dataclass

from unseen.coders import State
from unseen.core import whole_number
from unseen.predictors.parameters import as_alpha
from unseen.predictors.predictor import OnAlphabet

MAX_ORDER = 64


@dataclass(frozen=True)
class Markov(OnAlphabet):
    """Predict by add-alpha, from what followed the same last `order` symbols before.

    The symbols before the first are taken as 0. Memory follows the contexts and symbols seen.

    Parameters
    ----------
    alphabet_size : int, str or sequence
        How many symbols there are, up to 2^63; or their labels.
    order : int, default 1
        How many symbols make a context, from 0 to 64.
    alpha : float, default 0.5
        The count that each symbol starts with. On a large alphabet, try ``2 / alphabet_size``.

    Examples
    --------
    >>> Markov(2, order=1).warm_start([1, 0, 1]).start().probabilities()
    array([0.75, 0.25])
    """

    order: int = 1
    alpha: float = 0.5

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(
            order=whole_number(self.order, "order", most=MAX_ORDER),
            alpha=as_alpha(self.alpha),
        )

    def start(self) -> State:
        from unseen.predictors.compiled.markov import SparseUrnsState

        concentration = self.alphabet_size * self.alpha
        return SparseUrnsState(self.alphabet, -self.alpha, concentration, self.order)
