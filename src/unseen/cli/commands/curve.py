"""`unseen curve`: diversity and coverage as the sample shrinks and grows."""

from pathlib import Path
from typing import Any

import click

from unseen import estimators, plot, report
from unseen.cli.estimating import (
    confidence_option,
    curve_method_option,
    orders_option,
    population_option,
    print_results,
)
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.numbers import Amount, Fraction
from unseen.cli.output import Form, output_options
from unseen.cli.plotting import plot_option
from unseen.core.words import Words


@click.command()
@orders_option(0)
@click.option(
    "--up-to",
    type=click.FloatRange(min=1),
    metavar="TIMES",
    default=2,
    show_default=True,
    help="Extend the curve to this many times the sample.",
)
@click.option(
    "--size",
    "sizes",
    type=Amount(),
    multiple=True,
    help="Give the curve only at this size, in items or units. Repeat it for several.",
)
@click.option(
    "--coverage",
    "coverages",
    type=Fraction(),
    multiple=True,
    help="Give the curve only at this coverage. Repeat it for several.",
)
@click.option(
    "--by-coverage",
    is_flag=True,
    help="Give the limits at each coverage, as compare does, and plot against coverage.",
)
@curve_method_option
@population_option
@confidence_option
@plot_option
@output_options
@input_options
def curve(
    inputs: Inputs,
    orders: list[float],
    sizes: tuple[int, ...],
    coverages: tuple[float, ...],
    by_coverage: bool,
    plot_file: Path | None,
    form: Form,
    **options: Any,
) -> None:
    """Show how kinds and coverage grow with the size of the sample.

    Sizes below the sample's are rarefied, and those above are forecast.

    \b
    Examples:
      unseen curve book.txt --as words --up-to 10
      unseen curve sites.csv --samples rows -q 0 -q 1 -q 2 --csv
      unseen curve --example spiders --method chao --size 100 --size 300
      unseen curve --example spiders --by-coverage --plot curves.pdf
    """
    if sizes and coverages:
        raise click.UsageError("Choose one of --coverage and --size.")
    samples = inputs.read()
    by = "coverage" if by_coverage else None
    table = estimators.accumulation_curve(
        samples, orders, sizes or None, coverages=coverages or None, by=by, **options
    )
    tables = report.by_order(table) if "q" in table.columns else [table]
    words = Words.of(samples.values())
    print_results(tables, samples, form, size=words.effort, value=words.distinct)
    if plot_file:
        plot.save(plot.panels(plot.accumulation, tables, words=words), plot_file)
