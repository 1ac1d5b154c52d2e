"""SAM and CRAM as BAM, through the htslib of pysam.

It runs in a process of its own, on another core, and is given a stream rather than a name, which
it might take for a URL. Bases are not decoded, so a CRAM file's reference is never needed.
"""

import os
import re
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import IO

from zlib_ng import gzip_ng

from unseen.core import InputError, printable, scratch_folder

# htslib's bits for all fields but the insert size, the bases and their qualities.
_FIELDS = 0x18FF
_CONVERT = f"""
import sys, pysam
options = ["--input-fmt-option", "required_fields={_FIELDS}", "--input-fmt-option", "decode_md=0"]
try:
    pysam.view("-u", "--no-PG", *options[: 4 * (sys.argv[1] == "cram")], "-", catch_stdout=False)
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
    faults: list[Exception] = []

    def feed(pipe: IO[bytes]) -> None:
        try:
            with suppress(BrokenPipeError), pipe:
                shutil.copyfileobj(stream, pipe)
        except Exception as error:
            faults.append(error)

    with scratch_folder() as folder, (folder / "messages").open("w+", errors="replace") as messages:
        # Should htslib look for a reference after all, it looks in an empty folder, not online.
        local = dict.fromkeys(("REF_PATH", "REF_CACHE", "TMPDIR"), str(folder))
        command = [sys.executable, "-P", "-c", _CONVERT, form]
        pipes = subprocess.PIPE
        child = subprocess.Popen(
            command, stdin=pipes, stdout=pipes, stderr=messages, env=os.environ | local
        )
        assert child.stdout is not None
        threading.Thread(target=feed, args=[child.stdin], daemon=True).start()
        try:
            with child.stdout, gzip_ng.open(child.stdout) as converted:
                yield converted
        except (InputError, EOFError):
            # BAM that breaks off is the effect of a fault in htslib, which knows the cause.
            if not child.wait() or not _complaint(messages):
                raise
        except BaseException:
            child.kill()
            raise
        finally:
            child.wait()
        if faults:
            raise faults[0]
        if child.returncode:
            raise InputError(
                f"{name} cannot be read as {form.upper()}: {_complaint(messages)}. If it is cut "
                "short, copy it again; if it lacks its header, make it with samtools view -h."
            )


def _complaint(messages: IO[str]) -> str:
    """Return the last lines that htslib wrote, without the names of its functions."""
    messages.seek(0)
    lines = [re.sub(r"^\[.*?\] ", "", line).strip(". \n") for line in deque(messages, 3)]
    return printable("; ".join(filter(None, lines)))
