import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.counting import naive
from unseen import InputError
from unseen.counting import Tokens, Vocabulary, make_tokenizer, tally_chunks, to_counts, tokenize
from unseen.counting.tokenizers import ngrams

PIECES = [
    *"aB9 '’\n\r\t\v\0\x1c_-ßİЖж。𐐀😀é\u0301\u00a0\u1100\u1161\udcff",
    *("e\u0301", "\r\n", "x" * 15, "Y" * 16, "z" * 70, " " * 64),
]
texts = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
NAIVE = {
    "words": naive.words,
    "fields": naive.fields,
    "lines": naive.lines,
    "chars": lambda text: list(text.replace("\udcff", "\ufffd")),
    "bytes": lambda text: list(utf8(text)),
}
SEPARATORS = {"words": " ", "fields": " ", "lines": "\n", "chars": "", "bytes": " "}


def utf8(text):
    return text.encode(errors="surrogateescape")


def chunks_of(tokenizer, text, block_chars):
    blocks = [utf8(text[at : at + block_chars]) for at in range(0, len(text), block_chars)]
    return list(tokenizer.chunks(blocks, "text"))


def counted(tokenizer, chunks):
    tallied = tally_chunks(chunks, tokenizer.split, respell=tokenizer.respell)
    return to_counts(tallied, tokenizer.labels, ordered=True)


@pytest.mark.parametrize("tokens", NAIVE)
@given(texts)
def test_tokenize_follows_each_definition(tokens, text):
    assert tokenize(text, tokens) == tokenize(utf8(text), tokens) == NAIVE[tokens](text)


@pytest.mark.parametrize("tokens", NAIVE)
@given(texts, st.integers(2, 4), st.integers(1, 100))
def test_ngrams_are_the_runs_of_items_wherever_chunks_end(tokens, text, n, block_chars):
    expected = naive.ngrams(NAIVE[tokens](text), n, SEPARATORS[tokens])
    tokenizer = make_tokenizer(tokens, ngram=n)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ngrams, "_TAIL_BYTES", 3)
        counts = counted(tokenizer, chunks_of(tokenizer, text, block_chars))
    naive.assert_counts_sequence(counts, expected, repeats=text.isascii())
    assert tokenize(text, tokens, ngram=n) == expected


def test_no_ngram_spans_two_files():
    tokenizer = make_tokenizer(ngram=2)
    chunks = chunks_of(tokenizer, "a b\nc", 2) + chunks_of(tokenizer, "d e", 2)
    assert counted(tokenizer, chunks) == {"a b": 1, "b c": 1, "d e": 1}


@pytest.mark.parametrize(
    "pattern", [r"\w+", r"\S+", r"[^a ]+", r"[]a\-]+", r"\w*", r"^.", r"(a|B)\w", r"[ax]+[YB]+"]
)
@given(texts, st.integers(1, 100))
def test_a_pattern_gives_the_matches_of_re_within_each_line(pattern, text, block_chars):
    found = [match[0] for line in naive.lines(text) for match in re.finditer(pattern, line)]
    tokenizer = make_tokenizer(pattern=pattern)
    counts = counted(tokenizer, chunks_of(tokenizer, text, block_chars))
    naive.assert_counts_sequence(counts, [match for match in found if match])


@pytest.mark.parametrize("pattern", ["[a-e]", "[a-e]+", "([a-e])"])
def test_matches_keep_their_line_ends(pattern):
    pieces = make_tokenizer(pattern=pattern, line_ends=True).cut(b"a b a\n\nb\rc x\r\nb")
    assert b"".join(pieces.to_list()) == b"aba\n\nbc\nb\n"


def test_a_compiled_pattern_keeps_its_flags():
    assert tokenize("aAb", pattern=re.compile("[a]+", re.IGNORECASE)) == ["aA"]


def test_ngrams_of_matches_with_spaces_stay_apart():
    assert tokenize("a b,c,a,b c", pattern="[^,]+", ngram=2) == ["a␣b c", "c a", "a b␣c"]


@pytest.mark.parametrize("tokens", ["words", "fields", "chars"])
@given(texts, st.integers(1, 100))
def test_sentences_are_numbered_with_their_line_ends(tokens, text, block_chars):
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []
    expected = [item for line in lines for item in [*NAIVE[tokens](line), "\n"]]
    tokenizer, vocabulary = make_tokenizer(tokens, line_ends=True), Vocabulary()
    batches = map(tokenizer.split, chunks_of(tokenizer, text, block_chars))
    ids = [number for batch in batches for number in vocabulary.add(batch).tolist()]
    labels = vocabulary.to_strings()
    assert labels == list(Counter(expected))
    assert [labels[number] for number in ids] == expected


def test_a_vocabulary_grows_and_finds_without_learning():
    words = [str(number) * (number % 7 + 1) + "." + str(number) for number in range(30_000)]
    vocabulary = Vocabulary()
    assert vocabulary.add(Tokens.from_strings(words * 2)).tolist() == [*range(30_000)] * 2
    asked = Tokens.from_strings(["new", words[6], "a new and long token", words[7]])
    assert vocabulary.find(asked).tolist() == [-1, 6, -1, 7]
    assert vocabulary.content.to_arrow().to_pylist() == [word.encode() for word in words]


@pytest.mark.parametrize(
    "text",
    [
        "我们沿着河走了很久，傍晚才看见村子的灯光。\n",
        "私たちは川に沿って長い間歩き、夕方になって村の明かりが見えました。\n",
        "学而时习之，不亦说乎？有朋自远方来，不亦乐乎？",
        "用 Python 读取文件时需要指定 encoding 参数才不会出错。\n",
        "เราเดินไปตามแม่น้ำเป็นเวลานาน และเห็นแสงไฟของหมู่บ้านในตอนเย็น\n",
    ],
)
@pytest.mark.parametrize("times", [1, 1000])
def test_text_without_spaces_is_refused_as_words(text, times):
    with pytest.raises(InputError, match=r"--as chars.*segment"):
        tokenize(text * times)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("我们 沿着 河 走 了 很久， 傍晚 才 看见 村子 的 灯光。\n", 12),
        ("私 たち は コンピューター を 使い ました 。\n", 7),
        ("画蛇添足\n对牛弹琴\n", 2),
        ("우리는 오랫동안 강을 따라 걸었습니다\n", 5),
        ("The old saying 千里之行始于足下 is about how any long journey has to start small.\n", 14),
    ],
)
def test_spaced_text_and_quotations_are_still_words(text, words):
    assert len(tokenize(text * 1000)) == words * 1000


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"pattern": "(a"}, "not a regular expression"),
        ({"pattern": b"a"}, "must be a string"),
        ({"pattern": "a", "tokens": "lines"}, "Drop --as lines"),
        ({"ngram": 0}, "ngram"),
        ({"ngram": 10**9}, "at most 100"),
        ({"tokens": "sentences"}, "fields"),
        ({"text": ["a"]}, "count_file"),
        ({"text": "\ud800"}, "surrogate"),
    ],
)
def test_bad_arguments_are_refused(options, remedy):
    with pytest.raises(InputError, match=remedy):
        tokenize(**{"text": "a b", **options})
