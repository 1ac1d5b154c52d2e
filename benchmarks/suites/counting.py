"""Counting text, arrays and lists, beside Polars, DuckDB, NumPy and `Counter`."""

import json
import sys
from collections import Counter
from functools import partial

import duckdb
import numpy as np
import polars as pl

import unseen
from benchmarks import inputs
from benchmarks.race import Race, process, unseen_command

ASCII_WORD = r"[a-z0-9]+(?:'[a-z0-9]+)*"
ANY_WORD = r"[\pL\pM\p{Nd}]+(?:'[\pL\pM\p{Nd}]+)*"

DUCKDB_LINES = """
    read_csv($path, columns={'line': 'VARCHAR'}, delim='\x01', quote='', escape='',
             header=false, auto_detect=false, buffer_size=2000000, max_line_size=100000)"""

POLARS_PROCESS = f"""
import json, sys, polars as pl
lines = pl.scan_csv(sys.argv[1], separator="\\x01", quote_char=None, schema={{"line": pl.String}},
                    has_header=False)
words = lines.select(pl.col("line").str.to_lowercase().str.extract_all({ASCII_WORD!r}).explode())
counts = words.drop_nulls().group_by("line").len().collect(engine="streaming")["len"]
print(json.dumps({{"samples": [{{"n": counts.sum(), "distinct": len(counts)}}]}}))
"""


def polars_items(path, item):
    options = {"separator": "\x01", "quote_char": None, "has_header": False}
    return pl.scan_csv(path, schema={"line": pl.String}, **options).select(item).drop_nulls()


def polars_counts(path, item):
    counted = polars_items(path, item).group_by("line").len()
    return counted.collect(engine="streaming")["len"].to_numpy()


def polars_bigrams(path):
    words = polars_items(
        path, pl.col("line").str.to_lowercase().str.extract_all(ASCII_WORD).explode()
    )
    pairs = words.with_columns(next=pl.col("line").shift(-1)).drop_nulls()
    return pairs.group_by("line", "next").len().collect(engine="streaming")["len"].to_numpy()


def duckdb_counts(path, item):
    items = f"SELECT {item} AS item FROM {DUCKDB_LINES}"
    query = f"SELECT count(*) AS n FROM ({items}) WHERE item IS NOT NULL GROUP BY item"
    return duckdb.execute(query, {"path": str(path)}).fetchnumpy()["n"]


def numpy_chars(path):
    return np.bincount(np.frombuffer(path.read_bytes().decode().encode("utf-32-le"), np.uint32))


def same_profile(ours, their_counts):
    return ours.profile == unseen.Profile.from_counts(np.asarray(their_counts))


def plain_copy(path):
    """The peers refuse stray bytes, and fold neither ß nor ’: take those out for everyone."""

    def write(target):
        text = path.read_bytes().decode(errors="ignore").replace("\r", "").replace("\x01", "")
        odd = {ord(c): " " for c in set(text) if c.casefold() != c.lower() or c in "’ªº"}
        target.write_text(text.translate(odd))

    return inputs.made_once(f"plain_{path.name}", write)


def text_race(name, path, tokens, peers, target):
    ours = partial(unseen.count_file, path, tokens=tokens)
    return Race(name, ours, peers, target, same_profile)


def word_peers(path, pattern):
    words = pl.col("line").str.to_lowercase().str.extract_all(pattern).explode()
    quoted = pattern.replace("'", "''")
    sql = f"unnest(regexp_extract_all(lower(line), '{quoted}'))"
    return {
        "Polars": partial(polars_counts, path, words),
        "DuckDB": partial(duckdb_counts, path, sql),
    }


def text_races():
    english, russian, german = map(plain_copy, (inputs.gcide(), inputs.russian(), inputs.german()))
    small = inputs.made_once("small.txt", lambda to: to.write_bytes(english.read_bytes()[:100_000]))
    for name, path, pattern, target in [
        ("40 MB of English", english, ASCII_WORD, 4),
        ("100 kB of English", small, ASCII_WORD, None),
        ("40 MB of Russian", russian, ANY_WORD, 2),
        ("40 MB of German", german, ANY_WORD, 2),
    ]:
        yield text_race(f"Words, {name}", path, "words", word_peers(path, pattern), target)
    bigrams = partial(unseen.count_file, english, tokens="words", ngram=2)
    peers = {"Polars": partial(polars_bigrams, english)}
    yield Race("Word bigrams, 40 MB of English", bigrams, peers, 3, same_profile)
    for name, path in [("English, 73% distinct", english), ("Russian, 4% distinct", russian)]:
        peers = {
            "Polars": partial(polars_counts, path, pl.col("line")),
            "DuckDB": partial(duckdb_counts, path, "line"),
        }
        yield text_race(f"Lines, 40 MB of {name}", path, "lines", peers, 1.5)
    for name, path in [("English", english), ("Russian", russian)]:
        peers = {"NumPy": partial(numpy_chars, path)}
        yield text_race(f"Chars, 40 MB of {name}", path, "chars", peers, 2)
    peers = {"NumPy": lambda: np.bincount(np.fromfile(english, np.uint8))}
    yield text_race("Bytes, 40 MB", english, "bytes", peers, None)


def process_races():
    def totals(finished):
        sample = json.loads(finished.output)["samples"][0]
        return sample["n"], sample["distinct"]

    for name, path, target in [
        ("4 MB of words", inputs.bible(), None),
        ("40 MB of words", plain_copy(inputs.gcide()), None),
        ("450 MB, 1.5 million distinct words", inputs.zipf_words(), 3),
    ]:
        yield Race(
            f"`unseen estimate`, {name}",
            partial(unseen_command, "estimate", path, "--as", "words", "--json"),
            {"Polars": partial(process, sys.executable, "-c", POLARS_PROCESS, path)},
            target,
            agree=lambda ours, theirs: totals(ours) == totals(theirs),
            remark=lambda finished, _: f"peak {finished.peak_megabytes:.0f} MB",
        )


def memory_races():
    rng, size = np.random.default_rng(0), 20_000_000
    for name, make in {
        "100 distinct": lambda: rng.integers(100, size=size),
        "100 distinct, scattered": lambda: rng.choice(rng.integers(2**62, size=100), size),
        "Zipf": lambda: rng.zipf(1.2, size),
        "Zipf, scattered": lambda: rng.zipf(1.2, size) * (rng.integers(2**62) | 1),
        "a million distinct, scattered": lambda: rng.choice(rng.integers(2**62, size=10**6), size),
        "all distinct": lambda: rng.integers(2**62, size=size),
    }.items():
        values = make()
        peers = {"`np.unique`": lambda values=values: np.unique(values, return_counts=True)[1]}
        ours = partial(unseen.count, values)
        yield Race(f"20 million integers, {name}", ours, peers, 2, same_profile)
    words = inputs.gcide().read_text("latin-1").split()
    for size in (1000, 100_000, 5_000_000):
        items = words[:size]
        peers = {"`Counter`": partial(Counter, items)}
        yield Race(f"A list of {size:,} strings", partial(unseen.count, items), peers, 1)


def races():
    yield from text_races()
    yield from process_races()
    yield from memory_races()
