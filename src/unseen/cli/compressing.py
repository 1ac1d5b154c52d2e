"""What `unseen compress` and `unseen decompress` share: gzip's options, and the loop over files."""

from __future__ import annotations

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, BinaryIO

import click

from unseen import compression
from unseen.cli.output import print_note, progress_bar
from unseen.core import InputError

if TYPE_CHECKING:
    from unseen.compression import Sizes

#: The name that stands for standard input or output.
PIPE = "-"

_OPTIONS = [
    click.argument("files", nargs=-1, type=click.Path(readable=False, allow_dash=True)),
    click.option(
        "-o", "--output", type=click.Path(readable=False, writable=True), help="Write to this file."
    ),
    click.option("-c", "--stdout", is_flag=True, help="Write to standard output."),
    click.option("-f", "--force", is_flag=True, help="Replace an output that exists."),
    click.option("-t", "--test", is_flag=True, help="Only check that .uns files are whole."),
    click.option(
        "-T",
        "--threads",
        type=click.IntRange(min=1),
        help="Blocks to work on at once.  [default: one a core]",
    ),
    click.option("-v", "--verbose", is_flag=True, help="Report each file's sizes."),
    click.option("-q", "--quiet", is_flag=True, help="Show no progress."),
    click.option("-k", "--keep", is_flag=True, expose_value=False, help="Inputs are always kept."),
]


def gzip_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options that make a `FileJobs`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass
class FileJobs:
    """The files of one call, and what to do with them."""

    files: tuple[str, ...]
    output: str | None
    stdout: bool
    force: bool
    test: bool
    threads: int | None
    verbose: bool
    quiet: bool

    def __post_init__(self) -> None:
        if (self.output is not None) + self.stdout + self.test > 1:
            raise click.UsageError("Choose one of --output, --stdout and --test.")
        if self.output not in (None, PIPE) and len(self.files) > 1:
            raise click.UsageError("--output takes one input. To join several, use --stdout.")
        if not self.files and sys.stdin.isatty():
            raise click.UsageError("Name a file, or pipe data in.")
        self.files = self.files or (PIPE,)

    def writes_to_stdout(self, name: str) -> bool:
        return self.stdout or self.output == PIPE or (name == PIPE and self.output is None)

    def run(self, convert: Callable[..., Sizes]) -> None:
        """Convert or test each file. A bad one is reported, and the rest are still done."""
        if not all([self._attempt(convert, name) for name in self.files]):  # noqa: C419
            raise click.exceptions.Exit(1)

    def _attempt(self, convert: Callable[..., Sizes], name: str) -> bool:
        shown = "standard input" if name == PIPE else name
        try:
            with progress_bar(shown) if not self.quiet else nullcontext() as progress:
                sizes = self._convert(convert, name, threads=self.threads, progress=progress)
        except InputError as error:
            print_note(f"Error: {shown}: {error}")
            return False
        except OSError as error:
            if error.filename is None:  # a full disk or a closed pipe would fail the rest too
                raise
            print_note(f"Error: {error.filename}: {error.strerror}.")
            return False
        if self.verbose:
            whole = "whole; " if self.test else ""
            print_note(f"{shown}: {whole}{sizes.read:,} -> {sizes.written:,} bytes")
        return True

    def _convert(self, convert: Callable[..., Sizes], name: str, **options: Any) -> Sizes:
        source: str | BinaryIO = sys.stdin.buffer if name == PIPE else name
        if self.test:
            return compression.verify_file(source, **options)
        target = sys.stdout.buffer if self.writes_to_stdout(name) else self.output
        return convert(source, target, overwrite=self.force, **options)
