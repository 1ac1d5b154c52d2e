"""What the commands that estimate share: their options, and a table with notes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import click

from unseen.cli.numbers import Fraction
from unseen.cli.output import Form, print_note, print_table
from unseen.core import InputError, Table

if TYPE_CHECKING:
    from unseen.core import Sample


confidence_option = click.option(
    "--confidence-level",
    type=Fraction(),
    default=0.95,
    show_default=True,
    help="How often an interval should hold the truth.",
)
target_coverage_option = click.option(
    "--coverage",
    type=Fraction(),
    default=0.99,
    show_default=True,
    help="Estimate the sample size that reaches this coverage.",
)
curve_method_option = click.option(
    "--method", metavar="NAME", help="mixture, or chao for iNEXT's formulas."
)


def orders_option(*default: int) -> Any:
    """Return the option that picks Hill numbers; the command receives them as `orders`."""
    return click.option(
        "-q",
        "--q",
        "orders",
        type=click.IntRange(0, 2),
        metavar="0|1|2",
        multiple=True,
        default=default,
        show_default=True,
        help="0 counts kinds; 1 and 2 are Shannon and Simpson diversity, in effective kinds. "
        "Repeat it for several.",
    )


def print_results(tables: list[Table], samples: Mapping[str, Sample], form: Form) -> None:
    """Print tables of samples as one. How they were read, and the notes, go to standard error."""
    from unseen.estimators import stacked
    from unseen.report import reading_notes

    table = stacked([part.columns for part in tables])
    notes = dict.fromkeys(zip(table["sample"], table["notes"], strict=True))
    if list(table.columns) == ["sample", "notes"]:
        raise InputError("\n".join(f"{name}: {note}" for name, note in notes))
    for sentence in reading_notes(sample.origin for sample in samples.values()):
        print_note(sentence)
    if form == "text":
        hidden = {"notes", "by", "design"} | ({"sample"} if len(samples) == 1 else set())
        table = Table({name: table[name] for name in table.columns if name not in hidden})
    print_table(table, form)
    for name, note in notes:
        if note:
            print_note(f"{name}: {note}")
