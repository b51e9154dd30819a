"""Progress and messages, on standard error."""

import io
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from lingoscope.progress import Monitor
from lingoscope.tables import printable


def prepare_streams() -> None:
    """Results are UTF-8 in any locale. A stream that was closed before the start swallows what it gets."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


def clear_progress() -> None:
    if sys.stderr.isatty():
        _rewrite_line("")


def _rewrite_line(text: str) -> None:
    """With spaces, since Windows' older console prints escape codes as they are."""
    width = shutil.get_terminal_size().columns - 1
    print(f"\r{' ' * width}\r{text[:width]}", end="", file=sys.stderr, flush=True)


def ask(question: str) -> bool | None:
    """Yes or no, or None where nobody is there to answer."""
    while sys.stdin.isatty() and sys.stderr.isatty():
        clear_progress()
        print(f"{printable(question)} [yes/no] ", end="", file=sys.stderr, flush=True)
        if not (answer := sys.stdin.readline()):
            break
        if (word := answer.strip().lower()) in ("y", "yes", "n", "no"):
            return word[0] == "y"
    return None


def say(message: str) -> None:
    with suppress(OSError):  # a log that is full or closed must not cost the results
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
            _rewrite_line(line)
        else:
            say(line)

    return Monitor(on_progress=show, on_warning=say)
