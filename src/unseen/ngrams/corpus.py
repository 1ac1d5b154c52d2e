"""Files, or sentences in memory, as batches of word ids."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np

from unseen import readers
from unseen.core import InputError, Progress, available_cores, choose, map_on_threads
from unseen.counting import KEEP_STRAYS, Tokenizer, Tokens, make_tokenizer
from unseen.ngrams.words import END, LINE_END, MARKERS, START, Ids

Path: TypeAlias = str | os.PathLike[str]
#: One path, several, or sentences as lists of tokens.
Text: TypeAlias = Path | Iterable[Path] | Iterable[Iterable[str]]

TOKENS = ("fields", "words", "chars")

_IN_MEMORY = "The text"
_BATCH_SENTENCES = 4096


class Tokenization(NamedTuple):
    """How a line is cut into tokens. A model keeps it, and cuts what it scores in the same way."""

    tokens: str = "fields"
    keep_case: bool = False

    def tokenizer(self) -> Tokenizer:
        choose(dict.fromkeys(TOKENS), self.tokens, "kind of token")
        return make_tokenizer(self.tokens, keep_case=self.keep_case, line_ends=True)

    def sentence(self, sentence: str | Iterable[str]) -> Tokens:
        """Cut one line, or take its tokens as they are, and end it."""
        if not isinstance(sentence, str):
            return _from_lists([sentence])
        line = sentence.rstrip("\r\n")
        if "\n" in line:
            raise InputError("A sentence is one line, and this has several. Give them one by one.")
        return _split(self.tokenizer(), line.encode(errors=KEEP_STRAYS) + b"\n")


class Numbered(NamedTuple):
    """Whole sentences. Each has `END` after its words, and nothing before them."""

    ids: Ids
    tokens: Tokens


def read_batches(
    text: Text,
    tokenization: Tokenization,
    number: Callable[[Tokens], Ids],
    encoding: str | None = None,
    progress: Progress | None = None,
) -> Iterator[Numbered]:
    """Cut a text into tokens on all cores, and `number` them in reading order."""
    named = named_tokens(text, tokenization, encoding, progress)
    for name, parts in groupby(named, key=itemgetter(0)):
        unit, line = "sentence" if name is _IN_MEMORY else "line", 1
        for _, tokens in parts:
            batch = as_numbered(number(tokens), tokens, f"{name}, {unit}", line)
            line += int(np.count_nonzero(batch.ids == END))
            yield batch


def as_numbered(ids: Ids, tokens: Tokens, where: str, first_line: int = 1) -> Numbered:
    """End each line with `END`. Markers around a line are dropped, and others refused."""
    is_line_end = ids == LINE_END
    marked = np.flatnonzero((ids == START) | (ids == END))
    if len(marked):
        # Before the first token stands the last, which is a line end too.
        outside = marked + np.where(ids[marked] == START, -1, 1)
        for place in marked[~is_line_end[outside]][:1]:
            raise InputError(
                f"{where} {first_line + is_line_end[:place].sum():,}: {MARKERS[ids[place]]} stands "
                "inside a sentence, but it marks a sentence's edge. Put each sentence on a line "
                "of its own, or spell this token differently."
            )
    ids[is_line_end] = END
    if not len(marked):
        return Numbered(ids, tokens)
    unmarked = Tokens.cut(tokens.text, np.delete(tokens.edges, marked, axis=0))
    return Numbered(np.delete(ids, marked), unmarked)


def named_tokens(
    text: Text, tokenization: Tokenization, encoding: str | None, progress: Progress | None = None
) -> Iterator[tuple[str, Tokens]]:
    """Yield the tokens of some whole sentences at a time, with the name of their source."""
    tokenizer = tokenization.tokenizer()
    given: Any = [text] if isinstance(text, str | os.PathLike) else text
    if not isinstance(given, Iterable):
        raise InputError(f"Expected paths, or sentences as lists of tokens, not {text!r:.60}.")
    rest = iter(given)
    first = list(islice(rest, 1))
    entries = chain(first, rest)
    if first and isinstance(first[0], str | os.PathLike):
        yield from _file_tokens(_as_paths(entries), tokenizer, encoding, progress)
        return
    while sentences := list(islice(entries, _BATCH_SENTENCES)):
        yield _IN_MEMORY, _from_lists(sentences)


def _file_tokens(
    paths: list[Path], tokenizer: Tokenizer, encoding: str | None, progress: Progress | None
) -> Iterator[tuple[str, Tokens]]:
    """Threads read ahead, so each report of progress is held back until its tokens are yielded."""
    reports: deque[tuple[int, int | None]] = deque([(0, None)], maxlen=1)
    chunks = readers.read_lines(paths, encoding=encoding, progress=lambda *at: reports.append(at))
    jobs = (
        (name, chunk, reports[0])
        for name, own in groupby(chunks, key=itemgetter(0))
        for chunk in tokenizer.checked(map(itemgetter(1), own), name)
    )

    def split(job: tuple[str, bytes, Any]) -> tuple[str, Tokens, Any]:
        name, chunk, report = job
        return name, _split(tokenizer, _with_newlines(chunk)), report

    for name, tokens, report in map_on_threads(split, jobs, available_cores()):
        if progress:
            progress(*report)
        yield name, tokens


def describe(text: Text) -> str:
    """Name a text in an error."""
    paths = text if isinstance(text, list | tuple) and len(text) == 1 else [text]
    name = os.fspath(paths[0]) if isinstance(paths[0], str | os.PathLike) else _IN_MEMORY
    return "Standard input" if name == "-" else name


def _split(tokenizer: Tokenizer, lines: bytes) -> Tokens:
    return cast(Tokens, tokenizer.split(lines))


def _with_newlines(lines: bytes) -> bytes:
    """A lone return is white space, as in KenLM, except in a text that has no other line ends."""
    if lines.find(b"\n", 0, -1) >= 0:
        return lines
    return lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _as_paths(entries: Iterable[Any]) -> list[Path]:
    paths = list(entries)
    first = os.fspath(paths[0])
    if len(first.split()) > 1 and not {*"*/\\"} & {*first} and not os.path.lexists(first):
        raise InputError(
            f"{first!r:.60}: no such file. If it is a sentence, give it as a list of tokens, as in "
            "[line.split() for line in lines]."
        )
    return paths


def _from_lists(sentences: list[Any]) -> Tokens:
    tokens: list[str] = []
    for sentence in sentences:
        if isinstance(sentence, str | bytes) or not isinstance(sentence, Iterable):
            raise InputError(f"A sentence is a list of strings, not {sentence!r:.60}.")
        tokens.extend(sentence)
        tokens.append("\n")
    try:
        joined = "".join(tokens)
    except TypeError:
        stray = next(token for token in tokens if not isinstance(token, str))
        raise InputError(f"A token is a string, not {stray!r:.60}. Convert it with str.") from None
    if joined.count("\n") != len(sentences) or not all(tokens):
        raise InputError("A token cannot be empty, or hold a newline. Split lines with str.split.")
    return Tokens.from_strings(tokens)
