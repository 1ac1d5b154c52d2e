"""`unseen decompress`."""

from typing import Any

import click

from unseen import compression
from unseen.cli.compressing import FileJobs, gzip_options


@click.command()
@gzip_options
def decompress(**options: Any) -> None:
    """Restore each FILE.uns to FILE.

    The input is kept, and the output gets its mode and time. A damaged file leaves no output. With
    no FILE, or with -, it reads standard input and writes standard output.

    \b
    Examples:
      unseen decompress book.txt.uns
      unseen decompress --test *.uns
      unseen decompress -c project.tar.uns | tar x
    """
    FileJobs(**options).run(compression.decompress_file)
