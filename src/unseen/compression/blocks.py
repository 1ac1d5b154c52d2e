"""One block's bytes into its payload, and back. Blocks know nothing of each other."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from unseen import coders, predictors
from unseen.compression.container import Block, Kind, damaged
from unseen.compression.models import Model, model_by_id
from unseen.compression.noise import looks_like_noise
from unseen.core import Bytes, InputError

#: Called with each share of a block that is done, from 0 to 1. It may raise, to stop the work.
Advance = Callable[[float], None]

# A tenth of a second's work.
_SLICE_BYTES = 1 << 18
# Below this a fitted tree saves too little time to be worth its 64 bytes.
_LEAST_FITTED_BYTES = 1 << 18


def encode_block(data: bytes | memoryview, model: Model, advance: Advance) -> Block:
    """Code a block, or store it if that is no larger."""
    symbols, checksum = np.frombuffer(data, np.uint8), zlib.crc32(data)
    if looks_like_noise(symbols):
        advance(1)
    else:
        kind, payload = _encode(symbols, model, advance)
        if len(payload) < len(data):
            return Block(model.id, kind, len(data), checksum, payload)
    return Block(model.id, Kind.STORED, len(data), checksum, bytes(data))


def decode_block(block: Block, advance: Advance) -> memoryview:
    """Return a block's bytes, once their checksum has been checked."""
    if block.kind == Kind.STORED:
        data = memoryview(block.payload)
        advance(1)
    else:
        model = model_by_id(block.model_id)
        try:
            data = _decode(block, model, advance).data
        except InputError as error:
            raise damaged("a block does not decode") from error
    if zlib.crc32(data) != block.checksum:
        raise damaged("a block decodes to other bytes than were compressed")
    return data


def _encode(symbols: Bytes, model: Model, advance: Advance) -> tuple[Kind, bytes]:
    from unseen.compression import x86

    kind, predictor, shape = Kind.CODED, model.predictor(len(symbols)), b""
    # The other models are there to be studied, so they see the bytes as they are.
    if isinstance(predictor, predictors.ContextMixer):
        if x86.helps(symbols):
            kind, symbols = kind | Kind.X86, x86.applied(symbols)
        if len(symbols) >= _LEAST_FITTED_BYTES:
            predictor = predictor.fitted_to(symbols)
            kind, shape = kind | Kind.FITTED, predictor.shape
    encoder, state = coders.RangeEncoder(), predictor.start()
    for piece in _slices(predictor.alphabet.to_sequence(symbols), advance):
        encoder.encode(piece, state)
    return kind, shape + encoder.finish()


def _decode(block: Block, model: Model, advance: Advance) -> Bytes:
    from unseen.compression import x86

    predictor, payload = model.predictor(block.length), memoryview(block.payload)
    if Kind.FITTED in block.kind and isinstance(predictor, predictors.ContextMixer):
        shape, payload = payload[: predictor.SHAPE_BYTES], payload[predictor.SHAPE_BYTES :]
        predictor = replace(predictor, shape=bytes(shape))
    decoder, state = coders.RangeDecoder(payload), predictor.start()
    symbols = np.empty(block.length, np.uint8)
    for piece in _slices(symbols, advance):
        decoder.decode(piece, state)
    decoder.finish()
    if Kind.X86 in block.kind:
        x86.undo(symbols)
    return symbols


def _slices(symbols: Bytes, advance: Advance) -> Iterator[Bytes]:
    for start in range(0, len(symbols), _SLICE_BYTES):
        piece = symbols[start : start + _SLICE_BYTES]
        yield piece
        advance(len(piece) / len(symbols))
