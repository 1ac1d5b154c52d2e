"""Normalised maximum likelihood."""

from dataclasses import dataclass

from unseen.coders import State, Symbols
from unseen.core import MAX_COUNT, InputError, whole_number
from unseen.predictors.best_expert import best_expert_bits, count_symbols
from unseen.predictors.predictor import OnAlphabet
from unseen.predictors.shtarkov import shtarkov_bits

# Each step sums over all futures, in time linear in the horizon on two symbols and else quadratic.
_LONGEST_BINARY_HORIZON = 20_000
_LONGEST_HORIZON = 2_000


@dataclass(frozen=True)
class NML(OnAlphabet):
    """The predictor with the least worst-case regret on sequences of exactly `horizon` symbols.

    It gives each such sequence the best i.i.d. expert's probability, divided by the sum of those
    over all sequences (Shtarkov). So its regret is the same on all of them. Their code length is
    quick at any size; stepping is limited to a horizon of 2,000, or 20,000 on two symbols.

    Parameters
    ----------
    alphabet_size : int, str or sequence
        How many symbols there are, up to 2^63; or their labels.
    horizon : int
        The length of the sequence. A shorter one is summed over its futures; a longer is refused.

    Examples
    --------
    >>> NML(2, horizon=2).warm_start([1]).start().probabilities().round(6)
    array([0.2, 0.8])
    """

    horizon: int
    exchangeable = True

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(
            horizon=whole_number(self.horizon, "horizon", most=MAX_COUNT),
        )

    def start(self) -> State:
        from unseen.predictors.compiled.nml import NMLState

        longest = _LONGEST_BINARY_HORIZON if self.alphabet_size <= 2 else _LONGEST_HORIZON
        if self.horizon > longest:
            raise InputError(
                f"On this alphabet NML can go symbol by symbol up to a horizon of {longest:,}, not "
                f"{self.horizon:,}. Use KT, which is close; or ask only for the whole sequence's "
                "code_length, with no plot, curve or coding."
            )
        return NMLState(self.alphabet, self.horizon, self.check_length)

    def bits_for(self, symbols: Symbols) -> float:
        self.check_length(len(symbols))
        if len(symbols) < self.horizon:
            return super().bits_for(symbols)
        _, counts = count_symbols(symbols)
        return best_expert_bits(counts) + shtarkov_bits(self.alphabet_size, self.horizon)

    def check_length(self, n: int) -> None:
        """Refuse a sequence of `n` symbols if it passes the horizon."""
        if n > self.horizon:
            raise InputError(
                f"Symbol {self.horizon + 1:,} lies past NML's horizon of {self.horizon:,}. "
                "Set horizon to the length of the sequence."
            )
