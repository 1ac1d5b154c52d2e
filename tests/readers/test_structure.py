"""What is no count is told by structure, in any language; and plain tables are read at once."""

import numpy as np
import pandas as pd
import pytest

from tests.readers.test_asking import question
from unseen import AmbiguousInputError, InputError, read_samples

GENERA = ["Quercus", "Fagus", "Pinus", "Larix", "Betula", "Alnus", "Salix", "Ulmus", "Tilia"]
NAMES = {
    "binomials": [f"{genus} {epithet}" for epithet in ("alba", "nigra") for genus in GENERA],
    "codes": [(genus[:2] + epithet).upper() for epithet in ("al", "ni") for genus in GENERA],
    "numbered": [f"laji{number}" for number in range(1, 19)],
    "words": [
        *("tammi", "kuusi", "koivu", "haapa", "paju", "vaahtera"),
        *("saarni", "lehmus", "jalava", "pihlaja", "kataja", "tuomi"),
    ],
}


def survey(rng, names, sites=12):
    """Sites in rows, with clumped counts of species whose means are log-normal."""
    means = rng.lognormal(0.5, 1.2, len(names)) * rng.gamma(0.8, 1.25, (sites, len(names)))
    index = pd.Index([f"p{site}" for site in range(sites)], name="site")
    return pd.DataFrame(rng.poisson(means), index, names)


def sizes(samples):
    return [sample.n for sample in samples.values()]


def likeliest(path, **options):
    return read_samples(path, **question(path, **options).readings[0])


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("is_turned", [False, True])
def test_nearly_all_plain_surveys_are_read_at_once(names, is_turned, write):
    rng, asked = np.random.default_rng(0), 0
    for sites in [3, 5, 8, 12, 30] * 6:
        counts = survey(rng, NAMES[names], sites)
        path = write((counts.T.rename_axis("species") if is_turned else counts).to_csv())
        try:
            assert sizes(read_samples(path)) == counts.sum(axis=1).tolist()
        except AmbiguousInputError:
            asked += 1
    assert asked <= (names in ("codes", "words")) * 2


@pytest.mark.parametrize("names", ["binomials", "codes", "numbered"])
@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("is_first", [True, False])
def test_design_columns_with_zeros_are_not_counted(names, seed, is_first, write):
    rng = np.random.default_rng(seed)
    counts = survey(rng, NAMES[names])
    tops = {"palanut": 2, "laidun": 3, "latvus": 90}
    design = pd.DataFrame(
        {name: rng.integers(0, top, 12) for name, top in tops.items()}, counts.index
    )
    path = write((design.join(counts) if is_first else counts.join(design)).to_csv())
    assert sizes(likeliest(path)) == counts.sum(axis=1).tolist()


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("seed", range(5))
def test_a_measurement_amid_the_species_is_not_counted(names, seed, write):
    rng = np.random.default_rng(seed)
    table = (counts := survey(rng, NAMES[names])).copy()
    table.insert(6, "lämpö", rng.integers(11, 23, 12))
    assert sizes(likeliest(write(table.to_csv()))) == counts.sum(axis=1).tolist()


@pytest.mark.parametrize("names", ["binomials", "codes", "numbered"])
@pytest.mark.parametrize("sites", [3, 8])
@pytest.mark.parametrize("third", [None, 6.5, "suo"])
def test_rows_of_measurements_above_the_species_are_not_counted(names, sites, third, write):
    rng = np.random.default_rng(sites)
    counts = survey(rng, NAMES[names], sites)
    above = {"Korkeus": rng.integers(200, 900, sites), "Kaltevuus": rng.integers(0, 35, sites)}
    above |= {"Maa": third} if third else {}
    table = pd.DataFrame(above, counts.index).join(counts).astype(object).T.rename_axis("species")
    assert sizes(likeliest(write(table.to_csv()))) == counts.sum(axis=1).tolist()


@pytest.mark.parametrize("sites", [1, 2, 8])
@pytest.mark.parametrize("is_above", [True, False])
@pytest.mark.parametrize("is_turned", [False, True])
def test_subtotals_without_a_telling_name_are_not_counted(sites, is_above, is_turned, write):
    counts = survey(np.random.default_rng(1), NAMES["binomials"], sites) + (sites == 1)
    parts = []
    for family, members in enumerate(np.split(np.array(NAMES["binomials"]), [4, 5, 11])):
        total = counts[members].sum(axis=1).rename(f"{GENERA[family]}ceae")
        parts += [total, counts[members]] if is_above else [counts[members], total]
    table = pd.concat(parts, axis=1)
    path = write((table.T.rename_axis("species") if is_turned else table).to_csv())
    assert sizes(likeliest(path)) == counts.sum(axis=1).tolist()


