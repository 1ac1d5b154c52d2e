"""Read the profiles of a `Histogram`."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from unseen.core import InputError, Profile, Sample, distinct_names
from unseen.readers.build.cleaning import Cleaner
from unseen.readers.build.counted import Counted, with_extent
from unseen.readers.build.matrix import gather
from unseen.readers.build.numerals import NO_VALUE, NotACountError, Numerals
from unseen.readers.layout.describing import describe
from unseen.readers.layout.grid import Grid
from unseen.readers.layout.plans import Histogram
from unseen.readers.layout.totals import role_of
from unseen.readers.options import Options
from unseen.readers.wording import shortened


def read_histogram(name: str, grid: Grid, plan: Histogram, options: Options) -> Counted:
    """Read one profile, or several. One with no name of its own is called `name`."""
    cleaner = Cleaner(grid, plan, plan.labels + plan.by + plan.details, plan.counts, options)
    (times, *texts), entries, height = gather(cleaner, name, options)
    notes = grid.notes + cleaner.finish()
    kinds = np.zeros((height, len(plan.counts)), np.int64)
    kinds[entries.rows, entries.columns] = entries.counts
    if height and (role_of(times[-1]) or (not times[-1] and kinds[-1].any())):
        notes.append("Left out the totals in the last row.")
        height -= 1
    numerals = Numerals(grid.labels(plan.times), grid.table.separator)
    column = f"{grid.table.name}, column {grid.quoted(plan.times)}"
    rows_of: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for row in range(height):
        try:
            seen = numerals.count(times[row])
        except NotACountError as error:
            raise InputError(f"{column}: {error}") from None
        if seen == NO_VALUE and not kinds[row].any():
            continue
        sample = " ".join(cells[row] for cells in texts[: len(plan.by)]) if plan.by else name
        if rows_of[sample].setdefault(max(seen, 0), row) != row:
            raise InputError(
                f"{column}: {shortened(times[row])} occurs twice, but a profile has one row for "
                "each number of times. If this column holds the numbers of kinds, name the other "
                "with --column; if the rows are kinds, use --as counts."
            )
    if any(0 in rows and kinds[rows[0]].any() for rows in rows_of.values()):
        notes.append("Left out the kinds that were seen 0 times.")
    origin = replace(describe(grid, plan), notes=tuple(notes))
    names: list[str] = []
    samples: list[Sample] = []
    for sample, rows in rows_of.items():
        cells = (cells[min(rows.values())] for cells in texts[len(plan.by) :])
        details = dict(zip((grid.names[c] for c in plan.details), cells, strict=True))
        for place, counts in enumerate(plan.counts):
            profile = Profile(
                {seen: kinds[row, place] for seen, row in rows.items()}, origin=origin
            )
            samples.append(with_extent(profile, details, options))
            parts = [sample] if plan.by or len(plan.counts) == 1 else []
            names.append(" ".join(parts + [grid.names[counts]] * (len(plan.counts) > 1)))
    return Counted(distinct_names(names), origin, lambda: samples)
