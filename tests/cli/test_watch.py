import gzip
import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from unseen.monitoring.following import follow

VARIABLES = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "src"), "TERM": "xterm"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and terminals")


def last(result):
    return json.loads(result.stdout.splitlines()[-1])


def start(*arguments, **options):
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
    command = [sys.executable, "-m", "unseen", "watch", *map(str, arguments)]
    return subprocess.Popen(command, env=VARIABLES, **options)


def append(path, data):
    with path.open("ab") as file:
        file.write(data)


@pytest.mark.parametrize(("lines", "status"), [(1000, 0), (100, 3), (0, 3)])
def test_the_exit_status_says_whether_the_target_was_reached(lines, status, run):
    result = run("watch", "--until", "1%", stdin="ok\n" * lines)
    assert (result.exit_code, last(result)["done"], last(result)["n"]) == (
        status,
        not status,
        lines,
    )


@pytest.mark.parametrize(
    "save",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\n\n").strip().encode(),
        lambda text: gzip.compress(text.encode()),
    ],
    ids=["plain", "Windows", "PowerShell", "empty lines and no last end", "gzip"],
)
def test_a_log_reads_the_same_however_it_was_saved(save, run, tmp_path):
    (tmp_path / "log").write_bytes(save("a\ncafé au lait\na\nb\n"))
    status = last(run("watch", tmp_path / "log", "--until", "1%", "--no-follow"))
    assert (status["n"], status["distinct"], status["missing_mass"]["value"]) == (4, 3, 0.5)


def test_all_that_a_file_holds_is_read_before_the_verdict(run, tmp_path):
    (tmp_path / "log").write_text("ok\n" * 500_000 + "".join(f"{i}\n" for i in range(2000)))
    assert run("watch", tmp_path / "log", "--until", "1%", "--no-follow").exit_code == 3


@pytest.mark.parametrize("options", [(), ("--pattern", r"[a-e]")])
def test_a_line_can_be_a_run(options, run):
    status = last(run("watch", "--runs", "--until", "1%", *options, stdin="a b a\n\nb c d\nb"))
    assert (status["n"], status["unit"], status["distinct"]) == (4, "runs", 4)
    assert status["missing_mass"]["value"] == 0.5  # the first and third have something of their own


def test_a_pattern_picks_the_item_from_a_line(run):
    log = "".join(f"12:{second} path={second % 2}\n" for second in range(1000))
    result = run("watch", "--until", "1%", "--pattern", r"path=\w+", stdin=log)
    assert (result.exit_code, last(result)["distinct"]) == (0, 2)


@pytest.mark.parametrize("data", [gzip.compress(b"a\n" * 99), bytes(99)], ids=["gzip", "zeros"])
def test_a_pipe_of_something_other_than_text_is_refused(data, run):
    result = run("watch", "--until", "1%", stdin=data)
    assert (result.exit_code, "Error: " in result.stderr) == (1, True)


@posix_only
def test_following_loses_nothing_to_truncation_or_rotation(tmp_path):
    log, old = tmp_path / "log", tmp_path / "log.1"
    log.write_bytes(b"one\ntw")
    steps = [
        lambda: append(log, b"o\nthr"),
        lambda: log.write_bytes(b"ee\n"),  # emptied in place
        lambda: log.write_bytes(b"longer than before\n"),
        lambda: log.rename(old),
        lambda: (log.touch(), append(old, b"late\n")),
        lambda: (append(old, b"later\n"), append(log, b"new\n")),
        lambda: append(log, b"last\n"),
    ]

    def wait():
        steps.pop(0)()
        return bool(steps)

    assert [b"".join(blocks) for blocks in follow(log, wait)] == [
        b"one\ntwo\nthree\nlonger than before\nlate\nlater\n",
        b"new\nlast\n",
    ]


@posix_only
def test_a_growing_file_is_followed_through_half_a_line_and_costs_nothing_while_idle(tmp_path):
    log = tmp_path / "log"
    log.write_bytes(b"same\nsa")
    with start(log, "--until", "1%", "--interval", 0.01) as process:
        assert json.loads(process.stdout.readline())["n"] == 1
        before = sum(psutil.Process(process.pid).cpu_times()[:2])
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(timeout=1)
        assert sum(psutil.Process(process.pid).cpu_times()[:2]) - before < 0.1
        append(log, b"me\n" + b"same\n" * 998)
        status = json.loads(process.communicate(timeout=60)[0].splitlines()[-1])
    assert (process.returncode, status["n"], status["distinct"]) == (0, 1000, 1)


@posix_only
def test_it_ends_once_done_though_the_pipe_stays_open():
    with start("--until", "1%") as process:
        process.stdin.write(b"ok\n" * 1000)
        process.stdin.flush()
        assert process.wait(timeout=120) == 0
        assert b"below 1%" in process.stderr.read()


@posix_only
def test_a_closed_output_does_not_pass_for_success():
    with start("--until", "1%") as process:
        process.stdout.close()
        process.stdin.write(b"ok\n")
        process.stdin.close()
        assert process.wait(timeout=120) == 3


@posix_only
def test_a_terminal_gets_the_display_and_the_watch_ends_with_the_writer(tmp_path):
    (tmp_path / "log").write_text("a\nb\na\n")
    screen, terminal = os.openpty()
    writer = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    with start(tmp_path / "log", "--until", "1%", "--pid", writer.pid, stdout=terminal) as process:
        shown = b""
        while b"Time left" not in shown:
            shown += os.read(screen, 4096)
        writer.communicate()
        assert process.wait(timeout=60) == 3
    os.close(terminal)
    os.close(screen)
    assert b"3 items, of which 2 showed something new" in shown
    assert b"upper limit" in shown
