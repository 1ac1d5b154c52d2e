"""Estimates in plain words, for a reader who has never heard of Good-Turing."""

import math
import statistics
from collections.abc import Iterable, Iterator, Sequence

from unseen import estimators
from unseen.core import Estimate, Origin
from unseen.core.words import Words, capital, listed, plural
from unseen.report.estimates import Estimates, is_known
from unseen.report.numbers import Show, amount, limits, percent, significant, spread

Row = tuple[str, str, str]

# With no singleton, an upper limit above this is too weak to put in a headline.
_WEAK_LIMIT = 0.4
# The range of more samples than this says little of the usual one.
_FEW_SAMPLES = 5


def reading_notes(origins: Iterable[Origin]) -> list[str]:
    """Say how the input was read, and what was skipped or repaired; each sentence once."""
    sentences: list[str] = []
    for origin in dict.fromkeys(origins):
        sentences += [f"Read as {origin.reading}."] * bool(origin.reading) + list(origin.notes)
    return list(dict.fromkeys(sentences))


def gathered(notes: Iterable[tuple[object, str]], words: Words, most: int = 5) -> list[str]:
    """Give each note once, after the names that it is about, unless it is about all.

    A table has all the notes of a row in one cell, so the commonest is split off where it leads.
    """
    notes = list(notes)
    samples, pairs = len({name for name, _ in notes}), [pair for pair in notes if pair[1]]
    commonest = statistics.mode(note for _, note in pairs) if pairs else ""
    about: dict[str, dict[object, None]] = {}
    for name, note in pairs:
        rest = note.removeprefix(commonest + " ")
        for part in [note] if rest == note else [commonest, rest]:
            about.setdefault(part, {})[name] = None
    return [
        ("" if len(names) == samples else f"{listed(names, most)}: ") + words.translate(note)
        for note, names in about.items()
    ]


def notes_of(found: Sequence[Estimates]) -> list[str]:
    """Gather the notes of some samples. The reasons for missing estimates come first."""
    ordered = sorted(found, key=lambda one: one.reason is None)
    notes = ((one.name, note) for one in ordered for note in one.estimate_notes or [""])
    return gathered(notes, words_of(found))


def method_note(found: Sequence[Estimates]) -> list[str]:
    """Say which figures a chosen method gave, if it did not give them all."""
    settings = found[0].settings
    figures = {
        "missing_mass": "coverage",
        "richness": "richness",
        "entropy": "entropy",
        "new_species": "the forecasts",
    }
    given = [name for function, name in figures.items() if settings.method_for(function)]
    if not settings.method or len(given) == len(figures):
        return []
    return [
        f"The method {settings.method} gives {listed(given) or 'none of these'}. "
        "The other figures are by the default method."
    ]


def words_of(found: Iterable[Estimates]) -> Words:
    """Return the words that suit all these samples."""
    return Words.shared(one.words for one in found)


def whose(found: Iterable[Estimates]) -> str:
    """Return what one of these is called."""
    return "group" if all(one.replicates for one in found) else "sample"


def opening(one: Estimates) -> str:
    """Say what the sample holds."""
    words = one.words
    clumps = {"unit": one.units, "replicate": one.replicates, "read": one.reads}
    where = next((f" in {plural(number, name)}" for name, number in clumps.items() if number), "")
    kinds = (
        plural(one.distinct, "kind")
        if words.kinds == "kinds"
        else f"{one.distinct:,} {words.kinds}"
    )
    kinds = f"{one.distinct:,} distinct" if words.kinds == words.items else f"of {kinds}"
    rare = f"{one.singletons:,} {'found in only one unit' if one.units else 'seen only once'}"
    if one.reads:
        rare += f", and {one.distinct - one.singletons:,} at least twice"
    elif words.have_duplicates:
        rare += f"; {plural(one.n - one.distinct, 'duplicate')}"
    return f"{one.n:,} {words.finds}{where}, {kinds}; {rare}."


def headline(one: Estimates) -> str:
    """Say in one sentence how much a sample that is not empty lacks."""
    missing, words = one.missing_mass, one.words
    assert missing
    if one.lacks_rare_kinds:
        return (
            f"Rare {words.kinds} are missing from the counts, "
            "so they cannot tell how complete this sample is."
        )
    if one.size == one.settings.population_size:
        return "The sample is the whole population, so it lacks nothing."
    if missing.value > 0.99:
        share = "nearly all"
    elif missing.value > 0:
        share = f"about {_share_in_words(missing.value)}"
    elif missing.high <= _WEAK_LIMIT:
        share = f"at most {_share_in_words(missing.high)}"
    else:
        return "This sample cannot tell how much it lacks."
    sentence = f"{share} further {words.finds} will be {words.of_kinds} that this sample lacks."
    if missing.value > 0 and words.prefer_coverage:
        sentence = f"coverage is {percent(1 - missing.value)}: {sentence}"
    elif words.have_duplicates:
        sentence = (
            f"{percent(one.duplicates)} of these {words.items} are duplicates. {capital(sentence)}"
        )
    return capital(sentence)


