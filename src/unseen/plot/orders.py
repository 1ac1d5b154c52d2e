"""The diversity profile: Hill numbers against their order q."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from unseen import estimators
from unseen.core import Table, as_sample
from unseen.core.words import Words
from unseen.plot.canvas import frame, legend, open_axes
from unseen.plot.series import MOST_NAMED, NothingToPlotError, by_name, keys, look, looks, split

#: The orders at which a profile is drawn. By q = 3 it has all but levelled off.
PROFILE_ORDERS = tuple(step / 4 for step in range(13))


# A band runs off the plot past this factor from the curves.
_HEADROOM = 1.5


def diversity(
    profiles: Any, *, words: Words | tuple[str, str] | None = None, ax: Axes | None = None
) -> Axes:
    """Plot the diversity profile: the Hill number against its order q.

    Parameters
    ----------
    profiles : sample, mapping of name to sample, or Table
        Samples are estimated from q = 0 to 3. A table is that of ``unseen.diversity(s, q=[...])``.
    words, ax
        As for `accumulation`.

    Returns
    -------
    Axes
        With a log scale. A band is drawn where both limits are known, which by default is from
        q = 1 up.

    Notes
    -----
    A flat profile is that of an even population. Where two cross, which is the more diverse
    depends on the weight given to rare kinds.
    """
    own = Words()
    if not isinstance(profiles, Table):
        samples = {name: as_sample(one) for name, one in by_name(profiles).items()}
        profiles, own = estimators.diversity(samples, PROFILE_ORDERS), Words.of(samples.values())
    tables = split(profiles, "value")
    drawn = {name: table for name, table in tables.items() if table and "q" in table.columns}
    if not drawn:
        raise NothingToPlotError(
            "There is nothing to plot. Pass samples, or unseen.diversity at several q."
        )
    ax, styles, crowd = open_axes(ax), looks(tables), len(tables) > MOST_NAMED
    for name, table in drawn.items():
        columns = np.array([table[column] for column in ("q", "value", "low", "high")], float)
        q, value, low, high = columns[:, columns[0].argsort()]
        if crowd:
            ax.plot(q, value, color=look(0).color, linewidth=0.7, alpha=0.4)
        else:
            ax.plot(q, value, **styles[name].points(linestyle="-", markevery=list(q % 1 == 0)))
            ax.fill_between(
                q, low, high, np.isfinite(high), color=styles[name].color, alpha=0.15, lw=0
            )
    values = [value for table in drawn.values() for value in table["value"]]
    ax.set(xlim=(0, None), ylim=(min(values) / _HEADROOM, max(values) * _HEADROOM))
    kinds = (Words(*words) if words else own).kinds
    frame(ax, "Order q", f"Effective {kinds}", y_scale="log")
    legend(ax, keys(tables, drawn))
    return ax
