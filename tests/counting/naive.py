"""Slow, obvious twins of the counting kernels."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise


def words(text, keep_case=False):
    def is_letter(char):
        category = unicodedata.category(char)
        return category[0] in "LM" or category == "Nd"

    text = unicodedata.normalize("NFC", text).replace("’", "'")
    shape = "".join("w" if is_letter(char) else char if char == "'" else " " for char in text)
    found = [text[match.start() : match.end()] for match in re.finditer(r"w+('w+)*", shape)]
    return found if keep_case else [unicodedata.normalize("NFC", w.casefold()) for w in found]


def lines(text):
    return [line for line in re.split(r"[\r\n]", text) if line]


def fields(text):
    return re.findall(r"[^\0\t\n\r ]+", text)


def ngrams(items, n, separator):
    return [separator.join(map(str, items[at : at + n])) for at in range(len(items) - n + 1)]


def kmers(text, k):
    for bases in re.findall("[ACGT]+", text):
        for at in range(len(bases) - k + 1):
            kmer = bases[at : at + k]
            yield min(kmer, kmer[::-1].translate(str.maketrans("ACGT", "TGCA")))


def assert_counts_sequence(counts, items, *, repeats=True):
    """Check labels, counts, their order and positions against a list of items."""
    assert list(counts.items()) == list(Counter(items).items())
    last = {item: position for position, item in enumerate(items)}
    first = {item: position for position, item in reversed(list(enumerate(items)))}
    assert counts.positions.first.tolist() == [first[label] for label in counts]
    assert counts.positions.last.tolist() == [last[label] for label in counts]
    if repeats:
        assert counts.positions.repeats == sum(a == b for a, b in pairwise(items))
