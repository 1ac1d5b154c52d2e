"""Decide what a table's columns mean: from the options, a known layout, or its structure."""

from dataclasses import replace
from typing import NoReturn

import numpy as np

from unseen.core import InputError, Ints
from unseen.readers.formats.numbers import MISSING
from unseen.readers.formats.table import head_height
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.guessing import guess_plan
from unseen.readers.layout.known import known_plan
from unseen.readers.layout.oddities import ROUND_STEP, Oddities
from unseen.readers.layout.plans import Histogram, Matrix, Plan, Records
from unseen.readers.layout.roles import find_roles, stated_counts, weight_columns
from unseen.readers.layout.subtotals import find_subtotals
from unseen.readers.layout.vocabulary import COUNTS, SAMPLES
from unseen.readers.options import Doubt, Options, Reading, as_names
from unseen.readers.wording import listed

# If more of the rows than this are odd, it is not they that differ from the rest.
_MOST_MEASURED_SHARE = 0.6
# Shares are of one of these wholes, which rounding may miss by so much. So many samples show it.
_WHOLES, _ROUNDING, _SAMPLES_FOR_SHARES = (100, 1000, 10**4, 10**6), 0.05, 3
# If so many numbers are nearly all round, and none is above 100%, they were estimated.
_CELLS_FOR_COVER, _ROUND_SHARE, _FULL_COVER = 20, 0.8, 100


def find_plan(grid: Grid, options: Options) -> Plan:
    """Return the one plan that fits, or raise a `Doubt`."""
    if not grid.columns:
        raise InputError(f"{grid.table.name}: no column is left. Ignore fewer.")
    if options.by and not options.columns:
        raise InputError("--weight and --by need --column, to say which column holds the items.")
    plan = None if options.columns or options.counts else known_plan(grid, options)
    if plan is None and options.as_ == "profile":
        plan = _histogram(grid, options)
    elif plan is None:
        plan = (_stated_records if options.counts_rows else guess_plan)(grid, options)
        if options.as_ != "counts" and options.units is None:
            _doubt_counts(grid, plan, options)
    return plan if options.group is None else _with_details(grid, plan)


def _with_details(grid: Grid, plan: Plan) -> Plan:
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
    weights = grid.called(COUNTS, weight_columns(grid, find_roles(grid, options).counts))
    weight = next((column for column in weights if column not in by), None)
    if weight is None:
        return Records(labels, None, by)
    values, name = grid.numbers[:, weight], grid.name_for(weight)
    is_list = not grid.repeats(*labels, *by) and values.max() > 1
    if (values == 0).any() or (is_list and not options.reads_presence):
        doubt = f"each row may stand for as many items as {grid.quoted(weight)} says."
        raise Doubt(doubt, [{"weight": name}, {"ignore": [*as_names(options.ignore), name]}])
    return Records(labels, None, by, title=f"unweighted rows, despite {grid.quoted(weight)}")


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
    stated = stated_counts(grid, options) or [*map(grid.find, as_names(options.weight))]
    return Histogram(numeric[0], stated or numeric[1:], by)


def _doubt_counts(grid: Grid, plan: Records | Matrix, options: Options) -> None:
    """Ask about lines that are no kinds and numbers that are no counts, in settled columns."""
    labels = grid.labels(plan.labels[-1]) if plan.labels else []
    rows = [row for row, label in enumerate(labels) if label not in grid.ignored_rows]
    if not (rows and plan.counts):
        return
    labels, held = [labels[row] for row in rows], grid.numbers[rows][:, plan.counts]
    held = np.where(held < MISSING, 1, held) if options.reads_presence else held
    _doubt_sums(grid, plan, labels, held, options)
    has_kinds_in_rows = isinstance(plan, Matrix) and plan.samples == "columns" and plan.counts[1:]
    if has_kinds_in_rows and not grid.repeats(*plan.labels):
        _doubt_measured_rows(labels, held, options)
    in_samples = held.T if isinstance(plan, Matrix) and plan.samples == "rows" else held
    may_be_cover = _is_cover(held) and not grid.called(COUNTS, plan.counts)
    if options.as_ is None and (may_be_cover or _are_shares(in_samples)):
        doubt = "its numbers may be estimates of cover, or rounded shares."
        raise Doubt(doubt, [{"as_": "incidence"}, {"as_": "counts"}])


def _is_cover(held: Ints) -> bool:
    filled = held[held > 1]
    may_be = len(filled) >= _CELLS_FOR_COVER and filled.min() < filled.max() <= _FULL_COVER
    return bool(may_be and (filled % ROUND_STEP == 0).mean() >= _ROUND_SHARE)


def _are_shares(held: Ints) -> bool:
    """Whether each column adds up to 100 or so, but not exactly, as a rarefied sample would."""
    sums = np.maximum(held, 0).sum(axis=0)
    is_near = np.isclose(sums[:, None], _WHOLES, rtol=_ROUNDING).all(axis=0).any()
    return bool(is_near and len(sums) >= _SAMPLES_FOR_SHARES and sums.min() < sums.max())


def _doubt_sums(
    grid: Grid, plan: Records | Matrix, labels: list[str], held: Ints, options: Options
) -> None:
    subtotals, totals = find_subtotals(labels, held)
    if isinstance(plan, Matrix) and len(plan.labels) == 1:
        counted = set(np.flatnonzero(held.max(axis=1) > 0).tolist()) - totals
        if any(not labels[row] for row in counted):
            _offer_to_ignore("some rows have no name, and may be sums.", [""], options)
    # A long table's rows without a kind are skipped anyway.
    names = [*dict.fromkeys(labels[row] for row in subtotals if labels[row])]
    if len(names) > 1 and len(grid.table.head.lines) >= head_height(grid.width):
        raise InputError(
            f"{grid.table.name}: some rows are sums of their neighbours, such as "
            f"{listed(names[:3])}. Remove them all, or leave them out with --where; or, if "
            "they are kinds like the others, add --as counts."
        )
    if grid.header:
        header = [grid.names[column] for column in plan.counts]
        names += [header[place] for place in find_subtotals(header, held.T)[0]]
    if names:
        _offer_to_ignore(f"these are sums of their neighbours: {listed(names)}.", names, options)


def _doubt_measured_rows(labels: list[str], held: Ints, options: Options) -> None:
    odd = Oddities(labels, held, are_kinds=True).odd_rows()
    if 0 < len(odd) <= _MOST_MEASURED_SHARE * len(labels):
        names = [labels[row] for row in odd]
        has_units = odd == [0] and (held[0] >= held).all()  # as iNEXT has them
        others = [{"as_": "incidence", "units": "first"}] * bool(has_units)
        _offer_to_ignore(f"these may be no kinds: {listed(names)}.", names, options, *others)


def _offer_to_ignore(doubt: str, names: list[str], options: Options, *others: Reading) -> NoReturn:
    ignored = {"ignore": [*as_names(options.ignore), *names]}
    raise Doubt(doubt, [ignored, *others, {"as_": "counts"}])
