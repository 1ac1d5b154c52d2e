"""What the commands that estimate share: their options, and a table with notes."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, get_args

import click

from unseen import estimators, report
from unseen.cli.numbers import Amount, Fraction
from unseen.cli.output import Form, print_note, print_table, print_text
from unseen.core import InputError, Table, distinct_names
from unseen.core.table import is_missing
from unseen.core.words import Words
from unseen.estimators.between.choices import Adjustment, Equal, Level

if TYPE_CHECKING:
    from unseen.core import Sample

_NOT_ON_SCREEN = "notes", "by", "design"
_ENDINGS = "", "_low", "_high"

confidence_option = click.option(
    "--confidence-level",
    type=Fraction(),
    default=0.95,
    show_default=True,
    help="How often an interval should hold the truth.",
)
curve_method_option = click.option(
    "--method", metavar="NAME", help="mixture, or chao for iNEXT's formulas."
)
method_option = click.option(
    "--method",
    metavar="NAME",
    help="chao1, or chao2 for incidence, gives iNEXT's figures throughout. Others give only "
    "the figures that they can, such as ace, jack1 and jack2 for richness, or preseq for "
    "forecasts.",
)
population_option = click.option(
    "--population-size",
    type=Amount(),
    metavar="N",
    help="The items or units of the whole population, if the sample was drawn from it without "
    "replacement, as a table's rows or a plot's quadrats are.",
)
_CONTRAST_OPTIONS = (
    click.option(
        "--level",
        type=click.Choice(get_args(Level), case_sensitive=False),
        help="With --group: compare each group's replicates taken together (gamma diversity), or "
        "its typical replicate (alpha).  [default: pooled]",
    ),
    click.option(
        "--block",
        metavar="COLUMN",
        help="With --group: the column that says what was measured repeatedly, such as a subject.",
    ),
    click.option(
        "--equal",
        type=click.Choice(get_args(Equal), case_sensitive=False),
        help="With --group: what to make equal.  [default: coverage, or effort if filtered]",
    ),
    click.option(
        "--adjust",
        type=click.Choice(get_args(Adjustment), case_sensitive=False),
        help="With --group: how p-values allow for the number of pairs.  [default: holm]",
    ),
    click.option(
        "--seed",
        type=click.IntRange(min=0),
        default=0,
        show_default=True,
        help="Seeds all random choices.",
    ),
)


def contrast_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options of a contrast of groups. The command gets those given as `contrast`."""

    @functools.wraps(command)
    def with_contrast(**options: Any) -> None:
        given = {name: options.pop(name) for name in ("level", "block", "equal", "adjust")}
        command(contrast={name: value for name, value in given.items() if value}, **options)

    for option in reversed(_CONTRAST_OPTIONS):
        with_contrast = option(with_contrast)
    return with_contrast


def check_groups(samples: Mapping[str, Sample], contrast: Mapping[str, Any]) -> bool:
    """Return whether these are groups to contrast. Refuse a contrast's options if they are not."""
    if contrast and not report.are_groups(samples):
        raise click.UsageError(
            f"--{next(iter(contrast))} needs two or more groups. Name their column with --group."
        )
    return report.are_groups(samples)


def orders_option(*default: int) -> Any:
    """Return the option that picks Hill numbers; the command receives them as `orders`."""
    return click.option(
        "-q",
        "--q",
        "orders",
        type=click.FloatRange(min=0),
        metavar="Q",
        multiple=True,
        default=default,
        callback=lambda _context, _option, orders: [
            int(q) if q.is_integer() else q for q in dict.fromkeys(orders)
        ],
        help="The order of diversity, from 0 up. 0 counts kinds; 1 and 2 are Shannon and Simpson "
        f"diversity. Repeat it for several.  [default: {', '.join(map(str, default))}]",
    )


def print_results(
    tables: list[Table], samples: Mapping[str, Sample], form: Form, **headings: str
) -> None:
    """Print tables of samples as one. How they were read, and the notes, go to standard error."""
    table = estimators.stacked([part.columns for part in tables])
    notes = sample_notes(table, samples)
    if list(table.columns) == ["sample", "notes"]:
        raise InputError("\n".join(notes))
    print_reading(samples)
    if form == "text":
        hidden = ["sample"] if len(samples) == 1 else []
        table = for_screen(table, samples, hidden, **headings)
    print_table(table, form)
    print_notes(notes, samples)


def print_reading(samples: Mapping[str, Sample]) -> None:
    """Say on standard error how the samples were read."""
    for sentence in report.reading_notes(sample.origin for sample in samples.values()):
        print_note(sentence)


def sample_notes(table: Table, samples: Mapping[str, Sample]) -> list[str]:
    """Return each note of a table once, after the samples that it is about."""
    notes = zip(table["sample"], table["notes"], strict=True)
    return report.gathered(notes, Words.of(samples.values()))


def print_notes(notes: Iterable[str], samples: Mapping[str, Sample]) -> None:
    """Print notes on standard error, in the words of these samples."""
    for note in Words.of(samples.values()).translate_all(notes):
        print_note(note)


def print_answer(sentences: Iterable[str]) -> None:
    """End a table with what it comes to."""
    print_text("".join(f"\n{report.wrapped(sentence)}" for sentence in sentences))


def for_screen(
    table: Table, samples: Mapping[str, Sample], hidden: Collection[str] = (), **headings: str
) -> Table:
    """Return a table without these columns or blank ones, and with other `headings` for some."""
    headings["sample"] = "group" if report.are_groups(samples) else "sample"
    blank = [name for name, cells in table.columns.items() if all(map(is_missing, cells))]
    # The limits of a blank column say only that anything is possible.
    hidden = [*hidden, *_NOT_ON_SCREEN, *(name + end for name in blank for end in _ENDINGS)]
    shown = {name: cells for name, cells in table.columns.items() if name not in hidden}
    names = distinct_names(headings.get(name, name) for name in shown)
    return Table(dict(zip(names, shown.values(), strict=True)))
