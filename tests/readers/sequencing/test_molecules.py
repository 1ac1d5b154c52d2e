import gzip
import hashlib
import io
import json
import random
import struct
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import unseen
from tests.readers.sequencing.made_up import DATA, HEADER, REFERENCES, alignments, record
from unseen import InputError
from unseen.readers.sequencing import alignments as decoding
from unseen.readers.sequencing import htslib, molecules

PEERS = json.loads((DATA / "peers.json").read_text())
GROUPS = "@RG\tID:a\tLB:one\tSM:x\n@RG\tID:b\tLB:two\tSM:x\n"


@pytest.fixture
def pysam():
    return pytest.importorskip("pysam")


@pytest.fixture
def bam(tmp_path, pysam):
    def write(records, header=HEADER, name="run"):
        (tmp_path / "text").write_text(header + "".join(records))
        pysam.view("-b", "-o", str(tmp_path / name), str(tmp_path / "text"), catch_stdout=False)
        return tmp_path / name

    return write


def read(name, start, *tags, flag=0, cigar="4M"):
    return record(name, flag, "chr1", start, cigar, "ACGT", tags=tags)


def one_sample(path, **options):
    (sample,) = unseen.read_samples(path, **options).values()
    return sample


@pytest.mark.parametrize("suffix", [".bam", ".sam.gz"])
@pytest.mark.parametrize("name", ["single", "paired", "mixed"])
def test_molecules_are_those_of_samtools_markdup(name, suffix):
    if suffix != ".bam":
        pytest.importorskip("pysam")
    profile = one_sample(DATA / (name + suffix)).profile
    expected = unseen.Profile({int(times): kinds for times, kinds in PEERS[name].items()})
    assert (profile.n, profile.distinct) == (300, expected.distinct)
    # Where several pairs share the end of a lone read, markdup gives it to the one of best quality.
    assert profile == expected or name == "mixed"
    assert profile.spans is None


def test_neither_order_nor_spilling_changes_the_molecules(bam, monkeypatch):
    records = list(alignments(random.Random(1), 3000, 0.8, extras=True))
    expected = one_sample(bam(records))
    random.Random(2).shuffle(records)
    monkeypatch.setattr(decoding, "_READ_BYTES", 1000)
    monkeypatch.setattr(molecules, "_WAITING_SHARE", 1e-4)
    monkeypatch.setattr(molecules, "_FRAGMENT_SHARE", 1e-4)
    shuffled = one_sample(bam(records), memory_limit="100MB")
    assert (shuffled, shuffled.origin) == (expected, expected.origin)


def test_labels_are_unclipped_ends_counted_from_one(bam):
    records = [
        read("a", 100, cigar="1H1S3M"),
        read("b", 100, flag=16, cigar="1S1M5D1M1S"),
        read("c", 1, cigar="3S1M"),
        record("d", 0x61, "chr2", 10, "4M", "ACGT", ("chr1", 50)),
        record("d", 0x91, "chr1", 50, "4M", "ACGT", ("chr2", 10)),
    ]
    assert list(one_sample(bam(records))) == [
        "chr1:98+",
        "chr1:107-",
        "chr1:-2+",
        "chr1:53- chr2:10+",
    ]


def test_a_pair_whose_mate_was_filtered_out_keeps_its_molecule():
    pysam = pytest.importorskip("pysam")
    whole = one_sample(DATA / "paired.bam")
    halves = pysam.view("-h", "-f", "64", str(DATA / "paired.bam"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(halves.encode())))
        first_reads = one_sample("-")
    assert first_reads == whole
    assert "only one read is in the file: 300" in first_reads.origin.notes[0]


def test_files_are_one_sample_whatever_the_order_of_their_references(bam):
    swapped = "@SQ\tSN:chr2\tLN:2000\n@SQ\tSN:chr1\tLN:3000\n"
    files = [bam([read("a", 5)]), bam([read("a", 5)], swapped, "other")]
    assert one_sample(files) == {"chr1:5+": 2}


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (
            ["RX:Z:AA", "RX:Z:AA", "RX:Z:CC", "RX:Z:AA"],
            {"chr1:1+ AA": 2, "chr1:1+ CC": 1, "chr1:9+ AA": 1},
        ),
        (
            ["CB:Z:x", "CB:Z:x", "CB:Z:y", "CB:Z:x"],
            {"chr1:1+ x": 2, "chr1:1+ y": 1, "chr1:9+ x": 1},
        ),
        (
            ["CB:Z:x UB:Z:AA", "CB:Z:y UB:Z:AA", "CB:Z:- UB:Z:-", "UB:Z:AA CB:Z:x"],
            {"x AA": 2, "y AA": 1},
        ),
        (
            [
                "CB:Z:x UB:Z:AA GX:Z:g",
                "CB:Z:x UB:Z:AA GX:Z:h",
                "CB:Z:x UB:Z:AA",
                "CB:Z:x UB:Z:AA GX:Z:g",
            ],
            {"x AA g": 2, "x AA h": 1},
        ),
    ],
)
def test_barcodes_tell_molecules_apart(bam, tags, expected):
    others = ["ZB:B:s,1,2,3", "NM:i:70000", "XF:f:1.5", "XA:A:c"]
    starts = [1, 1, 1, 9]
    records = [read(n, starts[n], *others, *own.split()) for n, own in enumerate(tags)]
    counts = one_sample(bam(records))
    assert counts == expected
    assert bool(counts.origin.notes) == (counts.n < 4)


