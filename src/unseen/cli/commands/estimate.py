"""`unseen estimate`: how complete a sample is, and what more of it would bring."""

from pathlib import Path

import click

from unseen import plot, report
from unseen.cli.estimating import (
    confidence_option,
    method_option,
    population_option,
    print_reading,
)
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.numbers import Amount, Fraction
from unseen.cli.output import (
    Form,
    output_options,
    print_json,
    print_table,
    print_text,
    progress_bar,
)
from unseen.cli.plotting import plot_option
from unseen.core.words import Words


@click.command()
@click.option(
    "--additional",
    type=Amount(),
    multiple=True,
    help="Forecast the new kinds in this many more items or units. Repeat it for several.  "
    "[default: what makes the sample 2, 5 and 10 times as large]",
)
@click.option(
    "--coverage",
    type=Fraction(),
    default=0.99,
    show_default=True,
    help="Estimate the sample size that reaches this coverage.",
)
@method_option
@population_option
@confidence_option
@plot_option
@output_options
@input_options
def estimate(
    inputs: Inputs,
    additional: tuple[int, ...],
    coverage: float,
    method: str | None,
    population_size: int | None,
    confidence_level: float,
    plot_file: Path | None,
    form: Form,
) -> None:
    """Say how complete a sample is, and what more of it would bring.

    Gives the share of further items that will be of kinds not yet seen, the kinds that far
    more sampling would find, their entropy, the new kinds in a larger sample, and the size that
    reaches a coverage.

    \b
    Examples:
      unseen estimate book.txt --as words
      unseen estimate sites.csv --samples rows --csv
      unseen estimate reads.hist --as profile --additional 5e7
      unseen estimate rows.csv --column key --population-size 1e6
      unseen estimate --example shakespeare --coverage 99.5%
    """
    samples = inputs.read()
    settings = report.Settings(method, population_size, confidence_level)
    with progress_bar("Estimating") as progress:
        summaries = report.summaries(
            samples,
            settings,
            additional=additional or None,
            coverage=coverage,
            progress=progress,
        )
    if form == "json":
        print_json({"samples": [summary.to_dict() for summary in summaries]})
    elif form == "csv":
        print_reading(samples)
        print_table(report.summary_table(summaries), form)
    else:
        print_text(report.describe(summaries))
    if plot_file:
        curves = settings.estimate("accumulation_curve", samples)
        plot.save(plot.accumulation(curves, words=Words.of(samples.values())), plot_file)
