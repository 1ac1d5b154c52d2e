"""Long tables give the same result whether they are one block or many."""

import csv
import gzip
import io
import json
import random
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import unseen
from unseen.core import Counts, InputError, Positions
from unseen.readers import count_file, profile_file, read_samples

LABELS = ["007", "7", "1.10", "1.1", "NA", "# x", "a,b", 'say "hi"', "two\nlines", "Río", "x" * 40]
HEADER = ["Site", "Species", "Count"]
_random = random.Random(0)
ROWS = [
    (_random.choice(["north", "south"]), label, _random.randrange(1, 9))
    for label in _random.choices(LABELS + [f"kind{k}" for k in range(90)], k=400)
]


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_parquet(rows, **details):
    file = io.BytesIO()
    table = pa.table(dict(zip(rows[0], zip(*rows[1:], strict=True), strict=True)))
    pq.write_table(table, file, **details)
    return file.getvalue()


def weighed(site=None):
    counts = Counter()
    for where, label, count in ROWS:
        counts[label] += count * (site in (None, where))
    return +counts


TABLE = [HEADER, *ROWS]
FORMS = {
    "csv": as_csv(TABLE),
    "tsv": as_csv(TABLE, delimiter="\t", lineterminator="\n"),
    "semicolons, all quoted": as_csv(TABLE, delimiter=";", quoting=csv.QUOTE_ALL),
    "spaces": as_csv(TABLE, delimiter=" ", quoting=csv.QUOTE_NONNUMERIC),
    "no last line end": as_csv(TABLE).rstrip(),
    "title and gaps": "Survey\r\n\r\n" + as_csv(TABLE[:200]) + "\r\n  \r\n" + as_csv(TABLE[200:]),
    "trailing separator": as_csv([(*row, "") for row in TABLE]),
    "totals": as_csv([*TABLE, ("", "Total", sum(weighed().values()))]),
    "totals and footnote": as_csv(
        [*TABLE, ("Total", "", sum(weighed().values())), (), ("Source: our survey",)]
    ),
    "footnote in a cell": as_csv([*TABLE, ("", "", ""), ("", "Counted in May", "")]),
    "joined files": as_csv(TABLE[:200]) + "\ufeff" + as_csv([HEADER, *TABLE[200:]]),
    "padded": as_csv(
        [HEADER, *((s, f" {k}\xa0".replace("í", "i\u0301"), f"{n}.0") for s, k, n in ROWS)]
    ),
    "utf-16": as_csv(TABLE).encode("utf-16"),
    "windows": as_csv(TABLE).encode("cp1252"),
    "gzip": gzip.compress(as_csv(TABLE).encode()),
    "json lines": "".join(json.dumps(dict(zip(HEADER, r, strict=True))) + "\n" for r in ROWS),
    "parquet": as_parquet(TABLE, row_group_size=150),
    "compressed parquet": gzip.compress(as_parquet(TABLE)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_counts_of_its_rows(form, write, either_way):
    path = write(FORMS[form])
    assert count_file(path, column="species").to_dict() == Counter(row[1] for row in ROWS)
    by_site = count_file(path, column="species", weight="count", by="site")
    assert {site: counts.to_dict() for site, counts in by_site.items()} == {
        site: weighed(site) for site in ("north", "south")
    }


@pytest.mark.parametrize("form", ["csv", "parquet", "json lines"])
def test_standard_input_is_read_like_a_file(form, run, either_way):
    result = run("count", "--column", "species", "--weight", "count", "--csv", stdin=FORMS[form])
    rows = list(csv.reader(io.StringIO(result.stdout)))[1:]
    assert [(label, int(count)) for label, count in rows] == weighed().most_common()


@pytest.mark.parametrize("line", ["{count:7} {label}", "{label} {count}", "{label}\t{count}"])
def test_a_list_of_counts_needs_no_column(line, write, either_way):
    counts = {f"ACGT{kind}": kind % 7 + 1 for kind in range(300)}
    text = "".join(line.format(label=k, count=n) + "\n" for k, n in counts.items())
    assert [*read_samples(write(text), as_="counts").values()] == [counts]


def test_reads_of_no_gene_are_left_out(write, either_way):
    counts = {f"ENSG{kind}": kind % 7 + 1 for kind in range(300)}
    rows = [*counts.items(), ("__no_feature", 900), ("__ambiguous", 40)]
    assert [*read_samples(write(as_csv(rows, delimiter="\t"))).values()] == [counts]


def test_an_item_may_be_spelled_as_its_column(write, either_way):
    assert count_file(write("word\n" + "a\nword\n" * 200), column="word").n == 400
    assert count_file(write("word,tag\n" + "word,N\n" * 400), column="word") == {"word": 400}


@pytest.mark.parametrize("form", ["--csv", "--json"])
@pytest.mark.parametrize("as_", [None, "incidence"])
def test_counted_incidence_is_read_back_with_its_units(form, as_, run, write, either_way):
    options = ["--column", "species", "--by", "site", "--as", "incidence", form]
    written = run("count", write(FORMS["csv"]), *options).stdout
    (found,) = read_samples(write(written, "counts"), as_=as_).values()
    assert found.units == 2
    assert found.counts.to_dict() == Counter(label for _, label in {row[:2] for row in ROWS})


def test_polars_categories_are_labels(either_way):
    polars = pytest.importorskip("polars")
    kinds = polars.Series("kind", ["a", None, "b", "a"] * 9, polars.Categorical)
    assert unseen.count(kinds) == {"a": 18, "b": 9}
    assert read_samples(kinds.to_frame(), column="kind") == {"table": {"a": 18, "b": 9}}


def test_profiles_need_no_labels(write, either_way):
    path = write(FORMS["csv"])
    assert profile_file(path, column="species", weight="count") == Counter(weighed().values())
    pairs = Counter(row[:2] for row in ROWS)
    assert count_file(path, column=["site", "species"]).to_dict() == pairs
    assert profile_file(path, column=["site", "species"]) == Counter(pairs.values())


def test_files_of_any_format_are_pooled_unless_separate(write, either_way):
    paths = [write(FORMS["csv"]), write(FORMS["parquet"], "b"), write(as_csv([HEADER]), "c")]
    twice = Counter(row[1] for row in ROWS * 2)
    assert count_file(paths, column="species").to_dict() == twice
    assert [c.n for c in count_file(paths[:2], column="species", separate=True).values()] == [
        400
    ] * 2


@pytest.mark.parametrize("by", [None, "site"])
def test_order_is_kept_when_asked_for(by, write, either_way):
    options = {"column": "species", "by": by, "order": "sequence", "head": 150}
    path = write(FORMS["csv"])
    counts, profiles = read_samples(path, **options), read_samples(path, labels=False, **options)
    for name, sample in counts.items():
        items = [label for site, label, _ in ROWS if by is None or site == name][:150]
        first = np.array([items.index(label) for label in sample])
        last = np.array([len(items) - 1 - items[::-1].index(label) for label in sample])
        assert np.array_equal(sample.positions[:2], [first, last])
        frequencies = [items.count(label) for label in sample]
        naive = Counts.from_arrays(list(sample), frequencies, positions=Positions(first, last, 0))
        assert np.array_equal(profiles[name].spans.items, naive.profile.spans.items)
        assert np.array_equal(profiles[name].spans.kinds, naive.profile.spans.kinds)
    assert count_file(path, column="species", order="random").positions is None


def test_groups_become_units_of_incidence(write, either_way):
    found = count_file(write(FORMS["csv"]), column="species", by="site", as_="incidence")
    assert found.units == 2
    assert found.counts.to_dict() == Counter(label for _, label in {row[:2] for row in ROWS})


@pytest.mark.parametrize("encode", [as_csv, as_parquet])
def test_empty_cells_are_skipped_and_counted(encode, write, either_way):
    gaps = [("north", "", 1), ("north", None, 1), ("north", " ", 1)]
    counts = count_file(write(encode([*TABLE, *gaps, *ROWS])), column="species")
    assert counts.n == 800
    assert counts.origin.notes == ("Skipped 3 rows with an empty cell.",)


def test_a_dictionary_coded_column_is_counted_by_its_codes(write, either_way):
    path = write(as_parquet([("id",), *[("a",), (" a",), (None,), ("",), ("b",)] * 300]))
    counts = count_file(path, column="id")
    assert counts == {"a": 600, "b": 300}
    assert counts.origin.notes == ("Skipped 600 rows with an empty cell.",)


def test_typed_columns_become_text(write, either_way):
    path = write(as_parquet([("id", "size"), *[(7, 7.0), (-1, 2.5), (None, float("nan"))] * 20]))
    assert count_file(path, column="id").to_dict() == {"7": 20, "-1": 20}
    assert count_file(path, column="size").to_dict() == {"7": 20, "2.5": 20}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("north,oak,2.5", 'line 102, column "Count": 2.5 is not a whole number'),
        ("north,oak,-1", 'line 102, column "Count": -1 is negative'),
        ("# oak,1", "line 102: 2 fields, where the table has 3"),
        ("north,oak,1,2", "line 102: 4 fields, where the table has 3"),
        ('north,"oak,1', "line 102: a quote opens"),
        (f"north,elm,{2**63 - 1}", "more than the limit"),
    ],
)
def test_a_bad_row_is_named(line, message, write, either_way):
    path = write(
        "Site,Species,Count\n" + "north,elm,1\n" * 100 + f"{line}\n" + "north,elm,1\n" * 90
    )
    with pytest.raises(InputError, match=message):
        profile_file(path, column="species", weight="count")


