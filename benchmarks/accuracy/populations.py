"""The populations of the study, in two halves. docs/accuracy.md says how each was used."""

import functools
import json
import re
import sysconfig
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import inputs
from benchmarks.accuracy import r
from unseen import Incidence, Profile, sampling
from unseen.sampling import Population

HALVES = ("tuning", "held out")

_CORPUS = inputs.SHARED / "corpus"
_LIBRARY = Path(sysconfig.get_path("stdlib"))

# preseqR ships some profiles with their first row as the column names.
_R_DATA = """
histogram <- function(name) {
  rows <- get(data(list = name, package = "preseqR"))
  first <- suppressWarnings(as.numeric(sub("X", "", colnames(rows))))
  rows <- unname(as.matrix(rows))
  list(rows = if (anyNA(first)) rows else rbind(first, rows, deparse.level = 0))
}
spectrum <- function(name) {
  spc <- get(data(list = name, package = "zipfR"))
  list(rows = cbind(spc$m, spc$Vm))
}
counts <- function(x) list(counts = as.numeric(x))
found <- function(x) list(counts = as.numeric(x[-1]), units = x[1])
data(BCI, mite, package = "vegan"); data(spider, bird, ant, ciliates, package = "iNEXT")
c(sapply(data(package = "preseqR")$results[, "Item"], histogram, simplify = FALSE),
  lapply(list(BCI = colSums(BCI), BCI1 = BCI[1, ], BCI35 = BCI[35, ], mites = colSums(mite),
              girdled = spider$Girdled, logged = spider$Logged,
              north = bird$North.site, south = bird$South.site), counts),
  sapply(c("Brown.spc", "BrownAdj.spc", "DickensOliverTwist.spc", "ItaRi.spc", "ItaUltra.spc",
           "TigerNP.spc", "TigerPP.spc", "BrownVer.spc"), spectrum, simplify = FALSE),
  lapply(ant, found),
  lapply(ciliates, function(x) found(c(ncol(x), rowSums(x)))))
"""

_PUBLISHED = {
    "tuning": {
        "words": ["Shakespeare", "Dickens"],
        "sequencing": ["SRR061157_k31", "SRR1301329_1M_read", "SRR1301329_base", "SRR611492_5M"],
        "ecology": ["WillButterfly", "BCI", "BCI1", "girdled", "north"],
        "incidence": ["h50m", "h1070m", "h2000m", "EtoshaPan"],
        # Both halves of this field were first opened after the last constant had been set.
        "fresh words": ["Brown.spc", "BrownAdj.spc", "ItaRi.spc", "TigerNP.spc"],
    },
    "held out": {
        "words": ["Twitter"],
        "sequencing": ["SRR1301329_1M_base", "SRR1301329_read", "SRR611492"],
        "ecology": ["FisherButterfly", "mites", "BCI35", "logged", "south"],
        "incidence": ["h500m", "h1500m", "CentralNamibDesert", "SouthernNamibDesert"],
        "fresh words": ["DickensOliverTwist.spc", "BrownVer.spc", "ItaUltra.spc", "TigerPP.spc"],
    },
}


class Design(NamedTuple):
    """A population, and the sizes of the samples drawn from it."""

    population: Population
    sizes: tuple[int, ...]


