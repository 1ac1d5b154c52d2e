"""Slow, obvious twins of the language models, on dicts of tuples."""

import gzip
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np

import unseen

GOLDEN = Path(__file__).parent / "golden"


def read_arpa(path):
    """Return {n-gram: (log probability, log back-off)}."""
    data = Path(path).read_bytes()
    text = (gzip.decompress(data) if str(path).endswith(".gz") else data).decode()
    rows = (line.split("\t") for line in text.split("\n") if "\t" in line)
    return {tuple(words.split(" ")): (float(p), float(*b or [0])) for p, words, *b in rows}


def arpa_log_probability(arpa, context, word):
    if (*context, word) in arpa:
        return arpa[*context, word][0]
    return arpa.get(context, (0, 0))[1] + arpa_log_probability(arpa, context[1:], word)


def arpa_scores(arpa, sentence):
    words = ["<s>", *(word if (word,) in arpa else "<unk>" for word in sentence), "</s>"]
    return [arpa_log_probability(arpa, tuple(words[:i]), words[i]) for i in range(1, len(words))]


def sentences(seed, count, kinds=12):
    """Make up sentences in which a word often decides the next."""
    rng, made = np.random.default_rng(seed), []
    for _ in range(count):
        word, sentence = 0, []
        for _ in range(rng.poisson(4)):
            word = (3 * word + 1) % kinds if rng.random() < 0.5 else (rng.zipf(1.5) - 1) % kinds
            sentence.append(f"w{word}")
        made.append(sentence)
    return made


def occurrences(text, order):
    """Return {n-gram: the places where it ends}, for all orders."""
    places, place = {}, 0
    for sentence in text:
        words = ["<s>", *sentence, "</s>"]
        for end in range(1, len(words)):
            for start in range(max(0, end - order + 1), end + 1):
                places.setdefault(tuple(words[start : end + 1]), []).append(place + end)
        place += len(words) - 1
    return places


class Model:
    """The textbook formulas (Chen and Goodman 1998), with `lmplz`'s pruning."""

    def __init__(self, text, order, method, prune=0, alpha=1):
        self.order, self.method, self.alpha = order, method, alpha
        self.raw = {ngram: len(places) for ngram, places in occurrences(text, order).items()}
        self.kept = {g for g, c in self.raw.items() if len(g) == 1 or c > prune}
        self.words = list(dict.fromkeys(["</s>", "<unk>", *(w for s in text for w in s)]))
        self.counts = dict(self.raw)
        if method == "kneser-ney":
            self.counts |= Counter(ngram[1:] for ngram in self.raw if len(ngram) > 1)
        self.probability, self.discounts = cache(self.probability), cache(self.discounts)

    def discounts(self, order):
        counts = {g: c for g, c in self.counts.items() if len(g) == order}
        return self.katz(counts) if self.method == "katz" else self.kneser_ney(counts, order)

    def kneser_ney(self, counts, order):
        rank = {word: place for place, word in enumerate(["<s>", *self.words])}
        last = max(self.raw, key=lambda ngram: [rank[word] for word in reversed(ngram)])
        if len(last) >= order:
            counts[last[-order:]] = self.raw[last[-order:]]
        n = Counter(counts.values())
        if n[1] and n[2] and n[3]:
            y = n[1] / (n[1] + 2 * n[2])
            found = [1 - 2 * y * n[2] / n[1], 2 - 3 * y * n[3] / n[2], 3 - 4 * y * n[4] / n[3]]
            if min(found) > 0:
                return lambda count: found[min(count, 3) - 1]
        return lambda count: min(count, 3) / 2

    def katz(self, counts):
        n, total = Counter(counts.values()), sum(counts.values())
        small = range(1, min(5, max(n)) + 1)
        smoothed = unseen.distribution(counts, method="simple-good-turing")
        taken = {c: c - total * smoothed.by_count(c) for c in small}
        if n[1] and min(taken.values()) > 0:
            scale = n[1] / sum(taken[c] * n[c] for c in small)
            if all(taken[c] * scale < c for c in small):
                return lambda count: taken.get(count, 0) * scale
        return lambda count: 0.5 * (count <= 5)

    def probability(self, context, word):
        context = context[max(len(context) - self.order + 1, 0) :]
        uniform = 1 / len(self.words)
        seen = {w: self.counts[*context, w] for w in self.words if (*context, w) in self.counts}
        total = sum(seen.values())
        if self.method == "add-alpha":
            own = {w: c for w, c in seen.items() if (*context, w) in self.kept}
            total += self.alpha * len(self.words)
            return (own.get(word, 0) + (total - sum(own.values())) * uniform) / total

        def lower(word):
            return self.probability(context[1:], word) if context else uniform

        if not seen:
            return lower(word)
        if self.method == "witten-bell":
            total += len(seen)
        else:
            seen = {w: c - self.discounts(len(context) + 1)(c) for w, c in seen.items()}
        own = {w: c for w, c in seen.items() if (*context, w) in self.kept}
        total += sum(own.values()) == total
        left = 1 - sum(own.values()) / total
        if self.method != "katz":
            return own.get(word, 0) / total + left * lower(word)
        if word in own:
            return own[word] / total
        return left * lower(word) / sum(lower(w) for w in self.words if w not in own)