def headline_of_several(found: Sequence[Estimates]) -> str:
    """Say in one sentence how much several samples lack."""
    words, owner = words_of(found), whose(found)
    masses = [one.missing_mass for one in found if one.missing_mass and one.has_coverage]
    if not masses and any(one.lacks_rare_kinds for one in found):
        return (
            f"Rare {words.kinds} are missing from this table, so it cannot tell how complete the "
            f"{owner}s are. They can still be compared at equal numbers of {words.effort}."
        )
    if not masses:
        return f"These {owner}s cannot tell how much they lack."
    values = [mass.value for mass in masses]
    further = f"of further {words.finds} will be {words.of_kinds} that their {owner}"
    if not any(values):
        sentence = f"At most {percent(max(mass.high for mass in masses))} {further} lacks."
    elif words.prefer_coverage:
        coverages = _range([1 - value for value in values])
        sentence = f"Coverage is {coverages}: this share {further} already has."
    else:
        sentence = f"{_range(values)} {further} lacks."
    others = len(found) - len(masses)
    return sentence + f" That leaves out {plural(others, owner)} that cannot tell." * bool(others)


def _range(shares: list[float]) -> str:
    median = f" (median {percent(statistics.median(shares))})" * (len(shares) > _FEW_SAMPLES)
    return spread(shares, percent) + median


def _share_in_words(share: float) -> str:
    return f"1 in {significant(1 / share, 2)}" if share < 0.1 else f"{100 * share:.0f} in 100"


def richness_name(one: Estimates) -> str:
    """Say what the value of richness is."""
    kinds = one.words.distinct
    if one.settings.population_size:
        return f"{kinds} in the whole population"
    if one.richness and one.richness.method in set(estimators.METHODS["richness"]) - {"mixture"}:
        return f"{kinds} in all, by {one.settings.method}"
    return f"{kinds} with far more sampling"


def figure_rows(one: Estimates) -> list[Row]:
    """Return a header, then the label, value and interval of each figure that says something."""
    header = "", "estimate", f"{100 * one.settings.confidence_level:g}% interval"
    rows = *_completeness_rows(one), *_diversity_rows(one), *_forecast_rows(one)
    return [header, *(row for row in rows if row[1] != "unknown" or row[2])]


def _completeness_rows(one: Estimates) -> Iterator[Row]:
    missing, words = one.missing_mass, one.words
    assert missing
    if one.is_filtered:
        return
    if words.have_duplicates:
        yield "Duplicates so far (saturation)", percent(one.duplicates), ""
        yield _row(
            f"Duplicates among further {words.items} (coverage)", one.coverage, percent, most=1
        )
    elif words.prefer_coverage:
        yield _row("Coverage", one.coverage, percent, most=1)
    yield _row("Missing mass (1 - coverage)", missing, _percent_for(missing), most=1)


def _diversity_rows(one: Estimates) -> Iterator[Row]:
    words = one.words
    if one.is_filtered:
        yield f"{capital(words.distinct)} seen", f"{one.distinct:,}", ""
    else:
        yield _row(capital(richness_name(one)), one.richness)
    if words.prefer_coverage or one.is_filtered:
        yield from (_row(capital(words.hill(q)), hill) for q, hill in one.diversity.items())
    yield _row("Entropy in bits", one.entropy, "{:.3f}".format)


def _forecast_rows(one: Estimates) -> Iterator[Row]:
    if not one.sample_size or (one.is_filtered and not is_known(one.missing_mass)):
        return
    words, effort = one.words, one.sample_size.unit
    if one.new_in_next_unit and not (one.units and 1 in one.new_species):
        yield _row(f"New {words.kinds} in one more {one.unit_name}", one.new_in_next_unit)
    for more, new in one.new_species.items():
        further = f"the other {more:,}" if one.by_growth else f"{more:,} more"
        growth = one.growth(more)
        further = f"{more:,} more {effort} ({growth}x)" if growth else f"{further} {effort}"
        yield _row(f"New {words.kinds} in {further}", new)
        if more in one.new_seen_twice:
            yield _row(f"  {words.kinds} that will reach two sightings", one.new_seen_twice[more])
    target = f"{100 * one.target_coverage:.12g}% coverage"
    reached = " (reached)" * (one.sample_size.value <= one.size)
    if not one.is_filtered:
        yield _row(f"Total {effort} for {target}{reached}", one.sample_size)


def _row(label: str, estimate: Estimate | None, show: Show = amount, most: float = math.inf) -> Row:
    """Beside an unknown value, give the limits that say more than "from nothing to `most`"."""
    assert estimate
    low, high = estimate.low, estimate.high
    if is_known(estimate):
        return label, show(estimate.value), limits(low, high, show)
    if low > (1 if show is amount else 0):
        return label, "unknown", limits(low, high if high < most else math.inf, show)
    return label, "unknown", f"at most {show(high)}" if high < most else ""


def _percent_for(missing: Estimate) -> Show:
    """Write shares as percentages, with enough digits to tell the two limits apart."""
    apart = 1 - missing.low / missing.high if missing.high > missing.low else 1
    digits = min(max(3, 1 - math.floor(math.log10(apart))), 8)
    return lambda share: percent(share, digits)
