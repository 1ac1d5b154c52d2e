"""A log or a pipe, read on a thread of its own, so that a silent one holds nothing up."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from enum import Enum
from pathlib import Path
from queue import Empty, Full, Queue
from typing import Any

from unseen import readers
from unseen.counting import Tokenizer
from unseen.monitoring.following import follow, read_blocks

# A look at a silent file costs some microseconds, and this delay is hardly noticed.
_POLL_SECONDS = 0.2
_WAITING_CHUNKS = 8
# Enough to tell any compressed format.
_SIGNATURE_BYTES = 16


class Signal(Enum):
    """What a log has to say besides its lines."""

    #: All that was in the file has been given. Before, a verdict would ignore what is known.
    CAUGHT_UP = "caught up"
    SILENT = "silent"
    ENDED = "ended"


class Log:
    """Chunks of whole items from a file or from "-". A plain file is followed while `may_grow`."""

    def __init__(
        self, name: str, tokenizer: Tokenizer, may_grow: Callable[[], bool], encoding: str | None
    ) -> None:
        self._name, self._tokenizer, self._encoding = name, tokenizer, encoding
        self._may_grow = may_grow
        self._queue: Queue[bytes | Signal | BaseException] = Queue(_WAITING_CHUNKS)
        self._is_closed = threading.Event()
        threading.Thread(target=self._read, daemon=True).start()

    def get(self, seconds: float) -> bytes | Signal:
        """Return what comes next, waiting for so many seconds at most."""
        try:
            message = self._queue.get(timeout=seconds)
        except Empty:
            return Signal.SILENT
        if isinstance(message, BaseException):
            raise message
        return message

    def close(self) -> None:
        self._is_closed.set()

    def _read(self) -> None:
        try:
            for blocks in self._files():
                for chunk in self._tokenizer.chunks(blocks, self._name):
                    if not self._put(chunk):
                        return
            self._put(Signal.ENDED)
        except Exception as error:
            self._put(error)

    def _files(self) -> Iterator[Iterator[bytes]]:
        """Yield the blocks of UTF-8 of each file that the log has been."""
        path = Path(self._name)
        if self._name == "-" or path.is_fifo():
            self._put(Signal.CAUGHT_UP)
            # Unbuffered: Python cannot exit while a thread waits in a buffered read.
            stdin: Any = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
            with nullcontext(stdin) if self._name == "-" else path.open("rb", 0) as pipe:
                yield readers.as_utf8(read_blocks(pipe), self._name, self._encoding)
        elif _is_compressed(path):
            yield (lines for _, lines in readers.read_lines(path, encoding=self._encoding))
        else:
            for blocks in follow(path, self._wait):
                yield readers.as_utf8(blocks, self._name, self._encoding)

    def _wait(self) -> bool:
        return (
            self._may_grow()
            and self._put(Signal.CAUGHT_UP)
            and not self._is_closed.wait(_POLL_SECONDS)
        )

    def _put(self, message: bytes | Signal | BaseException) -> bool:
        """Pass a message on, and return whether anyone still listens."""
        while not self._is_closed.is_set():
            with suppress(Full):
                self._queue.put(message, timeout=_POLL_SECONDS)
                return True
        return False


def _is_compressed(path: Path) -> bool:
    with path.open("rb") as file:
        return readers.is_compressed(file.read(_SIGNATURE_BYTES))
