"""Results to standard output as text, CSV or JSON; notes and progress to standard error."""

from __future__ import annotations

import functools
import json
import math
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal

import click

from unseen.core import Table, printable

if TYPE_CHECKING:
    from unseen.core import Progress

Form = Literal["text", "csv", "json"]


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``--json`` and ``--csv`` to a command, which receives the choice as `form`."""

    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
    @functools.wraps(command)
    def with_form(*, as_json: bool, as_csv: bool, **options: Any) -> None:
        if as_json and as_csv:
            raise click.UsageError("Choose one of --json and --csv.")
        command(form="json" if as_json else "csv" if as_csv else "text", **options)

    return with_form


def print_table(table: Table, form: Form, key: str = "rows") -> None:
    """Print a table. In JSON it is a list of rows under `key`."""
    if form == "json":
        print_json({key: list(table)})
    elif form == "csv":
        print_csv(table.to_csv())
    else:
        print_text(table.to_text())


def print_parts(parts: Iterable[Table], form: Form, key: str) -> None:
    """Print a table that comes in parts. Text is for terminals: elsewhere it becomes CSV."""
    if form == "json":
        _print_json_parts(parts, key)
        return
    for index, part in enumerate(parts):
        if form == "csv" or not sys.stdout.isatty():
            print_csv(part.to_csv(header=index == 0))
        elif len(part):
            print_text(part.to_text())


def _print_json_parts(parts: Iterable[Table], key: str) -> None:
    rows = (json.dumps(list(part))[1:-1] for part in parts if len(part))
    _write(f'{{"{key}": [{next(rows, "")}')
    for more in rows:
        _write(", " + more)
    _write("]}\n")


def print_text(text: str) -> None:
    """Print lines for a person to read."""
    _write(_printable_lines(text) + "\n")


def print_csv(text: str) -> None:
    """Print CSV: exactly for a file or a pipe, with controls spelled out for a terminal."""
    _write(_printable_lines(text) if sys.stdout.isatty() else text)


def print_json(document: Any) -> None:
    """Print strict JSON, in which infinite and undefined numbers are null."""
    _write(json.dumps(_finite(document), allow_nan=False) + "\n")


def print_note(text: str) -> None:
    """Tell the user something that is not part of the result."""
    click.echo(_printable_lines(text), err=True)


def discard_output() -> None:
    """Keep Python from failing again, aloud, when it flushes standard output at exit."""
    with suppress(OSError):  # a stream in memory has no descriptor
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def progress_bar(description: str) -> Iterator[Progress | None]:
    """Show a bar on a terminal while the block runs; elsewhere, give no callback."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    terminal = console.Console(stderr=True)
    with progress.Progress(
        *columns, console=terminal, transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task(printable(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _write(text: str) -> None:
    # Always UTF-8, so that a result does not depend on the locale it was written in.
    unwritten = memoryview(text.encode(errors="backslashreplace"))
    while unwritten:  # under `python -u` the stream is raw, and may take only a part
        unwritten = unwritten[sys.stdout.buffer.write(unwritten) :]
    sys.stdout.buffer.flush()


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(entry) for entry in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
