"""How much memory a job may use."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from unseen.core.checks import whole_number
from unseen.core.errors import InputError

#: DuckDB needs about this much to read a file and spill a hash table.
LEAST_MEMORY = 100 * 10**6

# The rest is for Python, its libraries and buffers that a limit does not count.
_SHARE_OF_AVAILABLE = 0.5

_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)

# The files of a control group that hold its limit and its use, in versions 2 and 1.
_CGROUP_FILES = {
    "": ("memory.max", "memory.current"),
    "memory": ("memory.limit_in_bytes", "memory.usage_in_bytes"),
}


def memory_budget(limit: int | str | None) -> int:
    """Return a limit in bytes. None means a share of the memory that is available now.

    >>> memory_budget("1.5GB"), memory_budget("512 MiB")
    (1500000000, 536870912)
    """
    if limit is None:
        return max(int(available_memory() * _SHARE_OF_AVAILABLE), LEAST_MEMORY)
    size = _parse_size(limit) if isinstance(limit, str) else whole_number(limit, "memory_limit")
    if size < LEAST_MEMORY:
        raise InputError(
            f"A memory limit of {size:,} bytes is too small to work with. "
            f"Give at least {LEAST_MEMORY // 10**6}MB."
        )
    return min(size, 2**62)


def available_memory(root: Path = Path("/")) -> int:
    """Return the bytes that this process can still take, within its container if it has one."""
    try:
        machine = 1024 * _field(root / "proc/meminfo", "MemAvailable:")
    except OSError:  # not Linux
        machine = _installed_memory() // 2
    return min([machine, *_room_in_control_groups(root)])


def _parse_size(text: str) -> int:
    match = _SIZE.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} is not a memory limit. Write a size such as 500MB or 2GB.")
    number, prefix, binary = match.groups()
    power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
    return int(min(float(number) * (1024 if binary else 1000) ** power, 2.0**63))


def _installed_memory() -> int:
    if not hasattr(os, "sysconf"):  # Windows
        return 8 * 10**9
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _room_in_control_groups(root: Path) -> Iterator[int]:
    """Yield the room left under each limit on our group and on the groups that hold it."""
    try:
        memberships = (root / "proc/self/cgroup").read_text().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controller, name = membership.split(":", 2)
        if controller not in _CGROUP_FILES:
            continue
        group = Path(name.lstrip("/"))
        for level in (group, *group.parents):
            folder = root / "sys/fs/cgroup" / controller / level
            # A level may be hidden from a container, or have the limit "max".
            with suppress(OSError, ValueError):
                limit, used = (int((folder / f).read_text()) for f in _CGROUP_FILES[controller])
                yield limit - used + _cached_files(folder)


def _cached_files(folder: Path) -> int:
    """Cached files count as used, but the kernel drops them when memory is needed."""
    return sum(_field(folder / "memory.stat", f"{state}_file") for state in ("active", "inactive"))


def _field(path: Path, name: str) -> int:
    match = re.search(rf"^{name}\s+(\d+)", path.read_text(), re.MULTILINE)
    return int(match[1]) if match else 0