def simulated(half: str) -> dict[str, Design]:
    """Return synthetic populations, and real profiles taken as populations."""
    small, large, huge = (300, 3000), (3000, 30_000), (3000, 30_000, 300_000)
    words = real(half)["words"]
    if half == "tuning":
        return {
            "uniform": Design(sampling.uniform(10_000), large),
            "two steps": Design(sampling.steps(10_000, (1, 3)), large),
            "Zipf 1": Design(sampling.zipf(100_000, 1), huge),
            "Zipf 0.5": Design(sampling.zipf(20_000, 0.5), large),
            "Zipf-Mandelbrot 1.5": Design(sampling.zipf_mandelbrot(100_000, 1.5, 10), huge),
            "log-normal 1": Design(sampling.log_normal(2000, 1, rng=1), small),
            "log-normal 2": Design(sampling.log_normal(20_000, 2, rng=2), large),
            "Dirichlet 1": Design(sampling.dirichlet(10_000, 1, rng=3), large),
            "Dirichlet 0.2": Design(sampling.dirichlet(2000, 0.2, rng=4), small),
            "geometric": Design(sampling.geometric(500), small),
            "Dickens": Design(Population(words["Dickens"]), huge),
            "book1": Design(Population(words["book1"]), (1000, 10_000)),
            "BCI": Design(Population(real(half)["ecology"]["BCI"]), (200, 2000)),
        }
    bimodal = np.exp(np.random.default_rng(5).normal([0] * 8000 + [3] * 1000, 0.7))
    return {
        "uniform": Design(sampling.uniform(1500), small),
        "three steps": Design(sampling.steps(15_000, (1, 5, 25)), large),
        "Zipf 0.8": Design(sampling.zipf(50_000, 0.8), huge),
        "Zipf 1.2": Design(sampling.zipf(200_000, 1.2), huge),
        "Zipf-Mandelbrot 1": Design(sampling.zipf_mandelbrot(5000, 1, 2.7), small),
        "log-normal 1.5": Design(sampling.log_normal(10_000, 1.5, rng=6), large),
        "log-normal 2.5": Design(sampling.log_normal(3000, 2.5, rng=7), small),
        "Dirichlet 0.5": Design(sampling.dirichlet(20_000, 0.5, rng=8), large),
        "two humps": Design(Population(bimodal), large),
        "geometric": Design(sampling.geometric(8000), large),
        "Twitter": Design(Population(words["Twitter"]), huge),
        "Bible": Design(Population(words["Bible"]), (3000, 30_000)),
        "mites": Design(Population(real(half)["ecology"]["mites"]), (100, 1000)),
    }


@functools.cache
def real(half: str) -> dict[str, dict[str, Profile | Incidence]]:
    """Return real samples by field and name."""
    dump = inputs.made_once(
        "r-samples.json", lambda to: to.write_text(json.dumps(r.evaluate(_R_DATA)))
    )
    published = json.loads(dump.read_text())
    fields = {
        field: {name: _sample(published[name]) for name in names}
        for field, names in _PUBLISHED[half].items()
    }
    for name, items in sequences(half).items():
        fields["words"][name] = Profile.from_counts(np.bincount(items))
    return fields


def _sample(entry: dict) -> Profile | Incidence:
    if "rows" in entry:
        return Profile(dict(entry["rows"]))
    profile = Profile.from_counts(entry["counts"])
    return Incidence(profile, entry["units"][0]) if "units" in entry else profile


@functools.cache
def sequences(half: str) -> dict[str, np.ndarray]:
    """Return books, code and a log as their words in reading order, each word a number."""
    if half == "tuning":
        files = {
            "alice29": [_CORPUS / "canterbury/alice29.txt"],
            "lcet10": [_CORPUS / "canterbury/lcet10.txt"],
            "book1": [_CORPUS / "calgary/book1"],
            "bib": [_CORPUS / "calgary/bib"],
            "GCIDE": [inputs.gcide()],
            "Python modules": sorted(_LIBRARY.glob("*.py")),
            "asyncio": sorted(_LIBRARY.glob("asyncio/*.py")),
        }
    else:
        files = {
            "asyoulik": [_CORPUS / "canterbury/asyoulik.txt"],
            "plrabn12": [_CORPUS / "canterbury/plrabn12.txt"],
            "book2": [_CORPUS / "calgary/book2"],
            "news": [_CORPUS / "calgary/news"],
            "Bible": [inputs.bible()],
            "NumPy": sorted(Path(np.__file__).parent.glob("[_l]*/*.py")),
            "dpkg.log": [Path("/var/log/dpkg.log")],
        }
    return {name: _words(paths) for name, paths in files.items()}


def _words(paths: list[Path], most_bytes: int = 6_000_000) -> np.ndarray:
    text = b"".join(path.read_bytes() for path in paths)[:most_bytes].lower()
    numbers: dict[bytes, int] = {}
    words = re.findall(rb"[a-z0-9]+(?:'[a-z0-9]+)*", text)
    return np.array([numbers.setdefault(word, len(numbers)) for word in words])
