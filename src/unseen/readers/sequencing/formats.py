"""Know a sequencing file by its first bytes."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator

from unseen.core import InputError

ALIGNMENTS = ("bam", "cram", "sam")

_SAM_RECORD = rb"\S+\t\d+\t\S+\t\d+\t\d+\t(\*|(\d+[MIDNSHP=X])+)\t\S+\t\d"
# Tables may start with @ or > too, so each pattern asks for more than a first character.
_STARTS = {
    "bam": rb"BAM\x01",
    "cram": rb"CRAM[\x01-\x04]",
    "sam": rb"@(HD|SQ|RG|PG)\t\w\w:|@CO\t.*\n@|" + _SAM_RECORD,
    "fastq": rb"\s*@[^\r\n]*[\r\n]([A-Za-z.\s]*[\r\n]\+|\s*[ACGTUNacgtun]{20})",
    "fasta": rb"\s*(>[^\r\n]*[\r\n]\s*+)++[A-Za-z*.-]++[ \t]*([\r\n]|\Z)",
}


def recognise(start: bytes) -> str | None:
    r"""Name the format of a file that starts so, once decompressed; or return None.

    >>> recognise(b"@read\nACGT\n+\nFFFF\n"), recognise(b"@handle,count\n@ann,3\n")
    ('fastq', None)
    """
    start = start.removeprefix(codecs.BOM_UTF8)
    return next((name for name, pattern in _STARTS.items() if re.match(pattern, start)), None)


def locating_faults(blocks: Iterable[bytes], records: Callable[[], int]) -> Iterator[bytes]:
    """Pass blocks on. If they cannot be read to the end, say how many `records` were."""
    try:
        yield from blocks
    except InputError as error:
        raise InputError(f"{error} The fault lies after record {records():,}.") from error
