"""`unseen compress`."""

import sys
from functools import partial
from typing import Any

import click

from unseen import compression
from unseen.cli.compressing import FileJobs, gzip_options


@click.command()
@gzip_options
@click.option(
    "--model",
    type=click.Choice(["mixer", "ctw", "kt"], case_sensitive=False),
    default="mixer",
    show_default=True,
    help="The predictor. The mixer compresses best.",
)
def compress(model: str, **options: Any) -> None:
    """Compress each FILE into FILE.uns: slowly, and very small.

    The input is kept, and the output gets its mode and time. With no FILE, or with -, it reads
    standard input and writes standard output.

    \b
    Examples:
      unseen compress book.txt
      unseen compress -v *.log
      tar c project | unseen compress -o project.tar.uns
    """
    jobs = FileJobs(**options)
    to_terminal = sys.stdout.isatty() and any(map(jobs.writes_to_stdout, jobs.files))
    if to_terminal and not (jobs.force or jobs.test):
        raise click.UsageError("Compressed data is not for a terminal. Redirect it, or use -o.")
    jobs.run(partial(compression.compress_file, model=model))
