"""Each format is read or named, and none that is damaged or too large gets far."""

import gzip
import io
import json
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xopen import xopen

from tests.readers.test_columns import FORMS
from unseen import InputError, count_file, read_samples
from unseen.readers.formats.delimited import TextBlock
from unseen.readers.formats.dialects import Dialect

TWO = {"north": {"oak": 5, "elm": 2}, "south": {"elm": 3}}


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def biom_hdf5():
    with pytest.importorskip("h5py").File(file := io.BytesIO(), "w") as table:
        table["observation/ids"], table["sample/ids"] = ["oak", "elm"], ["north", "south"]
        for part, values in {
            "data": [5.0, 2, 3],
            "indices": [0, 1, 1],
            "indptr": [0, 2, 3],
        }.items():
            table[f"sample/matrix/{part}"] = values
    return file.getvalue()


def test_biom_2_alone_and_in_an_artifact(write):
    artifact = zipped({"1f/VERSION": "", "1f/data/feature-table.biom": biom_hdf5()})
    assert read_samples(write(biom_hdf5())) == read_samples(write(artifact)) == TWO
    with pytest.raises(InputError, match="damaged"):
        read_samples(write(biom_hdf5()[:900]))
    with pytest.raises(InputError, match="no FeatureTable"):
        read_samples(write(zipped({"1f/VERSION": "", "1f/data/tree.nwk": "();"})))


def test_a_table_of_the_biom_package():
    table = pytest.importorskip("biom").Table(
        np.array([[5, 0], [2, 3]]), ["oak", "elm"], ["north", "south"]
    )
    assert read_samples(table) == TWO


def test_a_darwin_core_archive(write):
    archive = zipped({"meta.xml": "<archive/>", "occurrence.txt": "id\tspecies\n1\toak\n2\toak\n"})
    assert count_file(write(archive), column="species") == {"oak": 2}


@pytest.mark.parametrize("text", [">a\nACGT\n>b\nACGT\n", "@a\nACGT\n+\nFFFF\n"])
def test_reads_are_named_as_such(text, write):
    with pytest.raises(InputError, match="--kmer"):
        read_samples(write(text))


def test_sparse_biom_stays_sparse(write):
    ids = [{"id": f"n{number}"} for number in range(10_000)]
    entries = [[number, number, 2] for number in range(10_000)]
    path = write(
        json.dumps({"matrix_type": "sparse", "rows": ids, "columns": ids, "data": entries})
    )
    tracemalloc.start()
    samples = read_samples(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (len(samples), samples["n7"]) == (10_000, {"n7": 2})
    assert peak < 50e6  # one byte a cell would be 100 MB


def test_a_stray_cell_far_out_in_a_sheet_is_refused_unread(write):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active["A1"], book.active["XFD5000"] = "species", 1
    book.save(file := io.BytesIO())
    with pytest.raises(InputError, match="row 5,000 and column 16,384"):
        read_samples(write(file.getvalue()))


def test_a_chart_sheet_is_passed_over(write):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for row in [["species", "north", "south"], ["oak", 5, 0], ["elm", 2, 3]]:
        book.active.append(row)
    book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
    book.save(file := io.BytesIO())
    assert read_samples(write(file.getvalue())) == TWO


def test_json_lines_with_ever_new_keys(write):
    path = write("".join(f'{{"kind": "a", "key{n}": 1}}\n' for n in range(20_000)) + '{"late": 1}')
    assert count_file(path, column="kind") == {"a": 20_000}
    assert count_file(path, column="late") == {"1": 1}
    with pytest.raises(InputError, match=r"20,002 different keys.*--column"):
        read_samples(path)


def test_infinity_is_no_count(write):
    with pytest.raises(InputError, match="Infinity is not a number"):
        read_samples(write('[{"word": "a", "count": 2}, {"word": "b", "count": Infinity}]'))


def test_zstd_may_start_with_a_skippable_frame(write, tmp_path):
    with xopen(tmp_path / "a.zst", "w") as file:
        file.write("oak,5\nelm,2\n")
    data = b"\x50\x2a\x4d\x18\x04\0\0\0size" + (tmp_path / "a.zst").read_bytes()
    assert [*read_samples(write(data)).values()] == [TWO["north"]]


def test_bgzf_that_is_cut_between_blocks_is_refused(write, tmp_path):
    pytest.importorskip("pysam").tabix_compress(
        str(write("oak,5\nelm,2\n")), str(tmp_path / "a.gz")
    )
    assert [*read_samples(tmp_path / "a.gz").values()] == [TWO["north"]]
    with pytest.raises(InputError, match="cut short"):
        read_samples(write((tmp_path / "a.gz").read_bytes()[:-28]))


def test_a_damaged_parquet_footer_is_named(write):
    for place in range(9, 600, 37):
        data = bytearray(FORMS["parquet"])
        data[-place - 8 : -place] = b"\xff" * 8
        try:
            count = count_file(write(bytes(data)), column="species").n
        except InputError:
            continue
        assert count == 400


def test_closed_standard_input_is_named(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(InputError, match="closed"):
        read_samples("-")


@pytest.mark.parametrize(
    ("start", "piece", "message"),
    [(b"", b"a,", "line of more than 64 MiB"), (b"gene,a,b\n", b"g,1,2\n", "is a matrix")],
)
def test_what_would_not_fit_is_refused_early(start, piece, message, write):
    path = write(gzip.compress(start) + gzip.compress(piece * 2**20, 1) * 300)
    with pytest.raises(InputError, match=message):
        read_samples(path, samples="columns", counts="a:b", memory_limit="100MB")


def test_a_small_table_loads_nothing_heavy(write):
    paths = [write(FORMS["csv"]), write("species,a,b\noak,1,2\nelm,3,0\n", "matrix")]
    script = (
        "import sys, unseen; [unseen.read_samples(path) for path in sys.argv[1:]];"
        "print({'numba', 'pandas', 'duckdb', 'scipy'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", script, *paths]) == b"set()\n"


PIECES = st.lists(
    st.sampled_from(["a", "é", ",", "\t", '"', '""', "\\", "\n", "\r\n", " "]), max_size=4
)
FIELDS = st.builds(
    lambda pieces, quote: quote + "".join(pieces) + quote, PIECES, st.sampled_from(["", '"'])
)


@settings(max_examples=500)
@given(st.lists(st.tuples(FIELDS, FIELDS), min_size=1, max_size=3), st.sampled_from(",\t "))
def test_arrow_and_the_csv_module_agree_on_regular_text(rows, separator):
    dialect = Dialect(separator)
    text, _ = dialect.regular(
        "".join(f"{a}{separator}{b}\n" for a, b in rows).encode(), is_last=True
    )
    block = TextBlock(text, 1, dialect)
    if (columns := block.columns([0, 1], 2)) is not None:
        found = pa.table(columns, ["a", "b"]).to_pylist()
        assert [[*row.values()] for row in found] == [cells for _, cells in block.rows() if cells]
