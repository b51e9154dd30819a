"""Figures, the table of curves, a second model and presentation mode."""

from pathlib import Path
from xml.etree import ElementTree

import pandas
import pytest
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from lingoscope_app.gui.lanes.figure_dialog import FigureDialog
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets import dialogs
from tests.plots import color_at

VOTE = Path(__file__).parents[3] / "fixtures" / "vote-1.lingomodel"


@pytest.fixture
def save_as(monkeypatch, tmp_path):
    def answer(name):
        monkeypatch.setattr(dialogs, "choose_save_path", lambda *_: tmp_path / name)
        return tmp_path / name

    return answer


def test_the_lanes_in_view_are_saved_and_copied_on_white(opened, samples, window, settle, save_as, qtbot):
    view = opened(samples / "english-then-spanish.flac")
    theme().set_mode("dark")
    view.axis.show(2, 6)
    view.bands.hide_button.click()
    window.context.actions["figure"].trigger()
    dialog = window.findChild(FigureDialog)
    dialog.size_box.setCurrentText("big")
    qtbot.waitUntil(dialog.problem.isVisible)
    assert "17x12cm" in dialog.problem.text.text()

    dialog.size_box.setCurrentText("900 x 600")
    dialog.copy_button.click()
    settle(window)
    copied = QApplication.clipboard().image()
    QApplication.clipboard().clear()
    assert (copied.width(), copied.height(), copied.pixelColor(2, 2).name()) == (900, 600, "#ffffff")
    paths = []
    for name in ("figure.png", "figure.svg"):
        paths.append(save_as(name))
        dialog.save_button.click()
        settle(window)
    assert QImage(str(paths[0])).convertToFormat(copied.format()) == copied
    words = {text.strip() for text in ElementTree.parse(paths[1]).getroot().itertext()}
    assert {"Spectrogram", "English", "No speech", "0:03.0"} <= words
    assert not {"Band energies, kHz", "0:08.0"} & words

    dialog.reject()
    assert color_at(view.timeline, 5, 0.1) == theme().language_color("en") and theme().dark
    assert view.timeline.plot.box.width() == view.timeline.width() - 64
    theme().set_mode("system")


def test_a_second_model_shows_beside_the_first_and_both_curves_export(
    opened, samples, window, settle, save_as
):
    view = opened(samples / "english.flac")
    second = view.comparison
    second.controls.models.set_key(str(VOTE))
    second.switch.click()
    settle(window)
    assert second.lanes.timeline.isVisible() and second.lanes.curves.isVisible()
    assert [lanes.timeline.heading.split(": ")[1] for lanes in (view.lanes, second.lanes)] == [
        "Fast",
        "vote-1",
    ]
    view = opened(samples / "russian.flac")
    assert second.verdict.result.path == view.verdict.result.path
    assert second.lanes.timeline.segments == second.verdict.result.segments != view.timeline.segments

    path = save_as("curves.csv")
    window.context.actions["curve_table"].trigger()
    settle(window)
    table = pandas.read_csv(path)
    assert not table.isna().any().any()
    assert not table.duplicated(["model", "channel", "part", "curve", "seconds", "language"]).any()
    sums = table[table.model == "vote-1"].groupby(["curve", "seconds"]).probability.sum()
    assert sums.to_numpy() == pytest.approx(1, abs=1e-4)
    russian = table.query("model == 'Fast' and curve == 'running' and language == 'ru'")
    assert russian.probability.to_numpy() == pytest.approx(view.curves.shown[0].values[0], abs=1e-5)

    second.switch.click()
    assert not second.lanes.timeline.isVisible() and view.timeline.heading == "Language timeline"


def test_presenting_enlarges_text_until_the_recording_is_left(opened, samples, window, settle):
    window.open_paths([VOTE])
    view = opened(samples / "english.flac")
    words = [view.diagnostics.view.panel.measured, view.diagnostics.view.panel.need, view.verdict.headline]
    usual, size = [each.font().pixelSize() for each in words], window.size()
    window.context.actions["present"].trigger()
    settle(window)
    assert window.isFullScreen() and not window.current.sidebar.isVisible()
    assert all(each.font().pixelSize() >= 1.35 * before for each, before in zip(words, usual, strict=True))
    assert words[0].visibleRegion().boundingRect() == words[0].rect()
    window.show_workspace("train")
    settle(window)
    assert (window.isFullScreen(), theme().zoom, window.size()) == (False, 1, size)
    assert [each.font().pixelSize() for each in words] == usual


def test_the_next_start_compares_again_but_does_not_present(opened, samples, window, make_window):
    view = opened(samples / "english.flac")
    view.comparison.controls.models.set_key(str(VOTE))
    view.comparison.switch.click()
    view.presentation.action.trigger()
    window.close()
    again = make_window()
    assert not again.isFullScreen() and theme().zoom == 1
    assert again.current.recording.comparison.lanes.timeline.heading == "Language timeline: vote-1"
