"""Each command on a small input: warm, and on its first run after installing."""

import tempfile
import time
from functools import partial

import unseen
from benchmarks import inputs
from benchmarks.race import Race, unseen_command
from benchmarks.reads import write_shotgun


def first_run(arguments, finished, _seconds):
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        cold = unseen_command(*arguments, UNSEEN_CACHE_DIR=empty)
        seconds = time.perf_counter() - start
    peaks = f"{finished.peak_megabytes:.0f} MB"
    return f"{peaks}; first run {seconds:.1f} s, {cold.peak_megabytes:.0f} MB"


def races():
    start = inputs.bible().read_bytes()[:100_000]
    text = inputs.made_once("genesis.txt", lambda to: to.write_bytes(start))
    packed = inputs.made_once("genesis.uns", lambda to: to.write_bytes(unseen.compress(start)))
    model = inputs.made_once("genesis.arpa", lambda to: unseen.ngrams.train(text).save(to))
    reads = inputs.made_once("reads_1k.fq", partial(write_shotgun, reads=1000, batch=1000))
    words = (text, "--as", "words")
    with tempfile.TemporaryDirectory() as folder:
        for name, *arguments in [
            ("--help",),
            ("estimate", *words),
            ("count", *words),
            ("profile", *words),
            ("curve", *words),
            ("smooth", *words),
            ("backtest", *words),
            ("report", *words, "-o", f"{folder}/report.html"),
            ("compare", "--example", "spiders"),
            ("overlap", text, inputs.bible(), "--as", "words"),
            ("diversity", "--example", "spiders"),
            ("profile --kmer=21", reads),
            ("lm train", text),
            ("lm score", model, text),
            ("lm sample", model),
            ("watch", text, "--no-follow", "--pattern", r"\w+", "--until", "10%"),
            ("simulate", "--population", "zipf"),
            ("predict", text),
            ("regret", "-k", 256, "-n", 10**6),
            ("compress", "-c", text),
            ("decompress", "-c", packed),
        ]:
            command = (*name.split(), *arguments)
            ours = partial(unseen_command, *command)
            yield Race(f"`unseen {name}`", ours, remark=partial(first_run, command))
