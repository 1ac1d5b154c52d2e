"""Read a table of no known layout as a list, a long table or a matrix, if only one of them fits."""

from typing import NoReturn

import numpy as np

from unseen.readers.formats.numbers import OTHER_NUMBER
from unseen.readers.layout import roles, vocabulary
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.oddities import lacks_rare_kinds
from unseen.readers.layout.offers import (
    axis_by_names,
    doubted_columns,
    offers,
    plain_columns,
    ranges,
)
from unseen.readers.layout.plans import Matrix, Records
from unseen.readers.layout.record_offers import mixed_ranks
from unseen.readers.layout.roles import Roles, with_genus
from unseen.readers.layout.totals import role_of
from unseen.readers.layout.vocabulary import (
    CIRCUMSTANCES,
    COUNTS,
    KINDS,
    SAMPLES,
    is_measure,
    says,
)
from unseen.readers.options import AXES, Doubt, Options, Reading
from unseen.readers.wording import listed

# With fewer rows than this, nothing in the numbers of a list can speak against it.
_TELLING_ROWS = 8
# Among so many kinds, a smaller sample has one that a larger one lacks, or more of it.
_ROWS_FOR_CROSSING = 20
# Beside a column of counts, these are no further samples.
_NO_RIVALS = vocabulary.ANNOTATIONS | CIRCUMSTANCES | vocabulary.TOTALS


def guess_plan(grid: Grid, options: Options) -> Records | Matrix:
    """Return the plan, and note the columns that it leaves out."""
    plan = _Guess(grid, options).plan()
    used = {*plan.labels, *plan.counts, *(plan.by if isinstance(plan, Records) else ())}
    unused = [grid.names[c] or str(c + 1) for c in grid.columns if c not in used]
    if unused and options.group is None:
        grid.notes.append(f"Left out columns: {listed(unused)}.")
    return plan


