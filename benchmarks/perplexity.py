"""Held-out perplexity of the default over that of lmplz: `python -m benchmarks.perplexity FILE...`.

Each text is trained on without its last 7% and without every 25th line, and those are scored apart.
KenLM's lmplz must be on the PATH.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.race import process
from unseen import ngrams


def split(text, folder):
    lines = text.read_bytes().decode(errors="ignore").split("\n")
    cut = len(lines) * 93 // 100
    parts = {
        "train": [line for index, line in enumerate(lines[:cut]) if index % 25],
        "end": lines[cut:],
        "lines": lines[:cut:25],
    }
    for name, part in parts.items():
        (folder / name).write_text("".join(f"{line}\n" for line in part), "utf-8")
    return [folder / name for name in parts]


def row(text, order):
    with tempfile.TemporaryDirectory() as folder:
        train, *tests = split(text, Path(folder))
        options = "-o", order, "-S", "500M", "--discount_fallback", "--skip_symbols"
        process("lmplz", *options, "--text", train, "--arpa", f"{folder}/arpa")
        ours, theirs = ngrams.train(train, order=order), ngrams.load(f"{folder}/arpa")
        cells = [text.name, str(order), f"{len(train.read_bytes().split()):,}"]
        for a, b in ((ours.evaluate(test), theirs.evaluate(test)) for test in tests):
            known = a.perplexity_without_oov / b.perplexity_without_oov
            cells.append(f"{a.perplexity / b.perplexity:.3f} ({known:.3f})")
    return "| " + " | ".join(cells) + " |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--orders", nargs="+", type=int, default=[3, 5])
    arguments = parser.parse_args()
    print("| Text | Order | Words | Its end (without unknown words) | Every 25th line |")
    print("|---|---|---|---|---|")
    for text in arguments.texts:
        for order in arguments.orders:
            print(row(text, order), flush=True)
