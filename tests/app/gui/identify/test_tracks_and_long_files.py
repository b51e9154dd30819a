import threading

import numpy as np

from lingoscope_app.gui.identify import recording
from tests.sounds import RATE, film, not_speech, save, speech


def test_a_film_opens_on_its_speech_and_another_track_can_be_chosen(opened, window, settle, tmp_path):
    options = ["-metadata:s:a:1", "language=deu", "-metadata:s:a:2", "title=Q&A"]
    sounds = not_speech("music", 5), speech("french", 5), speech("russian", 5)
    view = opened(film(tmp_path / "a.mkv", *sounds, options=options))
    assert (view.track, view.verdict.headline.text()) == (1, "French")
    assert [detail.text() for detail in view.tracks.details] == [
        "No speech  ·  not tagged",
        "French  ·  tagged German",
        "Russian  ·  not tagged",
    ]
    view.axis.select(1, 4.5)
    view.tracks.buttons.button(2).click()
    settle(window)
    assert (view.axis.selection, view.selection.result.language) == ((1, 4.5), "ru")
    window.current.selection.set_languages(["fr", "ru"])
    settle(window)
    assert [(s.track, s.language) for s in window.current.result.segments] == [(2, "ru")]
    assert opened(tmp_path / "1.wav").tracks.isHidden()


def test_a_long_file_has_a_verdict_before_all_is_heard(window, settle, qtbot, tmp_path, monkeypatch):
    find, go_on = recording.find, threading.Event()
    monkeypatch.setattr(recording, "find", lambda *arguments: go_on.wait(100) and find(*arguments))
    monkeypatch.setattr(recording, "_QUICK_FIRST_SECONDS", 100)
    window.open_paths([save(tmp_path / "a.wav", np.resize(speech("french"), 110 * RATE))])
    card = window.current.recording.verdict
    qtbot.waitUntil(lambda: card.headline.text() == "French…", timeout=100_000)
    qtbot.waitUntil(card.progress.isVisible, timeout=100_000)  # the full pass begins, and the verdict stays
    assert card.explanation.text() == "From 48 s spread over the recording."
    go_on.set()
    settle(window)
    assert (card.headline.text(), card.result.partial) == ("French", False)
