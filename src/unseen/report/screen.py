"""What `unseen estimate` prints: one sample in sentences, or many in a table."""

import textwrap
from collections.abc import Iterator, Sequence

from unseen.core import Table, printable
from unseen.report import overview, wording
from unseen.report.estimates import Estimates

_WIDTH = 96
_NOTES_SHOWN = 12


def describe(found: Sequence[Estimates]) -> str:
    """Describe one sample in sentences, or many in a table."""
    lines = _one(found[0]) if len(found) == 1 else _many(found)
    return "\n".join(lines).rstrip()


def as_html(one: Estimates) -> str:
    """Return the figures and notes of one sample, for a notebook."""
    if one.reason:
        return Table({"note": [one.reason]}).to_html()
    columns = zip(*wording.figure_rows(one), strict=True)
    figures = Table({name: cells for name, *cells in columns})
    return figures.to_html() + (Table({"notes": one.notes}).to_html() if one.notes else "")


def wrapped(sentence: str) -> str:
    """Break a sentence into lines that fit a terminal."""
    return textwrap.fill(sentence, _WIDTH, break_long_words=False, break_on_hyphens=False)


def _one(one: Estimates) -> Iterator[str]:
    yield f"{printable(str(one.name))}: {wording.opening(one)}"
    yield from map(wrapped, wording.reading_notes([one.origin]))
    yield ""
    if one.missing_mass:
        yield from (wrapped(wording.headline(one)), "")
        rows = wording.figure_rows(one)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for label, value, interval in rows:
            yield f"  {label:<{widths[0]}}  {value:>{widths[1]}}   {interval}".rstrip()
        yield ""
    yield from _notes([one])


def _many(found: Sequence[Estimates]) -> Iterator[str]:
    yield from map(wrapped, wording.reading_notes(one.origin for one in found))
    yield from ("", wrapped(wording.headline_of_several(found)), "")
    columns = overview.estimates(found).items()
    values = {heading: [part and part.value for part in column] for heading, column in columns}
    names = {wording.whose(found): [str(one.name) for one in found]}
    yield Table(names | overview.counts(found) | values).to_text()
    yield from (
        "",
        wrapped(" ".join([*overview.legend(found), "--csv and --json add the intervals."])),
    )
    yield from _notes(found)


def _notes(found: Sequence[Estimates]) -> Iterator[str]:
    notes = wording.method_note(found) + wording.notes_of(found)
    yield from (wrapped(f"Note: {note}") for note in notes[:_NOTES_SHOWN])
    if len(notes) > _NOTES_SHOWN:
        yield f"--csv and --json show {len(notes) - _NOTES_SHOWN:,} more notes."
