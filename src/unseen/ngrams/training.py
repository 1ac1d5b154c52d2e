"""Train a model."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from unseen.core import (
    InputError,
    Progress,
    available_memory,
    choose,
    memory_budget,
    positive_number,
    whole_number,
)
from unseen.ngrams import methods
from unseen.ngrams.corpus import Path, Text, Tokenization, describe, named_tokens, read_batches
from unseen.ngrams.counts import count_orders, count_profile
from unseen.ngrams.memory import MemoryCheck
from unseen.ngrams.model import Model
from unseen.ngrams.smoothing import smooth
from unseen.ngrams.trie import MOST_ORDER
from unseen.ngrams.words import END, MARKERS, UNKNOWN, Ids, Lexicon

# Past this the model is uniform to the last digit, and sums would overflow in the end.
_MOST_ALPHA = 1e30


class _Job(NamedTuple):
    text: Ids
    vocabulary_size: int
    #: For each order, the count up to which n-grams are pruned.
    thresholds: list[int]
    alpha: float


def _fitted(job: _Job) -> methods.Method:
    from unseen.ngrams.fitted.factors import Fitted  # the others start faster without SciPy

    return Fitted(job.text, job.vocabulary_size, job.thresholds)


def _add_alpha(job: _Job) -> methods.Method:
    return partial(methods.add_alpha, order=len(job.thresholds), alpha=job.alpha)


_METHODS: Mapping[str, Callable[[_Job], methods.Method]] = {
    "fitted": _fitted,
    "kneser-ney": lambda job: methods.KneserNey(),
    "katz": lambda job: methods.katz,
    "witten-bell": lambda job: methods.witten_bell,
    "add-alpha": _add_alpha,
}


def train(
    text: Text,
    *,
    order: int = 5,
    method: str = "fitted",
    alpha: float | None = None,
    prune: int | Sequence[int] = 0,
    vocabulary: Path | Iterable[str] | None = None,
    vocabulary_size: int | None = None,
    tokens: str = "fields",
    keep_case: bool = False,
    encoding: str | None = None,
    memory_limit: int | str | None = None,
    progress: Progress | None = None,
) -> Model:
    """Train an n-gram language model.

    Parameters
    ----------
    text : path, list of paths, or iterable of lists of str
        Files with one sentence a line, which may be compressed or globs; "-" is standard input.
        Or the sentences themselves, each as a list of tokens.
    order : int, default 5
        The length of the longest n-grams, from 1 to 10.
    method : str, default "fitted"
        "fitted" is Kneser-Ney with its discounts corrected on held-out runs of the text.
        "kneser-ney" is interpolated and modified, and gives the model of KenLM's ``lmplz``.
        The others are "katz", "witten-bell" and "add-alpha".
    alpha : float, default 1
        What "add-alpha" adds to each count.
    prune : int or list of int, default 0
        Drop the n-grams seen this often or less, by order, as ``lmplz --prune`` does. The last
        number serves the remaining orders, so ``[0, 0, 1]`` drops singletons from trigrams up.
    vocabulary : path or iterable of str, optional
        The model's words. Each has a probability, even if the text lacks it, and all others are
        trained as ``<unk>``.
    vocabulary_size : int, optional
        Keep only so many of the commonest words, and train the others as ``<unk>``.
    tokens : {"fields", "words", "chars"}, default "fields"
        How lines are cut: at white space, or as `unseen.tokenize` cuts words or characters.
    keep_case : bool, default False
        Whether "words" tells "The" from "the". Fields and characters always keep their case.
    encoding : str, optional
        The files' encoding. By default it is detected.
    memory_limit : int or str, optional
        Such as "4GB". By default, the memory that is available.
    progress : callable, optional
        Called with the bytes read so far and their total.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the text has no words, has ``<s>`` or ``</s>`` inside a sentence, or will not fit in
        memory. That is known before counting begins.

    See Also
    --------
    load : Read a model from a file.

    References
    ----------
    Chen and Goodman (1998), An empirical study of smoothing techniques for language modeling.
    Heafield et al. (2013), Scalable modified Kneser-Ney language model estimation.

    Examples
    --------
    >>> model = train([["a", "cat", "sat"], ["a", "dog", "sat"]], order=2, method="witten-bell")
    >>> model
    Model(order=2, ngrams=(7, 6))
    >>> round(model.word_probability("sat", after="a cat"), 3)
    0.609
    """
    make_method = choose(_METHODS, method, "method")
    thresholds = _thresholds(prune, whole_number(order, "order", least=1, most=MOST_ORDER))
    if alpha is not None and method != "add-alpha":
        raise InputError('alpha belongs to method="add-alpha" (--method add-alpha).')
    alpha = min(positive_number(1 if alpha is None else alpha, "alpha"), _MOST_ALPHA)
    if vocabulary_size is not None:
        vocabulary_size = whole_number(vocabulary_size, "vocabulary_size", least=1)
    limit = available_memory() if memory_limit is None else memory_budget(memory_limit)
    tokenization = Tokenization(tokens, bool(keep_case) and tokens == "words")

    lexicon = _given_words(vocabulary, tokenization, encoding)
    check = MemoryCheck(limit, thresholds, method)
    ids = _read(text, tokenization, lexicon, vocabulary is None, check, encoding, progress)
    if vocabulary_size is not None:
        ids, lexicon = _keep_commonest(ids, lexicon, vocabulary_size)
    smoothing = make_method(_Job(ids, len(lexicon), thresholds, alpha))
    orders = count_orders(ids, len(lexicon), len(thresholds))
    del ids  # so that counting can free the text
    trie, words = smooth(orders, smoothing, thresholds)
    return Model(trie, lexicon.only(words) if len(words) < len(lexicon) else lexicon, tokenization)


def _thresholds(prune: Any, order: int) -> list[int]:
    given = prune if isinstance(prune, Iterable) and not isinstance(prune, str) else [prune]
    counts = [whole_number(count, "prune", most=2**31 - 1) for count in given] or [0]
    if len(counts) > order:
        raise InputError(f"prune has {len(counts)} counts, but there are only {order} orders.")
    if counts != sorted(counts):
        raise InputError(
            f"prune may not fall from one order to the next, as {counts} does: an n-gram needs "
            "the shorter ones that it is made of."
        )
    return counts + counts[-1:] * (order - len(counts))


def _given_words(
    vocabulary: Path | Iterable[str] | None, tokenization: Tokenization, encoding: str | None
) -> Lexicon:
    lexicon = Lexicon()
    if vocabulary is None:
        return lexicon
    is_file = isinstance(vocabulary, str | os.PathLike)
    if not is_file and not isinstance(vocabulary, Iterable):
        raise InputError(
            "vocabulary is a file or a list of words. For a number, use vocabulary_size."
        )
    # A set's order changes from run to run, and would change the ids.
    words: Any = (
        sorted(vocabulary, key=str) if isinstance(vocabulary, set | frozenset) else vocabulary
    )
    for _, tokens in named_tokens(words if is_file else [words], tokenization, encoding):
        lexicon.add(tokens)
    if len(lexicon) == len(MARKERS):
        raise InputError("The vocabulary holds no words. Give one word a line.")
    return lexicon


def _read(
    text: Text,
    tokenization: Tokenization,
    lexicon: Lexicon,
    learns_words: bool,
    check: MemoryCheck,
    encoding: str | None,
    progress: Progress | None,
) -> Ids:
    """Return the ids of a text, after one `END`."""
    share_read: float | None = None

    def follow(done: int, total: int | None) -> None:
        nonlocal share_read
        share_read = done / total if total else None
        if progress:
            progress(done, total)

    parts: list[Ids] = []
    number = lexicon.add if learns_words else lexicon.find
    for batch in read_batches(text, tokenization, number, encoding, follow):
        parts.append(batch.ids)
        if len(parts).bit_count() == 1:  # each time that the text has doubled
            check(parts, len(lexicon), share_read)
    if all((part == END).all() for part in parts):
        raise InputError(f"{describe(text)} holds no words to train on. Check how it was made.")
    check(parts, len(lexicon), 1)
    return np.concatenate([np.array([END], np.int32), *parts])


def _keep_commonest(ids: Ids, lexicon: Lexicon, size: int) -> tuple[Ids, Lexicon]:
    """Turn all but the commonest words into `UNKNOWN`. Of equally common words, the first stay."""
    counts = count_profile(ids, len(lexicon) - 1)[len(MARKERS) :]
    commonest = np.sort(np.argsort(-counts, kind="stable")[:size]) + len(MARKERS)
    kept = np.append(np.arange(len(MARKERS)), commonest)
    new_ids = np.full(len(lexicon), UNKNOWN, np.int32)
    new_ids[kept] = np.arange(len(kept))
    return new_ids[ids], lexicon.only(kept)
