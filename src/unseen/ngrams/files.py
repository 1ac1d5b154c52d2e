"""Load and save models, in either form."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from unseen import readers
from unseen.core import InputError, Progress, choose, replacing
from unseen.ngrams.corpus import Tokenization
from unseen.ngrams.model import Model
from unseen.ngrams.trie import Trie
from unseen.ngrams.words import Lexicon

_ARROW_MAGIC = b"ARROW1"
_COMPRESSIONS = {".gz": "gz", ".bz2": "bz2", ".xz": "xz", ".zst": "zst"}


def load(path: str | os.PathLike[str], *, progress: Progress | None = None) -> Model:
    """Read a language model.

    Parameters
    ----------
    path : path
        An ARPA file of any toolkit, perhaps compressed; "-" is standard input. Or the quick form
        that `Model.save` writes, which is mapped into memory. The content tells which.
    progress : callable, optional
        Called with the bytes of an ARPA file read so far, and their total.

    Returns
    -------
    Model

    Raises
    ------
    InputError
        If the file is cut or malformed. For ARPA, the message gives the line.

    See Also
    --------
    train : Make a model of a text.
    """
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"Expected the path of a model, not {path!r:.60}.")
    name = os.fspath(path)
    if name != "-" and (file := Path(name).expanduser()).is_file():
        with file.open("rb") as stream:
            if stream.read(len(_ARROW_MAGIC)) == _ARROW_MAGIC:
                from unseen.ngrams.quick import open_quick  # ARPA needs no pyarrow

                return Model(*open_quick(str(file)))
    from unseen.ngrams.arpa.reading import read_arpa

    # With the encoding given, words stay the bytes that they are, whatever made them.
    chunks = (chunk for _, chunk in readers.read_lines(name, encoding="utf-8", progress=progress))
    return Model(*read_arpa(chunks, "Standard input" if name == "-" else name))


def write_model(
    path: str | os.PathLike[str],
    format: str | None,
    trie: Trie,
    lexicon: Lexicon,
    tokenization: Tokenization,
) -> None:
    """Do the work of `Model.save`."""
    name = Path(path).name.lower()
    compression = _COMPRESSIONS.get(Path(name).suffix)
    is_quick = (Path(name).stem if compression else name).endswith(".arrow")
    if format is not None:
        is_quick = choose({"arpa": False, "quick": True}, format, "format")
    if is_quick and compression:
        raise InputError("The quick form cannot be compressed, since it is mapped into memory.")
    with _open_output(path, compression) as stream:
        if is_quick:
            from unseen.ngrams.quick import write_quick

            write_quick(stream, trie, lexicon, tokenization)
        else:
            from unseen.ngrams.arpa.writing import arpa_text

            for part in arpa_text(trie, lexicon, tokenization):
                stream.write(part)


@contextmanager
def _open_output(path: str | os.PathLike[str], compression: str | None) -> Iterator[BinaryIO]:
    if path == "-":
        yield sys.stdout.buffer
    elif compression:
        from xopen import xopen

        with (
            replacing(Path(path).expanduser()) as file,
            xopen(file, "wb", threads=0, format=compression) as packing,
        ):
            yield packing
    else:
        with replacing(Path(path).expanduser()) as file:
            yield file
