"""The command as a process: start-up, pipes, signals and terminals."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

VARIABLES = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2] / "src"), "TERM": "xterm"}
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def start(*arguments, **options):
    options = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | options
    return subprocess.Popen([sys.executable, *map(str, arguments)], env=VARIABLES, **options)


@pytest.mark.parametrize("arguments", [("-m", "unseen", "--help"), ("-c", "import unseen")])
def test_help_and_import_load_neither_numpy_nor_numba(arguments):
    process = start("-X", "importtime", *arguments)
    imported = {
        line.split("|")[-1].strip() for line in process.communicate()[1].decode().split("\n")
    }
    assert process.returncode == 0
    assert "lazy_loader" in imported
    assert not imported & {"numpy", "numba"}


def test_a_closed_pipe_ends_quietly(tmp_path):
    (tmp_path / "a").write_text(" ".join(map(str, range(200_000))))
    with start("-m", "unseen", "count", tmp_path / "a", "--as", "words") as process:
        assert process.stdout.readline() == b"label,count\n"
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0


def test_ctrl_c_ends_quietly_while_waiting_for_input():
    def as_in_a_terminal():  # a background job inherits "ignore"
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with start("-m", "unseen", "count", "--as", "words", preexec_fn=as_in_a_terminal) as process:
        process.stdin.write(b"word " * 500_000)  # more than a pipe holds, so it has begun to read
        process.stdin.flush()
        process.send_signal(signal.SIGINT)
        output, errors = process.communicate(timeout=120)
    assert (process.returncode, output) == (130, b"")
    assert b"Traceback" not in errors


def test_a_terminal_gets_a_progress_bar_and_no_control_from_a_label(tmp_path):
    (tmp_path / "a").write_text("\x1b]0;title\x07\n")
    screen, terminal = os.openpty()
    arguments = ("-m", "unseen", "count", tmp_path / "a", "--as", "lines")
    with start(*arguments, stdout=terminal, stderr=terminal):
        os.close(terminal)
        shown = b""
        while b"x07" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"Reading" in shown
    assert rb"\x1b]0;title\x07" in shown


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_leaves_no_draft(name, tmp_path):
    number = getattr(signal, name)
    arguments = ("-m", "unseen", "compress", "-o", tmp_path / "a.uns")
    with start(*arguments, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        process.stdin.write(b"word " * 100_000)
        process.stdin.flush()
        assert list(tmp_path.iterdir())
        process.send_signal(number)
        process.wait(timeout=120)
    assert (process.returncode, list(tmp_path.iterdir())) == (128 + number, [])


IN_A_FINALISER = """
class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGTERM)
Doomed()
"""
IN_A_CALL_FROM_LLVM = """
import llvmlite.binding as llvm
llvm.initialize_native_target(), llvm.initialize_native_asmprinter()
machine = llvm.Target.from_default_triple().create_target_machine()
engine = llvm.create_mcjit_compiler(llvm.parse_assembly("define void @f() {ret void}"), machine)
engine.set_object_cache(None, lambda _: signal.raise_signal(signal.SIGTERM) or print("whole"))
engine.finalize_object()
"""


@pytest.mark.parametrize(
    ("place", "printed"), [(IN_A_FINALISER, b""), (IN_A_CALL_FROM_LLVM, b"whole\n")]
)
def test_a_signal_stops_the_process_where_no_exception_can_be_raised(place, printed):
    handled = "import signal, time, unseen.cli.signals as s; s.unwind_on_signals()"
    process = start("-c", f"{handled}{place}time.sleep(30)")
    assert (*process.communicate(), process.returncode) == (printed, b"", 128 + signal.SIGTERM)


@pytest.mark.parametrize("descriptor", [0, 1])
def test_a_closed_standard_stream_is_an_error(descriptor):
    arguments = ("-m", "unseen", "count", "--as", "words")
    with start(*arguments, preexec_fn=lambda: os.close(descriptor)) as process:
        errors = process.communicate(b"a b" if descriptor else None)[1]
    assert (process.returncode, b"Error: " in errors, b"Traceback" in errors) == (1, True, False)
