"""A table's answer does not depend on its size, nor on where its blocks end."""

import csv
import io
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from tests.readers.conftest import use_tiny_blocks
from unseen.core import InputError, memory
from unseen.readers import count_file, profile_file, read_samples
from unseen.readers.build import group_by, grouped, labels, matrix, ranking
from unseen.readers.formats import arrays, delimited, opening, parquet, table
from unseen.readers.sources import files

KINDS = {f"kind{k}": k % 7 + 1 for k in range(300)}
N = sum(KINDS.values())
LIST = "".join(f"{kind},{count}\n" for kind, count in KINDS.items())
LONG = "".join(f"north,{kind},{count}\n" for kind, count in KINDS.items())


@pytest.fixture(autouse=True)
def short_head(monkeypatch):
    """Most rows then lie beyond those that the layout is told from, as in a large table."""
    monkeypatch.setattr(table, "HEAD_CELLS", 100)


def only(samples):
    (sample,) = samples.values()
    return sample


@pytest.mark.parametrize(
    "text",
    [
        f"site,species,count\n{LONG}north,Total,{N}\n",
        f"site,species,count\n{LONG}Total,,{N}\n",
        f"site,species,count\n{LONG}Total,kind0,1\nTotal,kind1,{N - 1}\n",
        f"species,count\n{LIST}Total reads,{N}\n",
        f"species,count\n{LIST}Total,{N}\n" + ",\n" * 20,
        f"species,count\n{LIST}total,{N}\n",
        f"species,count\n{LIST}Yhteensä,{N}\n",
        f"species,count\nTotal,{N}\n{LIST}",
        f"species,count\n{LIST}Total,{N}\nRichness,300\n",
        "species,count\n"
        + LIST.replace("kind7,", "Subtotal,28\nkind7,")
        + f"Subtotal,{N - 28}\nTotal,{N}\n",
        f"N_unmapped,900\nN_multimapping,40\n{LIST}",
        f"__no_feature,900\n{LIST}",
    ],
)
def test_totals_are_left_out_wherever_they_stand(text, write, either_way):
    assert only(read_samples(write(text))) == KINDS


def test_a_total_is_left_out_of_a_frame(either_way):
    frame = pd.DataFrame([*KINDS.items(), ("Total", N)], columns=["species", "count"])
    assert only(read_samples(frame)) == KINDS


@pytest.mark.parametrize("rows", [f"{LIST}Total,{N + 1}\n", f"Total reads,{N - 1}\n{LIST}"])
def test_a_total_that_does_not_add_up_is_an_error_with_a_cure(rows, write, either_way):
    path = write(f"gene,count\n{rows}")
    with pytest.raises(InputError, match=f"rest add up to {N}.*--ignore"):
        read_samples(path)
    name = "Total reads" if "reads" in rows else "Total"
    assert only(read_samples(path, ignore=name)) == KINDS


@pytest.mark.parametrize("rows", [f"{LONG}north,Total,{N}\n", f"{LONG}Total,,{N}\n"])
def test_a_total_below_our_own_output_is_left_out(rows, write, either_way):
    assert read_samples(write("sample,label,count\n" + rows)) == {"north": KINDS}


def test_a_word_that_is_no_total_is_kept(write, either_way):
    assert only(read_samples(write(f"word,count\n{LIST}total,500\n"))) == KINDS | {"total": 500}
    log = "id,query\n" + "".join(f"{row},q{row % 9}\n" for row in range(400)) + "400,sum\n"
    assert count_file(write(log), column="query")["sum"] == 1


def test_the_sums_below_records_are_no_record(write, either_way):
    text = "species,size\n" + "oak,2\nelm,3\n" * 99 + "Total,495\n"
    assert count_file(write(text), column="species") == {"oak": 99, "elm": 99}


@pytest.mark.parametrize("early", [0, 30_000])
def test_a_quote_among_tokens_swallows_no_rows(early, write, either_way):
    tokens = ["a"] * early + ['"', "b", '"', '"c', "d", 'e"'] * 20
    text = "token\ttag\n" + "".join(f"{token}\tX\n" for token in tokens)
    assert count_file(write(text), column="token") == Counter(tokens)


def test_loose_quotes_are_read_beside_quoted_line_breaks(write, either_way):
    text = "part,n\n" + '"two\nlines",1\n' * 50 + '5" pipe,1\n' + '"a\nb",1\n' * 50
    expected = {"two\nlines": 50, '5" pipe': 1, "a\nb": 50, '2" nail': 1}
    assert count_file(write(text + '"2\\" nail",1\n'), column="part") == expected


