"""The limits that Linux sets on a container or a cluster's job.

psutil reports the whole machine, and no well-kept library reads these. The files are described in
the kernel's guides "Control Group v2" and "Control Groups version 1".
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class _MemoryFiles(NamedTuple):
    limit: str
    usage: str
    #: Starts the lines of memory.stat that count a group together with those inside it.
    whole_tree: str


_MEMORY_FILES = (
    _MemoryFiles("memory.max", "memory.current", ""),
    _MemoryFiles("memory.high", "memory.current", ""),  # past it, a process crawls
    _MemoryFiles("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
# Each gives the processor time allowed in a period, and the period.
_QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))


def memory_left(root: Path = Path("/")) -> Iterator[int]:
    """Yield the bytes left under each limit on memory."""
    for folder in _folders("memory", root):
        for files in _MEMORY_FILES:
            with suppress(OSError, ValueError):  # another version's file, or the limit "max"
                limit, used = _numbers(folder, files.limit, files.usage)
                yield limit - used + _cached_files(folder, files.whole_tree)


def core_quotas(root: Path = Path("/")) -> Iterator[float]:
    """Yield the number of cores' worth of time under each quota."""
    for folder in _folders("cpu", root):
        for names in _QUOTA_FILES:
            with suppress(OSError, ValueError):
                allowed, period = _numbers(folder, *names)
                if allowed > 0:
                    yield allowed / period


def _folders(controller: str, root: Path) -> Iterator[Path]:
    """Yield the folder of our group, and of each group that holds it."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, name = membership.split(":", 2)
        if not controllers or controller in controllers.split(","):  # version 2 names none
            group = Path(name.lstrip("/"))
            for level in (group, *group.parents):
                yield root / "sys/fs/cgroup" / controllers / level


def _numbers(folder: Path, *names: str) -> list[int]:
    return [int(word) for name in names for word in (folder / name).read_text().split()]


def _cached_files(folder: Path, prefix: str) -> int:
    """Cached files count as used, but the kernel drops them when memory is needed."""
    statistics = (folder / "memory.stat").read_text()
    return sum(map(int, re.findall(rf"^{prefix}(?:in)?active_file (\d+)", statistics, re.M)))
