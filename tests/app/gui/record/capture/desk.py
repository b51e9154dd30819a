"""Working the recording page as a user does."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from benchmarks.stalls import run_until


class Desk:
    def __init__(self, window):
        self.window, self.context = window, window.context
        self.workspace = window.workspaces["record"]
        self.panel = self.workspace.capture
        self.capture = self.panel.capture
        self.settle()

    @property
    def recordings(self):
        return self.context.project.recordings.all()

    @property
    def notices(self):
        return " ".join(text for _, text in self.window.notice.history)

    def labels(self, recording):
        return [
            (round(s.start, 2), round(s.end, 2), s.language)
            for s in self.context.project.labels.of(recording.id)
        ]

    def press(self, keys):
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)

    def wait(self, condition):
        run_until(condition, 90)

    def settle(self):
        for _ in range(2):
            self.wait(lambda: self.context.jobs.idle and not self.capture.saving)

    def start(self):
        self.press("R")
        self.wait(lambda: self.capture.run and self.capture.run.started)
        self.wait(lambda: not self.capture._requests)  # only then has the window enabled the run's keys

    def stop(self):
        self.press("R")
        self.settle()

    def hear(self, seconds):
        """Wait until the take has this length."""
        self.wait(lambda: self.capture.take and abs(self.capture.take.seconds - seconds) < 1e-3)
