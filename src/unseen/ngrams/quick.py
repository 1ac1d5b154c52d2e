"""The quick form of a model: its arrays as they lie in memory, in an Arrow IPC file.

This is a stored format, described in docs/language-models.md. Files of version 1 must always open.
"""

from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
from zlib_ng import zlib_ng

from unseen.core import InputError, available_cores, map_on_threads
from unseen.ngrams.corpus import TOKENS, Tokenization
from unseen.ngrams.trie import MOST_ORDER, Trie
from unseen.ngrams.words import Lexicon

_FORMAT, _VERSION = b"unseen-ngrams", b"1"
_COLUMNS = {
    "starts": np.int32,
    "words": np.int32,
    "log_probabilities": np.float32,
    "backoffs": np.float32,
    "orders": np.int32,
    "vocabulary": np.uint8,
}
_KEEPS_CASE = {b"false": False, b"true": True}


def write_quick(stream: BinaryIO, trie: Trie, lexicon: Lexicon, tokenization: Tokenization) -> None:
    arrays = [*trie, np.frombuffer(lexicon.to_lines(), np.uint8)]
    metadata = {
        "format": _FORMAT,
        "version": _VERSION,
        "tokens": tokenization.tokens,
        "keep_case": str(tokenization.keep_case).lower(),
        "crc32": _checksums(arrays),
    }
    batch = pa.record_batch(list(map(_as_list, arrays)), names=list(_COLUMNS), metadata=metadata)
    with pa.ipc.new_file(stream, batch.schema) as writer:
        writer.write_batch(batch)


def open_quick(path: str) -> tuple[Trie, Lexicon, Tokenization]:
    """Map a file into memory. It is checked first, since compiled code trusts what it reads."""
    damaged = InputError(f"{path} is cut short or damaged. Copy it again, or convert it anew.")
    try:
        reader = pa.ipc.open_file(pa.memory_map(path))
        metadata = reader.schema.metadata or {}
        _check_version(metadata, path)
        batch = reader.get_batch(0)
        batch.validate()
        arrays = [_from_list(batch[name], dtype) for name, dtype in _COLUMNS.items()]
        tokenization = Tokenization(
            metadata[b"tokens"].decode(), _KEEPS_CASE[metadata[b"keep_case"]]
        )
        is_whole = metadata[b"crc32"] == _checksums(arrays) and tokenization.tokens in TOKENS
    except InputError:
        raise
    except (pa.ArrowException, OSError, LookupError, ValueError) as error:
        raise damaged from error
    if not is_whole:
        raise damaged
    trie, lexicon = Trie(*arrays[:-1]), Lexicon.from_lines(arrays[-1].tobytes())
    if not _is_sound(trie, len(lexicon)):
        raise damaged
    return trie, lexicon, tokenization


def _check_version(metadata: dict[bytes, bytes], path: str) -> None:
    if metadata.get(b"format") != _FORMAT:
        raise InputError(f"{path} is an Arrow file, but not a language model.")
    if metadata[b"version"] != _VERSION:
        raise InputError(
            f"{path} has version {metadata[b'version'].decode():.20} of the quick form, which this "
            "release cannot read. Upgrade unseen."
        )


def _checksums(arrays: list[Any]) -> bytes:
    return b" ".join(
        b"%08x" % crc for crc in map_on_threads(zlib_ng.crc32, arrays, available_cores())
    )


def _as_list(values: Any) -> Any:
    """Make one row that holds all the values. `pa.array` would import pandas."""
    kind = pa.from_numpy_dtype(values.dtype)
    items = pa.Array.from_buffers(kind, len(values), [None, pa.py_buffer(values)])
    bounds = pa.py_buffer(np.array([0, len(values)], np.int64))
    return pa.Array.from_buffers(pa.large_list(kind), 1, [None, bounds], children=[items])


def _from_list(column: Any, dtype: Any) -> Any:
    if column.type != pa.large_list(pa.from_numpy_dtype(dtype)):
        raise ValueError(f"a column has the type {column.type}")
    return np.frombuffer(column.values.buffers()[1] or b"", dtype, len(column.values))


def _is_sound(trie: Trie, vocabulary_size: int) -> bool:
    """Whether every index in the trie stays inside its arrays."""
    starts, words, log_probabilities, backoffs, orders = trie
    return bool(
        2 <= len(orders) <= MOST_ORDER + 1
        and list(orders[:2]) == [0, vocabulary_size]
        and (np.diff(orders) >= 0).all()
        and len(words) == len(log_probabilities) == orders[-1]
        and len(starts) - 1 == len(backoffs) == orders[-2]
        and (starts[orders[:-1]] == orders[1:]).all()
        and (starts[1:] >= starts[:-1]).all()
        and words.view(np.uint32).max() < vocabulary_size
    )
