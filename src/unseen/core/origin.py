"""What a reader knows about a sample beyond its numbers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Origin:
    """How a sample was read. It is shown to the user, and never changes an estimate."""

    #: A phrase that completes "Read as ...", such as "words in reading order (UTF-8)".
    reading: str = ""
    #: What the field calls the items, in the plural: "individuals", "reads", "words".
    items: str = "items"
    #: Whole sentences on what was skipped or repaired.
    notes: tuple[str, ...] = ()
    #: What it calls their kinds: "species", "ASVs", "molecules". It may equal `items`.
    kinds: str = "kinds"
