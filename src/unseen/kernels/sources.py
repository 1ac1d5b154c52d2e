"""Which source files can reach a kernel's machine code.

They are those of its own package, of the packages that define its arguments' classes, and of
every package that these import. So an edit to a coder leaves the counting kernels compiled.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from numba.types import BaseTuple

_ROOT = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^ *(?:from|import) unseen(?:\.(\w+)| import (\([^)]*|.*))", re.MULTILINE)


class _Package(NamedTuple):
    digest: bytes
    imports: frozenset[str]


def digest_of_sources(module: str, signature: Iterable[Any]) -> str:
    """Digest all that a kernel of `module` can be compiled from, for these argument types."""
    modules = [module, *_defining_modules(signature)]
    waiting = {package for name in modules for package in _packages_behind(name)}
    reached: set[str] = set()
    while waiting:
        reached |= waiting
        waiting = {name for each in waiting for name in _package(each).imports} - reached
    return hashlib.sha256(b"".join(_package(name).digest for name in sorted(reached))).hexdigest()


def _packages_behind(module: str) -> list[str]:
    """Return our package that holds a module; one from outside may use any of them."""
    if module.startswith("unseen."):
        return [module.split(".")[1]]
    return [path.parent.name for path in _ROOT.glob("*/__init__.py")]


def _defining_modules(types: Iterable[Any]) -> Iterator[str]:
    for each in types:
        if hasattr(each, "instance_class"):
            yield each.instance_class.__module__
        if isinstance(each, BaseTuple):
            yield from _defining_modules(each.types)


@cache
def _package(name: str) -> _Package:
    source = b"".join(path.read_bytes() for path in sorted((_ROOT / name).rglob("*.py")))
    imported = re.findall(rb"\w+", b" ".join(map(b" ".join, _IMPORT.findall(source))))
    return _Package(hashlib.sha256(source).digest(), frozenset(map(bytes.decode, imported)))
