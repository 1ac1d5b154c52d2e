"""gzip, bzip2, xz and zstd, told by their first bytes. A cut or damaged stream always raises."""

import re
from collections.abc import Callable
from io import BufferedReader, RawIOBase
from typing import Any

_SIGNATURES = {
    "gz": re.compile(rb"\x1f\x8b"),
    # Text may start with "BZh" too; a block, or the end of an empty stream, must follow.
    "bz2": re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
    "xz": re.compile(rb"\xfd7zXZ\x00"),
    # pzstd starts with a skippable frame.
    "zst": re.compile(rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18"),
}
# BGZF, the gzip of BAM and bgzip, is many whole streams. Only an empty one at its end shows
# that none is missing.
_BGZF_START = re.compile(rb"\x1f\x8b\x08\x04.{8}BC", re.DOTALL)
_BGZF_END = bytes.fromhex("1f8b08040000000000ff0600424302001b0003000000000000000000")
#: The longest of these signatures.
SIGNATURE_BYTES = 14

_STORED_BYTES = 1 << 16


def is_compressed(start: bytes) -> bool:
    """Whether a file with these first bytes is compressed."""
    return _method(start) is not None


def required_end(start: bytes) -> bytes:
    """Return what a file with these first bytes must end with, if anything."""
    return _BGZF_END if _BGZF_START.match(start) else b""


def decompressing(stored: BufferedReader, start: bytes) -> Any:
    """Return a stream of the content of `stored`, which begins with `start`."""
    match _method(start):
        case None:
            return stored
        case "bz2":
            from bz2 import BZ2Decompressor

            return _JoinedStreams(stored, BZ2Decompressor)
        case "xz":
            from lzma import LZMADecompressor

            return _JoinedStreams(stored, LZMADecompressor)
        case method:
            from xopen import xopen

            return xopen(stored, "rb", threads=0, format=method)


def _method(start: bytes) -> str | None:
    return next((name for name, signature in _SIGNATURES.items() if signature.match(start)), None)


class _JoinedStreams(RawIOBase):
    """Python's own readers of bzip2 and xz end silently at a padded or damaged second stream."""

    def __init__(self, stored: BufferedReader, make_decompressor: Callable[[], Any]) -> None:
        self._stored, self._make_decompressor = stored, make_decompressor
        self._decompressor = make_decompressor()

    def readinto(self, buffer: Any) -> int:
        content = b""
        while not content:
            data = b""
            if self._decompressor.eof:
                if not (data := self._after_padding(self._decompressor.unused_data)):
                    return 0
                self._decompressor = self._make_decompressor()
            elif self._decompressor.needs_input and not (data := self._stored.read(_STORED_BYTES)):
                raise EOFError("its end is missing")
            content = self._decompressor.decompress(data, len(buffer))
        buffer[: len(content)] = content
        return len(content)

    def _after_padding(self, data: bytes) -> bytes:
        while not (data := data.lstrip(b"\0")):
            if not (data := self._stored.read(_STORED_BYTES)):
                break
        return data
