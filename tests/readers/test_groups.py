"""Samples in groups of replicates, by a column of the table or of its metadata."""

import pandas as pd
import pytest

from unseen import InputError, read_samples
from unseen.core import Incidence

MATRIX = "species,a,b,c\noak,4,1,0\nelm,0,2,3\n"
GROUPS = {"wet": {"a": {"oak": 4}, "b": {"oak": 1, "elm": 2}}, "dry": {"c": {"elm": 3}}}
METADATA = "id,habitat,year\na,wet,2020\nb,wet,2021\nc,dry,\n"


def as_dicts(groups):
    return {name: dict(group) for name, group in groups.items()}


@pytest.mark.parametrize(
    "text",
    [
        "site,habitat,year,oak,elm\na,wet,2020,4,0\nb,wet,2021,1,2\nc,dry,,0,3\n",
        "site,habitat,year,species,count\na,wet,2020,oak,4\nb,wet,2021,oak,1\nb,wet,2021,elm,2\n"
        "c,dry,,elm,3\n",
    ],
)
def test_groups_from_a_column_of_the_table(text, write, either_way):
    groups = read_samples(write(text), group="Habitat")
    assert as_dicts(groups) == GROUPS
    assert [groups["wet"].metadata["b"]["year"], groups["dry"].metadata["c"]["year"]] == [
        "2021",
        None,
    ]


def test_a_group_may_be_a_number(write):
    groups = read_samples(write("site,dose,oak,elm\na,1,4,0\nb,1,1,2\nc,2,0,3\n"), group="dose")
    assert as_dicts(groups) == {"1": GROUPS["wet"], "2": GROUPS["dry"]}


def test_plots_may_be_numbered_anew_in_each_group(write):
    path = write("habitat,plot,species\nwet,1,oak\nwet,2,elm\ndry,1,elm\n")
    groups = read_samples(path, column="species", by="plot", group="habitat")
    assert as_dicts(groups) == {
        "wet": {"wet 1": {"oak": 1}, "wet 2": {"elm": 1}},
        "dry": {"dry 1": {"elm": 1}},
    }


@pytest.mark.parametrize(
    "metadata",
    [
        METADATA,
        "habitat;year;plot\nwet;2020;a\nwet;2021;b\ndry;;c\ndry;;c\n",
        "# by hand\n#SampleID\thabitat\tyear\n#q2:types\tcategorical\tnumeric\na\twet\t2020\n"
        "# lost its lid\nb\twet\t2021\nc\tdry\n",
        pd.DataFrame({"habitat": ["wet", "wet", "dry"], "year": [2020, 2021, None]}, [*"abc"]),
    ],
)
def test_groups_from_metadata(metadata, write):
    given = write(metadata, "metadata") if isinstance(metadata, str) else metadata
    groups = read_samples(write(MATRIX), group="habitat", metadata=given)
    assert as_dicts(groups) == GROUPS
    assert groups["wet"].metadata["a"] == {"habitat": "wet", "year": "2020"}
    assert groups["wet"].origin.notes == ()


def test_files_are_replicates_by_their_names(write):
    texts = {"a": "oak oak oak oak", "b": "oak elm elm", "c": "elm elm elm"}
    paths = [write(text, f"{name}.txt") for name, text in texts.items()]
    groups = read_samples(paths, as_="words", group="habitat", metadata=write(METADATA))
    assert [group.pooled for group in groups.values()] == [{"oak": 5, "elm": 2}, {"elm": 3}]


def test_each_group_is_one_sample_of_incidence(write):
    metadata = write(METADATA, "metadata")
    found = read_samples(write(MATRIX), group="habitat", metadata=metadata, as_="incidence")
    assert found == {"wet": Incidence({"oak": 2, "elm": 1}, 2), "dry": Incidence({"elm": 1}, 1)}


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("", r"1 sample that \S+ lacks: c\."),
        ("c,NA,1\n", 'with no "habitat": c'),
        ("c,dry,1\nc,wet,1\n", r"differing rows in \S+: c\."),
        ("z,dry,1\n", "1 row of no sample: z"),
    ],
)
def test_samples_that_do_not_match_are_named_and_the_others_done(rows, note, write):
    metadata = write(METADATA.replace("c,dry,\n", rows), "metadata")
    groups = read_samples(write(MATRIX), group="habitat", metadata=metadata)
    assert as_dicts(groups) == {"wet": GROUPS["wet"]}
    assert pd.Series(groups["wet"].origin.notes).str.contains(note).any()


@pytest.mark.parametrize(
    ("metadata", "message"),
    [
        ("id,habitat\nA1,wet\nB1,dry\n", "none of the samples. They are a, b, c.*A1, B1"),
        ("id,soil\na,wet\n", 'no column "habitat".*id, soil'),
        (None, "--metadata"),
    ],
)
def test_groups_that_cannot_be_made_are_an_error(metadata, message, write):
    with pytest.raises(InputError, match=message):
        read_samples(write(MATRIX), group="habitat", metadata=metadata and write(metadata, "m"))


def test_count_and_profile_pool_each_group(write, run):
    arguments = write(MATRIX), "--group", "habitat", "--metadata", write(METADATA, "metadata")
    assert (
        run("count", *arguments).stdout == "sample,label,count\nwet,oak,5\nwet,elm,2\ndry,elm,3\n"
    )
    assert run("profile", *arguments).stdout == "sample,times,kinds\nwet,2,1\nwet,5,1\ndry,3,1\n"


@pytest.mark.parametrize("form", ["tsv", "biom", "qza"])
def test_a_real_study_in_each_of_its_formats(form, shared):
    pytest.importorskip("h5py")
    metadata = shared / "studies/body_sites_metadata.tsv"
    groups = read_samples(
        shared / f"studies/body_sites.{form}", group="body-site", metadata=metadata
    )
    assert (len(groups), sum(map(len, groups.values()))) == (4, 34)
    assert sum(group.n for group in groups.values()) == 153_884
    assert groups["gut"].metadata["L1S8"]["subject"] == "subject-1"
    assert groups["gut"].origin.kinds == "ASVs"


def test_a_name_that_two_samples_have_matches_neither(write):
    path = write(MATRIX.replace(",c", ",a"))
    groups = read_samples(path, group="habitat", metadata=write(METADATA, "metadata"))
    assert as_dicts(groups) == {"wet": {"b": GROUPS["wet"]["b"]}}
    assert "Left out the samples that share a name: a." in groups["wet"].origin.notes
