"""Reading tables: one column of a large file, wide matrices, and start-up on a small table."""

import json
import sys
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl

from benchmarks.inputs import made_once
from benchmarks.race import Race, process, unseen_command
from unseen import estimators, readers

_COLUMN_TARGET = 0.8
_SAMPLES, _KINDS = 1000, 20_000
# The rows that make about a gigabyte of each format; JSON Lines, a quarter of that.
_ROWS = {"csv": 18_000_000, "parquet": 75_000_000, "jsonl": 2_000_000}

# A web log. Users follow Zipf's law, up to a million; some pages need quotes.
_EVENTS = """
    SELECT i AS id, TIMESTAMP '2026-01-01' + to_seconds(i // 7) AS "time",
        'user' || floor(pow(1e6, hash(i) % 1000003 / 1000003))::BIGINT AS "user",
        '/page/' || hash(i + 1) % 5000 || if(i % 50 = 0, ', draft', '') AS page,
        (1 + hash(i + 2) % 9)::INTEGER AS hits, 'site' || hash(i + 3) % 8 AS site
    FROM range($1) AS rows(i)"""


def events(form: str) -> Path:
    def write(path: Path) -> None:
        copy = f"COPY ({_EVENTS}) TO $2 (FORMAT {form.removesuffix('l')})"
        duckdb.execute("SET enable_progress_bar = false")
        duckdb.execute(copy, [_ROWS[form], str(path)])

    return made_once(f"events.{form}", write)


def polars_kinds(form: str, keys: list[str], weight: str | None) -> pl.LazyFrame:
    scans = {"csv": pl.scan_csv, "parquet": pl.scan_parquet, "jsonl": pl.scan_ndjson}
    return scans[form](events(form)).group_by(keys).agg(n=pl.sum(weight) if weight else pl.len())


def polars_profile(form: str, column: str, weight: str | None = None) -> dict[int, int]:
    profile = polars_kinds(form, [column], weight).group_by("n").len()
    return dict(profile.collect(engine="streaming").rows())


def duckdb_profile(form: str, column: str, weight: str | None = None) -> dict[int, int]:
    count = f"sum({weight})" if weight else "count(*)"
    kinds = f"""SELECT {count} AS n FROM '{events(form)}' GROUP BY "{column}" """
    with duckdb.connect() as connection:  # a new one, which has not cached the file
        return dict(connection.sql(f"SELECT n, count(*) FROM ({kinds}) GROUP BY n").fetchall())


def our_profile(form: str, column: str, weight: str | None = None) -> dict[int, int]:
    return readers.profile_file(events(form), column=column, weight=weight).to_dict()


def column_races() -> Iterator[Race]:
    jobs = {
        "a million users": ("user",),
        "5,000 pages": ("page",),
        "9 numbers": ("hits",),
        "users with weights": ("user", "hits"),
    }
    for form, size in (("csv", "1 GB"), ("parquet", "1 GB"), ("jsonl", "0.2 GB")):
        for name, columns in list(jobs.items())[: 1 if form == "jsonl" else None]:
            yield Race(
                f"`profile_file`, {size} of {form}: {name}",
                partial(our_profile, form, *columns),
                {
                    "Polars": partial(polars_profile, form, *columns),
                    "DuckDB": partial(duckdb_profile, form, *columns),
                },
                None if form == "jsonl" else _COLUMN_TARGET,
            )
    yield Race(
        "`count_file`, 1 GB of csv: a million users",
        lambda: readers.count_file(events("csv"), column="user"),
        {"Polars": lambda: polars_kinds("csv", ["user"], None).collect(engine="streaming")},
        _COLUMN_TARGET,
        lambda ours, theirs: ours.to_dict() == dict(theirs.rows()),
    )
    yield Race(
        "`profile_file`, 1 GB of csv: users by site",
        lambda: readers.profile_file(events("csv"), column="user", by="site"),
        {
            "Polars": lambda: (
                polars_kinds("csv", ["site", "user"], None)
                .group_by("site", "n")
                .len()
                .collect(engine="streaming")
            )
        },
        agree=lambda ours, theirs: all(ours[site][n] == kinds for site, n, kinds in theirs.rows()),
    )
    script = (
        "import sys, polars as pl; kinds = pl.scan_csv(sys.argv[1]).group_by('user').len('times');"
        "profile = kinds.group_by('times').len('kinds').sort('times');"
        "print(profile.collect(engine='streaming').write_csv(), end='')"
    )
    yield Race(
        "`unseen profile --column`, 1 GB of csv, whole process",
        lambda: unseen_command("profile", events("csv"), "--column", "user", "--csv"),
        {"Polars": lambda: process(sys.executable, "-c", script, events("csv"))},
        agree=lambda ours, theirs: ours.output.split() == theirs.output.split(),
        remark=lambda ours, _: f"{ours.peak_megabytes:.0f} MB",
    )


