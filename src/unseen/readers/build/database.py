"""A DuckDB connection that keeps to a memory limit and leaves nothing behind."""

from __future__ import annotations

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from unseen.core import InputError, available_cores, scratch_folder

if TYPE_CHECKING:
    import duckdb

# Each thread holds its own read buffers and hash table, which cannot be spilled.
_MEMORY_PER_THREAD = 125 * 10**6

#: Rows of a streamed result at a time. Few, since labels may be long and are copied on the way.
PART_ROWS = 1 << 12

_DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Database(NamedTuple):
    """A connection, and the private folder that it spills into. Put other spill files there."""

    connection: duckdb.DuckDBPyConnection
    folder: Path


@contextmanager
def open_database(memory_limit: int, *, ordered: bool = False) -> Iterator[Database]:
    """Connect to a new database in memory. `ordered` keeps rows in the order they were read."""
    import duckdb

    with scratch_folder() as folder:
        settings: dict[str, str | bool | int | float | list[str]] = {
            "memory_limit": f"{memory_limit}B",
            "threads": max(1, min(available_cores(), memory_limit // _MEMORY_PER_THREAD)),
            "temp_directory": str(folder / "spill"),
            "preserve_insertion_order": ordered,
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "enable_external_file_cache": False,
            "python_enable_replacements": False,
        }
        with duckdb.connect(config=settings) as connection:
            connection.execute("SET enable_progress_bar = false")
            try:
                yield Database(connection, folder)
            except (duckdb.Error, RuntimeError, OSError) as error:
                # Other threads may still be at work, and closing would wait for them.
                connection.interrupt()
                raise _plain_error(error, memory_limit) from None


def _plain_error(error: Exception, memory_limit: int) -> BaseException:
    """Name the cause. It is found in the text, since Arrow streams rewrap DuckDB's errors."""
    if error.__cause__ and not isinstance(error.__cause__, Exception):
        return error.__cause__  # Ctrl-C, or a request to exit
    message = str(error)
    if message.startswith(("Query interrupted", "INTERRUPT Error")):
        return KeyboardInterrupt()
    # A signal that arrives while DuckDB draws our batches comes back as a traceback's last line.
    if signalled := re.search(r"^(?:KeyboardInterrupt|SystemExit: (\d+))$", message, re.MULTILINE):
        return SystemExit(int(signalled[1])) if signalled[1] else KeyboardInterrupt()
    if "max_temp_directory_size" in message:
        return OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    for number in _DISK_FULL:
        if os.strerror(number) in message:
            return OSError(number, os.strerror(number))
    if "Out of Memory Error" in message:
        return InputError(
            f"A memory limit of {memory_limit // 10**6:,}MB is too small for this input. "
            "Raise --memory-limit."
        )
    return error
