"""The page in Chromium: on a desktop, on a phone and on paper."""

import csv
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from matplotlib import image

from tests.report.studies import SPECIES, groups, site
from unseen import Counts, Profile, datasets, estimators, plot, report
from unseen.report import numbers

MARKUP = "</script><img src=x onerror=\"document.title='run'\"> $a_b$ {{ 7 * 7 }}"
LONG = "x" * 300
PHONE = {"width": 375, "height": 740}
TINY = ["site 7", "site 30", "site 45"]
SIXTY = {
    name: site(100 + 5 * number, 12 if name in TINY else 1000 + number, number)
    for number, name in enumerate(["Forêt", *(f"site {number}" for number in range(1, 60))])
}
# So many singletons leave this site's richness at the common coverage very uncertain.
SIXTY["site 20"] = Counts(dict(enumerate([1] * 60 + [2] * 2 + [50] * 18)), origin=SPECIES)
SPIDERS = datasets.load("spiders")
STUDY = groups({"meadow": 300, "marsh": 20, "=heath": 20}, plots=5)


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    awkward = {MARKUP: site(101, 300, 1), LONG: site(102, 300, 2), "東京\udc80": {0: 2, 1: 1}}
    report.write_page(awkward | {"bare": {}}, folder / "awkward.html", plot_each=False)
    report.write_page(Profile({1: 50, 2: 25, 5: 20, 800: 1}), folder / "one.html", title=MARKUP)
    report.write_page(SIXTY, folder / "sixty.html")
    report.write_page(STUDY, folder / "study.html", plot_each=False)
    report.write_page(SPIDERS, folder / "spiders.html", plot_each=False)
    return folder


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs Chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser, pages):
    """Open a page offline; at the end, check that it asked for nothing and logged nothing."""
    events, contexts = [], []

    def open_page(name, **options):
        contexts.append(browser.new_context(offline=True, **options))
        page, address = contexts[-1].new_page(), (pages / f"{name}.html").as_uri()
        page.on("pageerror", lambda event: events.append(event))
        page.on("console", lambda event: events.append(event))
        page.on("request", lambda request: request.url == address or events.append(request))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert events == []


