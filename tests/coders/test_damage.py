"""Damaged data gives the right symbols or CorruptDataError."""

import enum
import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest

from tests.coders import naive
from tests.coders.cases import CODERS, MODELS, PAIRS
from unseen import CorruptDataError, coders, predictors

Side = enum.Enum("Side", "LEFT RIGHT")
SYMBOLS = np.random.default_rng(0).integers(20, size=30)


def made(model, seed=0):
    return MODELS[model](np.random.default_rng(seed), 20, len(SYMBOLS))


@pytest.mark.parametrize(("coder", "model"), PAIRS)
def test_every_cut_flipped_bit_and_extra_byte_is_noticed(coder, model):
    (encode, decode), model = CODERS[coder], made(model)
    data = encode(SYMBOLS, model, False)
    whole = int.from_bytes(data)
    flipped = [(whole ^ 1 << bit).to_bytes(len(data)) for bit in range(8 * len(data))]
    for damaged in [*flipped, *(data[:end] for end in range(len(data))), data + b"\0", data * 2]:
        with pytest.raises(CorruptDataError):
            decode(damaged, model, len(SYMBOLS), False)


def test_another_model_gives_the_right_symbols_or_an_error():
    pairs = [pair for pair in PAIRS if pair[0] not in ("steps", "stack")]
    refused = 0
    for coder, model in pairs:
        data = CODERS[coder].encode(SYMBOLS, made(model), False)
        for other_coder, other in PAIRS:
            try:
                decoded = CODERS[other_coder].decode(data, made(other, 1), len(SYMBOLS), False)
            except CorruptDataError:
                refused += 1
            else:
                np.testing.assert_array_equal(decoded, SYMBOLS)
    assert refused > 0.9 * len(pairs) * len(PAIRS)


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ({"a": 2, "b": 1}, {"x": 2, "y": 1}),
        ({1: 2, 2: 1}, {2: 2, 3: 1}),
        ({-1: 1}, {-2: 1}),
        ({Side.LEFT: 1, Side.RIGHT: 1}, {Side.RIGHT: 1, Side.LEFT: 1}),
    ],
)
def test_a_huffman_code_of_the_same_shape_with_other_labels_is_noticed(written, read):
    with pytest.raises(CorruptDataError):
        coders.Huffman(read).decode(coders.Huffman(written).encode(list(written)))


def test_a_shifted_gaussian_is_noticed():
    data = coders.encode([1, 2, 3], coders.Gaussian(2, 1, 0, 9))
    with pytest.raises(CorruptDataError, match="checksum"):
        coders.decode(data, coders.Gaussian(3, 1, 1, 10))


@pytest.mark.parametrize(
    ("tag", "decode"),
    [
        (0xB1, lambda data: coders.decode(data, [1, 2])),
        (0xB1, lambda data: coders.decode(data, predictors.KT(256))),
        (0xB2, lambda data: coders.decode(data, [1, 2])),
        (0xB3, lambda data: coders.Huffman([1, 2]).decode(data)),
    ],
)
def test_a_false_length_with_a_true_seal_claims_little_memory(tag, decode):
    data = naive.sealed(bytes([tag]) + naive.number(2**60) + bytes(range(1, 100)))
    with pytest.raises(CorruptDataError):
        decode(data)  # compiles
    tracemalloc.start()
    with pytest.raises(CorruptDataError):
        decode(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2_000_000


def test_a_stated_length_refuses_any_other_at_once():
    data = naive.sealed(b"\xb1" + naive.number(2**60) + bytes(5))
    with pytest.raises(CorruptDataError, match="not 10"):
        coders.decode(data, [1.0], length=10)


@pytest.mark.parametrize("data", [b"", b"\xb1", b"PK\3\4" + bytes(30), naive.sealed(b"\xc1" * 9)])
def test_empty_foreign_and_newer_data_is_refused(data):
    with pytest.raises(CorruptDataError):
        coders.decode(data, [1, 1])


def test_fuzzed_decoders_stay_in_bounds():
    checked = {**os.environ, "NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    pairs = ["range:fixed", "range:rows32", "range:gaussians", "ans:fixed"]
    pairs += ["huffman:limited", "huffman:deep", "stack:mixtures", "range:cauchys"]
    command = [sys.executable, "-m", "tests.coders.fuzz", "30", *pairs]
    result = subprocess.run(command, env=checked, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert [int(line.split()[-1]) > 150 for line in result.stdout.splitlines()] == [True] * len(
        pairs
    )
