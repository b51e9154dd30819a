from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt

from lingoscope_app.gui.devices import playback
from lingoscope_app.gui.diagnostics.states import StatesView
from lingoscope_app.gui.lanes.curves import CurvesLane
from lingoscope_app.gui.theme import theme
from tests import sounds
from tests.plots import color_at, drag

FIXTURES = Path(__file__).parents[3] / "fixtures"


@pytest.fixture
def played(monkeypatch):
    """Each sound sent to the loudspeaker, as its blocks."""
    heard = []
    monkeypatch.setattr(playback, "_play", lambda sound, *_: heard.append(list(sound.blocks())))
    return heard


def open_with(window, settle, method, recording):
    window.open_paths([FIXTURES / f"{method}-1.lingomodel"])
    window.open_paths([recording])
    settle(window)
    return window.findChild(StatesView)


def test_a_click_shows_a_state_and_plays_its_stretches(window, settle, samples, qtbot, played):
    view = open_with(window, settle, "gmm+trigram", samples / "english.flac")
    lane, portrait = view.lane, view.portrait
    assert lane.isVisible() and portrait.isVisible() and portrait.title.text() == "State 4"
    before = portrait.spectrum.spectra[0]
    track = lane.channel.evidence.tracks["compressed states"]
    index = int(np.argmax((track.end - track.start > 0.09) & (track.value == 1)))
    drag(lane, track.start[index] + 0.04, y=0.02)
    settle(window)
    assert portrait.title.text() == "State 2" and not np.allclose(portrait.spectrum.spectra[0], before)
    assert (
        len(played[0]) == len(lane.stretches()[0]) and f"{len(played[0])} stretches" in portrait.facts.text()
    )
    view.axis.move_cursor(0)
    view.axis.point(None)
    assert color_at(lane, track.start[index] + 0.04, 0.02) == theme().colors.accent

    likeliest = next(iter(lane.state.following))
    portrait.transitions[0].click()
    settle(window)
    assert portrait.title.text() == f"State {likeliest + 1}" and len(played) == 2


def test_the_keyboard_chooses_and_plays_what_is_in_view(window, settle, samples, qtbot, played):
    lane = open_with(window, settle, "trigram", samples / "english.flac").lane
    qtbot.keyClick(lane.state_choice, Qt.Key.Key_Up)
    assert lane.chosen == 2
    lane.axis.show(2, 5)
    qtbot.keyClick(lane.play_button, Qt.Key.Key_Space)
    settle(window)
    assert 0 < len(played[0]) < len(lane.stretches()[0])


def test_a_fusion_offers_each_parts_curves(window, settle, samples):
    open_with(window, settle, "hmm+trigram", samples / "english.flac")
    curves, pictures = window.findChild(CurvesLane), []
    for text in ("All parts", "Only hmm", "Only trigram"):
        curves.part.setCurrentIndex(curves.part.findText(text))
        assert curves.part.currentText() == text
        pictures.append(curves.plot.grab().toImage())
    assert pictures[0] != pictures[1] != pictures[2] != pictures[0]


def test_each_channel_has_its_own_languages_states_and_silence_has_none(window, settle, tmp_path):
    call = sounds.save(tmp_path / "call.wav", sounds.speech("english", 6), sounds.speech("russian", 6))
    view = open_with(window, settle, "gmm", call)
    for channel, name in enumerate(["English", "Russian"]):
        view.lane.channel_choice.setCurrentIndex(channel)
        assert f" of {name}" in view.lane.value_at(2)
    assert view.portrait.title.text().startswith("Component") and not view.portrait.transitions[0].isVisible()
    window.open_paths([sounds.save(tmp_path / "quiet.wav", sounds.silence(3))])
    settle(window)
    assert view.lane.value_at(1) == "" and not view.lane.play_button.isVisible()
    assert not view.portrait.spectrum.isVisible()
