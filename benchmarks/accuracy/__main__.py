"""Run the named parts of the accuracy study, or all, and print a Markdown table for each."""

import argparse
import importlib

from benchmarks.accuracy.populations import HALVES

PARTS = ("drawn", "thinned", "texts", "intervals", "closed", "filtered", "units", "finite", "logs")
PARTS += ("stopping", "reads")

parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
parser.add_argument(
    "--tuning", action="store_true", help="leave out the held-out half, as any tuning must"
)
arguments = parser.parse_args()
if unknown := set(arguments.parts) - set(PARTS):
    parser.error(f"no part {', '.join(unknown)}; there are {', '.join(PARTS)}")

halves = HALVES[:1] if arguments.tuning else HALVES
header = ["Measure", "Target", *map(str.capitalize, halves), *(f"Worst, {half}" for half in halves)]
for name in arguments.parts or PARTS:
    part = importlib.import_module(f"benchmarks.accuracy.{name}")
    print(f"\n### {name}\n\n| {' | '.join(header)} |\n{'|---' * len(header)}|")
    for row in zip(*map(part.figures, halves), strict=True):
        cells = [row[0].measure, row[0].target, *(f.value for f in row), *(f.worst for f in row)]
        print(f"| {' | '.join(cells)} |", flush=True)
