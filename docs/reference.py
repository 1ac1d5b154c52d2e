"""Write api.md and commands.md from the docstrings: `python -m docs.reference`."""

import inspect
import re
import textwrap
from collections import Counter
from pathlib import Path

import click

import unseen
from unseen.cli.main import cli

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by docs/reference.py; edit the docstrings, and run `make docs`. -->"

# In a package's stub, the names after this comment are internal.
INTERNAL = "# For our other packages."
# An option that so many commands have in the same words is described once.
LEAST_SHARING = 3
# Users receive these, and do not make them.
RESULTS = {
    *("Model", "Score"),
    *("Backtest", "Curve", "Distribution", "Estimate", "ExpectedLength", "Outcomes"),
    *("Pairs", "Poissonized", "Predictor", "Ranking", "Risk", "State", "Summary", "Sizes"),
}


def api_page():
    exported = {name: getattr(unseen, name) for name in unseen.__all__}
    modules = {name: value for name, value in exported.items() if inspect.ismodule(value)}
    lines = ["# API reference", "", NOTICE, ""]
    lines += ["`help(unseen.NAME)` gives parameters and examples. Other names are internal.", ""]
    lines += _api_table("unseen", {name: exported[name] for name in exported.keys() - modules})
    for name, module in sorted(modules.items()):
        members = {member: getattr(module, member) for member in _public_names(module)}
        lines += _api_table(f"unseen.{name}", members)
    return "\n".join(lines)


def _public_names(module):
    stub = Path(module.__file__).with_suffix(".pyi").read_text()
    return re.findall(r" as (\w+)", stub.partition(INTERNAL)[0])


def _api_table(title, members):
    rows = [
        f"| `{name}{_parameters(member)}` | {_summary(member)} |"
        for name, member in sorted(members.items(), key=lambda pair: (pair[0].lower(), pair[0]))
        if _is_ours(member)
    ]
    return [f"## {title}", "", "| Name | What it does |", "|---|---|", *rows, ""]


def _is_ours(member):
    is_named = inspect.isfunction(member) or inspect.isclass(member)
    return is_named and member.__module__.startswith("unseen")


def _parameters(member):
    if member.__name__ in RESULTS or member.__name__.endswith("Error"):
        return ""
    signature = inspect.signature(member)
    bare = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return _cell(str(signature.replace(parameters=bare, return_annotation=signature.empty)))


def _summary(member):
    return _cell(inspect.getdoc(member).split("\n\n")[0])


def commands_page():
    options = {name: _option_rows(command) for name, command in _commands(cli)}
    inputs = {row: flag for row, flag in options["count"].items() if row in options["report"]}
    others = {
        name: {row: flag for row, flag in own.items() if row not in inputs}
        if inputs.keys() <= own.keys()
        else own
        for name, own in options.items()
    }
    uses = Counter(row for own in others.values() for row in own)
    common = [row for row, times in uses.items() if times >= LEAST_SHARING]
    lines = ["# Command reference", "", NOTICE, ""]
    lines += [
        "Results go to standard output; notes and progress go to standard error. The exit status",
        "is 0, or 1 for bad input, or 2 for bad usage.",
        "",
        "## Input options",
        "",
        "Commands that read samples take files, globs or standard input, and these options.",
        "[Inputs](inputs.md) explains them.",
        "",
        *_option_table(inputs),
        "## Common options",
        "",
        *_option_table(common),
    ]
    for name, command in _commands(cli):
        shared = [f"`{flag}`" for row, flag in others[name].items() if row in common]
        if inputs.keys() <= options[name].keys():
            shared.insert(0, "the [input options](#input-options)")
        lines += [f"## unseen {name}", "", *_help_paragraphs(command)]
        lines += [f"It takes {', '.join(shared)}.", ""] if shared else []
        lines += _option_table([row for row in others[name] if row not in common])
    return "\n".join(lines)


def _commands(group, prefix=""):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from _commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def _help_paragraphs(command):
    for paragraph in inspect.cleandoc(command.help).split("\n\n"):
        if paragraph.startswith("\b"):
            block = textwrap.dedent(re.sub(r"\x08\n(Examples?:\n)?", "", paragraph))
            paragraph = f"```text\n{block}\n```"
        yield from (paragraph, "")


def _option_row(option):
    if isinstance(option.type, click.Choice):
        value = "|".join(option.type.choices)
    else:
        value = "" if option.is_flag else option.metavar or option.name.upper()
    usage = f"{', '.join(option.opts + option.secondary_opts)} {value}".strip()
    default = f" [default: {option.default}]" if option.show_default is True else ""
    return f"| `{_cell(usage)}` | {_cell((option.help or '') + default)} |"


def _option_rows(command):
    """Return the table row of each option, with its flag."""
    options = [option for option in command.params if isinstance(option, click.Option)]
    return {_option_row(option): option.opts[-1] for option in options}


def _option_table(rows):
    return ["| Option | Meaning |", "|---|---|", *rows, ""] if rows else []


def _cell(text):
    return re.sub(r"\s+", " ", text).replace("|", r"\|")


PAGES = {"api.md": api_page, "commands.md": commands_page}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (FOLDER / page).write_text(write())
