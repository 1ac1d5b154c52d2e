"""Optimal prefix codes."""

from collections.abc import Hashable
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
from zlib_ng.zlib_ng import crc32

from unseen.coders.alphabet import Alphabet, Symbols, integers
from unseen.coders.errors import needs_length, wrong_symbols
from unseen.coders.frame import read_frame, write_frame
from unseen.coders.huffman.bitstream import no_codeword, read_codewords, write_codewords
from unseen.coders.huffman.canonical import CanonicalCode
from unseen.coders.huffman.lengths import optimal_lengths
from unseen.coders.kraft import read_weights
from unseen.coders.labels import Labels, are_integers, label_order
from unseen.core import CorruptDataError, Floats, whole_number

# Labels that are whole numbers below this serve as their own symbols, with no lookup.
_DIRECT_LABELS = 1 << 20


class Huffman:
    """The canonical prefix code of least expected length.

    Parameters
    ----------
    weights : array or mapping
        Probabilities or counts: of the symbols ``0..k-1``, or of any labels. A weight of 0 gets
        no codeword, and a lone symbol gets one bit. If the labels can be sorted, their order in
        the mapping does not matter.
    max_length : int, optional
        The code is then the best of those with no longer codeword. Up to 14 bits is fastest.

    Notes
    -----
    Both sides need the same weights. A code spends up to one bit a symbol more than the entropy.

    Examples
    --------
    >>> code = Huffman({"a": 5, "b": 2, "c": 1})
    >>> code.codewords, code.expected_length
    ({'a': '0', 'b': '10', 'c': '11'}, 1.375)
    >>> code.decode(code.encode("aab"))
    ['a', 'a', 'b']
    """

    def __init__(self, weights: Any, max_length: int | None = None) -> None:
        if max_length is not None:
            max_length = whole_number(max_length, "max_length", least=1)
        self._alphabet, self._weights = _number_labels(weights)
        self._code = CanonicalCode(optimal_lengths(self._weights, max_length))

    @cached_property
    def lengths(self) -> dict[Hashable, int]:
        """The length of each codeword, by label."""
        pairs = zip(self._alphabet.labels, self._code.lengths.tolist(), strict=True)
        return {label: length for label, length in pairs if length}

    @cached_property
    def codewords(self) -> dict[Hashable, str]:
        """Each codeword as a string of 0 and 1, by label."""
        return dict(zip(self.lengths, self._code.codewords(), strict=True))

    @property
    def expected_length(self) -> float:
        """The mean length of a codeword under the weights, in bits."""
        return float(np.average(self._code.lengths, weights=self._weights))

    def code_length(self, items: Any) -> float:
        """Return the bits in the codewords of a sequence of labels, without writing them."""
        symbols = self._alphabet.to_sequence(items)
        lengths = self._code.lengths[symbols]
        if not lengths.all():
            raise no_codeword(int(symbols[lengths.argmin()]), int(lengths.argmin()))
        return float(lengths.sum())

    def encode(self, items: Any, *, raw: bool = False) -> bytes:
        """Compress a sequence of labels.

        Parameters
        ----------
        items : bytes, str, sequence or array
        raw : bool, default False
            Leave out the length and the checksums.
        """
        symbols = self._alphabet.to_sequence(items)
        written = write_codewords(symbols, self._code)
        if raw:
            return b"".join(written)
        checksum = crc32(symbols, self._alphabet.fingerprint)
        return write_frame("huffman", len(symbols), written, checksum)

    def decode(
        self, data: Any, *, length: int | None = None, raw: bool = False
    ) -> Symbols | list[Any]:
        """Return integer labels as an array and others as a list, or raise `CorruptDataError`.

        Parameters
        ----------
        data : bytes
        length : int, optional
            How many labels there are. Raw data needs it; other data is refused if it disagrees.
        raw : bool, default False
            Whether the data was written with ``raw=True``.
        """
        length = None if length is None else whole_number(length, "length")
        frame = read_frame(data, raw_coder="huffman" if raw else None, length=length)
        if frame.coder != "huffman":
            raise CorruptDataError("The data is not Huffman-coded. Use unseen.coders.decode.")
        if frame.length is None:
            raise needs_length()
        symbols = read_codewords(frame.payload, frame.length, self._code)
        if frame.checksum not in (None, crc32(symbols, self._alphabet.fingerprint)):
            raise wrong_symbols()
        return self._alphabet.to_items(symbols)

    def __repr__(self) -> str:
        size, bits = np.count_nonzero(self._weights), self.expected_length
        return f"<Huffman code of {size:,} codewords, {bits:.4g} bits on average>"


class _LabelsWithCodewords(Labels):
    unknown = staticmethod(no_codeword)


def _number_labels(weights: Any) -> tuple[Alphabet, Floats]:
    """Return the alphabet of the labels that have weight, and the weight of each symbol."""
    labels, array = read_weights(weights)
    if labels is not None:
        labels, array = list(compress(labels, array.tolist())), array[array > 0]
        if not are_integers(labels, 0, _DIRECT_LABELS):
            order = label_order(labels)
            return _LabelsWithCodewords(labels[index] for index in order), array[order]
        array = np.bincount(labels, array).astype(np.float64, copy=False)
    return integers(len(array)), array
