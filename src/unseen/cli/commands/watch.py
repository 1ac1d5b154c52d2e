"""`unseen watch`: follow a running campaign, and say when it may stop."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import click

from unseen.cli.estimating import confidence_option
from unseen.cli.numbers import Fraction
from unseen.cli.output import discard_output, print_json, print_note

#: The exit status if the input ends before the target is reached.
NOT_REACHED = 3


@click.command()
@click.argument("file", default="-", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option(
    "--until",
    "target",
    type=Fraction(),
    required=True,
    help="The probability that the next line shows something new, below which to stop, as in 0.1%.",
)
@click.option(
    "--runs", is_flag=True, help="Each line is a run, and lists the items that it showed."
)
@click.option("--pattern", metavar="REGEX", help="The items are the matches of this expression.")
@click.option(
    "--follow/--no-follow",
    default=True,
    help="Whether to wait for a plain file to grow.  [default: follow]",
)
@click.option(
    "--pid",
    type=click.IntRange(1, 2**31 - 1),
    help="Follow the file only while this process runs.",
)
@click.option(
    "--interval",
    type=click.FloatRange(0.01, 86400),
    metavar="SECONDS",
    default=1,
    show_default=True,
    help="The least time between reports.",
)
@click.option("--encoding", metavar="NAME", help="The text's encoding.  [default: detected]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON lines on a terminal too.")
@confidence_option
def watch(
    file: str,
    target: float,
    runs: bool,
    pattern: str | None,
    follow: bool,
    pid: int | None,
    interval: float,
    encoding: str | None,
    as_json: bool,
    confidence_level: float,
) -> None:
    """Follow a growing log or a pipe until little is left to find.

    Each line is an item, such as the hash of a run's path. The exit status is 0 once the target is
    reached, and 3 if the input ends first. A terminal shows a live display; anything else gets a
    line of JSON for each report.

    \b
    Examples:
      ./fuzzer | unseen watch --until 0.1%
      unseen watch branches.log --runs --until 0.01% --pid 4242
      unseen watch finished.log --until 1% --no-follow
    """
    from unseen import monitoring
    from unseen.cli.dashboard import dashboard, verdict

    if file == "-" and sys.stdin.isatty():
        raise click.UsageError("Name a file, or pipe data in.")
    statuses = monitoring.watch(
        file,
        monitoring.Campaign(target, confidence_level, "runs" if runs else "items"),
        may_grow=_while_running(pid) if follow and pid else lambda: follow,
        interval=interval,
        pattern=pattern,
        encoding=encoding,
    )
    try:
        with dashboard() if sys.stdout.isatty() and not as_json else _json_lines() as show:
            for status in statuses:
                show(status)
    except BrokenPipeError:  # other commands end with 0 here, which a gate would take for "done"
        discard_output()
        raise click.exceptions.Exit(NOT_REACHED) from None
    print_note(verdict(status))
    if not status.done:
        raise click.exceptions.Exit(NOT_REACHED)


def _json_lines() -> AbstractContextManager[Callable[[Any], None]]:
    return nullcontext(lambda status: print_json(status.to_dict()))


def _while_running(pid: int) -> Callable[[], bool]:
    import psutil

    def is_running() -> bool:
        try:
            return bool(psutil.Process(pid).status() != psutil.STATUS_ZOMBIE)
        except psutil.NoSuchProcess:
            return False

    return is_running
