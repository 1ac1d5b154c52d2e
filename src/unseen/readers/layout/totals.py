"""Rows and columns that sum up the others, and must not be counted again.

A name alone proves nothing, since "total" is also a word that gets counted. So the few rows that
may be totals are held back, and judged by the real sums once all the others have been read.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
import pyarrow.compute as pc

from unseen.core import InputError, Ints
from unseen.readers.formats.arrays import Array, Mask, from_numpy, from_texts, holding, to_numpy
from unseen.readers.layout.vocabulary import TOTALS, mentions, says
from unseen.readers.wording import listed

#: Summaries stand within so many rows of a table's start or end.
EDGE = 3
#: A row that equals the sum of the others, and has so many binary digits, does not by accident.
CONVINCING_BITS = 7

# HTSeq and STAR list these among the genes.
_UNASSIGNED = (
    "__no_feature|__ambiguous|__too_low_aQual|__not_aligned|__alignment_not_unique"
    "|N_unmapped|N_multimapping|N_noFeature|N_ambiguous"
)
_RICHNESS = r"richness|(number|no\.?|total|#) (of )?(species|taxa|otus)"
_MEAN = "^(Mean|MEAN|Average|AVERAGE)$"
# Finds every label that `role_of` would, and few others, in RE2's syntax.
_TOTAL = rf"total|^all$|^\W*({'|'.join(sorted(TOTALS))})([^a-z]|$)"
_MAY_HAVE_ROLE = f"{_UNASSIGNED}|{_MEAN}|(?i){_RICHNESS}|{_TOTAL}"
_LONGEST_NAME = 60
# A word in lower case is believed to be a total only from this count.
_CONVINCING_SUM = 30
# A summary without a name stands out only from so many rows, or in so many columns.
_CONVINCING_LINES = 3


class Suspects(NamedTuple):
    """Rows that may be summaries, with the sums of the ordinary rows."""

    labels: list[str]
    #: Where each stands among all the `rows`.
    places: Ints
    stated: Ints
    #: The sum of the ordinary rows above each.
    above: Ints
    #: The sum of all ordinary rows, and how many of them are not 0.
    whole: Ints
    filled: Ints
    rows: int

    @classmethod
    def of_entries(
        cls, labels: Sequence[str], rows: Ints, columns: Ints, counts: Ints, width: int
    ) -> Self:
        """Take the suspects of a matrix that is given by its entries, none of them 0."""
        is_suspect = has_role(from_texts(labels))
        # A summary has an entry wherever another row has one. That rules out most at little cost.
        entries = np.bincount(rows, minlength=len(labels))
        if is_suspect.any() or entries.max(initial=0) in (*entries[:EDGE], *entries[-EDGE:]):
            is_suspect[:EDGE] = is_suspect[-EDGE:] = True
        else:
            rows = columns = counts = entries[:0]
        places = np.flatnonzero(is_suspect)
        # Each suspect is one line, and so is each run of ordinary rows before, between and after.
        lines = 2 * np.cumsum(is_suspect) - is_suspect
        used, lines = np.unique(lines, return_inverse=True)
        cells = (lines * width).take(rows)
        cells += columns
        sums = np.zeros((len(used), width), np.int64)
        np.add.at(sums.ravel(), cells, counts)
        stated, ordinary = sums[used % 2 == 1], sums * (used % 2 == 0)[:, None]
        filled = np.bincount(columns, minlength=width) - np.count_nonzero(stated, axis=0)
        above = ordinary.cumsum(axis=0)[used % 2 == 1]
        names = [labels[place] for place in places.tolist()]
        return cls(names, places, stated, above, ordinary.sum(axis=0), filled, len(labels))


class Totals(NamedTuple):
    """The places of the rows to leave out; and one that is called a total, but does not add up."""

    places: list[int]
    notes: list[str]
    wrong: str | None

    def check(self, table: str) -> None:
        """A stale total is still a total, so it cannot be counted, and hints at a lost row."""
        if self.wrong:
            raise InputError(f"{table}: {self.wrong}")


def has_role(labels: Array) -> Mask:
    """Mark the labels that are named as summaries are."""

    def test(texts: Array) -> Mask:
        found = to_numpy(pc.match_substring_regex(texts, _MAY_HAVE_ROLE)).copy()
        found[found] = [bool(role_of(text)) for text in texts.filter(from_numpy(found)).to_pylist()]
        return found

    return holding(labels, test)


def find_totals(suspects: Suspects, *, are_names: bool = False) -> Totals:
    """Judge the suspects. With `are_names`, of places or species, none is called "Total"."""
    roles = [*map(role_of, suspects.labels)]
    unassigned = {row for row, role in enumerate(roles) if role == "unassigned"}
    found = _named_totals(suspects, roles)
    last, first = suspects.places >= suspects.rows - EDGE - len(unassigned), suspects.places < EDGE
    for edge in (np.flatnonzero(last & (suspects.places > 0)), np.flatnonzero(first)[::-1]):
        found |= _summaries_at(suspects, roles, edge.tolist(), found | unassigned)
    notes = [
        f"{note}: {listed([*dict.fromkeys(suspects.labels[row] for row in sorted(rows))])}."
        for note, rows in (("Left out totals", found), ("Left out reads of no gene", unassigned))
        if rows
    ]
    found |= unassigned
    wrong = _wrong_total(suspects, roles, found, are_names)
    return Totals(suspects.places[sorted(found)].tolist(), notes, wrong)


def find_added_total(suspects: Suspects, *, has_samples: bool) -> Totals:
    """Judge our own output, in which any label may be counted.

    We write the commonest first, so a last row that is the sum of several was added by hand;
    unless it is a small sample of its own.
    """
    label, (*others, stated), last = suspects.labels[-1], suspects.stated[:, 0], suspects.rows - 1
    is_sum = stated == suspects.whole[0] + sum(others) and suspects.filled[0] + len(others) > 1
    is_last = suspects.places[-1] == last and stated >= _CONVINCING_SUM * has_samples
    if role_of(label) == "total" and is_sum and is_last:
        return Totals([last], [f"Left out totals: {label}."], None)
    return Totals([], [], None)


def summary_lines(labels: Sequence[str], counts: Ints) -> set[int]:
    """Return the rows of a small matrix that are summaries by their sums, or by their names."""
    rows, columns = counts.nonzero()
    suspects = Suspects.of_entries(labels, rows, columns, counts[rows, columns], counts.shape[1])
    pairs = zip(suspects.places.tolist(), suspects.labels, strict=True)
    named = {place for place, label in pairs if _is_marked(label, role_of(label))}
    return named.union(find_totals(suspects).places)


def role_of(label: str) -> str | None:
    """Say what kind of summary a row of this name would be, if any."""
    if re.fullmatch(_UNASSIGNED, label):
        return "unassigned"
    if len(label) > _LONGEST_NAME:
        return None
    if re.search(_RICHNESS, label, re.IGNORECASE):
        return "richness"
    if re.search(_MEAN, label):
        return "mean"
    return "total" if says(label, TOTALS | {"all"}) or mentions(label, TOTALS) else None


def _is_marked(label: str, role: str | None) -> bool:
    """Whether a total is spelled as no counted word would be."""
    return role == "total" and not label.islower()


def _named_totals(suspects: Suspects, roles: list[str | None]) -> set[int]:
    """Find totals and subtotals anywhere: of the rows before or after them, or of all."""
    labels, stated = suspects.labels, suspects.stated
    marked = [row for row, pair in enumerate(zip(labels, roles, strict=True)) if _is_marked(*pair)]
    is_counted = np.array([role is None or role == "total" for role in roles], bool)
    is_counted[marked] = False
    counted = stated * is_counted[:, None]
    whole = suspects.whole + counted.sum(axis=0)
    above = (suspects.above + counted.cumsum(axis=0))[marked]
    blocks = np.diff(np.vstack([0 * whole, above, whole]), axis=0)
    # Each sample's "Total", or each kind's, adds up to the whole with the others of that name.
    by_label: defaultdict[str, Ints] = defaultdict(lambda: 0 * whole)
    for row in marked:
        by_label[labels[row]] += stated[row]
    found = set()
    for index, row in enumerate(marked):
        sums = (whole, *blocks[index : index + 2]) if mentions(labels[row], TOTALS) else (whole,)
        is_sum = stated[row].any() and any(np.array_equal(stated[row], one) for one in sums)
        if is_sum or (whole.any() and np.array_equal(by_label[labels[row]], whole)):
            found.add(row)
    return found


def _summaries_at(
    suspects: Suspects, roles: list[str | None], edge: list[int], gone: set[int]
) -> set[int]:
    """Judge the rows at one edge, from the inside out, against all those further in."""
    labels, stated = suspects.labels, suspects.stated
    inner = np.delete(stated, [*gone.union(edge)], axis=0)
    rest, filled = suspects.whole + inner.sum(axis=0), suspects.filled + (inner > 0).sum(axis=0)
    rows = suspects.rows - len(gone.union(edge))
    sure: set[int] = set()
    unsure: set[int] = set()
    for row in (row for row in edge if row not in gone):
        is_sum = np.array_equal(stated[row], rest) and rest.any()
        is_richness = np.array_equal(stated[row], filled) and rows > 1 and roles[row] != "total"
        is_mean = roles[row] == "mean" and rows > 1 and np.array_equal(stated[row] * rows, rest)
        if is_mean or (is_richness and roles[row] == "richness"):
            sure.add(row)
        elif (is_sum and (rows > 1 or roles[row])) or (is_richness and len(rest) > 1):
            is_last = suspects.places[row] == suspects.rows - 1
            is_sure = _is_credible(labels[row], roles[row], stated[row], rows, is_last)
            (sure if is_sure else unsure).add(row)
        else:
            # What is followed by an ordinary row is a summary only if it is called so.
            for other in [*unsure, *(r for r in sure if roles[r] is None and labels[r]), row]:
                rest, filled, rows = rest + stated[other], filled + (stated[other] > 0), rows + 1
                sure.discard(other)
            unsure.clear()
    return sure | unsure if sure or gone.intersection(edge) else set()


def _is_credible(label: str, role: str | None, stated: Ints, others: int, is_last: bool) -> bool:
    """Whether a row that equals a summary of the `others` is meant as one."""
    if role == "total":
        return bool(is_last or len(stated) > 1 or stated.sum() >= _CONVINCING_SUM)
    if not label:
        return True
    # Equal numbers are one coincidence, however many they are.
    stated = np.unique(stated)
    is_wide = np.count_nonzero(stated) >= _CONVINCING_LINES
    is_large = np.log2(np.maximum(stated, 1)).sum() >= CONVINCING_BITS
    return bool(is_large and (is_wide or (is_last and others >= _CONVINCING_LINES)))


def _wrong_total(
    suspects: Suspects, roles: list[str | None], gone: set[int], are_names: bool
) -> str | None:
    """Find a row that is called a total and nearly as large as the rest, as no word would be."""
    whole = suspects.whole + np.delete(suspects.stated, [*gone], axis=0).sum(axis=0)
    for row, (label, role) in enumerate(zip(suspects.labels, roles, strict=True)):
        stated, place = suspects.stated[row], suspects.places[row]
        if row in gone or role != "total" or not stated.any() or not mentions(label, TOTALS):
            continue
        rest, is_marked = whole - stated, _is_marked(label, role)
        is_last = place >= suspects.rows - 1 - sum(other > row for other in gone)
        is_large = 2 * stated.sum() >= rest.sum() > 0
        is_word = not is_marked and (not is_last or stated.sum() < _CONVINCING_SUM)
        is_certain = is_marked and ("total" if are_names else "subtotal") in label.lower()
        if is_certain or (is_large and not is_word and (is_last or place == 0)):
            at = int((stated != rest).argmax())
            return (
                f'"{label}" looks like a total, but it is {stated[at]} where the rest add up to '
                f"{rest[at]}. Correct it, or --ignore it; if it is no total, rename it."
            )
    return None
