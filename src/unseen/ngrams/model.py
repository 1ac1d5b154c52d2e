"""A language model, and all that can be asked of it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from unseen.core import (
    InputError,
    Progress,
    Seed,
    Table,
    as_generator,
    available_cores,
    choose,
    map_on_threads,
    whole_number,
)
from unseen.ngrams.corpus import (
    Numbered,
    Path,
    Text,
    Tokenization,
    as_numbered,
    describe,
    read_batches,
)
from unseen.ngrams.scoring import TABLES, Score, Scored, score_ids
from unseen.ngrams.trie import Trie
from unseen.ngrams.words import END, START, Ids, Lexicon
from unseen.predictors import Predictor

if TYPE_CHECKING:
    from unseen.ngrams.predicting import NgramState, Sums

_Result = TypeVar("_Result")
Sentence = str | Iterable[str]


class Model(Predictor):
    """An n-gram language model with back-off, from `train` or `load`. Using it never changes it.

    A *text* is what `train` takes. A *sentence* is a list of tokens, or a string, which is cut as
    the training text was. Words outside the vocabulary count as ``<unk>``.

    A model is also a `Predictor` of the places in `vocabulary`, so it can drive a coder.

    Examples
    --------
    >>> from unseen import coders, ngrams
    >>> model = ngrams.train([["a", "cat", "sat"], ["a", "dog", "sat"]], order=2)
    >>> model.evaluate([["a", "bird", "sat"]]).oov_rate
    0.25
    >>> data = coders.encode(model.symbols([["a", "dog", "sat"]]), model)
    >>> [model.vocabulary[symbol] for symbol in coders.decode(data, model)]
    ['a', 'dog', 'sat', '</s>']
    """

    def __init__(self, trie: Trie, lexicon: Lexicon, tokenization: Tokenization) -> None:
        # Compiled code has one version for arrays that can be written, and one for mapped ones.
        for array in trie:
            array.flags.writeable = False
        self._trie, self._lexicon, self._tokenization = trie, lexicon, tokenization
        self.alphabet_size = len(lexicon)

    @property
    def order(self) -> int:
        """The length of the longest n-grams."""
        return len(self.ngrams)

    @property
    def ngrams(self) -> tuple[int, ...]:
        """How many n-grams there are of each order."""
        return tuple(np.diff(self._trie.orders).tolist())

    @property
    def vocabulary(self) -> tuple[str, ...]:
        """The words. The first three are ``<s>``, ``</s>`` and ``<unk>``."""
        return self._lexicon.words

    @property
    def tokens(self) -> str:
        """How lines are cut: into "fields", "words" or "chars"."""
        return self._tokenization.tokens

    def evaluate(
        self, text: Text, *, encoding: str | None = None, progress: Progress | None = None
    ) -> Score:
        """Return the perplexity of a text, with and without its unknown words.

        Parameters
        ----------
        text : path, list of paths, or iterable of lists of str
            It is read in parts on all cores, so it may be of any size.
        encoding : str, optional
            The files' encoding. By default it is detected.
        progress : callable, optional
            Called with the bytes read so far and their total.

        Returns
        -------
        Score
            Its perplexity is ``10 ** (-log10_probability / tokens)``.
        """
        parts = self._scored(text, lambda scored, _: scored.summary(), encoding, progress)
        return sum(parts, Score())

    def score(self, text: Text, *, by: str = "sentence", encoding: str | None = None) -> Table:
        """Return a row for each sentence of a text, or for each token.

        Parameters
        ----------
        text, encoding
            As for `evaluate`.
        by : {"sentence", "token"}, default "sentence"

        Returns
        -------
        Table
            Sentences have the columns `sentence` (from 1), `tokens`, `oov`, `log10_probability`
            and `perplexity`. Tokens have `sentence`, `token`, `oov`, `log10_probability`, and
            `order`: the length of the longest n-gram of the model that ends there.
        """
        parts = self.stream_scores(text, by=by, encoding=encoding)
        whole = next(parts)
        for part in parts:
            for name, cells in part.columns.items():
                whole[name].extend(cells)
        return whole

    def stream_scores(
        self, text: Text, *, by: str = "sentence", encoding: str | None = None
    ) -> Iterator[Table]:
        """Yield the table of `score` in parts, for a text whose rows would not fit in memory.

        Parameters
        ----------
        text, by, encoding
            As for `score`.
        """
        tabulate, sentences = choose(TABLES, by, "unit to score"), 0
        for scored, batch in self._scored(text, lambda *both: both, encoding):
            yield tabulate(scored, batch.tokens, sentences + 1)
            sentences += int(np.count_nonzero(batch.ids == END))

    def log10_probability(self, sentence: Sentence) -> float:
        """Return the log probability of one whole sentence, as KenLM's ``Model.score`` does.

        For many sentences, `score` is some twenty times as fast.
        """
        return float(score_ids(self._trie, self._ids(sentence)).log_probabilities.sum())

    def word_probability(self, word: str, after: Sentence = "") -> float:
        """Return the probability that a sentence which begins with `after` goes on with `word`.

        `word` is one token, spelled as in `vocabulary`; ``</s>`` ends the sentence.
        """
        ids = self._ids(after)
        ids[-1] = self._lexicon.find(self._tokenization.sentence([word]))[0]
        log = score_ids(self._trie, ids).log_probabilities[-1]
        return 0.0 if ids[-1] == START else float(10**log)

    def next_words(self, after: Sentence = "", *, top: int | None = 10) -> Table:
        """Return the likeliest words to follow the start of a sentence, with their probabilities.

        Parameters
        ----------
        after : str or list of str, default ""
            How the sentence begins.
        top : int or None, default 10
            With None every word is listed, and the probabilities sum to 1.

        Returns
        -------
        Table
            The columns `word` and `probability`, likeliest first.
        """
        state = self.start()
        state.skip(self._ids(after)[:-1])
        logs = state.log_probabilities()
        size = len(logs) - 1 if top is None else whole_number(top, "top", least=1)
        place = max(len(logs) - size, 1)  # `START` is at place 0, and is never listed
        least = np.partition(logs, place)[place]
        ids = np.flatnonzero(logs >= least)
        ids = ids[np.argsort(-logs[ids], kind="stable")[:size]]
        words = [self.vocabulary[word] for word in ids.tolist()]
        return Table({"word": words, "probability": 10 ** logs[ids]})

    def generate(
        self, n: int = 1, *, after: Sentence = "", max_words: int = 1000, rng: Seed = None
    ) -> list[list[str]]:
        """Draw random sentences.

        Parameters
        ----------
        n : int, default 1
            How many.
        after : str or list of str, default ""
            How each begins.
        max_words : int, default 1000
            A sentence that has not ended by then is cut there.
        rng : int, numpy.random.Generator or None
            A seed or a generator. The default takes fresh entropy.

        Returns
        -------
        list of list of str
            The tokens that follow `after` in each sentence.
        """
        n, generator = whole_number(n, "n"), as_generator(rng)
        max_words = whole_number(max_words, "max_words", least=1)
        start = self.start()
        start.skip(self._ids(after)[:-1])
        drawn = (start.draw_sentence(max_words, generator) for _ in range(n))
        return [[self.vocabulary[word] for word in ids] for ids in drawn]

    def symbols(self, text: Text, *, encoding: str | None = None) -> Ids:
        """Return a text as places in `vocabulary`, with that of ``</s>`` after each sentence.

        Parameters
        ----------
        text, encoding
            As for `evaluate`.
        """
        return np.concatenate([batch.ids for batch in self._batches(text, encoding)])

    def start(self) -> "NgramState":
        """Return a state at the start of a sentence, to step through symbols with."""
        from unseen.ngrams.predicting import NgramState  # scoring starts faster without coders

        return NgramState(self._trie, self._sums)

    def save(self, path: Path, *, format: str | None = None) -> None:
        """Write the model, completely or not at all.

        Parameters
        ----------
        path : path
            "-" is standard output. ARPA files that end in .gz, .bz2, .xz or .zst are compressed.
        format : {"arpa", "quick"}, optional
            ARPA is the text that other toolkits read. The quick form opens by memory map. By
            default it is chosen for names that end in .arrow.
        """
        from unseen.ngrams.files import write_model  # it imports this module

        write_model(path, format, self._trie, self._lexicon, self._tokenization)

    def __repr__(self) -> str:
        return f"Model(order={self.order}, ngrams={self.ngrams})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._trie, self._lexicon, self._tokenization)

    @cached_property
    def _sums(self) -> "Sums":
        from unseen.ngrams.predicting import Sums

        return Sums.of(self._trie)

    def _ids(self, sentence: Sentence) -> Ids:
        tokens = self._tokenization.sentence(sentence)
        return as_numbered(self._lexicon.find(tokens), tokens, "Sentence").ids

    def _batches(
        self, text: Text, encoding: str | None, progress: Progress | None = None
    ) -> Iterator[Numbered]:
        batches = read_batches(text, self._tokenization, self._lexicon.find, encoding, progress)
        first = next(batches, None)
        if first is None:
            raise InputError(f"{describe(text)} is empty: it holds no sentences.")
        yield first
        yield from batches

    def _scored(
        self,
        text: Text,
        finish: Callable[[Scored, Numbered], _Result],
        encoding: str | None,
        progress: Progress | None = None,
    ) -> Iterator[_Result]:
        def score(batch: Numbered) -> _Result:
            return finish(score_ids(self._trie, batch.ids), batch)

        return map_on_threads(score, self._batches(text, encoding, progress), available_cores())
