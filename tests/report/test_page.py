"""The page as a file: what it says, and that it is always written whole."""

import html
import re
import tomllib
from pathlib import Path

import pytest

from tests.report.studies import ASVS, groups, site
from unseen import Incidence, InputError, Profile, Replicates, plot, report

ROOT = Path(__file__).parents[2]


@pytest.fixture
def written(tmp_path, monkeypatch):
    """Return the text of a page. Its plots are drawn, but not rendered, which is slow."""
    monkeypatch.setattr(plot, "to_svg", lambda axes, key: "<svg></svg>")

    def write(samples, **options):
        report.write_page(samples, tmp_path / "page.html", plot_each=False, **options)
        body = (tmp_path / "page.html").read_text("utf-8").partition("<body>")[2]
        text = re.sub(r"<script>.*|<[^>]*>", " ", body, flags=re.DOTALL)
        return " ".join(html.unescape(text).split())

    return write


@pytest.mark.parametrize(
    "samples",
    [
        {"a": 1},
        {
            "new": Profile({1: 5000}),
            "traps": Incidence({"a": 4, "b": 1}, units=4),
            "one": {"a": 10**12},
        },
        {"only": {"a": 3, "b": 1}, "bare": {}},
        {"one unit": Incidence({"a": 1, "b": 1}, units=1), "same": Incidence({"a": 1}, units=1)},
        {"lone": Replicates([{"a": 3, "b": 1}]), "bare": Replicates([{}, {}])},
        {name: Replicates([{"a": 3, "b": 1}, {}, {"a": 2, "c": 2}]) for name in "ab"},
    ],
)
def test_extreme_samples_get_a_page(written, samples):
    text = written(samples)
    assert "We analysed" in text
    assert not re.search(r"\b(nan|inf|None)\b", text)


def test_an_infinite_estimate_is_left_out_of_the_plots(written):
    assert "The diversity profile" in written({"a": 1, "b": 1, "c": 1}, method="chao")


def test_a_filtered_study_is_never_called_complete(written):
    study = groups({"gut": 300, "skin": 30}, n=400, origin=ASVS, least=2)
    text = written(study, block="subject", level="replicate", rng=7)
    assert "cannot tell how complete the groups are" in text
    assert not re.search(r"Coverage is|most complete|Chao1|trusted|\b[Kk]inds\b|\bitems\b", text)
    for done in "12 replicates in 2 groups", "subject as the block", "denoising", "seed was 7":
        assert done in text.partition("We analysed")[2]


def test_the_methods_say_what_the_options_did(written):
    sites = {name: site(200, 500, seed) for seed, name in enumerate("ab")}
    cut = {name: Profile({2: 40, 3: 20, 4: 12, 5: 8, 9: 5}).filtered_below(2) for name in "ab"}
    assert "fewer than 2 items were declared to have been filtered out" in written(cut)
    assert "from a population of 5,000 individuals" in written(sites, population_size=5000)
    by_chao = written(sites, method="chao1")
    assert "formulas of iNEXT" in by_chao
    assert "Poisson mixtures" not in by_chao


def test_every_work_cited_is_listed_and_no_other(written):
    text = written(groups({"a": 50, "b": 60, "c": 70}, plots=3), adjust="fdr")
    paragraph, _, references = text.partition("We analysed")[2].partition("from the same source.")
    cited = re.findall(r"(?:\(|; )(\w+)[^();]* (\d{4})(?=[;)])", paragraph)
    assert ("Benjamini", "1995") in cited
    assert {year for _, year in cited} == set(re.findall(r"\((\d{4})\)", references))


def test_over_100_samples_get_a_size_for_a_coverage_only_if_it_is_asked_for(written):
    sites = dict.fromkeys(map(str, range(101)), site(50, 200, 0))
    assert "size for" not in written(sites)
    assert "size for 95%" in written(sites, coverage=0.95)


def test_incidence_groups_are_contrasted(written):
    study = groups({"rich": 300, "poor": 10})
    text = written({name: group.to_incidence() for name, group in study.items()})
    assert "the groups differ in richness" in text
    assert "Chao2" in text


def test_a_block_needs_groups(written):
    with pytest.raises(InputError, match="two or more groups"):
        written({"a": {"x": 1}, "b": {"x": 2}}, block="subject")


def test_the_citation_file_and_the_page_agree_with_the_package(written):
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    citation = (ROOT / "CITATION.cff").read_text()
    assert f"\nversion: {version}\n" in citation
    page = written({"a": 1})
    assert re.search(r'title: "(.*)"', citation)[1] in page
    assert re.search(r"- name: (.*)", citation)[1] in page


def test_a_failure_leaves_the_old_page(tmp_path):
    (tmp_path / "page.html").write_text("old")
    with pytest.raises(InputError, match="empty"):
        report.write_page({"bare": {}}, tmp_path / "page.html")
    with pytest.raises(InputError, match="method"):
        report.write_page({"a": 1}, tmp_path / "page.html", method="guess")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
