"""Gather samples into groups of replicates, by a column of the table or of a file of metadata."""

from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from unseen.core import Counts, InputError, Replicates, Sample
from unseen.core.words import plural
from unseen.readers.formats.cells import clean_label
from unseen.readers.formats.numbers import BLANK, MISSING, classify
from unseen.readers.layout.grid import find_name
from unseen.readers.options import Options
from unseen.readers.tables import read_rows
from unseen.readers.wording import listed

#: What is known of each sample, by column.
Details = dict[str, dict[str, str]]


def group_samples(
    samples: dict[str, Sample], details: Details, options: Options
) -> dict[str, Sample]:
    """Return a `Replicates` for each group; or, for presence and absence, an `Incidence`."""
    if not all(isinstance(sample, Counts) for sample in samples.values()):
        raise InputError(
            "A group is made of samples with labelled counts, not of profiles or frequencies."
        )
    notes: list[str] = []
    where = "The table"
    if options.metadata is not None:
        where, rows = options.metadata.name, options.metadata.rows
        matched = _match(list(samples), rows, where, notes)
        details = {name: details.get(name, {}) | row for name, row in matched.items()}
    columns = dict(enumerate(dict.fromkeys(key for row in details.values() for key in row)))
    if not columns:
        raise InputError(
            "--group needs a column that says which group each sample is in: in a table with a "
            "sample in each row or with --by, or else in a file of --metadata."
        )
    column = columns[find_name(columns, str(options.group), where)]
    members: dict[str, list[str]] = {}
    for name, row in details.items():
        members.setdefault("" if _is_blank(row.get(column, "")) else row[column], []).append(name)
    if ungrouped := members.pop("", None):
        notes.append(
            f'Left out {plural(len(ungrouped), "sample")} with no "{column}": {listed(ungrouped)}.'
        )
    if not members:
        raise InputError(f'{where} gives none of the samples a "{column}". Name another --group.')
    return {
        group: _group(samples, {name: details[name] for name in names}, column, notes, options)
        for group, names in members.items()
    }


def _group(
    samples: dict[str, Any], details: Details, column: str, notes: list[str], options: Options
) -> Sample:
    origin = samples[next(iter(details))].origin
    source = "" if options.metadata is None else f" of {PurePath(options.metadata.name).name}"
    origin = replace(
        origin,
        reading=f'{origin.reading}; grouped by "{column}"{source}',
        notes=(*origin.notes, *notes),
    )
    metadata = {
        name: {key: None if _is_blank(text) else text for key, text in row.items()}
        for name, row in details.items()
    }
    if options.reads_presence:
        origin = replace(origin, reading=f"incidence, from {origin.reading}")
    group = Replicates({name: samples[name] for name in details}, metadata=metadata, origin=origin)
    return group.to_incidence() if options.reads_presence else group


def _is_blank(text: str) -> bool:
    return classify(text) in (BLANK, MISSING)


@dataclass(frozen=True)
class Metadata:
    """A table with a row for each sample. It is read first, since its ids show which those are."""

    #: What the user gave.
    source: Any
    name: str
    rows: list[dict[str, str]]

    @property
    def cells(self) -> set[str]:
        return {text for row in self.rows for text in row.values()}


def read_metadata(source: Any, inputs: list[Any], options: Options) -> Metadata:
    """Read the file or frame that `source` names, and which is among the `inputs`."""
    if len(inputs) > 1:
        raise InputError(f"--metadata takes one file, not {len(inputs)}.")
    own = Options(column=options.group, header=True, memory_limit=options.memory_limit)
    return Metadata(source, *read_rows(inputs[0], own))


def _match(names: list[str], rows: list[dict[str, str]], where: str, notes: list[str]) -> Details:
    """Find each sample's row, by the column whose cells are most of the samples' names."""
    spellings = {name: _spellings(name) for name in names}

    def matched(column: str) -> dict[str, str]:
        ids = {row[column] for row in rows}
        found = {name: next((s for s in own if s in ids), None) for name, own in spellings.items()}
        return {name: spelling for name, spelling in found.items() if spelling is not None}

    column = max(rows[0], key=lambda column: len(matched(column)))
    if not (ids := matched(column)):
        raise InputError(
            f"{where} names none of the samples. They are {listed(names[:3])} and so on, but it "
            f"starts with {listed([row[column] for row in rows[:3]])}. Give both the same names; "
            "and check whether the table has its --samples in rows or in columns."
        )
    lacking = dict.fromkeys(name for name in names if name not in ids)
    # The second sample of one name is called "a (2)". Neither can be matched.
    twice = [name for name in ids if f"{name} (2)" in lacking]
    ids = {name: spelling for name, spelling in ids.items() if name not in twice}
    for name in twice:
        del lacking[f"{name} (2)"]
    by_id: dict[str, dict[str, str]] = {}
    torn = {row[column] for row in rows if by_id.setdefault(row[column], row) != row}
    doubled = [name for name in ids if ids[name] in torn]
    unused = sorted(by_id.keys() - {*ids.values(), *twice, ""})
    remarks = {
        f"Left out {plural(len(lacking), 'sample')} that {where} lacks": list(lacking),
        f"Left out {plural(len(doubled), 'sample')} with differing rows in {where}": doubled,
        "Left out the samples that share a name": twice,
        f"{where} has {plural(len(unused), 'row')} of no sample": unused,
    }
    notes += [f"{remark}: {listed(found)}." for remark, found in remarks.items() if found]
    if doubled and len(doubled) == len(ids):
        raise InputError(
            f'{where} has several, differing rows for each "{column}". Give each sample one.'
        )
    found = {name: by_id[spelling] for name, spelling in ids.items() if spelling not in torn}
    keys = [key for key in rows[0] if key != column] or [column]
    return {name: {key: row[key] for key in keys} for name, row in found.items()}


def _spellings(name: str) -> list[str]:
    """A sample that is a file may go by the file's name, with or without its endings."""
    file = PurePath(name).name
    return [name, clean_label(name), file, PurePath(file).stem, file.partition(".")[0]]
