import bz2
import gzip
import lzma
import unicodedata
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from tests.counting import naive
from unseen import InputError
from unseen.core import memory
from unseen.counting import pipeline
from unseen.counting.table import parts
from unseen.counting.tokenizers import base
from unseen.readers import Options, count_file, profile_file, read_symbols, stream_counts
from unseen.readers.sources import files

PIECES = [
    *"aB9 '’\n\r_-ßİΐſςΣЖж。語𐐀😀é\u0301\u0323\u00a0\u1100\u1161",
    *("e\u0301", "\r\n", "=\u0338", "x" * 15, "Y" * 16, "z" * 70, " " * 64),
]
texts = st.lists(st.sampled_from(PIECES), max_size=80).map(lambda parts: "a" + "".join(parts))
PROSE = {
    "cp1252": "The café isn’t open. “THE CAFÉ isn't,” she said — déjà vu, the end…\n",
    "cp1251": "Мы долго шли по берегу реки, и вечером увидели первые огни деревни.\n",
    "cp1250": "Šli jsme dlouho po břehu řeky a večer jsme uviděli první světla vesnice.\n",
    "cp1254": "Nehir kıyısında uzun süre yürüdük ve akşam köyün ışıklarını gördük.\n",
    "cp1255": "הלכנו זמן רב לאורך הנהר ובערב ראינו את אורות הכפר.\n",
    "mac_roman": "Wir gingen über die Brücke und sahen später die schönen Häuser am Fluß.\n",
    "cp932": "私たち は 川 に 沿って 長い 間 歩き、夕方 に なって 村 の 明かり が 見え ました。\n",
}
TRICKY_BYTES = list(b"a\x80\x90\xa0\xbf\xc1\xc3\xe0\xed\xf0\xf4\xf5")


@pytest.fixture(scope="module")
def count_bytes(tmp_path_factory):
    path = tmp_path_factory.mktemp("text") / "input"

    def count(data, tokens="words", chunk_bytes=None, read=count_file, **options):
        path.write_bytes(data)
        with pytest.MonkeyPatch.context() as patch:
            if chunk_bytes:
                patch.setattr(files, "BLOCK_BYTES", chunk_bytes)
            return read(path, tokens, **options)

    return count


@given(texts, st.integers(1, 200), st.booleans())
def test_words_match_the_definition_wherever_chunks_end(count_bytes, text, chunk_bytes, keep_case):
    counts = count_bytes(text.encode(), "words", chunk_bytes, keep_case=keep_case)
    naive.assert_counts_sequence(counts, naive.words(text, keep_case), repeats=text.isascii())


@given(texts, st.integers(1, 200))
def test_lines_chars_and_bytes_match_python_wherever_chunks_end(count_bytes, text, chunk_bytes):
    data = text.encode()
    for tokens, items in [("lines", naive.lines(text)), ("chars", text), ("bytes", data)]:
        naive.assert_counts_sequence(count_bytes(data, tokens, chunk_bytes), list(items))


@given(st.lists(st.sampled_from(TRICKY_BYTES), min_size=1))
def test_malformed_utf8_is_rejected_byte_by_byte_as_python_does(count_bytes, values):
    text = bytes(values).decode(errors="surrogateescape")
    expected = Counter("\ufffd" if "\udc80" <= char <= "\udcff" else char for char in text)
    assert count_bytes(bytes(values), "chars", encoding="utf-8") == expected
    assert count_bytes(bytes(values), "lines", encoding="utf-8") == {text: 1}


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_every_script_is_folded_as_the_definition_says(count_bytes, form):
    assigned = [c for c in map(chr, range(32, 0x20000)) if unicodedata.category(c)[0] in "LN"]
    text = unicodedata.normalize(form, " ".join(assigned))
    assert count_bytes(text.encode()) == Counter(naive.words(text))


