"""Files, globs and standard input as streams of bytes, decompressed where need be."""

import glob
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, partial
from io import BufferedReader, BytesIO, RawIOBase
from itertools import count, takewhile
from pathlib import Path
from typing import Any, BinaryIO

from unseen.core import InputError, Progress, check_memory
from unseen.readers.sources.compression import SIGNATURE_BYTES, decompressing, required_end

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]

#: So much of a file's content shows its format.
START_BYTES = 1 << 16
#: With smaller blocks, threads spend their time waiting for the GIL.
BLOCK_BYTES = 1 << 20


class Source:
    """One input: a file, `content` that is in memory, or else standard input."""

    def __init__(self, name: str, path: Path | None, content: bytes | None = None) -> None:
        self.name, self.path, self._content = name, path, content
        #: How far the open stream has read into the stored, perhaps compressed, bytes.
        self.bytes_read = 0
        #: Called whenever more has been read.
        self.on_read: Callable[[], None] = lambda: None
        self._paused: tuple[ExitStack, BufferedReader] | None = None

    @cached_property
    def size(self) -> int | None:
        """The stored size in bytes, or None for a pipe."""
        return self.path.stat().st_size if self.path and self.path.is_file() else None

    @cached_property
    def start(self) -> bytes:
        """The first bytes of the content. `open` still gives them, even of a pipe."""
        with ExitStack() as stack:
            stream = stack.enter_context(self.open())
            start = stream.read(START_BYTES)
            if self.size is None and self._content is None:
                self._paused = stack.pop_all(), _resumed(start, stream.readinto)
        return start

    @contextmanager
    def open(self) -> Iterator[BufferedReader]:
        """Open the content, be it plain, gzip, bzip2, xz or zstd, whatever the file's name."""
        if self._content is not None:
            yield _resumed(self._content, lambda _: 0)
            return
        stack, stream = self._paused or self._open_stored()
        self._paused = None
        with stack:
            yield stream

    def blocks(self, doublings: int = 0) -> Iterator[bytes]:
        """Yield the content piece by piece. So many times, a piece is twice the one before."""
        with self.open() as stream:
            sizes = (BLOCK_BYTES << min(done, doublings) for done in count())
            yield from takewhile(bool, map(stream.read, sizes))

    def whole(self, memory_per_byte: int, limit: int | str | None) -> bytes:
        """Return all of the content, unless what is to be made of it would not fit in memory."""
        if self._content is None:
            gathered = BytesIO()
            for block in self.blocks():
                gathered.write(block)
                check_memory(
                    gathered.tell() * memory_per_byte,
                    f"{self.name} must be read whole, and its start alone",
                    "Save it as CSV or JSON Lines, and name its --column; or raise --memory-limit.",
                    limit,
                )
            self._content = gathered.getvalue()
        return self._content

    def _open_stored(self) -> tuple[ExitStack, BufferedReader]:
        with ExitStack() as stack, self._explaining_failure():
            file: Any = stack.enter_context(self.path.open("rb")) if self.path else _stdin()
            start = file.read(SIGNATURE_BYTES)
            self.bytes_read = len(start)
            end, last = required_end(start), bytearray(start)

            def read_stored(buffer: Any) -> int:
                size = file.readinto1(buffer)  # one read at a time, so that Ctrl-C is noticed
                self.bytes_read += size
                self.on_read()
                if end:
                    last[:] = (last + memoryview(buffer)[:size][-len(end) :])[-len(end) :]
                    if not size and last != end:
                        raise EOFError("its end marker is missing")
                return size

            content = stack.enter_context(decompressing(_resumed(start, read_stored), start))

            def read_content(buffer: Any) -> int:
                with self._explaining_failure():
                    return content.readinto(buffer)

            return stack.pop_all(), _resumed(b"", read_content)

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (InputError, MemoryError):
            raise
        # Each decompressor raises errors of its own, with no common base.
        except Exception as error:
            if isinstance(error, OSError) and error.strerror:
                raise InputError(
                    f"{self.name} cannot be read: {error.strerror}. Check its path and permissions."
                ) from error
            raise InputError(
                f"{self.name} is compressed, but cut short or damaged ({error}). "
                "Copy or download it again."
            ) from error


class _Resumed(RawIOBase):
    def __init__(self, start: bytes, read_rest: Callable[[Any], int]) -> None:
        self._start, self._read_rest = BytesIO(start), read_rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self._start.readinto(buffer) or self._read_rest(buffer)


def _resumed(start: bytes, read_rest: Callable[[Any], int]) -> BufferedReader:
    """Make a stream of bytes that were read already, and of those that follow them."""
    return BufferedReader(_Resumed(start, read_rest))


def find_sources(paths: Paths, progress: Progress | None = None) -> list[Source]:
    """Expand paths and globs, in the order given. "-" is standard input.

    `progress` is told the stored bytes that have been read, of all the sources together.
    """
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not isinstance(given, Iterable):
        raise InputError(f"Expected a path or a list of paths, not {paths!r}.")
    sources = [source for path in given for source in _expand(path)]
    if not sources:
        raise InputError('No file was given. Name one, or "-" for standard input.')
    if progress:
        _report_progress(sources, progress)
    return sources


def _report_progress(sources: list[Source], progress: Progress) -> None:
    sizes = [source.size for source in sources]
    total = None if None in sizes else sum(filter(None, sizes))

    def report(source: Source, before: int) -> None:
        progress(before + source.bytes_read, total)

    before = 0
    for source in sources:
        source.on_read = partial(report, source, before)
        before += source.size or 0


def _expand(given: PathLike) -> list[Source]:
    if not isinstance(given, str | os.PathLike):
        raise InputError(f"Expected a path, not {given!r}.")
    name = os.fspath(given)
    if name == "-":
        return [Source("standard input", None)]
    name = os.path.expanduser(name)  # noqa: PTH111 - Path would respell the name
    if os.path.isdir(name):  # noqa: PTH112 - Path raises where this says no
        raise InputError(f"{name} is a folder. Name its files, as in '{Path(name) / '*.txt'}'.")
    # A file that exists is never taken for a pattern, whatever its name holds.
    if os.path.lexists(name):
        return [Source(name, Path(name))]
    matches = sorted(filter(os.path.isfile, glob.glob(name, recursive=True)))  # noqa: PTH207
    if not matches:
        raise InputError(f"{name}: no such file. Check the name and the current folder.")
    return [Source(match, Path(match)) for match in matches]


def _stdin() -> BinaryIO:
    if sys.stdin is None:
        raise InputError("Standard input is closed. Name a file to read.")
    return sys.stdin.buffer
