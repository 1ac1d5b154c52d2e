"""Decide what a table's columns mean, where a single reading fits. Otherwise raise a doubt."""

from dataclasses import replace
from typing import NoReturn

from unseen.core import InputError
from unseen.readers.asking import Doubt, Reading
from unseen.readers.formats.numbers import OTHER_NUMBER
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.known import known_plan
from unseen.readers.layout.oddities import Oddities
from unseen.readers.layout.offers import (
    mixed_ranks,
    offers,
    ranges,
    weight_columns,
    with_genus,
)
from unseen.readers.layout.plans import Histogram, Matrix, Plan, Records
from unseen.readers.layout.roles import Roles, count_columns, find_roles, is_serial, longest_run
from unseen.readers.layout.vocabulary import (
    ANNOTATIONS,
    CIRCUMSTANCES,
    COUNTS,
    KINDS,
    SAMPLES,
    TOTALS,
    plain,
    says,
)
from unseen.readers.options import Options, as_names
from unseen.readers.wording import listed

# A column that tells this share of the rows apart names them. A few labels may well be there twice.
_MOSTLY_DISTINCT = 0.8
# A list of abundances has a count that is no larger than this.
_RARE = 2
# Beside a year or a depth, a column with no 0 in so many rows may well be another of their kind.
_ROWS_FOR_WARINESS = 5


def find_plan(grid: Grid, options: Options) -> Plan:
    """Take the plan from the options, or from a known layout, or from the table's structure."""
    plan = _shape(grid, options)
    return plan if options.group is None else _with_details(grid, plan, options)


def _shape(grid: Grid, options: Options) -> Plan:
    if not grid.columns:
        raise InputError(f"{grid.table.name}: no column is left. Ignore fewer.")
    if options.counts_rows:
        return _stated_records(grid, options)
    if options.by and not options.columns:
        raise InputError("--weight and --by need --column, to say which column holds the items.")
    if not (options.columns or options.counts) and (plan := known_plan(grid, options)):
        return plan
    if options.as_ == "profile":
        return _histogram(grid, options)
    plan = _Guess(grid, options).plan()
    used = {*plan.labels, *(plan.counts if isinstance(plan, Matrix) else [plan.weight, *plan.by])}
    unused = [grid.names[column] for column in grid.columns if column not in used]
    if unused and options.group is None:
        grid.notes.append(f"Left out columns: {listed(unused)}.")
    return plan


def _with_details(grid: Grid, plan: Plan, options: Options) -> Plan:
    """Add the columns that say something of each sample, such as its group and its block."""
    group = [] if grid.group is None else [grid.group]
    if isinstance(plan, Matrix) and plan.samples == "rows":
        return replace(plan, details=sorted(grid.names.keys() - set(plan.counts)))
    if not (isinstance(plan, Records) and plan.by):
        return plan
    # Plots are often numbered anew within each group.
    by = plan.by if grid.variety(*plan.by, *group) == grid.variety(*plan.by) else group + plan.by
    others = [column for column in grid.names if column not in (*plan.labels, plan.weight)]
    details = [c for c in others if c in group or grid.variety(*by, c) == grid.variety(*by)]
    return replace(plan, by=by, details=details)


def _stated_records(grid: Grid, options: Options) -> Records:
    labels, by = ([*map(grid.find, as_names(names))] for names in (options.column, options.by))
    if options.weight is not None:
        return Records(labels, grid.find(options.weight), by)
    others = [column for column in grid.numeric if column not in (*labels, *by)]
    weights = grid.called(COUNTS, weight_columns(grid, find_roles(grid, options).counts))
    for weight in (column for column in weights if column in others):
        values, name = grid.numbers[:, weight], grid.name_for(weight)
        is_list = grid.variety(*labels, *by) > _MOSTLY_DISTINCT and values.max() > 1
        if (values == 0).any() or (is_list and not options.reads_presence):
            doubt = f"each row may stand for as many items as {grid.quoted(weight)} says."
            ignored = [*as_names(options.ignore), name]
            raise Doubt(doubt, [{"weight": name}, {"ignore": ignored}])
        return Records(labels, None, by, title=f"unweighted rows, despite {grid.quoted(weight)}")
    return Records(labels, None, by)


