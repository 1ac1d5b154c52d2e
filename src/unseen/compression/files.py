"""Whole files, with gzip's habits: the output is named after the input, and gets its mode and time.

An output appears complete or not at all, and replaces nothing unless asked to.
"""

import contextlib
import io
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias, cast

from unseen.compression.container import write_all
from unseen.compression.streams import Compressor, decompressed_blocks
from unseen.core import InputError, Progress, replacing

SUFFIX = ".uns"
#: A path, or a binary file object, which is left open.
File: TypeAlias = str | os.PathLike[str] | BinaryIO

_Told: TypeAlias = Callable[[int], None] | None
_PERMISSIONS = 0o777


class Sizes(NamedTuple):
    """How many bytes a job read, and how many it made of them."""

    read: int
    written: int


def compress_file(
    source: File,
    target: File | None = None,
    *,
    model: str = "mixer",
    threads: int | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Sizes:
    """Compress `source` into `target`, which by default is its name and ``.uns``.

    Parameters
    ----------
    source : path or binary file
        A file object is left open.
    target : path or binary file, optional
        A new file appears whole or not at all, with the permissions and time of the source.
    model : {"mixer", "ctw", "kt"}, default "mixer"
        The predictor. The mixer compresses best, and the others are for study.
    threads : int, optional
        How many blocks of 32 MiB to work on at once; by default one a core, as memory allows. The
        result does not depend on it.
    overwrite : bool, default False
        Replace a target that exists.
    progress : function, optional
        Called, from other threads, with the bytes of the source that are done and their total.

    Returns
    -------
    Sizes
        The bytes ``read`` and ``written``.
    """

    def convert(reader: BinaryIO, writer: BinaryIO, told: _Told) -> None:
        with Compressor(writer, model, threads, told) as compressor:
            shutil.copyfileobj(reader, compressor)

    if target is None:
        target = _name_of(source) + SUFFIX
    return _convert_file(convert, source, target, overwrite, progress)


def decompress_file(
    source: File,
    target: File | None = None,
    *,
    threads: int | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Sizes:
    """Decompress `source` into `target`, which by default is its name without ``.uns``.

    Parameters
    ----------
    source : path or binary file
        A file object is left open.
    target : path or binary file, optional
        A new file appears whole or not at all, with the permissions and time of the source.
    threads : int, optional
        How many blocks of 32 MiB to work on at once; by default one a core, as memory allows. The
        result does not depend on it.
    overwrite : bool, default False
        Replace a target that exists.
    progress : function, optional
        Called, from other threads, with the bytes of the source that are done and their total.

    Returns
    -------
    Sizes
        The bytes ``read`` and ``written``.

    Raises
    ------
    CorruptDataError
        If the source is damaged, cut, foreign, or from a newer release.
    """

    def convert(reader: BinaryIO, writer: BinaryIO, told: _Told) -> None:
        with contextlib.closing(decompressed_blocks(reader, threads, told)) as blocks:
            for data in blocks:
                write_all(writer, data)

    if target is None:
        target = _without_suffix(Path(_name_of(source)))
    return _convert_file(convert, source, target, overwrite, progress)


def verify_file(
    source: File, *, threads: int | None = None, progress: Progress | None = None
) -> Sizes:
    """Decompress `source` and keep nothing; raise `CorruptDataError` if it is not whole.

    Parameters
    ----------
    source : path or binary file
        A file object is left open.
    threads : int, optional
        How many blocks of 32 MiB to work on at once; by default one a core, as memory allows. The
        result does not depend on it.
    progress : function, optional
        Called, from other threads, with the bytes of the source that are done and their total.

    Returns
    -------
    Sizes
        The bytes ``read`` and ``written``.
    """
    with Path(os.devnull).open("wb") as nowhere:
        return decompress_file(source, nowhere, threads=threads, progress=progress)


def _convert_file(
    convert: Callable[[BinaryIO, BinaryIO, _Told], None],
    source: File,
    target: File,
    overwrite: bool,
    progress: Progress | None,
) -> Sizes:
    with contextlib.ExitStack() as opened:
        if isinstance(source, str | os.PathLike):
            source = opened.enter_context(Path(source).open("rb"))
        original = _regular_status(source)
        if isinstance(target, str | os.PathLike):
            target = opened.enter_context(_creating(Path(target), original, overwrite))
        else:
            _refuse_same_file(original, _regular_status(target))
        total = original.st_size if original else None
        reader, writer = _Metered(source), _Metered(target)
        told = (lambda done: progress(done, total)) if progress else None
        convert(cast(BinaryIO, reader), cast(BinaryIO, writer), told)
        target.flush()
    return Sizes(reader.size, writer.size)


@contextlib.contextmanager
def _creating(path: Path, original: os.stat_result | None, overwrite: bool) -> Iterator[BinaryIO]:
    _refuse_same_file(original, path.stat() if path.is_file() else None)
    _refuse_existing(path, overwrite)
    with replacing(path) as stream:
        is_file = _regular_status(stream) is not None
        if is_file and original:
            _copy_access(original, Path(stream.name))
        yield stream
        stream.flush()
        if is_file:
            if original:
                with contextlib.suppress(PermissionError):
                    os.utime(stream.name, ns=(original.st_atime_ns, original.st_mtime_ns))
            # Or a power cut could leave the name without the bytes, after the input is gone.
            os.fsync(stream.fileno())
        _refuse_existing(path, overwrite)  # it may have appeared meanwhile


def _copy_access(original: os.stat_result, path: Path) -> None:
    """Give `path` the owners and permissions of the original, as far as we and its disk may."""
    if hasattr(os, "chown"):
        for user, group in (-1, original.st_gid), (original.st_uid, -1):
            with contextlib.suppress(OSError):
                os.chown(path, user, group)
    with contextlib.suppress(PermissionError):
        path.chmod(original.st_mode & _PERMISSIONS)


def _refuse_existing(path: Path, overwrite: bool) -> None:
    # Pipes and terminals have no contents to lose.
    if os.path.lexists(path) and not (overwrite or path.is_fifo() or path.is_char_device()):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file for the output.")
        raise InputError(f"{path} already exists. Use -f (overwrite=True) to replace it.")


def _refuse_same_file(source: os.stat_result | None, target: os.stat_result | None) -> None:
    if source and target and os.path.samestat(source, target):
        raise InputError("The output is the input itself. Name another file for it.")


def _regular_status(stream: BinaryIO) -> os.stat_result | None:
    """Return the status of a stream's file, unless it is a pipe or a device or lies in memory."""
    try:
        status = os.fstat(stream.fileno())
    except (OSError, AttributeError):
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def _name_of(source: File) -> str:
    if not isinstance(source, str | os.PathLike):
        raise InputError("A file object has no name to give the output. Pass a target.")
    return os.fspath(source)


def _without_suffix(path: Path) -> Path:
    if path.suffix.lower() != SUFFIX:
        raise InputError(
            f"The name does not end in {SUFFIX}, so the output needs one. Name it with -o (target)."
        )
    return path.with_suffix("")


class _Metered:
    """Counts the bytes that pass through a stream."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.size = 0

    def read(self, size: int) -> bytes:
        # A buffered read waits for all of `size` from a pipe, and does not notice Ctrl-C meanwhile.
        stream = self._stream
        data = stream.read1(size) if isinstance(stream, io.BufferedReader) else stream.read(size)
        self.size += len(data)
        return data

    def write(self, data: Any) -> int:
        size = self._stream.write(data)
        self.size += size
        return size
