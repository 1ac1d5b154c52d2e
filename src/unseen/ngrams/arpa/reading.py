"""Read an ARPA file into a trie, parsing on all cores. Its n-grams may come in any order."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from unseen.core import InputError, Ints, available_cores, map_on_threads
from unseen.ngrams.arpa.comment import Comment, unescape
from unseen.ngrams.arpa.parsing import BadLineError, Lines, parse_lines
from unseen.ngrams.corpus import Tokenization
from unseen.ngrams.sorting import sort_rows
from unseen.ngrams.trie import (
    LEAST_LOG,
    MOST_ORDER,
    Level,
    Logs,
    Trie,
    as_logs,
    children_of,
    join_levels,
)
from unseen.ngrams.words import ABSENT, END, MARKERS, START, UNKNOWN, Ids, Lexicon, Mask

_DATA = re.compile(rb"^\\data\\[ \t\r]*\n", re.MULTILINE)
_COUNT = re.compile(rb"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")
# SRILM and KenLM take this spelling of the unknown word too.
_UPPER_UNKNOWN = re.compile(rb"<UNK>(?<=\s<UNK>)(?=\s)")
_UNKNOWN = re.compile(rb"<unk>(?<=\s<unk>)(?=\s)")
# IRSTLM's rounding can put a certain word's log probability a little above 0.
_MOST_LOG_PROBABILITY = 1e-3


# The columns of an entry. The last two hold the bits of `Logs`.
_CONTEXT, _WORD, _PROBABILITY, _BACKOFF = range(4)


class _Entries(NamedTuple):
    """N-grams in the order of the file."""

    rows: Ids
    lines: Ints

    @classmethod
    def of(cls, contexts: Any, words: Any, probabilities: Any, backoffs: Any, lines: Any) -> Self:
        logs = as_logs(np.minimum(probabilities, 0)), as_logs(backoffs)
        return cls(np.column_stack([contexts, words, *(log.view(np.int32) for log in logs)]), lines)

    @classmethod
    def join(cls, parts: list[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def read_arpa(chunks: Iterator[bytes], name: str) -> tuple[Trie, Lexicon, Tokenization]:
    """Read a file that is given as chunks of whole lines."""
    first = next(chunks, b"")
    data = _DATA.search(first)
    preamble = first[: data.start()] if data else b""
    if not data or preamble.split()[:1] in ([b"iARPA"], [b"qARPA"]):
        raise InputError(
            f"{name} is not a language model: an ARPA file starts with the line \\data\\. If it is "
            "another toolkit's own form, have that toolkit write it as ARPA."
        )
    file = _File(chain([first[data.end() :]], chunks), name, preamble.count(b"\n") + 2)
    model = _Builder(file)
    for order, size in enumerate(_read_counts(file), 1):
        model.read_section(order, size)
    file.expect("\\end\\")
    file.finish()
    comment, lexicon = Comment.find(preamble), model.lexicon
    if comment.is_escaped:
        lexicon = Lexicon.from_lines(unescape(lexicon.to_lines()))
        if len(lexicon) != len(model.lexicon):
            raise file.error("two words are one once their escapes are undone", 1)
    return model.finish(), lexicon, comment.tokenization


class _File:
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


def _read_counts(file: _File) -> list[int]:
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


class _Builder:
    """Turns one section after another into levels."""

    def __init__(self, file: _File) -> None:
        self._file, self.lexicon = file, Lexicon()
        self._levels: list[Level] = []
        # Those of the last level, which are the next one's contexts.
        self._backoffs: Logs = np.zeros(1, np.float32)
        self._is_upper_unknown = False

    def read_section(self, order: int, size: int) -> None:
        file = self._file
        file.expect(f"\\{order}-grams:")
        parts: Iterable[bytes] = chain(file.body(), [b""])  # a section may be empty
        if order == 1:
            parts = [text := b"".join(parts)]
            self._is_upper_unknown = not _UNKNOWN.search(text) and bool(_UPPER_UNKNOWN.search(text))
        entries = self._gather(parts, lambda part: self._parse(part, order))
        file.check_not_cut()
        if len(entries.rows) != size:
            raise file.error(
                f"{len(entries.rows):,} {order}-grams end here, but the header says {size:,}"
            )
        self._add_level(self._with_markers(entries) if order == 1 else entries)

    def finish(self) -> Trie:
        return join_levels(self._levels)

    def _gather(
        self, parts: Iterable[bytes], parse: Callable[[bytes], tuple[_Entries, int]]
    ) -> _Entries:
        gathered = []
        try:
            for entries, count in map_on_threads(parse, parts, available_cores()):
                gathered.append(entries._replace(lines=entries.lines + self._file.line))
                self._file.line += count
        except BadLineError as error:
            line, problem = error.args
            raise self._file.error(problem, self._file.line + line) from None
        return _Entries.join(gathered)

    def _parse(self, part: bytes, order: int) -> tuple[_Entries, int]:
        lines = parse_lines(
            _UPPER_UNKNOWN.sub(b"<unk>", part) if self._is_upper_unknown else part, order
        )
        _refuse(lines, lines.log_probabilities > _MOST_LOG_PROBABILITY, "has a probability above 1")
        _refuse(lines, lines.backoffs > -LEAST_LOG, "has a back-off weight too large to be one")
        if order == 1:
            words = self.lexicon.add(lines.words)
            contexts = np.zeros_like(words)
        else:
            contexts, words = self._look_up(lines, order)
        entries = _Entries.of(contexts, words, lines.log_probabilities, lines.backoffs, lines.lines)
        return entries, lines.line_count

    def _look_up(self, lines: Lines, order: int) -> tuple[Ids, Ids]:
        """Return the context of each n-gram, and its last word."""
        ids = self.lexicon.find(lines.words, otherwise=ABSENT).reshape(-1, order).T.copy()
        _refuse(lines, (ids == ABSENT).any(axis=0), "has a word that is not among the 1-grams")
        contexts = ids[0]
        for level, words in zip(self._levels[1:], ids[1:-1], strict=True):
            contexts = children_of(level.starts, level.words, contexts, words)
        _refuse(lines, contexts == ABSENT, f"does not begin with one of the {order - 1}-grams")
        return contexts, ids[-1]

    def _with_markers(self, unigrams: _Entries) -> _Entries:
        """Give ``<unk>`` the least probability if the model has none, as KenLM does."""
        for marker in (START, END):
            if marker not in unigrams.rows[:, _WORD]:
                raise self._file.error(f"the 1-grams end here, and lack {MARKERS[marker]}")
        if UNKNOWN in unigrams.rows[:, _WORD]:
            return unigrams
        unknown = np.array([[0], [UNKNOWN], [LEAST_LOG], [0], [0]], np.int32)
        return _Entries.join([unigrams, _Entries.of(*unknown)])

    def _add_level(self, entries: _Entries) -> None:
        rows = sort_rows(entries.rows, entries.rows[:, _WORD].copy(), len(self.lexicon)).rows
        starts, rows = sort_rows(rows, rows[:, _CONTEXT].copy(), len(self._backoffs))
        ngrams = rows.view(np.int64)[:, 0]  # the context and the word as one number
        for repeat in ngrams[1:][ngrams[1:] == ngrams[:-1]][:1]:
            first, second = entries.lines[entries.rows.view(np.int64)[:, 0] == repeat][:2]
            raise self._file.error(f"this n-gram is on line {first:,} already", second)
        probabilities, backoffs = (
            rows[:, at].view(np.float32).copy() for at in (_PROBABILITY, _BACKOFF)
        )
        self._levels.append(Level(starts, rows[:, _WORD].copy(), probabilities, self._backoffs))
        self._backoffs = backoffs


def _refuse(lines: Lines, is_bad: Mask, problem: str) -> None:
    """Raise for the first bad n-gram, if there is one."""
    if is_bad.any():
        bad, order = int(is_bad.argmax()), len(lines.words.edges) // len(is_bad)
        words = b" ".join(map(lines.words.token, range(bad * order, (bad + 1) * order)))
        ngram = words.decode(errors="replace")[:80]
        raise BadLineError(int(lines.lines[bad]), f"{ngram!r} {problem}")
