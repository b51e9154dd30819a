"""Seeded random use of Identify, with jobs still running."""

import random

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QDialog

from lingoscope.errors import LingoscopeError
from lingoscope_app.gui.devices import playback
from lingoscope_app.gui.widgets import dialogs
from tests.sounds import save, silence, speech


def test_random_actions_end_with_no_exception_and_a_right_verdict(
    window, settle, qtbot, tmp_path, monkeypatch
):
    def no_loudspeaker():
        raise LingoscopeError("There is no loudspeaker.")

    (tmp_path / "empty.wav").touch()
    paths = [
        save(tmp_path / "french.wav", speech("french", 3)),
        save(tmp_path / "call.flac", speech("russian", 2), speech("italian", 2), subtype="PCM_16"),
        save(tmp_path / "one.wav", np.ones(1)),
        save(tmp_path / "nan.wav", np.r_[silence(1), np.nan, np.inf]),
        tmp_path / "empty.wav",
    ]
    chance = random.Random(7)
    monkeypatch.setattr(playback, "_speakers", no_loudspeaker)
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [chance.choice(paths)])
    monkeypatch.setattr(dialogs, "choose_save_path", lambda *_: tmp_path / "export.txt")
    for name in ("choose_file", "choose_folder"):
        monkeypatch.setattr(dialogs, name, lambda *_: None)
    identify = window.current

    def canvas_and_point():
        canvas = chance.choice(identify.recording.stack.lanes).canvas
        return canvas, QPoint(
            chance.randint(-20, canvas.width() + 20), chance.randint(-5, canvas.height() + 5)
        )

    def trigger():
        available = window.context.actions.available()
        own = [a for row, a in available if identify.isAncestorOf(a.parent()) or row.menu == "Help"]
        chance.choice(own).trigger()

    def drag():
        canvas, point = canvas_and_point()
        qtbot.mousePress(canvas, Qt.LeftButton, pos=point)
        qtbot.mouseMove(canvas, end := canvas_and_point()[1])
        qtbot.mouseRelease(canvas, Qt.LeftButton, pos=end)

    def double_click():
        canvas, point = canvas_and_point()
        qtbot.mouseDClick(canvas, Qt.LeftButton, pos=point)

    def wheel():
        (canvas, point), turn = canvas_and_point(), QPoint(0, chance.randint(-2000, 4000))
        held = chance.choice([Qt.NoModifier, Qt.ControlModifier])
        QApplication.sendEvent(
            canvas,
            QWheelEvent(
                QPointF(point), QPointF(point), QPoint(), turn, Qt.NoButton, held, Qt.NoScrollPhase, False
            ),
        )

    def choose():
        box = chance.choice(identify.recording.stack.findChildren(QComboBox))
        box.setCurrentIndex(chance.randrange(box.count() or 1))

    moves = [
        *[trigger] * 6,
        *[drag, wheel] * 2,
        double_click,
        choose,
        lambda: window.open_paths([chance.choice(paths)]),
        lambda: identify.language_chooser.set_chosen(chance.sample(["fr", "ru", "it"], chance.randrange(3))),
        lambda: window.resize(chance.randint(900, 1400), chance.randint(500, 800)),
        lambda: [job.cancel() for job in window.context.jobs.active if job.title],
    ]
    for _ in range(400):
        chance.choice(moves)()
        qtbot.wait(chance.choice([1, 1, 25]))
        for dialog in window.findChildren(QDialog):
            dialog.reject()

    identify.language_chooser.set_chosen(None)
    window.open_paths(paths[:1])
    settle(window)
    assert identify.result.language == "fr"
