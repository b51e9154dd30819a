import numpy as np
from PySide6.QtTest import QTest

from lingoscope.annotations.formats import read_intervals
from lingoscope_app.gui.widgets import dialogs
from tests.sounds import save, speech


def test_speakers_are_found_named_and_exported(window, opened, settle, samples, tmp_path, monkeypatch):
    sound = np.r_[speech("english", 6), speech("italian", 6), speech("spanish", 6)]
    card = opened(save(tmp_path / "talk.wav", sound)).speakers
    assert not card.lane.isVisible()
    card.find_button.click()
    settle(window)
    QTest.keyClicks(card.fields[0], "Ana")
    assert card.lane.isVisible()
    assert card.lane.readout(3, 0.75).startswith("Ana  ·  English")
    assert card.lane.readout(9, 0.25).startswith("Speaker 2  ·  Italian")
    monkeypatch.setattr(dialogs, "choose_save_path", lambda *_: tmp_path / "talk.eaf")
    window.context.actions["export_eaf"].trigger()
    settle(window)
    turns = sorted(i for i in read_intervals(tmp_path / "talk.eaf") if i.tier == "speaker")
    assert [turn.speaker for turn in turns] == ["Ana", "Speaker 2", "Ana"]
    opened(samples / "french.flac")
    assert window.current.result.speakers is None
    assert not card.lane.isVisible()
