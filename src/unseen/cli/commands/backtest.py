"""`unseen backtest`: would the forecast have been right about this very sample?"""

from pathlib import Path

import click

from unseen import plot, simulation
from unseen.cli.estimating import confidence_option, print_results
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.numbers import Fraction
from unseen.cli.output import Form, output_options
from unseen.cli.plotting import plot_option
from unseen.cli.rereading import heads_of


@click.command()
@click.option(
    "--fraction", type=Fraction(), default=0.2, show_default=True, help="The part to fit on."
)
@click.option("--method", metavar="NAME", help="mixture, chao, good-toulmin or rational.")
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Picks the part."
)
@confidence_option
@plot_option
@output_options
@input_options
def backtest(
    inputs: Inputs,
    fraction: float,
    method: str | None,
    seed: int,
    confidence_level: float,
    plot_file: Path | None,
    form: Form,
) -> None:
    """Forecast the new kinds in a sample from a part of it, beside the truth.

    Text, logs and columns are forecast from their start, and other samples from a random part.

    \b
    Examples:
      unseen backtest book.txt --as words --plot check.png
      unseen backtest --example shakespeare --fraction 0.1 --method chao
    """
    samples = inputs.read()
    options = {"method": method, "confidence_level": confidence_level, "rng": seed}
    results = dict(simulation.backtest_each(samples, fraction, heads=heads_of(inputs), **options))
    print_results([simulation.backtest_table(results)], samples, form)
    if plot_file:
        plot.save(plot.backtest(results), plot_file)
