"""Memory limits, and what a spill leaves behind."""

import resource
import signal
import stat
import subprocess
import sys
import time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from unseen.core import InputError
from unseen.readers import profile_file

PAIRS = 1_500_000


@pytest.fixture(scope="module")
def many_users(tmp_path_factory):
    """Each of PAIRS users once, and every third one again."""
    users = np.concatenate([np.arange(PAIRS), np.arange(0, PAIRS, 3)]) + 10**17
    path = tmp_path_factory.mktemp("large") / "users.parquet"
    pq.write_table(pa.table({"user": users, "n": np.full(len(users), 2)}), path)
    return path


@pytest.fixture
def start(many_users, tmp_path, monkeypatch):
    """Start a command that spills into tmp_path."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    options = ["--column", "user", "--weight", "n", "--by", "n", "--memory-limit", "100MB", "--csv"]

    def process(command, **settings):
        arguments = [sys.executable, "-m", "unseen", command, many_users, *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(arguments, text=True, **pipes, **settings)

    return process


def test_a_spilled_profile_is_exact(start, tmp_path):
    output, _ = start("profile").communicate()
    assert output.split() == ["times,kinds", f"2,{PAIRS * 2 // 3}", f"4,{PAIRS // 3}"]
    assert not list(tmp_path.iterdir())


def test_spill_files_are_private_and_gone_after_ctrl_c(start, tmp_path):
    process = start("count", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    while not list(tmp_path.glob("*/kinds")):
        assert process.poll() is None
        time.sleep(0.005)
    assert [stat.S_IMODE(folder.stat().st_mode) for folder in tmp_path.iterdir()] == [0o700]
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 128 + signal.SIGINT
    assert not list(tmp_path.iterdir())


def test_a_full_disk_is_named(start, tmp_path):
    process = start(
        "profile", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6,) * 2)
    )
    output, errors = process.communicate()
    assert (process.returncode, output) == (1, "")
    assert "Set TMPDIR to a folder with room" in errors
    assert not list(tmp_path.iterdir())


def test_more_samples_than_the_limit_allows_are_refused(write):
    path = write("day,user\n" + "".join(f"{day},ada\n" for day in range(300_000)))
    with pytest.raises(InputError, match="samples, which is too many for the memory limit"):
        profile_file(path, column="user", by="day", memory_limit="100MB")
