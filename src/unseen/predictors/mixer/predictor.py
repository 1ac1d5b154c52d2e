"""The context mixer, as a predictor."""

from dataclasses import KW_ONLY, dataclass, field
from typing import Any, ClassVar, Self

from unseen.coders import State, as_alphabet
from unseen.core import whole_number
from unseen.predictors.mixer.tree import SHAPE_BYTES, even_shape, fitted_shape
from unseen.predictors.predictor import Predictor

_LEAST_WINDOW, _MOST_WINDOW = 2**16, 2**30


@dataclass(frozen=True)
class ContextMixer(Predictor):
    """Predict bytes by mixing sixteen contexts and two match models, all in integers.

    This is the predictor of `unseen.compress`. Unlike the others, it has no bound on its regret.

    Parameters
    ----------
    window : int, default 2**22
        How many bytes it can look back for a match; it is rounded up to a power of two, and to
        2^16. Its tables take 68 times as much memory, but no more than 280 MB.
    shape : bytes, optional
        The tree that splits a byte into decisions; by default, into its bits. See `fitted_to`.

    Examples
    --------
    >>> ContextMixer().code_length(b"to be or not to be, " * 100) < 250
    True
    """

    window: int = 2**22
    _: KW_ONLY
    shape: bytes = field(default_factory=even_shape, repr=False)
    SHAPE_BYTES: ClassVar[int] = SHAPE_BYTES

    def __post_init__(self) -> None:
        window = max(whole_number(self.window, "window", most=_MOST_WINDOW), _LEAST_WINDOW)
        vars(self).update(alphabet_size=256, window=1 << (window - 1).bit_length())

    @classmethod
    def fitted_to(cls, data: Any) -> Self:
        """Return a mixer with room for `data`, which settles its common bytes in the fewest steps.

        It has peeked at the data, so a decoder must be told its `shape`.
        """
        symbols = as_alphabet(256).to_sequence(data)
        return cls(len(symbols), shape=fitted_shape(symbols))

    def start(self) -> State:
        from unseen.predictors.mixer.model import MixerState

        return MixerState(self.window, self.shape)
