"""Comparisons in a sentence each: which is richer, and how alike they are."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from unseen.core import Table, printable
from unseen.core.table import is_missing
from unseen.core.words import Words, capital, listed, plural
from unseen.report.numbers import amount, limits, p_value, percent, ratio

_Row = Mapping[str, Any]

_PAIRS_SHOWN = 3
_MEASURES: dict[float, str] = {0: "richness", 1: "Shannon diversity", 2: "Simpson diversity"}

_NO_REPLICATES = (
    "There are no replicates to support a test. The intervals allow only for the luck of the draw, "
    "and two samples from one source often differ by more. To test a difference, take several "
    "samples of each source, and name their groups with --group."
)


def ranking(table: Table, words: Words) -> list[str]:
    """Say which sample of `compare` is richest at the first q, and how little that shows."""
    rows = [row for row in table if row["q"] == table["q"][0] and _has(row, "value")]
    if len(rows) < 2:
        return ["Fewer than two samples have an estimate, so there is nothing to compare."]
    first, *_ = ranked = sorted(rows, key=lambda row: -row["value"])
    lead = f"At {level_of(first, words)}, "
    if amount(first["value"]) == amount(ranked[-1]["value"]):
        lead += f"all have about {amount(first['value'])} {words.hill(first['q'])}."
        return [lead, _NO_REPLICATES]
    lead += f"{_name(first['sample'])} shows the most {words.hill(first['q'])}, {_figure(first)}, "
    lead += f"and {_name(ranked[-1]['sample'])} the fewest, {_figure(ranked[-1])}."
    if rivals := [row["sample"] for row in ranked[1:] if not row["high"] < first["low"]]:
        whose = (
            "The two intervals overlap"
            if len(rows) == 2
            else f"The leader's interval overlaps that of {listed(rivals, 3)}"
        )
        lead += f" {whose}, so these samples do not settle which is richest."
    return [lead, _NO_REPLICATES]


def level_of(row: _Row, words: Words) -> str:
    """Say at what coverage or size a row of `compare` stands."""
    if row["by"] == "size":
        return f"{amount(row['size'])} {words.effort} each"
    return f"{percent(row['coverage'])} coverage"


def differences(table: Table, level: str, confidence_level: float) -> list[str]:
    """Say whether the groups of `contrast` differ, and then for each q which do."""
    alpha = 1 - confidence_level
    by_measure: dict[str, list[_Row]] = {}
    for row in table:
        if _has(row, "p_value"):
            measure = f"{_MEASURES.get(row['q'], 'diversity')} (q = {row['q']:g})"
            by_measure.setdefault(measure, []).append(row)
    if all(map(is_missing, table["ratio"])):
        return ["No pair of groups could be compared."]
    if not by_measure:
        return ["No pair of groups has the replicates for a test, so none is shown to differ."]
    least_p = {name: min(row["p_value"] for row in rows) for name, rows in by_measure.items()}
    who = "the groups" if len({*table["first"], *table["second"]}) == 2 else "some groups"
    scope = "With replicates pooled" if level == "pooled" else "Per replicate"
    sentences = [f"{scope}, {_overall(least_p, alpha, who)}."]
    sentences += [f"{capital(name)}: {_verdict(rows, alpha)}." for name, rows in by_measure.items()]
    if untested := sum(row["q"] == table["q"][0] and not _has(row, "p_value") for row in table):
        sentences.append(f"{plural(untested, 'other pair')} could not be tested.")
    return sentences


def _overall(least_p: Mapping[str, float], alpha: float, who: str) -> str:
    """Several orders q are several chances, so this claim allows for them, by Bonferroni's rule."""
    differing = listed(name for name, p in least_p.items() if p < alpha)
    if min(least_p.values()) * len(least_p) < alpha:
        return f"{who} differ in {differing}"
    if differing:
        doubt = f"with {len(least_p)} measures tested that could be chance"
        return f"{who} may differ in {differing}, but {doubt}"
    return "no difference in diversity was shown between the groups"


def _verdict(rows: list[_Row], alpha: float) -> str:
    rows = sorted(rows, key=lambda row: row["p_value"])
    differing = [row for row in rows if row["p_value"] < alpha]
    if len(rows) == 1:
        return _ratio(rows[0]) + ("" if differing else ", which may be chance")
    if not differing:
        return f"none of {len(rows):,} pairs was shown to differ"
    clearest = ". Most clearly, " if len(differing) > _PAIRS_SHOWN else ": "
    verb = "differs" if len(differing) == 1 else "differ"
    pairs = "; ".join(map(_ratio, differing[:_PAIRS_SHOWN]))
    return f"{len(differing):,} of {len(rows):,} pairs {verb}{clearest}{pairs}"


def _ratio(row: _Row) -> str:
    """Put the more diverse group first."""
    names, ratios = [row["first"], row["second"]], [row["ratio"], row["low"], row["high"]]
    if row["ratio"] < 1:
        names.reverse()
        ratios = [1 / row[key] if row[key] else math.inf for key in ("ratio", "high", "low")]
    times, low, high = ratios
    doubt = f"{limits(low, high, ratio)}, p = {p_value(row['p_value'])}".replace("= <", "<")
    return f"{_name(names[0])} has {ratio(times)} times that of {_name(names[1])} ({doubt})"


def likeness(table: Table, words: Words) -> Iterator[str]:
    """Say how alike the two samples of an overlap table are; of more, the extremes."""
    rows = sorted(
        (row for row in table if _has(row, "similarity")), key=lambda row: -row["similarity"]
    )
    if len(rows) > 1:
        yield f"Most alike are {_pair(rows[0])}; least alike are {_pair(rows[-1])}."
    elif rows:
        row = rows[0]
        first, second = _name(row["first"]), _name(row["second"])
        yield (
            f"{first} and {second} were seen to share {row['shared_observed']:,} {words.distinct}, "
            f"and their similarity is {_similarity(row)}."
        )
        yield (
            f"{percent(row['first_unshared'])} of the {words.finds} of {first} are "
            f"{words.of_kinds} that {second} lacks, "
            f"and {percent(row['second_unshared'])} the other way round."
        )


def _pair(row: _Row) -> str:
    return f"{_name(row['first'])} and {_name(row['second'])}, at {_similarity(row)}"


def _similarity(row: _Row) -> str:
    interval = limits(row["similarity_low"], row["similarity_high"], ratio)
    return f"{ratio(row['similarity'])}" + f" ({interval})" * bool(interval)


def _figure(row: _Row) -> str:
    return f"{amount(row['value'])} ({limits(row['low'], row['high'])})"


def _has(row: _Row, column: str) -> bool:
    return not is_missing(row[column])


def _name(name: Any) -> str:
    return printable(str(name))
