"""Compressed files that read and write like plain ones."""

import atexit
import builtins
import io
import os
import weakref
from collections.abc import Generator
from contextlib import ExitStack, closing
from typing import IO, Any, BinaryIO, cast

from unseen.compression.models import MODELS
from unseen.compression.streams import Compressor, decompressed_blocks
from unseen.compression.workers import thread_count
from unseen.core import InputError, choose

_MODES = [action + form for action in "rwxa" for form in ("", "b", "t")]
_OPEN_FILES: weakref.WeakSet[IO[Any]] = weakref.WeakSet()


def open(
    file: str | os.PathLike[str] | BinaryIO,
    mode: str = "rb",
    *,
    model: str = "mixer",
    threads: int | None = None,
    encoding: str = "utf-8",
    errors: str | None = None,
    newline: str | None = None,
) -> IO[Any]:
    """Open a .uns file to read or to write, in bounded memory, as `gzip.open` does.

    Writing ends with `close`; `flush` does nothing. If an error ends the ``with`` block, or a
    write fails, the file gets no end mark, and so will not pass as whole. There is no seeking.

    Parameters
    ----------
    file : path or binary file
        A file object is left open.
    mode : str, default "rb"
        ``r``, ``w``, ``x`` or ``a``, and then ``b`` (the default) or ``t``.
    model, threads
        As for `compress`. A reader takes the model from the file.
    encoding, errors, newline
        As for the built-in `open`, in text mode.

    Returns
    -------
    file object

    Examples
    --------
    >>> packed = io.BytesIO()
    >>> with open(packed, "wt") as text:
    ...     print("one", "two", sep="\\n", file=text)
    >>> with open(io.BytesIO(packed.getvalue()), "rt") as text:
    ...     list(text)
    ['one\\n', 'two\\n']
    """
    if mode not in _MODES:
        raise InputError(f"Unknown mode {mode!r}. Choose one of: {', '.join(_MODES)}.")
    # Bad options must fail before a file is emptied.
    thread_count(threads, choose(MODELS, model, "model"))
    io.TextIOWrapper(io.BytesIO(), encoding, errors, newline)
    with ExitStack() as opened:
        if isinstance(file, str | os.PathLike):
            file = cast(BinaryIO, opened.enter_context(builtins.open(file, mode[0] + "b")))  # noqa: PTH123
        binary: Any
        if mode[0] == "r":
            blocks = opened.enter_context(closing(decompressed_blocks(file, threads)))
            binary = io.BufferedReader(_Reader(blocks, opened.pop_all()))
        else:
            compressor = opened.enter_context(Compressor(file, model, threads))
            binary = _Writer(compressor, opened.pop_all())
    stream = _Text(binary, encoding, errors, newline) if "t" in mode else binary
    _OPEN_FILES.add(stream)
    return stream


@atexit.register
def _close_forgotten_files() -> None:
    """Close them while Python can still compress. Later it would drop their data in silence."""
    for stream in list(_OPEN_FILES):
        stream.close()


class _Reader(io.RawIOBase):
    def __init__(self, blocks: Generator[memoryview, None, None], opened: ExitStack) -> None:
        self._blocks, self._opened = blocks, opened
        self._unread = memoryview(b"")
        self._failure: BaseException | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # A generator that has raised seems merely to have ended.
        if self._failure:
            raise self._failure
        try:
            self._unread = self._unread or next(self._blocks, self._unread)
        except BaseException as failure:
            self._failure = failure
            raise
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def close(self) -> None:
        super().close()
        self._opened.close()


class _Writer(io.BufferedIOBase):
    def __init__(self, compressor: Compressor, opened: ExitStack) -> None:
        self._compressor, self._opened = compressor, opened

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        if self.closed:
            raise ValueError("write to closed file")
        try:
            return self._compressor.write(data)
        except BaseException as failure:
            self.__exit__(type(failure), failure, failure.__traceback__)
            raise

    def close(self) -> None:
        self.__exit__(None, None, None)

    def __exit__(self, *failure: Any) -> None:
        super().close()
        self._opened.__exit__(*failure)


class _Text(io.TextIOWrapper):
    def __exit__(self, *failure: Any) -> None:
        """Let the binary file know of an error, which `close` would hide from it."""
        if failure[0] is None:
            self.close()
        else:
            self.buffer.__exit__(*failure)  # type: ignore[attr-defined]
