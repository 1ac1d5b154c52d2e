"""Labels as people type them: which differences count, and which are slips."""

import re
import unicodedata
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

from unseen.core import Bytes, Ints, unguard_formula
from unseen.readers.formats.arrays import Array, as_text, content, offsets, respelled
from unseen.readers.formats.cells import clean_label
from unseen.readers.formats.table import RawTable

_SPACE, _ASCII_END = 0x20, 0x80
_ASCII_SPACES = " \t\n\r\v\f\x1c\x1d\x1e\x1f"
_OTHER_SPACES = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
# "A" and "a" may well be two plots; "North" and "north" are one.
_FEWEST_LETTERS = 3
# Far more names than people type. Later ones are a program's, and must not fill memory.
_MOST_NAMES = 100_000


def clean_labels(column: Array, table: RawTable) -> Array:
    """Apply `clean_label` to a column of any type. It stays dictionary-coded if it is."""
    texts = as_text(column)
    if pa.types.is_dictionary(texts.type):
        values = clean_labels(texts.dictionary, table)
        return pa.DictionaryArray.from_arrays(texts.indices, values, safe=False)
    if table.is_exact:
        is_ours = table.separator == ","
        return _changed(texts, pc.starts_with(texts, "'"), unguard_formula) if is_ours else texts
    # Most columns need nothing, which one look at all their bytes shows.
    bounds = offsets(texts)
    data = content(texts)[bounds[0] : bounds[-1]]
    if data.min(initial=_ASCII_END) <= _SPACE and _has_spaces_at_ends(data, bounds - bounds[0]):
        texts = pc.ascii_trim(texts, _ASCII_SPACES)
    if data.max(initial=0) < _ASCII_END:
        return texts
    is_unusual = pc.invert(pc.string_is_ascii(texts))
    if not (table.encoding() or "utf").startswith("utf"):
        from ftfy import fix_encoding  # one stray byte makes UTF-8 pass for a code page

        return _changed(texts, is_unusual, lambda text: clean_label(fix_encoding(text)))
    joined = str(data.data, "utf-8", "replace")
    if unicodedata.is_normalized("NFC", joined) and not _OTHER_SPACES.search(joined):
        return texts
    return _changed(texts, is_unusual, clean_label)


def _changed(texts: Array, suspects: Array, change: Callable[[str], str]) -> Array:
    if not suspects.true_count:
        return texts
    return pc.replace_with_mask(texts, suspects, respelled(texts.filter(suspects), change))


def _has_spaces_at_ends(data: Bytes, bounds: Ints) -> bool:
    return any(data.take(ends, mode="clip").min() <= _SPACE for ends in (bounds, bounds - 1))


class Spellings:
    """Gives all spellings of a name the first one. For names of places and species, not for ids.

    >>> [*map(Spellings(), ["North", "NORTH", "north.", "aB3x", "Ab3X"])]
    ['North', 'North', 'North', 'aB3x', 'Ab3X']
    """

    def __init__(self) -> None:
        self._first: dict[str, str] = {}
        self._changed: dict[str, str] = {}

    def __call__(self, name: str) -> str:
        plain = unicodedata.normalize("NFKC", name).removesuffix(".")
        folded = plain.casefold()
        first = self._first.get(folded)
        if first == name or (first is None and len(self._first) >= _MOST_NAMES):
            return name
        words = plain.replace("-", " ").split()
        is_typed = all(word.isupper() or word[1:] == word[1:].lower() for word in words)
        if not is_typed or sum(map(str.isalpha, plain)) < _FEWEST_LETTERS:
            return name
        if first is None:
            return self._first.setdefault(folded, name)
        self._changed[name] = first
        return first

    def notes(self) -> list[str]:
        """Say which names were taken for others."""
        if not self._changed:
            return []
        (name, first), *more = self._changed.items()
        others = f", and {len(more):,} more likewise" if more else ""
        return [f'Took "{name}" for "{first}"{others}; --keep-case keeps them apart.']
