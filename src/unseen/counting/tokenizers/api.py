"""Pick a tokenizer, and `tokenize`."""

import re
from collections.abc import Callable
from itertools import chain
from typing import Any

from unseen.core import InputError, choose, whole_number
from unseen.counting.table.tokens import KEEP_STRAYS
from unseen.counting.tokenizers.base import Tokenizer
from unseen.counting.tokenizers.ngrams import Ngrams, Sentences
from unseen.counting.tokenizers.patterns import Matches
from unseen.counting.tokenizers.plain import ByteValues, Chars, Fields, Lines
from unseen.counting.tokenizers.words import Words

#: Each distinct n-gram is stored whole, so memory grows with n. Real uses stay under 50.
LONGEST_NGRAM = 100

_BLOCK_CHARS = 1 << 20
_TOKENIZERS: dict[str, Callable[[bool], Tokenizer]] = {
    "words": Words,
    "fields": lambda _: Fields(),
    "lines": lambda _: Lines(),
    "chars": lambda _: Chars(),
    "bytes": lambda _: ByteValues(),
}


def make_tokenizer(
    tokens: str = "words",
    *,
    keep_case: bool = False,
    ngram: int = 1,
    pattern: str | re.Pattern[str] | None = None,
    line_ends: bool = False,
) -> Tokenizer:
    """Make the tokenizer for one input, as `tokenize` describes.

    With `line_ends`, each line is a sentence that ends with the token "\\n".
    """
    tokenizer = choose(_TOKENIZERS, tokens, "kind of token")(keep_case)
    if pattern is not None:
        if tokens != "words":
            raise InputError(f"A pattern says itself what the items are. Drop --as {tokens}.")
        tokenizer = Matches(pattern)
    if whole_number(ngram, "ngram", least=1) > LONGEST_NGRAM:
        raise InputError(f"An n-gram has at most {LONGEST_NGRAM} items. Lower --ngram {ngram}.")
    if line_ends:
        return Sentences(tokenizer)
    return Ngrams(tokenizer, int(ngram)) if ngram > 1 else tokenizer


def tokenize(
    text: str | bytes,
    tokens: str = "words",
    *,
    keep_case: bool = False,
    ngram: int = 1,
    pattern: str | re.Pattern[str] | None = None,
) -> list[Any]:
    r"""Cut a text into the items that `count_file` would count, in order.

    Parameters
    ----------
    text : str, or bytes of UTF-8
        The text itself, not a path.
    tokens : {"words", "fields", "lines", "chars", "bytes"}
        Words are runs of letters, marks and digits with their inner apostrophes, case-folded and
        in NFC. Fields lie between spaces, tabs and line ends; they and the rest are as written.
    keep_case : bool
        Tell "The" from "the" in words.
    ngram : int
        Give each run of so many items as one string. Runs cross line ends.
    pattern : str or compiled pattern, optional
        Take the whole matches of this regular expression within each line, in place of words.

    Returns
    -------
    list of str
        Single bytes are integers.

    See Also
    --------
    count : Count the items of a list.
    count_file : Count those of a file, without making a list.

    Examples
    --------
    >>> tokenize("The café isn’t open.")
    ['the', 'café', "isn't", 'open']
    >>> tokenize("GET /a.html 200", "fields", ngram=2)
    ['GET /a.html', '/a.html 200']
    >>> tokenize("#Rain again, #sun later", pattern=r"#\w+")
    ['#Rain', '#sun']
    """
    tokenizer = make_tokenizer(tokens, keep_case=keep_case, ngram=ngram, pattern=pattern)
    if isinstance(text, bytes | bytearray):
        text = text.decode(errors=KEEP_STRAYS)
    if not isinstance(text, str):
        raise InputError(
            f"Expected a text, not a {type(text).__name__}. For a file, use unseen.count_file."
        )
    if tokenizer.reads_text:
        text = text.removeprefix("\ufeff")
    blocks = (_utf8(text[at : at + _BLOCK_CHARS]) for at in range(0, len(text), _BLOCK_CHARS))
    return list(chain.from_iterable(map(tokenizer.items, tokenizer.chunks(blocks, "The text"))))


def _utf8(text: str) -> bytes:
    try:
        return text.encode(errors=KEEP_STRAYS)
    except UnicodeEncodeError as error:
        raise InputError(
            f"The text holds half of a surrogate pair, {error.object[error.start]!a}. "
            "Check how it was decoded."
        ) from None
