"""`unseen diversity`: the table for a paper's supplement, and the profile over q."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import click

from unseen import plot, report
from unseen.cli.estimating import (
    confidence_option,
    for_screen,
    method_option,
    orders_option,
    population_option,
    print_notes,
    print_reading,
    sample_notes,
)
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.output import Form, output_options, print_table, print_text
from unseen.cli.plotting import plot_option
from unseen.core import Table
from unseen.core.words import Words

if TYPE_CHECKING:
    from unseen.core import Sample


@click.command()
@orders_option(0, 1, 2)
@method_option
@population_option
@confidence_option
@plot_option
@output_options
@input_options
def diversity(
    inputs: Inputs,
    orders: list[float],
    method: str | None,
    population_size: int | None,
    confidence_level: float,
    plot_file: Path | None,
    form: Form,
) -> None:
    """Tabulate each sample's counts, coverage, Chao1, evenness and Hill numbers.

    With --csv this is one table for a supplement. --plot draws the profile from q = 0 to 3.

    \b
    Examples:
      unseen diversity sites.csv --samples rows --csv
      unseen diversity --example spiders -q 0.5 -q 3 --plot profile.pdf
    """
    samples = inputs.read()
    settings = report.Settings(method, population_size, confidence_level)
    table = report.diversity_table(samples, orders, **vars(settings))
    print_reading(samples)
    if form == "text":
        print_text("\n\n".join(part.to_text() for part in _halves(table, samples, orders)))
    else:
        print_table(table, form)
    print_notes(sample_notes(table, samples), samples)
    if plot_file:
        profiles = settings.estimate("diversity", samples, plot.PROFILE_ORDERS)
        plot.save(plot.diversity(profiles, words=Words.of(samples.values())), plot_file)


def _halves(
    table: Table, samples: Mapping[str, "Sample"], orders: list[float]
) -> tuple[Table, Table]:
    """Split the wide table in two: the counts, and a row for each Hill number."""
    wide = [
        name for name in table.columns if name.startswith("q") or name.endswith(("_low", "_high"))
    ]
    suffixes = {"observed": "_observed", "estimate": "", "low": "_low", "high": "_high"}
    hill_numbers = Table.from_rows(
        {"sample": row["sample"], "q": q}
        | {name: row.get(f"q{q:g}{end}") for name, end in suffixes.items()}
        for row in table
        for q in orders
    )
    words = Words.of(samples.values())
    counts = for_screen(table, samples, wide, n=words.finds, observed=words.distinct)
    return counts, for_screen(hill_numbers, samples)
