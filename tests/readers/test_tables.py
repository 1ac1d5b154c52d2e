"""Small tables as users save them: the clean file's result, or a message that names the cause."""

import io
import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from unseen.core import Counts, Incidence, InputError, Profile
from unseen.readers import read_samples

ONE = {"oak": 1234, "elm": 2, "ash": 1}
TWO = {"north": ONE, "south": {"oak": 3, "ash": 5}}
MATRIX = "species,north,south\noak,1234,3\nelm,2,0\nash,1,5\n"
LIST = "oak,1234\nelm,2\nash,1\n"


@pytest.fixture
def read(write):
    def samples(content, **options):
        found = read_samples(write(content), **options)
        return next(iter(found.values())) if len(found) == 1 else found

    return samples


@pytest.mark.parametrize(
    "text",
    [
        MATRIX,
        MATRIX.replace("\n", "\r"),
        MATRIX.replace(",", " ; "),
        MATRIX.replace(",", "|"),
        MATRIX.replace(",", "    "),
        MATRIX.replace(",", "\t").encode("utf-16"),
        MATRIX.replace("\n", ",\n") + ",,,\n",
        MATRIX.replace(",0", ",").replace("1234", '"1,234"'),
        MATRIX.replace(",0", ",NA").replace("1234", "1.234e3").replace(",5", ",5.0"),
        MATRIX.replace(",", ";").replace("1234", "1.234").replace(";5", ";5,0"),
        MATRIX.replace("1234", "1\xa0234").encode("cp1252"),
        "sep=,\nTrees, by plot\n\nYear,2024\nObserver,A. B.\n\n" + MATRIX,
        "# made by a script, version 2, today\n" + MATRIX + "\nSource: our survey\n",
        ",Spring,\n" + MATRIX + "TOTAL,1237,8\n",
        MATRIX + ",1237,8\n",
        json.dumps(TWO, indent=1),
        MATRIX + "Total,1237,8\nNumber of species,3,2\n",
        "Meadow 2024\n" + MATRIX.replace(",", " "),
        "|species|north|south|\n|---|--:|--:|\n|oak|1234|3|\n|elm|2|0|\n|ash|1|5|\n",
        "Geneid,Chr,Start,End,Strand,Length,north,south\noak,1,1,9,+,9,1234,3\n"
        "elm,1,20,29,-,10,2,0\nash,2,1,5,+,5,1,5\n",
        MATRIX.replace("south\n", "south\nSum,1237,8\n"),
        "species,north,south,Total\noak,1234,3,1237\nelm,2,,2\nash,1,5,6\nTotal,1237,8,1245\n",
        "species,north,south\noak,1234,3\nelm,2,0\nSubtotal,1236,3\nash,1,5\nSubtotal,1,5\nTotal,1237,8\n",
        "no,family,species,north,south,notes\n1,x,oak,1234,3,\n2,x,elm,2,0,rare\n3,y,ash,1,5,\n",
        ",species,north,south\n0,oak,1234,3\n1,elm,2,0\n2,ash,1,5\n",
        "Site ID,year,oak,elm,ash,Total\nnorth,2024,1234,2,1,1237\nsouth,2024,3,0,5,8\n",
        "site,species,count\nnorth,oak,1234\nnorth,elm,2\nNORTH,Ash,0\nnorth,ash,1\nsouth,oak,3\nsouth,ash,5\n".replace(
            "Ash", "Elm"
        ),
        "Representative_Sequence\ttotal\tnorth\tsouth\noak\t1237\t1234\t3\nelm\t2\t2\t0\nash\t6\t1\t5\n",
        "#OTU ID\tnorth\tsouth\ttaxonomy\noak\t1234.0\t3.0\t\nelm\t2.0\t0.0\t\nash\t1.0\t5.0\t\n",
        "label\tGroup\tnumOtus\toak\telm\tash\n1\tnorth\t3\t1234\t2\t1\n1\tsouth\t3\t3\t0\t5\n",
        json.dumps(
            {
                "matrix_type": "sparse",
                "rows": [{"id": kind} for kind in ONE],
                "columns": [{"id": site} for site in TWO],
                "data": [[0, 0, 1234.0], [1, 0, 2], [2, 0, 1], [0, 1, 3], [2, 1, 5]],
            }
        ),
        json.dumps(
            [{"species": k, "north": n, "south": TWO["south"].get(k)} for k, n in ONE.items()],
            indent=1,
        ),
    ],
)
def test_a_matrix_as_people_save_it(text, read):
    assert read(text) == TWO


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (LIST, {}),
        ("Tree,Seen\n" + LIST + "Total,1237\n", {}),
        ("Trees\n" + LIST, {}),
        ("species,count,seen by\n" + LIST.replace("\n", ",\n"), {}),
        ("species,north,notes\n" + LIST.replace("\n", ",NA\n"), {}),
        ("1234,oak\n2,elm\n1,ash\n", {}),
        ("rank,word,count,percent\n1,oak,1234,99.8\n2,elm,2,0.2\n3,ash,1,0.1\n", {}),
        ("species,count\noak,1000\nelm,2\nash,1\noak,234\n,9\n", {}),
        ('"","Var1","Freq"\n"1","oak",1234\n"2","elm",2\n"3","ash",1\n', {}),
        ("k\tf\ttype\n1\t1234\toak\n2\t2\telm\n3\t1\tash\n", {}),
        (
            "sequence_id\tclone_id\tduplicate_count\n"
            + "a\toak\t617\n" * 2
            + "b\telm\t2\nc\tash\t1",
            {},
        ),
        ("   1234 oak\n      2 elm\n      1 ash\n", {}),
        ("1234 oak\n2 elm\n1 ash\n", {"as_": "counts"}),
        ("oak,elm,ash\n1234,2,1\n", {"samples": "rows"}),
        (json.dumps(ONE), {"samples": "rows"}),
        (json.dumps(ONE), {}),
        (LIST + "__no_feature,900\n__ambiguous,5\n", {}),
        (LIST, {"column": "1", "weight": "2"}),
        ("word,2019\n" + LIST, {"header": True}),
    ],
)
def test_a_list_as_people_save_it(text, options, read):
    assert read(text, **options) == ONE


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("word,count\nsum,9\nthe,5\ntotal,3\n", {}, {"sum": 9, "the": 5, "total": 3}),
        ("word,5\ncount,3\n", {}, {"word": 5, "count": 3}),
        ('word\tn\n"\t5\nof\t3\n12"\t2\n', {}, {'"': 5, "of": 3, '12"': 2}),
        ('"x"\n"5\\" nail" 2\n"pin" 1\n', {"as_": "counts"}, {'5" nail': 2, "pin": 1}),
        (
            "New York 5\nRome 3\nSan Luis Obispo 1\n",
            {"as_": "counts"},
            {"New York": 5, "Rome": 3, "San Luis Obispo": 1},
        ),
        (
            "5 GET /a 200\n3 GET /b c 404\n".replace(" 200", " x"),
            {"as_": "counts"},
            {"GET /a x": 5, "GET /b c 404": 3},
        ),
        ("      2 a, b\n      1  c\n      3 \n", {}, {"a, b": 2, " c": 1, "": 3}),
        ("id,count\n007,2\n7,1\n1.10,3\n1.1,1\n", {}, {"007": 2, "7": 1, "1.10": 3, "1.1": 1}),
        ("      2 17\n      2 4\n", {"as_": "counts"}, {"17": 2, "4": 2}),
        ("      2 404\n      2 200\n      1 a\n", {}, {"404": 2, "200": 2, "a": 1}),
        ("17 2\n4 9\n", {"as_": "counts"}, {"17": 2, "4": 9}),
        ("a,5.000\nb,2.000\n", {}, {"a": 5, "b": 2}),
        (f"a,{2**62 + 1}\nb,1e+05\n", {}, {"a": 2**62 + 1, "b": 100_000}),
        ("species,count\nOak,2\noak,1\n", {"keep_case": True}, {"Oak": 2, "oak": 1}),
        ("word,count\nThe,2\nthe,1\n", {}, {"The": 2, "the": 1}),
    ],
)
def test_awkward_labels_and_numbers_are_kept(text, options, expected, read):
    assert read(text, **options) == expected


