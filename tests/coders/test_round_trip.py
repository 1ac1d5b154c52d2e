"""One harness for every coder with every model."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import unseen
from tests.coders.cases import CODERS, MODELS, PAIRS
from unseen import coders, predictors

# Around the widths of a vector and of a block of the row search.
ALPHABET_SIZES = [1, 2, 3, 15, 16, 17, 100, 256]
LARGE_SIZES = [257, 600, 70_000]


def message(rng, k, n):
    """Symbols that need not suit the model: the ends of the alphabet, runs, or noise."""
    return (rng.random(n) ** rng.choice([0.01, 1, 100]) * k).astype(int)


@pytest.mark.parametrize(("coder", "model"), PAIRS)
@settings(max_examples=25)
@given(data=st.data(), seed=st.integers(0, 2**32), raw=st.booleans())
def test_every_message_comes_back(coder, model, data, seed, raw):
    is_static = (
        model in ("fixed", "rows32", "gaussians", "laplaces", "mixtures", "uniform")
        or coder == "huffman"
    )
    k = data.draw(st.sampled_from(ALPHABET_SIZES + LARGE_SIZES * is_static))
    n = data.draw(st.integers(0, 70))
    if model == "fixed" or coder == "huffman":
        n += data.draw(st.sampled_from([0, 4090]))
    rng = np.random.default_rng(seed)
    symbols, made = message(rng, k, n), MODELS[model](rng, k, n)
    encoded = CODERS[coder].encode(symbols, made, raw)
    np.testing.assert_array_equal(CODERS[coder].decode(encoded, made, n, raw), symbols)
    if coder == "steps":
        assert encoded == coders.encode(symbols, made, coder="range", raw=raw)


@pytest.mark.parametrize(
    ("coder", "model"),
    [
        ("range", "fixed"),
        ("ans", "fixed"),
        ("huffman", "optimal"),
        ("range", "KT"),
        ("stack", "fixed"),
    ],
)
def test_every_message_up_to_length_8_comes_back(coder, model):
    made, (encode, decode) = MODELS[model](np.random.default_rng(1), 3, 0), CODERS[coder]
    for n in range(9):
        for symbols in itertools.product(range(3), repeat=n):
            assert tuple(decode(encode(symbols, made, False), made, n, False)) == symbols


@pytest.mark.parametrize("coder", ["range", "ans"])
@pytest.mark.parametrize(
    ("probabilities", "symbols"),
    [
        ([1, 0, 0], [0, 2, 2, 0, 1]),
        (np.bincount([5, 900, 4095]), [5, 4095, 900, 5]),
        (np.full(100, 0.01), range(100)),
        (np.ones(50_000), [40_000, 49_999, 0]),
        ([1], [0] * 300_000),
    ],
    ids=["zeros", "3 of 4096", "uniform on 100", "symbol 40000", "one symbol"],
)
def test_awkward_distributions_come_back(coder, probabilities, symbols):
    for model in [probabilities] + [[probabilities] * len(symbols)] * (coder == "range"):
        assert list(coders.decode(coders.encode(symbols, model, coder=coder), model)) == list(
            symbols
        )


@pytest.mark.parametrize("dtype", ["u1", "i1", "u2", "i2", ">i4", "i4", "u4", "i8", "u8", object])
def test_any_integer_type_and_stride_gives_the_same_bytes(dtype):
    model, code = coders.Categorical(np.ones(10)), coders.Huffman(np.ones(10))
    strided = np.arange(10).astype(dtype)[::2]
    assert coders.encode(strided, model) == coders.encode(bytes([0, 2, 4, 6, 8]), model)
    assert list(code.decode(code.encode(strided[::-1]))) == [8, 6, 4, 2, 0]


@pytest.mark.parametrize("holder", [bytearray, memoryview, lambda z: np.frombuffer(z, np.uint8)])
def test_symbols_and_data_may_be_any_buffer(holder):
    model = coders.Categorical(np.ones(256))
    assert bytes(coders.decode(holder(coders.encode(holder(b"abc"), model)), model)) == b"abc"


def test_probabilities_give_the_same_bytes_in_any_type_and_layout():
    rows = np.random.default_rng(0).integers(100, size=(30, 40))
    forms = [rows.astype(dtype) for dtype in ("f2", "f4", ">f4", "f8")]
    forms += [rows, rows.tolist(), np.asfortranarray(rows, "f4"), rows.repeat(2, 1)[:, ::2] / 64]
    streams = {coders.encode(range(30), coders.Categorical(form)) for form in forms}
    for form in forms:
        encoder = coders.Encoder()
        for symbol, row in enumerate(form):
            encoder.push(symbol, row)
        streams.add(encoder.finish())
        decoder = coders.Decoder(encoder.finish())
        assert [decoder.pull(row) for row in form] == list(range(30))
    assert len(streams) == 1


@pytest.mark.parametrize(
    ("mean", "std"), [(0, 1), (-1e300, 1e-320), (1e300, 1e300), (0.5, 5e-324), (3e8, 1e9)]
)
def test_extreme_gaussians_code_the_whole_of_int32(mean, std):
    symbols = [-(2**31), -(2**31) + 1, -1, 0, 1, 12345678, 2**31 - 2, 2**31 - 1]
    model = coders.Gaussian(mean, std, -(2**31), 2**31 - 1)
    assert list(coders.decode(coders.encode(symbols, model), model)) == symbols


def test_a_gaussian_stays_safe_if_its_arrays_are_spoilt_later():
    mean, std = np.zeros(4), np.ones(4)
    model = coders.Gaussian(mean, std, -9, 9)
    mean[:], std[:] = [np.nan, np.inf, 0, 0], [1, np.inf, np.nan, -1]
    assert list(coders.decode(coders.encode([3, -9, 9, 0], model), model)) == [3, -9, 9, 0]


def test_a_mixture_codes_an_alphabet_too_large_for_rows():
    model = predictors.Mixture([predictors.PitmanYor(2**40), predictors.PitmanYor(2**40, 0.9)])
    symbols = [2**40 - 1, 7, 2**40 - 1] * 50
    data = coders.encode(symbols, model)
    assert list(coders.decode(data, model)) == symbols
    assert len(data) <= model.code_length(symbols) / 8 + 16


@pytest.mark.parametrize("form", [list, np.float16, np.float32, np.float64])
def test_whole_floats_are_symbols(form):
    model = coders.Gaussian(0, 3, -9, 9)
    assert coders.encode(form([-2.0, 0.0, 7.0]), model) == coders.encode([-2, 0, 7], model)


def test_labelled_probabilities_go_by_symbol_and_not_by_place():
    symbols = [3, 3, 0, 3]
    expected = coders.encode(symbols, [1, 0, 0, 3])
    for model in ({3: 3, 0: 1}, unseen.count(symbols), pd.Series(symbols).value_counts()):
        assert coders.encode(symbols, model) == expected
    assert coders.encode(symbols, unseen.Population([1, 0, 0, 3])) == expected


@pytest.mark.parametrize("model", ["fixed", "one gaussian", "one mixture", "uniform"])
@given(st.integers(0, 2**32), st.sampled_from([1, 200, 70_000]), st.booleans())
@settings(max_examples=30)
def test_a_short_message_has_the_bytes_of_the_general_way(model, seed, k, raw):
    rng = np.random.default_rng(seed)
    symbols, made = message(rng, k, rng.choice([0, 1, 9, 1023])), MODELS[model](rng, k, 0)
    data = coders.encode(symbols.astype(rng.choice(["i4", "i8"]))[::-1], made, raw=raw)
    assert data == coders.encode(symbols[::-1], made, coder="range", raw=raw)
    np.testing.assert_array_equal(
        coders.decode(data, made, length=len(symbols), raw=raw), symbols[::-1]
    )
    with pytest.raises(unseen.InputError, match="position 1 is outside"):
        coders.encode(np.array([0, k]), made, raw=raw)
