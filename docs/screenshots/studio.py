"""What a screenshot module is given. A module is any file here with `shoot(studio)`."""

import time
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.window import MainWindow
from lingoscope_resources import RESOURCES


class Studio:
    """`folder` is empty and temporary. `speech` is the folder of corpora, or None."""

    samples = RESOURCES / "samples"

    def __init__(self, images: Path, folder: Path, speech: Path | None) -> None:
        self.images, self.folder, self.speech = images, folder, speech
        self.window = None

    def open(self, workspace: str) -> MainWindow:
        self.close()
        self.window = MainWindow(workspace)
        self.window.resize(1280, 720)
        self.window.show()
        return self.window

    def wait_until(self, condition, seconds: float = 900) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError("The window did not get there.")
            QApplication.processEvents()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.005)

    def settle(self) -> None:
        """Wait for every job, also for those that painting starts."""
        for _ in range(3):
            until = time.monotonic() + 0.1
            self.wait_until(lambda until=until: time.monotonic() > until and self.window.context.jobs.idle)

    def save(self, name: str, *, dark: bool = False, widget=None, settle: bool = True) -> None:
        """Write `name`.png, of the window unless another widget is given."""
        theme().set_mode("dark" if dark else "light")
        if settle:
            self.settle()
        QApplication.processEvents()
        (widget or self.window).grab().save(str(self.images / f"{name}.png"))
        print(self.images / f"{name}.png")

    def close(self) -> None:
        if self.window:
            self.window.can_close = lambda: True
            self.window.close()
            self.window.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            self.window = None
