"""Reviewing by ear, with the keys that a user presses."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication
from python_calamine import CalamineWorkbook

import lingoscope
from lingoscope.archive.archive import kept_archives
from lingoscope.audio.tracks import list_tracks
from lingoscope_app.gui.archive import review
from lingoscope_app.gui.archive.columns import CONFIDENCE, LANGUAGE
from lingoscope_app.gui.devices import playback
from lingoscope_app.gui.widgets import dialogs
from tests.app.gui.archive.archivist import NAMES, ODD, command, drop, shown


@pytest.fixture
def press(qtbot):
    def press(keys, modifier=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            target = QApplication.activePopupWidget() or QApplication.focusWidget()
            qtbot.keyClick(target, Qt.Key.Key_Return if key == "\n" else key, modifier)
            QApplication.processEvents()

    return press


@pytest.fixture
def played(monkeypatch):
    """What reaches the loudspeaker."""
    stretches = []

    def play(sound, start, end, loop, resume_at, monitor, channel, speed):
        stretches.append((sound.path.name, channel, start, end))
        monitor.send(end)

    monkeypatch.setattr(playback, "_play", play)
    return stretches


def sheet(path, name):
    head, *rows = (
        CalamineWorkbook.from_path(path).get_sheet_by_name(name, load_merged_cells=False).to_python()
    )
    return [dict(zip(head, row, strict=True)) for row in rows]


def test_from_a_dropped_folder_through_review_and_a_restart_to_a_workbook(
    make_window, folder, settle, press, played, tmp_path, monkeypatch
):
    window = make_window()
    archive = drop(window, folder)
    settle(window)
    archive.filter.setText("ok, not mixed")
    assert archive.panel.position.text() == "1 of 4"
    press(" ")
    settle(window)
    press("y")
    settle(window)
    assert [stretch[0] for stretch in played] == [ODD, "take.wav"]
    press("lMboshi\n")
    assert archive.panel.position.text() == "3 of 4"
    press("6")  # the name that was typed has a key now
    press("0")
    assert shown(archive, LANGUAGE) == ["Spanish", "Mboshi", "Mboshi", "No speech"]
    press("z", Qt.KeyboardModifier.ControlModifier)
    assert (shown(archive, LANGUAGE)[3], archive.panel.position.text()) == ("Russian", "4 of 4")
    window.close()

    window = make_window()
    window.current.page_switch.buttons["archive"].click()
    settle(window)
    archive = window.current.archive
    assert shown(archive, CONFIDENCE)[:3] == ["Reviewed"] * 3
    command(window, "again", settle)
    archive.filter.setText("Mboshi")
    assert shown(archive) == NAMES[1:3]
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path)
    command(window, "copy", settle)
    assert len(list(tmp_path.glob("Mboshi/*"))) == 2
    archive.filter.clear()
    monkeypatch.setattr(dialogs, "choose_save_path", lambda _, __, name, ___: tmp_path / name)
    command(window, "export", settle)

    files = sheet(tmp_path / "calls.xlsx", "Files")
    assert [row["path"] for row in files] == NAMES
    assert [(row["iso639_3"], row["decided_by"], row["model_language"]) for row in files[:5]] == [
        ("spa", "person", "es"),
        ("mdw", "person", "en"),
        ("mdw", "person", "en"),
        ("", "", ""),
        ("rus", "model", "ru"),
    ]
    assert (files[1]["duration"], files[1]["confidence"]) == (70_000 / 16_000, "")
    assert 0.5 < files[4]["confidence"] <= 1
    (times,) = [row for row in sheet(tmp_path / "calls.xlsx", "Times") if row["path"] == "a/take.wav"]
    assert (times["name"], times["start"], times["end"]) == pytest.approx(
        ("Mboshi", *played[1][2:]), abs=0.001
    )


def test_space_plays_the_language_that_is_looked_for(archive, window, settle, press, played):
    archive.filter.setText("contains Russian, mixed")
    press(" ")
    settle(window)
    assert {stretch[:2] for stretch in played} == {("call10.wav", 1)}
    press("lUkrainian\n")
    assert set(archive.rows.shown[0].entry.result.shares) == {"en", "uk"}


@pytest.mark.parametrize("at_once", [0, 40])
def test_one_key_decides_a_selection_and_one_undoes_it(archive, window, settle, press, monkeypatch, at_once):
    monkeypatch.setattr(review, "_AT_ONCE", at_once)
    archive.table.selectAll()
    press("y")
    settle(window)
    assert archive.rows.states["reviewed"] == 6
    press("z", Qt.KeyboardModifier.ControlModifier)
    settle(window)
    assert archive.rows.states["reviewed"] == 0


def test_reviewed_files_give_labels_tags_and_a_model(window, samples, settle, press, tmp_path, monkeypatch):
    (box := tmp_path / "box").mkdir()
    for name in ("french", "italian"):
        shutil.copy(samples / f"{name}.flac", box)
    window.open_paths([box])
    settle(window)
    archive = window.current.archive
    press("lMboshi\n")
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path)
    command(window, "tags", settle)
    assert [list_tracks(path)[0].tag for path in sorted(tmp_path.glob("Tagged copies/*"))] == ["mdw", "it"]
    command(window, "add", settle)
    assert {(clip.path.name, clip.language) for clip in window.context.project.clips()} == {
        ("french.flac", "mdw")
    }
    assert "1 reviewed recording" in command(window, "teach", settle)[1]
    (model,) = window.context.project.models.all()
    assert lingoscope.identify(box / "french.flac", model=model.path).language == "mdw"
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    command(window, "delete", settle)
    assert archive.empty.isVisible() and not kept_archives() and len(list(box.iterdir())) == 2


def test_a_second_model_hears_only_the_selected_rows(archive, window, settle, monkeypatch):
    monkeypatch.setattr("lingoscope_app.gui.archive.commands._THOROUGH", "fast")
    archive.table.selectRow(4)
    archive.scope.buttons["selected"].click()
    command(window, "accurate", settle)
    assert [Path(e.path).name for e in archive.run.archive.all_entries() if e.result.model == "fast"] == [
        "call2.wav"
    ]
    assert not archive.advice.isVisible()
