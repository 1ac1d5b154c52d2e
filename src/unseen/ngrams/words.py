"""Words and their ids."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unseen.counting import KEEP_STRAYS, Tokens, Vocabulary

#: Numbers of words, of n-grams or of places in a text.
Ids: TypeAlias = NDArray[np.int32]
Mask: TypeAlias = NDArray[np.bool_]
MOST_IDS = 2**31 - 1
#: In place of an id, where there is none.
ABSENT = -1

#: The words that every model has.
MARKERS = ("<s>", "</s>", "<unk>")
#: `START` is least, so the n-grams that open a sentence come first in their order.
START, END, UNKNOWN = range(len(MARKERS))
#: What a `Lexicon` gives for the end of a line, which tokenizers write as a token.
LINE_END = -1


class Lexicon:
    """Numbers words by first appearance, after the markers."""

    def __init__(self, words: Tokens | None = None) -> None:
        self._vocabulary = Vocabulary()
        self._vocabulary.add(Tokens.from_strings(["\n", *MARKERS]))
        if words is not None:
            self.add(words)

    @classmethod
    def from_lines(cls, lines: bytes) -> "Lexicon":
        return cls(Tokens.from_lines(lines))

    def add(self, tokens: Tokens) -> Ids:
        """Return the id of each token, learning the new ones."""
        return self._vocabulary.add(tokens) + LINE_END

    def find(self, tokens: Tokens, otherwise: int = UNKNOWN) -> Ids:
        """Return the id of each token, learning nothing. Several threads may do so at once."""
        found = self._vocabulary.find(tokens)
        return np.where(found < 0, np.int32(otherwise), found + LINE_END)

    def only(self, ids: Iterable[Any]) -> "Lexicon":
        """Return a lexicon of the markers and these words, in this order."""
        return Lexicon.from_lines(b"\n".join(map(self.to_lines().split(b"\n").__getitem__, ids)))

    def to_lines(self) -> bytes:
        """Return the words in the order of their ids, joined by newlines."""
        return self._vocabulary.to_lines().removeprefix(b"\n\n")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The word of each id. Ask only once all are added."""
        return tuple(self.to_lines().decode(errors=KEEP_STRAYS).split("\n"))

    def __len__(self) -> int:
        return len(self._vocabulary) + LINE_END

    def __reduce__(self) -> tuple[Any, ...]:
        # A table's hashes hold only in the process that made them.
        return Lexicon.from_lines, (self.to_lines(),)
