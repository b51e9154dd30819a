from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt

from lingoscope_app.gui.diagnostics.votes_lane import VotesLane
from lingoscope_app.gui.diagnostics.votes_panel import WindowPanel
from lingoscope_app.gui.theme import theme
from tests import sounds
from tests.plots import color_at

FIXTURES = Path(__file__).parents[3] / "fixtures"


def open_with(window, settle, method, recording):
    window.open_paths([FIXTURES / f"{method}-1.lingomodel"])
    window.open_paths([recording])
    settle(window)
    return window.findChild(VotesLane)


def test_the_slider_changes_the_tally_and_the_figures(window, settle, samples, qtbot):
    lane = open_with(window, settle, "vote", samples / "english.flac")
    panel = window.findChild(WindowPanel)
    assert lane.isVisible() and panel.isVisible()
    assert lane.window_seconds == panel.seconds == 3.725
    assert color_at(lane, 5, 0.03) == theme().language_color("en")
    assert sum(int(part.split()[-1]) for part in lane.value_at(5).split("  ·  ")) == 120
    long_figure = panel.measured.text()

    lane.slider.setFocus()
    qtbot.keyClick(lane.slider, Qt.Key.Key_Home)
    assert panel.chart.listDataItems()[-1].getData()[0].tolist() == [0.75]
    assert panel.measured.text() == panel.projected.text() != long_figure
    qtbot.keyClick(lane.slider, Qt.Key.Key_Right)
    assert any("don't know" in lane.value_at(seconds) for seconds in np.arange(1, 9, 0.025))


def test_each_channel_has_its_votes_and_silence_has_none(window, settle, tmp_path):
    call = sounds.save(tmp_path / "call.wav", sounds.speech("english", 8), sounds.speech("russian", 8))
    lane = open_with(window, settle, "recurrent", call)
    for channel, name in enumerate(["English", "Russian"]):
        lane.channel.setCurrentIndex(channel)
        assert lane.value_at(4).startswith(name)
    window.open_paths([sounds.save(tmp_path / "quiet.wav", sounds.silence(3))])
    settle(window)
    assert lane.value_at(1) == "" and not lane.channel.isVisible()


def test_votes_for_a_language_that_is_no_candidate_go_to_others(window, settle, samples):
    lane = open_with(window, settle, "vote", samples / "russian.flac")
    window.current.language_chooser.set_chosen(["en", "es"])
    settle(window)
    assert lane.value_at(5).startswith("others")