@pytest.mark.parametrize("legacy", PROSE)
@pytest.mark.parametrize("saved_as", [None, "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_the_encodings_that_people_save_give_the_same_words(count_bytes, legacy, saved_as):
    text = "Chapter 1\n" + PROSE[legacy] * 30
    counts = count_bytes(text.encode(saved_as or legacy), chunk_bytes=1000)
    assert counts == Counter(naive.words(text))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("shift", range(3))
def test_an_encoding_may_first_show_late_or_on_a_border(count_bytes, encoding, shift):
    text = "plain " * 500 + " " * shift + "café " + PROSE["cp1252"] * 9
    assert count_bytes(text.encode(encoding), chunk_bytes=3005) == Counter(naive.words(text))


@pytest.mark.parametrize("line", ["€5", "“a”", "Zürich", "Größe", "São João não é órfão"])
@pytest.mark.parametrize("times", [1, 300])
def test_a_few_accents_are_western_however_often_they_recur(count_bytes, line, times):
    lines = [f"{number},{line}" for number in range(times)]
    assert count_bytes("\n".join(lines).encode("cp1252"), "lines") == Counter(lines)


def test_a_stray_byte_does_not_unmake_utf8(count_bytes):
    counts = count_bytes("déjà vu ".encode() * 1000 + b"\x92 " + "déjà".encode())
    assert counts == {"déjà": 1001, "vu": 1000}
    assert counts.origin.notes == ("Bytes that are not UTF-8, read as separators: 1.",)


def test_a_stray_byte_before_the_first_accent_needs_the_encoding_named(count_bytes):
    data = b"it\x92s " + b"plain " * 1000 + "déjà ".encode() * 9
    assert count_bytes(data, chunk_bytes=1000).origin.reading == "words (cp1252)"
    assert count_bytes(data, chunk_bytes=1000, encoding="utf-8")["déjà"] == 9


@pytest.mark.parametrize("suffix", [".gz", ".bz2", ".xz", ".zst"])
def test_compressed_files_are_read_and_cut_ones_refused(count_bytes, tmp_path, suffix):
    lines = list(map(str, range(5000)))
    with xopen(tmp_path / f"a{suffix}", "w") as file:
        file.write("\n".join(lines))
    packed = (tmp_path / f"a{suffix}").read_bytes()
    assert count_bytes(packed, "lines") == Counter(lines)
    for kept in (len(packed) // 2, len(packed) - 1):
        with pytest.raises(InputError, match="cut short or damaged"):
            count_bytes(packed[:kept], "lines")


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_joined_archives_are_read_to_their_end(count_bytes, compress):
    assert count_bytes(compress(b"a b ") + compress(b"a")) == {"a": 2, "b": 1}


def test_files_are_one_sequence_but_no_word_spans_two(tmp_path):
    for name, text in [("1.txt", "a b"), ("2.txt", ""), ("3[x].txt", "b c")]:
        (tmp_path / name).write_text(text)
    counts = count_file([tmp_path / "*.txt", tmp_path / "3[x].txt"])
    naive.assert_counts_sequence(counts, list("abbcbc"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b" ... \n", "holds no words"),
        (np.random.default_rng(0).bytes(5000), "binary data"),
        (bytes(5000), "binary data"),
        (b"x" * (base.LONGEST_TOKEN + 1), "16 MiB"),
    ],
    ids=["empty", "punctuation", "noise", "zeros", "long"],
)
def test_bad_input_is_refused_with_its_cause(count_bytes, data, message):
    with pytest.raises(InputError, match=message):
        count_bytes(data)


def test_text_without_any_ascii_is_still_cut_into_chunks(count_bytes, monkeypatch):
    monkeypatch.setattr(base, "LONGEST_TOKEN", 100)
    assert count_bytes("привет—".encode() * 500, chunk_bytes=50) == {"привет": 500}


@pytest.mark.parametrize("cores", [1, 3])
@pytest.mark.parametrize("memory_limit", [1_000_000, 10**9])
def test_a_spill_changes_neither_profile_nor_order(count_bytes, monkeypatch, memory_limit, cores):
    monkeypatch.setattr(memory, "LEAST_MEMORY", 0)
    monkeypatch.setattr(pipeline, "available_cores", lambda: cores)
    monkeypatch.setattr(pipeline, "_LEAST_THREAD_BYTES", 1)
    monkeypatch.setattr(parts, "PART_BITS", 2)  # so that parts spill again
    ids = np.random.default_rng(0).zipf(1.1, 100_000).tolist()
    endings = ["é", "E\u0301"]
    words = [f"{i}{endings[at % 2]}" * (i % 3 + 1) for at, i in enumerate(ids)]
    data = " ".join(words).encode()
    profile = count_bytes(data, "words", 50_000, profile_file, memory_limit=memory_limit)
    assert profile == Counter(Counter(ids).values())
    expected = np.zeros((120, 120), int)
    last = {i: at for at, i in enumerate(ids)}
    for i, first in {i: at for at, i in reversed(list(enumerate(ids)))}.items():
        expected[first * 120 // len(ids), last[i] * 120 // len(ids)] += 1
    np.testing.assert_array_equal(profile.spans.kinds, expected)


@pytest.mark.parametrize("fits", [True, False])
def test_counts_stream_commonest_first_with_or_without_a_spill(count_bytes, monkeypatch, fits):
    monkeypatch.setattr(pipeline, "_TABLES_PER_SHARE", 1 if fits else 1000)
    lines = [f"{i}\udcff" * (i % 5 + 1) for i in np.random.default_rng(0).zipf(1.1, 30_000)]
    data = "\n".join(lines).encode(errors="surrogateescape")

    def stream(path, tokens):
        options = Options(as_=tokens, memory_limit=300_000_000, encoding="utf-8")
        return list(stream_counts(path, options, print))

    tables = count_bytes(data, "lines", 50_000, stream)
    rows = [tuple(row.values()) for part in tables for row in part]
    assert rows == Counter(lines).most_common()


def test_a_spill_to_an_unusable_folder_is_a_clear_error(count_bytes, monkeypatch, tmp_path):
    monkeypatch.setattr(memory, "LEAST_MEMORY", 0)
    monkeypatch.setenv("TMPDIR", str(tmp_path / "missing"))
    data = " ".join(map(str, range(50_000))).encode()
    with pytest.raises(InputError, match="TMPDIR"):
        count_bytes(data, read=profile_file, memory_limit=1_000_000)


def test_the_head_of_a_text_is_counted_exactly(count_bytes):
    words = [str(i % 37) for i in range(5000)]
    counts = count_bytes(" ".join(words).encode(), chunk_bytes=100, head=1234)
    naive.assert_counts_sequence(counts, words[:1234])


@pytest.mark.parametrize(
    ("tokens", "twin"),
    [("words", naive.words), ("lines", naive.lines), ("chars", str), ("bytes", str.encode)],
)
def test_symbols_spell_the_text(tmp_path, tokens, twin):
    text = "Cafe\u0301 café\r\n\nb a’s b"
    (tmp_path / "a").write_bytes(text.encode())
    symbols, labels = read_symbols(tmp_path / "a", tokens)
    assert [labels[symbol] for symbol in symbols] == list(twin(text))
