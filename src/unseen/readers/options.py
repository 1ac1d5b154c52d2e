"""What the user has said about how to read an input."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from unseen.core import InputError

if TYPE_CHECKING:
    from unseen.core import Progress

#: Raw items, which we count.
TOKENS = ("words", "lines", "chars", "bytes")
#: What has been counted already.
COUNTED = ("counts", "profile", "incidence")
AXES = ("rows", "columns")
ORDERS = ("sequence", "random")


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `read_samples`, which describes them. None leaves the choice to us."""

    as_: str | None = None
    column: str | Sequence[str] | None = None
    weight: str | None = None
    by: str | None = None
    samples: str | None = None
    units: int | str | None = None
    sheet: str | int | None = None
    header: bool | None = None
    order: str | None = None
    separate: bool = False
    keep_case: bool = False
    encoding: str | None = None
    memory_limit: int | str | None = None
    labels: bool = True
    head: int | None = None
    progress: Progress | None = None

    @property
    def columns(self) -> list[str]:
        """The columns that together hold an item."""
        if self.column is None:
            return []
        return list(self.column) if isinstance(self.column, list | tuple) else [str(self.column)]

    @property
    def counts_rows(self) -> bool:
        """Whether each row is a record of the item in `columns`."""
        return bool(self.columns) and self.samples is None and self.as_ != "profile"

    @property
    def says_counted(self) -> bool:
        """Whether the user has said, one way or another, that a table is counted already."""
        return bool(self.as_ or self.samples or self.units)

    @property
    def groups_are_units(self) -> bool:
        """Whether the samples of a table are the sampling units of one sample of incidence."""
        return self.as_ == "incidence" and self.units is None

    def conflict(self) -> str | None:
        """Say what is wrong, if some options do not go together."""
        tokens = self.as_ in TOKENS
        for_tables = (self.weight, self.by, self.samples, self.units, self.sheet, self.header)
        clashes = {
            f"--as {self.as_} counts raw text, so options for tables do not apply. Drop one.": (
                tokens and (self.columns or any(option is not None for option in for_tables))
            ),
            "--weight and --by need --column, to say which column holds the items.": (
                (self.weight or self.by) and not self.columns
            ),
            "--samples is for a matrix; --weight and --by are for a long table. Drop one.": (
                self.samples and (self.weight or self.by)
            ),
            "--units is for incidence. Use it with --as incidence.": (
                self.units is not None and self.as_ == "counts"
            ),
            "Only raw items have an order: use --as words or lines, or --column and no --weight.": (
                (self.order == "sequence" or self.head is not None)
                and not tokens
                and (not self.counts_rows or self.weight or self.as_ == "incidence")
            ),
        }
        return next((message for message, holds in clashes.items() if holds), None)

    def check(self) -> None:
        """Refuse unknown values, and options that do not go together."""
        from unseen.core import choose, memory_budget, whole_number

        choices = {"as_": TOKENS + COUNTED, "samples": AXES, "order": ORDERS}
        for name, known in choices.items():
            if getattr(self, name) is not None:
                choose(dict.fromkeys(known), getattr(self, name), f"value for {name}:")
        if self.units not in (None, "first"):
            whole_number(self.units, "units", least=1)
        if self.head is not None:
            whole_number(self.head, "head", least=1)
        if self.memory_limit is not None:
            memory_budget(self.memory_limit)
        if conflict := self.conflict():
            raise InputError(conflict)
