"""Read an ARPA file into a trie, parsing on all cores. Its n-grams may come in any order."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np

from unseen.core import InputError, Ints, available_cores, map_on_threads
from unseen.ngrams.arpa.comment import Comment, unescape
from unseen.ngrams.arpa.parsing import BadLineError, Lines, parse_lines
from unseen.ngrams.arpa.sections import Sections, read_counts
from unseen.ngrams.corpus import Tokenization
from unseen.ngrams.sorting import Sorted, sort_rows
from unseen.ngrams.trie import (
    LEAST_LOG,
    Level,
    Logs,
    Trie,
    as_logs,
    children_of,
    join_levels,
)
from unseen.ngrams.words import ABSENT, END, MARKERS, START, UNKNOWN, Ids, Lexicon, Mask

_DATA = re.compile(rb"^\\data\\[ \t\r]*\n", re.MULTILINE)
# SRILM and KenLM take this spelling of the unknown word too.
_UPPER_UNKNOWN = re.compile(rb"<UNK>(?<=\s<UNK>)(?=\s)")
_UNKNOWN = re.compile(rb"<unk>(?<=\s<unk>)(?=\s)")
# IRSTLM's rounding can put a certain word's log probability a little above 0.
_MOST_LOG_PROBABILITY = 1e-3


# The columns of an entry. The last two hold the bits of `Logs`.
_WORD, _CONTEXT, _PROBABILITY, _BACKOFF = range(4)


class _Entries(NamedTuple):
    """N-grams in the order of the file."""

    rows: Ids
    lines: Ints

    @classmethod
    def of(cls, contexts: Any, words: Any, probabilities: Any, backoffs: Any, lines: Any) -> Self:
        logs = as_logs(np.minimum(probabilities, 0)), as_logs(backoffs)
        return cls(np.column_stack([words, contexts, *(log.view(np.int32) for log in logs)]), lines)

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
    file = Sections(chain([first[data.end() :]], chunks), name, preamble.count(b"\n") + 2)
    model = _Builder(file)
    for order, size in enumerate(read_counts(file), 1):
        model.read_section(order, size)
    file.expect("\\end\\")
    file.finish()
    comment, lexicon = Comment.find(preamble), model.lexicon
    if comment.is_escaped:
        lexicon = Lexicon.from_lines(unescape(lexicon.to_lines()))
        if len(lexicon) != len(model.lexicon):
            raise file.error("two words are one once their escapes are undone", 1)
    return model.finish(), lexicon, comment.tokenization


class _Builder:
    """Turns one section after another into levels."""

    def __init__(self, file: Sections) -> None:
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
        starts, rows = _sort_by(_CONTEXT, entries.rows, len(self._backoffs))
        if len(_out_of_order(rows)):  # toolkits seldom leave the words of a context so
            rows = _sort_by(_WORD, rows, len(self.lexicon)).rows
            starts, rows = _sort_by(_CONTEXT, rows, len(self._backoffs))
            for repeat in _out_of_order(rows)[:1]:
                first, second = entries.lines[_keys(entries.rows) == repeat][:2]
                raise self._file.error(f"this n-gram is on line {first:,} already", second)
        probabilities, backoffs = (
            rows[:, at].view(np.float32).copy() for at in (_PROBABILITY, _BACKOFF)
        )
        self._levels.append(Level(starts, rows[:, _WORD].copy(), probabilities, self._backoffs))
        self._backoffs = backoffs


def _sort_by(column: int, rows: Ids, key_count: int) -> Sorted:
    return sort_rows(rows, rows[:, column].copy(), key_count)


def _keys(rows: Ids) -> Ints:
    """Read each entry's context and word as one number, which sorts as they do."""
    return rows.view(np.int64)[:, 0]


def _out_of_order(rows: Ids) -> Ints:
    keys = _keys(rows)
    return keys[1:][keys[1:] <= keys[:-1]]


def _refuse(lines: Lines, is_bad: Mask, problem: str) -> None:
    """Raise for the first bad n-gram, if there is one."""
    if is_bad.any():
        bad, order = int(is_bad.argmax()), len(lines.words.edges) // len(is_bad)
        words = b" ".join(map(lines.words.token, range(bad * order, (bad + 1) * order)))
        ngram = words.decode(errors="replace")[:80]
        raise BadLineError(int(lines.lines[bad]), f"{ngram!r} {problem}")
