import os
import shutil
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import numba
import numpy as np
import pytest
from numba.core.errors import NumbaError

import unseen
from unseen.kernels import cache, sources
from unseen.kernels.compile import kernel

KERNEL = """
import logging
import numpy as np
from unseen.kernels.compile import kernel
from unseen.lower.constants import ADDED

@kernel
def first(values):
    return values[0] + ADDED

logging.basicConfig(level=logging.INFO)
print(first(np.ones(1)))
"""
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture
def root(tmp_path, monkeypatch):
    """An empty cache, for kernels compiled in this process."""
    monkeypatch.setenv("UNSEEN_CACHE_DIR", str(tmp_path / "cache"))
    for remembered in (cache._folder, cache._remove_idle_kernels):
        remembered.cache_clear()
    yield tmp_path / "cache"
    cache._folder.cache_clear()


def doubled(value):
    return 2 * value


def is_loaded_from_disk():
    fresh = kernel(doubled)
    assert fresh(21) == 42
    return bool(fresh.stats.cache_hits)


def test_the_cache_hits_across_processes_until_a_constant_in_another_package_changes(tmp_path):
    package = shutil.copytree(Path(unseen.__file__).parent, tmp_path / "unseen")
    for name in ("upper", "lower"):
        (package / name).mkdir()
    (package / "upper/caller.py").write_text(KERNEL)

    def run(added, folder=tmp_path / "cache"):
        (package / "lower/constants.py").write_text(f"ADDED = {added}")
        variables = os.environ | {"UNSEEN_CACHE_DIR": str(folder), "PYTHONPATH": str(tmp_path)}
        command = [sys.executable, "-B", "-c", "import unseen.upper.caller"]
        done = subprocess.run(command, env=variables, capture_output=True, text=True, check=True)
        return float(done.stdout), "Compiling" in done.stderr

    assert [run(1), run(1), run(2)] == [(2, True), (2, False), (3, True)]
    assert run(2, folder=package / "py.typed" / "unwritable") == (3, True)


def test_the_class_of_an_argument_brings_in_the_sources_of_its_package():
    state = namedtuple("State", "counts", module="unseen.predictors.compiled")
    nested = numba.typeof((state(1), 2.0))
    coder_alone = sources.digest_of_sources("unseen.coders.encoder", [numba.int64])
    predictor = sources.digest_of_sources("unseen.predictors.markov", [])
    assert sources.digest_of_sources("unseen.coders.encoder", [nested]) == predictor != coder_alone


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2] + bytes(512) + data[len(data) // 2 + 512 :],
        lambda data: data[:-1],
        lambda data: b"",
    ],
    ids=["a zeroed block", "cut", "empty"],
)
def test_a_damaged_kernel_is_compiled_again(damage, root):
    assert [is_loaded_from_disk(), is_loaded_from_disk()] == [False, True]
    (file,) = root.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    assert [is_loaded_from_disk(), is_loaded_from_disk()] == [False, True]


@posix_only
@pytest.mark.parametrize(("pattern", "mode"), [("*", 0o777), ("*", 0o770), ("*/*", 0o666)])
def test_what_others_can_write_is_not_loaded(pattern, mode, root):
    is_loaded_from_disk()
    (path,) = root.glob(pattern)
    path.chmod(mode)
    assert not is_loaded_from_disk()


def test_idle_kernels_are_removed_and_nothing_else_is(root):
    idle, recent = root / ("a" * 24) / f"old-{'1' * 24}", root / ("b" * 24) / f"new-{'2' * 24}"
    users = [root / "thesis" / idle.name, root / ("c" * 24) / "notes.txt"]
    for file in (idle, recent, *users):
        file.parent.mkdir(mode=0o700, parents=True)
        file.touch()
        if file != recent:
            os.utime(file, (0, 0))
    is_loaded_from_disk()
    assert not idle.parent.exists()
    assert all(file.exists() for file in (recent, *users))


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME is Linux's")
@pytest.mark.parametrize(
    ("setting", "expected"), [("", ".cache/unseen"), ("~/kernels", "kernels")], ids=str
)
def test_the_folder_is_found_from_home(setting, expected, root, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", "")
    monkeypatch.setenv("UNSEEN_CACHE_DIR", setting)
    is_loaded_from_disk()
    assert len(list((tmp_path / expected).glob("*/*"))) == 1


def test_kernels_do_no_reference_counting():
    """`_nrt` is private to Numba, and our speed depends on it."""
    with pytest.raises(NumbaError, match="NRT"):
        kernel(lambda size: np.empty(size))(3)
