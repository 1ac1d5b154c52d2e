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
from unseen.core.memory import available_memory, memory_budget
from unseen.readers.database import open_database

GB = 10**9


@pytest.mark.parametrize(
    ("text", "size"), [("500MB", GB // 2), ("2 g", 2 * GB), ("1GiB", 2**30), (2e8, 2 * 10**8)]
)
def test_sizes(text, size):
    assert memory_budget(text) == size


@pytest.mark.parametrize("text", ["5MB", "500", "lots", "-1GB", "", 0])
def test_unusable_limits_are_refused(text):
    with pytest.raises(InputError, match="limit"):
        memory_budget(text)


@pytest.mark.parametrize(
    ("membership", "folder", "limit", "usage"),
    [
        ("0::/pod/job", "pod", "memory.max", "memory.current"),
        ("4:memory:/hidden", "memory", "memory.limit_in_bytes", "memory.usage_in_bytes"),
    ],
)
def test_a_containers_limit_counts(membership, folder, limit, usage, tmp_path):
    files = {
        "proc/meminfo": f"MemTotal: 1 kB\nMemAvailable: {8 * GB // 1024} kB\n",
        "proc/self/cgroup": f"2:cpu:/\n{membership}\n",
        "sys/fs/cgroup/pod/job/memory.max": "max\n",
        f"sys/fs/cgroup/{folder}/{limit}": f"{3 * GB}\n",
        f"sys/fs/cgroup/{folder}/{usage}": f"{2 * GB}\n",
        f"sys/fs/cgroup/{folder}/memory.stat": f"anon 5\ninactive_file {GB // 2}\n",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert available_memory(tmp_path) == 1.5 * GB
    (tmp_path / "proc/self/cgroup").unlink()
    assert available_memory(tmp_path) == 8 * GB


def test_an_unusable_temporary_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    with pytest.raises(InputError, match=r"absent.*TMPDIR"), open_database(GB):
        pass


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
    """Start a command that spills into tmp_path; --by takes it through DuckDB."""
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
    while not list(tmp_path.glob("*/spill/*")):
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
    assert "is full" in errors
    assert not list(tmp_path.iterdir())
