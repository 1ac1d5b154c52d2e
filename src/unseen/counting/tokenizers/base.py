"""What every tokenizer does."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Any

from unseen.core import InputError
from unseen.counting.table.batches import Batch
from unseen.counting.table.count_table import Vocabulary
from unseen.counting.table.tally import Tally
from unseen.counting.table.tokens import KEEP_STRAYS, Pieces, Tokens

#: The longest word or line, in bytes of UTF-8.
LONGEST_TOKEN = 16 * 2**20


class Tokenizer(ABC):
    """Cuts one input into items. One thread draws its `chunks`, and any number `split` them."""

    #: What the items are, in the plural.
    name: str
    #: Whether the input is decoded to UTF-8 first, or taken byte for byte.
    reads_text = True
    #: What joins the items of an n-gram. No item holds it, or "a b", "c" would equal "a", "b c".
    separator = b" "

    @abstractmethod
    def whole_items(self, data: bytes) -> int:
        """Return how much of `data`, which holds whole characters, can be cut off safely."""

    @abstractmethod
    def cut(self, chunk: Any) -> Pieces:
        """Find the items in a chunk. Their text keeps the chunk's newlines, in place."""

    def chunks(self, blocks: Iterable[bytes], name: str) -> Iterator[Any]:
        """Recut the blocks of the file called `name`, so that no item spans two chunks."""
        unfinished: list[bytes | memoryview] = []
        for block in filter(None, self.checked(blocks, name)):
            if size := self.whole_items(block):
                yield b"".join([*unfinished, memoryview(block)[:size]])
                unfinished.clear()
            unfinished.append(block[size:])
            if sum(map(len, unfinished)) > LONGEST_TOKEN:
                raise InputError(
                    f"{name} holds a word or line of more than {LONGEST_TOKEN >> 20} MiB, which "
                    "is the limit. Check that it is text, or count it with --as chars or bytes."
                )
        if any(unfinished):
            yield b"".join(unfinished)

    def checked(self, blocks: Iterable[bytes], name: str) -> Iterable[bytes]:
        """Pass the blocks on, but refuse a text that cannot be cut in this way."""
        return blocks

    def split(self, chunk: Any) -> Batch:
        """Make the items in a chunk ready to be counted."""
        return Tokens.cut(*self.cut(chunk))

    def respell(self, tally: Tally) -> Tally:
        """Finish the spelling of each kind, where that is too slow to do for each item."""
        return tally

    def cut_respelled(self, chunk: bytes) -> Pieces:
        """As `cut`, for items that will not pass through `respell`."""
        return self.cut(chunk)

    def labels(self, tally: Tally) -> list[Any]:
        """Make the label of each kind."""
        return tally.to_strings(KEEP_STRAYS)

    def items(self, chunk: Any) -> list[Any]:
        """Make the label of each item in a chunk. Equal items share one object."""
        vocabulary = Vocabulary()
        ids = vocabulary.add(Tokens.cut(*self.cut(chunk)))
        labels = self.labels(self.respell(vocabulary.content))
        return list(map(labels.__getitem__, ids.tolist()))

    def notes(self) -> tuple[str, ...]:
        """Say what was skipped."""
        return ()


class Wrapper(Tokenizer):
    """A tokenizer that rearranges the items of another."""

    def __init__(self, inner: Tokenizer) -> None:
        self.inner = inner
        self.name, self.reads_text = inner.name, inner.reads_text

    def checked(self, blocks: Iterable[bytes], name: str) -> Iterable[bytes]:
        return self.inner.checked(blocks, name)

    def notes(self) -> tuple[str, ...]:
        return self.inner.notes()


def whole_lines(data: bytes) -> int:
    """Return the size of `data` up to its last line end."""
    newline = data.rfind(b"\n")
    return max(newline, data.rfind(b"\r", newline + 1)) + 1
