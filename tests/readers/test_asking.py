"""Where several readings fit, each that is offered works, and says what it gives."""

import re
import shlex
import sys

import numpy as np
import pytest

from unseen import AmbiguousInputError, InputError, read_samples
from unseen.cli.inputs import Inputs

PLOTS = np.random.default_rng(0).poisson(np.geomspace(1.5, 0.3, 7), (12, 7))
SPECIES = ["Ilex", "Acer", "Ulmus", "Pinus", "Abies", "Larix", "Taxus"]


def plots(**others):
    """A table of sites in rows, with further columns before its counts."""
    rows = [
        [f"p{row}", *(column[row] for column in others.values()), *PLOTS[row]] for row in range(12)
    ]
    return "".join(",".join(map(str, row)) + "\n" for row in [["site", *others, *SPECIES], *rows])


def question(source, **options):
    with pytest.raises(AmbiguousInputError) as caught:
        read_samples(source, **options)
    return caught.value


def test_a_plain_matrix_says_which_columns_were_counted(write):
    sample = read_samples(write(plots()))["p0"]
    assert sample.origin.reading == "a matrix with samples in rows: 7 kinds, Ilex to Taxus"


@pytest.mark.parametrize(
    "others",
    [
        {"korkeus": [120, 130] * 6},
        {"sademäärä": [2530] * 12},
        {"toisto": [1, 2, 3] * 4},
        {"päivä": sorted([140, 171, 300] * 4)},
        {"etäisyys": [5, 900, 31, 72] * 3},
        {"käsittely": [0, 1] * 6, "tyyppi": ["suo", "metsä"] * 6},
        {"lämpö": [6.5, 8.25] * 6},
    ],
)
@pytest.mark.parametrize("samples", [None, "rows"])
def test_design_columns_are_noticed_in_any_language(others, samples, write):
    path = write(plots(**others))
    found = read_samples(path, **question(path, samples=samples).readings[0])
    assert [sample.n for sample in found.values()] == PLOTS.sum(axis=1).tolist()


def test_a_kind_that_every_site_has_is_kept_though_its_name_is_clipped(write):
    epithets = "aedil", "hispa", "reticus", "xanth", "carina"
    names = [f"{genus}.{e}" for genus in ("Acant", "Dorca", "Xylot") for e in epithets]
    found = np.random.default_rng(1).random((12, len(names))) < 0.4
    found[:, 0] = found[0] = True
    rows = [["", *names], *([f"{'ABCDEFGHIJKL'[n]}X", *row * 1] for n, row in enumerate(found))]
    path = write("".join(",".join(map(str, row)) + "\n" for row in rows))
    (sample,) = read_samples(path, **question(path).readings[0]).values()
    assert (sample.units, sample.distinct, sample.n) == (12, len(names), found.sum())


def test_metadata_joined_to_a_real_census_is_not_counted(shared):
    path = shared / "studies/trees_joined.csv"
    error = question(path)
    assert "50 samples, 225 kinds, 21,457 items" in str(error)
    assert read_samples(path, **error.readings[0])["1"].n == 448


@pytest.mark.parametrize("file", ["photos.csv", "kraken.txt", "clones.tsv", "day_point.csv"])
def test_each_offer_can_be_pasted_and_gives_what_it_says(file, data, run):
    path = data / "field" / file
    error = question(path)
    offers = re.findall(r"\d\. (--.*)\n +(\d+) samples?, (\d+) kinds?, (\d+) items?", str(error))
    assert 0 < len(offers) == len(error.readings) <= 5
    for (typed, samples, _, items), reading in zip(offers, error.readings, strict=True):
        found = read_samples(path, **reading)
        assert (len(found), sum(s.n for s in found.values())) == (int(samples), int(items))
        rows = run("count", path, *shlex.split(typed), "--csv").stdout.splitlines()[1:]
        assert sum(int(row.rpartition(",")[2]) for row in rows) == int(items)


def test_a_column_of_counts_beside_the_items_is_asked_about(data):
    path = data / "field/clones.tsv"
    error = question(path, column="cdr3nt")
    assert error.readings[0] == {"column": "cdr3nt", "weight": "count"}
    sizes = [next(iter(read_samples(path, **reading).values())).n for reading in error.readings]
    assert sizes == [10, 3]


def test_at_a_terminal_a_reading_is_picked_by_number(data, monkeypatch, capsys):
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True, raising=False)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True, raising=False)
    monkeypatch.setattr("click.prompt", lambda *_, **__: 2)
    inputs = Inputs((str(data / "field/kraken.txt"),), None, {})
    assert [*inputs.read(labels=True).values()] == [{"Alpha": 80}]
    assert "Reading with --where 4=G" in capsys.readouterr().err


def test_a_pipe_is_asked_about_too(run):
    result = run("profile", stdin=plots().replace("site", ""))
    assert result.exit_code == 1
    assert f"12 samples, 7 kinds, {PLOTS.sum()} items" in result.stderr


LONG = "zone,year,species,count\nN,1,oak,3\nN,2,elm,1\nS,1,oak,2\nS,2,ash,5\n"


@pytest.mark.parametrize(
    ("typed", "rows"),
    [
        ("--by zone --by year --where zone=S", ["S 1,oak,2", "S 2,ash,5"]),
        ("--where species=oak --where species=elm --where zone=N", ["oak,3", "elm,1"]),
        ("--ignore oak --ignore elm", ["ash,5"]),
    ],
)
def test_no_repeated_option_is_dropped(typed, rows, run):
    result = run("count", "--column", "species", "--weight", "count", *typed.split(), stdin=LONG)
    assert result.stdout.splitlines()[1:] == rows


def test_a_weight_given_twice_is_refused(run):
    twice = "--weight", "count", "--weight", "year"
    assert run("count", "--column", "species", *twice, stdin=LONG).exit_code == 2


def test_a_range_of_rows_can_be_ignored(write):
    path = write("species,a,b\nElevation,120,130\nDepth,2.5,1\npH,6.5,7\noak,4,0\nelm,1,2\n")
    assert read_samples(path, ignore="Elevation:pH") == {"a": {"oak": 4, "elm": 1}, "b": {"elm": 2}}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ignore": "yew"}, 'no column or row "yew"'),
        ({"where": {"zone": "W"}}, "no row as --where asks.*N, S"),
        ({"where": "zone=N"}, "must map columns"),
        ({"delimiter": "::"}, "one ASCII character"),
        ({"words": "species"}, "two plurals"),
    ],
)
def test_a_slip_in_an_option_is_named(options, message, write):
    with pytest.raises(InputError, match=message):
        read_samples(write(LONG), column="species", weight="count", **options)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("Art;Anzahl\nEiche;3\n", {}, ("species", "individuals")),
        ("site,Acer rubrum,Ilex opaca\na,3,2\n", {}, ("species", "individuals")),
        (f"#OTU ID\ta\n{'0f' * 16}\t3\n", {}, ("ASVs", "reads")),
        ("site,species 1,species 2\na,3,2\n", {}, ("species", "individuals")),
        ("word,count\nthe,3\n", {}, ("words", "words")),
        ("the,3\n", {}, ("kinds", "items")),
        ("the,3\n", {"words": ("dies", "coins")}, ("dies", "coins")),
    ],
)
def test_the_fields_words_are_used_where_they_show(text, options, words, write):
    (sample,) = read_samples(write(text), **options).values()
    assert (sample.origin.kinds, sample.origin.items) == words
