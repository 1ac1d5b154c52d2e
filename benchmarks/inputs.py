"""Where benchmark inputs come from. They are made once, under benchmarks/data."""

import gzip
import json
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import numpy as np

from unseen import Profile

DATA = Path(os.environ.get("UNSEEN_BENCH_DATA") or Path(__file__).parent / "data")
SHARED = Path(__file__).parents[2] / "shared"


def made_once(name: str, write: Callable[[Path], object]) -> Path:
    """Return the input called `name`, first calling `write` to make it if it is missing."""
    path = DATA / name
    if not path.exists():
        DATA.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"draft-{os.getpid()}-{name}")
        write(draft)
        draft.replace(path)
    return path


def metagenome() -> Profile:
    """The 31-mers of the Human Microbiome Project's run SRR061157, as preseqR has them."""
    samples = Path(__file__).parents[1] / "tests/estimators/reference/samples.json"
    rows = json.loads(samples.read_text())["metagenome_31mers"]["profile"]
    return Profile({int(times): kinds for times, kinds in rows.items()})


def gcide() -> Path:
    """40 MB of English: Debian's dict-gcide."""
    packed = Path("/usr/share/dictd/gcide.dict.dz")
    return made_once("gcide.txt", lambda to: to.write_bytes(gzip.decompress(packed.read_bytes())))


def bible() -> Path:
    """4.4 MB of English: Debian's bible-kjv."""
    command = ["bible", "-f", "gen1:1-rev22:21"]
    return made_once("bible.txt", lambda to: to.write_bytes(subprocess.check_output(command)))


def russian() -> Path:
    """About 40 MB of Cyrillic: Debian's fortunes-ru, repeated."""
    return made_once("russian.txt", lambda to: to.write_bytes(_fortunes("ru")))


def german() -> Path:
    """About 40 MB of accented text: Debian's fortunes-de, repeated."""
    return made_once("german.txt", lambda to: to.write_bytes(_fortunes("de")))


def _fortunes(language: str) -> bytes:
    files = sorted(Path("/usr/share/games/fortunes", language).iterdir())
    text = b"".join(path.read_bytes() for path in files if path.is_file() and not path.suffix)
    return text * round(40e6 / len(text))


def zipf_words() -> Path:
    """450 MB of made-up words, 1.5 million of them distinct, with Zipf frequencies."""

    def write(path: Path) -> None:
        rng, kinds = np.random.default_rng(0), 1_550_000
        letters = rng.integers(ord("a"), ord("z") + 1, (kinds, 16), np.uint8)
        lengths = (2 + np.log10(np.arange(1, kinds + 1)) + rng.integers(0, 4, kinds)).astype(int)
        letters[np.arange(16) > lengths[:, None]] = 0
        letters[np.arange(kinds), lengths] = ord(" ")
        cdf = np.cumsum(1 / np.arange(1, kinds + 1))
        with path.open("wb") as file:
            while file.tell() < 450e6:
                words = letters[cdf.searchsorted(rng.random(1_200_000) * cdf[-1])]
                words[11::12][words[11::12] == ord(" ")] = ord("\n")
                file.write(words[words > 0].tobytes())

    return made_once("zipf_words.txt", write)


def query_log(lines: int) -> Path:
    """Lines of 23 bytes, of which about 73% are distinct."""

    def write(path: Path) -> None:
        rng, batch = np.random.default_rng(0), 1_000_000
        template = np.frombuffer(b"GET /item?id=000000000\n", np.uint8)
        with path.open("wb") as file:
            for _ in range(lines // batch):
                ids, text = rng.integers(lines * 3 // 2, size=batch), np.tile(template, (batch, 1))
                for digit in range(9):
                    text[:, -2 - digit] += (ids // 10**digit % 10).astype(np.uint8)
                file.write(text.tobytes())

    return made_once(f"queries_{lines}.log", write)
