"""Tables that programs write. To add one, add a row to `_KNOWN_LAYOUTS`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from unseen.readers.layout.grid import Grid
from unseen.readers.layout.plans import Histogram, Matrix, Plan, Records
from unseen.readers.layout.vocabulary import SAMPLES, FieldWords, plain
from unseen.readers.options import Doubt, Options

#: The column with each name; names are in the form that `vocabulary.plain` gives.
Columns = dict[str, int]

#: Columns of our own output that say how large each sample is.
EXTENTS = ("units", "reads")

_TAXA = FieldWords("taxa", "reads")
_KRAKEN_RANK = re.compile(r"[URDKPCOFGS]\d*|-")
# A known header has its fixed names within so many columns.
_NAMED_COLUMNS = 200


@dataclass(frozen=True)
class _Layout:
    title: str
    #: The names that its header must have.
    needs: str
    plan: Callable[[Columns, Grid], Plan | None]
    #: The other columns of numbers that it may have; None for any.
    allows: str | None = None

    def fits(self, columns: Columns, grid: Grid) -> bool:
        needed = set(self.needs.split())
        if not needed <= columns.keys() or self.allows is None:
            return needed <= columns.keys()
        numeric = {plain(grid.names[column]) for column in grid.numeric}
        return numeric <= needed.union(self.allows.split(), [""])


def _filled(at: Columns, grid: Grid, *names: str) -> list[int]:
    """Return those of some optional columns that are there, and not empty."""
    return [at[name] for name in names if name in at and not grid.is_empty(at[name])]


def _counts_beside(at: Columns, grid: Grid, names: str) -> list[int]:
    return sorted(set(grid.numeric) - {at.get(name) for name in names.split()})


def _count_list(at: Columns, grid: Grid) -> Plan | None:
    # The names are so common that any further column, such as "site", may change the meaning.
    extents = [at[name] for name in EXTENTS if at.get(name) in grid.numeric]
    if len(at.keys() - {"sample", "label", "count"}) > len(extents):
        return None
    by = [at["sample"]] if "sample" in at else []
    return Records([at["label"]], at["count"], by, details=extents)


def _counted_items(at: Columns, grid: Grid) -> Plan | None:
    # These are our names for the columns of uniq -c. Items that are all numbers may be counts.
    is_clear = len(at) == 2 and grid.table.is_exact and grid.numbers[:, at["item"]].min() < 0
    return Records([at["item"]], at["count"]) if is_clear else None


def _profile(at: Columns, grid: Grid) -> Plan:
    others = [column for column in grid.textual if column not in (at["times"], at["kinds"])]
    by = [at["sample"]] if "sample" in at else grid.called(SAMPLES, others)[:1]
    return Histogram(at["times"], [at["kinds"]], by, details=[at[n] for n in EXTENTS if n in at])


def _picard(at: Columns, grid: Grid) -> Plan:
    # Optical duplicates are no further draws from the library.
    sets = at.get("nonopticalsets", at["allsets"])
    return Histogram(grid.columns[0], [sets], words=FieldWords("molecules", "read pairs"))


def _rearrangements(at: Columns, grid: Grid) -> Plan | None:
    """AIRR, or the older names of Change-O. With cells, a row is one of a cell's chains."""
    if not (clone := _filled(at, grid, "cloneid", "clone")):
        return None
    by = _filled(at, grid, "repertoireid", "sampleid", "sample")[:1]
    if cell := _filled(at, grid, "cellid"):
        return Records(clone[:1], None, by, item=cell[0], words=FieldWords("clones", "cells"))
    weight = next(iter(_filled(at, grid, "duplicatecount", "dupcount")), None)
    return Records(clone[:1], weight, by, empty_weight=1, may_have_totals=False)


def _contigs(at: Columns, grid: Grid) -> Plan:
    """Cell Ranger has a row for each chain of a cell."""
    words = FieldWords("clones", "cells")
    return Records([at["rawclonotypeid"]], item=at["barcode"], words=words, no_kinds="^None$")


def _mothur_taxa(at: Columns, grid: Grid) -> Plan:
    """mothur's summary counts each read again at every level above its own."""
    level = at["taxlevel"]
    if level not in grid.kept_values:
        levels = sorted(set(grid.labels(level)), key=lambda text: (len(text), text))[:-4:-1]
        readings = [{"where": {grid.names[level]: text}} for text in levels]
        raise Doubt("a summary of taxa counts each read at several levels.", readings)
    counts = [column for column in grid.numeric if column > at["total"]] or [at["total"]]
    return Matrix([at["rankid"], at["taxon"]], counts, "columns", words=_TAXA)


def _mothur(at: Columns, grid: Grid) -> Plan | None:
    if not (size := grid.names.get(2, "")).lower().startswith("num"):
        return None
    # A file may hold each group once for each distance, which is called its label.
    names = [at["group"]] if grid.variety(at["group"]) == 1 else [at["group"], at["label"]]
    counts = _counts_beside(at, grid, f"label group {plain(size)}")
    words = FieldWords("ASVs" if "asv" in size.lower() else "OTUs", "reads")
    return Matrix(names, counts, "rows", is_ragged=True, words=words, may_have_totals=False)


