"""How much memory a job may use."""

import re

from unseen.core.checks import whole_number
from unseen.core.control_groups import memory_left
from unseen.core.errors import InputError

#: Reading a file and spilling a hash table need about this much.
LEAST_MEMORY = 100 * 10**6

# The rest is for Python, its libraries and buffers that a limit does not count.
_SHARE_OF_AVAILABLE = 0.5

_SIZE = re.compile(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", re.IGNORECASE)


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


def check_memory(needed: float, job: str, remedy: str, limit: int | str | None = None) -> None:
    """Refuse a job that needs more bytes than `memory_budget` allows, before it starts."""
    if needed > LEAST_MEMORY and needed > (budget := memory_budget(limit)):
        raise InputError(
            f"{job} needs about {needed / 1e9:,.1f} GB of memory, and the limit is "
            f"{budget / 1e9:,.1f} GB. {remedy}"
        )


def available_memory() -> int:
    """Return the bytes that this process can still take, within its container if it has one."""
    import psutil  # it takes 20 ms, which small jobs never need to spend

    return min([psutil.virtual_memory().available, *memory_left()])


def _parse_size(text: str) -> int:
    match = _SIZE.fullmatch(text)
    if not match:
        raise InputError(f"{text!r} is not a memory limit. Write a size such as 500MB or 2GB.")
    number, prefix, binary = match.groups()
    power = "kmgt".index(prefix.lower()) + 1 if prefix else 0
    return int(min(float(number) * (1024 if binary else 1000) ** power, 2.0**63))