@pytest.mark.parametrize(
    "text", ["5\n2\n0\n2\n", "5 2 0 2", "5,2,0,2\n", "x\n5\n2\n2\n", "Counts\n\n5\n2\n2"]
)
def test_bare_counts(text, read):
    assert read(text, as_="counts").profile == {2: 2, 5: 1}


@pytest.mark.parametrize(
    "text", ["species,2019,2020\noak,4,1\n", ",2019,2020\noak,4,1\n", '"2019" "2020"\n"oak" 4 1\n']
)
def test_samples_may_be_named_by_numbers(text, read):
    assert read(text, samples="columns") == {"2019": {"oak": 4}, "2020": {"oak": 1}}


@pytest.mark.parametrize("names", [("day", "night"), ("patient", "control"), ("short", "long")])
def test_samples_may_be_named_like_details(names, read):
    text = MATRIX.replace("north,south", ",".join(names))
    assert (
        read(text) == read(text, samples="columns") == dict(zip(names, TWO.values(), strict=True))
    )


@pytest.mark.parametrize(
    "order", ["site,species,count", "species,count,site", "count,site,species"]
)
def test_sites_and_species_may_be_numbers(order, read):
    rows = [{"site": 1, "species": 7, "count": 4}, {"site": 2, "species": 8, "count": 1}]
    lines = [",".join(str(row[name]) for name in order.split(",")) for row in rows]
    assert read("\n".join([order, *lines])) == {"1": {"7": 4}, "2": {"8": 1}}


