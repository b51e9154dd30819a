"""Progress and messages, on standard error."""

import shutil
import sys
import time

from lingoscope.progress import Monitor
from lingoscope.tables import printable

_ERASE_LINE = "\r\x1b[K"


def clear_progress() -> None:
    if sys.stderr.isatty():
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)


def say(message: str) -> None:
    clear_progress()
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


def console_monitor() -> Monitor:
    """Progress as one changing line on a terminal, and as an occasional line in a log."""
    on_terminal = sys.stderr.isatty()
    shown = time.monotonic()

    def show(fraction: float, stage: str) -> None:
        nonlocal shown
        if time.monotonic() - shown < (0.2 if on_terminal else 10):
            return
        shown = time.monotonic()
        line = f"{printable(stage)} {fraction:.0%}"
        if on_terminal:
            print(
                _ERASE_LINE + line[: shutil.get_terminal_size().columns - 1],
                end="",
                file=sys.stderr,
                flush=True,
            )
        else:
            say(line)

    return Monitor(on_progress=show, on_warning=say)
