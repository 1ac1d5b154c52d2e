"""`unseen overlap`: how much samples have in common."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from unseen import estimators, plot, report
from unseen.cli.estimating import (
    confidence_option,
    for_screen,
    print_answer,
    print_notes,
    print_reading,
)
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.output import Form, output_options, print_table
from unseen.cli.plotting import plot_option
from unseen.core import InputError
from unseen.core.words import Words

_TITLES = {
    "similarity": "Similarity ({index})",
    "shared": "Shared {words.kinds}",
    "unshared": "Share of the row that the column lacks",
}


@click.command()
@click.option(
    "--index",
    metavar="NAME",
    default="morisita",
    show_default=True,
    help="The similarity index. morisita, horn, chao-jaccard and chao-sorensen allow for unseen "
    "kinds; jaccard, sorensen, bray-curtis and morisita-horn do not.",
)
@click.option(
    "--measure",
    type=click.Choice(list(_TITLES), case_sensitive=False),
    help="Give one measure only.  [default: all three; similarity for --matrix and --plot]",
)
@click.option("--matrix", is_flag=True, help="Print a square matrix, and not a row for each pair.")
@confidence_option
@plot_option
@output_options
@input_options
def overlap(
    inputs: Inputs,
    index: str,
    measure: str | None,
    matrix: bool,
    confidence_level: float,
    plot_file: Path | None,
    form: Form,
) -> None:
    """Say how alike each pair of samples is, allowing for the kinds that they missed.

    Gives their similarity from 0 to 1, the kinds that they share, and the share of each one's
    items that the other lacks ("unshared": for texts, the out-of-vocabulary rate). Each file of
    raw items is a sample.

    \b
    Examples:
      unseen overlap sites.csv --samples rows --index chao-jaccard --matrix --csv
      unseen overlap test.txt train.txt --as words
    """
    samples = inputs.read(labels=True, separate=True)
    if len(samples) < 2:
        raise InputError(
            "Overlap needs two samples or more, and this input has one. "
            "Name several files, or a table of several."
        )
    words, chosen = Words.of(samples.values()), measure or "similarity"
    measures: dict[str, Any] = {
        "similarity": partial(estimators.similarity, index=index),
        "shared": estimators.shared_species,
        "unshared": estimators.unshared_mass,
    }
    wanted = [chosen] if measure or matrix else measures
    found = {name: measures[name](samples, confidence_level=confidence_level) for name in wanted}
    table = report.overlap_table(*found.values()) if len(found) > 1 else found[chosen]
    print_reading(samples)
    if matrix:
        print_table(found[chosen].to_matrix(), form)
    elif form == "text":
        limits = [name for name in table.columns if name.endswith(("shared_low", "shared_high"))]
        print_table(for_screen(table, samples, limits), form)
    else:
        print_table(table, form)
    print_notes(table.notes, samples)
    if form == "text" and len(found) > 1:
        print_answer(report.likeness(table, words))
    if plot_file:
        title = _TITLES[chosen].format(index=index, words=words)
        plot.save(plot.overlap(found[chosen], title=title), plot_file)
