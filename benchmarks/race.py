"""Time unseen and its peers on one job, check that they agree, and report the ratio."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

HEADER = "| Job | unseen | Fastest peer | Speed-up | Target | Remarks |\n|---|---|---|---|---|---|"

# A contender is repeated until it has used this much time, and its best run counts.
_BUDGET_SECONDS = 1.5
# Each runs at least twice, since a first run may compile or fill the page cache.
_LEAST_RUNS = 2
_MOST_RUNS = 200


@dataclass
class Race:
    """One job, done by unseen and by each peer."""

    name: str
    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]] = field(default_factory=dict)
    #: The least speed-up over the fastest peer that we aim for.
    target: float | None = None
    #: Given our result and a peer's, whether they agree. It runs outside the timing.
    agree: Callable[[Any, Any], bool] = lambda ours, theirs: ours == theirs
    #: Given our result and time in seconds, anything else to report, such as a size.
    remark: Callable[[Any, float], str] = lambda result, seconds: ""


class Finished(NamedTuple):
    """What a whole process printed, and its peak resident memory."""

    output: bytes
    peak_megabytes: float


def process(*command: Any, **environment: str) -> Finished:
    """Run a command to its end, as a user would: with Python's bytecode cache on."""
    variables = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **environment}
    with tempfile.NamedTemporaryFile("r") as peak:
        # GNU time, because a child forked from here would report our own memory as its peak.
        measured = ["time", "--format=%M", f"--output={peak.name}", *map(str, command)]
        finished = subprocess.run(measured, env=variables, capture_output=True)
        if finished.returncode:
            raise RuntimeError(f"{command} failed: {finished.stderr.decode()}")
        return Finished(finished.stdout, int(peak.read()) / 1000)


def unseen_command(*arguments: Any, **environment: str) -> Finished:
    """Run `unseen` with these arguments."""
    return process(sys.executable, "-m", "unseen", *arguments, **environment)


def best_time(job: Callable[[], Any], least_runs: int = _LEAST_RUNS) -> tuple[float, Any]:
    """Return the shortest time that `job` took, and its result."""
    times: list[float] = []
    while len(times) < least_runs or (sum(times) < _BUDGET_SECONDS and len(times) < _MOST_RUNS):
        result = None  # free the last result before the clock starts
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return min(times), result


def run(race: Race) -> str:
    """Run a race, and return its row of the table."""
    seconds, result = best_time(race.ours)
    peer_seconds = {}
    for peer, job in race.peers.items():
        peer_seconds[peer], theirs = best_time(job)
        if not race.agree(result, theirs):
            raise AssertionError(f"{race.name}: unseen and {peer} disagree")
    peer_cell = ratio_cell = target_cell = ""
    if peer_seconds:
        fastest = min(peer_seconds, key=peer_seconds.__getitem__)
        ratio = peer_seconds[fastest] / seconds
        peer_cell = f"{fastest} {_duration(peer_seconds[fastest])}"
        ratio_cell = f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
        if race.target:
            target_cell = f"{race.target:.3g}x" + (" **missed**" if ratio < race.target else "")
    cells = race.name, _duration(seconds), peer_cell, ratio_cell, target_cell
    return "| " + " | ".join([*cells, race.remark(result, seconds)]) + " |"


def _duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
