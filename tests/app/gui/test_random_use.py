"""2,000 seeded random actions over the whole window, with jobs still running.

Set LINGOSCOPE_SEED to try another seed.
"""

import os
import random
import sys
import traceback
from collections import Counter
from contextlib import suppress

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from lingoscope.errors import LingoscopeError
from lingoscope.methods.registry import BUILT_IN
from lingoscope.project.project import Project
from lingoscope_app.gui.widgets import dialogs, installer
from tests.app.gui.errands import Errands
from tests.app.gui.random_user import RandomUser
from tests.corpora import write_corpus
from tests.microphones import FakeSounddevice
from tests.sounds import save, silence, speech

ACTIONS = 2000
ERRANDS = (
    *("identify", "record", "label", "train", "evaluate", "sort_an_archive", "look_inside", "listen_live"),
    *("switch_projects", "label", "train", "evaluate", "begin_a_guided_session", "sort_an_archive"),
    *("evaluate", "label"),
)


@pytest.fixture
def paths(tmp_path):
    """What people drop and choose: good and bad recordings, corpora, labels, models and projects."""
    for name, content in {
        "empty.wav": "",
        "labels.txt": "0.1\t1.0\tFrench\n1.2\t1.9\ten\n",
        "damaged.lingomodel": "not a model",
        "damaged.TextGrid": 'File type = "ooTextFile"',
        "gone.csv": "path,language\ngone.wav,en\n",
    }.items():
        (tmp_path / name).write_text(content)
    save(tmp_path / "french.wav", speech("french", 3))
    save(tmp_path / "call.flac", speech("russian", 2), speech("italian", 2), subtype="PCM_16")
    save(tmp_path / "one.wav", np.ones(1))
    save(tmp_path / "nan.wav", np.r_[silence(1), np.nan, np.inf])
    (tmp_path / "nothing").mkdir()
    Project.create(tmp_path / "Fieldwork")
    corpus = write_corpus(tmp_path / "corpus")
    return [*sorted(tmp_path.iterdir()), corpus / "rows.csv", tmp_path / "vanished.wav"]


@pytest.fixture
def chance(paths, monkeypatch, tmp_path_factory):
    """The source of every choice, the answers to file dialogs and questions included."""
    chance, saved = random.Random(os.environ.get("LINGOSCOPE_SEED", "7")), tmp_path_factory.mktemp("saved")
    files, folders = ([path for path in paths if path.is_dir() == wanted] for wanted in (False, True))

    def offline(*_):
        raise LingoscopeError("Nothing is downloaded in this test.")

    for name, answer in {
        "choose_files": lambda *_: chance.sample(files, chance.choice([0, 1, 1, 3])),
        "choose_file": lambda *_: chance.choice([None, *files, *sorted(saved.glob("*.*"))[:5]]),
        "choose_folder": lambda *_: chance.choice([None, *folders]),
        "choose_save_path": lambda _, __, name, ___: chance.choice([saved, saved, saved / "gone"]) / name,
        "confirm": lambda *_: chance.random() < 0.7,
    }.items():
        monkeypatch.setattr(dialogs, name, answer)
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: True)
    monkeypatch.setattr(installer, "install", offline)
    monkeypatch.delitem(BUILT_IN, "accurate")
    return chance


@pytest.mark.timeout(900)
@pytest.mark.qt_no_exception_capture
def test_random_use_ends_with_no_exception_no_thread_and_a_clean_exit(
    chance, paths, make_window, settle, qtbot, tmp_path_factory, monkeypatch
):
    faults, places, microphone = Counter(), Counter(), FakeSounddevice()

    def note(_, error, __):
        if isinstance(error, LingoscopeError):
            window.context.notify(str(error), "danger")
        else:
            faults["".join(traceback.format_exception(error))] += 1
            traceback.print_exception(error)

    monkeypatch.setitem(sys.modules, "sounddevice", microphone)
    monkeypatch.setattr(sys, "excepthook", note)
    window, voice = make_window(), speech("spanish").repeat(3)
    user, folder = RandomUser(window, chance, paths), tmp_path_factory.mktemp("errands")
    errands = Errands(window, settle, microphone, write_corpus(folder / "corpus"), folder)
    # A key can open a menu, which holds up its caller until it is closed.
    closing = QTimer(window, interval=50)
    closing.timeout.connect(lambda: (popup := QApplication.activePopupWidget()) and popup.close())
    closing.start()

    for number, errand in enumerate(ERRANDS):
        user.close_dialogs()
        errands.stop_everything()
        user.close_dialogs()
        print("errand", errand, flush=True)
        getattr(errands, errand)()
        home = window.switcher.value
        for step in range(ACTIONS // len(ERRANDS)):
            if step % 12 == 0:  # many moves lead to Identify or to Record and label
                window.show_workspace(home)
            places.update([window.switcher.value, *(["mid-job"] * (not window.context.jobs.idle))])
            with suppress(AssertionError):  # it is not listening
                microphone.speak(voice[step % 40 * 12_000 :][:12_000])
            try:
                user.act()
            except Exception:
                note(*sys.exc_info())
            qtbot.wait(chance.choice([1, 1, 1, 20]))
        if number in (4, 11):
            window.context.actions["dark" if number == 4 else "light"].trigger()

    user.close_dialogs()
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    assert window.close()
    print(user.done, places)  # shown if the test fails
    assert not faults, "\n".join(faults)
    assert user.done.total() == ACTIONS
    assert len(user.done) == 13
    assert len(places) == 5 and min(places.values()) >= 100
