"""The ``--plot FILE`` option, which every command with a picture shares."""

import os
from collections.abc import Callable
from pathlib import Path

import click

from unseen.plot import FORMATS


def _check(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a file that cannot be written before the work is done, not after."""
    if path is None:
        return None
    if path.suffix.lower() not in FORMATS:
        raise click.BadParameter(f"the name must end in one of {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise click.BadParameter(f"there is no folder {str(path.parent)!r}.")
    os.environ["MPLBACKEND"] = "agg"  # a file needs no window, and looking for one is slow
    return path


def plot_option(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``--plot`` to a command, which receives the path, or None, as `plot_file`."""
    return click.option(
        "--plot",
        "plot_file",
        metavar="FILE",
        type=click.Path(dir_okay=False, writable=True, path_type=Path),
        callback=_check,
        help="Also draw the result, as PNG, SVG or PDF.",
    )(command)
