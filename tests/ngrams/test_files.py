import gzip
import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ngrams import naive
from tests.ngrams.naive import GOLDEN
from unseen import InputError, ngrams
from unseen.ngrams.arpa.parsing import BadLineError, parse_lines

TEST = [line.split() for line in (GOLDEN / "test.txt").read_text("utf-8").splitlines()]

SMALL = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-2\t<unk>
-0.5\ta\t0.25
-0.75\tb\t-0.125

\\2-grams:
-0.25\t<s> a\t-1
-0.5\tb a
-0.125\tb <unk>

\\3-grams:
-0.0625\t<s> a b

\\end\\
"""


def load_text(text, folder):
    (folder / "model.arpa").write_bytes(text.encode())
    return ngrams.load(folder / "model.arpa")


def logs(model, text=TEST):
    return model.score(text, by="token")["log10_probability"]


def expected_logs(path):
    arpa = naive.read_arpa(path)
    return [log for sentence in TEST for log in naive.arpa_scores(arpa, sentence)]


@pytest.mark.parametrize("name", ["irstlm.arpa", "lmplz-pruned-words.arpa.gz"])
def test_other_toolkits_files_score_as_they_read(name):
    assert logs(ngrams.load(GOLDEN / name)) == pytest.approx(expected_logs(GOLDEN / name), abs=1e-6)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "  ").replace("\n-", "\n\n -"),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: "\ufeffMade by a toolkit\n\n" + text + "\n\n",
        lambda text: text.replace("<unk>", "<UNK>"),
        lambda text: text.replace("-99", "-inf").replace("-0.125", "-1.25E-01"),
    ],
    ids=["plain", "windows", "spaces", "tight", "preamble", "upper", "numbers"],
)
def test_a_file_may_be_laid_out_in_many_ways(change, tmp_path):
    # "<s> a b" has no suffix "a b", as pruning in SRILM can leave it.
    model = load_text(change(SMALL), tmp_path)
    assert logs(model, [["a", "b", "z", "a"], ["a", "a"]]) == [
        *(-0.25, -0.0625, -0.125, -0.5, -0.75),
        *(-0.25, -1.25, -0.75),
    ]


def test_a_model_without_an_unknown_word_still_has_a_finite_perplexity(tmp_path):
    text = SMALL.replace("-2\t<unk>\n", "").replace("b <unk>", "b b").replace("1=5", "1=4")
    assert load_text(text, tmp_path).evaluate([["z"]]).perplexity == pytest.approx(10**50.75)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\\data\\", "data", "not a language model"),
        ("\\data\\", "iARPA\n\\data\\", "not a language model"),
        ("ngram 2=3", "ngram 2=x", "line 3: expected ngram 2=COUNT"),
        ("ngram 2=3", "ngram 4=3", "line 3: expected ngram 2=COUNT"),
        ("ngram 2=3", "ngram 2=99999999999", "line 18: 3 2-grams end here, but the header says"),
        ("\\2-grams:", "\\3-grams:", r"line 13: expected \\2-grams:"),
        ("-0.5\tb a", "-0.5\tb", "line 15: expected a log probability, 2 words"),
        ("-0.5\tb a", "-0.5\tb a b", "line 15: expected"),
        ("-0.5\tb a", "-0.5\tb a -1 -1", "line 15: expected"),
        ("-0.5\tb a", "-0,5\tb a", "line 15: expected"),
        ("-0.5\tb a", "nan\tb a", "line 15: expected"),
        ("-0.5\tb a", "-0.5\tb a\t1e999", "line 15: .* back-off weight"),
        ("-0.5\tb a", "0.5\tb a", "line 15: 'b a' has a probability above 1"),
        ("-0.5\tb a", "-0.5\tb c", "line 15: 'b c' has a word that is not among the 1-grams"),
        ("-0.5\tb a", "-0.5\t<s> a", "line 15: this n-gram is on line 14 already"),
        ("-0.75\tb", "-0.75\ta", "line 11: this n-gram is on line 10 already"),
        ("<s> a b", "a a b", "line 19: 'a a b' does not begin with one of the 2-grams"),
        ("-1\t</s>", "-1\tc", "line 13: .* lack </s>"),
        ("\\end\\\n", "\\end\\\nmore\n", "line 21: more text follows"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(old, new, message, tmp_path):
    with pytest.raises(InputError, match=message):
        load_text(SMALL.replace(old, new), tmp_path)


def test_a_file_cut_anywhere_is_refused_with_a_line(tmp_path):
    for size in range(len("\\data\\\n"), len(SMALL) - 1):
        last_line = SMALL[: size - 1].count("\n") + 1
        with pytest.raises(InputError, match=f"line {last_line}:"):
            load_text(SMALL[:size], tmp_path)


@given(st.from_regex(r"[-+]?[0-9]{0,22}\.?[0-9]{0,22}([eE][-+]?[0-9]{0,2})?", fullmatch=True))
@settings(max_examples=200)
def test_numbers_are_read_as_python_reads_them(number):
    line = f"{number} word\n".encode()
    try:
        expected = float(number)
    except ValueError:
        with pytest.raises(BadLineError):
            parse_lines(line, 1)
    else:
        assert parse_lines(line, 1).log_probabilities[0] == pytest.approx(expected, 1e-14, 0)


def test_a_large_shuffled_file_gives_the_same_model_and_true_line_numbers(tmp_path):
    text = (np.random.default_rng(0).zipf(1.3, (9000, 11)) % 5000).astype(str).tolist()
    model = ngrams.train(text, order=3, method="witten-bell")
    model.save(tmp_path / "large.arpa")
    sections = [part.split("\n") for part in (tmp_path / "large.arpa").read_text().split("\n\n")]
    for lines in sections[1:-1]:
        lines[1:] = random.Random(0).sample(lines[1:], len(lines) - 1)
    shuffled = "\n\n".join(map("\n".join, sections))
    assert logs(load_text(shuffled, tmp_path), text[:500]) == logs(model, text[:500])
    lines = shuffled.split("\n")
    lines[-10] = "damaged"
    with pytest.raises(InputError, match=f"line {len(lines) - 9:,}: expected"):
        load_text("\n".join(lines), tmp_path)


@pytest.mark.parametrize("name", ["m", "m.gz", "m.arpa.bz2", "m.xz", "m.zst", "m.arrow"])
def test_a_saved_model_comes_back_exactly(name, tmp_path):
    odd = ["New York", "<U+0020>", "\t", "\\end\\", "x" * 70_000, "\udcff", "\f", "-1", "<UNK>"]
    model = ngrams.train([*TEST, odd], order=3, method="katz")
    model.save(tmp_path / name)
    loaded = ngrams.load(tmp_path / name)
    assert loaded.vocabulary == model.vocabulary
    assert logs(loaded, [*TEST, odd]) == logs(model, [*TEST, odd])


def test_written_numbers_are_those_that_were_read(tmp_path):
    text = SMALL.replace("-0.125\n", "-12.5\n").replace("-2\t", "-100\t")
    load_text(text, tmp_path).save(tmp_path / "again.arpa.gz")
    assert gzip.decompress((tmp_path / "again.arpa.gz").read_bytes()).startswith(b"\\data\\\n")
    assert naive.read_arpa(tmp_path / "again.arpa.gz") == naive.read_arpa(tmp_path / "model.arpa")


def test_version_1_of_the_quick_form_opens_and_is_still_what_we_write(tmp_path):
    model = ngrams.load(GOLDEN / "version-1.arrow")
    assert logs(model) == pytest.approx(expected_logs(GOLDEN / "lmplz-pruned.arpa.gz"), abs=1e-6)
    ngrams.load(GOLDEN / "lmplz-pruned.arpa.gz").save(tmp_path / "model", format="quick")
    written, pinned = (
        pa.ipc.open_file(str(path)).read_all()
        for path in (tmp_path / "model", GOLDEN / "version-1.arrow")
    )
    assert written.equals(pinned, check_metadata=True)


def test_a_damaged_quick_form_is_refused_or_unharmed(tmp_path):
    load_text(SMALL, tmp_path).save(tmp_path / "whole.arrow")
    data, text = (tmp_path / "whole.arrow").read_bytes(), [["a", "b", "Z", "a"]]
    expected, refused = logs(ngrams.load(tmp_path / "whole.arrow"), text), 0
    for place in range(6, len(data), 7):
        for kind, end in enumerate([b"", bytes([data[place] ^ 1]) + data[place + 1 :]]):
            (path := tmp_path / f"{place}-{kind}").write_bytes(data[:place] + end)
            try:
                assert logs(ngrams.load(path), text) == expected
            except InputError:
                refused += 1
    assert refused > len(data) / 7


@pytest.mark.parametrize(
    ("change", "message"), [({"version": "2"}, "Upgrade"), ({"format": "x"}, "not a language")]
)
def test_other_arrow_files_are_told_apart(change, message, tmp_path):
    table = pa.ipc.open_file(str(GOLDEN / "version-1.arrow")).read_all()
    metadata = {key.decode(): value for key, value in table.schema.metadata.items()} | change
    with pa.ipc.new_file(str(tmp_path / "other"), table.schema.with_metadata(metadata)) as writer:
        writer.write_table(table)
    with pytest.raises(InputError, match=message):
        ngrams.load(tmp_path / "other")


def test_a_mapped_model_can_be_saved_over_its_own_file(tmp_path):
    load_text(SMALL, tmp_path).save(tmp_path / "model.arrow")
    model = ngrams.load(tmp_path / "model.arrow")
    model.save(tmp_path / "model.arrow")
    assert logs(model) == logs(ngrams.load(tmp_path / "model.arrow"))
    with pytest.raises(InputError, match="cannot be compressed"):
        model.save(tmp_path / "model.arrow.gz")
