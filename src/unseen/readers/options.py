"""What the user has said about how to read an input, and the doubt that asks for more."""

from __future__ import annotations

import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from unseen.core import InputError

if TYPE_CHECKING:
    from unseen.core import Progress

#: Raw items, which we count.
TOKENS = ("words", "fields", "lines", "chars", "bytes")
#: The same for sequencing files.
READS = "reads"
#: What has been counted already.
COUNTED = ("counts", "profile", "incidence")
AXES = ("rows", "columns")
ORDERS = ("sequence", "random")

#: One name, or several.
Names = str | Sequence[str]
#: Some keywords of `read_samples`.
Reading = dict[str, Any]

_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " ", "none": "\x1f"}


class Doubt(Exception):  # noqa: N818 - it is no error yet
    """A step cannot go on without being told more. It gives the options that would tell it."""

    def __init__(self, reason: str, readings: Iterable[Reading]) -> None:
        super().__init__(reason)
        self.readings = list(readings)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `read_samples`, which describes them. None leaves the choice to us."""

    as_: str | None = None
    column: Names | None = None
    weight: str | None = None
    by: Names | None = None
    samples: str | None = None
    counts: Names | None = None
    ignore: Names | None = None
    where: Mapping[str, Any] | None = None
    group: str | None = None
    metadata: Any = None
    units: int | str | None = None
    filtered_below: int | None = None
    words: Sequence[str] | None = None
    order: str | None = None
    ngram: int | None = None
    pattern: str | None = None
    kmer: int | None = None
    sheet: str | int | None = None
    header: bool | None = None
    delimiter: str | None = None
    encoding: str | None = None
    separate: bool = False
    keep_case: bool = False
    memory_limit: int | str | None = None
    labels: bool = True
    head: int | None = None
    progress: Progress | None = None

    @property
    def columns(self) -> list[str]:
        """The columns that together hold an item."""
        return as_names(self.column)

    @property
    def named_columns(self) -> list[str]:
        """The names that must be in the table's header."""
        group = self.group if self.metadata is None else None
        given = (self.column, self.weight, self.by, [*(self.where or ())], group)
        return [name for names in given for name in as_names(names)]

    @property
    def separator(self) -> str | None:
        """The character that `delimiter` stands for."""
        return self.delimiter and _DELIMITERS.get(self.delimiter.lower(), self.delimiter)

    @property
    def tokens(self) -> str | None:
        """What to cut raw text into; None if the input is no raw text."""
        if self.as_ is None and (self.ngram is not None or self.pattern is not None):
            return "words"
        return self.as_ if self.as_ in TOKENS else None

    @property
    def counts_reads(self) -> bool:
        """Whether the user has said that the input is a sequencing file."""
        return self.as_ == READS or self.kmer is not None

    @property
    def counts_rows(self) -> bool:
        """Whether each row is a record of the item in `columns`."""
        return bool(self.columns) and not (self.samples or self.counts) and self.as_ != "profile"

    @property
    def says_counted(self) -> bool:
        """Whether the user has said, one way or another, that a table is counted already."""
        return bool(self.as_ or self.samples or self.counts or self.units)

    @property
    def reads_presence(self) -> bool:
        """Whether a table's samples are sampling units, in which a kind is found or not."""
        return self.as_ == "incidence" and self.units is None

    @property
    def pools_units(self) -> bool:
        """Whether all those units make one sample of incidence, as against one for each group."""
        return self.reads_presence and self.group is None

    def conflict(self) -> str | None:
        """Say what is wrong, if some options do not go together."""
        is_raw = self.tokens or self.counts_reads
        for_tables = (self.column, self.weight, self.samples, self.counts, self.ignore, self.where)
        for_files = (self.units, self.sheet, self.header, self.delimiter)
        clashes = {
            "Raw text and reads have no columns, so options for tables do not apply. Drop them.": (
                is_raw and (any(for_tables) or any(option is not None for option in for_files))
            ),
            "--ngram and --pattern are for raw text, and --kmer is for reads. Drop one option.": (
                ((self.ngram is not None or self.pattern is not None) and not self.tokens)
                or (self.kmer is not None and (self.tokens or self.as_ not in (None, READS)))
            ),
            "--weight and --by need --column, to say which column holds the items.": (
                (self.weight and not self.columns) or (self.by and self.tokens)
            ),
            "--samples and --counts are for a matrix; --weight and --by for a long table.": (
                (self.samples or self.counts) and (self.weight or self.by)
            ),
            "--units is for incidence. Use it with --as incidence.": (
                self.units is not None and self.as_ == "counts"
            ),
            "--metadata needs --group, to say which of its columns names the groups.": (
                self.metadata is not None and self.group is None
            ),
            "A group is made of samples with labelled counts, not of profiles or frequencies.": (
                self.group is not None and (self.as_ == "profile" or self.units is not None)
            ),
            "Only raw items have an order: use --as words or lines, or --column and no --weight.": (
                (self.order == "sequence" or self.head is not None)
                and not self.tokens
                and (not self.counts_rows or self.weight or self.as_ == "incidence")
            ),
        }
        return next((message for message, holds in clashes.items() if holds), None)

    def check(self) -> None:
        """Refuse unknown values, and options that do not go together."""
        from unseen.core import choose, memory_budget, whole_number

        choices = {"as_": (*TOKENS, READS, *COUNTED), "samples": AXES, "order": ORDERS}
        for name, known in choices.items():
            if getattr(self, name) is not None:
                choose(dict.fromkeys(known), getattr(self, name), f"value for {name}:")
        if self.units not in (None, "first"):
            whole_number(self.units, "units", least=1)
        if self.head is not None:
            whole_number(self.head, "head", least=1)
        if self.memory_limit is not None:
            memory_budget(self.memory_limit)
        if problem := self._malformed() or self.conflict():
            raise InputError(problem)

    def _malformed(self) -> str | None:
        if self.where is not None and not isinstance(self.where, Mapping):
            return 'where must map columns to values, as in {"rank": "S"}.'
        if self.words is not None and (len(words := as_names(self.words)) != 2 or not all(words)):
            return "--words takes two plurals, for the kinds and their items: species,individuals."
        mark = self.separator if isinstance(self.delimiter, str) else ""
        if self.delimiter is not None and not _is_delimiter(mark or ""):
            return "--delimiter takes one ASCII character such as ';', or tab, space or none."
        return None


def as_names(given: Any) -> list[str]:
    """Return one name, several or none as a list."""
    if given is None:
        return []
    is_one = isinstance(given, str | bytes) or not hasattr(given, "__iter__")
    return [*map(str, [given] if is_one else given)]


def spell_options(options: Mapping[str, Any]) -> str:
    """Write keywords of `read_samples` as they are typed in a shell.

    >>> spell_options({"column": ["a b", "c"], "header": False, "where": {"rank": "S"}})
    "--column 'a b' --column c --no-header --where rank=S"
    """
    words = []
    for name, given in options.items():
        flag = name.rstrip("_").replace("_", "-")
        if isinstance(given, bool):
            words.append(f"--{'' if given else 'no-'}{flag}")
            continue
        if isinstance(given, Mapping):
            given = [f"{key}={value}" for key in given for value in as_names(given[key])]
        words += [word for value in as_names(given) for word in (f"--{flag}", value)]
    return shlex.join(words)


def _is_delimiter(mark: str) -> bool:
    return len(mark) == 1 and mark.isascii() and mark not in '"\r\n\0'
