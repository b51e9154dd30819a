"""`lingoscope open`: the window."""

import argparse
import os
import sys
from pathlib import Path

from lingoscope.errors import LingoscopeError

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="a recording, folder or project")


def run(arguments: argparse.Namespace) -> int:
    # Qt aborts the process when it finds no screen.
    if sys.platform == "linux" and not any(map(os.environ.get, _SCREEN_VARIABLES)):
        raise LingoscopeError(
            "There is no screen to open the window on. `lingoscope identify FILE` needs none."
        )
    try:
        from lingoscope_app.gui.application import run_window
    except ImportError as error:
        raise LingoscopeError(
            f"The window cannot open, because a system library is missing: {error}."
        ) from error
    names = arguments.paths
    if not all(map(os.path.lexists, names)):
        from lingoscope.archive.lists import expanded

        names = expanded(names)
    return run_window([Path(name).absolute() for name in names])
