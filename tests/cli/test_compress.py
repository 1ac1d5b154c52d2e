"""`unseen compress` and `unseen decompress`."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.compression.samples import GOLDEN, TEXT

PACKED = (GOLDEN / "text.uns").read_bytes()
COMMAND = [sys.executable, "-m", "unseen"]


@pytest.fixture(autouse=True)
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("book").write_bytes(TEXT)
    return Path("book")


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


def test_the_input_is_kept_and_its_mode_and_time_carry_over(run, book):
    book.chmod(0o640)
    os.utime(book, ns=(0, 10**18))
    assert run("compress", book).output == ""
    assert files() == {"book": TEXT, "book.uns": PACKED}
    book.unlink()
    assert run("decompress", "book.uns").exit_code == 0
    assert files() == {"book": TEXT, "book.uns": PACKED}
    assert (book.stat().st_mode & 0o777, book.stat().st_mtime_ns) == (0o640, 10**18)


@pytest.mark.parametrize("arguments", [[], ["-"], ["-c"], ["-o", "-"]])
def test_pipes(run, arguments):
    assert run("compress", *arguments, stdin=TEXT).stdout_bytes == PACKED
    assert run("decompress", *arguments, stdin=PACKED).stdout_bytes == TEXT


def test_several_files_to_standard_output_come_back_joined(run, book):
    joined = run("compress", "-c", book, book).stdout_bytes
    assert run("decompress", "-o", "twice", stdin=joined).exit_code == 0
    assert files() == {"book": TEXT, "twice": TEXT * 2}


@pytest.mark.parametrize("model", ["kt", "ctw"])
def test_other_models(run, book, model):
    result = run("compress", "-v", "--model", model.upper(), book, "-o", "out")
    assert files()["out"] == (GOLDEN / f"text-{model}.uns").read_bytes()
    assert f"{len(TEXT):,} -> {len(files()['out']):,} bytes" in result.stderr


def test_nothing_is_overwritten_without_force(run, book):
    Path("book.uns").write_bytes(b"precious")
    result = run("compress", book)
    assert (result.exit_code, files()["book.uns"]) == (1, b"precious")
    assert "-f" in result.stderr
    assert run("compress", "-f", book).exit_code == 0
    assert files()["book.uns"] == PACKED


def test_not_even_force_replaces_the_input(run, book):
    Path("link").symlink_to(book)
    for output in ("book", "link"):
        assert "is an input" in run("compress", "-f", book, "-o", output).stderr
    assert book.read_bytes() == TEXT


def test_one_bad_file_does_not_stop_the_others(run, book):
    result = run("compress", "missing", "..", book)
    assert (result.exit_code, files()["book.uns"]) == (1, PACKED)
    assert "missing: No such file" in result.stderr
    assert "..: Is a directory" in result.stderr


@pytest.mark.parametrize("data", [PACKED[:-1], PACKED + b"\n", TEXT, b""], ids=len)
def test_a_bad_file_leaves_no_output_and_spares_an_old_one(run, data):
    Path("book.uns").write_bytes(data)
    before = files()
    for options in (["-f"], ["-o", "new"], ["--test"]):
        result = run("decompress", "book.uns", *options)
        assert result.exit_code == 1
        assert result.stderr.startswith("Error: book.uns: ")
        assert files() == before


@pytest.mark.parametrize("command", ["compress", "decompress"])
def test_a_whole_file_passes_the_test_in_silence(run, command):
    result = run(command, "--test", GOLDEN / "text.uns")
    assert (result.exit_code, result.output, list(files())) == (0, "", ["book"])


def test_a_name_without_the_suffix_needs_an_output(run, book):
    assert "-o" in run("decompress", book).stderr


@pytest.mark.parametrize("options", [["-c", "-o", "x"], ["book", "-o", "x"], ["-T", "0"]])
def test_bad_usage(run, book, options):
    assert run("compress", book, *options).exit_code == 2


def test_a_full_disk_leaves_no_file(book):
    Path("book").write_bytes(os.urandom(10**5))
    # Under the limit Python would leave cut bytecode files, and fail on them ever after.
    limited = ["sh", "-c", 'ulimit -f 8; PYTHONDONTWRITEBYTECODE=1 exec "$@"', "sh", *COMMAND]
    result = subprocess.run([*limited, "compress", book], capture_output=True, text=True)
    assert (result.returncode, list(files())) == (1, ["book"])
    assert "File too large" in result.stderr


@pytest.mark.parametrize("kill", [signal.SIGTERM, signal.SIGKILL])
def test_a_kill_leaves_no_output(kill):
    with subprocess.Popen([*COMMAND, "compress", "-o", "out"], stdin=subprocess.PIPE) as process:
        while len(files()) == 1 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(kill)
        assert process.wait() in (-kill, 128 + kill)
    assert "out" not in files()
    assert kill == signal.SIGKILL or list(files()) == ["book"]