@pytest.mark.parametrize(
    ("by", "sizes"),
    [
        ("RG", {"a": 2, "b": 1}),
        ("LB", {"one": 2, "two": 1}),
        ("SM", {"x": 3}),
        ("HP", {"-300": 1, "2": 2}),
    ],
)
def test_samples_are_read_groups_or_tags(bam, by, sizes):
    tags = [("RG:Z:a", "HP:i:-300"), ("RG:Z:b", "HP:i:2"), ("RG:Z:a", "HP:i:2"), ()]
    path = bam([read(n, 1, *own) for n, own in enumerate(tags)], HEADER + GROUPS)
    samples = unseen.read_samples(path, by=by)
    assert samples == {name: {"chr1:1+": size} for name, size in sizes.items()}
    assert "--by LB" in one_sample(path).origin.notes[0]


def test_a_cigar_too_long_for_its_field_is_taken_from_its_tag(bam):
    long = record("a", 16, "chr1", 1, "1M1I" * 33_000, "AC" * 33_000)
    assert one_sample(bam([long], "@SQ\tSN:chr1\tLN:99999\n")) == {"chr1:33000-": 1}


def test_a_file_without_its_duplicates_gets_a_warning(bam):
    header = HEADER + "@PG\tID:samtools\tCL:samtools markdup -r in.bam out.bam\n"
    assert "duplicates were removed" in one_sample(bam([read("a", 1)], header)).origin.notes[0]


@pytest.fixture
def cram(tmp_path, pysam):
    """A CRAM file whose reference is gone, and whose header says that `url` has it."""

    def write(url):
        reference, path = tmp_path / "reference.fa", tmp_path / "run.cram"
        reference.write_text(
            "".join(f">{n}\n{'ACGT' * (size // 4)}\n" for n, size in REFERENCES.items())
        )
        with pysam.AlignmentFile(DATA / "paired.bam") as source:
            header = source.header.to_dict()
            for line, size in zip(header["SQ"], REFERENCES.values(), strict=True):
                line |= {"UR": url, "M5": hashlib.md5(b"ACGT" * (size // 4)).hexdigest()}
            with pysam.AlignmentFile(
                path, "wc", header=header, reference_filename=str(reference)
            ) as target:
                for alignment in source:
                    target.write(alignment)
        reference.unlink()
        return path

    return write


@pytest.fixture
def reference_server(monkeypatch):
    """The address of a server on loopback that has nothing, and the paths that it was asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(404)

    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_cram_needs_no_reference_and_asks_nobody_for_one(cram, reference_server, monkeypatch):
    url, asked = reference_server
    path = cram(f"{url}/reference.fa")
    monkeypatch.setenv("REF_PATH", f"{url}/%s")
    assert one_sample(path) == one_sample(DATA / "paired.bam")
    assert not asked


def test_htslib_could_not_look_online_for_a_reference(cram, reference_server, monkeypatch):
    url, asked = reference_server
    path = cram("gone.fa")
    monkeypatch.setenv("REF_PATH", f"{url}/%s")
    monkeypatch.setattr(htslib, "_CONVERT", htslib._CONVERT.replace(str(htslib._FIELDS), "8191"))
    with pytest.raises(InputError, match="reference"):
        one_sample(path)
    assert not asked


@pytest.mark.parametrize("missing", [38, 500])
def test_a_cut_cram_file_is_refused(cram, missing):
    path = cram("gone.fa")
    path.write_bytes(path.read_bytes()[:-missing])
    with pytest.raises(InputError, match="cut short"):
        one_sample(path)


def damaged_size(data):
    place = data.index(b"fragment.") - 36
    return data[:place] + struct.pack("<i", 5) + data[place + 4 :]


PAIRED = (DATA / "paired.bam").read_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PAIRED[:-28], "cut short"),
        (PAIRED[:-500], "cut short"),
        (gzip.decompress(PAIRED)[:-10], "cut short at record 600"),
        (gzip.decompress(PAIRED)[:30], "cut short in its header"),
        (damaged_size(gzip.decompress(PAIRED)), "damaged at record 1"),
        ((HEADER + read("a", 1) + read("b", 1)[:-12]).encode(), "line 5"),
        (read("a", 1).encode(), "samtools view -h"),
        (HEADER.encode(), "no primary alignments"),
        (b"@HD\tVN:1.6\na\t4\t*\t0\t0\t*\t*\t0\t0\tACGT\tFFFF\n", "unaligned.*samtools fastq"),
    ],
    ids=range(9),
)
def test_bad_alignments_get_an_error_with_its_remedy(tmp_path, pysam, content, message):
    (tmp_path / "run").write_bytes(content)
    with pytest.raises(InputError, match=message):
        one_sample(tmp_path / "run")


def test_damage_anywhere_in_a_record_is_never_a_crash(tmp_path):
    rng, whole = random.Random(0), gzip.decompress((DATA / "mixed.bam").read_bytes())
    refused = 0
    for _ in range(60):
        data = bytearray(whole)
        for place in rng.sample(range(4, len(data)), 3):
            data[place] = rng.choice([0, 127, 128, 255])
        (tmp_path / "run").write_bytes(data)
        try:
            assert one_sample(tmp_path / "run").n == pytest.approx(300, abs=6)
        except InputError:
            refused += 1
    assert 0 < refused < 60


@pytest.mark.parametrize(("by", "message"), [("CB", "No read"), ("sample", "Give one tag")])
def test_a_sample_tag_that_cannot_be_found_is_refused(by, message):
    with pytest.raises(InputError, match=message):
        unseen.read_samples(DATA / "single.bam", by=by)


def test_only_sam_and_cram_need_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysam", None)
    assert one_sample(DATA / "single.bam").n == 300
    with pytest.raises(InputError, match=r"unseen\[alignments\]"):
        one_sample(DATA / "single.sam.gz")