def test_a_numeric_first_line_is_data(read):
    assert read("9,4\n2,1\n", samples="rows") == {"1": {"1": 9, "2": 4}, "2": {"1": 2, "2": 1}}
    assert read("a,9,4\nb,2,1\n", samples="rows")["a"].n == 13


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("1\t7\n2\t3\n5\t1\n", {"as_": "profile"}),
        ("# k-mer spectrum of reads\n0 99\n1 7\n2 3\n3 0\n5 1\n", {"as_": "profile"}),
        ("    1    7\n    2    3\n    5    1\n", {"as_": "profile"}),
        ("      7 1\n      3 2\n      1 5\n", {"as_": "profile"}),
        ("how often,how many\n1,7\n2,3\n5,1\nTotal,11\n", {"as_": "profile"}),
        ("j,f,remarks\n1,7,many\n2,3,few\n5,1,one\n", {"as_": "profile"}),
        ("f,j\n7,1\n3,2\n1,5\n", {"as_": "profile", "column": "j"}),
        ("KINDS,TIMES\n1,5\n7,1\n3,2\n", {}),
        (
            "times | kinds\n------+------\n 1 | 7\n 2 | 3\n 5 | 1\n(3 rows)\n",
            {},
        ),
        ('{"1": 7, "2": 3, "5": 1}', {"as_": "profile"}),
        ("m\tVm\n1\t7\n2\t3\n5\t1\n", {}),
        ("abundance,count,cumulative,cumulative_fraction\n1,7,7,.6\n2,3,10,.9\n5,1,11,1\n", {}),
    ],
)
def test_profiles(text, options, read):
    assert read(text, **options) == Profile({1: 7, 2: 3, 5: 1})


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("species,a,b,c\noak,1,1,1\nelm,0,4,0\n", {}),
        ("species,a,b,c\noak,x,x,x\nelm,,x,\n", {}),
        ("plot,oak,elm\na,TRUE,FALSE\nb,TRUE,TRUE\nc,TRUE,FALSE\n", {}),
        ("plot,species\na,oak\nb,oak\nb,elm\nb,elm\nc,oak\n", {"column": "species", "by": "plot"}),
        ("species,a,b,c\noak,1,x,1\nelm,0,x,0\n", {}),
        ("species,plots\noak,3\nelm,1\n", {"units": 3}),
        ("T,3\noak,3\nelm,1\n", {"units": "first"}),
    ],
)
def test_incidence(text, options, read):
    assert read(text, as_="incidence", **options) == Incidence({"oak": 3, "elm": 1}, units=3)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (MATRIX.replace("species", ""), {}, "(?s)oak,1234,3.*--samples columns"),
        ("1 7\n2 3\n", {}, "(?s)--as profile.*--as counts"),
        ("      7 1\n      3 2\n", {}, "(?s)--as profile.*--as counts"),
        ("abundance,species\n1,7\n2,3\n", {}, "--as profile"),
        ('{"1": 7, "2": 3}', {}, "--as profile"),
        ("5\n2\n", {}, "(?s)--as counts.*--as lines"),
        ("q,a,b\n1,5,0\n2,3,1\n3,1,1\n4,0,2\n", {"samples": "rows"}, "ids or counts"),
        ("Baum,2019,2020\noak,4,1\n", {"samples": "columns"}, "(?s)--header.*--no-header"),
        ("species,a,b\noak,1,0\nelm,1,1\n", {}, "--as incidence"),
        ("Ort,Baum,Zahl\na,oak,1\na,elm,2\nb,oak,3\n", {}, "--by"),
        ("user,amount\nada,5\nbo,2\nada,3\n", {}, "--column"),
        ("GET /a 200\nGET /b 404\n", {}, "--as lines"),
        ("Call me Ishmael.\nSome years ago, never mind.\n", {}, "--as words"),
        ("species,n,weight\noak,4,70\nelm,2,31\n", {}, "--weight"),
        (MATRIX.replace(",2,", ",2.5,"), {}, 'line 3, column "north": 2.5 is not a whole number'),
        (MATRIX.replace(",2,", ",12%,"), {}, "12% is not a whole number"),
        (MATRIX.replace(",2,", ",-2,"), {}, "-2 is negative"),
        (MATRIX.replace("1234", "1e999"), {}, "too large"),
        ("tree,seen\noak,about 5\nelm,2\nash,1\n", {}, "line 2.*about 5 is not a number"),
        ("a\t1.000\nb\t2.000\n", {}, "may be 1000"),
        (MATRIX.replace("elm,2,0", "elm,2"), {}, "line 3: 2 fields"),
        (MATRIX.replace("1234", "1,234"), {}, "line 2: 4 fields"),
        (MATRIX.replace("elm", '"elm'), {}, "line 3: a quote"),
        (MATRIX + "Total,1200,8\n", {}, "1200 where the rest add up to 1237"),
        (MATRIX + "\n" + MATRIX, {}, "north is not a number"),
        (MATRIX, {"column": "tree"}, 'no column "tree".*species, north, south'),
        (MATRIX, {"sheet": "a"}, "not a workbook"),
        (MATRIX, {"weight": "north"}, "need --column"),
        (MATRIX, {"samples": "across"}, "rows, columns"),
        (MATRIX, {"memory_limit": "1MB"}, "too small"),
        ("7 1\n1 2\n1 5\n", {"as_": "profile"}, "1 occurs twice"),
        (LIST, {"as_": "incidence"}, "--units N"),
        (LIST, {"as_": "incidence", "units": 5}, "oak"),
        ('{"a": 1}\n{"a": \n', {"column": "a"}, "line 2: not a JSON object"),
        ("", {}, "is empty"),
        ("species,count\n", {}, "no rows"),
        ("site,species,count\na,,1\nb,,2\n", {}, "no items"),
        (bytes(range(256)) * 9, {}, "--as bytes"),
        (b"PK\x03\x04" + bytes(99), {}, "damaged"),
    ],
)
def test_doubt_and_bad_input_name_their_cause(text, options, message, read):
    with pytest.raises(InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize("command", ["count", "profile"])
def test_our_json_is_read_back(command, write, run):
    written = run(command, write(MATRIX), "--json").stdout
    assert run("profile", stdin=written).stdout == run("profile", write(MATRIX)).stdout


def test_samples_with_one_name_stay_apart(write):
    paths = [write(MATRIX, "a.csv"), write(MATRIX.replace("south", "north"), "b.csv")]
    names = [name.rpartition("/")[2] for name in read_samples(paths)]
    assert names == ["a.csv: north", "a.csv: south", "b.csv: north", "b.csv: north (2)"]


def workbook(engine="openpyxl", **sheets):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip(engine)
    file = io.BytesIO()
    with pandas.ExcelWriter(file, engine=engine) as writer:
        for name, rows in sheets.items():
            frame = pandas.DataFrame(rows)
            frame.to_excel(
                writer, sheet_name=name, header=False, index=False, startrow=2, startcol=1
            )
    return file.getvalue()


CELLS = [["species", "north", "south"], ["oak", 1234, 3], ["elm", 2, None], ["ash", 1, 5]]


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_the_only_table_of_a_workbook_is_found(engine, read):
    assert read(workbook(engine, Notes=[["Read me"], ["Counted in May"]], Data=CELLS)) == TWO


def test_a_merged_name_stands_for_all_its_rows(read):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [
        ["site", "species", "count"],
        ["north", "oak", 4],
        [None, "elm", 1],
        ["south", "oak", 2],
    ]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(file := io.BytesIO())
    assert read(file.getvalue()) == {"north": {"oak": 4, "elm": 1}, "south": {"oak": 2}}


def test_sheets_are_never_guessed(read):
    book = workbook(May=CELLS[:2], June=CELLS)
    assert read(book, sheet="june") == read(book, sheet="2") == TWO
    with pytest.raises(InputError, match=r"(?s)May, June.*--sheet"):
        read(book)
    with pytest.raises(InputError, match=r'no sheet "July".*May, June'):
        read(book, sheet="July")


@pytest.mark.parametrize("cell", ["#DIV/0!", 1.234])
def test_a_bad_cell_of_a_workbook_is_named(cell, read):
    with pytest.raises(InputError, match=f'row 7, column "south": {cell}'):
        read(workbook(Data=[*CELLS, ["yew", 1, cell]]))


AWKWARD = st.sampled_from(
    ["", " ", "Total", "=1", "'=1", "#", "NA", "5", "label", '"', "a\rb", "\0"]
)
TEXTS = AWKWARD | st.text(max_size=5)
SAMPLES = st.dictionaries(
    TEXTS, st.dictionaries(TEXTS, st.integers(1, 4), max_size=6), min_size=2, max_size=3
)


@given(samples=SAMPLES)
@example(samples={"": {}, "Total": {" ": 1, "": 1}})
@example(samples={"a": {"b": 1, "c": 1}, "d": {"Total": 2}})
def test_what_count_writes_is_read_back(samples, tmp_path_factory):
    from unseen.readers import count_tables

    path = tmp_path_factory.mktemp("back") / "counts.csv"
    for chosen in (samples, {str(path): next(iter(samples.values())) or ONE}):
        parts = count_tables({name: Counts(c) for name, c in chosen.items()}, lambda _: None)
        text = "".join(part.to_csv(header=index == 0) for index, part in enumerate(parts))
        path.write_bytes(text.encode())
        assert read_samples(path) == chosen


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (MATRIX.replace(",3", ",0").replace(",5", ",0").replace("north", "=2024"), []),
        (LIST, []),
        ("species,a,b,c\noak,1,1,1\nelm,0,1,0\n", ["--as", "incidence"]),
    ],
)
def test_what_profile_writes_is_read_back(text, options, write, run):
    written = run("profile", write(text), *options, "--csv").stdout
    assert written.count("\n") > 2
    assert run("profile", "--csv", stdin=written).stdout == written


@given(
    st.text(',;\t \n"#.-015aTé', max_size=40),
    st.sampled_from([None, "counts", "profile", "incidence"]),
    st.sampled_from([None, "rows", "columns"]),
    st.sampled_from([None, "a", "1"]),
)
def test_any_text_gives_samples_or_an_input_error(tmp_path_factory, text, as_, samples, column):
    path = tmp_path_factory.mktemp("any") / "table"
    path.write_text(text, "utf-8")
    try:
        found = read_samples(path, as_=as_, samples=samples, column=column)
    except InputError:
        return
    assert all(sample.n >= sample.distinct for sample in found.values())
