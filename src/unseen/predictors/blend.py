"""Predictors mixed symbol by symbol, with weights that follow whichever does best lately."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np

from unseen.core import Floats, InputError, whole_number
from unseen.predictors.mixture import Ensemble

if TYPE_CHECKING:
    from unseen.predictors.compiled.blend import BlendState

#: The switching rates are 1, 1/2, 1/4 and so on, down to one switch in two billion symbols.
RATES = 32
#: At each symbol this share of the weight starts afresh, so that no rate is ever ruled out.
RESTART = 2.0**-40


@dataclass(frozen=True, eq=False)
class Blend(Ensemble):
    """Mix predictors symbol by symbol, and follow the switches between them (fixed share).

    After each symbol the weights are updated by Bayes' rule, and then a share of them is dealt out
    afresh. So a predictor that has done badly takes over within a few symbols once it does well.
    All the predictors learn from every symbol.

    Parameters
    ----------
    predictors : list
        Predictors, objects of your own, or plain distributions, all on one alphabet.
    weights : list of float, optional
        The weights at the start, and those in which each share is dealt out. By default they are
        equal. A state's ``weights`` are the current ones; see also `weights_along`.
    switch_rate : float, optional
        The share, above 0 and at most 1: about one over the symbols between switches. By default
        it is learnt, by Bayes' rule over the rates 1, 1/2, 1/4, ..., 2^-31.

    Notes
    -----
    Take any way to cut n symbols at m places, and to give each piece to one of N equally weighted
    predictors. For n up to 2^31, the default blend needs at most ``(m + 1) log2 N + m log2(e n / m)
    + 0.09 m + 7`` bits more than that does. `regret_bound` gives the exact bound.

    References
    ----------
    Herbster and Warmuth (1998), "Tracking the best expert". Monteleoni and Jaakkola (2003),
    "Online learning of non-stationary sequences".

    Examples
    --------
    >>> coins, tosses = Blend([[0.9, 0.1], [0.1, 0.9]]), [0] * 100 + [1] * 100
    >>> coins.weights_along(tosses)[[0, 100, 110]].round(1)
    array([[0.5, 0.5],
           [1. , 0. ],
           [0. , 1. ]])
    >>> coins.code_length(tosses) < -200 * math.log2(0.9) + coins.regret_bound(200, switches=1)
    True
    """

    switch_rate: float | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        rate = self.switch_rate
        if rate is not None and not (isinstance(rate, Real) and 0 < rate <= 1):
            raise InputError(
                f"switch_rate must be above 0 and at most 1, not {rate!r}. For a source that "
                "never switches, use a Mixture."
            )

    def start(self) -> BlendState:
        from unseen.predictors.compiled.blend import BlendState

        return BlendState(self, self._rates())

    def weights_along(self, symbols: Any) -> Floats:
        """Return the weights with which each of `symbols` is predicted, as one row for each."""
        return self.start().weights_over(self.alphabet.to_sequence(symbols))

    def regret_bound(self, n: int, switches: int) -> float:
        """Return the most bits that the blend can lose, on any `n` symbols, to any schedule.

        A schedule names one of the predictors that have weight for each symbol, and changes its
        mind `switches` times. It may be chosen in hindsight.
        """
        steps = whole_number(n, "n", least=1) - 1
        switches = whole_number(switches, "switches", most=steps)
        rates, least = self._rates(), min(filter(None, self.weights))
        # The blend is Bayes' rule over rates and schedules, so this is -log2 of a prior weight.
        switching, staying = np.log(rates * least), np.log1p(rates * (least - 1))
        nats = -switches * switching - (steps - switches) * staying
        choices = math.log(len(set(rates)) / least) - steps * math.log1p(-RESTART)
        return (float(nats.min()) + choices) / math.log(2)

    def _rates(self) -> Floats:
        if self.switch_rate is None:
            return np.ldexp(1.0, -np.arange(RATES))
        return np.full(RATES, float(self.switch_rate))
