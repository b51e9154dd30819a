"""The fixture was saved by the first release. Never make it again: later formats must read it."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from lingoscope.project.database import BACKUP_NAME, FILE_NAME, ProjectError
from lingoscope.project.editing import LabelEditor
from lingoscope.project.project import Project
from lingoscope.project.records import Speaker

FIXTURE = Path(__file__).parents[2] / "fixtures" / "project-1"
EN, ES, FR = (0, 0.25, "en", None), (0.25, 0.5, "es", None), (0.5, 1, "fr", None)
NOTE, TURN = (0, 0.25, '"quoted"\nفارسی', None), (0.25, 0.5, "", 2)


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURE, tmp_path / "old")


def state(editor):
    return [(s.start, s.end, s.value, s.speaker_id) for tier in editor.tiers.values() for s in tier]


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return [*connection.iterdump(), connection.execute("PRAGMA user_version").fetchone()]


def test_format_1_opens_whole_and_leaves_a_backup(folder):
    before = dump(folder / FILE_NAME)
    project = Project.open(folder)
    assert project.speakers.all() == [
        Speaker(1, "P01", "female", ("en", "es"), "given"),
        Speaker(2, "P02", None, (), "withheld"),
    ]
    (recording,) = project.recordings.all()
    assert (recording.name, recording.seconds, recording.speaker_id) == ("Tone", 1, 1)
    assert [found.name for found in project.recordings.deleted()] == ["Deleted"]
    assert [(c.path.is_file(), c.language, c.speaker, c.start, c.end) for c in project.clips()] == [
        (True, "en", "P01", 0, 0.25),
        (True, "es", "P02", 0.25, 0.5),
    ]
    assert [(s.value, s.confidence) for s in LabelEditor(project, 1).suggestions()] == [("fr", 0.4)]
    assert [(model.name, model.path.name) for model in project.models.all()] == [("Mine", "Mine.lingomodel")]
    (result,) = project.results.of_kind("example")
    assert project.results.content(result.id) == b'{"counts": [1, 2]}'
    assert project.setting("languages") == ["en", "es"]
    assert dump(folder / BACKUP_NAME) == before


def test_the_history_is_migrated_both_ways(folder):
    editor = LabelEditor(Project.open(folder), 1)
    states = [
        [],
        [EN],
        [EN, ES],
        [EN, ES, NOTE],
        [EN, ES, TURN, NOTE],
        [EN, ES, FR, TURN, NOTE],
        [ES, FR, TURN],
    ]
    for wanted in states[5::-1]:
        assert state(editor) == wanted
        editor.undo()
    for wanted in states[1:]:
        editor.redo()
        assert state(editor) == wanted
    editor.assign(0, 0.1, "de")
    editor.undo()
    editor.undo()
    assert state(editor) == states[5], "a new label never takes the id of one in the history"


@pytest.mark.parametrize("step", ["migration._codes", "database.write_file", "database.Database._check_rows"])
def test_a_kill_in_mid_migration_leaves_format_1(folder, step):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        rows = [
            (n / 1000, (n + 1) / 1000, "x" * 50_000) for n in range(100)
        ]  # more than SQLite keeps in memory
        connection.executemany(
            "INSERT INTO labels (recording_id, start, end, language, note) VALUES (2, ?, ?, 'deutsch', ?)",
            rows,
        )
    before, content = dump(folder / FILE_NAME), (folder / FILE_NAME).read_bytes()
    script = (
        "import os, sys; from lingoscope.project import database, migration, project\n"
        f"{step} = lambda *_: os._exit(9); project.Project.open(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, folder], check=False).returncode == 9
    assert (folder / FILE_NAME).read_bytes() != content, "the migration had reached the file"
    assert dump(folder / FILE_NAME) == before
    assert [label.language for label in Project.open(folder).labels.of(2)] == ["de"] * 100


def test_labels_and_history_move_to_the_players_clock(folder, monkeypatch):
    monkeypatch.setattr("lingoscope.audio.released_times.player_times", lambda _: lambda seconds: seconds + 8)
    editor = LabelEditor(Project.open(folder), 1)
    editor.undo()
    assert (editor.seconds, [label[:3] for label in editor.labels]) == (
        9,
        [(8, 8.25, "en"), (8.25, 8.5, "es")],
    )
    editor.redo()
    assert editor.labels[-1][:3] == (8.5, 9, "fr")


def test_a_damaged_history_is_not_migrated(folder):
    with closing(sqlite3.connect(folder / FILE_NAME)) as connection, connection:
        connection.execute("UPDATE edits SET added = '[[1]]'")
    before = dump(folder / FILE_NAME)
    with pytest.raises(ProjectError, match="is damaged"):
        Project.open(folder)
    assert dump(folder / FILE_NAME) == before


@pytest.mark.skipif(not hasattr(os, "seteuid"), reason="needs POSIX permissions")
@pytest.mark.parametrize("file_mode", [0o444, 0o666])
def test_format_1_opens_from_a_read_only_folder(file_mode):
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as place:
        folder = shutil.copytree(FIXTURE, Path(place, "locked"))
        for path in [Path(place), *Path(place).rglob("*")]:
            path.chmod(0o555 if path.is_dir() else file_mode)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            editor = LabelEditor(Project.open(folder), 1)
            with pytest.raises(ProjectError, match="read-only"):
                editor.assign(0, 1, "de")
        finally:
            os.seteuid(user)
        assert state(editor) == [EN, ES, FR, TURN, NOTE]
        assert (folder / FILE_NAME).read_bytes() == (FIXTURE / FILE_NAME).read_bytes()
