"""The results of a simulation."""

from collections import defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from unseen.core import Table, choose
from unseen.plot.canvas import Scale, frame, legend, open_axes
from unseen.plot.series import DASHED, NEUTRAL, check_kind, line_key, look
from unseen.simulation import Risk

_TITLES = {"rmse": "Root mean square error", "bias": "Bias", "coverage": "Intervals that held"}
_LINES = "-", DASHED, ":", "-.", (0, (8, 2)), (0, (4, 1, 1, 1, 1, 1)), (0, (1, 3))
_BAR_ERRORS = 2


def risk(result: Risk, measure: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Plot ``"rmse"``, ``"bias"`` or ``"coverage"`` against sample size, for each method.

    Parameters
    ----------
    result : Risk
        From `simulation.risk`.
    measure : {"rmse", "bias", "coverage"}, optional
        The default is the RMSE, or for probabilities the mean regret.
    ax : Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
        Bars reach two Monte Carlo standard errors each way.
    """
    check_kind(result, Risk, "the result of simulation.risk")
    regret = result.target == "probabilities"
    measure = measure or ("bias" if regret else "rmse")
    title = choose(_TITLES | ({"bias": "Mean regret"} if regret else {}), measure, "measure")
    ax, lines = open_axes(ax), _lines(result)
    methods = list(dict.fromkeys(method for method, _ in lines))
    settings = list(dict.fromkeys(setting for _, setting in lines))
    line_of = {setting: _LINES[number % len(_LINES)] for number, setting in enumerate(settings)}
    for (method, setting), rows in lines.items():
        style = look(methods.index(method)).points(linestyle=line_of[setting])
        values, errors = (np.array(rows[column]) for column in (measure, f"{measure}_se"))
        values[np.isinf(values)] = np.nan
        ax.errorbar(rows["n"], values, _BAR_ERRORS * np.nan_to_num(errors), **style, lw=1.2)
    scale: Scale = "linear"
    if measure == "coverage":
        scale = "percent"
    elif measure == "bias" and not regret:
        ax.axhline(0, color=NEUTRAL, linewidth=0.8)
    elif all(value > 0 for value in result[measure]):
        scale = "log"
    frame(ax, "Sample size", title + f" ({result.unit})" * (scale != "percent"), "log", scale)
    method_keys = {method: look(number).key() for number, method in enumerate(methods)}
    legend(ax, method_keys, {name: line_key(line) for name, line in line_of.items() if name})
    return ax


def _lines(result: Table) -> dict[tuple[str, str], Table]:
    """Group rows by method and by setting: the population and horizon, where those vary."""
    forms = {"population": "{}", "horizon": "{}×"}
    varied = [name for name in forms if len(set(result.columns.get(name, ()))) > 1]
    groups: dict[tuple[str, str], list[Any]] = defaultdict(list)
    for row in sorted(result, key=lambda row: row["n"]):
        setting = ", ".join(forms[name].format(row[name]) for name in varied)
        groups[row["method"], setting].append(row)
    return {key: Table.from_rows(rows) for key, rows in groups.items()}
