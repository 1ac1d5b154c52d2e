"""BIOM tables, version 1 (JSON) and 2 (HDF5). They stay sparse."""

import io
import json
from typing import Any

import numpy as np

from unseen.core import InputError, check_memory
from unseen.readers.formats.in_memory import nonzero_cells
from unseen.readers.formats.table import SparseTable
from unseen.readers.options import Options

# An entry's row, column and value, and the copies that sorting them makes.
_BYTES_PER_ENTRY = 48


def open_biom_json(name: str, text: str) -> SparseTable | None:
    """Read version 1; or return None for JSON of another kind."""
    try:
        table = json.loads(text) if '"matrix_type"' in text else {}
    except (ValueError, RecursionError):
        return None
    if not (isinstance(table, dict) and {"matrix_type", "rows", "columns", "data"} <= table.keys()):
        return None
    try:
        kinds, samples = ([str(one["id"]) for one in table[axis]] for axis in ("rows", "columns"))
        data = np.array(table["data"])
        if table["matrix_type"] == "sparse":
            return _checked(name, kinds, samples, *data.reshape(-1, 3).T)
        return _checked(
            name, kinds, samples, *nonzero_cells(data.reshape(len(kinds), len(samples)))
        )
    except (LookupError, TypeError, ValueError):
        raise _damaged(name) from None


def open_biom_hdf5(name: str, data: bytes, options: Options) -> SparseTable:
    """Read version 2, by its copy of the matrix that has a sample's entries together."""
    try:
        import h5py
    except ImportError:
        raise InputError(
            f"{name} is an HDF5 file, as BIOM 2 is. To read it, run: pip install 'unseen[biom]'"
        ) from None
    try:
        with h5py.File(io.BytesIO(data)) as file:
            stored = file["sample/matrix"]
            entries = max(
                len(stored["data"]), len(file["observation/ids"]), len(file["sample/ids"])
            )
            remedy = "Split the table, or raise --memory-limit."
            check_memory(entries * _BYTES_PER_ENTRY, name, remedy, options.memory_limit)
            kinds, samples = (
                [label.decode() for label in file[axis]["ids"][:]]
                for axis in ("observation", "sample")
            )
            columns = np.repeat(np.arange(len(samples)), np.diff(stored["indptr"]))
            return _checked(name, kinds, samples, stored["indices"][:], columns, stored["data"][:])
    except InputError:
        raise
    except (OSError, LookupError, TypeError, ValueError, AttributeError, RuntimeError):
        raise _damaged(name) from None


def _checked(
    name: str, kinds: list[str], samples: list[str], rows: Any, columns: Any, values: Any
) -> SparseTable:
    rows, columns = rows.astype(np.int64), columns.astype(np.int64)
    for places, names in ((rows, kinds), (columns, samples)):
        if len(places) != len(values) or ((places < 0) | (places >= len(names))).any():
            raise _damaged(name)
    return SparseTable(name, kinds, samples, rows, columns, values, "columns", "a BIOM table", True)


def _damaged(name: str) -> InputError:
    return InputError(f"{name} is no BIOM table, or a damaged one. Write or copy it again.")
