"""Exceptions that nothing caught: a notice if one is meant for users, else a dialog and a log."""

import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox
from shiboken6 import isValid

from lingoscope.errors import Cancelled, LingoscopeError
from lingoscope.locations import data_folder
from lingoscope.version import __version__
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets.dialogs import message_box

_LONGEST_LOG = 1 << 20


def log_path() -> Path:
    return data_folder() / "errors.log"


class FaultReporter:
    """For `sys.excepthook`. The window stays open, so that no work is lost."""

    def __init__(self, context: AppContext) -> None:
        self._context = context
        self._box: QMessageBox | None = None

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, LingoscopeError):
            self._context.notify(str(error), "danger")
        elif not isinstance(error, Cancelled):
            details = "".join(traceback.format_exception(error))
            where = f" The details are in {log_path()}." if _logged(details) else ""
            # A fault in painting comes again with every frame.
            if self._box is None or not isValid(self._box):
                self._box = message_box(
                    self._context.window, "Lingoscope met an error that it did not expect."
                )
                self._box.setInformativeText(f"Your work is kept, and you can go on.{where}")
                self._box.setDetailedText(details)
                self._box.setStandardButtons(QMessageBox.StandardButton.Close)
                self._box.setDefaultButton(QMessageBox.StandardButton.Close)
                self._box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
                self._box.open()


def _logged(details: str) -> bool:
    path = log_path()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _LONGEST_LOG:
            path.replace(path.with_suffix(".old.log"))
        with path.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} Lingoscope {__version__}\n{details}\n")
        return True
    return False