@cache
def matrix() -> np.ndarray:
    """Samples in rows, with log-normal abundances: most cells are 0, as in a microbiome."""
    rng = np.random.default_rng(0)
    return rng.poisson(rng.lognormal(-3, 2.5, _KINDS), (_SAMPLES, _KINDS))


def matrix_file(name: str, samples: int = _SAMPLES, kinds: int = _KINDS) -> Path:
    def write(path: Path) -> None:
        frame = pl.DataFrame(matrix()[:samples, :kinds].T, orient="row").with_row_index("otu")
        if path.suffix == ".xlsx":
            frame.to_pandas().to_excel(path, index=False)
        else:
            frame.write_csv(path)

    return made_once(name, write)


def pandas_profiles(path: Path) -> list[dict[int, int]]:
    read = partial(pd.read_excel, engine="calamine") if path.suffix == ".xlsx" else pd.read_csv
    columns = read(path, index_col=0).to_numpy().T
    return [dict(zip(*np.unique(c[c > 0], return_counts=True), strict=True)) for c in columns]


def our_chao(table: object, labels: bool = False) -> list[float]:
    samples = readers.read_samples(table, samples="rows", labels=labels)
    return estimators.richness(samples, method="chao-bias-corrected")["value"]


def skbio_chao(table: object) -> list[float]:
    from skbio.diversity import alpha_diversity

    return alpha_diversity("chao1", table).tolist()


def matrix_races() -> Iterator[Race]:
    files = {
        "1,000 samples by 20,000 kinds, CSV": partial(matrix_file, "matrix.csv"),
        "10 by 200, CSV": partial(matrix_file, "small.csv", 10, 200),
        "50 by 2,000, Excel": partial(matrix_file, "matrix.xlsx", 50, 2000),
    }
    for name, path in files.items():
        yield Race(
            f"`read_samples`, {name}",
            lambda path=path: [*readers.read_samples(path(), labels=False).values()],
            {"pandas": lambda path=path: pandas_profiles(path())},
            1 if name.startswith("1,000") else None,
        )
    tables = {
        "an array": (matrix, False),
        "an array, keeping labels": (matrix, True),
        "pandas, keeping labels": (cache(lambda: pd.DataFrame(matrix()).add_prefix("otu")), True),
    }
    for name, (table, labels) in tables.items():
        yield Race(
            f"Chao1 of 1,000 samples by 20,000 kinds, from {name}",
            lambda table=table, labels=labels: our_chao(table(), labels),
            {"scikit-bio": lambda table=table: skbio_chao(table())},
            2,
            partial(np.allclose, rtol=1e-3),  # scikit-bio leaves out the factor (n - 1) / n
        )
    yield Race(
        "`unseen estimate`, 10 samples by 200 kinds, whole process",
        lambda: unseen_command("estimate", matrix_file("small.csv", 10, 200), "--json"),
        {
            "importing NumPy and SciPy": lambda: process(
                sys.executable, "-c", "import numpy, scipy.special"
            )
        },
        1 / 2,
        lambda ours, _: len(json.loads(ours.output)["samples"]) == 10,
        lambda ours, _: f"{ours.peak_megabytes:.0f} MB",
    )


def races() -> Iterator[Race]:
    yield from column_races()
    yield from matrix_races()
