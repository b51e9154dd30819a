"""Run by test_virtual_microphone.py under virtual-mic.sh: the real window, PortAudio and PulseAudio."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
import soundfile

from lingoscope.project.project import Project
from lingoscope_app.gui.record.importing import ImportDialog
from lingoscope_app.gui.widgets import dialogs
from tests.app.gui.record.capture.desk import Desk
from tests.microphones import RATE, faithful_samples, play, playable
from tests.sounds import speech

SWITCH, LENGTH = 6, 13


@pytest.fixture
def bilingual():
    """One speaker, in English and then in Spanish."""
    return playable(np.r_[speech("english", SWITCH), speech("spanish", LENGTH - SWITCH)], 16000)


def test_from_speech_to_exported_labels(make_window, bilingual, tmp_path, monkeypatch):
    desk = Desk(make_window("record"))
    live, verdicts, headlines = desk.panel.live, [], []
    desk.panel.set_mode("live")
    live.keep_box.click()
    live.choice.languages.set_chosen(["en", "es"])
    desk.start()
    desk.wait(lambda: live.latest)
    live.updated.connect(lambda _: live.latest and verdicts.append(live.latest))
    live.updated.connect(lambda _: headlines.append(live.headline.text()))
    with play(bilingual, tmp_path / "played.wav") as player:
        desk.wait(lambda: player.poll() is not None)
    assert player.returncode == 0
    desk.wait(lambda: live.latest.language and not live.latest.speaking)  # so all of it has arrived
    desk.stop()

    (recording,) = desk.recordings
    faithful, played = faithful_samples(bilingual, recording.path)
    assert faithful == played
    start = (soundfile.read(recording.path)[0] != 0).argmax() / RATE - (bilingual != 0).argmax() / RATE
    for language, first, end in (("en", 2, SWITCH), ("es", SWITCH + 3, LENGTH)):
        heard = Counter(update.language for update in verdicts if first < update.time - start <= end)
        assert heard[language] > heard.total() / 2, heard

    assert "Spanish" in headlines[headlines.index("English") :]

    editor = desk.workspace.editor
    desk.wait(lambda: editor.isVisible() and editor.stack.sound and editor.stack.sound.complete)
    desk.settle()
    for digit, first, end in (("1", 0.5, SWITCH - 0.5), ("2", SWITCH + 0.5, LENGTH - 0.5)):
        editor.stack.axis.select(start + first, start + end)
        desk.press(digit)
    labels = desk.labels(recording)
    assert [language for _, _, language in labels] == ["en", "es"]
    assert labels[0][1] == pytest.approx(start + SWITCH, abs=1)

    grid = tmp_path / "take.TextGrid"
    monkeypatch.setattr(dialogs, "choose_save_path", lambda *_: grid)
    monkeypatch.setattr(dialogs, "choose_file", lambda *_: grid)
    desk.press("Ctrl+E")
    desk.settle()
    desk.press("Ctrl+Z")
    desk.press("Ctrl+Z")
    assert desk.labels(recording) == []
    desk.press("Ctrl+I")
    desk.wait(lambda: desk.window.findChild(ImportDialog))
    desk.window.findChild(ImportDialog).accept()
    desk.settle()
    assert desk.labels(recording) == labels


RECORDING_WINDOW = """
import sys
from PySide6.QtWidgets import QApplication
from lingoscope.project.project import Project
from lingoscope_app.gui.window import MainWindow

application = QApplication([])
window = MainWindow("record")
window.context.set_project(Project.open(sys.argv[1]))
window.show()
panel = window.workspaces["record"].capture
panel.mark("en")
panel.record()
panel.capture.ticked.connect(lambda: panel.capture.take and print(panel.capture.take.seconds, flush=True))
application.exec()
"""


def test_a_killed_window_loses_no_take(make_window, settle, bilingual, tmp_path):
    project = Project.create(tmp_path / "project")
    command = [sys.executable, "-c", RECORDING_WINDOW, project.folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as recorder:
        try:
            shown = map(float, recorder.stdout)
            next(seconds for seconds in shown if seconds > 0)
            with play(bilingual, tmp_path / "played.wav") as player:
                (take,) = project.recordings.unfinished_takes()
                next(_ for _ in shown if faithful_samples(bilingual, take.path)[0] > 2 * RATE)
                recorder.kill()
                player.kill()
            last_shown = max([2, *shown])
        finally:
            recorder.kill()

    window = make_window("identify")
    window.context.set_project(project)
    settle(window)
    assert "was interrupted" in window.recovery.text.text()
    window.recovery.keep_button.click()
    settle(window)
    (recording,) = project.recordings.all()
    assert recording.seconds >= last_shown
    assert faithful_samples(bilingual, recording.path)[0] > 2 * RATE
    assert [clip.language for clip in project.clips()] == ["en"]
