from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.counting import naive
from unseen import InputError
from unseen.counting import kmer_labels, kmers, tally_kmers, to_counts, to_profile
from unseen.counting.table import parts

PIECES = [*"ACGTN\n", "A" * 70, "T" * 40, "AC" * 30, "ACGT" * 10, "GATTACAGGCTTAACCGTAGCATGCCATGAT"]


def count_kmers(text, k, block=10**9, memory_limit=None):
    data = np.frombuffer(text.encode(), np.uint8)
    blocks = [data[at : at + block] for at in range(0, len(data), block)]
    tallied = tally_kmers(blocks, k, memory_limit)
    counts = to_counts(tallied, lambda tally: kmer_labels(tally, k), ordered=False)
    assert tallied.n == counts.n
    return counts


def random_reads(reads, genome_size):
    rng = np.random.default_rng(0)
    genome = "".join(rng.choice(list("ACGTN"), genome_size, p=[0.3, 0.2, 0.2, 0.299, 0.001]))
    return "\n".join(genome[at : at + 100] for at in rng.integers(genome_size, size=reads))


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), st.integers(1, 32))
def test_kmers_are_canonical_and_in_alphabetical_order(text, k):
    assert list(count_kmers(text, k).items()) == sorted(Counter(naive.kmers(text, k)).items())


@pytest.mark.parametrize("k", [1, 2, 5, 12, 21, 31, 32])
@pytest.mark.parametrize("block", [7, 1000])
def test_no_kmer_is_lost_or_doubled_where_blocks_and_jobs_end(monkeypatch, k, block):
    monkeypatch.setattr(kmers, "_LARGEST_JOB", 5000)
    text = random_reads(200, 3000)
    assert count_kmers(text, k, block) == Counter(naive.kmers(text, k))


def test_parts_on_disk_that_overflow_their_tables_give_the_same_counts(monkeypatch):
    monkeypatch.setattr(parts, "_GROUP_BYTES", 1 << 17)
    text = random_reads(1500, 100_000)
    assert count_kmers(text, 21, 5000, memory_limit=300_000) == Counter(naive.kmers(text, 21))


def test_the_number_of_reads_goes_with_the_sample():
    tallied = tally_kmers([np.frombuffer(b"ACGTA\nTACGT", np.uint8)], 5)._replace(reads=2)
    profile = to_profile(tallied, ordered=False)
    assert (profile, profile.recording.reads) == ({2: 1}, 2)


@pytest.mark.parametrize("k", [0, 33, 2.5])
def test_a_length_that_no_word_holds_is_refused(k):
    with pytest.raises(InputError, match="kmer"):
        tally_kmers([], k)
