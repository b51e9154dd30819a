"""The two controls for a model and its candidate languages."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from lingoscope_app.gui.model_selection import ModelSelection
from lingoscope_app.gui.widgets.basics import column, label, row
from lingoscope_app.gui.widgets.choosers import ModelChooser
from lingoscope_app.gui.widgets.languages import LanguageChooser


class ModelControls(QWidget):
    """Shows and edits `selection`, which it keeps alive."""

    def __init__(self, selection: ModelSelection, *, stacked: bool = False) -> None:
        super().__init__()
        self.selection = selection
        selection.setParent(self)
        self.models, self.languages = ModelChooser(selection.models), LanguageChooser()
        self.languages.setMinimumWidth(130)
        items = (label("Model", "small"), self.models, 4, label("Among", "small"), self.languages)
        self.setLayout(column(*items, spacing=4) if stacked else row(*items))
        self.models.changed.connect(selection.set_model)
        self.languages.changed.connect(lambda: selection.set_languages(self.languages.chosen))
        selection.changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        with QSignalBlocker(self.models), QSignalBlocker(self.languages):
            self.models.set_key(self.selection.key)
            if self.selection.chosen:
                self.languages.set_available(self.selection.labels)
            self.languages.set_chosen(self.selection.languages)
