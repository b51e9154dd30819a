"""Presentation mode: one recording over the whole screen, with text that the back of a room can read."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from lingoscope_app.gui.actions import Action, ActionTable
from lingoscope_app.gui.theme import theme

_POINTS_ON_SCREEN = 520  # text is as large, for the screen's height, as on a screen of so many points
_LEAST_ZOOM, _MOST_ZOOM = 1.4, 2.4


class Presentation(QObject):
    """It ends when `view` is left, since only that is laid out for large text."""

    switched = Signal(bool)

    def __init__(self, view: QWidget, actions: ActionTable) -> None:
        super().__init__(view)
        self._view, self.on = view, False
        self._window_state = Qt.WindowState.WindowNoState
        row = Action(
            "present", "View", "Presentation mode", self.set_on, "F5", checked=False, section="lanes"
        )
        self.action = actions.add([row], view)[row.name]
        view.installEventFilter(self)

    def set_on(self, on: bool) -> None:
        if on == self.on:
            return
        self.on, window = on, self._view.window()
        self.action.setChecked(on)
        if on:
            self._window_state = window.windowState()
            window.installEventFilter(self)
        window.setWindowState(Qt.WindowState.WindowFullScreen if on else self._window_state)
        zoom = min(max(window.screen().size().height() / _POINTS_ON_SCREEN, _LEAST_ZOOM), _MOST_ZOOM)
        theme().set_zoom(zoom if on else 1.0)
        self._view.setStyleSheet(theme().zoomed_text_sheet() if on else "")
        self.switched.emit(on)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # On closing too, or the next start would fill the screen.
        kind = event.type()
        if kind == QEvent.Type.Close or (kind == QEvent.Type.Hide and not event.spontaneous()):
            self.set_on(False)
        return False
