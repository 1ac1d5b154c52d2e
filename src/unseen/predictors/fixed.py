"""One distribution as a predictor."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from unseen import coders
from unseen.coders import Alphabet, BaseModel, Session, State, Symbols, as_alphabet, split_alphabet
from unseen.core import Floats, InputError, as_distribution, as_weights
from unseen.predictors.parameters import as_source
from unseen.predictors.predictor import Predictor


@dataclass(frozen=True, eq=False, repr=False)
class Fixed(Predictor):
    """Give every symbol the same probabilities `p`, and learn nothing: an i.i.d. expert.

    Wherever a predictor is taken, a plain distribution stands for its `Fixed`.

    Parameters
    ----------
    p : array, mapping, or `Categorical` of one row
        Probabilities that add up to 1, or whole counts. A mapping may have any labels. A symbol
        of probability 0 costs infinite bits, though a coder spends only 32 on it.
    alphabet : str or sequence, optional
        The label of each entry of an array.

    Examples
    --------
    >>> Fixed({"H": 0.75, "T": 0.25}).code_length("TT")
    4.0
    """

    p: Floats
    #: Whether `p` was given by label, and not just in the alphabet's order.
    _is_keyed: bool
    exchangeable = True

    def __init__(self, p: Any, *, alphabet: Any = None) -> None:
        if isinstance(p, BaseModel):
            if not isinstance(p, coders.Categorical) or p.shape:
                raise InputError(
                    "Of the coders' models, only a Categorical of one row can predict."
                )
            p, alphabet = p.weights / p.weights.sum(), alphabet or p.alphabet
        labels, values = split_alphabet(p)
        weights = as_weights(values, "p")
        if (weights % 1).any():
            as_distribution(weights, "p")
        self._set_alphabet(labels or len(weights) if alphabet is None else as_alphabet(alphabet))
        if alphabet is not None and (values is not p or self.alphabet_size != len(weights)):
            raise InputError(f"alphabet must name the {len(weights):,} entries of a plain array.")
        # Added up in order, so that every processor rounds alike.
        weights /= weights.cumsum()[-1]
        weights.setflags(write=False)
        vars(self).update(p=weights, _is_keyed=values is not p or self.alphabet.has_labels)

    def over(self, alphabet: Alphabet) -> "Fixed":
        """Return the same distribution on an alphabet that has its labels, and maybe more."""
        if not self._is_keyed or self.alphabet == alphabet:
            return self
        return Fixed(as_source(self._by_label(), alphabet), alphabet=alphabet)

    def start(self) -> State:
        return _FixedState(self)

    def session(self) -> Session:
        return self._categorical

    def __repr__(self) -> str:
        if self.alphabet.has_labels:
            return f"Fixed({self._by_label()})"
        return f"Fixed({np.array2string(self.p, separator=', ', threshold=8)})"

    @cached_property
    def _categorical(self) -> Session:
        return coders.Categorical(self.p, alphabet=self.alphabet)

    def _by_label(self) -> dict[Any, float]:
        pairs = zip(self.alphabet.labels, self.p.tolist(), strict=True)
        return {label: share for label, share in pairs if share}


class _FixedState(State):
    is_compiled = True

    def __init__(self, fixed: Fixed) -> None:
        super().__init__(fixed.alphabet)
        self._fixed = fixed

    def reserve(self, wanted: int) -> tuple[Any, int]:
        return self._fixed.session().reserve(wanted)

    def snapshot(self) -> bytes:
        return self._fixed.p.tobytes()

    def advance_over(self, symbols: Symbols) -> Floats:
        self.position += len(symbols)
        return self._fixed.p[symbols]

    def _probabilities(self) -> Floats:
        return self._fixed.p.copy()

    def _probability(self, symbol: int) -> float:
        return self._fixed.p.item(symbol)

    def _update(self, symbol: int) -> None:
        pass

    def _sample(self, symbols: Symbols, rng: np.random.Generator) -> None:
        symbols[:] = rng.choice(self.alphabet_size, len(symbols), p=self._fixed.p)
        self.position += len(symbols)
