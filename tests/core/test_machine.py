"""Memory, cores and scratch: what the machine or its container allows."""

import errno

import pytest

from unseen.core import InputError, memory_budget, scratch_file, scratch_folder
from unseen.core.control_groups import core_quotas, memory_left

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


def container(root, memberships, files):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": memberships}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(f"{text}\n")
    return root


@pytest.mark.parametrize("limit", ["memory.max", "memory.high"])
def test_a_limit_on_the_enclosing_group_counts_and_cached_files_do_not(limit, tmp_path):
    files = {
        "pod/job/memory.max": "max",
        f"pod/{limit}": 3 * GB,
        "pod/memory.current": 2 * GB,
        "pod/memory.stat": f"anon 5\ninactive_file {GB // 4}\nactive_file {GB // 4}",
    }
    assert list(memory_left(container(tmp_path, "0::/pod/job", files))) == [1.5 * GB]


def test_in_version_1_the_files_cached_by_inner_groups_do_not_count_either(tmp_path):
    files = {
        "memory/slurm/memory.limit_in_bytes": 3 * GB,
        "memory/slurm/memory.usage_in_bytes": 3 * GB,
        "memory/slurm/memory.stat": f"inactive_file 0\ntotal_inactive_file {2 * GB}",
    }
    root = container(tmp_path, "2:cpu:/\n4:memory:/slurm/job", files)
    assert list(memory_left(root)) == [2 * GB]


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/pod", {"pod/cpu.max": "150000 100000", "cpu.max": "max 100000"}, [1.5]),
        ("3:cpu,cpuacct:/", {"cpu,cpuacct/cpu.cfs_quota_us": 4000}, [4]),
        ("3:cpu,cpuacct:/", {"cpu,cpuacct/cpu.cfs_quota_us": -1}, []),
    ],
)
def test_quotas_of_processor_time(membership, files, cores, tmp_path):
    files = files | {"cpu,cpuacct/cpu.cfs_period_us": 1000}
    assert list(core_quotas(container(tmp_path, membership, files))) == cores


def test_outside_linux_there_are_no_groups(tmp_path):
    assert [*memory_left(tmp_path), *core_quotas(tmp_path)] == []


@pytest.mark.parametrize("make", [scratch_file, lambda: scratch_folder().__enter__()])
def test_an_unusable_temporary_folder_is_named(make, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    with pytest.raises(InputError, match=r"absent.*TMPDIR"):
        make()


def test_a_full_disk_is_explained_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with pytest.raises(InputError, match=r"No space.*TMPDIR"), scratch_folder():
        raise OSError(errno.ENOSPC, "No space left on device")
    assert list(tmp_path.iterdir()) == []
