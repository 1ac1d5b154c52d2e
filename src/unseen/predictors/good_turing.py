"""Good-Turing estimation as a predictor."""

from dataclasses import dataclass, field

from unseen.coders import State
from unseen.predictors.parameters import as_identities
from unseen.predictors.predictor import OnAlphabet


@dataclass(frozen=True)
class GoodTuring(OnAlphabet):
    """For huge alphabets: judge the kinds seen j times by the number seen j + 1 times.

    With ``phi[j]`` kinds seen j times so far, they share the weight ``(j + 1) (phi[j + 1] + 1)``;
    for j = 0 these are the unseen symbols. Where that would be noise, because ``phi[j + 1] < j``
    or j is 16 or more, each kind weighs its count. Memory follows the symbols seen.

    Parameters
    ----------
    alphabet_size, identities
        As for `PitmanYor`.

    Examples
    --------
    >>> GoodTuring(2**32).warm_start([7, 7, 900]).start().probability(7)
    0.25
    """

    identities: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(identities=as_identities(self.identities, self.alphabet_size))

    def start(self) -> State:
        from unseen.predictors.compiled.good_turing import CountClassesState

        return CountClassesState(self.alphabet, self.identities == "learned")
