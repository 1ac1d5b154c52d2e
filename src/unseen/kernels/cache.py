"""Compiled kernels on disk.

Numba's own cache misses edits to a callee in another file, lets two processes race on its index,
trusts whatever it finds, and loads the whole compiler even on a hit, which doubles our start-up.
This one keeps a file for each kernel, signature, processor and state of the sources. A file is
machine code, so it is run only if it is whole, and if nobody else could have written it.
"""

import contextlib
import hashlib
import logging
import os
import pickle
import re
import stat
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from unseen.kernels.sources import digest_of_sources

_log = logging.getLogger(__name__)

_CHECKSUM_BYTES = hashlib.sha256().digest_size
# Every upgrade leaves kernels behind. One that was idle so long costs seconds to make again.
_IDLE_SECONDS = 30 * 24 * 3600
# The cache's root may be a folder of the user's, so only names of these shapes are ever removed.
_OUR_FOLDER = re.compile(r"[0-9a-f]{24}")
_OUR_FILE = re.compile(r".+-[0-9a-f]{24}|tmp\w{8}")


class KernelCache(NullCache):
    """Stands in for a Numba dispatcher's cache. Without a private folder, kernels recompile."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._module = function.__module__
        self._name = f"{function.__module__}.{function.__qualname__}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        pickled = _read(self._path(signature, context.codegen()))
        if pickled is None:
            _announce_compiling()
            return None
        return CompileResult._rebuild(context, *pickle.loads(pickled))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return
        with contextlib.suppress(OSError):
            _write(self._path(signature, compiled.codegen), serialize.dumps(compiled._reduce()))
            _remove_idle_kernels()

    def _path(self, signature: Any, codegen: Any) -> Path:
        sources = digest_of_sources(self._module, signature)
        variant = repr((signature, codegen.magic_tuple(), numba.config.BOUNDSCHECK, sources))
        return _folder() / f"{self._name}-{_short_digest(variant)}"


@cache
def _folder() -> Path:
    """Give each compiler and user a folder of its own."""
    root = os.environ.get("UNSEEN_CACHE_DIR") or platformdirs.user_cache_dir("unseen", False)
    owner = f"{sys.version} {numba.__version__} {_user()}"
    return Path(root).expanduser() / _short_digest(owner)


def _read(path: Path) -> bytes | None:
    """Return what `_write` stored, or None if it is absent, damaged, or open to others."""
    try:
        with path.open("rb") as file:
            if not (_is_private(os.fstat(file.fileno())) and _is_private(path.parent.stat())):
                return None
            checksum, pickled = file.read(_CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    with contextlib.suppress(OSError):  # a read-only cache still serves
        os.utime(path)
    return pickled if checksum == _checksum(path, pickled) else None


def _write(path: Path, pickled: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(_checksum(path, pickled) + pickled)
    Path(draft.name).replace(path)


def _checksum(path: Path, pickled: bytes) -> bytes:
    """Cover the name too, so that one kernel cannot pass for another."""
    return hashlib.sha256(path.name.encode() + pickled).digest()


def _user() -> int | None:
    return os.geteuid() if hasattr(os, "geteuid") else None


def _is_private(status: os.stat_result) -> bool:
    if _user() is None:  # Windows keeps each user's cache folder private, by other means
        return True
    return status.st_uid == _user() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


@cache
def _remove_idle_kernels() -> None:
    long_ago = time.time() - _IDLE_SECONDS
    for folder in _folder().parent.iterdir():
        if not (_OUR_FOLDER.fullmatch(folder.name) and _is_private(folder.lstat())):
            continue
        for file in folder.glob("*"):
            if _OUR_FILE.fullmatch(file.name) and file.lstat().st_mtime < long_ago:
                file.unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # it still holds something
            folder.rmdir()


def _short_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


@cache
def _announce_compiling() -> None:
    _log.info("Compiling for this machine. It takes a few seconds, and only the first time.")