def test_names_never_become_sql(write, either_way):
    name = "x\"); DROP TABLE items; --'"
    path = write(as_parquet([(name, "sample"), *[("a", "b")] * 50]), "it's [1]*.parquet")
    assert count_file(path, column=name, by="sample") == {"b": Counts({"a": 50})}


def test_a_lone_column_is_not_split_at_its_commas_or_spaces(write, either_way):
    path = write("query\n" + "Smith, John\nDoe, Jane\n" * 30)
    assert count_file(path, column="query").to_dict() == {"Smith, John": 30, "Doe, Jane": 30}


def test_a_legacy_encoding_may_show_itself_late(write, either_way):
    text = "id,town\n" + "1,Bern\n" * 400 + "2,Zürich\n3,Genève\n"
    counts = count_file(write(text.encode("cp1252")), column="town")
    assert counts == {"Bern": 400, "Zürich": 1, "Genève": 1}


def test_stray_bytes_and_half_emoji_keep_labels_apart(write, either_way):
    table = "id,town\n" + "1,Genève\n" * 1000 + "2,a\udcff\n3,a\udcfe\n"
    counts = count_file(write(table.encode(errors="surrogateescape")), column="town")
    assert counts == {"Genève": 1000, r"a\xff": 1, r"a\xfe": 1}
    lines = '{"text": "a"}\n' * 200 + '{"text": "\\ud83d"}\n'
    assert count_file(write(lines), column="text") == {"a": 200, r"\ud83d": 1}


def test_a_cut_parquet_file_is_refused(write):
    with pytest.raises(InputError, match="damaged Parquet"):
        count_file(write(FORMS["parquet"][:-50]), column="species")
