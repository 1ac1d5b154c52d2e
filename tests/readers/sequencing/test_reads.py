import gzip
import json
from collections import Counter

import pytest

import unseen
from tests.counting import naive
from tests.readers.sequencing.made_up import DATA, KMER_LENGTHS
from unseen import AmbiguousInputError, InputError
from unseen.readers.sequencing import recognise
from unseen.readers.sequencing.fastx import Reads

PEERS = json.loads((DATA / "peers.json").read_text())
FASTQ = "@a\nACGTAC\n+\n@+FFFF\n@b first\nacgnTT\n+b\n+FFFFF\n@c\nACGTAC\n+\nFFFFFF\n"


@pytest.fixture
def save(tmp_path):
    def write(content, name="reads"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize("k", KMER_LENGTHS)
@pytest.mark.parametrize("name", ["reads.fq.gz", "reads.fa.gz"])
def test_the_histogram_is_that_of_kmc_and_jellyfish(name, k):
    profile = unseen.profile_file(DATA / name, kmer=k)
    rows = {str(times): kinds for times, kinds in profile.items()}
    assert rows == PEERS[name][str(k)]["kmc"] == PEERS[name][str(k)]["jellyfish"]
    assert profile.recording.reads == 150


@pytest.mark.parametrize(
    "text",
    [
        FASTQ,
        FASTQ.replace("\n", "\r\n"),
        FASTQ.replace("\n", "\r"),
        FASTQ.replace("\n", "  \n"),
        FASTQ.replace("\n@b", "\n \t \n@b"),
        "\ufeff\n" + FASTQ.replace("\n@b", "\n\n@b").rstrip(),
        FASTQ.replace("ACGTAC\n+\n@+FFFF", "ACG\nTAC\n+\n@+F\n@FF"),
        ">a\nACG\nTAC\n\n>b > c\nacg nUu \n; a comment\n>c\nACGTAC",
    ],
)
def test_reads_are_the_same_however_they_are_saved_and_cut(save, text):
    data = text.encode()
    assert unseen.count_file(save(data), as_="reads") == {"ACGTAC": 2, "ACGNTT": 1}
    for size in range(3, 12):
        blocks = [data[at : at + size] for at in range(0, len(data), size)]
        reads = Reads(blocks, "reads", is_fastq=recognise(data) == "fastq")
        assert b"".join(reads) == b"\nACGTAC\nACGNTT\nACGTAC"


def test_several_files_are_one_sample_and_no_kmer_spans_two(save):
    files = [save(">x\nACGTTG", "x"), save("", "empty"), save(gzip.compress(FASTQ.encode()), "y")]
    counts = unseen.count_file(files, kmer=4)
    assert counts == Counter(naive.kmers("ACGTTG ACGTAC ACGNTT ACGTAC", 4))
    assert counts.recording.reads == 4


def test_a_read_that_was_trimmed_away_is_skipped_with_a_note(save):
    counts = unseen.count_file(save("@z\n\n+\n\n" + FASTQ + "@y\n\n+\n\n"), as_="reads")
    assert (counts.n, counts.origin.notes) == (3, ("Reads without bases, which were skipped: 2.",))


def test_without_an_option_the_question_offers_kmers_or_whole_reads():
    with pytest.raises(AmbiguousInputError, match="--kmer") as question:
        unseen.read_samples(DATA / "reads.fq.gz")
    answers = [unseen.read_samples(DATA / "reads.fq.gz", **o) for o in question.value.readings]
    items = [sample.origin.items for answer in answers for sample in answer.values()]
    assert items == ["21-mers", "31-mers", "reads"]


def test_a_piped_profile_keeps_its_reads_and_has_a_form_for_genomescope(run, save):
    piped = run("profile", "--kmer", 21, stdin=(DATA / "reads.fq.gz").read_bytes())
    (profile,) = unseen.read_samples(save(piped.stdout)).values()
    assert profile.recording.reads == 150
    lines = run("profile", DATA / "reads.fq.gz", "--kmer", 21, "--histo").stdout.splitlines()
    assert lines == [f"{times} {kinds}" for times, kinds in profile.items()]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (FASTQ[:-3], r"record 3 \('@c'\): the file ends inside"),
        (FASTQ[:-12], r"record 3 \('@c'\): the file ends inside"),
        (FASTQ.replace("+FFFFF\n", ""), r"record 2 \('@b'\).*out of step"),
        (FASTQ.replace("+FFFFF\n", "+FFFFFF\n"), r"record 2 .*out of step"),
        (FASTQ.replace("@c\n", ""), r"record 2 .*out of step"),
        (FASTQ.replace("+b\n+FFFFF\n", ""), r"record 2 .*out of step"),
        (FASTQ.replace("+b\n+", "F"), r"record 2 .*out of step"),
        (">dna\nACGT\n>sp|P1 kinase\nMKVLAAGIVALLLAAGCSS\n", r"record 2 \('>sp\|P1'\).*proteins"),
        (gzip.compress(FASTQ.encode() * 100_000)[:-500], r"cut short.*after record [1-9]"),
        ("\n", "is empty"),
        (">short\nACG\n", "no read with 4 bases"),
        ("ACGTACGT\n", "not FASTA or FASTQ"),
        ((DATA / "single.bam").read_bytes(), "samtools fastq"),
    ],
    ids=range(13),
)
def test_bad_reads_get_an_error_that_names_the_record(save, content, message):
    with pytest.raises(InputError, match=message):
        unseen.profile_file(save(content), kmer=4)


@pytest.mark.parametrize(
    "start", [b">5 cm,3\n>10 cm,4\n", b"@ann\n@bob\n+1\n", b"> quoted\nand an answer, here\n", b""]
)
def test_tables_and_prose_are_not_taken_for_sequences(start):
    assert recognise(start) is None
