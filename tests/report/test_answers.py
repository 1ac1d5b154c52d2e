"""The sentences that answer a comparison."""

import csv

import numpy as np
import pytest

from tests.report.studies import groups, site
from unseen import Replicates, Table, estimators, read_samples, report
from unseen.core.words import Words

WORDS = Words("species", "individuals")


def contrasts(*rows):
    names = "first", "second", "q", "ratio", "low", "high", "p_value"
    return Table.from_rows(dict(zip(names, row, strict=True)) for row in rows)


def test_the_more_diverse_group_comes_first_with_its_interval_turned():
    table = contrasts(("marsh", "meadow", 1, 0.5, 0.25, 0.8, 0.00001))
    assert report.differences(table, "replicate", 0.95) == [
        "Per replicate, the groups differ in Shannon diversity (q = 1).",
        "Shannon diversity (q = 1): "
        "meadow has 2.00 times that of marsh (1.25 to 4.00, p < 0.0001).",
    ]


@pytest.mark.parametrize(
    ("p", "claim"), [(0.01, "groups differ"), (0.03, "could be chance"), (0.06, "no difference")]
)
def test_the_lead_allows_for_the_three_orders_tested(p, claim):
    rows = [("a", "b", q, 1.2, 0.9, 1.6, p if q == 2 else 0.5) for q in (0, 1, 2)]
    assert claim in report.differences(contrasts(*rows), "pooled", 0.95)[0]


def test_groups_of_one_are_not_said_to_differ():
    lone = {name: Replicates([site(kinds, 500, 0)]) for name, kinds in [("a", 9), ("b", 900)]}
    (sentence,) = report.differences(estimators.contrast(lone), "pooled", 0.95)
    assert "No pair of groups has the replicates" in sentence
    answer = report.differences(
        estimators.contrast(lone | groups({"c": 9, "d": 99})), "pooled", 0.95
    )
    assert answer[-1] == "5 other pairs could not be tested."


def test_a_level_out_of_reach_is_not_blamed_on_the_replicates():
    table = estimators.contrast(groups({"a": 9, "b": 99}), size=10**6)
    assert report.differences(table, "pooled", 0.95) == ["No pair of groups could be compared."]
    assert table.notes == ("a and b reach only 1,200 individuals.",)


def test_samples_without_replicates_are_ranked_but_never_said_to_differ():
    table = estimators.compare({"poor": site(10, 900, 0), "rich": site(900, 900, 0)}, size=100)
    lead, doubt = report.ranking(table, WORDS)
    assert lead.startswith("At 100 individuals each, rich shows the most species")
    assert "overlap" not in lead
    assert "no replicates" in doubt


def test_random_halves_of_one_study_are_seldom_said_to_differ(shared):
    cores = list(read_samples(shared / "studies/mites.csv", samples="rows").values())
    rng, claims = np.random.default_rng(0), 0
    for _ in range(60):
        halves = np.split(rng.permutation(len(cores)), 2)
        study = {
            name: Replicates([cores[i] for i in half])
            for name, half in zip("ab", halves, strict=True)
        }
        table = estimators.contrast(study, [0, 1, 2])
        claims += "groups differ" in report.differences(table, "pooled", 0.95)[0]
    assert claims <= 4


def test_the_diversity_table_has_what_a_supplement_needs():
    table = report.diversity_table({"north": {"a": 4, "b": 2, "c": 1, "d": 1}, "bare": {}})
    north, bare = csv.DictReader(table.to_csv().splitlines())
    expected = {"n": 8, "observed": 4, "singletons": 2, "doubletons": 1, "coverage": 6 / 8}
    expected |= {
        "chao1": 4 + 7 / 8 * 2,
        "q1_observed": 2**1.75,
        "q2_observed": 64 / 22,
        "q2": 56 / 14,
    }
    assert {key: float(north[key]) for key in expected} == pytest.approx(expected)
    assert "empty" in bare["notes"]
