"""The columns of the table of many samples, which the screen and the page share."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from unseen.core import Estimate, Table
from unseen.core.words import Words
from unseen.report import wording
from unseen.report.estimates import Estimates, is_known


def counts(found: Sequence[Estimates]) -> dict[str, list[Any]]:
    """Return by heading what was counted in each sample."""
    words = wording.words_of(found)
    return Table.from_rows(_counts(one, words) for one in found).columns


def _counts(one: Estimates, words: Words) -> dict[str, Any]:
    effort = (
        {"units": one.units} if one.units else {"replicates": one.replicates, "reads": one.reads}
    )
    row: dict[str, Any] = {heading: number for heading, number in effort.items() if number}
    row |= {} if one.units else {words.items: one.n}
    row |= {"distinct" if words.kinds == words.items else words.kinds: one.distinct}
    return row | ({"duplicates": one.duplicates} if words.have_duplicates else {})


def estimates(found: Sequence[Estimates], forecasts: int | None = None) -> dict[str, list[Any]]:
    """Return by heading the estimate of each sample, or None. No column is blank."""
    words = wording.words_of(found)
    rows = (_estimates(one, words, forecasts).items() for one in found)
    return Table.from_rows(
        {key: part for key, part in row if is_known(part)} for row in rows
    ).columns


def _estimates(one: Estimates, words: Words, forecasts: int | None) -> dict[str, Estimate | None]:
    row: dict[str, Estimate | None]
    if one.is_filtered:
        row = {f"q = {q}": hill for q, hill in (one.at_equal_size or one.diversity).items()}
    elif words.prefer_coverage:
        row = {"coverage": one.coverage, "richness": one.richness, "q = 1": one.diversity.get(1)}
    else:
        row = {"missing": one.missing_mass, "richness": one.richness, "entropy (bits)": one.entropy}
    row["new in 1 more"] = one.new_in_next_unit
    for more, new in islice(one.new_species.items(), forecasts):
        reach = one.reach(more).replace("_", " ")
        row[f"new {reach}"] = new
        row[f"twice {reach}"] = one.new_seen_twice.get(more) if one.reads else None
    target = f"size for {100 * one.target_coverage:.12g}%"
    return row if one.is_filtered else row | {target: one.sample_size}


def legend(found: Sequence[Estimates]) -> Iterator[str]:
    """Explain the headings."""
    words = wording.words_of(found)
    if size := next((one.equal_size for one in found if one.equal_size), None):
        yield (
            f"At {size:,.0f} {words.effort} each, q = 0 counts {words.distinct}; q = 1 and 2 are "
            "Shannon and Simpson diversity, which depend less on the filter."
        )
    elif any(one.is_filtered for one in found):
        yield f"q = 1 and 2: Shannon and Simpson diversity, in effective {words.kinds}."
    if whole := next((one for one in found if is_known(one.richness)), None):
        yield f"richness: {wording.richness_name(whole)}."
        if words.prefer_coverage:
            yield f"q = 1: Shannon diversity, in effective {words.kinds}."
        if whole.sample_size:
            yield "size for: the total size that reaches this coverage."
    if one := next((one for one in found if any(map(is_known, one.new_species.values()))), None):
        more = (
            f"one more {one.unit_name}, or a larger sample,"
            if one.new_in_next_unit
            else "more sampling"
        )
        yield f"new: {words.kinds} that {more} would add."
        if one.reads:
            yield "twice: those that it would bring to two sightings."
