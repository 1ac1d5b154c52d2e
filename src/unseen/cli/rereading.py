"""Read the start of the input a second time, as the back-test of a sequence must."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from unseen.cli.inputs import Inputs

if TYPE_CHECKING:
    from unseen.core import Sample


def heads_of(inputs: Inputs) -> Callable[[int], dict[str, Sample]] | None:
    """Return a reader of each sample's first items, or None if the input is a pipe."""
    return (lambda n: inputs.read(head=n)) if inputs.can_be_reread else None
