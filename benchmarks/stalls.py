"""How long a Qt window goes without answering."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Self

from PySide6.QtCore import QEvent, QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication

from lingoscope_app.gui.window import MainWindow

_BEAT_MS = 2


class StallMeter:
    """Within the block, finds the longest gap between two beats of a timer on the window's thread.

    `longest_ms` is what a user would feel. `longest_cpu_ms` counts only that thread's own work, so it
    stays meaningful on a busy machine, but misses waiting for a lock or for the interpreter.
    """

    def __enter__(self) -> Self:
        self.longest_ms = self.longest_cpu_ms = 0.0
        self._timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()
        self._last = time.perf_counter(), time.thread_time()
        return self

    def __exit__(self, *_: object) -> None:
        self._beat()
        self._timer.stop()

    def _beat(self) -> None:
        (wall, cpu), self._last = self._last, (time.perf_counter(), time.thread_time())
        self.longest_ms = max(self.longest_ms, 1000 * (self._last[0] - wall))
        self.longest_cpu_ms = max(self.longest_cpu_ms, 1000 * (self._last[1] - cpu))


def run_until(done: Callable[[], object], limit_seconds: float = 600) -> float:
    """Run the event loop until `done()` is true, and return the seconds that took."""
    started = time.perf_counter()
    loop, poll = QEventLoop(), QTimer(interval=_BEAT_MS)
    poll.timeout.connect(
        lambda: loop.quit() if done() or time.perf_counter() - started > limit_seconds else None
    )
    poll.start()
    loop.exec()
    poll.stop()
    seconds = time.perf_counter() - started
    if seconds > limit_seconds:
        raise TimeoutError(f"The window did not get there within {limit_seconds:g} s.")
    return seconds


@contextmanager
def opened_window(workspace: str) -> Iterator[MainWindow]:
    """The main window with settings of its own, once it has nothing left to do."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as settings:
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, settings)
        window = MainWindow(workspace)
        window.show()
        try:
            run_until(lambda: window.context.jobs.idle)
            yield window
        finally:
            window.can_close = lambda: True
            window.close()
            window.deleteLater()
            application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
