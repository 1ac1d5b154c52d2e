"""How alike the populations behind two samples are."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from unseen.core import choose
from unseen.estimators.between import indices
from unseen.estimators.between.overlap import FILTERED_NOTE, Measure, Overlap, widened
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
_TOO_SMALL_NOTE = (
    "This index cannot be estimated for a sample of size 1, or where neither sample has kinds "
    "that repeat."
)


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
        How often an interval should hold the truth.

    Returns
    -------
    Pairs
        With the columns first, second, value, low, high and notes. ``to_matrix()`` and
        ``to_array()`` make it square, and one minus that is the dissimilarity.

    See Also
    --------
    shared_species, unshared_mass

    Notes
    -----
    For shares p and q, Morisita's index [1]_ is ``2 sum(p q) / (sum(p^2) + sum(q^2))``, and Horn's
    [2]_ is one minus their Jensen-Shannon divergence in bits. For a `Replicates`, intervals come
    from a jackknife over replicates, and Chao's indices [3]_ count a kind as rare by the number of
    replicates that have it.

    References
    ----------
    .. [1] Morisita (1959). Measuring of interspecific association and similarity between
       communities. Memoirs of the Faculty of Science, Kyushu University, Series E 3, 65-80.
    .. [2] Horn (1966). Measurement of "overlap" in comparative ecological studies. American
       Naturalist 100, 419-424.
    .. [3] Chao, Chazdon, Colwell and Shen (2005). A new statistical approach for assessing
       similarity of species composition with incidence and abundance data. Ecology Letters 8,
       148-159.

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
    single = overlap.table.trials < 2
    found = found.map(lambda part: np.where(single | single.T, np.nan, part))
    bias, margin = overlap.jackknife(measure, found.value)
    if corrected == "counts":
        found = found.plus(np.clip(found.value - bias - bias.T, 0, 1) - found.value)
    found = widened(found, np.hypot(margin, margin.T)).clip(0, 1)
    notes = []
    if overlap.filtered.any():
        notes.append(FILTERED_NOTE)
        if corrected == "rarest":
            found = found._replace(high=np.maximum(found.high, overlap.filtered))
    if np.triu(np.isnan(found.value) & (overlap.table.n * overlap.table.n.T > 0), 1).any():
        notes.append(_TOO_SMALL_NOTE)
    return overlap.to_pairs(found, notes, diagonal=1)
