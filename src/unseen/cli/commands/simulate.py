"""`unseen simulate`: how far each method errs where the truth is known."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from unseen import plot, sampling, simulation
from unseen.cli.estimating import confidence_option
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.numbers import Amount
from unseen.cli.output import (
    Form,
    output_options,
    print_note,
    print_table,
    print_text,
    progress_bar,
)
from unseen.cli.plotting import plot_option

_OWN_SAMPLE_NOTE = (
    "The sample's own shares stand in for the population, which therefore lacks the kinds that "
    "the sample missed. Results are realistic only for sizes well below the sample's."
)


def _population_or_input(command: Callable[..., None]) -> Callable[..., None]:
    """Let ``--population`` take the place of FILES, and refuse options that would do nothing."""

    @functools.wraps(command)
    def checked(*, files: tuple[str, ...], **options: Any) -> None:
        if bool(options["names"]) == bool(files or options["example"]):
            raise click.UsageError("Give either --population NAME, or a file (- for a pipe).")
        source = click.get_current_context().get_parameter_source("horizons")
        is_forecast = options["target"].replace("_", "-") == "new-species"
        if source is not click.core.ParameterSource.DEFAULT and not is_forecast:
            raise click.UsageError("--horizon is for forecasts. Add --target new-species.")
        command(files=("-",) if options["names"] else files, **options)

    return checked


@click.command()
@click.option(
    "-p",
    "--population",
    "names",
    metavar="NAME",
    multiple=True,
    help="uniform, steps, zipf, zipf-mandelbrot, geometric, log-normal or dirichlet, with any "
    "parameters after a colon, as in zipf:1.2. Repeat it for several.",
)
@click.option("--kinds", type=Amount(), default=1000, show_default=True, help="Kinds in each.")
@click.option(
    "-n",
    "--size",
    "sizes",
    type=Amount(),
    multiple=True,
    help="Items in each simulated sample. Repeat it for several.  "
    "[default: 0.3, 1 and 3 times the kinds; 3%, 10% and 30% of a file]",
)
@click.option(
    "--target",
    metavar="NAME",
    default="missing-mass",
    show_default=True,
    help="What to estimate: missing-mass, new-species, richness, entropy or probabilities.",
)
@click.option(
    "--method", "methods", metavar="NAME", multiple=True, help="Repeat it.  [default: all]"
)
@click.option(
    "--horizon",
    "horizons",
    type=float,
    metavar="TIMES",
    multiple=True,
    default=[2],
    show_default=True,
    help="For new-species: how many times as large the sample becomes. Repeat it for several.",
)
@click.option("--trials", type=Amount(), default=200, show_default=True, help="For each size.")
@click.option("--poisson", is_flag=True, help="Draw Poisson sizes, with these means.")
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Any number."
)
@click.option(
    "--workers", type=click.IntRange(min=1), help="Processes.  [default: all cores, if it is long]"
)
@confidence_option
@plot_option
@output_options
@_population_or_input
@input_options
def simulate(
    inputs: Inputs,
    names: tuple[str, ...],
    kinds: int,
    sizes: tuple[int, ...],
    target: str,
    methods: tuple[str, ...],
    horizons: tuple[float, ...],
    seed: int,
    plot_file: Path | None,
    form: Form,
    **options: Any,
) -> None:
    """Compare methods on samples from a known population, or from your file.

    \b
    Examples:
      unseen simulate --population zipf --kinds 10000 -n 1000 -n 100000
      unseen simulate -p log-normal:2 --target richness --plot errors.png
      unseen simulate --example alice --target new-species --horizon 5 --csv
    """
    populations: Any
    if names:
        limit = inputs.options.get("memory_limit")
        populations = [
            sampling.named_population(name, kinds, rng=seed, memory_limit=limit) for name in names
        ]
        scale = 10 * kinds
    else:
        from unseen.report import reading_notes

        samples = inputs.read()
        empty = [f"{name} is empty, and is left out." for name, s in samples.items() if not s.n]
        for note in *reading_notes(s.origin for s in samples.values()), *empty, _OWN_SAMPLE_NOTE:
            print_note(note)
        populations = {name: sample for name, sample in samples.items() if sample.n}
        scale = min((sample.n for sample in populations.values()), default=0)
    usual_sizes = sorted({max(1, scale * percent // 100) for percent in (3, 10, 30)})
    with progress_bar("Simulating") as progress:
        result = simulation.risk(
            target,
            methods or None,
            populations,
            sizes or usual_sizes,
            horizon=horizons,
            rng=seed,
            progress=progress,
            **options,
        )
    if form == "text":
        print_text(result.describe())
    else:
        print_table(result, form)
    if plot_file:
        plot.save(plot.risk(result), plot_file)
