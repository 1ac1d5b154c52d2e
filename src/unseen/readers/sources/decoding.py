"""Bytes into UTF-8, for text and tables alike. chardet names the encoding."""

import codecs
import re
from collections.abc import Iterable, Iterator

from unseen.core import InputError, Progress
from unseen.readers.sources.files import Paths, find_sources

UTF8 = "utf-8"
#: How tables are decoded. U+FFFD would merge labels that differ only in their stray bytes.
SPELL_STRAYS = "backslashreplace"
#: The longest line or row, in bytes of UTF-8.
LONGEST_LINE = 64 << 20

# What people save. With more candidates than these, guesses on short texts are often wrong.
_CANDIDATES = [
    *(UTF8, "utf_8_sig", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8_r"),
    *("mac_roman", "cp932", "euc_jp", "gb18030", "big5", "cp949"),
]
# chardet is shown so many bytes before and after the first one that is not plain ASCII.
_BYTES_BEFORE, _BYTES_AFTER = 2048, 6144
_NOT_PLAIN = re.compile(rb"[\x00\x80-\xff]")
# The start of a character of UTF-8, or of a byte order mark, at the end of a block.
_UNFINISHED = re.compile(rb"([\xc2-\xff]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z")


class Decoder:
    """Turns the blocks of one file into UTF-8. Stray bytes in a file of UTF-8 pass as they are."""

    def __init__(self, name: str, encoding: str | None, errors: str = "replace") -> None:
        self._name, self._errors = name, errors
        #: None while all has been plain ASCII, which a file can be for long.
        self.encoding = _known_encoding(encoding) if encoding else None
        #: How many characters could not be decoded.
        self.undecoded = 0
        self._decoder: codecs.IncrementalDecoder | None = None
        self._held, self._is_at_start = b"", True

    def __call__(self, blocks: Iterable[bytes]) -> Iterator[bytes]:
        """Answer each block at once with whole characters, and end with any that are left."""
        for block in blocks:
            yield self._convert(block, is_last=False)
        yield self._convert(b"", is_last=True)

    def _convert(self, block: bytes, *, is_last: bool) -> bytes:
        block, self._held = self._held + block, b""
        unfinished = None if is_last else _UNFINISHED.search(block, max(len(block) - 3, 0))
        if unfinished:
            block, self._held = block[: unfinished.start()], unfinished[0]
        if not self.encoding and (not block.isascii() or (self._is_at_start and b"\0" in block)):
            self.encoding = self._detect(block)
        if self.encoding not in (None, UTF8):
            self._decoder = self._decoder or codecs.getincrementaldecoder(str(self.encoding))(
                self._errors
            )
            text = self._decode(block, is_last)
            self.undecoded += text.count("\ufffd")
            block = text.encode(errors=self._errors)
        if self._is_at_start and block:
            block, self._is_at_start = block.removeprefix(codecs.BOM_UTF8), False
        return block

    def _decode(self, block: bytes, is_last: bool) -> str:
        assert self._decoder is not None
        try:
            return self._decoder.decode(block, is_last)
        except UnicodeError as error:
            raise InputError(
                f"{self._name} is not in {self.encoding} ({error}). Name another --encoding."
            ) from None

    def _detect(self, block: bytes) -> str:
        import chardet

        first = next(_NOT_PLAIN.finditer(block)).start()
        sample = block[first - _BYTES_BEFORE if first > _BYTES_BEFORE else 0 : first + _BYTES_AFTER]
        found = chardet.detect(sample, include_encodings=_CANDIDATES, compat_names=False)
        if found["encoding"] is None:
            raise InputError(
                f"{self._name} holds binary data, not text or a table. Count it with --as bytes "
                '(tokens="bytes"); or, if it is text after all, name its --encoding.'
            )
        return _known_encoding(found["encoding"])


def as_utf8(blocks: Iterable[bytes], name: str, encoding: str | None = None) -> Iterator[bytes]:
    """Decode blocks that may end anywhere, never waiting for the next. `name` is for errors."""
    return Decoder(name, encoding)(blocks)


def read_lines(
    paths: Paths, *, encoding: str | None = None, progress: Progress | None = None
) -> Iterator[tuple[str, bytes]]:
    """Yield the text of files as chunks of whole lines in UTF-8, each with its file's name."""
    for source in find_sources(paths, progress):
        for chunk in whole_lines(as_utf8(source.blocks(), source.name, encoding), source.name):
            yield source.name, chunk


def whole_lines(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Recut blocks so that each ends with a line end, the last one too."""
    held: list[bytes | memoryview] = []
    for block in blocks:
        # A return at the very end may be half of a line end.
        if end := (block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1):
            yield b"".join([*held, memoryview(block)[:end]])
            held.clear()
        held.append(block[end:])
        if sum(map(len, held)) > LONGEST_LINE:
            raise InputError(
                f"{name} holds a line of more than {LONGEST_LINE >> 20} MiB, which is the limit. "
                "Check that it is text, with a line end after each row."
            )
    if any(held):
        yield b"".join([*held, b"\n"])


def _known_encoding(name: str) -> str:
    """Return the standard spelling of an encoding's name."""
    try:
        "".encode(name)  # refuses codecs such as "hex", which are not encodings of text
        return codecs.lookup(name).name.removesuffix("-sig")
    except (LookupError, UnicodeError):
        raise InputError(
            f"Unknown encoding {name!r}. Use a name such as utf-8, utf-16, cp1252 or shift_jis."
        ) from None
