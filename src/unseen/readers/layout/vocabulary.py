"""The words by which headers say what a column holds. They are hints; structure must agree."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SPECIES = _words(
    """species spp sp scientific common vernacular latin binomial art arten especie especies espece
    especes specie soort laji gatunek druh faj вид виды 种 物种 種 種名 和名"""
)
TAXA = SPECIES | _words("taxon taxa genus")
CLONES = _words(
    """clone clonotype rawclonotype cdr3nt nseqcdr3 junction rearrangement nucleotide cdr3
    clonalsequences cdr3aa aaseqcdr3 junctionaa"""
)
WORDS = _words("word words wordform token term lemma ngram wort mot palabra palavra parola слово")
KINDS = (TAXA | CLONES | WORDS) | _words(
    """taxonomy otu otus asv asvs zotu feature features gene genes transcript barcode variant allele
    haplotype kmer sequence representativesequence type types label labels kind kinds item items
    category"""
)
SAMPLES = _words(
    """sample samples site sites plot plots quadrat quadrats station stations transect trap
    location locality habitat assemblage assemblages community group library repertoire subject
    patient event document doc standort probe sitio parcela muestra transecto echantillon placette
    amostra"""
)
COUNTS = _words(
    """count counts n freq frequency frequencies abundance abundances individuals reads
    occurrences readcount clonecount duplicatecount dupcount templates counttemplatesreads countstar
    individualcount organismquantity clones umicount anzahl haufigkeit abundancia abondance
    effectif frecuencia frequence individuos aantal antal"""
)
TOTALS = _words(
    """total totals sum sums grandtotal subtotal rowtotal columntotal rowsum rowsums colsum colsums
    totalcount totalresult summe gesamt gesamtergebnis totale totaal totalgeneral somme suma soma
    итого всего 合计 总计 合計"""
)
#: Numbers that stand for a row.
IDS = _words("id ids no nr index row rank code key taxid unnamed0")
#: Numbers that describe a kind or a sample, and are not counts.
ANNOTATIONS = IDS | _words(
    """length percent percentage pct share proportion fraction confidence taxonomy note notes
    remark remarks comment comments"""
)
#: Numbers that describe a sample. Above the counts of kinds, "day" may be a sample's name.
CIRCUMSTANCES = _words(
    """year month day date time lat latitude lon long longitude elevation altitude depth area
    replicate rep"""
)
#: Traits and statistics. Neither a kind nor a sample is called just so.
MEASUREMENTS = _words(
    """height width mass bodymass biomass diameter dbh age slope aspect temperature temp
    ph price score cover richness mean average avg median min max sd se change difference diff
    hohe gewicht alter mittelwert altura peso edad diametro promedio hauteur poids taille moyenne"""
)
#: A column that says at which level of a taxonomy a row counts.
RANKS = _words("rank taxrank taxonomiclevel taxlevel taxonomylvl level")

#: What tells "plot3" from "plot4", or "Plot C" from "Plot D".
SERIAL_MARK = re.compile(r"\d|(?<=[^A-Z]{2})[A-Z]$")
_MEASURES = ANNOTATIONS | CIRCUMSTANCES | MEASUREMENTS
_SUFFIX = re.compile(r"(?<=..)(ids?|names?|code|no|number)$")
_BINOMIAL = re.compile(r"[A-Z][a-z]{2,}[ ._](x[ ._])?[a-z]{2,}(?![a-zA-Z]*[ ._]?\d)")
# A genus or its epithet has one of these, and "Canopy cover" has none.
_LATIN_ENDING = re.compile(
    r"(a|ae|u[ms]|is|i|[ae]ns|[aeiy]x|or|o|on|ides|ense|ale|stre|spp?)(?![a-z])"
)
_HASH_OR_BASES = re.compile(r"[0-9a-f]{32}$|[ACGT]{40}|(?i:asv|zotu)[\W_]?\d")
_NUMBERED = re.compile(r"([^\W\d_]+)[\W_]*\d")
_UNIT = re.compile(r"[(\[].{1,8}[)\]]$|[%°]|[ _.](mm|cm|m|km|m2|ha|mg|g|kg)$")
# Most labels must be of one pattern for the field's word to be used of them all.
_TELLING_SHARE, _TELLING_LABELS = 0.6, 50


class FieldWords(NamedTuple):
    """What a field calls kinds and items, in the plural."""

    kinds: str = "kinds"
    items: str = "items"


_FIELD_WORDS = {
    SPECIES: FieldWords("species", "individuals"),
    TAXA: FieldWords("taxa", "individuals"),
    _words("otu otus"): FieldWords("OTUs", "reads"),
    _words("asv asvs zotu"): FieldWords("ASVs", "reads"),
    _words("gene genes"): FieldWords("genes", "reads"),
    CLONES: FieldWords("clones", "sequences"),
    WORDS - {"token", "term", "ngram"}: FieldWords("words", "words"),
}


@lru_cache(1 << 12)
def plain(name: str) -> str:
    """Reduce a name to its letters and digits, without case or accents.

    >>> plain("#OTU ID"), plain("Espèce ")
    ('otuid', 'espece')
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def says(name: str, words: frozenset[str]) -> bool:
    """Whether a name is one of `words`, perhaps followed by "id" or "name"."""
    word = plain(name)
    return word in words or _SUFFIX.sub("", word) in words


