"""Alphabets of any labels. Stored streams depend on their order and their fingerprint."""

import contextlib
import dataclasses
import re
import struct
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
from zlib_ng.zlib_ng import crc32

from unseen.coders.alphabet import Alphabet, Symbols, integers
from unseen.core import InputError, as_weights, in_symbol_order, split_labels, whole_number

#: A row of probabilities has up to this many. Each takes a frequency of at least 1 in 2^32,
#: which at this size costs 0.01 bits a symbol.
MAX_ROW = 1 << 24
# Symbols are signed 64-bit integers.
_MAX_ALPHABET_SIZE = 2**63
_ADDRESS = re.compile(" at 0x[0-9a-fA-F]+")


class Labels(Alphabet):
    """Any hashable labels, each of which stands for its place among them."""

    has_labels = True

    def __init__(self, labels: Iterable[Any]) -> None:
        labels = tuple(labels.tolist() if isinstance(labels, np.ndarray) else labels)
        try:
            self._symbols = {label: symbol for symbol, label in enumerate(labels)}
        except TypeError as error:
            raise InputError(f"Labels must be fit to be the keys of a dict: {error}.") from None
        if not labels:
            raise InputError("An alphabet needs at least one label.")
        if len(self._symbols) < len(labels):
            raise InputError(
                f"The alphabet has {Counter(labels).most_common(1)[0][0]!r:.60} more than once. "
                "List each label once, as set(items) does."
            )
        super().__init__(len(labels))
        self.labels, self.fingerprint = labels, crc32(_describe(labels))
        is_numeric = are_integers(labels, -(2**63), 2**63)
        self._table = np.fromiter(labels, np.int64 if is_numeric else object, len(labels))

    def find(self, item: Any) -> int | None:
        try:
            return self._symbols.get(item)
        except TypeError:  # unhashable
            return None

    def to_symbols(self, items: Any, position: int = 0) -> Symbols:
        if not np.iterable(items) or isinstance(items, Mapping | Set):
            raise InputError(f"Expected a sequence of labels, not {items!r:.60}.")
        shape = items.shape if isinstance(items, np.ndarray) else -1
        items = items.ravel().tolist() if isinstance(items, np.ndarray) else list(items)
        try:
            symbols = np.fromiter(map(self._symbols.__getitem__, items), self.dtype, len(items))
        except (KeyError, TypeError):
            index = [self.find(item) for item in items].index(None)
            raise self.unknown(items[index], position + index) from None
        symbols.setflags(write=False)
        return symbols.reshape(shape)

    def to_items(self, symbols: Symbols) -> Any:
        items = self._table[symbols]
        return items.tolist() if items.dtype == object and items.ndim == 1 else items

    def unknown(self, item: Any, position: int) -> InputError:
        return InputError(
            f"{item!r:.60} at position {position} is not in the alphabet, which begins "
            f"{', '.join(f'{label!r:.20}' for label in self.labels[:5])}. Add it there."
        )


def as_alphabet(alphabet: Any, name: str = "alphabet_size") -> Alphabet:
    """Return the symbols ``0..k-1`` for a number k, or the labels of a string or a collection."""
    if isinstance(alphabet, Alphabet):
        return alphabet
    if not np.iterable(alphabet):
        return integers(whole_number(alphabet, name, least=1, most=_MAX_ALPHABET_SIZE))
    if isinstance(alphabet, Mapping | Set):
        unordered = list(alphabet)
        alphabet = [unordered[index] for index in label_order(unordered)]
    labels = Labels(alphabet)
    return integers(labels.size) if labels.labels == tuple(range(labels.size)) else labels


def split_alphabet(weights: Any) -> tuple[Alphabet | None, Any]:
    """Return the labels of a mapping, unless they are symbols, and the weights in their order."""
    labels, values = split_labels(weights)
    if labels is None:
        return None, weights
    if not labels or are_integers(labels, 0, MAX_ROW):
        return None, in_symbol_order(weights)
    order = label_order(labels)
    return Labels(labels[i] for i in order), as_weights(values, "Probabilities", labels)[order]


def label_order(labels: Sequence[Any]) -> list[int]:
    """Return the places of the labels in sorted order, or as they come if they have no order."""
    with contextlib.suppress(TypeError):
        return sorted(range(len(labels)), key=labels.__getitem__)
    return list(range(len(labels)))


def are_integers(labels: Sequence[Any], least: int, bound: int) -> bool:
    is_whole = all(kind is int or issubclass(kind, np.integer) for kind in set(map(type, labels)))
    return is_whole and least <= min(labels) and max(labels) < bound


def _describe(label: Any) -> bytes:
    """Return bytes that tell labels apart, and are the same in every process."""
    label = label.item() if isinstance(label, np.generic) else label
    if dataclasses.is_dataclass(label) and not isinstance(label, type):
        label = tuple(getattr(label, field.name) for field in dataclasses.fields(label))
    if isinstance(label, tuple):
        kind, content = b"t", b"".join(map(_describe, label))
    elif isinstance(label, frozenset):
        kind, content = b"z", b"".join(sorted(map(_describe, label)))
    elif isinstance(label, str):
        kind, content = b"s", label.encode(errors="surrogatepass")
    elif isinstance(label, bytes):
        kind, content = b"b", label
    elif isinstance(label, int) or (isinstance(label, float) and label.is_integer()):
        kind, content = b"i", b"%x" % int(label)
    elif isinstance(label, float):
        kind, content = b"f", struct.pack("<d", label)
    else:
        kind, content = b"?", _ADDRESS.sub("", str(label)).encode(errors="surrogatepass")
    return kind + struct.pack("<Q", len(content)) + content
