"""One count j, or many."""

from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from unseen.core import as_size

Times: TypeAlias = int | Iterable[int]


def for_each_count(j: Any, function: Callable[[int], Any]) -> Any:
    """Apply `function` to the count `j`, or to each of a list of counts for an array."""
    if np.iterable(j) and not isinstance(j, str):
        return np.array([function(as_size(count, "j")) for count in j])
    return function(as_size(j, "j"))
