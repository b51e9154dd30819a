"""Starting and ending the window's process."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from lingoscope_app.gui.faults import FaultReporter
from lingoscope_app.gui.window import MainWindow
from lingoscope_app.gui.workspace import FIRST_FRAME_MS


class _OpenRequests(QObject):
    """macOS hands over a double-clicked file as an event, not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_paths([Path(event.file())])
        return False


def run_window(paths: Sequence[Path]) -> int:
    # macOS also sends every argument as a file to open, the launcher too, unless Qt finds it in this list.
    application = QApplication(["lingoscope", *(sys.orig_argv if sys.platform == "darwin" else [])])
    application.setApplicationName("Lingoscope")
    application.setDesktopFileName("lingoscope")
    window = MainWindow("identify" if paths else None)
    sys.excepthook = FaultReporter(window.context)
    if sys.platform == "darwin":
        application.installEventFilter(_OpenRequests(window))
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    window.show()
    QTimer.singleShot(FIRST_FRAME_MS, window, lambda: window.current.warm_up())
    if paths:
        QTimer.singleShot(FIRST_FRAME_MS, window, lambda: window.open_paths(paths))
    status = application.exec()
    sys.excepthook = sys.__excepthook__
    # Left to the interpreter's exit, widgets are destroyed in an order that can crash.
    window.deleteLater()
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status
