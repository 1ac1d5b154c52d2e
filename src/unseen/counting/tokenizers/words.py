"""Words: runs of letters, marks and digits, case-folded and in NFC."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator

from unseen.core import InputError
from unseen.counting.table.tally import Tally
from unseen.counting.table.tokens import KEEP_STRAYS, Pieces, Tokens, padded
from unseen.counting.tokenizers.base import Tokenizer
from unseen.counting.tokenizers.edges import cut_words
from unseen.counting.tokenizers.folding import fold, is_word_char

_MAYBE_WORD_BYTES = (string.ascii_letters + string.digits + "'").encode() + bytes(range(128, 256))

# The letters of scripts that are written without spaces, and how many of them between two spaces
# make a clause. Segmented text averages under half as many. Katakana has long single words.
_UNSPACED_SCRIPTS = {
    "Chinese or Japanese": ("[\u3041-\u3096\u3400-\u9fff\U00020000-\U000323af]", 5),
    "Thai, Lao, Burmese or Khmer": ("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]", 15),
}
# All of those letters start with one of these bytes.
_UNSPACED_LEADS = bytes([*range(0xE0, 0xEA), 0xF0]).replace(b"\xe2", b"")
# A text is refused if clauses take this share of its bytes. A few quotations do not.
_UNSPACED_SHARE = 0.3
# Each block is judged by so many evenly spread excerpts, of so many bytes.
_EXCERPTS, _EXCERPT_BYTES = 8, 512


class Words(Tokenizer):
    name = "words"

    def __init__(self, keep_case: bool) -> None:
        self._keep_case = keep_case
        self._is_ascii = True
        self._stray_bytes: list[int] = []  # a list, because threads may append at once

    def whole_items(self, data: bytes) -> int:
        if size := len(data.rstrip(_MAYBE_WORD_BYTES)):
            return size
        # The spaces and marks of other scripts may be the only ones.
        text = data.decode(errors=KEEP_STRAYS)
        end = max((text.rfind(char) for char in set(text) if not is_word_char(char)), default=-1)
        return len(text[: end + 1].encode(errors=KEEP_STRAYS))

    def checked(self, blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
        size = unspaced = 0.0
        for block in filter(None, blocks):
            script, share = _unspaced_share(block)
            size, unspaced = size + len(block), unspaced + share * len(block)
            if unspaced > _UNSPACED_SHARE * size:
                raise InputError(
                    f"{name} is {script} without spaces, so its words would be whole clauses. "
                    'Count characters with --as chars (tokens="chars"), or segment it into words '
                    "first, with a tool such as jieba, MeCab or ICU."
                )
            yield block

    def cut(self, chunk: bytes) -> Pieces:
        folded = fold(chunk, self._keep_case)
        if not folded.is_ascii:
            self._is_ascii = False
        if folded.stray_bytes:
            self._stray_bytes.append(folded.stray_bytes)
        return cut_words(folded.text)

    def cut_respelled(self, chunk: bytes) -> Pieces:
        pieces = self.cut(chunk)
        if chunk.isascii():
            return pieces
        words = str(pieces.text.data, "utf-8")
        composed = unicodedata.normalize("NFC", words)
        return pieces if composed == words else cut_words(padded(composed.encode()))

    def respell(self, tally: Tally) -> Tally:
        if self._is_ascii:
            return tally
        words = tally.to_lines().decode()
        composed = unicodedata.normalize("NFC", words)
        return tally if composed == words else tally.respelled(Tokens.from_lines(composed.encode()))

    def notes(self) -> tuple[str, ...]:
        strays = sum(self._stray_bytes)
        return (f"Bytes that are not UTF-8, read as separators: {strays:,}.",) if strays else ()


def _unspaced_share(block: bytes) -> tuple[str, float]:
    """Return a script that runs on in clauses, and the share of a block's bytes that it takes."""
    starts = range(0, len(block), max(len(block) // _EXCERPTS, _EXCERPT_BYTES))
    sample = b"".join(block[start : start + _EXCERPT_BYTES] for start in starts)
    if len(sample.translate(None, _UNSPACED_LEADS)) < len(sample):
        text = sample.decode(errors="ignore")
        for script, (letter, clause_letters) in _UNSPACED_SCRIPTS.items():
            letters = "".join(re.findall(letter, text))
            if letters and len(letters) >= clause_letters * len(re.findall(letter + r"\S*", text)):
                return script, len(letters.encode()) / len(sample)
    return "", 0
