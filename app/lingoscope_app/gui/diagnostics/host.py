"""The lanes and panel that show a method's diagnostics, kept in step with the chosen model."""

from PySide6.QtWidgets import QWidget

from lingoscope.analysis.pipeline import Analysis
from lingoscope.methods.model import Model
from lingoscope_app.gui.devices.playback import Player
from lingoscope_app.gui.diagnostics import Diagnostics, view_class
from lingoscope_app.gui.lanes.stack import LaneStack
from lingoscope_app.gui.widgets.basics import column


class DiagnosticsHost(QWidget):
    """Holds the panels. `view` is that of the chosen method, if it has one."""

    def __init__(self, stack: LaneStack, player: Player) -> None:
        super().__init__()
        self._stack, self._player = stack, player
        self._made: dict[type[Diagnostics], Diagnostics] = {}
        self._model: Model | None = None
        self.view: Diagnostics | None = None
        self._panels = column()
        self.setLayout(self._panels)

    def prepare(self, method: str) -> None:
        """Show a method's lanes empty, so that they stay in place from file to file."""
        if self.view and self._model:
            self.view.show_analysis(self._model, None)
        self._model = None
        kind = view_class(method)
        self.view = (self._made.get(kind) or self._make(kind)) if kind else None
        for view in self._made.values():
            for lane in view.lanes:
                self._stack.set_available(lane, view is self.view)
            if view.panel:
                view.panel.hide()

    def show_analysis(self, model: Model, analysis: Analysis) -> None:
        if self.view:
            self._model = model
            if self.view.panel:
                self.view.panel.show()
            self.view.show_analysis(model, analysis)

    def _make(self, kind: type[Diagnostics]) -> Diagnostics:
        view = self._made[kind] = kind(self._stack.axis, self._stack.jobs, self._player)
        view.setParent(self)
        for lane in reversed(view.lanes):
            self._stack.add_lane(lane, after="bands")
        if view.panel:
            self._panels.addWidget(view.panel)
        return view
