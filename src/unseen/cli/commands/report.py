"""`unseen report`: everything about the samples, on one page."""

from pathlib import Path
from typing import Any

import click

from unseen.cli.estimating import (
    check_groups,
    confidence_option,
    contrast_options,
    method_option,
    population_option,
)
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.numbers import Fraction
from unseen.cli.output import print_note, progress_bar
from unseen.cli.rereading import heads_of


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    required=True,
    help="The page to write, such as report.html.",
)
@click.option("--title", help="The page's heading.  [default: the file's name]")
@click.option(
    "--coverage",
    type=Fraction(),
    help="Estimate the sample size that reaches this coverage.  [default: 0.99, up to 100 samples]",
)
@method_option
@population_option
@contrast_options
@click.option(
    "--plot-each/--no-plot-each",
    default=None,
    help="Whether each sample gets plots of its own.  [default: up to 12 samples]",
)
@confidence_option
@input_options
def report(
    inputs: Inputs,
    output: Path,
    title: str | None,
    contrast: dict[str, Any],
    seed: int,
    **options: Any,
) -> None:
    """Write one offline page with the answers, plots and a back-test.

    It compares the samples, or tests whether groups differ, and has a methods paragraph. Figures
    and tables can be saved from it.

    \b
    Examples:
      unseen report book.txt --as words -o book.html
      unseen report sites.csv --samples rows -o sites.html --title "Spring survey"
      unseen report table.qza --metadata about.tsv --group site --block subject -o study.html
      unseen report --example spiders -o spiders.html
    """
    from unseen.report import write_page

    # A slip such as `-o *.csv` would otherwise put the page in the place of the data.
    if output.is_file() and output.suffix.lower() not in (".html", ".htm"):
        raise click.UsageError(f"{output} exists, and is not a page. Name a file ending in .html.")
    samples = inputs.read()
    check_groups(samples, contrast)
    title = title or _title(inputs)
    with progress_bar("Estimating") as progress:
        options |= {"title": title, "heads": heads_of(inputs), "rng": seed, "progress": progress}
        write_page(samples, output, **contrast, **options)
    print_note(f"Wrote {output}.")


def _title(inputs: Inputs) -> str | None:
    """Name the page after its one file or example. The samples of others name it themselves."""
    name, *others = [inputs.example] if inputs.example else inputs.files
    if others or not (inputs.example or Path(name).is_file()):
        return None
    group = inputs.options.get("group")
    return Path(name).name + (
        f" by {group if isinstance(group, str) else ' and '.join(group)}" if group else ""
    )