def test_a_sample_keeps_its_first_spelling_after_very_many_species(write, either_way, monkeypatch):
    monkeypatch.setattr(labels, "_MOST_NAMES", 100)
    text = "site,species,count\n" + LONG.replace("north", "North") + "NORTH,Kind3,1\n"
    assert read_samples(write(text)) == {"North": KINDS | {"kind3": 5}}


def test_a_mark_has_one_role_in_all_rows(write, either_way):
    rows = LIST.replace(",", ";")
    assert only(read_samples(write(f"ash;5.0\n{rows}elm;2.000\n")))["elm"] == 2
    with pytest.raises(InputError, match=r"both 2\.000 and 5\.0"):
        read_samples(write(f"elm;2.000\n{rows}ash;5.0\n"))


def test_one_stray_byte_does_not_garble_later_labels(write, either_way):
    data = b"id,word\n1,it\x92s\n" + b"2,plain\n" * 400 + "3,café\n".encode()
    assert count_file(write(data), column="word")["café"] == 1


def test_a_stray_byte_is_spelled_alike_everywhere(write, either_way):
    data = b"id,word\n1,caf\xe9\n" + b"2,plain\n" * 400 + b"3,caf\xe9\n"
    assert count_file(write(data), column="word", encoding="utf-8") == {r"caf\xe9": 2, "plain": 400}


