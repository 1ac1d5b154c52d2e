"""Kernels that are called so often that Numba's search for the right version would dominate.

Working out the types of a NamedTuple of arrays takes over a microsecond, and the call itself a
tenth of that. So the caller says which *kind* of arguments it has: ``kernel[kind](*arguments)``.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numba

from unseen.kernels.compile import kernel


class KernelByKind(dict[Hashable, Callable[..., Any]]):
    """The versions of a kernel. Nothing checks that calls of one kind have the same types.

    The kind None stands for unknown types, which Numba then works out as usual.
    """

    def __init__(self, function: Callable[..., Any], release_gil: bool = True) -> None:
        dispatcher: Any = kernel(function)
        dispatcher.targetoptions["nogil"] = release_gil
        self[None] = self._dispatcher = dispatcher

    def __missing__(self, kind: Hashable) -> Callable[..., Any]:
        def first_call(*arguments: Any) -> Any:
            self[kind] = self._dispatcher.compile(tuple(map(numba.typeof, arguments)))
            return self[kind](*arguments)

        return first_call


def step_kernel(function: Callable[..., Any]) -> KernelByKind:
    """Compile a kernel so short that letting other threads run would cost more than it does."""
    return KernelByKind(function, release_gil=False)
