"""Choosing the open project or a corpus, the same way in Train and in Evaluate."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal

from lingoscope.corpus.corpus import corpus_name
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.settings import stored_list, user_settings
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.basics import tooltip
from lingoscope_app.gui.widgets.choosers import Choice

_PROJECT, _FOLDER, _MANIFEST = "", "?folder", "?manifest"
_RECENT, _KEPT_RECENT = "recent_corpora", 6


class CorpusChooser(Choice):
    """`chosen` gives a path, or None for the project. Its owner answers with `show_path`."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__("Corpus")
        self._path: Path | None = None
        self.fit_letters(16)
        self.activated.connect(self._picked)

    def action_rows(self) -> list[Action]:
        opening = partial(Action, section="open")
        return [
            opening("corpus-folder", "File", "Open a corpus folder…", self.choose_folder, "Ctrl+Shift+O"),
            opening("manifest", "File", "Open a manifest…", self.choose_manifest, "Ctrl+O"),
        ]

    def show_path(self, path: Path | None) -> None:
        self._path, current = path, str(path or _PROJECT)
        self.clear()
        self.addItem("This project", _PROJECT)
        for name in dict.fromkeys(filter(None, [current, *stored_list(_RECENT)])):
            self.addItem(corpus_name(Path(name)), name)
            self.setItemData(self.count() - 1, tooltip(name), Qt.ItemDataRole.ToolTipRole)
        self.insertSeparator(self.count())
        self.addItem("Corpus folder…", _FOLDER)
        self.addItem("Manifest…", _MANIFEST)
        self.show_value(current)
        self.setToolTip(tooltip(current))

    def remember(self) -> None:
        """The corpus could be read, so it is offered from now on."""
        if self._path:
            recent = dict.fromkeys([str(self._path), *stored_list(_RECENT)])
            user_settings().setValue(_RECENT, list(recent)[:_KEPT_RECENT])

    def choose_folder(self) -> None:
        if folder := dialogs.choose_folder(self, "Choose a corpus folder"):
            self.chosen.emit(folder)

    def choose_manifest(self) -> None:
        if path := dialogs.choose_file(
            self, "Choose a manifest", "Tables (*.csv *.tsv *.txt);;All files (*)"
        ):
            self.chosen.emit(path)

    def showPopup(self) -> None:
        self.show_path(self._path)
        super().showPopup()

    def _picked(self) -> None:
        picked = self.currentData()
        self.show_path(self._path)
        if picked == _FOLDER:
            self.choose_folder()
        elif picked == _MANIFEST:
            self.choose_manifest()
        else:
            self.chosen.emit(Path(picked) if picked else None)
