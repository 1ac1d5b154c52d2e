"""Tables whose columns have names and types: what Parquet and data frames share."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from unseen.readers.formats.arrays import Array, as_text, encoded
from unseen.readers.formats.cells import Cells
from unseen.readers.formats.table import Block


@dataclass(frozen=True)
class TypedBlock(Block):
    """Rows from `first_row` on. Their columns are fetched when they are wanted."""

    first_row: int
    fetch: Callable[[list[int]], list[Array]]
    fetch_numbers: Callable[[list[int]], Any] = lambda _: None

    def columns(self, wanted: list[int], width: int) -> list[Array]:
        return self.fetch(wanted)

    def numbers(self, wanted: list[int]) -> Any:
        return self.fetch_numbers(wanted)

    def line_of(self, row: int) -> int:
        return self.first_row + row


def typed_head(names: Sequence[str], height: int, arrays: Sequence[Array]) -> Cells:
    """Make cells of the first rows, below their names. An array may hold several columns."""
    texts = ["", *names]
    codes = np.empty(len(names) * height, np.int64)
    starts = np.cumsum([0, *map(len, arrays)])
    by_type = defaultdict(list)
    for index, array in enumerate(arrays):
        # Columns of one type are coded together, so a wide table costs little more than a narrow.
        by_type[index if pa.types.is_dictionary(array.type) else array.type].append(index)
    for members in by_type.values():
        found, distinct = encoded(as_text(pa.concat_arrays([arrays[i] for i in members])))
        places = np.concatenate([np.arange(starts[i], starts[i + 1]) for i in members])
        codes[places] = found + len(texts)
        texts += distinct.to_pylist()
    rows = np.vstack([np.arange(len(names)) + 1, codes.reshape(len(names), height).T])
    return Cells(texts, rows, np.arange(height + 1), np.full(height + 1, len(names)))
