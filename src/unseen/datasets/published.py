"""Load the samples of published.toml."""

import functools
import tomllib
from pathlib import Path
from typing import Any

from unseen.core import Incidence, Origin, Profile, Sample, choose
from unseen.core.recording import Recording


def names() -> tuple[str, ...]:
    """Return the names that `load` and ``--example`` accept."""
    return tuple(_entries())


def load(name: str) -> Sample | dict[str, Sample]:
    """Return a published sample; for "spiders" and "ants", a dict of the samples by site.

    Parameters
    ----------
    name : str
        One of `names`.

    Returns
    -------
    Profile, or dict of name to Profile or Incidence
        The credit and any caveat are in each sample's ``origin.notes``.

    Examples
    --------
    >>> words = load("shakespeare")
    >>> words.n, words.distinct, words[1]
    (884647, 31534, 14376)
    """
    entry = choose(_entries(), name.lower() if isinstance(name, str) else name, "example")
    notes = (f"Source: {entry['credit']}", *filter(None, [entry.get("caveat")]))
    origin = Origin(f"a published profile: {entry['about']}", entry["items"], notes, entry["kinds"])
    recording = Recording(**entry.get("recording", {}))
    samples = {
        site: _sample(rows, origin).with_recording(recording)
        for site, rows in entry["samples"].items()
    }
    return samples if len(samples) > 1 else samples.popitem()[1]


@functools.cache
def _entries() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _sample(rows: dict[str, Any], origin: Origin) -> Sample:
    profile = Profile(dict(zip(rows["times"], rows["kinds"], strict=True)), origin=origin)
    return Incidence(profile, rows["units"]) if "units" in rows else profile
