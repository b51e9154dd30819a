import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from lingoscope.project.editing import label_whole
from lingoscope_app.gui.widgets import dialogs
from tests.interviews import interview
from tests.microphones import FakeSounddevice
from tests.plots import drag


@pytest.fixture
def window(make_window, settle, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", FakeSounddevice())
    made = make_window("record")
    interview(made.context.project, tmp_path)
    made.current.show_recordings([1])
    settle(made)
    QTest.keySequence(made, "Ctrl+T")
    settle(made)
    return made


def texts(view):
    return [[cell.text for cell in row] for row in view.table.rows]


def click_cell(view, row, column):
    place = view.visualRect(view.model().index(row, column)).center()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def test_a_click_on_a_figure_a_bar_or_the_timeline_leads_to_the_audio(window, qtbot, settle):
    page, heard = window.current.statistics, []
    window.context.player.moved.connect(heard.append)
    assert [row[:3] for row in texts(page.tables["Switches"])] == [
        ["Ana", "1", "0"],
        ["Ben", "0", "1"],
        ["Everybody", "1", "1"],
    ]
    click_cell(page.tables["Switches"], 2, 3)
    assert page.examples.text.text().startswith("1 of 2  ·  Ana: English → Ana: Spanish")
    qtbot.waitUntil(lambda: bool(heard), timeout=30_000)
    assert 4 <= heard[0] < 10
    page.examples.next_button.click()
    assert page.axis.selection == (7, 13)

    spanish = list(page.histogram.classes).index("es")
    place = page.histogram.getViewBox().mapViewToScene(QPointF(2 + (spanish - 1) * 0.27, 0.5))
    QTest.mouseClick(page.histogram.viewport(), Qt.MouseButton.LeftButton, pos=place.toPoint())
    assert page.examples.current[1:3] == (7, 10)

    drag(page.timeline, 12, y=0.25)
    page.examples.open_button.click()
    settle(window)
    assert window.current.editor.isVisible()
    assert window.current.editor.stack.axis.selection == (10, 14)


def test_the_figures_follow_the_selection_and_the_speaker(window, settle, samples):
    workspace, project = window.current, window.context.project
    page, other = workspace.statistics, project.recordings.add(samples / "french.flac")
    workspace.show_recordings([other.id])
    settle(window)
    assert page.empty.title.text() == "Nothing to count yet"
    label_whole(project, [other.id], "fr")
    window.context.project_edited.emit()
    settle(window)
    assert list(page.statistics.overall.languages) == ["fr"]
    page.scope.buttons["project"].click()
    settle(window)
    assert set(page.statistics.overall.languages) == {"en", "es", "it", "fr"}
    page.speaker.show_value("Ben")
    page.speaker.activated.emit(0)
    settle(window)
    assert list(page.statistics.overall.languages) == ["it"]
    drag(page.timeline, 12)
    page.examples.open_button.click()
    settle(window)
    assert workspace.editor.session.recording.name == "interview"
    assert workspace.editor.stack.axis.selection == (10, 14)


def test_withheld_speech_can_be_shown_but_is_never_exported(window, settle, tmp_path, monkeypatch):
    page, speakers = window.current.statistics, window.context.project.speakers
    speakers.update(replace(speakers.named("Ben"), consent="withheld"))
    window.context.project_edited.emit()
    settle(window)
    assert list(page.statistics.speakers) == ["Ana"]
    page.withheld_box.click()
    settle(window)
    assert list(page.statistics.speakers) == ["Ana", "Ben"]
    for kind, name in (("csv", "a.csv"), ("json", "a.json"), ("png", "a.svg")):
        monkeypatch.setattr(dialogs, "choose_save_path", lambda *_, name=name: tmp_path / name)
        page.export(kind)
        settle(window)
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert "Ana" in text
        assert "Ben" not in text
        assert "Italian" not in text
