import gzip
import re
import unicodedata

import numpy as np
import pytest

from tests.ngrams import naive
from unseen import InputError, ngrams
from unseen.ngrams.memory import MemoryCheck

TEXT = naive.sentences(0, 40)
LINES = [" ".join(sentence) for sentence in TEXT]


def train(text, **options):
    return ngrams.train(text, **{"order": 3, "method": "kneser-ney"} | options)


def arpa(model, folder):
    model.save(folder / "model.arpa")
    return (folder / "model.arpa").read_bytes()


@pytest.mark.parametrize(
    "data",
    [
        "\n".join(LINES).encode(),
        "".join(f"{line}\r\n" for line in LINES).encode("utf-8-sig"),
        "".join(f"{line}\n" for line in LINES).encode("utf-16"),
        "".join(f" {line}\t\n".replace(" ", " \t ") for line in LINES).encode(),
        "".join(f"{line}\r" for line in LINES).encode(),
        "".join(f"<s> {line} </s>\n" for line in LINES).encode(),
        gzip.compress("".join(f"{line}\n" for line in LINES).encode()),
    ],
    ids=["no last line end", "windows", "utf-16", "tabs", "old mac", "markers", "gzip"],
)
def test_a_file_gives_the_model_of_its_sentences(data, tmp_path):
    (tmp_path / "text").write_bytes(data)
    assert arpa(train(tmp_path / "text"), tmp_path) == arpa(train(iter(TEXT)), tmp_path)


def test_the_end_of_a_file_ends_a_sentence(tmp_path):
    (tmp_path / "a").write_text("a b")
    (tmp_path / "b").write_text("c")
    expected = arpa(train([["a", "b"], ["c"]]), tmp_path)
    assert arpa(train([tmp_path / "a", tmp_path / "b"]), tmp_path) == expected


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, ["Né,", "né"]),
        ({"tokens": "words"}, ["né"]),
        ({"tokens": "words", "keep_case": True}, ["Né", "né"]),
        ({"tokens": "chars"}, ["N", "é", ",", " ", "n"]),
    ],
)
@pytest.mark.parametrize("name", ["model.arpa", "model.arrow"])
def test_a_saved_model_cuts_text_as_it_was_trained(options, words, name, tmp_path):
    (tmp_path / "text").write_text("Né, né\n", "utf-8")
    train(tmp_path / "text", **options).save(tmp_path / name)
    model = ngrams.load(tmp_path / name)
    assert list(model.vocabulary[3:]) == words
    assert model.evaluate(tmp_path / "text").oov == 0


def test_words_are_one_however_their_accents_are_stored(tmp_path):
    (tmp_path / "text").write_text(f"né {unicodedata.normalize('NFD', 'né')}\n", "utf-8")
    assert train(tmp_path / "text", tokens="words").vocabulary[3:] == ("né",)


def test_a_limited_vocabulary_trains_the_rest_as_unknown(tmp_path):
    text = [["c", "a", "b", "a"], ["d", "b", "a"]]
    expected = arpa(train([["<unk>", "a", "b", "a"], ["<unk>", "b", "a"]]), tmp_path)
    (tmp_path / "words").write_text("<s>\na\n\nb\n")
    for options in [
        {"vocabulary_size": 2},
        {"vocabulary": {"b", "a"}},
        {"vocabulary": tmp_path / "words"},
        {"vocabulary": ["a", "b", "c"], "vocabulary_size": 2},
    ]:
        assert arpa(train(text, **options), tmp_path) == expected


def test_a_given_word_that_the_text_lacks_is_known():
    model = train([["a"]], vocabulary=["a", "b"], order=1, method="add-alpha")
    assert model.evaluate([["b"]]).oov == 0
    assert model.word_probability("b") == pytest.approx(1 / 6)


@pytest.mark.parametrize("line", ["a <s> b", "a </s> b", "</s> a", "a <s>", "<s> <s> a"])
def test_a_marker_inside_a_sentence_is_refused_with_its_line(line, tmp_path):
    (tmp_path / "first").write_text("a\n")
    (tmp_path / "second").write_text("some words on a line\n" * 70_000 + f"\n{line}\n")
    with pytest.raises(InputError, match=r"second, line 70,002: </?s> stands inside"):
        train([tmp_path / "first", tmp_path / "second"])
    with pytest.raises(InputError, match=r"sentence 2: </?s> stands inside"):
        train(TEXT).evaluate([["a"], line.split()])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ([], {}, "holds no words"),
        ([[], []], {}, "holds no words"),
        (3, {}, "Expected paths"),
        (["the cat sat"], {}, "list of tokens"),
        ([["a"], "b c"], {}, "list of strings"),
        ([[1, 2]], {}, "A token is a string"),
        ([["a\n"]], {}, "newline"),
        ([["a", ""]], {}, "empty"),
        (TEXT, {"order": 0}, "at least 1"),
        (TEXT, {"order": 11}, "at most 10"),
        (TEXT, {"method": "good"}, "Choose one of: fitted"),
        (TEXT, {"tokens": "bytes"}, "Choose one of: fields"),
        (TEXT, {"alpha": 1}, "add-alpha"),
        (TEXT, {"alpha": 0, "method": "add-alpha"}, "positive"),
        (TEXT, {"prune": [1, 0]}, "may not fall"),
        (TEXT, {"prune": [0] * 4}, "only 3 orders"),
        (TEXT, {"prune": -1}, "at least 0"),
        (TEXT, {"vocabulary": []}, "holds no words"),
        (TEXT, {"vocabulary": 100}, "vocabulary_size"),
        (TEXT, {"vocabulary_size": 0}, "at least 1"),
    ],
)
def test_bad_arguments_are_explained(text, options, message):
    with pytest.raises(InputError, match=message):
        train(text, **options)


def test_a_corpus_past_the_memory_limit_is_refused_before_it_is_read(tmp_path):
    rng, read = np.random.default_rng(0), []
    letters = rng.integers(ord("a"), ord("z") + 1, (200_000, 20, 3), np.uint8)
    letters[:, :, 2], letters[:, -1, 2] = ord(" "), ord("\n")
    (tmp_path / "text").write_bytes(letters.tobytes())
    with pytest.raises(InputError, match=r"needs up to \d+MB .* limit is 100MB") as refusal:
        train(
            tmp_path / "text", order=8, memory_limit="100MB", progress=lambda n, _: read.append(n)
        )
    assert max(read) < letters.size
    # Nearly every n-gram from order 3 up is new, and the finished model alone takes 16 bytes each.
    model_megabytes = 16 * 200_000 * sum(range(15, 21)) / 1e6
    needed = int(re.search(r"up to (\d+)", str(refusal.value))[1])
    assert model_megabytes < needed < 2.5 * model_megabytes


def test_a_repetitive_corpus_is_not_refused_for_its_length():
    rng = np.random.default_rng(0)
    repetitive, varied = (rng.integers(3, kinds, 10**6, np.int32) for kinds in (5, 1000))
    MemoryCheck(10**8, [0] * 10, "fitted")([repetitive], 5, 1)
    with pytest.raises(InputError, match="needs over"):
        MemoryCheck(10**8, [0] * 10, "fitted")([varied], 1000, None)
