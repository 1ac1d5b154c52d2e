"""How alike samples are, as a square of shades."""

import numpy as np
from matplotlib.axes import Axes

from unseen.estimators import Pairs
from unseen.plot.canvas import make_taller, open_axes
from unseen.plot.series import NothingToPlotError, check_kind
from unseen.plot.text import keep_literal, short_labels

# Up to so many samples, each cell has its figure; up to so many, each sample has its name.
_MOST_WITH_FIGURES, _MOST_WITH_NAMES = 8, 40


def overlap(pairs: Pairs, *, title: str = "Similarity", ax: Axes | None = None) -> Axes:
    """Plot a measure of each pair of samples as a heat map.

    Parameters
    ----------
    pairs : Pairs
        The result of `unseen.similarity`, `unseen.shared_species` or `unseen.unshared_mass`. The
        first of a pair is the row.
    title : str, default "Similarity"
        The name of the colour scale.
    ax : Axes, optional
        The default is a new figure.

    Returns
    -------
    Axes
    """
    check_kind(pairs, Pairs, "the result of unseen.similarity")
    square = pairs.to_array()
    np.fill_diagonal(square, np.nan)
    if not np.isfinite(square).any():
        raise NothingToPlotError("There is nothing to plot: no pair has a value.")
    ax, count, top = open_axes(ax), len(square), max(1, np.nanmax(square))
    places = np.arange(count)
    cells = ax.pcolormesh(
        places,
        places,
        square,
        cmap="Blues",
        vmin=0,
        vmax=top,
        rasterized=count > _MOST_WITH_FIGURES,
    )
    scale = ax.figure.colorbar(cells, ax=ax, label=title, aspect=25)
    keep_literal([scale.ax.yaxis.label])
    if count <= _MOST_WITH_FIGURES:
        for row, column in np.argwhere(np.isfinite(square)):
            value = square[row, column]
            ink = "white" if value > 0.6 * top else "black"
            figure = f"{value:.2f}" if top == 1 else f"{value:,.0f}"
            ax.text(column, row, figure, ha="center", va="center", color=ink, fontsize="small")
    named = places[:: -(-count // _MOST_WITH_NAMES)]
    labels = np.array(short_labels(pairs.names))[named]
    size = "small" if count <= 20 else "x-small"
    slant = (
        {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        if count <= 12
        else {"rotation": 90}
    )
    ax.set_xticks(named, labels, fontsize=size, **slant)
    ax.set_yticks(named, labels, fontsize=size)
    keep_literal([*ax.get_xticklabels(), *ax.get_yticklabels()])
    ax.invert_yaxis()
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    make_taller(ax, max(0, len(named) - 20) * 0.1)
    return ax