def saved(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return download.value


def printed(page, path):
    """Return the text of each sheet."""
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    page.pdf(path=path, format="A4")
    text = subprocess.run(["pdftotext", "-layout", path, "-"], capture_output=True, check=True)
    return [" ".join(sheet.split()) for sheet in text.stdout.decode().split("\f")]


def test_one_sample_has_its_answers_plots_and_methods_without_scripts(visit):
    page = visit("one", java_script_enabled=False)
    assert "About 1 in 20 further items" in page.inner_text("#answers")
    assert "1,000 items, of 96 kinds" in page.inner_text("#answers")
    assert "200 of the 1,000 items" in page.inner_text("#backtest")
    assert "Good, I. J. (1953)" in page.inner_text("#methods")
    assert page.locator("figure svg").count() == 6
    assert "missing_mass" in saved(page, "#answers .save").path().read_text()


def test_labels_stay_text_in_the_page_and_its_plots(visit):
    assert visit("one").inner_text("h1") == MARKUP
    page = visit("awkward")
    assert page.locator("img").count() == 0
    assert page.locator("#estimates a").all_inner_texts() == [MARKUP, LONG, r"東京\udc80", "bare"]
    labels = page.locator("#curves svg text").all_text_contents()
    assert r"東京\udc80" in labels
    assert any(label.startswith("</script>") for label in labels)
    page.click("#estimates a:text('bare')")
    assert "empty" in page.inner_text("#sample-4")


def test_the_page_speaks_of_species_and_leads_with_coverage(visit):
    page = visit("sixty")
    assert page.inner_text("h1").startswith("Species of Forêt")
    assert page.inner_text(".headline").startswith("Coverage is")
    assert not re.search(r"\b([Kk]inds?|[Ii]tems?)\b", page.text_content("main"))


def test_tiny_sites_are_named_and_do_not_set_the_level(visit):
    page = visit("sixty")
    level = re.match(r"At ([\d.]+)% coverage, site \d+ shows the most", page.inner_text(".answer"))
    assert float(level[1]) > 85
    assert "site 7, site 30 and site 45: Too small" in page.inner_text("#comparison")
    assert "no replicates" in page.inner_text("#comparison")
    labels = page.locator("[data-file=comparison] svg text").all_text_contents()
    assert set(SIXTY) - set(labels) == set(TINY)


def test_one_huge_interval_does_not_flatten_the_comparison(visit):
    page = visit("sixty")
    ticks = page.locator("[data-file=comparison] svg text").all_text_contents()
    values = page.locator("#compared td[data-label=species]").evaluate_all(
        "all => all.map(one => Number(one.dataset.value))"
    )
    assert estimators.compare(SIXTY)["high"][20] > 3 * max(values)
    assert max(values) / 2 < max(int(tick) for tick in ticks if tick.isdigit()) < 2 * max(values)


def test_both_plots_of_a_comparison_stand_on_the_interval_of_its_table(visit):
    page = visit("spiders")
    table = saved(page, "[download='compared.csv']").path().read_text()
    girdled = next(csv.DictReader(table.splitlines()))
    low, high, coverage = (float(girdled[column]) for column in ("low", "high", "coverage"))
    band = estimators.accumulation_curve(SPIDERS["girdled"], coverages=[coverage])
    assert (band.low[0], band.high[0]) == pytest.approx((low, high))
    assert f"({numbers.limits(low, high)})" in page.inner_text(".answer")
    assert "do not settle" in page.inner_text(".answer")
    assert page.locator("#comparison figure").count() == 2


def test_groups_keep_their_colours_and_get_a_verdict(visit):
    page = visit("study")
    assert "some groups differ in richness" in page.inner_text(".headline")
    assert {name.split(" / ")[0] for name in page.locator(".differs th").all_inner_texts()} == {
        "meadow"
    }
    swatches = page.locator(".swatch").evaluate_all(
        "all => all.map(one => one.getAttribute('style'))"
    )
    assert swatches == [f"background: {color}" for color in plot.COLORS[:3]]
    for name in "replicates-q1", "accumulation", "diversity-profile":
        drawing = page.inner_html(f"[data-file={name}] svg").upper()
        assert [color in drawing for color in plot.COLORS[:4]] == [True, True, True, False]
    assert page.locator("#pairs tbody tr").count() == 3


def test_tables_and_figures_can_be_saved(visit):
    page = visit("study")
    table = saved(page, "[download='contrasts.csv']").path().read_text()
    rows = list(csv.DictReader(table.splitlines()))
    assert [float(row["ratio"]) for row in rows] == estimators.contrast(STUDY, [0, 1, 2])["ratio"]
    assert rows[1]["second"] == "'=heath"
    assert "@software{unseen" in page.inner_text("#methods")
    drawing = saved(page, "[data-file=accumulation] :text('Save SVG')")
    assert drawing.suggested_filename == "accumulation.svg"
    assert "meadow" in "".join(ElementTree.parse(drawing.path()).getroot().itertext())
    with saved(page, "[data-file=accumulation] :text('Save PNG')").path().open("rb") as stream:
        pixels = image.imread(stream, format="png")
    assert pixels.shape[1] == 1440
    assert 0.5 < pixels.mean() < 0.995


def test_no_saved_table_holds_a_formula(visit):
    page = visit("study")
    names = page.locator("a.save").evaluate_all("all => all.map(one => one.download)")
    assert len(names) == 6
    for name in names:
        text = saved(page, f"[download='{name}']").path().read_text()
        cells = [cell for row in csv.reader(text.splitlines()) for cell in row]
        assert "'=heath" in cells
        assert not [cell for cell in cells if cell.startswith("=")]


@pytest.mark.parametrize("width", [PHONE["width"], 900])
@pytest.mark.parametrize("name", ["one", "awkward", "sixty", "study"])
def test_nothing_is_cut_off(visit, name, width):
    page = visit(name, viewport=PHONE | {"width": width})
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    overflowing = "all => all.filter(one => one.scrollWidth > one.clientWidth + 1).length"
    assert page.locator("html, .scroll, td").evaluate_all(overflowing) == 0
    heights = "texts => texts.map(text => text.getBoundingClientRect().height)"
    assert min(page.locator("svg text").evaluate_all(heights)) >= 7


def test_samples_can_be_sorted_and_found_without_their_accents(visit):
    page = visit("sixty", viewport=PHONE)
    for size in "12", "1,059":
        page.click("#estimates button:text-is('individuals')")
        assert page.inner_text("#estimates tbody td") == size
    page.fill("[data-filters=estimates]", "FORET")
    assert page.locator("#estimates tbody th:visible").all_inner_texts() == ["Forêt"]


def test_the_focus_never_hides_under_the_headings(visit):
    page = visit("study", viewport={"width": 1000, "height": 150})
    page.locator("#estimates a").last.focus()
    for _ in range(2):
        page.keyboard.press("Shift+Tab")
        headings = page.locator("#estimates thead").bounding_box()
        assert page.locator(":focus").bounding_box()["y"] >= headings["y"] + headings["height"] - 1


def test_a_long_table_prints_whole_with_intervals_and_headings(visit, tmp_path):
    page = visit("sixty")
    page.fill("[data-filters=estimates]", "site 59")
    sheets = printed(page, tmp_path / "page.pdf")
    for name in "site 1", "site 58":
        row = f"#estimates [data-name='{name}']"
        sheet = next(sheet for sheet in sheets if f"{name} {SIXTY[name].n:,} " in sheet)
        assert "sample individuals species coverage" in sheet
        assert page.text_content(f"{row} small") in sheet
    assert "site 7, site 30 and site 45: Too small" in " ".join(sheets)


def test_closed_parts_are_printed(visit, tmp_path):
    text = " ".join(printed(visit("study"), tmp_path / "page.pdf"))
    assert text.count("Entropy in bits") == len(STUDY)
    assert "Save" not in text


def test_plots_on_one_page_share_no_ids(pages):
    for name in "one", "study":
        ids = re.findall(r' id="([^"]*)"', (pages / f"{name}.html").read_text("utf-8"))
        assert len(ids) == len(set(ids))
