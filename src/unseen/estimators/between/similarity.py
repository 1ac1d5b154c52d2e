"""How alike the populations behind two samples are."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from unseen.core import choose
from unseen.estimators.between import indices
from unseen.estimators.between.overlap import Measure, Overlap, widened
from unseen.estimators.between.pairs import Pairs


class _Index(NamedTuple):
    measure: Measure
    #: How it allows for unseen kinds: "not" at all, from all "counts", or from the "rarest" kinds.
    corrected: str


SIMILARITY_INDICES: Mapping[str, _Index] = {
    "morisita": _Index(indices.morisita, "counts"),
    "horn": _Index(indices.horn, "counts"),
    "chao-jaccard": _Index(indices.chao_jaccard, "rarest"),
    "chao-sorensen": _Index(indices.chao_sorensen, "rarest"),
    "jaccard": _Index(indices.jaccard, "not"),
    "sorensen": _Index(indices.sorensen, "not"),
    "bray-curtis": _Index(indices.bray_curtis, "not"),
    "morisita-horn": _Index(indices.morisita_horn, "not"),
}
_SPELLINGS = {"bray": "bray-curtis", "chao": "chao-jaccard", "dice": "sorensen"}

_PLAIN_NOTE = "This index describes the samples as they are, so it has no interval."
_FILTERED_NOTE = (
    "Rare kinds were filtered out, so the shared kinds that went unseen cannot be estimated. "
    "These figures are of the kinds that were kept."
)
_NO_REPEATS_NOTE = "Two samples in which no kind repeats have no such index."


def similarity(
    samples: Mapping[Any, Any], index: str = "morisita", *, confidence_level: float = 0.95
) -> Pairs:
    """Estimate how alike each pair of populations is, from 0 (no kind in common) to 1.

    Samples that miss kinds look less alike than their populations are. The first four indices
    correct for that, and have intervals.

    Parameters
    ----------
    samples : mapping of name to Counts, Replicates or Incidence
        Kinds are matched by label.
    index : str, default "morisita"
        "morisita"
            The overlap of the common kinds (order q = 2), estimated without bias.
        "horn"
            Horn's overlap, which weighs kinds by their shares (q = 1). What vegan calls "horn"
            is "morisita-horn" here.
        "chao-jaccard", "chao-sorensen"
            Chao's indices of the items whose kind both populations have, however rarely. The
            first is vegan's "chao". They err low, so their intervals reach further upward.
        "jaccard", "sorensen", "bray-curtis", "morisita-horn"
            The plain indices of the samples as they are. The first two use presence only.
    confidence_level : float, default 0.95

    Returns
    -------
    Pairs
        With the columns first, second, value, low, high and notes. ``to_matrix()`` and
        ``to_array()`` make it square, and one minus that is the dissimilarity.

    Notes
    -----
    For a `Replicates`, intervals come from a jackknife over replicates, and Chao's indices count
    a kind as rare by the number of replicates that have it.

    See Also
    --------
    shared_species, unshared_mass

    Examples
    --------
    >>> sites = {"north": {"ant": 6, "bee": 3, "fly": 1}, "south": {"ant": 2, "bee": 8}}
    >>> round(similarity(sites)["value"][0], 3), round(similarity(sites, "jaccard")["value"][0], 3)
    (0.689, 0.667)
    """
    spelt = index.lower().replace("_", "-").replace("ø", "o") if isinstance(index, str) else index
    measure, corrected = choose(SIMILARITY_INDICES, _SPELLINGS.get(str(spelt), spelt), "index")
    overlap = Overlap(samples, confidence_level)
    found = overlap.measure(measure)
    if corrected == "not":
        return overlap.to_pairs(found, [_PLAIN_NOTE], diagonal=1)
    bias, margin = overlap.jackknife(measure, found.value)
    if corrected == "counts":
        found = found.plus(np.clip(found.value - bias - bias.T, 0, 1) - found.value)
    found = widened(found, np.hypot(margin, margin.T)).clip(0, 1)
    notes = []
    if overlap.filtered.any():
        notes.append(_FILTERED_NOTE)
        if corrected == "rarest":
            found = found._replace(high=np.maximum(found.high, overlap.filtered))
    if np.triu(np.isnan(found.value) & (overlap.table.n * overlap.table.n.T > 0), 1).any():
        notes.append(_NO_REPEATS_NOTE)
    return overlap.to_pairs(found, notes, diagonal=1)
