"""The input options, which every command that reads samples shares."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from unseen import readers
from unseen.cli.output import print_note, progress_bar
from unseen.core import AmbiguousInputError
from unseen.readers import AXES, COUNTED, ORDERS, READS, TOKENS, Options

if TYPE_CHECKING:
    from unseen.core import Origin, Progress, Sample, Table

_Result = TypeVar("_Result")

# These say what is known of the samples, so they go with --example too.
_ABOUT_SAMPLES = ("filtered_below",)


@dataclass(frozen=True)
class Inputs:
    """The files that a command was given, and how to read them."""

    files: tuple[str, ...]
    example: str | None
    options: dict[str, Any]

    @property
    def can_be_reread(self) -> bool:
        """Whether no input is a pipe."""
        paths = map(Path, self.files)
        return "-" not in self.files and not any(p.is_fifo() or p.is_char_device() for p in paths)

    def read(
        self, *, labels: bool = False, separate: bool = False, head: int | None = None
    ) -> dict[str, Sample]:
        """Return the samples by name.

        Without `labels`, raw items give profiles, in bounded memory. `separate` makes each
        file of raw items a sample of its own, as ``--separate`` does. `head` stops after so
        many raw items.
        """
        if self.example:
            from unseen.datasets import load

            loaded = load(self.example)
            samples = dict(loaded) if isinstance(loaded, dict) else {self.example: loaded}
            if (least := self.options.get("filtered_below")) is not None:
                return {name: sample.filtered_below(least) for name, sample in samples.items()}
            return samples

        def read(progress: Progress | None) -> dict[str, Sample]:
            options: Any = self.options | {"head": head} | ({"separate": True} if separate else {})
            return readers.read_samples(self.files, labels=labels, progress=progress, **options)

        return self._asking(read)

    def stream_counts(self) -> Iterator[Table]:
        """Yield the table of labels and counts in parts, commonest first, in bounded memory.

        There is at least one part. Several samples add a first column, ``sample``. Notes on the
        reading go to standard error.
        """
        if self.example:
            yield from readers.count_tables(self.read(labels=True), _print_notes)
            return

        def start(progress: Progress | None) -> tuple[Table, Generator[Table, None, None]]:
            options = Options(progress=progress, **self.options)
            parts = readers.stream_counts(self.files, options, _print_notes)
            return next(parts), parts

        first, parts = self._asking(start)
        try:
            yield first
            yield from parts
        finally:
            parts.close()

    def _asking(self, read: Callable[[Progress | None], _Result]) -> _Result:
        """Read; and where several readings fit, let a user at a terminal pick one."""
        while True:
            try:
                with progress_bar("Reading") as progress:
                    return read(progress)
            except AmbiguousInputError as error:
                is_at_terminal = all(s and s.isatty() for s in (sys.stdin, sys.stderr))
                if not (is_at_terminal and self.can_be_reread):
                    raise
                print_note(str(error))
                numbers = click.IntRange(1, len(error.readings))
                reading = error.readings[click.prompt("Which one", type=numbers, err=True) - 1]
                given = self.options | {"separate": reading.get("separate")}
                added = {key: value for key, value in reading.items() if given.get(key) != value}
                print_note(f"Reading with {readers.spell_options(added)}")
                self.options.update(added)


def _print_notes(origin: Origin) -> None:
    for note in origin.notes:
        print_note(note)


def _units(_context: click.Context, _option: click.Parameter, text: str | None) -> int | str | None:
    return text if text in (None, "first") else click.IntRange(min=1)(text, _option)


def _where(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> Any:
    kept: dict[str, list[str]] = {}
    for text in texts:
        column, equals, value = text.partition("=")
        if not equals:
            raise click.BadParameter(f"{text!r} is not of the form COLUMN=VALUE.")
        kept.setdefault(column.strip(), []).append(value)
    return kept or None


def _words(_context: click.Context, _option: click.Parameter, text: str | None) -> Any:
    return text and [word.strip() for word in text.split(",")]


def _choice(values: tuple[str, ...]) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


_PARAMETERS = (
    click.argument("files", nargs=-1),
    click.option(
        "--as",
        "as_",
        type=_choice((*TOKENS, READS, *COUNTED)),
        help="What the input holds: raw items to count, or a table that is counted already.",
    ),
    click.option(
        "--column",
        metavar="NAME",
        multiple=True,
        help="Count the items in this column. Repeat it for an item of several columns.",
    ),
    click.option("--weight", metavar="NAME", help="The column with each row's count."),
    click.option(
        "--by",
        metavar="NAME",
        multiple=True,
        help="Make one sample for each value in this column, or of this tag of alignments. "
        "Repeat it for each combination of values.",
    ),
    click.option("--samples", type=_choice(AXES), help="Where a count matrix has its samples."),
    click.option(
        "--counts",
        metavar="FIRST:LAST",
        multiple=True,
        help="The columns of a matrix that hold counts. May be repeated.",
    ),
    click.option(
        "--ignore",
        metavar="NAME",
        multiple=True,
        help="Leave out a column or a row, or all from FIRST:LAST. May be repeated.",
    ),
    click.option(
        "--where",
        metavar="COLUMN=VALUE",
        multiple=True,
        callback=_where,
        help="Read only such rows. Repeat it for further columns, or further values of one.",
    ),
    click.option("--group", metavar="NAME", help="The column that groups samples as replicates."),
    click.option("--metadata", metavar="FILE", help="A table of the samples, with that column."),
    click.option(
        "--units",
        metavar="N",
        callback=_units,
        help="The number of sampling units behind incidence frequencies; "
        "'first' if it is the first entry, as in iNEXT.",
    ),
    click.option(
        "--filtered-below",
        metavar="K",
        type=int,
        help="Kinds seen fewer than K times were cut from each sample; estimate them. "
        "1 says that none were.",
    ),
    click.option(
        "--words",
        metavar="KINDS,ITEMS",
        callback=_words,
        help="What to call kinds and items, as in species,individuals.  [default: detected]",
    ),
    click.option("--ngram", metavar="N", type=int, help="Count runs of N tokens of a text."),
    click.option("--pattern", metavar="REGEX", help="Count the matches of this in a text."),
    click.option("--kmer", metavar="K", type=int, help="Count the k-mers of FASTA or FASTQ."),
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook, by name or number."),
    click.option(
        "--header/--no-header", default=None, help="Whether a table's first row names its columns."
    ),
    click.option(
        "--order",
        type=_choice(ORDERS),
        help="Whether position matters.  [default: judged from the items]",
    ),
    click.option("--separate", is_flag=True, help="Make each file of raw items its own sample."),
    click.option(
        "--keep-case", is_flag=True, help="Tell 'The' from 'the' in words, samples and species."
    ),
    click.option(
        "--delimiter",
        metavar="CHAR",
        help="What parts the fields; or tab, space or none.  [default: detected]",
    ),
    click.option("--encoding", metavar="NAME", help="The text's encoding.  [default: detected]"),
    click.option(
        "--memory-limit",
        metavar="SIZE",
        help="Spill to disk past this, as in 500MB.  [default: half of what is available]",
    ),
    click.option("--example", metavar="NAME", help="Use a published sample in place of files."),
)


def input_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add FILES and the input options to a command, which receives them as `inputs`."""

    @functools.wraps(command)
    def with_inputs(*, files: tuple[str, ...], example: str | None, **given: Any) -> None:
        options = {f.name: given.pop(f.name) for f in fields(Options) if f.name in given}
        options = {name: None if value == () else value for name, value in options.items()}
        if example and (files or any(options[name] for name in options.keys() - _ABOUT_SAMPLES)):
            raise click.UsageError("--example takes the place of files and their options.")
        if not (files or example) and sys.stdin and sys.stdin.isatty():
            raise click.UsageError("Name a file, or pipe data in.")
        if conflict := Options(**options).conflict():
            raise click.UsageError(conflict)
        command(inputs=Inputs(files or ("-",), example, options), **given)

    for parameter in reversed(_PARAMETERS):
        with_inputs = parameter(with_inputs)
    return with_inputs
