"""What counts as a sample."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from unseen.core.counts import Counts
from unseen.core.errors import InputError
from unseen.core.incidence import Incidence
from unseen.core.profile import Profile
from unseen.core.replicates import Replicates

#: Each has `n`, `distinct`, `profile`, `origin` and `recording`.
Sample = Counts | Profile | Incidence | Replicates

_Name = TypeVar("_Name")
_Sample = TypeVar("_Sample", bound=Sample)

# A table's summed profile is kept for the counts below this, which is as far as any fit reads.
_TABLE_COUNTS = 128


def as_sample(data: Any) -> Sample:
    """Accept a sample or a mapping of label to count, and refuse what could be read two ways."""
    if isinstance(data, Sample):
        return data
    if isinstance(data, Mapping):
        return Counts(data)
    if hasattr(data, "value_counts") and hasattr(data, "items") and data.ndim == 1:
        raise InputError(
            "A Series may hold counts or items. If it holds a count for each label of its index, "
            "pass unseen.Counts(series); if one item in each row, unseen.count(series)."
        )
    if len(getattr(data, "shape", ())) == 2:
        raise InputError(
            "A table may hold its samples in rows or in columns. "
            'Pass unseen.read_samples(table, samples="rows") or samples="columns".'
        )
    raise InputError(
        f"A bare {type(data).__name__} may hold items or counts. If these are items, pass "
        "unseen.count(items); if one count per kind, unseen.Profile.from_counts(counts)."
    )


def as_one_table(samples: Mapping[_Name, _Sample]) -> dict[_Name, _Sample]:
    """Return the samples, each with the summed profile of them all in its `recording`.

    A filter is then detected for all of them or for none, also when one is estimated by itself.
    Samples that already belong to a table stay with that one.
    """
    loose = {
        name: sample
        for name, sample in samples.items()
        if not isinstance(sample, Incidence) and not sample.recording.table_profile
    }
    members = [
        member
        for sample in loose.values()
        for member in (sample.values() if isinstance(sample, Replicates) else [sample])
    ]
    if len(members) < 2:
        return dict(samples)
    summed = np.zeros(_TABLE_COUNTS)
    copies = Counter(map(id, members))
    for key, member in {id(member): member for member in members}.items():
        profile = _unordered_profile(member)
        rare = profile.times.searchsorted(_TABLE_COUNTS)
        summed[profile.times[:rare]] += profile.kinds[:rare] * float(copies[key])
    table = tuple(map(int, summed[1:]))
    recordings = {
        own: replace(own, table_profile=table, table_samples=len(members))
        for own in {sample.recording for sample in loose.values()}
    }
    # Samples that were one object stay so: a reader shares one profile among all that are equal.
    objects: dict[int, Any] = {id(sample): sample for sample in loose.values()}
    marked = {key: one.with_recording(recordings[one.recording]) for key, one in objects.items()}
    return {name: marked.get(id(sample), sample) for name, sample in samples.items()}


def _unordered_profile(sample: Sample) -> Profile:
    """Spare a sequence the summary of its order, which is large beside a small sample."""
    if isinstance(sample, Counts) and sample.positions:
        return Profile.from_counts(sample.counts)
    return sample.profile
