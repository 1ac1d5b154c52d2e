"""SAM and CRAM as BAM, through the htslib of pysam.

It runs in a process of its own, on another core, and is given a stream rather than a name, which
it might take for a URL. Bases are not decoded, so a CRAM file's reference is never needed.
"""

import os
import re
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from subprocess import PIPE, Popen
from threading import Thread
from typing import IO

from zlib_ng import gzip_ng

from unseen.core import InputError, printable, scratch_folder

_BLOCK_BYTES = 1 << 16
# After a fault, the feeder may be stuck on a silent pipe.
_PATIENCE_SECONDS = 2
# The last container of a CRAM file is no longer than this, and spells "EOF".
_CRAM_END_BYTES = 38
# htslib's bits for all fields but the insert size, the bases and their qualities.
_FIELDS = 0x18FF
_CONVERT = f"""
import sys, pysam
options = ["--input-fmt-option=required_fields={_FIELDS}", "--input-fmt-option=decode_md=0"]
try:
    pysam.view("-u", "--no-PG", *options * (sys.argv[1] == "cram"), "-", catch_stdout=False)
except pysam.SamtoolsError as error:
    sys.exit(str(error).partition("stderr=")[2])
"""


@contextmanager
def as_bam(stream: IO[bytes], name: str, form: str) -> Iterator[IO[bytes]]:
    """Convert a stream whose `form` is "sam" or "cram". Its faults are raised on leaving."""
    if form == "bam":
        yield stream
        return
    if find_spec("pysam") is None:
        raise InputError(
            f"{name} is {form.upper()}, which needs pysam. Install it with "
            "pip install 'unseen[alignments]', or convert the file with samtools view -b."
        )
    with scratch_folder() as folder, (folder / "messages").open("w+", errors="replace") as messages:
        # Should htslib look for a reference after all, it looks in an empty folder, not online.
        local = dict.fromkeys(("REF_PATH", "REF_CACHE", "TMPDIR"), str(folder))
        command = [sys.executable, "-P", "-c", _CONVERT, form]
        child = Popen(command, stdin=PIPE, stdout=PIPE, stderr=messages, env=os.environ | local)
        assert child.stdin is not None
        assert child.stdout is not None
        feeder = _Feeder(stream, child.stdin, name, form)
        feeder.start()
        try:
            yield gzip_ng.open(child.stdout)
            child.wait()
        except (InputError, EOFError):
            # Where the BAM broke off because htslib failed, htslib knows the cause.
            if child.stdout.read(1) or not child.wait():
                raise
        finally:
            child.kill()
            child.wait()
            child.stdout.close()
            feeder.join(_PATIENCE_SECONDS)
        if feeder.fault:
            raise feeder.fault
        if child.returncode:
            raise InputError(
                f"{name} cannot be read as {form.upper()}: {_complaint(messages)}. If it is cut "
                "short, copy it again; if it lacks its header, make it with samtools view -h."
            )


class _Feeder(Thread):
    """Copies a stream into htslib's pipe, and keeps any error for the calling thread."""

    def __init__(self, stream: IO[bytes], pipe: IO[bytes], name: str, form: str) -> None:
        super().__init__(daemon=True)
        self._stream, self._pipe, self._file_name, self._form = stream, pipe, name, form
        self.fault: Exception | None = None

    def run(self) -> None:
        try:
            with suppress(BrokenPipeError), self._pipe:
                self._copy()
        except Exception as error:
            self.fault = error

    def _copy(self) -> None:
        end = b""
        while block := self._stream.read(_BLOCK_BYTES):
            self._pipe.write(block)
            end = (end + block[-_CRAM_END_BYTES:])[-_CRAM_END_BYTES:]
        # htslib does not miss the end of CRAM that comes through a pipe.
        if self._form == "cram" and b"EOF" not in end:
            raise InputError(f"{self._file_name} is cut short. Copy or download it again.")


def _complaint(messages: IO[str]) -> str:
    """Return the last lines that htslib wrote, without the names of its functions."""
    messages.seek(0)
    lines = [re.sub(r"^\[.*?\] ", "", line).strip(". \n") for line in deque(messages, 3)]
    return printable("; ".join(filter(None, lines)))
