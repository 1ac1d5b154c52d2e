"""The Pitman-Yor process as a predictor."""

from dataclasses import dataclass, field
from numbers import Real

from unseen.coders import State
from unseen.core import InputError
from unseen.predictors.parameters import as_alpha, as_identities
from unseen.predictors.predictor import OnAlphabet


@dataclass(frozen=True)
class PitmanYor(OnAlphabet):
    """For huge alphabets: a kind seen c times weighs ``c - discount``.

    All unseen symbols together weigh ``concentration + discount * kinds``. The kinds then grow as
    ``n ** discount``, as the words of a text do. A discount of 0 is the Chinese restaurant process.
    Memory follows the symbols seen.

    Parameters
    ----------
    alphabet_size : int, str or sequence
        How many symbols there are, or a bound on that, up to 2^63; or their labels.
    discount : float, default 0.5
        At least 0, and below 1.
    concentration : float, default 1.0
        The weight that the unseen symbols have at the start.
    identities : {"uniform", "learned"}, optional
        Whether unseen symbols share their weight equally, or by how large new symbols have been so
        far. The default is "learned" on more than 65,536 symbols.

    Examples
    --------
    >>> PitmanYor(2**32).warm_start([7, 7, 900]).start().probability(7)
    0.375
    """

    discount: float = 0.5
    concentration: float = 1.0
    identities: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.discount, Real) or not 0 <= self.discount < 1:
            raise InputError(f"discount must be at least 0 and below 1, not {self.discount}.")
        vars(self).update(
            discount=float(self.discount),
            concentration=as_alpha(self.concentration, "concentration"),
            identities=as_identities(self.identities, self.alphabet_size),
        )

    def start(self) -> State:
        from unseen.predictors.compiled.markov import SparseUrnsState

        return SparseUrnsState(
            self.alphabet,
            self.discount,
            self.concentration,
            is_learned=self.identities == "learned",
        )
