"""`unseen compare`: the diversity of several samples or groups on equal terms."""

from pathlib import Path
from typing import Any

import click

from unseen import estimators, plot, report
from unseen.cli.estimating import (
    check_groups,
    confidence_option,
    contrast_options,
    curve_method_option,
    for_screen,
    orders_option,
    population_option,
    print_answer,
    print_notes,
    print_reading,
    sample_notes,
)
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.numbers import Amount, Fraction
from unseen.cli.output import Form, output_options, print_json, print_note, print_table
from unseen.cli.plotting import plot_option
from unseen.core import Table
from unseen.core.words import Words

_DETAILS = "method", "p_unadjusted", "first_replicates", "second_replicates"


@click.command()
@click.option(
    "--coverage",
    type=Fraction(),
    help="Compare at this coverage.  [default: the highest that the samples reach if doubled, or "
    "that each pair of groups has]",
)
@click.option("--size", type=Amount(), help="Compare at this many items or units instead.")
@orders_option(0, 1, 2)
@contrast_options
@curve_method_option
@population_option
@confidence_option
@plot_option
@output_options
@input_options
def compare(
    inputs: Inputs,
    orders: list[float],
    contrast: dict[str, Any],
    seed: int,
    method: str | None,
    population_size: int | None,
    plot_file: Path | None,
    form: Form,
    **terms: Any,
) -> None:
    """Compare the diversity of samples at equal coverage or size, and test whether groups differ.

    A larger sample shows more kinds, so raw counts mislead. Each file of raw items is a sample.
    With --group, each pair of groups gets a ratio of diversity, its interval and a p-value.

    \b
    Examples:
      unseen compare sites.csv --samples rows
      unseen compare plots.csv --group habitat --metadata about.csv --block year
      unseen compare austen.txt dickens.txt --as words --size 50000
      unseen compare --example spiders --coverage 0.9
    """
    if terms["coverage"] is not None and terms["size"] is not None:
        raise click.UsageError("Choose one of --coverage and --size.")
    samples = inputs.read(separate=True)
    words, grouped = Words.of(samples.values()), check_groups(samples, contrast)
    table: Table
    if not grouped:
        table = estimators.compare(
            samples, q=orders, method=method, population_size=population_size, **terms
        )
        notes = sample_notes(table, samples)
        answer = report.ranking(table, words)
    elif method or population_size is not None:
        raise click.UsageError(
            "Groups are compared by rarefying, so --method and --population-size do not apply."
        )
    else:
        table = estimators.contrast(samples, orders, rng=seed, **contrast, **terms)
        notes, level = list(table.notes), contrast.get("level", "pooled")
        answer = report.differences(table, level, terms["confidence_level"])
    print_reading(samples)
    if form == "json":
        print_json({"rows": list(table), "answer": " ".join(answer)})
        print_notes(notes, samples)
    elif form == "csv":
        print_table(table, form)
        print_notes(notes, samples)
        print_note("\n".join(answer))
    else:
        headings = {"size": words.effort, "value": words.distinct}
        print_table(for_screen(table, samples, _DETAILS, **headings), form)
        print_notes(notes, samples)
        print_answer(answer)
    if plot_file and grouped:
        plot.save(plot.contrast(table), plot_file)
    elif plot_file:
        plot.save(plot.panels(plot.comparison, report.by_order(table), words=words), plot_file)
