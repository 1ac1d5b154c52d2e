"""Plots as files. In SVG and PDF, text stays text, which can be searched and edited."""

import io
import logging
import os
import re
import warnings
from pathlib import Path
from typing import Any, BinaryIO

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from unseen.core import choose, replacing
from unseen.plot.formats import FORMATS
from unseen.plot.series import check_kind

_log = logging.getLogger(__name__)

_PRINT_DPI = 300
_TRUETYPE = 42  # journals refuse Matplotlib's default, Type 3 fonts


def save(plot: Axes | FigureBase, path: str | os.PathLike[str]) -> None:
    """Save axes or a figure as PNG, SVG or PDF, by the suffix of `path`.

    Parameters
    ----------
    plot : Axes or Figure
        What a function of this package returned.
    path : str or path
        An existing file is replaced only once the new one is whole.

    Notes
    -----
    PNG has 300 dots an inch. In SVG and PDF text stays text, and PDF embeds TrueType fonts, as
    journals ask. The same plot always gives the same bytes.
    """
    check_kind(plot, Axes | FigureBase, "the axes that a function of unseen.plot returned")
    suffix = Path(path).suffix.lower()
    choose(FORMATS, suffix, "plot format")
    with replacing(path) as stream:
        _write(plot, stream, suffix, salt="unseen")


def to_svg(plot: Any, *, key: str) -> str:
    """Return an ``<svg>`` element for a page. Give each plot of one page its own `key`."""
    stream = io.BytesIO()
    _write(plot, stream, ".svg", salt=key)
    document = stream.getvalue().decode()
    # Every plot names its groups alike, and nothing refers to those names.
    return re.sub(r'<g id="[^"]*"', "<g", document[document.index("<svg") :])


def _write(plot: Any, stream: BinaryIO, suffix: str, salt: str) -> None:
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": salt, "pdf.fonttype": _TRUETYPE}
    with matplotlib.rc_context(settings), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph .* missing")
        plot.figure.savefig(stream, format=suffix[1:], dpi=_PRINT_DPI, metadata=FORMATS[suffix])
    others = [warning for warning in caught if not str(warning.message).startswith("Glyph")]
    for warning in others:
        warnings.warn(warning.message, stacklevel=3)
    if len(others) < len(caught) and suffix != ".svg":  # an SVG's viewer brings its own fonts
        _log.warning(
            "No installed font has all the characters of the labels, so some show as boxes. "
            "Save as SVG, or install a font for that script."
        )
