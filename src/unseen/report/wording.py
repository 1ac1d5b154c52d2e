"""Summaries in plain words, for a reader who has never heard of Good-Turing."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from unseen.core import Estimate, Origin, Table, printable

if TYPE_CHECKING:
    from unseen.report.summary import Summary

_WIDTH = 96

# Among many samples, a note names at most this many of those that it is about.
_NAMES_SHOWN = 5
_NOTES_SHOWN = 12

_LEGEND = (
    "missing: the share of further items whose kind the sample lacks. richness: kinds in all, "
    "seen or not; there may be many more. new: kinds that more sampling would add. size for: the "
    "total size that reaches this coverage. --csv and --json add the intervals."
)


def describe(summaries: Sequence[Summary]) -> str:
    """Describe one sample in sentences, or many in a table."""
    lines = _one(summaries[0]) if len(summaries) == 1 else _many(summaries)
    return "\n".join(lines).rstrip()


def reading_notes(origins: Iterable[Origin]) -> list[str]:
    """Say how the input was read, and what was skipped or repaired; each sentence once."""
    sentences: list[str] = []
    for origin in dict.fromkeys(origins):
        sentences += [f"Read as {origin.reading}."] * bool(origin.reading) + list(origin.notes)
    return list(dict.fromkeys(sentences))


def opening(summary: Summary) -> str:
    """Say what the sample holds."""
    where = f" in {summary.units:,} units" if summary.units else ""
    kinds = "kind" if summary.distinct == 1 else "kinds"
    return (
        f"{summary.n:,} {_items(summary)}{where}, of {summary.distinct:,} {kinds}; "
        f"{summary.singletons:,} seen only once."
    )


def headline(summary: Summary) -> str:
    """Say in one sentence how much a sample that is not empty lacks."""
    missing = summary.missing_mass
    assert missing
    if math.isnan(missing.value):
        return "This sample cannot tell how much it lacks."
    if missing.value == 0:
        share = "Few" if missing.high > 0.4 else f"At most {_share_in_words(missing.high)}"
    elif missing.value > 0.99:
        share = "Nearly all"
    else:
        share = f"About {_share_in_words(missing.value)}"
    return f"{share} further {_items(summary)} will be of a kind that this sample lacks."


def _one(summary: Summary) -> Iterator[str]:
    yield f"{printable(str(summary.name))}: {opening(summary)}"
    yield from map(_wrapped, reading_notes([summary.origin]))
    yield ""
    if summary.missing_mass:
        yield from (headline(summary), "")
        rows = figure_rows(summary)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for label, value, interval in rows:
            yield f"  {label:<{widths[0]}}  {value:>{widths[1]}}   {interval}".rstrip()
        yield ""
    yield from (_wrapped(f"Note: {note}") for note in summary.estimate_notes)


def _items(summary: Summary) -> str:
    return "incidences" if summary.units else summary.origin.items


def _share_in_words(share: float) -> str:
    return f"1 in {_rounded(1 / share, 2)}" if share < 0.1 else f"{100 * share:.0f} in 100"


def figure_rows(summary: Summary) -> list[tuple[str, str, str]]:
    """Return a header, then the label, value and interval of each estimate."""
    missing = summary.missing_mass
    assert missing
    assert summary.richness
    assert summary.entropy
    assert summary.sample_size
    effort = summary.sample_size.unit
    rows = [
        ("", "estimate", f"{100 * missing.confidence_level:g}% interval"),
        ("Missing mass (1 - coverage)", *_cells(missing, _percent_for(missing))),
        ("Kinds in all, seen or not", *_cells(summary.richness, amount)),
        ("Entropy in bits", *_cells(summary.entropy, "{:.3f}".format)),
    ]
    for more, new in summary.new_species.items():
        growth = f" ({1 + more // summary.size}x)" if summary.by_growth else ""
        rows.append((f"New kinds in {more:,} more {effort}{growth}", *_cells(new, amount)))
    target = f"Total {effort} for {100 * summary.target_coverage:.12g}% coverage"
    rows.append((target, *_cells(summary.sample_size, amount)))
    return rows


def _cells(estimate: Estimate, show: Callable[[float], str]) -> tuple[str, str]:
    if math.isnan(estimate.value):
        return "unknown", ""
    low = show(estimate.low)
    if math.isinf(estimate.low):
        return low, ""
    interval = f"at least {low}" if math.isinf(estimate.high) else f"{low} to {show(estimate.high)}"
    return show(estimate.value), interval


def _many(summaries: Sequence[Summary]) -> Iterator[str]:
    yield from map(_wrapped, reading_notes(summary.origin for summary in summaries))
    yield ""
    yield Table.from_rows(map(_brief_row, summaries)).to_text()
    yield ""
    yield _wrapped(_LEGEND)
    about: dict[str, list[str]] = {}
    # The reason for a missing estimate must not be among the notes that are left out.
    for summary in sorted(summaries, key=lambda summary: summary.reason is None):
        for note in summary.estimate_notes:
            about.setdefault(note, []).append(printable(str(summary.name)))
    for note, names in list(about.items())[:_NOTES_SHOWN]:
        more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
        yield _wrapped(f"{', '.join(names[:_NAMES_SHOWN])}{more}: {note}")
    if len(about) > _NOTES_SHOWN:
        yield f"--csv and --json show {len(about) - _NOTES_SHOWN:,} more notes."


def _brief_row(summary: Summary) -> dict[str, Any]:
    row: dict[str, Any] = {"sample": str(summary.name)}
    row["units" if summary.units else "n"] = summary.units or summary.n
    row["kinds"] = summary.distinct
    estimates = {
        "missing": summary.missing_mass,
        "richness": summary.richness,
        "entropy (bits)": summary.entropy,
        **{f"new {key}".replace("_", " "): new for key, new in summary.named_forecasts().items()},
        f"size for {100 * summary.target_coverage:.12g}%": summary.sample_size,
    }
    return row | {key: estimate.value for key, estimate in estimates.items() if estimate}


def _percent_for(missing: Estimate) -> Callable[[float], str]:
    """Write shares as percentages, with enough digits to tell the two limits apart."""
    digits = min(max(3, 1 - math.floor(math.log10(1 - missing.low / missing.high + 1e-9))), 8)
    return lambda share: percent(share, digits)


def percent(share: float, digits: int = 3) -> str:
    """Write a share as a percentage."""
    return f"{_rounded(100 * share, digits)}%"


def amount(value: float) -> str:
    """Write a number of kinds or items."""
    if math.isinf(value):
        return "out of reach"
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}".removesuffix(".0")


def _rounded(value: float, digits: int) -> str:
    """Round to significant digits, with no exponent on large numbers."""
    value = float(f"{value:.{digits}g}")
    return f"{value:,.0f}" if value >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def _wrapped(sentence: str) -> str:
    return textwrap.fill(sentence, _WIDTH, break_long_words=False, break_on_hyphens=False)
