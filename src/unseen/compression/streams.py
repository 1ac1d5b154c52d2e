"""Cut a stream into blocks, and join blocks into a stream."""

import io
from collections.abc import Callable, Generator
from functools import partial
from itertools import chain, islice
from typing import Any, BinaryIO

from unseen.compression.blocks import decode_block, encode_block
from unseen.compression.container import MAX_BLOCK_BYTES, Block, FrameWriter, read_blocks
from unseen.compression.models import MODELS, model_by_id
from unseen.compression.workers import Workers, thread_count
from unseen.core import InputError, choose

# Blocks are cut in pairs of equal length, so that two cores finish together.
_PAIR_BYTES = 2 * MAX_BLOCK_BYTES


def compress(data: Any, *, model: str = "mixer", threads: int | None = None) -> bytes:
    """Compress bytes into the .uns format.

    Parameters
    ----------
    data : bytes, or any buffer of numbers
    model : {"mixer", "ctw", "kt"}, default "mixer"
        The predictor. The mixer compresses best, and the others are for study.
    threads : int, optional
        How many blocks of 32 MiB to work on at once; by default one a core, as memory allows. The
        result does not depend on it.

    Returns
    -------
    bytes
        The same on every processor. Every later release can decompress them.

    See Also
    --------
    open, compress_file : The same in bounded memory.

    Examples
    --------
    >>> packed = compress(b"to be or not to be, " * 100)
    >>> len(packed) < 60
    True
    >>> decompress(packed)[:18]
    b'to be or not to be'
    """
    target = io.BytesIO()
    with Compressor(target, model, threads) as compressor:
        compressor.write(data)
    return target.getvalue()


def decompress(data: Any, *, threads: int | None = None) -> bytes:
    """Return the bytes that were compressed, or raise `CorruptDataError`.

    The result may be many thousand times larger than `data`. To bound it, read from `open`.

    Parameters
    ----------
    data : bytes
        One .uns file, or several joined.
    threads : int, optional
        How many blocks of 32 MiB to work on at once; by default one a core, as memory allows. The
        result does not depend on it.

    Returns
    -------
    bytes
    """
    target = io.BytesIO()
    target.writelines(decompressed_blocks(io.BytesIO(_as_bytes(data)), threads))
    return target.getvalue()


class Compressor:
    """Writes one frame, whose bytes depend on the data alone: not on its pieces, nor on threads.

    Leaving its ``with`` block by an error writes no end mark, so the frame will not pass as whole.
    """

    def __init__(
        self,
        target: BinaryIO,
        model: str,
        threads: int | None,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        self._model = choose(MODELS, model, "model")
        self._frame = FrameWriter(target, self._model.id)
        self._workers = Workers[Block](thread_count(threads, self._model), progress)
        self._pending = bytearray()
        self._length = 0

    def write(self, data: Any) -> int:
        rest = _as_bytes(data)
        size = len(rest)
        while rest:
            room = _PAIR_BYTES - len(self._pending)
            self._pending += rest[:room]
            self._length += len(rest[:room])
            rest = rest[room:]
            if len(self._pending) == _PAIR_BYTES:
                self._start_pending()
        return size

    def __enter__(self) -> "Compressor":
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            if error_type is None:
                self._start_pending()
                for block in self._workers.finish():
                    self._frame.write_block(block)
                self._frame.write_end()
        finally:
            self._workers.stop()

    def _start_pending(self) -> None:
        pending, self._pending = memoryview(self._pending), bytearray()
        middle = len(pending) // 2 if self._length > MAX_BLOCK_BYTES else 0
        for data in filter(len, (pending[:middle], pending[middle:])):
            self._workers.start(partial(encode_block, data, self._model), len(data))
            for block in self._workers.make_room():
                self._frame.write_block(block)


def decompressed_blocks(
    source: BinaryIO, threads: int | None, progress: Callable[[int], None] | None = None
) -> Generator[memoryview, None, None]:
    """Yield the checked bytes of each block. `progress` hears how much of `source` is done."""
    blocks = read_blocks(source)
    first = list(islice(blocks, 1))
    if not first:
        return
    workers = Workers[memoryview](thread_count(threads, model_by_id(first[0].model_id)), progress)
    try:
        for block in chain(first, blocks):
            workers.start(partial(decode_block, block), len(block.payload))
            yield from workers.make_room()
        yield from workers.finish()
    finally:
        workers.stop()


def _as_bytes(data: Any) -> memoryview:
    try:
        view = memoryview(data)
    except (TypeError, ValueError):
        view = None
    if view is None or view.format == "O":  # an array of objects holds only their addresses
        raise InputError(
            f"Expected bytes or an array of numbers, not this {type(data).__name__}. "
            "Pass text.encode(); for a file, use unseen.compression.open."
        )
    return view.cast("B") if view.c_contiguous and view.nbytes else memoryview(view.tobytes())
