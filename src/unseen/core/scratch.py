"""Room on disk for what does not fit in memory. Only its owner can read it."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from unseen.core.errors import InputError

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def scratch_file() -> IO[bytes]:
    """Open a file without a name, which is gone however the process ends."""
    try:
        return tempfile.TemporaryFile(dir=_parent())
    except OSError as error:
        raise _unusable(error) from None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a folder for a library that needs names, and remove it afterwards."""
    try:
        made = tempfile.TemporaryDirectory(prefix="unseen-", dir=_parent())
    except OSError as error:
        raise _unusable(error) from None
    with made as folder, explaining_full_disk():
        yield Path(folder).absolute()


@contextmanager
def explaining_full_disk() -> Iterator[None]:
    """Surround writes to scratch, so that a full disk is an error with its remedy."""
    try:
        yield
    except OSError as error:
        if error.errno not in _DISK_FULL:
            raise
        raise _unusable(error) from None


def _parent() -> str:
    # Left to itself, tempfile passes over an unwritable TMPDIR, and may fill a small /tmp.
    return os.environ.get("TMPDIR") or tempfile.gettempdir()


def _unusable(error: OSError) -> InputError:
    return InputError(
        f"Cannot write to the temporary folder {_parent()}: {error.strerror}. "
        "Set TMPDIR to a folder with room that you may write to."
    )
