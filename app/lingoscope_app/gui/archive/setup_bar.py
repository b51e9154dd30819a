"""An archive's own model and candidates, and whether it only samples long recordings."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from lingoscope.archive.entry import ModelSetup
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.model_selection import ModelSelection
from lingoscope_app.gui.widgets.basics import row
from lingoscope_app.gui.widgets.model_controls import ModelControls


class SetupBar(QWidget):
    changed = Signal()

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self.selection = ModelSelection(context.models, context.jobs)
        self.controls = ModelControls(self.selection)
        self.quick = QCheckBox("Quick")
        self.quick.setToolTip("Listen only to stretches of long recordings. A brief language may be missed.")
        self.setLayout(row(self.quick, 8, self.controls))
        self._showing = False
        self.selection.changed.connect(self._pass_on)
        self.quick.toggled.connect(self._pass_on)

    @property
    def setup(self) -> ModelSetup:
        return ModelSetup(self.selection.key, self.selection.languages, self.quick.isChecked())

    def show_setup(self, setup: ModelSetup) -> None:
        self._showing = True
        self.selection.set_languages(setup.languages)
        self.selection.set_model(setup.model)
        self.quick.setChecked(setup.quick)
        self._showing = False

    def _pass_on(self) -> None:
        if not self._showing:
            self.changed.emit()
