"""The entry point: it finds the commands, and turns every failure into a message."""

import gc
import importlib
import logging
import os
import pkgutil
import sys
from typing import Any

import click

from unseen.cli import commands
from unseen.cli.output import discard_output, print_note
from unseen.cli.signals import unwind_on_signals
from unseen.cli.slips import refuse_slips
from unseen.core import InputError

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


class _Commands(click.Group):
    """Loads a command's module only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"{commands.__name__}.{cmd_name}"), cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            refuse_slips(command, arguments, ctx)
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except InputError as error:
            print_note(f"Error: {error}")
        except BrokenPipeError:
            discard_output()
            ctx.exit(0)
        except OSError as error:
            discard_output()
            print_note(f"Error: {error.filename or 'output'}: {error.strerror or error}.")
        except MemoryError:
            print_note("Error: out of memory. Try a smaller input, or a lower --memory-limit.")
        raise click.exceptions.Exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="unseen")
def cli() -> None:
    """What a sample has not shown yet: count it, estimate the rest, predict and compress.

    \b
    Examples:
      unseen estimate book.txt --as words
      unseen estimate sites.csv --samples rows
      unseen count access.log.gz --as lines --top 10
    """


def _stand_in_for_closed_streams() -> None:
    """Give a stream that was closed, as by ``<&-``, a descriptor on which every use fails.

    Python would leave None in its place, and the next file opened would take its number.
    """
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:  # notes are no reason to fail
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")


def main() -> None:
    """Run the command as a process."""
    # Our matrices are small; starting a pool of BLAS threads costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    unwind_on_signals()
    _stand_in_for_closed_streams()
    log = logging.getLogger("unseen")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    # Imports make many lasting objects and no garbage. Searching them, during the run and again
    # at exit, took a fifth of a short command's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        cli(prog_name="unseen")
    finally:
        gc.freeze()