def _biom(at: Columns, grid: Grid) -> Plan:
    counts = _counts_beside(at, grid, "otuid taxonomy consensuslineage confidence")
    # Without its "#", the table has been through a spreadsheet.
    is_edited = not grid.names[at["otuid"]].startswith("#")
    return Matrix([at["otuid"]], counts, "columns", may_have_totals=is_edited)


def _kaiju(at: Columns, grid: Grid) -> Plan:
    no_kinds = "^(unclassified$|cannot be assigned|belong to a )"
    return Records([at["taxonname"]], at["reads"], [at["file"]], words=_TAXA, no_kinds=no_kinds)


_KNOWN_LAYOUTS = (
    _Layout("a list of counts", "label count", _count_list, allows="sample units reads"),
    _Layout("a list of counts", "item count", _counted_items),
    _Layout("a profile", "times kinds", _profile, allows="sample units reads"),
    _Layout("a zipfR spectrum", "m vm", lambda at, _: Histogram(at["m"], [at["vm"]]), allows="vvm"),
    _Layout(
        "a zipfR frequency list",
        "k f",
        lambda at, _: Records([at.get("type", at["k"])], at["f"]),
        allows="type",
    ),
    _Layout(
        "a khmer histogram",
        "abundance count cumulative cumulativefraction",
        lambda at, _: Histogram(at["abundance"], [at["count"]]),
    ),
    _Layout("Picard's histogram of duplicates", "allsets", _picard),
    _Layout(
        "Picard's histogram of duplicates",
        "duplicationgroupcount",
        lambda at, grid: Histogram(grid.columns[0], grid.numeric[1:]),
    ),
    _Layout("AIRR rearrangements", "sequenceid", _rearrangements),
    _Layout("Cell Ranger's contigs", "barcode contigid rawclonotypeid", _contigs),
    _Layout("a mothur summary of taxa", "taxlevel rankid taxon daughterlevels total", _mothur_taxa),
    _Layout("a mothur shared file", "label group", _mothur),
    _Layout(
        "a featureCounts table",
        "geneid chr start end strand length",
        lambda at, grid: Matrix(
            [at["geneid"]],
            _counts_beside(at, grid, "geneid chr start end strand length"),
            "columns",
        ),
    ),
    _Layout(
        "a Bracken report",
        "name taxonomyid krakenassignedreads newestreads",
        lambda at, _: Records([at["name"]], at["newestreads"], words=_TAXA),
    ),
    _Layout("a Kaiju table", "file reads taxonid taxonname", _kaiju),
    _Layout("a BIOM table", "otuid", _biom),
)


def known_plan(grid: Grid, options: Options) -> Plan | None:
    """Return the plan of a table whose layout is known, unless the options say otherwise."""
    if plan := _species_of_paths(grid):
        return plan
    if grid.header is None:
        return _kraken(grid)
    columns = {plain(grid.names[column]): column for column in grid.columns[:_NAMED_COLUMNS]}
    columns |= {plain(grid.names[column]): column for column in grid.columns[-_NAMED_COLUMNS:]}
    for layout in _KNOWN_LAYOUTS:
        plan = layout.plan(columns, grid) if layout.fits(columns, grid) else None
        if plan and _agrees(plan, options):
            return replace(plan, title=layout.title)
    return None


def _agrees(plan: Plan, options: Options) -> bool:
    """What the user says goes before what a header suggests."""
    if isinstance(plan, Histogram):
        return options.as_ != "counts"
    axis = plan.samples if isinstance(plan, Matrix) else "columns"
    has_counts = not isinstance(plan, Matrix) or bool(plan.counts)
    return has_counts and options.as_ != "profile" and options.samples in (None, axis)


def _species_of_paths(grid: Grid) -> Plan | None:
    """Kraken and MetaPhlAn may give each taxon a row: "g__Vibrio", "g__Vibrio|s__cholerae"."""
    column = grid.columns[0]
    paths = grid.labels(column)
    species = [path for path in paths if "|s__" in path]
    if not grid.numeric or {path.rpartition("|")[0] for path in species}.isdisjoint(paths):
        return None
    title, above = "the species of a report of taxa", r"(^|\|)[^s|]__[^|]*$"
    return Matrix([column], grid.numeric, "columns", title=title, words=_TAXA, no_kinds=above)


def _kraken(grid: Grid) -> Plan | None:
    """Kraken's reports have no header, and count each read again at every rank above its own."""
    columns = list(grid.names)
    if len(columns) not in (6, 8) or not all(map(_KRAKEN_RANK.fullmatch, grid.labels(columns[-3]))):
        return None
    rank, _, name = columns[-3:]
    if rank in grid.kept_values:
        return Records([name], columns[1], title="a Kraken report", words=_TAXA)
    raise Doubt(
        "a Kraken report counts each read at several ranks.",
        [{"where": {grid.names[rank]: code}} for code in "SGF"],
    )
