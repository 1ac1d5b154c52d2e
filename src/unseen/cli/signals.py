"""On Ctrl-C, a polite kill or a closed terminal, exit by unwinding.

That removes spill files and half-written outputs. Python runs a handler wherever the main thread
happens to be, and not every place can take an exception, so there the signal is sent again.
"""

import os
import signal
import sys
import threading
import traceback
from types import FrameType

# Shells report a death by signal as this status plus the signal's number.
_SIGNALLED = 128
_RETRY_SECONDS = 0.01


class _Stopped(SystemExit):
    def __init__(self, number: int) -> None:
        super().__init__(_SIGNALLED + number)
        self.number = number


def unwind_on_signals() -> None:
    """Handle the signals that ask a process to stop, unless they are ignored, as under nohup."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP
        if number and signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)
    sys.unraisablehook = _retry_if_swallowed


def _stop(number: int, frame: FrameType | None) -> None:
    # LLVM calls back into Python while it loads a kernel, and crashes if that call is cut short.
    modules = (caller.f_globals.get("__name__", "") for caller, _ in traceback.walk_stack(frame))
    if not any(module.startswith("llvmlite.binding") for module in modules):
        raise _Stopped(number)
    _send_again(number)


def _retry_if_swallowed(unraisable: "sys.UnraisableHookArgs") -> None:
    """Python drops an exception that is raised in a finaliser."""
    if isinstance(unraisable.exc_value, _Stopped):
        _send_again(unraisable.exc_value.number)
    else:
        sys.__unraisablehook__(unraisable)


def _send_again(number: int) -> None:
    timer = threading.Timer(_RETRY_SECONDS, os.kill, (os.getpid(), number))
    timer.daemon = True
    timer.start()
