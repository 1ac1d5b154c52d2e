"""Files, globs and standard input as streams of bytes, decompressed where need be."""

import glob
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, BinaryIO

from unseen.core import InputError

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


@dataclass
class Source:
    """One input. `path` is None for standard input."""

    name: str
    path: Path | None
    #: How far the open stream has read into the stored, perhaps compressed, bytes.
    bytes_read: int = 0

    @property
    def size(self) -> int | None:
        """The stored size in bytes, or None for a pipe."""
        return self.path.stat().st_size if self.path and self.path.is_file() else None

    @contextmanager
    def open(self) -> Iterator[BufferedReader]:
        """Open the content, be it plain, gzip, bzip2, xz or zstd, whatever the file's name."""
        from xopen import xopen

        self.bytes_read = 0
        with ExitStack() as stack:
            with self._explaining_failure():
                stored = stack.enter_context(self.path.open("rb")) if self.path else _stdin()
                metered = BufferedReader(_Metered(stored, self))
                content = stack.enter_context(xopen(metered, "rb", threads=0))
            yield BufferedReader(_Explained(content, self))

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


class _Reader(RawIOBase):
    def __init__(self, stream: Any, source: Source) -> None:
        self._stream, self._source = stream, source

    def readable(self) -> bool:
        return True


class _Metered(_Reader):
    """Counts the stored bytes as they pass, for the progress bar."""

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto1(buffer)  # one read at a time, so that Ctrl-C is noticed
        self._source.bytes_read += size
        return size


class _Explained(_Reader):
    """Turns a failure to read into an error that names the file."""

    def readinto(self, buffer: Any) -> int:
        with self._source._explaining_failure():
            return self._stream.readinto(buffer)


def find_sources(paths: Paths) -> list[Source]:
    """Expand paths and globs, in the order given. "-" is standard input."""
    given = [paths] if isinstance(paths, str | os.PathLike) else paths
    if not isinstance(given, Iterable):
        raise InputError(f"Expected a path or a list of paths, not {paths!r}.")
    sources = [source for path in given for source in _expand(path)]
    if not sources:
        raise InputError('No file was given. Name one, or "-" for standard input.')
    return sources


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
