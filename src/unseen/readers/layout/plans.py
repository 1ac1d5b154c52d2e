"""The three shapes that tables take. Each names columns of a `Grid` by their index."""

from dataclasses import dataclass, field

from unseen.readers.layout.vocabulary import FieldWords


@dataclass(frozen=True, kw_only=True)
class _Plan:
    #: Completes "Read as ...", if the table is of a known layout.
    title: str = ""
    words: FieldWords | None = None
    #: Whether some rows or columns may be totals, which in a program's output none are.
    may_have_totals: bool = True
    #: A pattern, in RE2's syntax, for the labels of rows that are no kinds.
    no_kinds: str = ""
    #: Further columns that say something of each sample: its group, or its number of units.
    details: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Records(_Plan):
    """Each row is one item, or `weight` items, of the kind in `labels` and the sample in `by`."""

    labels: list[int]
    weight: int | None = None
    by: list[int] = field(default_factory=list)
    #: What a row weighs whose weight is empty.
    empty_weight: int = 0
    #: The column that names the items, if one item may have several rows.
    item: int | None = None

    @property
    def counts(self) -> list[int]:
        """The column of weights, if there is one."""
        return [] if self.weight is None else [self.weight]


@dataclass(frozen=True)
class Matrix(_Plan):
    """The columns `counts` have a count for each kind and sample; `labels` name their rows."""

    labels: list[int]
    counts: list[int]
    #: "rows" or "columns".
    samples: str
    #: Whether a row stops after the last kind that it knows.
    is_ragged: bool = False


@dataclass(frozen=True)
class Histogram(_Plan):
    """Each row says how many kinds were seen so many `times`: in each of the columns `counts`."""

    times: int
    counts: list[int]
    by: list[int] = field(default_factory=list)

    @property
    def labels(self) -> list[int]:
        """The column that names the rows."""
        return [self.times]


Plan = Records | Matrix | Histogram
