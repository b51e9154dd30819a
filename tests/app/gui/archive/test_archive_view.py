"""The archive as a user drives it."""

import csv
import json
import os
import shutil
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from lingoscope.analysis import batch
from lingoscope.archive import updating
from lingoscope_app.gui.archive.columns import FILE, LANGUAGE, LENGTH, NOTE
from lingoscope_app.gui.widgets import dialogs
from tests import sounds
from tests.app.gui.archive.archivist import MODEL, NAMES, command, drop, shown


def test_the_table_fills_in_and_can_be_filtered_and_sorted(archive, qtbot):
    assert shown(archive) == NAMES
    assert shown(archive, LANGUAGE)[:5] == ["Spanish", "English", "English", "Cannot be read", "Russian"]
    assert shown(archive, NOTE)[3].startswith("It ")
    assert archive.sidebar.status.text() == "7 recordings, all identified"
    assert not archive.sidebar.run_button.isVisible()
    for typed, names in {
        "contains Russian": NAMES[4:6],
        "MIXED": ["call10.wav"],
        "en, not mixed": NAMES[1:3],
        "no speech": ["quiet.wav"],
        "Take": NAMES[1:3],
        "rusian": [],
    }.items():
        archive.filter.clear()
        qtbot.keyClicks(archive.filter, typed)
        assert shown(archive) == names
    assert archive.no_match.isVisible() and "rusian" in archive.no_match.text.text()
    (line,) = archive.sidebar.counts.findItems("Russian", Qt.MatchFlag.MatchExactly)
    archive.sidebar.counts.setCurrentItem(line)
    assert shown(archive) == NAMES[4:6] and line.text(1) == "2"

    archive.filter.clear()
    archive.table.selectRow(4)
    header = archive.table.horizontalHeader()
    heading = QPoint(header.sectionViewportPosition(LENGTH) + 20, 8)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=heading)
    assert shown(archive)[:2] == ["quiet.wav", "call2.wav"]
    archive.table.sort_by(LENGTH)
    assert shown(archive)[-3:] == ["call2.wav", "quiet.wav", "broken.wav"]
    assert [row.name for row in archive.table.selected_rows()] == ["call2.wav"]


def test_a_row_opens_in_the_lanes(archive, window, folder, settle, qtbot):
    archive.table.selectRow(4)
    qtbot.keyClick(archive.table, Qt.Key.Key_Return)
    settle(window)
    assert (window.current.recording.path, window.current.result.language) == (folder / "call2.wav", "ru")
    window.context.actions["next_file"].trigger()
    assert window.current.recording.path == folder / "call10.wav"


def test_export_writes_the_rows_in_scope(archive, window, folder, settle, tmp_path, monkeypatch):
    def export(path):
        monkeypatch.setattr(dialogs, "choose_save_path", lambda *_: path)
        return command(window, "export", settle)

    archive.filter.setText("contains en")
    archive.table.selectRow(0)
    export(tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8-sig") as file:
        assert [row["path"] for row in csv.DictReader(file)] == shown(archive) == [*NAMES[1:3], "call10.wav"]
    archive.scope.buttons["selected"].click()
    archive.table.sort_by(LENGTH)
    export(tmp_path / "table.jsonl")
    expected = batch.identify(str(folder / "a" / "take.wav"), model=MODEL).to_json()
    record = json.loads((tmp_path / "table.jsonl").read_text())
    assert record.items() >= (expected | {"path": "a/take.wav"}).items()
    before = (folder / "quiet.wav").read_bytes()
    assert export(folder / "quiet.wav")[0] == "danger"
    assert (folder / "quiet.wav").read_bytes() == before


def test_copying_overwrites_nothing_and_can_be_repeated(archive, window, settle, tmp_path, monkeypatch):
    (tmp_path / "English").mkdir()
    (tmp_path / "English" / "take.wav").write_text("mine")
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path)
    for _ in range(2):
        kind, text = command(window, "copy", settle)
        assert kind == "info" and "6 recordings" in text and "Left out 1 row" in text
    assert (tmp_path / "English" / "take.wav").read_text() == "mine"
    assert len(list(tmp_path.glob("*/*"))) == 7 and len(list(tmp_path.glob("English/take*"))) == 3
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path / "English" / "take.wav")
    kind, text = command(window, "copy", settle)
    assert kind == "danger" and "Not done: 6" in text


def test_rows_join_the_project_with_suggestions_and_no_labels(archive, window, folder, settle):
    from lingoscope.project.editing import LabelEditor

    archive.filter.setText("contains ru")
    for _ in range(2):
        command(window, "add", settle)
    project = window.context.project
    first, second = project.recordings.all()
    assert (first.path, second.path) == (folder.resolve() / "call2.wav", folder.resolve() / "call10.wav")
    assert {label.language for label in LabelEditor(project, second.id).suggestions()} == {"en", "ru"}
    assert project.clips() == []


