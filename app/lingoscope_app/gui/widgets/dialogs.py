"""File dialogs that start where the user last was, and message boxes that show text as text."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from lingoscope.audio.formats import AUDIO_SUFFIXES
from lingoscope.files import unused_path
from lingoscope_app.gui.settings import stored_text, user_settings

_PATTERNS = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(AUDIO_SUFFIXES))
AUDIO_FILTER = f"Recordings ({_PATTERNS});;All files (*)"
MODEL_FILTER = "Lingoscope models (*.lingomodel);;All files (*)"
_TIERED_FILTER = "Praat and ELAN files (*.TextGrid *.textgrid *.eaf);;All files (*)"
_OPTIONS = QFileDialog.Option.HideNameFilterDetails


def choose_files(parent: QWidget, title: str, filters: str = AUDIO_FILTER) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, _last_folder(), filters, options=_OPTIONS)
    return [_remembered(name) for name in names]


def choose_file(parent: QWidget, title: str, filters: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, _last_folder(), filters, options=_OPTIONS)
    return _remembered(name) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return _remembered(name) if name else None


def choose_save_path(parent: QWidget, title: str, name: str, filters: str) -> Path | None:
    """Where to save, ending in one of the filters' suffixes. The user has agreed to replace it."""
    # A recording's timeline and its transcript tend to share a name, so Enter alone must not mean that file.
    offered = unused_path(Path(_last_folder(), name))
    typed, chosen = QFileDialog.getSaveFileName(parent, title, str(offered), filters)
    if not typed:
        return None
    path, suffixes = _remembered(typed), re.findall(r"\*(\.\w+)", f"{chosen} {filters}")
    if not suffixes or path.suffix.lower() in map(str.lower, suffixes):
        return path
    path = path.with_name(path.name.rstrip(".") + suffixes[0])
    free = not path.exists() or confirm(parent, f"{path.name} already exists. Replace it?", "Replace")
    return path if free else None


def choose_tier_paths(parent: QWidget) -> tuple[Path, Path] | None:
    """An annotation to add a language tier to, and where to save it with the tier."""
    if not (existing := choose_file(parent, "Choose the file to add a language tier to", _TIERED_FILTER)):
        return None
    name = f"{existing.stem} with languages{existing.suffix}"
    target = choose_save_path(parent, "Save it with the new tier as", name, f"*{existing.suffix}")
    return (existing, target) if target else None


def message_box(parent: QWidget | None, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Lingoscope", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def confirm(parent: QWidget | None, text: str, verb: str) -> bool:
    """Ask before something that cannot be undone. `verb` is on the button that goes ahead."""
    box = message_box(parent, text)
    ahead = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    agreed = box.clickedButton() is ahead
    box.deleteLater()
    return agreed


def _last_folder() -> str:
    return stored_text("last_folder", str(Path.home()))


def _remembered(name: str) -> Path:
    user_settings().setValue("last_folder", str(Path(name).parent))
    return Path(name)
