"""What ARPA has no place for, as a comment before the data, where other toolkits skip it.

That is how the text was cut, and that white space in words is spelled out, as in ``<U+0020>``.
A model of plain fields has no comment.
"""

import re
from typing import NamedTuple, Self

from unseen.ngrams.corpus import Tokenization

_COMMENT = re.compile(rb"^# unseen: tokens=(fields|words|chars)( keep-case)?( escaped)?\s*$", re.M)
_TO_ESCAPE = re.compile(rb"[\0\t\r ]|<(?=U\+)")
_ESCAPE = re.compile(rb"<U\+00(00|09|0D|20|3C)>")


class Comment(NamedTuple):
    tokenization: Tokenization
    is_escaped: bool

    @classmethod
    def of_words(cls, words: bytes, tokenization: Tokenization) -> Self:
        return cls(tokenization, any(space in words for space in b"\0\t\r "))

    @classmethod
    def find(cls, preamble: bytes) -> Self:
        if match := _COMMENT.search(preamble):
            return cls(Tokenization(match[1].decode(), bool(match[2])), bool(match[3]))
        return cls(Tokenization(), False)

    def to_line(self) -> str:
        if self == (Tokenization(), False):
            return ""
        flags = " keep-case" * self.tokenization.keep_case + " escaped" * self.is_escaped
        return f"# unseen: tokens={self.tokenization.tokens}{flags}\n"


def escape(words: bytes) -> bytes:
    return _TO_ESCAPE.sub(lambda match: b"<U+%04X>" % ord(match[0]), words)


def unescape(words: bytes) -> bytes:
    return _ESCAPE.sub(lambda match: bytes.fromhex(match[1].decode()), words)
