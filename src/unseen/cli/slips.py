"""Slips on a command line that would silently lose an option or a file, in any command."""

import glob
import os
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import click


def refuse_slips(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Raise a usage error for a repeated option, or an output that is also an input."""
    context = click.Context(command, parent, info_name=command.name)
    values, rest, given = command.make_parser(context).parse_args(list(arguments))
    if isinstance(command, click.Group):
        if rest and (subcommand := command.get_command(context, rest[0])):
            refuse_slips(subcommand, rest[1:], context)
        return
    for option, times in Counter(given).items():
        if times > 1 and _keeps_only_the_last(option):
            name = "/".join([option.opts[-1], *option.secondary_opts])
            context.fail(f"{name} was given {times} times, and takes one value. Give it once.")
    outputs = [parameter for parameter in given if getattr(parameter.type, "writable", False)]
    inputs = [parameter for parameter in given if parameter not in outputs and _is_file(parameter)]
    for output in _typed(outputs, values):
        if any(_is_same_file(output, source) for source in _sources(_typed(inputs, values))):
            context.fail(f"{output} is an input, and would be overwritten. Name another output.")


def _keeps_only_the_last(parameter: click.Parameter) -> bool:
    if not isinstance(parameter, click.Option) or parameter.multiple:
        return False
    return not parameter.is_flag or bool(parameter.secondary_opts)


def _is_file(parameter: click.Parameter) -> bool:
    is_path = isinstance(parameter.type, click.Path) or parameter.metavar == "FILE"
    return is_path or isinstance(parameter, click.Argument)


def _typed(parameters: list[click.Parameter], values: Mapping[str, Any]) -> list[str]:
    """Return the words that the user typed for these parameters."""
    entries = [values.get(parameter.name or "") for parameter in parameters]
    words = [each if isinstance(each, list | tuple) else [each] for each in entries]
    return [word for each in words for word in each if isinstance(word, str)]


def _sources(names: list[str]) -> Iterator[str | int]:
    """Yield what a command may read: names, what they match as globs, and standard input."""
    for name in names:
        yield name
        yield from glob.iglob(name, recursive=True)  # noqa: PTH207 (the pattern may be absolute)
    with suppress(AttributeError, OSError):  # standard input may be closed, or in memory
        yield sys.stdin.fileno()


def _is_same_file(output: str, source: str | int) -> bool:
    try:
        return os.path.isfile(output) and os.path.samefile(output, source)  # noqa: PTH113, PTH121
    except OSError:
        return False
