import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lingoscope.project.project import Project
from lingoscope_app.gui.devices import playback
from lingoscope_app.gui.record.cast import WhoDialog
from lingoscope_app.gui.widgets import dialogs
from tests import plots


class User:
    """Somebody at the Record and label workspace, with a keyboard and a mouse."""

    def __init__(self, window, settle, monkeypatch):
        self.window, self.project, self._patch = window, window.context.project, monkeypatch
        self.workspace = window.workspaces["record"]
        self.page = self.workspace.editor
        self.session, self.axis = self.page.session, self.page.stack.axis
        self.settle = lambda: settle(window)
        self.played, self.held = [], False
        monkeypatch.setattr(playback, "_play", self._play)
        play = window.context.player.play

        def note_and_play(sound, start, end, **more):
            self.played.append((start, end))
            play(sound, start, end, **more)

        monkeypatch.setattr(window.context.player, "play", note_and_play)

    def _play(self, sound, start, end, loop, resume_at, monitor, *_):
        """A loudspeaker that is done at once or, if `held`, when it is stopped."""
        while self.held and not monitor.cancelled:
            threading.Event().wait(0.01)

    @property
    def labels(self):
        """As saved, which must be what is shown."""
        saved = self.project.labels.of(self.session.recording.id)
        assert saved == self.session.editor.labels
        return [(round(s.start, 1), round(s.end, 1), s.language + "?" * s.suggested) for s in saved]

    def tier(self, tier):
        return [
            (round(i.start, 1), round(i.end, 1), i.value) for i in self.project.intervals(1) if i.tier == tier
        ]

    def name_speaker(self, name):
        dialog = self.dialog(WhoDialog)
        QTest.keyClicks(dialog.name, name)
        dialog.accept()
        self.back_to_window()

    def back_to_window(self):
        """Without a window manager, nothing else gives the keys back after a dialog."""
        self.window.activateWindow()
        assert QTest.qWaitForWindowActive(self.window)
        self.settle()

    @property
    def told(self):
        return self.window.notice.history[-1][1]

    def press(self, *keys):
        for key in keys:
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))

    def choose(self, action, **answers):
        """Pick a menu item, and answer its file dialogs."""
        for dialog, answer in answers.items():
            self._patch.setattr(dialogs, dialog, lambda *_, answer=answer: answer)
        self.window.context.actions[action].trigger()
        self.settle()

    def drag(self, start, end=None, lane=None, modifier=Qt.KeyboardModifier.NoModifier, height=0.5):
        plots.drag(lane or self.page.lane, start, end, 1 - height, modifier)

    def dialog(self, kind):
        return next(found for found in self.window.findChildren(kind) if found.isVisible())


@pytest.fixture
def make_user(make_window, settle, monkeypatch):
    def make(*paths):
        for path in paths:
            Project.default().recordings.add(path)
        user = User(make_window("record"), settle, monkeypatch)
        user.settle()
        return user

    return make


@pytest.fixture
def user(make_user, samples):
    """With 27.9 s of real speech open: English to 10.4 s, with a pause at 6.0 s, and then Spanish."""
    user = make_user(samples / "english-then-spanish.flac")
    user.page.lane.plot.setFocus()
    return user