@pytest.mark.parametrize(
    "rows",
    [
        "Fagaceae,,8,5\n,oak,5,2\n,beech,3,3\nPinaceae,,4,6\n,pine,4,0\n,fir,0,6\n",
        "F,oak,5,2\n,beech,3,3\nF Total,,8,5\nP,pine,4,0\n,fir,0,6\nP Total,,4,6\nAll,,12,11\n",
    ],
)
def test_the_sums_of_a_pivot_table_are_not_counted(rows, write):
    assert sizes(likeliest(write("family,species,A,B\n" + rows))) == [12, 11]


def test_subtotals_that_cannot_all_be_named_are_refused(write):
    rows = "".join(f"heimo{n},{n + 7},9\na{n},{n},4\nb{n},7,5\n" for n in range(1000))
    with pytest.raises(InputError, match="sums of their neighbours, such as heimo"):
        read_samples(write("species,north,south\n" + rows))


def test_only_the_species_of_a_report_of_all_ranks_are_counted(write):
    text = "clade\ta\tb\nk__B\t9\t7\nk__B|g__V\t8\t7\nk__B|g__V|s__x\t5\t0\nk__B|g__V|s__y\t2\t6\n"
    assert sizes(read_samples(write(text))) == [7, 6]


@pytest.mark.parametrize("header", ["site,species,count", "paikka,eläin,kpl"])
@pytest.mark.parametrize("sites", [["north"], ["north", "south"], ["1", "2", "3"]])
def test_a_site_that_is_named_once_stands_for_the_rows_below(header, sites, write, either_way):
    counts = {name: row % 5 + 1 for row, name in enumerate(NAMES["words"] + NAMES["codes"])}
    rows = [f"{'' if k != 'tammi' else site},{k},{n}" for site in sites for k, n in counts.items()]
    options = dict(zip(("by", "column", "weight"), header.split(","), strict=True))
    samples = read_samples(
        write("\n".join([header, *rows])), **({} if "site" in header else options)
    )
    assert samples == dict.fromkeys(sites, counts)
    assert samples[sites[0]].origin.notes == (
        f"Filled {29 * len(sites)} empty cells with the name above.",
    )


def test_a_site_that_is_merely_missing_is_not_filled_in(write):
    samples = read_samples(write("site,species,count\na,oak,1\na,elm,2\n,ash,4\nb,oak,8\n"))
    assert sizes(samples) == [3, 8]
    assert samples["a"].origin.notes == ("Skipped 1 row with an empty cell.",)


@pytest.mark.parametrize(
    "text",
    [
        "species,chromosomes\nman,46\ndog,78\ncat,38\nfly,8\n",
        "species,jalat\n" + "".join(f"a{n},{legs}\n" for n, legs in enumerate([0, 2, 4, 6, 8] * 2)),
        "species,chromosomes\nman,46\nant,2\ncat,38\nworm,2\n",
        "species,TSN,a,b\noak,19276,14,0\nelm,19049,9,1\nash,32931,0,0\nyew,194884,2,3\n",
        "species,mass (g)\nwren,9\nbee,1\nswan,9000\n",
        "species,siipi,paino\n" + "".join(f"a{n},{50 + n * n},{9 + 7 * n}\n" for n in range(7)),
        "word,tf,df\n" + "".join(f"a{n},{90 // n},{12 // n}\n" for n in range(1, 12)),
        "site,korkeus,sade,ikä\n"
        + "".join(f"p{n},{300 + n * 97 % 200},{800 - n},{n + 9}\n" for n in range(5)),
        "site,date,count\na,May,4\na,June,1\nb,May,2\n",
        "site,count\na,4\nb,1\nc,2\n",
        "tunnus,eläin,n\nr1,kettu,4\nr2,kettu,1\nr3,susi,2\nr4,susi,1\n",
        "Site,A,B\nQuercus robur,4,0\nFagus sylvatica,1,2\nPinus nigra,0,7\n",
        "plot,a,b,c,d,e\n" + "".join(f"p{n},{n % 3 * 5 + 5},40,{n * 15},10,5\n" for n in range(6)),
    ],
)
def test_numbers_that_may_be_no_counts_are_asked_about(text, write):
    assert question(write(text)).readings


@pytest.mark.parametrize("sites", [["suo", "lehto", "kallio"], [1, 2, 3]])
def test_a_long_table_in_any_language_is_offered_by_sample(sites, write):
    counts = survey(np.random.default_rng(2), NAMES["words"], 3).set_axis(sites)
    long = counts.stack().rename_axis(["paikka", "puu"]).rename("kpl")
    readings = question(write(long[long > 0].to_csv())).readings
    assert readings[0] == {"column": "puu", "weight": "kpl", "by": "paikka"}


