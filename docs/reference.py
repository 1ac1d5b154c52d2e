"""Write api.md and commands.md from the docstrings: `python -m docs.reference`."""

import inspect
import re
import textwrap
from pathlib import Path

import click

import unseen
from unseen.cli.main import cli

FOLDER = Path(__file__).parent
NOTICE = "<!-- Written by docs/reference.py; edit the docstrings, and run `make docs`. -->"

# Exported for our other packages. They are left out of the manual, so they may change.
INTERNAL = {
    *("as_symbols", "symbol_type", "RangeDecoder", "RangeEncoder", "Session", "CompiledState"),
    *("as_alphabet_size", "as_source", "best_expert_bits", "count_symbols", "Custom", "by_name"),
    *("log1p_minus", "predict", "rising_excess", "shtarkov_bits", "usual_names", "batches"),
    *("new_axes", "to_svg", "Sampler", "Trial", "backtest_each", "backtest_table"),
}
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
        members = {member: getattr(module, member) for member in module.__all__}
        lines += _api_table(f"unseen.{name}", members)
    return "\n".join(lines)


def _api_table(title, members):
    rows = [
        f"| `{name}{_parameters(member)}` | {_summary(member)} |"
        for name, member in sorted(members.items(), key=lambda pair: (pair[0].lower(), pair[0]))
        if _is_ours(member) and name not in INTERNAL and "channel" not in member.__module__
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
    commands = dict(_commands(cli))
    shared = set.intersection(*(_option_rows(commands[name]) for name in ("count", "report")))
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
        *_option_table(commands["count"], shared),
    ]
    for name, command in commands.items():
        rows = _option_rows(command)
        lines += [f"## unseen {name}", "", *_help_paragraphs(command)]
        if shared <= rows:
            lines += ["It takes the [input options](#input-options).", ""]
        lines += _option_table(command, rows - shared if shared <= rows else rows)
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
            block = textwrap.dedent(paragraph.removeprefix("\b\n").removeprefix("Examples:\n"))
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


def _options(command):
    return [option for option in command.params if isinstance(option, click.Option)]


def _option_rows(command):
    return set(map(_option_row, _options(command)))


def _option_table(command, wanted):
    rows = [row for row in map(_option_row, _options(command)) if row in wanted]
    return ["| Option | Meaning |", "|---|---|", *rows, ""]


def _cell(text):
    return re.sub(r"\s+", " ", text).replace("|", r"\|")


PAGES = {"api.md": api_page, "commands.md": commands_page}

if __name__ == "__main__":
    for page, write in PAGES.items():
        (FOLDER / page).write_text(write())