@pytest.mark.parametrize("by", [None, "site", ["site", "day"]])
@pytest.mark.parametrize("keeps_labels", [True, False])
def test_a_column_keeps_its_order_within_each_sample(by, keeps_labels, write, either_way):
    draw = random.Random(1)
    rows = [
        (draw.choice("ab"), draw.choice("xy"), f"u{row // 9 + draw.randrange(3)}")
        for row in range(1200)
    ]
    path = write("site,day,user\n" + "".join(",".join(row) + "\n" for row in rows))
    width = {None: 0, "site": 1}.get(by if isinstance(by, str | None) else "", 2)
    for name, sample in read_samples(path, column="user", by=by, labels=keeps_labels).items():
        users = [row[2] for row in rows if not width or " ".join(row[:width]) == name]
        expected = np.zeros((120, 120), int)
        for user in set(users):
            places = [place * 120 // len(users) for place, one in enumerate(users) if one == user]
            expected[places[0], places[-1]] += len(places)
        assert np.array_equal(sample.profile.spans.items, expected)
        assert sample.profile.spans.repeats == sum(map(str.__eq__, users, users[1:]))


def messy_table(draw):
    """Return the text of a table, the options to read it with, and the samples that it holds."""
    sites = ["North", "South", "a, b", 'the "dell"'][: draw.randint(2, 4)]
    kinds = [*(f"sp{k}" for k in range(draw.randint(4, 60))), "two\nlines", "Río", "007", "NA"]
    truth = {site: {k: draw.randint(1, 9) for k in kinds if draw.random() < 0.7} for site in sites}

    def numeral(count):
        return draw.choice([f"{count}", f" {count} ", f"{count}.0"] if count else ["0", "", "NA"])

    def padded(label):
        return draw.choice([label, label, f" {label}", f"{label}\xa0"])

    if draw.random() < 0.5:
        options = {"samples": "columns", "counts": f"{sites[0]}:{sites[-1]}"}
        rows = [[padded(k), *(numeral(truth[site].get(k, 0)) for site in sites)] for k in kinds]
        header, total = ["species", *sites], ["Total", *(sum(c.values()) for c in truth.values())]
    else:
        options = {"column": "species", "weight": "count", "by": "site"}
        rows = [[s, padded(k), numeral(n)] for s in sites for k, n in truth[s].items()]
        draw.shuffle(rows)
        rows += [["north", "sp0", "0"], ["South", "", "3"]]
        header = ["site", "species", "count"]
        total = ["North", "Total", sum(sum(counts.values()) for counts in truth.values())]
        rows.insert(draw.randrange(len(rows)), header)
    for _ in range(draw.randint(0, 3)):
        rows.insert(draw.randrange(len(rows)), draw.choice([[], [""] * len(header)]))
    above = draw.choice([[], [["Our survey"], []]])
    below = draw.choice([[], [total], [total, [], ["Source: field notes"]], [[""] * len(header)]])
    text = io.StringIO()
    dialect = {
        "delimiter": draw.choice(",;\t"),
        "lineterminator": draw.choice(["\n", "\r\n"]),
        "quoting": draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    csv.writer(text, **dialect).writerows([*above, header, *rows, *below])
    return text.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16"])), options, truth


#: Each size at which the reader takes another turn, and a value that a small table is beyond.
THRESHOLDS = [
    (files, "BLOCK_BYTES", 40),
    (files, "START_BYTES", 300),
    (opening, "_DOUBLINGS", 0),
    (delimited, "_ENDING_BYTES", 100),
    (arrays, "_CACHED_BYTES", 16),
    (table, "HEAD_CELLS", 100_000),  # the other way round, since all tests here have a short head
    (table, "BLOCK_ROWS", 5),
    (parquet, "_GROUP_BLOCKS", 0),
    (parquet, "_CODED_BYTES", 1000),
    (group_by, "_FEW_ROWS", 0),
    (group_by, "_FEW_BYTES", 0),
    (matrix, "_FEW_RUNS", 0),
]


def outcome(source, options):
    samples = read_samples(source, **options)
    return [(name, [*sample.items()], sample.origin) for name, sample in samples.items()]


@pytest.mark.parametrize("seed", range(60))
def test_messy_tables_are_the_same_on_either_side_of_every_threshold(seed, write, monkeypatch):
    draw = random.Random(seed)
    data, options, truth = messy_table(draw)
    whole = outcome(write(data), options)
    assert {name: dict(counts) for name, counts, _ in whole} == truth
    for threshold in draw.sample(THRESHOLDS, len(THRESHOLDS)):
        monkeypatch.setattr(*threshold)
        if draw.random() < 0.25:
            assert outcome(write(data), options) == whole
    use_tiny_blocks(monkeypatch, size=draw.choice([7, 40, 300]))
    assert outcome(write(data), options) == whole


@pytest.mark.parametrize("threshold", THRESHOLDS, ids=lambda threshold: threshold[1])
@pytest.mark.parametrize("is_file", [True, False])
def test_typed_tables_are_the_same_on_either_side(threshold, is_file, write, monkeypatch):
    rows = [("North", "Total", N), *(("North", f" {kind}", n) for kind, n in KINDS.items())]
    frame = pd.DataFrame([*rows, ("NORTH", None, 0)], columns=["site", "species", "count"])
    source = write(frame.to_parquet(row_group_size=70)) if is_file else frame
    whole = outcome(source, {})
    assert [(name, dict(counts)) for name, counts, _ in whole] == [("North", KINDS)]
    monkeypatch.setattr(*threshold)
    assert outcome(source, {}) == whole


def test_a_spill_changes_no_profile(write, monkeypatch):
    users = np.random.default_rng(0).zipf(1.1, 60_000).tolist()
    path = write("day,user\n" + "".join(f"{user % 2},{user}\n" for user in users))
    expected = {
        str(day): Counter(Counter(u for u in users if u % 2 == day).values()) for day in (0, 1)
    }
    monkeypatch.setattr(memory, "LEAST_MEMORY", 0)
    monkeypatch.setattr(group_by, "_FEW_ROWS", 0)
    assert profile_file(path, column="user", by="day", memory_limit=1_000_000) == expected


def test_very_many_samples_lose_only_their_order(write, monkeypatch):
    path = write("day,user\n" + "".join(f"{row % 3},{row // 7}\n" for row in range(900)))
    ordered = count_file(path, column="user", by="day")
    monkeypatch.setattr(grouped, "_MOST_ORDERED_SAMPLES", 2)
    unordered = count_file(path, column="user", by="day")
    assert (unordered, unordered["0"].positions) == (ordered, None)
    assert ordered["0"].positions is not None


@pytest.mark.parametrize("pages", [1, 3, 1000])
def test_spilled_kinds_are_ranked_as_those_in_memory(pages, monkeypatch):
    monkeypatch.setattr(ranking, "_PAGE_ROWS", 7)
    monkeypatch.setattr(ranking, "_MERGED_PAGES", pages)
    rng = np.random.default_rng(pages)
    kinds = np.stack([rng.integers(0, 3, 500), rng.zipf(2, 500), rng.permutation(500)])
    parts = [
        ranking.Part(*own, lambda rows, own=own: [*map(str, own[2, rows])])
        for own in np.split(kinds, [0, 90, 100, 333], axis=1)
    ]
    tables = ranking.ranked(parts, has_spilled=True)
    found = [(sample, -row["count"], int(row["label"])) for sample, t in tables for row in t]
    assert found == sorted((sample, -count, first) for sample, count, first in kinds.T.tolist())
