"""Watching a campaign, beside counting its items with nothing else to do."""

import json
import shlex
import sys
from collections import Counter

import numpy as np

from benchmarks.inputs import made_once
from benchmarks.race import Race, process
from unseen import Monitor

LINES = 20_000_000
# Never reached, so that all the input is read.
TARGET = 1e-7


def path_hashes(exponent):
    def write(path):
        rng, digits = np.random.default_rng(0), np.frombuffer(b"0123456789abcdef", np.uint8)
        with path.open("wb") as file:
            for _ in range(LINES // 10**6):
                hashes = rng.zipf(exponent, 10**6).astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
                lines = np.full((10**6, 13), ord("\n"), np.uint8)
                for place in range(12):
                    lines[:, place] = digits[(hashes >> np.uint64(60 - 4 * place)) & np.uint64(15)]
                file.write(lines.tobytes())

    return made_once(f"path_hashes_{exponent}.log", write)


def races():
    for exponent in 1.5, 1.1:
        log = shlex.quote(str(path_hashes(exponent)))
        ours = f"cat {log} | {sys.executable} -m unseen watch --until {TARGET}; test $? = 3"
        awk = f"cat {log} | awk '!seen[$0]++ {{ kinds++ }} END {{ print kinds }}'"
        yield Race(
            f"unseen watch, 20 million lines through a pipe, Zipf ({exponent})",
            lambda ours=ours: process("sh", "-c", ours),
            {"awk, which only counts": lambda awk=awk: process("sh", "-c", awk)},
            agree=lambda a, b: json.loads(a.output.splitlines()[-1])["distinct"] == int(b.output),
            remark=lambda finished, seconds: (
                f"{LINES / seconds / 1e6:.1f} million a second (target 5), "
                f"{finished.peak_megabytes:.0f} MB"
            ),
        )
    items = [f"path-{kind:x}" for kind in np.random.default_rng(0).zipf(1.3, 10**6).tolist()]

    def one_by_one():
        monitor = Monitor(TARGET)
        for item in items:
            monitor.update(item)
        return monitor.sample.distinct

    def by_counter():
        counter = Counter()
        for item in items:
            counter[item] += 1
        return len(counter)

    yield Race(
        "Monitor.update, a million strings",
        one_by_one,
        {"Counter, which only counts": by_counter},
        remark=lambda _, seconds: f"{seconds * 1e9 / len(items):.0f} ns each (target 1,000)",
    )