class _Guess:
    def __init__(self, grid: Grid, options: Options) -> None:
        self._grid, self._options = grid, options
        self._roles = roles.find_roles(grid, options)
        if counts := roles.stated_counts(grid, options):
            labels = sorted(set(self._roles.labels).difference(counts))
            first = grid.columns[0]
            is_id = first < counts[0] and grid.variety(first) == 1
            self._roles = Roles(labels or [first] * is_id, counts, [])

    def plan(self) -> Records | Matrix:
        grid, options = self._grid, self._options
        labels, counts, measures, _ = self._roles
        if not counts and measures and (options.says_counted or grid.called(COUNTS, measures)):
            self._roles = Roles(labels, grid.called(COUNTS, measures) or measures, [])
            return self.plan()  # which will name the first cell that is no count
        if not counts:
            self._ask("no column holds whole counts." if measures else "no column holds counts.")
        if not options.says_counted:
            self._doubt_that_it_is_counted()
        if not options.counts:
            labels, counts = (labels, counts) if labels else self._among_numbers()
            counts = counts if options.samples else self._count_column(counts)
        if len(counts) == 1 and labels and options.samples != "rows":
            return self._long_table(labels, counts[0]) or self._list(labels, counts[0])
        return self._matrix([column for column in labels if column != grid.group], counts)

    def _ask(self, doubt: str, *readings: Reading) -> NoReturn:
        raise Doubt(doubt, readings or offers(self._grid, self._roles, self._options))

    def _doubt_that_it_is_counted(self) -> None:
        grid, (labels, counts, *_) = self._grid, self._roles
        if mixed_ranks(grid):
            self._ask("taxa of several ranks may count the same items.")
        may_be_text = not grid.header and grid.table.separator == " " and not self._is_word_list()
        if may_be_text and set(labels) & set(grid.textual):
            readings = ({"as_": what} for what in ("counts", "words", "lines"))
            self._ask("this may be counts, or text.", *readings)
        # Under "abundance" and "species" may stand counts and ids, or the two sides of a profile.
        named = [column for column in grid.numeric if grid.names[column]]
        names = (vocabulary.plain(grid.names[column]) for column in named)
        has_ids = any(name.endswith(("id", "rank")) for name in names)
        if len(named) != 2 or has_ids or grid.textual or len(counts) > 2 or len(grid.columns) > 3:
            return
        first, second = map(grid.name_for, named)
        headless: Reading = {} if grid.header else {"header": False}
        if grid.variety(named[0]) < 1:
            others = offers(grid, self._roles, self._options)
        else:
            is_headed = grid.header and not grid.table.is_exact
            others = [{"column": first, "weight": second} if is_headed else {"as_": "counts"}]
            others += [] if roles.is_serial(grid, named[0]) else [{"samples": "columns"}]
        profiles = {"as_": "profile"}, {"as_": "profile", "column": second} | headless
        self._ask("two columns of numbers may be a profile or counts.", *profiles, *others)

    def _is_word_list(self) -> bool:
        """Whether many lines are each a new word and a count, as no log or prose would be."""
        grid, (labels, counts, *_) = self._grid, self._roles
        is_paired = len(grid.columns) == 2 == len(labels + counts) and grid.variety(*labels) == 1
        is_ranked = is_paired and (np.diff(grid.numbers[:, counts[0]]) <= 0).all()
        return bool(is_ranked and len(grid.rows) >= _TELLING_ROWS)

    def _among_numbers(self) -> tuple[list[int], list[int]]:
        """Decide whether a table of numbers alone has a column of ids."""
        grid, options, counts = self._grid, self._options, self._roles.counts
        if len(counts) == 1 or (len(grid.rows) == 1 and not grid.header):
            if not (options.says_counted or grid.called(COUNTS, counts)):
                raw = {"column": grid.name_for(counts[0])} if grid.header else {"as_": "lines"}
                doubt = "the numbers may be counts, or the items themselves."
                self._ask(doubt, {"as_": "counts"}, raw)
        elif options.samples and roles.is_serial(grid, counts[0]):
            readings = ({"counts": ranges(grid, columns)} for columns in (counts[1:], counts))
            self._ask("the first column may hold ids or counts.", *readings)
        elif len(counts) == 2 and not (options.samples or options.reads_presence):
            named = grid.called(COUNTS, counts)
            if named == counts[:1]:
                return counts[1:], counts[:1]
            if named or (not grid.header and grid.variety(counts[0]) == 1):
                return counts[:1], counts[1:]
        return [], counts

    def _count_column(self, counts: list[int]) -> list[int]:
        """Find the one column that is called "count" or the like, beside ranks and totals."""
        grid = self._grid
        named = roles.count_columns(grid, counts)
        if not named:
            return counts
        rivals = [
            column
            for column in counts
            if column not in named[:1]
            and not says(grid.names[column], _NO_RIVALS)
            and not grid.is_empty(column)
            and (grid.numbers[:, column] == OTHER_NUMBER).mean() <= 0.5
        ]
        if rivals[1:] and all(len(grid.names[column]) <= len("NE") for column in counts):
            return counts  # "N" may be north
        if rivals:
            self._ask(f"the counts may be in {grid.quoted(named[0])} alone, or in others too.")
        return named

    def _long_table(self, labels: list[int], count: int) -> Records | None:
        grid = self._grid
        samples = [column for column in grid.called(SAMPLES, labels) if column != grid.group]
        if len(labels) < 2 or not samples:
            return None
        others = [column for column in labels if column not in samples]
        kinds = grid.called(KINDS, others) if others[1:] else others
        kind = with_genus(grid, kinds[-1]) if kinds else []
        is_one_kind = kind and set(kinds) <= set(kind) and not is_measure(grid.names[kind[-1]])
        # Beside kinds that each stand once, "plots" says in how many they were found.
        is_plural = vocabulary.plain(grid.names[samples[0]]).endswith("s")
        may_be_tally = is_plural and samples[0] in grid.numeric and grid.variety(*kind) == 1
        if samples[1:] or may_be_tally or not is_one_kind or not grid.called(COUNTS, [count]):
            self._ask("this may be a long table of several samples.")
        return Records(kind, count, samples)

    def _list(self, labels: list[int], count: int) -> Records:
        grid, is_said = self._grid, self._options.says_counted
        kinds = grid.called(KINDS, labels)
        label = self._row_names(kinds or labels, KINDS)
        is_named = is_said or grid.called(COUNTS, [count])
        if says(grid.names[label[-1]], SAMPLES | CIRCUMSTANCES) and not is_said:
            self._ask(f"the labels in column {grid.quoted(label[-1])} may not be kinds.")
        if grid.variety(*label) < 1 or label != with_genus(grid, label[-1]):
            if len(grid.columns) > 2 or not (is_named or kinds):
                self._ask("labels repeat, so this is no plain list of counts.")
            grid.notes.append("Added up the rows that have the same label.")
        elif not (kinds or is_said) and not self._are_kinds(label[-1], labels):
            self._ask(f"the labels in column {grid.quoted(*label)} may not be the kinds.")
        has_ids = not kinds and label[0] in grid.numeric
        if not is_named and (has_ids or not self._are_counts(count)):
            self._ask(f"the numbers in column {grid.quoted(count)} may not be counts.")
        return Records(label, count)

    def _are_kinds(self, column: int, labels: list[int]) -> bool:
        """Whether a column that tells the rows apart names kinds, and not records."""
        grid = self._grid
        has_rival = any(grid.repeats(other) for other in labels if other in grid.textual)
        return vocabulary.are_kinds(grid.labels(column)) or not has_rival

    def _are_counts(self, column: int) -> bool:
        """Whether a column that is not called "count" shows itself to be one."""
        grid, name = self._grid, self._grid.names[column]
        if is_measure(name) or self._roles.measures:
            return False
        is_bare = len(grid.columns) == 2
        is_untold = not grid.header and len(grid.rows) < _TELLING_ROWS
        is_hinted = roles.mentions_count(name) or vocabulary.are_numbered([name], SAMPLES)
        return (is_bare and (is_untold or is_hinted)) or roles.are_abundances(grid, column)

    def _matrix(self, labels: list[int], counts: list[int]) -> Matrix:
        grid, options = self._grid, self._options
        axis = options.samples or self._axis(labels, counts)
        names = self._row_names(labels, KINDS if axis == "columns" else SAMPLES)
        kinds = grid.called(KINDS, names)
        if axis == "columns" and len(kinds) == 1 and grid.repeats(*kinds):
            names = kinds  # the other labels say where or when, and part no kinds
        if options.counts or len(counts) == 1:
            return Matrix(names, counts, axis)
        if not options.samples and names and grid.repeats(*names):
            self._ask("names repeat in its rows, so these may be records, and not a matrix.")
        kept = set(plain_columns(grid, counts, axis, wariness=self._roles.has_design))
        others = sorted(counts + self._roles.measures)
        if odd := [grid.names[c] for c in others if c not in kept and not grid.is_empty(c)]:
            doubted = [name for name in odd if not says(name, COUNTS)] or odd
            self._ask(f"some numbers may not be counts: {listed(doubted)}.")
        if not options.samples and not options.reads_presence:
            self._doubt_that_it_is_a_survey(counts, axis)
        return Matrix(names, counts, axis)

    def _doubt_that_it_is_a_survey(self, counts: list[int], axis: str) -> None:
        """Ask about columns that are neither named nor filled as kinds or samples are."""
        if axis == "columns" and self._are_tallies_of_one_sample(counts):
            self._ask("its columns may count different things, and not be samples.")
        grid = self._grid
        is_ordinary = [not role_of(label) for label in grid.labels(grid.columns[0])]
        names, held = (
            [grid.names[column] for column in counts],
            grid.numbers[is_ordinary][:, counts],
        )
        is_named = (vocabulary.are_kinds if axis == "rows" else vocabulary.are_series)(names)
        if not is_named and lacks_rare_kinds(held.T, are_kinds=axis == "rows"):
            self._ask("hardly any kind is rare or absent, so its numbers may be measurements.")

    def _are_tallies_of_one_sample(self, counts: list[int]) -> bool:
        """Whether two columns are like a word's frequency and the number of texts that have it."""
        held = self._grid.numbers[:, counts]
        least = _TELLING_ROWS if held.min() > 0 else _ROWS_FOR_CROSSING
        if len(counts) != 2 or len(held) < least or not held.any(axis=0).all():
            return False
        return bool((held[:, 0] >= held[:, 1]).all() or (held[:, 0] <= held[:, 1]).all())

    def _axis(self, labels: list[int], counts: list[int]) -> str:
        grid = self._grid
        axis = "columns" if len(counts) == 1 else self._axis_of_groups(labels, counts)
        if axis:
            return axis
        # The corner may also name what stands to its right: "Site", and then the sites.
        axis = self._axis_by_corner(labels, counts)
        if axis and axis_by_names(grid, labels, counts) in (None, axis):
            return axis
        if self._options.counts:
            self._ask(
                "the samples may be its rows or its columns.", *({"samples": a} for a in AXES)
            )
        doubt = "nothing shows for certain what its rows and columns are"
        readings = offers(grid, self._roles, self._options)
        is_matrix = readings and "samples" in readings[0]
        if is_matrix and (odd := doubted_columns(grid, self._roles, self._options)):
            doubt += f", and some numbers may not be counts: {listed(odd)}"
        return self._ask(f"{doubt}.", *readings)

    def _axis_by_corner(self, labels: list[int], counts: list[int]) -> str | None:
        """Tell from the header above the row names what the rows are."""
        grid = self._grid
        kinds, samples = grid.called(KINDS, labels), grid.called(SAMPLES, labels)
        if not kinds:
            return "rows" if samples or (len(grid.rows) == 1 and not grid.header) else None
        fields = sum(column < counts[0] for column in set(labels).intersection(grid.textual))
        are_records = fields > max(len(counts), 2) and not self._options.counts
        are_samples = any(grid.variety(column) == 1 for column in samples)
        return None if are_records or are_samples or all(map(grid.repeats, kinds)) else "columns"

    def _axis_of_groups(self, labels: list[int], counts: list[int]) -> str | None:
        """A group is one of samples; and the metadata names samples, not kinds."""
        grid, options = self._grid, self._options
        if options.group is None or options.metadata is None:
            return options.group and "rows"
        ids = options.metadata.cells
        in_rows = any(not ids.isdisjoint(grid.labels(c)) and grid.variety(c) == 1 for c in labels)
        in_columns = not ids.isdisjoint(grid.names[column] for column in counts)
        return None if in_rows == in_columns else "rows" if in_rows else "columns"

    def _row_names(self, labels: list[int], words: frozenset[str]) -> list[int]:
        """Choose a column that tells all rows apart, by its name if possible; or else take all."""
        grid = self._grid
        texts = [column for column in labels if column in grid.textual]
        ranked = dict.fromkeys(grid.called(words, labels) + texts + labels)
        unique = next((column for column in ranked if grid.variety(column) == 1), None)
        return labels if unique is None else with_genus(grid, unique)
