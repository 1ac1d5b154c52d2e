"""The summary of a sample, as data and in words."""

import pytest

from unseen import InputError, Profile, datasets, estimators
from unseen.report import describe, summaries, summarize


def test_a_summary_holds_the_default_estimates():
    moths = datasets.load("moths")
    summary = summarize(moths, additional=500, coverage=0.999, confidence_level=0.8)
    assert summary.richness == estimators.richness(moths, confidence_level=0.8)
    assert summary.new_species == {500: estimators.new_species(moths, 500, confidence_level=0.8)}
    assert summary.sample_size == estimators.sample_size(moths, 0.999, confidence_level=0.8)


def test_a_notebook_shows_a_table():
    assert "<td>Entropy in bits</td>" in summarize(datasets.load("moths"))._repr_html_()


def test_incidence_is_forecast_in_units():
    summary = summarize(datasets.load("ants")["2000m"])
    assert list(summary.new_species) == [200, 800, 1800]
    assert "200 more units (2x)" in summary.to_text()


def test_many_samples_give_a_table_with_the_same_columns_for_each():
    table = summarize({"bare": {}} | datasets.load("spiders"))
    assert table["missing_mass"] == [None, 12 / 168, 14 / 252]
    assert all(table["new_at_10x_high"][1:])


def test_a_filtered_sample_grows_in_multiples_of_its_restored_size():
    whole = datasets.load("exome")
    summary = summarize(
        Profile({times: kinds for times, kinds in whole.items() if times > 1}).filtered_below(2)
    )
    assert 0.5 < min(summary.new_species) / whole.n < 2


def test_one_empty_sample_is_an_error():
    with pytest.raises(InputError, match="empty"):
        summarize({})


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        ({1: 2, 378: 1}, "About 1 in 190 further items"),
        ({1: 30, 7: 10}, "About 30 in 100 further items"),
        ({1: 500}, "Nearly all further items"),
        ({1000: 3}, "At most 1 in "),
    ],
)
def test_the_headline(profile, words):
    assert words in summarize(Profile(profile)).to_text()


def test_names_cannot_act_on_a_terminal():
    samples = {"\x1b[2Jone\n": {"a": 1}, "two": {"a": 2}}
    for found in summaries(samples), summaries(samples)[:1]:
        assert "\\x1b[2Jone\\n" in describe(found)
        assert "\x1b" not in describe(found)
