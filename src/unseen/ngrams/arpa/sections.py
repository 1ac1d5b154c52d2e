"""The outline of an ARPA file: its counts, its headings and its line numbers."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from unseen.core import InputError
from unseen.ngrams.trie import MOST_ORDER

_COUNT = re.compile(rb"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")


class Sections:
    """Hands out the lines between *headings*, which are the lines that start with a backslash."""

    def __init__(self, chunks: Iterable[bytes], name: str, line: int) -> None:
        self._parts, self._name = self._cut(chunks), name
        self._heading: str | None = None
        #: The number of the next line. Whoever takes a `body` moves it on.
        self.line = line

    def body(self) -> Iterator[bytes]:
        """Yield the text up to the next heading."""
        self._heading = None
        for part in self._parts:
            if isinstance(part, str):
                self._heading = part
                return
            yield part

    def expect(self, heading: str) -> None:
        self.check_not_cut()
        if self._heading != heading:
            raise self.error(f"expected {heading}, but found {self._heading:.80}")
        self.line += 1

    def check_not_cut(self) -> None:
        if self._heading is None:
            raise self.error(
                "the file ends here, without \\end\\, so it is cut short", self.line - 1
            )

    def finish(self) -> None:
        """Read on to the end, which is where a compressed file is checked."""
        if any(part.strip() for part in self.body()) or self._heading:
            raise self.error("more text follows \\end\\", self.line - 1)

    def error(self, problem: str, line: int | None = None) -> InputError:
        return InputError(
            f"{self._name}, line {line or self.line:,}: {problem}. "
            "Copy the model again, or have its toolkit write it anew."
        )

    @staticmethod
    def _cut(chunks: Iterable[bytes]) -> Iterator[bytes | str]:
        for chunk in chunks:
            start, text = 0, np.frombuffer(chunk, np.uint8)
            slashes = np.flatnonzero(text == ord("\\"))
            # Before the first byte stands the last, which is a line end too.
            for heading in slashes[text[slashes - 1] == ord("\n")].tolist():
                yield chunk[start:heading]
                start = chunk.find(b"\n", heading) + 1 or len(chunk)
                yield chunk[heading:start].decode(errors="replace").strip()
            yield chunk[start:]


def read_counts(file: Sections) -> list[int]:
    counts: list[int] = []
    for part in file.body():
        for line in map(bytes.strip, part.split(b"\n")[:-1]):
            if line:
                match = _COUNT.fullmatch(line)
                if not match or int(match[1]) != len(counts) + 1:
                    found = line[:80].decode(errors="replace")
                    raise file.error(f"expected ngram {len(counts) + 1}=COUNT, but found {found!r}")
                counts.append(int(match[2]))
            file.line += 1
    file.check_not_cut()
    if not 1 <= len(counts) <= MOST_ORDER:
        raise file.error(f"there are counts of {len(counts)} orders, not of 1 to {MOST_ORDER}")
    return counts