def mentions(name: str, words: frozenset[str]) -> bool:
    """Whether one of `words` is a part of a name, as in "new_est_reads" or "speciesKey"."""
    return any(plain(part) in words for part in re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name))


def is_id(name: str) -> bool:
    """Whether a column of this name identifies its rows, though it holds numbers."""
    ends_so = re.search(r"[\W_](id|ID|Id)$|[a-z]I[Dd]$", name)
    return not plain(name) or says(name, IDS) or bool(ends_so)


def is_measure(name: str) -> bool:
    """Whether a name has a unit, or says that its numbers describe something and count nothing."""
    return bool(_UNIT.search(name)) or mentions(name, _MEASURES)


def is_binomial(label: str) -> bool:
    """Whether a label is spelled as the scientific name of a species is."""
    match = _BINOMIAL.match(label)
    return bool(match and _LATIN_ENDING.search(match[0]) and not mentions(label, SAMPLES))


def are_numbered(labels: Sequence[str], words: frozenset[str]) -> bool:
    """Whether most labels are one of `words` and a number, as "Plot 3" is."""
    return _are_mostly(
        labels, lambda text: (stem := _NUMBERED.match(text)) and says(stem[1], words)
    )


def are_series(labels: Sequence[str]) -> bool:
    """Whether most labels are numbers or letters of a series, as "S3", "2019" and "B" are."""
    return _are_mostly(labels, lambda text: len(text) == 1 or SERIAL_MARK.search(text))


def are_kinds(labels: Sequence[str]) -> bool:
    """Whether labels show by their spelling that they are of species, OTUs or the like."""
    return field_words("", labels) != FieldWords()


def field_words(name: str, labels: Sequence[str]) -> FieldWords:
    """Tell the field's words from some of the kinds' labels, or from the name above them."""
    if _are_mostly(labels, _HASH_OR_BASES.match) and not says(name, CLONES | {"kmer", "barcode"}):
        name = "asv" if not name or says(name, _words("otu feature")) else name
    elif not says(name, KINDS):
        name = "species" if _are_mostly(labels, is_binomial) else name
        name = next((min(words) for words in _FIELD_WORDS if are_numbered(labels, words)), name)
    return next((words for known, words in _FIELD_WORDS.items() if says(name, known)), FieldWords())


def _are_mostly(labels: Sequence[str], fits: Callable[[str], object]) -> bool:
    some = labels[:_TELLING_LABELS]
    return sum(map(bool, map(fits, some))) > _TELLING_SHARE * len(some)