def _histogram(grid: Grid, options: Options) -> Histogram:
    """Read a profile: the times first, then the kinds of each sample."""
    by = [*map(grid.find, as_names(options.by))] or grid.called(SAMPLES, grid.columns)[:1]
    numeric = [column for column in grid.numeric if column not in by and grid.names[column]]
    if options.columns:
        times = grid.find(options.columns[0])
        numeric = [times, *(column for column in numeric if column != times)]
    if len(numeric) < 2:
        raise InputError(
            f"{grid.table.name}: a profile has two columns of numbers: how many times, and how "
            f"many kinds were seen so often. It starts:\n{grid.table.preview()}\n"
            "For one count for each kind, use --as counts."
        )
    if not by and grid.variety(numeric[0]) < 1:
        by = grid.textual[:1]
    stated = _stated_counts(grid, options) or [*map(grid.find, as_names(options.weight))]
    return Histogram(numeric[0], stated or numeric[1:], by)


def _stated_counts(grid: Grid, options: Options) -> list[int]:
    found = {column for text in as_names(options.counts) for column in grid.find_range(text)}
    return sorted(found - grid.ignored_columns)


class _Guess:
    """A list of counts, a long table or a matrix."""

    def __init__(self, grid: Grid, options: Options) -> None:
        self._grid, self._options = grid, options
        self._roles = find_roles(grid, options)
        if counts := _stated_counts(grid, options):
            labels = sorted(set(self._roles.labels).difference(counts))
            before = [column for column in grid.columns if column < counts[0]]
            self._roles = Roles(
                labels or [c for c in before[:1] if grid.variety(c) == 1], counts, []
            )

    def plan(self) -> Records | Matrix:
        grid, options = self._grid, self._options
        labels, counts, measures, _ = self._roles
        if not counts and measures and (options.says_counted or grid.called(COUNTS, measures)):
            self._roles = Roles(labels, grid.called(COUNTS, measures) or measures, [])
            return self.plan()  # which will name the first cell that is no count
        if not counts:
            self._ask("no column holds whole counts." if measures else "no column holds counts.")
        if mixed_ranks(grid) and not options.says_counted:
            self._ask("taxa of several ranks may count the same items.")
        if not options.counts:
            self._refuse_text_or_profile()
            labels, counts = self._among_numbers() if not labels else (labels, counts)
            counts = counts if options.samples else self._count_column(counts)
        if len(counts) == 1 and labels and options.samples != "rows":
            return self._long_table(labels, counts[0]) or self._list(labels, counts[0])
        return self._matrix(labels, counts)

    def _ask(self, doubt: str, *readings: Reading) -> NoReturn:
        raise Doubt(doubt, readings or offers(self._grid, self._roles, self._options))

    def _refuse_text_or_profile(self) -> None:
        grid, (labels, counts, *_) = self._grid, self._roles
        if self._options.says_counted:
            return
        if not grid.header and grid.table.separator == " " and set(labels) & set(grid.textual):
            self._ask(
                "this may be counts, or text.", *({"as_": a} for a in ("counts", "words", "lines"))
            )
        if grid.textual or len(counts) > 2 or len(grid.columns) > 3:
            return
        # Under "abundance" and "species" may stand counts and ids, or the two sides of a profile.
        named = [column for column in grid.numeric if grid.names[column]]
        if len(named) == 2 and not any(
            plain(grid.names[c]).endswith(("id", "rank")) for c in named
        ):
            first, second = map(grid.name_for, named)
            headless = {} if grid.header else {"header": False}
            self._ask(
                "two columns of numbers may be a profile or counts.",
                {"as_": "profile"},
                {"as_": "counts"},
                {"as_": "profile", "column": second, **headless},
                {"column": first, **headless},
            )

    def _among_numbers(self) -> tuple[list[int], list[int]]:
        """Decide whether a table of numbers alone has a column of ids."""
        grid, options, counts = self._grid, self._options, self._roles.counts
        if len(counts) == 1 or (len(grid.rows) == 1 and not grid.header):
            if not (options.says_counted or grid.called(COUNTS, counts)):
                raw = {"column": grid.name_for(counts[0])} if grid.header else {"as_": "lines"}
                self._ask(
                    "the numbers may be counts, or the items themselves.", {"as_": "counts"}, raw
                )
        elif options.samples and is_serial(grid, counts[0]):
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
        named = count_columns(grid, counts)
        rivals = [
            column
            for column in counts
            if column not in named[:1]
            and not says(grid.names[column], ANNOTATIONS | CIRCUMSTANCES | TOTALS)
            and not grid.is_empty(column)
            and (grid.numbers[:, column] == OTHER_NUMBER).mean() <= 0.5
        ]
        if not named or (rivals[1:] and all(len(grid.names[c]) <= len("NE") for c in counts)):
            return counts  # "N" may be north
        if rivals:
            self._ask(f"{grid.quoted(named[0])} may be the only column of counts.")
        return named

    def _long_table(self, labels: list[int], count: int) -> Records | None:
        grid = self._grid
        samples = [c for c in grid.called(SAMPLES, labels) if not self._is_group(c)]
        if len(labels) < 2 or not samples:
            return None
        others = [column for column in labels if column not in samples]
        kinds = grid.called(KINDS, others) if others[1:] else others
        kind = with_genus(grid, kinds[-1]) if kinds else []
        if samples[1:] or not kind or set(kinds) - set(kind) or not grid.called(COUNTS, [count]):
            self._ask("this may be a long table of several samples.")
        return Records(kind, count, samples)

    def _list(self, labels: list[int], count: int) -> Records:
        grid, options = self._grid, self._options
        kinds = grid.called(KINDS, labels)
        is_named = options.says_counted or grid.called(COUNTS, [count])
        label = self._row_names(kinds or labels, KINDS)
        if grid.variety(*label) < 1 or (label[1:] and label != with_genus(grid, label[-1])):
            if len(grid.columns) > 2 or not (is_named or kinds):
                self._ask("labels repeat, so this is no plain list of counts.")
            grid.notes.append("Added up the rows that have the same label.")
        elif not is_named:
            values = grid.numbers[:, count]
            has_rare = (values[values >= 0] <= _RARE).any() and count in weight_columns(
                grid, [count]
            )
            is_bare = len(grid.columns) == 2 and not says(
                grid.names[count], CIRCUMSTANCES | ANNOTATIONS
            )
            if not (is_bare or (has_rare and not self._roles.measures)) or (
                label[0] in grid.numeric and not kinds
            ):
                self._ask(f"the numbers in column {grid.quoted(count)} may not be counts.")
        return Records(label, count)

    def _matrix(self, labels: list[int], counts: list[int]) -> Matrix:
        grid, options = self._grid, self._options
        axis = options.samples or self._axis(labels, counts)
        labels = [column for column in labels if not self._is_group(column)]
        names = self._row_names(labels, KINDS if axis == "columns" else SAMPLES)
        if options.counts or len(counts) == 1:
            return Matrix(names, counts, axis)
        if not options.samples and names and grid.variety(*names) < _MOSTLY_DISTINCT:
            self._ask("names repeat in its rows, so these may be records, and not a matrix.")
        run = longest_run(grid, counts)
        is_wary = self._roles.has_design and len(grid.rows) >= _ROWS_FOR_WARINESS
        oddities = Oddities(grid, run, axis)
        kept = set(oddities.plain_columns(wary=is_wary)).difference(oddities.never_rare())
        others = sorted(counts + self._roles.measures)
        odd = [column for column in others if column not in kept and not grid.is_empty(column)]
        if odd:
            self._ask(f"some numbers may not be counts: {listed([grid.names[c] for c in odd])}.")
        return Matrix(names, counts, axis)

    def _axis(self, labels: list[int], counts: list[int]) -> str:
        """Tell from the header above the row names what the rows are."""
        grid = self._grid
        kinds, samples = grid.called(KINDS, labels), grid.called(SAMPLES, labels)
        if len(counts) == 1:
            return "columns"
        if axis := self._axis_of_groups(labels, counts):
            return axis
        if kinds and max(map(grid.variety, kinds)) >= _MOSTLY_DISTINCT:
            fields = sum(column < counts[0] for column in set(labels).intersection(grid.textual))
            is_records = fields > max(len(counts), 2) and not self._options.counts
            if not is_records and not (samples and max(map(grid.variety, samples)) == 1):
                return "columns"
        if not kinds and (samples or (len(grid.rows) == 1 and not grid.header)):
            return "rows"
        if self._options.counts:
            self._ask(
                "the samples may be its rows or its columns.",
                *({"samples": a} for a in ("rows", "columns")),
            )
        return self._ask("nothing shows for certain what its rows and columns are.")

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

    def _is_group(self, column: int) -> bool:
        return column == self._grid.group
