"""The summary of a sample, as data and in words."""

import re

import pytest

from tests.report.studies import ASVS, groups
from unseen import InputError, Profile, datasets, estimators
from unseen.core import Origin
from unseen.report import Settings, describe, diversity_table, summaries, summarize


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


@pytest.mark.parametrize(
    ("kinds", "items", "phrases"),
    [
        (
            "species",
            "moths",
            ["100 moths, of 40 species", "Coverage is 70%", "New species in 100 more moths"],
        ),
        (
            "words",
            "words",
            ["100 words, 40 distinct", "About 30 in 100 further words will be ones"],
        ),
        (
            "molecules",
            "reads",
            ["60 duplicates", "60% of these reads are duplicates", "two sightings"],
        ),
    ],
)
def test_the_screen_uses_the_words_of_the_field(kinds, items, phrases):
    text = summarize(Profile({1: 30, 7: 10}, origin=Origin("", items, kinds=kinds))).to_text()
    assert [phrase for phrase in phrases if phrase not in text] == []
    assert not re.search(r"\b([Kk]inds?|[Ii]tems?)\b", text)


def test_a_filtered_table_leads_with_what_can_be_compared():
    rows = {"deep": {2: 120, 3: 45, 4: 20, 5: 10}, "shallow": {1: 1, 2: 90, 3: 40, 4: 20, 5: 8}}
    found = summaries({name: Profile(profile) for name, profile in rows.items()})
    text = describe(found)
    assert "cannot tell how complete" in text
    assert text.count("too few singletons") == 1
    assert re.search(r"sample +items +kinds +q = 0 +q = 1 +q = 2\n", text)
    shallow = found[1].to_row()
    assert (shallow["equal_size"], shallow["q0_at_equal_size"]) == (421, pytest.approx(159))
    assert "Coverage" not in describe(found[:1])


def test_forecasts_stop_at_the_end_of_a_population():
    summary = summarize(Profile({1: 30, 7: 10}), population_size=350)
    assert list(summary.new_species) == [100, 250]
    assert summary.richness.value == pytest.approx(40 + summary.new_species[250].value)
    assert {"new_at_2x", "new_in_population"} <= summary.to_row().keys()
    assert "in the whole population" in summary.to_text()
    assert "lacks nothing" in summarize(Profile({1: 30, 7: 10}), population_size=100).to_text()


def test_a_method_gives_the_figures_that_it_can():
    sample = Profile({1: 30, 2: 10, 5: 10})
    jackknife = summarize(sample, method="Jack1")
    assert jackknife.richness.value == pytest.approx(50 + 30 * 99 / 100)
    assert jackknife.new_species == summarize(sample).new_species
    assert "The method Jack1 gives richness." in jackknife.to_text()
    assert summarize(sample, method="chao1").richness.value == pytest.approx(50 + 0.99 * 900 / 20)
    with pytest.raises(InputError, match="jackknife1"):
        summarize(sample, method="guess")


def test_the_new_kinds_in_one_more_unit_agree_with_the_missing_mass():
    ants = datasets.load("ants")["500m"]
    summary = summarize(ants)
    finds_in_a_unit = ants.n / ants.units
    assert summary.new_in_next_unit.value == pytest.approx(
        summary.missing_mass.value * finds_in_a_unit, rel=0.01
    )
    assert "New species in one more unit" in summary.to_text()


@pytest.mark.parametrize("name", ["moths", "alice", "trees", "exome", "shakespeare", "butterflies"])
def test_the_figures_of_one_screen_agree(name):
    summary = summarize(datasets.load(name))
    totals = [summary.distinct + new.value for new in summary.new_species.values()]
    assert totals == sorted(totals)
    assert totals[-1] <= summary.richness.value
    assert not re.search(r"\b(nan|inf|None)\b", summary.to_text())


def test_filtered_groups_show_the_hill_numbers_of_the_supplement():
    study = groups({"gut": 300, "skin": 30}, n=400, origin=ASVS, least=2)
    text = describe(summaries(study))
    assert re.search(r"group +replicates +reads +ASVs +q = 1 +q = 2 ", text)
    assert f"{diversity_table(study)['q1'][0]:.4g}" in text


@pytest.mark.parametrize("method", [None, "chao1", "good-turing", "ace"])
def test_no_method_makes_a_headline_of_a_filtered_sample_s_coverage(method):
    found = summaries(dict.fromkeys("ab", Profile({2: 120, 3: 45, 4: 20, 5: 10})), Settings(method))
    for text in describe(found), describe(found[:1]):
        assert "cannot tell how" in " ".join(text.split())


def test_samples_without_singletons_lead_with_an_upper_limit():
    text = describe(summaries({"a": {"x": 500, "y": 300}, "b": {"x": 900}, "bare": {}}))
    assert re.search(r"At most 0\.\d+% of further items", text)
    assert "leaves out 1 sample" in " ".join(text.split())