@pytest.mark.parametrize("restart", [False, True])
def test_a_stopped_run_goes_on_where_it_stopped(restart, make_window, folder, settle, qtbot, monkeypatch):
    analyse, heard, gate = batch.analyse, [], threading.Event()

    def held_at_the_calls(file, **options):
        while file.path.name.startswith(("call", "quiet")) and not gate.wait(0.01):
            options["monitor"].check()
        analysis = analyse(file, **options)
        heard.append(file.name)
        return analysis

    monkeypatch.setattr(batch, "analyse", held_at_the_calls)
    window = make_window()
    archive = drop(window, folder / "a", folder / "b", folder / "call2.wav", folder / "quiet.wav")
    qtbot.waitUntil(lambda: archive.rows.done == 2, timeout=150_000)
    archive.sidebar.run_button.click()
    settle(window)
    assert archive.sidebar.status.text() == "2 of 4, stopped"
    assert shown(archive, LANGUAGE) == ["English", "English", "Waiting", "Waiting"]
    gate.set()
    if restart:
        window.close()
        window = make_window()
        window.current.page_switch.buttons["archive"].click()
        settle(window)
        archive = window.current.archive
        assert (archive.sidebar.chooser.currentText(), archive.sidebar.status.text()) == (
            "calls",
            "2 of 4, stopped",
        )
    archive.sidebar.run_button.click()
    settle(window)
    assert shown(archive, LANGUAGE) == ["English", "English", "Russian", "No speech"]
    assert len(heard) == len(set(heard)) == 4


def test_each_archive_keeps_its_own_candidates(archive, window, folder, settle, tmp_path):
    archive.setup_bar.controls.languages.set_chosen(["en", "es"])
    settle(window)
    assert archive.advice.isVisible() and archive.rows.languages["ru"]
    archive.advice.button.click()
    settle(window)
    assert archive.rows.done == 7 and not archive.rows.languages["ru"] and not archive.advice.isVisible()
    assert window.current.selection.languages == ()

    shutil.copy(folder / "call2.wav", tmp_path)
    command(window, "close", settle)
    archive.setup_bar.controls.languages.set_chosen(None)
    window.open_paths([tmp_path])
    settle(window)
    assert shown(archive, LANGUAGE) == ["Russian"] and archive.sidebar.chooser.count() == 2
    window.open_paths([folder / "a"])
    settle(window)
    assert (shown(archive), archive.setup_bar.controls.languages.chosen) == (NAMES, ("en", "es"))


def test_an_empty_or_oversized_folder_is_explained(window, folder, settle, tmp_path, monkeypatch):
    monkeypatch.setattr(updating, "MOST_FILES", 3)
    archive = drop(window, folder)
    settle(window)
    assert archive.empty.isVisible() and "up to 3 recordings" in archive.empty.text.text()
    assert archive.run.kept == []
    drop(window, tmp_path)
    settle(window)
    assert shown(archive, NOTE) == ["It holds no audio files."]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_stay_text(window, folder, settle, tmp_path):
    for name in ("<b>bold.wav", os.fsdecode(b"caf\xe9\n.wav")):
        shutil.copy(folder / "call2.wav", tmp_path / name)
    archive = drop(window, tmp_path)
    settle(window)
    assert shown(archive, FILE) == ["<b>bold.wav", r"caf\udce9\n.wav"]
    assert shown(archive, LANGUAGE) == ["Russian"] * 2
    assert "&lt;b&gt;bold" in archive.rows.index(0, FILE).data(Qt.ItemDataRole.ToolTipRole)


def test_a_search_for_a_brief_language_offers_to_hear_sampled_files_in_full(window, settle, tmp_path):
    english = np.tile(sounds.speech("english", 8), 15)
    sounds.save(
        tmp_path / "long.wav", np.r_[english[:800_000], sounds.speech("russian", 8), english[800_000:]]
    )
    archive = drop(window)
    window.current.page_switch.buttons["archive"].click()
    archive.setup_bar.quick.click()
    window.open_paths([tmp_path])
    settle(window)
    assert archive.rows.states["sampled"] == 1 and not archive.advice.isVisible()
    archive.filter.setText("contains Russian")
    assert archive.advice.isVisible()
    archive.advice.button.click()
    settle(window)
    assert shown(archive) == ["long.wav"] and not archive.advice.isVisible()


def test_no_key_has_two_meanings(archive, window, settle):
    archive.table.open_current()
    window.current.page_switch.buttons["archive"].click()
    settle(window)
    enabled = [action for _, action in window.context.actions.available() if action.isEnabled()]
    keys = [key.toString() for action in enabled for key in action.shortcuts()]
    assert "Space" in keys and [key for key in keys if keys.count(key) > 1] == []
