"""Find the long passages that a text has more than once."""

import numpy as np

from unseen.core import Ints
from unseen.kernels import wrapping
from unseen.kernels.bits import shift_right
from unseen.kernels.compile import kernel
from unseen.ngrams.words import Ids, Mask

# Longer than any phrase, heading or log line that recurs by itself. At twice this length, edited
# versions of one document go unnoticed; at half of it, boilerplate that does come back is ignored.
_PASSAGE_TOKENS = 64
# One passage in 2^4 is compared, picked by its hash. They overlap, so a copy is still covered.
_SAMPLE_BITS = 4
# A copy seldom goes on for longer than this beyond its first and last passages that are compared.
_MARGIN_TOKENS = 4 << _SAMPLE_BITS
_BASE_TO_LENGTH = int(np.uint64(pow(wrapping.GOLDEN, _PASSAGE_TOKENS, 2**64)).astype(np.int64))


def copied_tokens(text: Ids) -> Mask:
    """Tell which tokens lie in such a passage."""
    hashes, ends = np.empty(len(text), np.int64), np.empty(len(text), np.int32)
    size = _sample_passages(text, hashes, ends)
    passages = np.unique_all(hashes[:size])
    ends = ends[:size][passages.counts[passages.inverse_indices] > 1]
    is_copied = np.zeros(len(text), bool)
    _mark_passages(ends, is_copied)
    return is_copied


@kernel
def _sample_passages(text: Ids, hashes: Ints, ends: Ids) -> int:
    """Roll Karp and Rabin's hash along the text."""
    size = rolling = 0
    for end in range(len(text)):
        if end >= _PASSAGE_TOKENS:
            oldest = wrapping.multiply(text[end - _PASSAGE_TOKENS], _BASE_TO_LENGTH)
            rolling = wrapping.subtract(rolling, oldest)
        rolling = wrapping.multiply(wrapping.add(rolling, text[end]), wrapping.GOLDEN)
        hashes[size], ends[size] = rolling, end + 1
        size += shift_right(rolling, 64 - _SAMPLE_BITS) == 0
    return size


@kernel
def _mark_passages(ends: Ids, is_copied: Mask) -> None:
    marked = 0
    for end in ends:
        first = max(marked, end - _PASSAGE_TOKENS - _MARGIN_TOKENS)
        marked = min(end + _MARGIN_TOKENS, len(is_copied))
        for token in range(first, marked):
            is_copied[token] = True