@pytest.mark.parametrize(
    "text",
    [
        "site,oak,elm,ash\nA,10,5,0\nB,12,0,3\nC,8,2,1\nD,15,1,0\n",
        "species,north,south\noak,12,30\nelm,8,5\nash,20,7\n",
        "species,plot 1\noak,12\nelm,7\nash,4\n",
    ],
)
def test_small_tables_with_few_rare_kinds_are_read_at_once(text, write):
    total = pd.read_csv(write(text), index_col=0).sum().sum()
    assert sum(sizes(read_samples(write(text)))) == total


def test_a_list_of_the_commonest_words_needs_no_order(write):
    counts = {word: 10**6 // (rank * 7 % 12 + 1) for rank, word in enumerate(NAMES["words"])}
    text = "".join(f"{word}\t{count}\n" for word, count in counts.items())
    assert [*read_samples(write(text)).values()] == [counts]


def test_traits_that_are_spread_evenly_are_asked_about(write):
    traits = np.random.default_rng(0).integers(0, 40, (18, 3))
    index = pd.Index(NAMES["binomials"], name="species")
    assert question(write(pd.DataFrame(traits, index, ["jalat", "munat", "ikä"]).to_csv())).readings


def test_a_name_that_breaks_a_series_of_samples_is_not_counted(write):
    counts = survey(np.random.default_rng(5), NAMES["binomials"])
    table = counts.T.rename_axis("species").assign(RL=[0, 0, 3, 0, 1, 2] * 3)
    assert sizes(likeliest(write(table.to_csv()))) == counts.sum(axis=1).tolist()


@pytest.mark.parametrize("whole", [100, 1000])
def test_rounded_shares_are_asked_about_but_a_rarefied_table_is_not(whole, write):
    rng = np.random.default_rng(6)
    counts = survey(rng, NAMES["binomials"])
    shares = counts.div(counts.sum(axis=1), axis=0)
    assert question(write((shares * whole).round().to_csv())).readings[0] == {"as_": "incidence"}
    counts[:] = rng.multinomial(whole, shares)
    assert sizes(read_samples(write(counts.to_csv()))) == [whole] * 12


def test_a_matrix_is_offered_only_as_a_matrix(write):
    counts = survey(np.random.default_rng(3), NAMES["codes"]).rename_axis("paikka")
    assert question(write(counts.to_csv())).readings == [
        {"samples": "rows"},
        {"samples": "columns"},
    ]


@pytest.mark.parametrize("mark", [0.5, "+"])
def test_cover_is_offered_as_incidence(mark, write):
    is_found = survey(np.random.default_rng(4), NAMES["codes"]) > 1
    (found,) = likeliest(write(is_found.map({True: mark, False: 0}.get).to_csv())).values()
    assert (found.units, found.n) == (12, is_found.sum().sum())


@pytest.mark.parametrize(
    ("corner", "ranges"),
    [
        ("species", {"valenssi": (1, 10), "vireys": (1, 10), "hallinta": (1, 10)}),
        ("subject", {f"q{number}": (1, 6) for number in range(1, 5)}),
        ("sample", {"input": (9000, 30_000), "merged": (5000, 9000), "kept": (2000, 5000)}),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_a_table_of_measurements_alone_is_no_survey(corner, ranges, seed, write):
    rng = np.random.default_rng(seed)
    columns = {name: rng.integers(*ends, 12) for name, ends in ranges.items()}
    question(write(pd.DataFrame(columns, pd.Index(NAMES["words"], name=corner)).to_csv()))


@pytest.mark.parametrize("name", ["mean", "Change", "height"])
def test_a_statistic_beside_the_samples_is_not_counted(name, write):
    path = write(f"species,north,south,{name}\noak,5,1,3\nelm,0,2,1\nash,1,1,1\n")
    assert sizes(likeliest(path)) == [6, 4]


@pytest.mark.parametrize("seed", range(5))
def test_the_class_of_each_kind_is_no_sample(seed, write):
    rng = np.random.default_rng(seed)
    counts = survey(rng, NAMES["binomials"], 4).set_axis(["suo", "korpi", "lehto", "niitty"]).T
    table = counts.rename_axis("species").assign(kilta=rng.integers(1, 5, len(counts)))
    assert sizes(likeliest(write(table.to_csv()))) == counts.sum().tolist()


def test_the_number_of_plots_that_have_a_kind_names_no_sample(write):
    path = write("species,individuals,plots\noak,12,3\nelm,4,3\nash,1,1\nyew,1,1\n")
    found = [sizes(read_samples(path, **reading)) for reading in question(path).readings]
    assert [18] in found


@pytest.mark.parametrize("period", [1, 3, 5])
@pytest.mark.parametrize("width", [1, 3, 12])
def test_numbers_that_repeat_are_no_sums_or_design(period, width, write):
    rows = [[1 + (period == 1) + (row + c) % period for c in range(width)] for row in range(3000)]
    table = pd.DataFrame(rows).add_prefix("plot").add_prefix("kind", axis=0).rename_axis("species")
    assert sizes(read_samples(write(table.to_csv()))) == table.sum().tolist()


@pytest.mark.parametrize("seed", range(5))
def test_flat_samples_are_read_once_they_are_said_to_be_samples(seed, write):
    counts = np.random.default_rng(seed).poisson(20, (18, 3))
    table = pd.DataFrame(counts, NAMES["binomials"], ["suo", "korpi", "lehto"])
    assert sizes(read_samples(write(table.to_csv()), samples="columns")) == table.sum().tolist()


def test_dominant_kinds_here_and_there_stay_in_the_likeliest_reading(write):
    rng = np.random.default_rng(0)
    counts = survey(rng, [f"{genus}ceae" for genus in GENERA] + GENERA)
    counts.iloc[:, [0, 5, 9, 13]] = rng.poisson(120, (12, 4))
    table = counts.copy()
    table.insert(0, "core_depth", np.arange(12) * 3 + 2)
    assert sizes(likeliest(write(table.rename_axis("").to_csv()))) == counts.sum(axis=1).tolist()


def test_the_question_names_the_columns_that_its_first_reading_leaves_out(write):
    table = survey(np.random.default_rng(0), NAMES["codes"]).rename_axis("")
    table.insert(0, "korkeus", np.arange(12) * 50 + 400)
    assert "may not be counts: korkeus." in str(question(write(table.to_csv())))


@pytest.mark.parametrize(
    "samples", [[f"地点{letter}" for letter in "ABCD"], ["h1", "h2", "h3", "f1", "f2", "f3", "f4"]]
)
def test_samples_of_a_series_are_alike_whatever_they_hold(samples, write):
    table = survey(np.random.default_rng(0), NAMES["binomials"], len(samples)).set_axis(samples).T
    table.iloc[:, 0] += 50
    assert sizes(read_samples(write(table.rename_axis("species").to_csv()))) == [*table.sum()]


def test_round_counts_are_no_sums_by_their_zeros(write):
    counts = [700, 400, 300, 300, 100, 100, 100, 2000, 900, 100, 1300, 100]
    rows = "".join(f"{name},{n}\n" for name, n in zip(NAMES["binomials"], counts, strict=False))
    assert sizes(read_samples(write("species,count\n" + rows))) == [sum(counts)]


def test_a_ranked_list_of_words_needs_no_header_or_tabs(write):
    rows = "".join(f"{word} {90 // rank}\n" for rank, word in enumerate(NAMES["words"], 1))
    assert sizes(read_samples(write(rows))) == [sum(90 // rank for rank in range(1, 13))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # Cover beside a flag that is no weight.
        (
            "site,taxon,x,flag\n"
            + "".join(
                f"{site},{name},{(place % 3) / 4},1\n"
                for site in "AB"
                for place, name in enumerate(NAMES["binomials"])
            ),
            [24],
        ),
        # X is present but not counted, so only presence can be read.
        ("site,species,count,minutes\nA,oak,3,5\nA,elm,X,5\nB,oak,2,9\nB,ash,1,9\n", [4]),
        ("année;prénom;nombre;rang\n2012;Léa;50;1\n2012;Zoé;7;9\n2012;Eva;9;4\n", [66]),
    ],
)
def test_the_right_weight_is_offered(text, expected, write):
    path = write(text)
    assert expected in [sizes(read_samples(path, **way)) for way in question(path).readings]


def test_contigs_count_each_cell_once(write):
    rows = ["A-1,A-1_1,900,c1", "A-1,A-1_2,700,c1", "C-1,C-1_1,50,c1", "G-1,G-1_1,80,c2"]
    text = "\n".join(["barcode,contig_id,reads,raw_clonotype_id", *rows, "T-1,T-1_1,9,None"])
    assert [*read_samples(write(text)).values()] == [{"c1": 2, "c2": 1}]


def test_a_summary_of_taxa_is_offered_at_its_lowest_level(write):
    rows = ["0 0 Root 1 9 5 4", "1 0.1 Bacteria 2 9 5 4", "2 0.1.1 a 0 6 5 1", "2 0.1.2 b 0 3 0 3"]
    text = "\n".join(["taxlevel rankID taxon daughterlevels total s1 s2", *rows])
    found = likeliest(write(text.replace(" ", "\t")))
    assert [(sample.n, sample.distinct) for sample in found.values()] == [(5, 1), (4, 2)]
