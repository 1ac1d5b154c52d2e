"""K-mers beside KMC, and molecules beside samtools markdup, as whole processes."""

import csv
import re
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import inputs, reads
from benchmarks.race import Race, process, unseen_command
from unseen.core import available_cores


def totals(finished):
    """Return the items and the kinds of a profile in CSV."""
    rows = csv.DictReader(finished.output.decode().splitlines())
    profile = {int(row["times"]): int(row["kinds"]) for row in rows}
    return sum(times * kinds for times, kinds in profile.items()), sum(profile.values())


def peak(finished, _):
    return f"peak {finished.peak_megabytes:.0f} MB"


def kmc(path, *options):
    """KMC writes its database, and not yet the histogram."""
    with tempfile.TemporaryDirectory() as folder:
        settings = ["-k31", "-ci1", "-hp", f"-t{available_cores()}", *options]
        report = process("kmc", *settings, path, Path(folder, "counts"), folder).output.decode()
    names = "Total no. of k-mers", "No. of unique k-mers"
    return tuple(int(re.search(name + r"\s*:\s*(\d+)", report)[1]) for name in names)


def markdup(path, *options):
    with tempfile.NamedTemporaryFile("r") as report:
        settings = [f"-@{available_cores()}", "-f", report.name, "-O", "bam", *options]
        process("samtools", "markdup", *settings, path, "/dev/null")
        figures = dict(line.strip().split(": ") for line in report if ": " in line)
    pairs = int(figures["PAIRED"]) // 2
    return pairs, pairs - int(figures["DUPLICATE PAIR"]) // 2


def race(name, arguments, peers, target):
    ours = partial(unseen_command, "profile", *arguments)
    return Race(name, ours, peers, target, lambda ours, theirs: totals(ours) == theirs, peak)


def races():
    plain = inputs.made_once("reads_1m.fq", partial(reads.write_shotgun, reads=10**6))
    packed = inputs.made_once(
        "reads_1m.fq.gz", lambda to: to.write_bytes(process("gzip", "-1", "-c", plain).output)
    )
    large = inputs.made_once("reads_10m.fq", partial(reads.write_shotgun, reads=10**7))
    bam = inputs.made_once("pairs_10m.bam", partial(reads.write_alignments, reads=10**7))
    for name, path, target in [("plain", plain, 2.5), ("gzip", packed, 2)]:
        title = f"31-mers of a million reads, {name}"
        yield race(title, [path, "--kmer=31"], {"KMC": partial(kmc, path)}, target)
    limited = [large, "--kmer=31", "--memory-limit=1GB"]
    yield race(
        "31-mers of 10 million reads, within 1GB",
        limited,
        {"KMC, 2GB": partial(kmc, large, "-m2")},
        None,
    )
    # markdup must write the marked reads, which we need not; -u spares it their compression.
    for peer, options, target in [
        ("`samtools markdup`", [], 2),
        ("`samtools markdup -u`", ["-u"], None),
    ]:
        yield race(
            "Molecules of 10 million reads in BAM",
            [bam],
            {peer: partial(markdup, bam, *options)},
            target,
        )
