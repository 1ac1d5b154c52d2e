"""What reading one input gives: samples by name, or their labels and counts in parts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from unseen.core import Incidence, InputError, Origin, Recording, Sample, Table
from unseen.readers.layout.vocabulary import plain
from unseen.readers.options import Options

#: Parts of each sample's table of labels and counts, commonest first, with the sample's name.
Ranked = Iterator[tuple[str, Table]]


@dataclass
class Counted:
    """A counted input. Only one of `samples` and `ranked` may be called, and only once."""

    names: list[str]
    origin: Origin
    samples: Callable[[], list[Sample]]
    #: For counts that need not fit in memory.
    ranked: Callable[[], Ranked] | None = None
    #: What the table says of each sample in its other columns.
    details: list[dict[str, str]] = field(default_factory=list)
    #: Columns that `unseen count` adds to each row: the number of units or of reads.
    extent: dict[str, int] = field(default_factory=dict)


def with_extent(sample: Any, details: dict[str, str], options: Options) -> Sample:
    """Make a sample one of incidence if its units are known, and record its number of reads."""
    cells = () if options.group else details.items()
    stated = {plain(name): int(text) for name, text in cells if text.isdecimal()}
    if "reads" in stated:
        sample = sample.with_recording(Recording(reads=stated["reads"]))
    units = options.units or stated.get("units")
    if units == "first":
        if not getattr(sample, "labels", None):
            raise InputError("--units first: a sample does not start with its number of units.")
        units = sample.counts[0]
        sample = sample.adopt(sample.labels[1:], sample.counts[1:], origin=sample.origin)
    if units is None and options.pools_units:
        raise missing_units()
    if units is None:
        return sample
    return Incidence(sample, int(units), origin=in_units(sample.origin, int(units)))


def in_units(origin: Origin, units: int) -> Origin:
    """Add to a reading that it is one of incidence."""
    return replace(origin, reading=f"incidence in {units:,} units, from {origin.reading}")


def missing_units() -> InputError:
    """Word the error for incidence frequencies that lack their number of units."""
    return InputError(
        "Incidence frequencies need the number of sampling units. Add --units N; or "
        "--units first, if it is the first entry of a list, as in iNEXT; or, in a long table, "
        "--by with the column that names the units."
    )
