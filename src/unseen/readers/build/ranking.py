"""Kinds as tables of labels and counts: by sample, commonest first, then by first appearance."""

import glob
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from unseen import counting
from unseen.core import Ints, Table
from unseen.readers.build.database import PART_ROWS, open_database


class Part(NamedTuple):
    """Some of the kinds, and a function that makes the labels of a few of them."""

    samples: Ints
    counts: Ints
    first: Ints
    labels: Callable[[Ints], list[Any]]


def ranked(parts: Iterable[Part], spill_limit: int | None) -> Iterator[tuple[int, Table]]:
    """Yield short tables, each of one sample. Several parts need a limit, and sort on disk."""
    for samples, counts, labels in (
        _in_memory(*parts) if spill_limit is None else _on_disk(parts, spill_limit)
    ):
        bounds = [0, *(np.flatnonzero(np.diff(samples)) + 1).tolist(), len(samples)]
        for start, stop in pairwise(bounds):
            yield (
                int(samples[start]),
                Table({"label": labels[start:stop], "count": counts[start:stop]}),
            )


def _in_memory(part: Part) -> Iterator[tuple[Ints, Ints, list[Any]]]:
    order = np.lexsort((part.first, -part.counts, part.samples))
    for start in range(0, len(order), PART_ROWS):
        rows = order[start : start + PART_ROWS]
        yield part.samples[rows], part.counts[rows], part.labels(rows)


def _on_disk(parts: Iterable[Part], memory_limit: int) -> Iterator[tuple[Ints, Ints, list[Any]]]:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    from unseen.readers.build.group_by import JOINT, decoded

    # Lines may hold stray bytes, which Arrow's strings refuse; so they are sorted as bytes.
    schema = pa.schema(
        dict.fromkeys(("sample", "count", "first"), pa.int64()) | {"label": pa.large_binary()}
    )
    are_joined = False
    with open_database(memory_limit, ordered=True) as (connection, folder):
        path = folder / "kinds.parquet"
        with ParquetWriter(path, schema, use_dictionary=False) as writer:
            for part in parts:
                labels = part.labels(np.arange(len(part.counts)))
                if are_joined := are_joined or any(
                    isinstance(label, tuple) for label in labels[:1]
                ):
                    stored = [JOINT.join(map(str.encode, label)) for label in labels]
                else:
                    stored = [label.encode(errors=counting.KEEP_STRAYS) for label in labels]
                writer.write_table(pa.table([*part[:3], stored], schema=schema))
        kinds: Any = connection.read_parquet(glob.escape(str(path)))
        for batch in kinds.order('"sample", "count" DESC, "first"').to_arrow_reader(PART_ROWS):
            if are_joined:
                labels = decoded(batch["label"], are_joined=True)
            else:
                labels = [
                    one.decode(errors=counting.KEEP_STRAYS) for one in batch["label"].to_pylist()
                ]
            yield batch["sample"].to_numpy(), batch["count"].to_numpy(), labels
