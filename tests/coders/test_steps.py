"""The step-wise Encoder and Decoder."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.coders.cases import Sticky
from unseen import CorruptDataError, InputError, predictors
from unseen.coders import MAX_TOTAL, Categorical, Decoder, Encoder, Gaussian, decode, encode

FAIR = Categorical([1, 1])
MODELS = [
    FAIR,
    Categorical([1, 1e-6]),
    Categorical(np.ones(300)),
    np.array([0.2, 0.8]),
    np.ones(300),
    np.array([3, 1], np.uint8),
    Gaussian(0.0, 3.0, -9, 9),
    Gaussian(0.0, 3.0, 0, 9),
    predictors.KT(2),
    Sticky(2),
]


@given(st.lists(st.tuples(st.sampled_from(MODELS), st.integers(0, 150))), st.booleans())
def test_models_mix_in_one_stream_however_it_is_cut_up(runs, raw):
    rng = np.random.default_rng(0)
    runs = [(model, rng.integers(2, size=count)) for model, count in runs]
    singly, in_runs = Encoder(raw=raw), Encoder(raw=raw)
    for model, symbols in runs:
        in_runs.push(symbols, model)
        for symbol in symbols:
            singly.push(symbol, model)
    assert singly.finish() == in_runs.finish()
    decoder, left = Decoder(singly.finish(), raw=raw), sum(len(symbols) for _, symbols in runs)
    for model, symbols in runs:
        assert [decoder.pull(model) for _ in symbols] == list(symbols)
        left -= len(symbols)
        assert decoder.remaining == (None if raw else left)
    decoder.finish()


@pytest.mark.parametrize("model", [FAIR, np.array([0.5, 0.5])])
def test_single_steps_read_a_long_stream_of_either_coder(model):
    symbols = np.random.default_rng(0).integers(2, size=3000).tolist()
    for coder in ("range", "ans"):
        decoder = Decoder(encode(symbols, model, coder=coder))
        assert [decoder.pull(model) for _ in symbols] == symbols


def test_single_steps_outgrow_the_first_buffer():
    encoder, row = Encoder(), np.array([1.0, 0.0])
    for _ in range(10_000):
        encoder.push(1, row)
    assert encoder.finish() == encode([1] * 10_000, row, coder="range")


def test_finish_can_be_called_part_of_the_way():
    encoder = Encoder()
    for count in range(1, 200):
        encoder.push(1, FAIR)
        assert list(decode(encoder.finish(), FAIR)) == [1] * count


def test_a_fixed_model_keeps_the_numbers_it_was_made_from():
    mean, weights = np.array(0.0), np.ones(2)
    for model in (Gaussian(mean, 1, 0, 1), Categorical(weights)):
        expected, encoder = encode([1] * 50, model), Encoder()
        for _ in range(50):
            encoder.push(1, model)
        (mean if isinstance(model, Gaussian) else weights[:1])[...] += 5
        assert encoder.finish() == expected


def test_the_callers_predictor_is_left_unchanged():
    own, state = Sticky(3), predictors.KT(3).start()
    for model in (own, state):
        assert list(decode(encode([2, 2, 1], model), model)) == [2, 2, 1]
    assert (own.last, state.probability(2)) == (0, pytest.approx(1 / 3))


def test_a_refused_push_leaves_the_stream_as_it_was():
    encoder = Encoder()
    for _ in range(5):
        encoder.push(1, FAIR)
    for symbol in (2, -1, 2**70, 0.5, None, [0, 2]):
        for model in (FAIR, np.ones(2)):
            with pytest.raises(InputError, match=r"position [56]"):
                encoder.push(symbol, model)
    with pytest.raises(InputError, match="is nan"):
        encoder.push(0, np.array([1, np.nan]))
    assert encoder.finish() == encode([1] * 5, FAIR)


def test_a_push_that_fails_half_way_cannot_be_finished():
    encoder, rows = Encoder(), np.ones((2000, 2))
    rows[1999] = 0
    with pytest.raises(InputError, match="row 1999"):
        encoder.push([0] * 2000, rows)
    encoder.push(0, FAIR)
    with pytest.raises(InputError, match="lost"):
        encoder.finish()


@pytest.mark.parametrize("other", [Categorical([1, 1.001]), np.array([1, 1.001])])
def test_another_model_is_noticed_by_the_last_symbol(other):
    decoder = Decoder(encode(np.random.default_rng(0).integers(2, size=500), FAIR))
    with pytest.raises(CorruptDataError):
        [decoder.pull(other) for _ in range(500)]


def test_pulling_too_few_or_too_many_is_an_error():
    decoder = Decoder(encode([0, 1], FAIR))
    decoder.pull(FAIR)
    with pytest.raises(CorruptDataError, match="only 1"):
        decoder.finish()
    decoder.pull(FAIR)
    with pytest.raises(CorruptDataError, match="2 symbols, not 3"):
        decoder.pull(FAIR)


@pytest.mark.parametrize("model", [FAIR, np.ones(2)])
def test_raw_data_runs_out(model):
    decoder = Decoder(bytes(50), raw=True)
    with pytest.raises(CorruptDataError, match="ends before"):
        [decoder.pull(model) for _ in range(420)]


class Told:
    """A model whose user sets its probabilities, and that counts how often it is copied."""

    copies = 0

    def __init__(self):
        self.row = np.full(256, 1 / 256)

    def expect(self, symbol):
        self.row = np.full(256, 1e-6 / 255)
        self.row[symbol] = 1 - 1e-6

    def probabilities(self):
        return self.row

    def update(self, symbol):
        pass

    def __deepcopy__(self, memo):
        Told.copies += 1
        return copy.copy(self)


class ToldFactory(Told):
    def start(self):
        return copy.copy(self)


@pytest.mark.parametrize("run", [1, 5])
@pytest.mark.parametrize("cls", [Told, ToldFactory])
def test_a_model_that_its_user_has_changed_is_used_as_it_is(cls, run):
    text, model, encoder = np.random.default_rng(0).bytes(300), cls(), Encoder(raw=True)
    Told.copies = 0
    for symbol in text:
        model.expect(symbol)
        encoder.push(symbol if run == 1 else [symbol] * run, model)
    assert len(encoder.finish()) == 1
    assert run > 1 or Told.copies <= 1
    decoder = Decoder(encoder.finish(), raw=True)
    for symbol in text:
        model.expect(symbol)
        assert list(decoder.pull(model, run)) == [symbol] * run


@pytest.mark.parametrize("make", [Sticky, lambda k: predictors.Markov(k, 2).start()])
def test_teaching_the_model_yourself_gives_the_bytes_of_leaving_it_alone(make):
    symbols = np.random.default_rng(0).choice(3, 200, p=[0.8, 0.1, 0.1]).tolist()
    encoder, taught = Encoder(), make(3)
    for symbol in symbols:
        encoder.push(symbol, taught)
        taught.update(symbol)
    assert encoder.finish() == encode(symbols, make(3))
    decoder, taught = Decoder(encoder.finish()), make(3)
    for symbol in symbols:
        assert decoder.pull(taught) == symbol
        taught.update(symbol)


def test_a_state_that_was_fed_between_pushes_is_used_as_it_is():
    encoder, state = Encoder(), predictors.KT(2).start()
    encoder.push(0, state)
    state.feed([1] * 1000)
    encoder.push([1] * 100, state)
    assert encoder.bits == pytest.approx(1 + predictors.KT(2).log_loss([1] * 1100)[1000:].sum())


def test_a_fixed_model_cannot_be_changed_behind_a_coder():
    with pytest.raises(AttributeError):
        Gaussian(0, 1, -5, 5).mean = 3
    with pytest.raises(ValueError, match="read-only"):
        FAIR.weights[0] = 9


def test_the_bits_so_far_are_the_sum_of_the_code_lengths():
    encoder, total = Encoder(raw=True), 0.0
    assert encoder.bits == 0
    for model in (FAIR, Gaussian(0, 3, -9, 9), predictors.KT(2)) * 2:
        model, symbols = copy.copy(model), [0, 1, 1] * 99
        encoder.push(symbols, model)
        total += model.code_length(symbols)
        assert encoder.bits == pytest.approx(total, abs=0.01)
        assert 0 <= len(encoder.finish()) - encoder.bits / 8 <= 1


def test_a_total_past_the_limit_is_refused():
    state = predictors.KT(2).start()
    state.reserve(1)[0].totals["weight"] = MAX_TOTAL + 1
    for use in (lambda: encode([0], state), lambda: decode(bytes(9), state, length=1, raw=True)):
        with pytest.raises(InputError, match="MAX_TOTAL"):
            use()
