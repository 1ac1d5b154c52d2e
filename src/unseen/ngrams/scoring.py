"""The probability of each token of a text, and their summary."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unseen.core import Bytes, Floats, Ints, Table
from unseen.counting import Tokens, Vocabulary
from unseen.kernels.bits import integer_at, prefetch
from unseen.kernels.compile import kernel
from unseen.ngrams.trie import DECIMALS, Searches, Trie, find_children, new_searches
from unseen.ngrams.words import ABSENT, END, MARKERS, START, UNKNOWN, Ids

# How many tokens ahead a random access is announced.
_AHEAD = 16
# The log of the largest float, nearly.
_MOST_LOG_PERPLEXITY = 308


@dataclass(frozen=True)
class Score:
    """How well a model predicts a text. As in KenLM, the end of each sentence counts as a token.

    Attributes
    ----------
    sentences, tokens : int
    oov : int
        How many tokens are out of the model's vocabulary. Each is scored as ``<unk>``.
    log10_probability : float
        Of the whole text.
    log10_probability_without_oov : float
        Of the other tokens.
    """

    sentences: int = 0
    tokens: int = 0
    oov: int = 0
    log10_probability: float = 0.0
    log10_probability_without_oov: float = 0.0

    @property
    def perplexity(self) -> float:
        """One over the geometric mean of the tokens' probabilities."""
        return float(perplexity(self.log10_probability, self.tokens))

    @property
    def perplexity_without_oov(self) -> float:
        """The perplexity of the tokens that the model knows."""
        return float(perplexity(self.log10_probability_without_oov, self.tokens - self.oov))

    @property
    def oov_rate(self) -> float:
        """The share of the tokens that the model does not know."""
        return self.oov / self.tokens

    @property
    def bits_per_token(self) -> float:
        """The cross-entropy."""
        return math.log2(self.perplexity)

    def to_dict(self) -> dict[str, float]:
        """Return the main figures by name."""
        names = "sentences tokens oov oov_rate log10_probability perplexity perplexity_without_oov"
        return {name: getattr(self, name) for name in names.split()}

    def __add__(self, other: "Score") -> "Score":
        return Score(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    def __repr__(self) -> str:
        return (
            f"Score(perplexity={self.perplexity:.6g}, "
            f"perplexity_without_oov={self.perplexity_without_oov:.6g}, "
            f"oov_rate={self.oov_rate:.4g}, tokens={self.tokens})"
        )


def perplexity(log10_probability: float | Floats, tokens: int | Ints) -> Floats:
    return 10 ** np.minimum(-log10_probability / tokens, _MOST_LOG_PERPLEXITY)


class Scored(NamedTuple):
    """Whole sentences, token by token."""

    ids: Ids
    log_probabilities: Floats
    #: The order of the longest n-gram of the model that ends in each token.
    lengths: Bytes

    def summary(self) -> Score:
        is_unknown, total = self.ids == UNKNOWN, float(self.log_probabilities.sum())
        sentences, oov = (int(np.count_nonzero(mask)) for mask in (self.ids == END, is_unknown))
        known = total - float(self.log_probabilities[is_unknown].sum())
        return Score(sentences, len(self.ids), oov, total, known)


def _by_sentence(scored: Scored, tokens: Tokens, first: int) -> Table:
    ends = np.flatnonzero(scored.ids == END) + 1
    starts = np.append(0, ends[:-1])
    logs = np.add.reduceat(scored.log_probabilities, starts)
    return Table(
        {
            "sentence": range(first, first + len(ends)),
            "tokens": ends - starts,
            "oov": np.add.reduceat(scored.ids == UNKNOWN, starts),
            "log10_probability": logs.round(DECIMALS),
            "perplexity": perplexity(logs, ends - starts),
        }
    )


def _by_token(scored: Scored, tokens: Tokens, first: int) -> Table:
    is_end = scored.ids == END
    distinct = Vocabulary()
    ids = distinct.add(tokens)
    spelled = np.array(distinct.to_strings(), object)[ids]
    spelled[is_end] = MARKERS[END]
    return Table(
        {
            "sentence": first + is_end.cumsum() - is_end,
            "token": spelled,
            "oov": scored.ids == UNKNOWN,
            "log10_probability": scored.log_probabilities.round(DECIMALS),
            "order": scored.lengths,
        }
    )


#: Each makes a table of scored tokens, given the number of their first sentence.
TABLES = {"sentence": _by_sentence, "token": _by_token}


def score_ids(trie: Trie, ids: Ids) -> Scored:
    """Score sentences that each end with `END`."""
    scored = Scored(ids, np.empty(len(ids)), np.empty(len(ids), np.uint8))
    _score(trie, scored, np.empty_like(ids), np.empty_like(ids), new_searches())
    return scored


@kernel
def _score(trie: Trie, scored: Scored, contexts: Ids, ngrams: Ids, searches: Searches) -> None:
    """Go through all the tokens once for each order, so that no look-up waits for another."""
    ids, log_probabilities, lengths = scored
    for token in range(len(ids)):
        ngrams[token], lengths[token] = ids[token], 1
        log_probabilities[token] = trie.log_probabilities[ids[token]]
    for order in range(2, len(trie.orders)):
        opening = START if order == 2 else ABSENT
        for token in range(len(ids)):
            contexts[token] = opening if token == 0 or ids[token - 1] == END else ngrams[token - 1]
        find_children(trie.starts, trie.words, contexts, ids, ngrams, searches)
        for token in range(len(ids)):
            soon = min(token + _AHEAD, len(ids) - 1)
            prefetch(trie.log_probabilities, integer_at(ngrams, soon))
            prefetch(trie.backoffs, integer_at(contexts, soon))
            if ngrams[token] != ABSENT:
                log_probabilities[token] = trie.log_probabilities[ngrams[token]]
                lengths[token] = order
            elif contexts[token] != ABSENT:
                log_probabilities[token] += trie.backoffs[contexts[token]]
