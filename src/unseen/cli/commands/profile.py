"""`unseen profile`."""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from unseen import plot, readers
from unseen.cli.inputs import Inputs, input_options
from unseen.cli.output import Form, output_options, print_csv, print_json, print_note, print_parts
from unseen.cli.plotting import plot_option
from unseen.core import InputError, Table

if TYPE_CHECKING:
    from unseen.core import Sample

# The profiles of very many samples are printed in parts, which keeps memory low.
_PART_ROWS = 1 << 14


@click.command()
@input_options
@click.option(
    "--histo", is_flag=True, help="Print bare pairs of numbers, as jellyfish does, for GenomeScope."
)
@plot_option
@output_options
def profile(inputs: Inputs, histo: bool, plot_file: Path | None, form: Form) -> None:
    """Show how many kinds were seen once, twice, and so on.

    The profile is tiny, holds no labels, and is all that the estimators need but the order.
    To a file or a pipe it is written as CSV, which every other command reads as it is.

    \b
    Examples:
      unseen profile book.txt --as words --plot profile.png
      unseen profile queries.log --as lines --memory-limit 500MB > profile.csv
    """
    if histo and form != "text":
        raise click.UsageError("Choose one of --histo, --json and --csv.")
    samples = inputs.read()
    for note in dict.fromkeys(note for s in samples.values() for note in s.origin.notes):
        print_note(note)
    if plot_file:
        plot.save(plot.profile(samples), plot_file)
    if form == "json":
        print_json({"samples": [_as_json(name, sample) for name, sample in samples.items()]})
        return
    if histo:
        _print_histogram(samples)
        return
    extents = dict.fromkeys(key for sample in samples.values() for key in readers.extent_of(sample))
    rows = (
        ({"sample": name} if len(samples) > 1 else {})
        | {"times": times, "kinds": kinds}
        | (extents | readers.extent_of(sample))
        for name, sample in samples.items()
        # An empty sample keeps a row.
        for times, kinds in (sample.profile or {0: 0}).items()
    )
    parts = iter(lambda: list(islice(rows, _PART_ROWS)), [])
    print_parts(map(Table.from_rows, parts), form, "profile")


def _as_json(name: str, sample: Sample) -> dict[str, Any]:
    totals = {"name": name, "n": sample.n, "distinct": sample.distinct, **readers.extent_of(sample)}
    return totals | {"singletons": sample.profile[1], "profile": sample.profile.to_dict()}


def _print_histogram(samples: dict[str, Sample]) -> None:
    if len(samples) > 1:
        raise InputError(f"--histo has no room for names, but there are {len(samples):,} samples.")
    (sample,) = samples.values()
    print_csv("".join(f"{times} {kinds}\n" for times, kinds in sample.profile.items()))
