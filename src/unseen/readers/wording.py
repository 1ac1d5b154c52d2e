"""Pieces of the reader's notes and messages."""

from collections.abc import Sequence

_LISTED_NAMES = 30
_LONGEST_NAME = 60


def listed(names: Sequence[str]) -> str:
    """Join names, leaving out most of a long list."""
    shown = ", ".join(map(shortened, names[:_LISTED_NAMES]))
    return shown + (f" and {len(names) - _LISTED_NAMES:,} more" if names[_LISTED_NAMES:] else "")


def shortened(name: str) -> str:
    """Cut a long name short, and make an empty one visible."""
    return (name[:_LONGEST_NAME] + "..." * (len(name) > _LONGEST_NAME)) or '""'
