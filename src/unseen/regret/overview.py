"""The worst-case regret of add-1 and KT beside the optimum."""

from collections.abc import Iterable

import numpy as np

from unseen.core import Floats, Ints, Table
from unseen.predictors import KT, Laplace
from unseen.regret.capacity import minimax_average
from unseen.regret.limits import (
    as_length,
    asymptotic_minimax,
    asymptotic_minimax_average,
    minimax,
)
from unseen.regret.worst import asymptotic_worst_case, worst_case

_CURVE_POINTS = 60


def table(alphabet_size: int, n: int | Iterable[int], *, average: bool = False) -> Table:
    """Tabulate the worst-case regret of add-1, KT and the optimum, for one length or several.

    Each has its asymptotic formula beside it.

    Parameters
    ----------
    alphabet_size : int
        How many symbols there are.
    n : int or list of int
        The lengths of the sequences.
    average : bool, default False
        Add a row for `minimax_average`, which needs a small alphabet.

    Returns
    -------
    Table
        The columns `n`, `predictor`, `regret`, `per_symbol` and `asymptotic`, in bits.

    Examples
    --------
    >>> table(2, 100)
      n  predictor  regret  per_symbol  asymptotic
    100  add-1       6.658     0.06658       6.644
    100  KT          4.149     0.04149       4.148
    100  minimax     3.724     0.03724       3.648
    """
    k, rows = alphabet_size, []
    for length in (
        as_length(entry, least=1)
        for entry in (n if isinstance(n, Iterable) and np.iterable(n) else [n])
    ):
        values = {
            name: (worst_case(predictor, length), asymptotic_worst_case(predictor, length))
            for name, predictor in {"add-1": Laplace(k), "KT": KT(k)}.items()
        }
        values["minimax"] = minimax(k, length), asymptotic_minimax(k, length)
        if average:
            exact = minimax_average(k, length)
            values["minimax average"] = exact, asymptotic_minimax_average(k, length)
        rows += [
            {"n": length, "predictor": name, "regret": regret}
            | {"per_symbol": regret / length, "asymptotic": formula}
            for name, (regret, formula) in values.items()
        ]
    return Table.from_rows(rows)


def growth(alphabet_size: int, n: int) -> tuple[dict[str, Floats], Ints]:
    """Return the regrets of `table` by name, and the lengths up to `n` that they belong to.

    These are the arguments of `unseen.plot.regret`.

    Parameters
    ----------
    alphabet_size : int
        How many symbols there are: k.
    n : int
        The length of the sequence.

    Returns
    -------
    regrets : dict of array
        Bits, for "add-1", "KT" and "minimax".
    lengths : array
        Up to 60 lengths, evenly spaced on a log scale.
    """
    n = as_length(n, least=1)
    lengths = sorted({min(round(point), n) for point in np.geomspace(1, n, _CURVE_POINTS).tolist()})
    rows = table(alphabet_size, lengths)
    regrets = np.reshape(rows["regret"], (len(lengths), -1)).T
    return dict(zip(rows["predictor"], regrets, strict=False)), np.array(lengths)
