import re

from PySide6.QtGui import QAction

# AltGr arrives as Ctrl+Alt on Windows, Option types letters on a Mac, and macOS keeps the rest for itself.
TAKEN = re.compile(r"Ctrl\+Alt\+.*|Alt\+(Shift\+)?.|Ctrl\+(H|M|Space|Tab)")


def test_keys_work_on_windows_and_macos(window):
    for name in ("identify", "record", "train", "evaluate"):
        window.context.show_workspace(name)
    keys = {action: [key.toString() for key in action.shortcuts()] for action in window.findChildren(QAction)}
    assert [key for some in keys.values() for key in some if TAKEN.fullmatch(key)] == []
    deleting = [some for some in keys.values() if "Del" in some]
    assert deleting and all("Backspace" in some for some in deleting)
