"""Predictors through the range coder."""

import hashlib

import numpy as np
import pytest

from tests.predictors.test_interface import Sticky, skewed
from unseen import coders
from unseen.predictors import (
    CTW,
    KT,
    NML,
    AddAlpha,
    Dirichlet,
    GoodTuring,
    Laplace,
    Markov,
    Mixture,
    PitmanYor,
    as_predictor,
)

# Stored streams must decode in every later release: never change a digest.
PINNED = [
    (KT(256), "9552b17c32dce572"),
    (KT(1), "6e340b9cffb37a98"),
    (KT(2**32), "df768cc45dba022c"),
    (Laplace(5000), "b74aecde2cb7fe88"),
    (AddAlpha(300, 1e-3), "e3dddda4276d01dc"),
    (Dirichlet([0.1, 7, 1e-30]), "68f936630f002cfa"),
    (PitmanYor(2**63), "02943f4d10efd690"),
    (PitmanYor(100), "f5d7af55c5acccc3"),
    (GoodTuring(2**32 + 5), "96e7f9ef5c85d861"),
    (GoodTuring(100), "7b53bd3fb69b0cc6"),
    (Markov(256, 2), "6a9b048d518d7446"),
    (CTW(256), "e8eab5fc9eaf8f3c"),
    (CTW(11, 4, memory_limit=2**20), "3b0244956df00c92"),
]


def fixed_symbols(alphabet_size, n=20_000):
    """Skewed symbols that depend on no generator of NumPy's."""
    draws = hashlib.shake_128(b"unseen").digest(2 * n)
    ranks = [65536 // (int(draw) + 64) for draw in np.frombuffer(draws, "<u2")]
    return np.array([rank * 0x9E3779B97F4A7C15 % alphabet_size for rank in ranks])


def encode(predictor, symbols, pieces=1):
    encoder, state = coders.RangeEncoder(), predictor.start()
    for piece in np.array_split(symbols, pieces):
        encoder.encode(predictor.alphabet.to_sequence(piece), state)
    return encoder.finish()


def decode(predictor, data, n):
    symbols = np.empty(n, np.int64)
    coders.RangeDecoder(data).decode(symbols, predictor.start())
    return symbols


@pytest.mark.parametrize(("predictor", "digest"), PINNED, ids=repr)
def test_coded_bytes_are_pinned_short_and_decodable(predictor, digest):
    symbols = fixed_symbols(predictor.alphabet_size)
    data = encode(predictor, symbols)
    assert hashlib.sha256(data).hexdigest()[:16] == digest
    assert len(data) <= predictor.code_length(symbols) / 8 + 2
    assert encode(predictor, symbols, pieces=37) == data
    assert np.array_equal(decode(predictor, data, len(symbols)), symbols)


@pytest.mark.parametrize("predictor", [predictor for predictor, _ in PINNED], ids=repr)
def test_noise_decodes_to_symbols_of_the_alphabet(predictor):
    for noise in (np.random.default_rng(0).bytes(20_000), bytes(20_000), b"\xff" * 20_000):
        symbols = decode(predictor, noise, 500)
        assert 0 <= symbols.min() <= int(symbols.max()) < predictor.alphabet_size


@pytest.mark.parametrize("predictor", [KT(256), AddAlpha(256, 0.01)], ids=repr)
def test_a_long_stream_is_within_two_bytes_of_its_code_length(predictor):
    symbols = skewed(256, 2_000_000)
    assert abs(len(encode(predictor, symbols)) - predictor.code_length(symbols) / 8) <= 2


def test_the_urn_goes_on_in_wider_lanes_when_its_total_outgrows_32_bits():
    predictor, symbols = Dirichlet([2**28, 2**28 - 1000, 0.5]), skewed(3, 5000)
    data = encode(predictor, symbols)
    assert len(data) <= predictor.code_length(symbols) / 8 + 2
    assert np.array_equal(decode(predictor, data, len(symbols)), symbols)


@pytest.mark.parametrize(
    "predictor", [NML(3, 60), Mixture([KT(3), Sticky()]), as_predictor(Sticky()), Sticky()]
)
def test_predictors_without_tables_code_too(predictor):
    symbols = skewed(3, 60)
    data = coders.encode(symbols, predictor)
    assert len(data) <= as_predictor(predictor).code_length(symbols) / 8 + 16
    assert np.array_equal(coders.decode(data, predictor), symbols)


def test_a_mixture_codes_a_huge_alphabet_with_its_best_predictor():
    predictor, symbols = Mixture([KT(2**32), PitmanYor(2**32)]), skewed(2**32, 2000)
    data = coders.encode(symbols, predictor)
    assert len(data) <= predictor.code_length(symbols) / 8 + 16
    assert np.array_equal(coders.decode(data, predictor), symbols)


@pytest.mark.parametrize(
    "predictor", [Markov(2**40, 3), PitmanYor(2**40), GoodTuring(2**40), CTW(256, 3)], ids=repr
)
def test_tables_past_the_cache_are_scouted_and_the_decoder_still_agrees(predictor):
    symbols = np.random.default_rng(0).zipf(1.05, 90_000) % predictor.alphabet_size
    data = encode(predictor, symbols)
    assert len(data) == pytest.approx(predictor.code_length(symbols) / 8, rel=1e-4)
    assert np.array_equal(decode(predictor, data, len(symbols)), symbols)


def test_contexts_whose_hashes_collide_stay_apart():
    predictor, symbols = Markov(5, 3), skewed(5, 3000)
    state = predictor.start()
    colliding = state._urns.contexts._replace(multiplier=0)
    colliding.slots[0], colliding.slots[1:] = colliding.slots[colliding.slots["root"].argmax()], 0
    colliding.slots["hash"] = 0
    state._urns = state._urns._replace(contexts=colliding)
    assert np.array_equal(state.feed(symbols), predictor.log_loss(symbols))
