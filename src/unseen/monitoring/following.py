"""The bytes of a log as they are written, through truncation and rotation."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

_BLOCK_BYTES = 1 << 20
# A log that was emptied and has grown back is known by a change in so many of its last bytes.
_MARK_BYTES = 256


def read_blocks(stream: BinaryIO) -> Iterator[bytes]:
    """Yield what an unbuffered stream has, as soon as it has any, up to its end."""
    while block := stream.read(_BLOCK_BYTES):
        yield block


def follow(path: Path, wait: Callable[[], bool]) -> Iterator[Iterator[bytes]]:
    """Yield the blocks of each file that bears this name in turn.

    `wait` is called whenever all has been read. It pauses, and says whether more may come.
    """
    is_open = True

    def blocks(file: BinaryIO) -> Iterator[bytes]:
        nonlocal is_open
        mark = b""
        while True:
            # Asked before the read, so that the old file's last lines are not lost.
            is_last_read = not is_open or _is_replaced(path, file)
            if not _still_ends_with(file, mark):
                file.seek(0)  # emptied in place: its writer goes on, perhaps in mid-line
                mark = b""
            if block := file.read(_BLOCK_BYTES):
                mark = (mark + block[-_MARK_BYTES:])[-_MARK_BYTES:]
                yield block
            elif is_last_read:
                return
            else:
                is_open = wait()

    while True:
        with path.open("rb", buffering=0) as file:
            yield blocks(file)
            if not _is_replaced(path, file):
                return


def _still_ends_with(file: BinaryIO, mark: bytes) -> bool:
    """Whether the bytes before the present position are still those that were read there."""
    file.seek(-len(mark), os.SEEK_CUR)
    return file.read(len(mark)) == mark


def _is_replaced(path: Path, file: BinaryIO) -> bool:
    """Whether another file has the name, and the writer has moved on to it."""
    try:
        named = path.stat()
    except FileNotFoundError:  # between the rename and the new file
        return False
    return bool(named.st_size) and not os.path.samestat(named, os.fstat(file.fileno()))
