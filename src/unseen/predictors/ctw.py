"""Context-tree weighting."""

from dataclasses import KW_ONLY, dataclass

from unseen.coders import State
from unseen.core import whole_number
from unseen.predictors.parameters import as_alpha
from unseen.predictors.predictor import OnAlphabet

MAX_DEPTH = 256
_LEAST_MEMORY, _MOST_MEMORY = 2**20, 2**33
# Among the bits of a large alphabet most are certain in their context, which a small alpha
# learns sooner.
_LEAST_DEFAULT_ALPHA = 1 / 8


@dataclass(frozen=True)
class CTW(OnAlphabet):
    """Mix all Markov models whose contexts form a tree of up to `depth` symbols.

    A symbol is predicted bit by bit from the top, and each bit has a context tree of its own.
    The symbols before the first are taken as 0.

    Parameters
    ----------
    alphabet_size : int, str or sequence
        How many symbols there are, up to 2^63; or their labels.
    depth : int, default 6
        The longest context, from 0 to 256 symbols.
    alpha : float, optional
        Each node predicts a bit by add-alpha. By default it is ``1 / alphabet_size``, kept between
        1/8 and 1/2; so on two symbols it is KT.
    memory_limit : int, default 2**30
        The most bytes that the tree takes, from 2^20 to 2^33. When it is full, it starts afresh.

    Notes
    -----
    Each node gives half of the prior weight to its own estimate, and half to its children. Its odds
    against them stay between 2^-32 and 2^32, which departs from the textbook by at most 2^-31 bits
    a node and step, and lets it recover when the source changes. Text takes 20 to 35 bytes of tree
    a byte at depth 6. The tree also starts afresh after 2^32 - 1 symbols.

    References
    ----------
    Willems, Shtarkov and Tjalkens (1995), "The context-tree weighting method: basic properties".

    Examples
    --------
    >>> round(CTW(2, depth=1).code_length([1, 0] * 500))
    12
    """

    depth: int = 6
    _: KW_ONLY
    alpha: float | None = None
    memory_limit: int = 2**30

    def __post_init__(self) -> None:
        super().__post_init__()
        usual_alpha = max(1 / max(self.alphabet_size, 2), _LEAST_DEFAULT_ALPHA)
        vars(self).update(
            depth=whole_number(self.depth, "depth", most=MAX_DEPTH),
            alpha=as_alpha(usual_alpha if self.alpha is None else self.alpha),
            memory_limit=whole_number(
                self.memory_limit, "memory_limit", least=_LEAST_MEMORY, most=_MOST_MEMORY
            ),
        )

    def start(self) -> State:
        from unseen.predictors.compiled.ctw import ContextTreeState

        assert self.alpha is not None
        return ContextTreeState(self.alphabet, self.depth, self.alpha, self.memory_limit)
