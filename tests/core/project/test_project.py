"""Nothing is lost: through kills, second processes, moves, full disks and damage."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from lingoscope.errors import LingoscopeError, UsageError
from lingoscope.project.database import FILE_NAME, ProjectError
from lingoscope.project.editing import LabelEditor
from lingoscope.project.project import Project
from lingoscope.project.records import Speaker
from lingoscope.project.schema import FORMAT_VERSION
from lingoscope.training.corpora import open_corpus

LABELLER = """
import sys
from lingoscope.project.editing import LabelEditor
from lingoscope.project.project import Project
editor = LabelEditor(Project.open(sys.argv[1]), 1)
for step in range(*map(int, sys.argv[2:])):
    editor.assign(step / 100, (step + 1) / 100, "en")
    print(step, flush=True)
"""


def labeller(project, *steps, script=LABELLER):
    command = [sys.executable, "-c", script, project.folder, *map(str, steps)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def execute(project, statement):
    with closing(sqlite3.connect(project.folder / FILE_NAME, isolation_level=None)) as connection:
        connection.execute(statement)


def test_a_kill_while_labelling_loses_no_edit(project, editor):
    with labeller(project, 2600) as process:
        done = [process.stdout.readline() for _ in range(30)]
        process.kill()
        done += process.stdout.readlines()
    found = LabelEditor(Project.open(project.folder), 1)
    assert 30 <= len(done) <= len(found.labels) <= len(done) + 1
    assert [round(label.start * 100) for label in found.labels] == list(range(len(found.labels)))
    for _ in range(len(found.labels)):
        found.undo()
    assert found.labels == []


def test_a_kill_halfway_through_a_large_edit_leaves_the_state_before_it(project, editor):
    editor.assign(1, 2, "es")
    script = LABELLER.split("for step")[0] + (
        "with editor.project.transaction():\n"
        "    for step in range(60):\n"
        "        editor.write(step / 10, (step + 1) / 10, str(step) * 40_000)\n"
        "    print(flush=True)\n"
        "    import time; time.sleep(600)\n"
    )
    size = (project.folder / FILE_NAME).stat().st_size
    with labeller(project, script=script) as process:
        process.stdout.readline()
        process.kill()
    assert (project.folder / FILE_NAME).stat().st_size > size, "the edit had reached the file"
    assert Project.open(project.folder).labels.of(1) == editor.labels


def test_two_processes_label_at_once(project, editor):
    with labeller(project, 0, 60, 2) as even, labeller(project, 1, 60, 2) as odd:
        assert (even.wait(), odd.wait()) == (0, 0)
    editor.assign(5, 6, "es")
    assert len(editor.labels) == 61
    assert Project.open(project.folder).labels.of(1) == editor.labels


def test_a_zipped_project_is_the_same_corpus_elsewhere(project, editor, tmp_path):
    editor.assign(1, 2, "en")
    shutil.unpack_archive(shutil.make_archive(tmp_path / "sent", "zip", project.folder), tmp_path / "ici é")
    shutil.rmtree(project.folder)
    (clip,) = open_corpus(tmp_path / "ici é").clips
    assert clip.path.is_file()
    assert (clip.path.parent.parent.name, clip.language, clip.start) == ("ici é", "en", 1)


def test_a_moved_original_is_found_by_content_and_never_erased(project, samples, tmp_path):
    original = Path(shutil.copy(samples / "french.flac", tmp_path))
    recording = project.recordings.add(original, copy=False)
    assert project.recordings.add(original, copy=False) == recording
    (tmp_path / "disk" / "deep").mkdir(parents=True)
    (tmp_path / "disk" / "french.flac").write_bytes(original.read_bytes()[::-1])
    moved = original.rename(tmp_path / "disk" / "deep" / "renamed.flac")
    assert project.recordings.missing() == [recording]
    assert [found.path for found in project.recordings.find_moved(tmp_path / "disk")] == [moved]
    project.recordings.delete(recording.id)
    project.empty_trash()
    assert moved.read_bytes() == (samples / "french.flac").read_bytes()


def test_deleting_can_be_undone_until_the_trash_is_emptied(project, editor):
    editor.assign(1, 2, "en")
    project.recordings.delete(1)
    assert project.clips() == []
    project.recordings.restore(1)
    assert len(project.clips()) == 1
    project.recordings.delete(1)
    project.empty_trash()
    assert not editor.recording.path.exists()
    with pytest.raises(ProjectError):
        editor.assign(3, 4, "en")


def test_speakers_have_one_name_and_stay_while_they_speak(project, editor):
    speaker = project.speakers.add(" P  01'; -- ", gender="Female", native_languages=["Farsi", "EN"])
    assert speaker == Speaker(1, "P 01'; --", "female", ("fa", "en"), "unknown")
    with pytest.raises(UsageError, match="already a speaker"):
        project.speakers.add("p 01'; --")
    project.recordings.set_speaker([1], speaker.id)
    with pytest.raises(UsageError, match="still speaks"):
        project.speakers.delete(speaker.id)
    assert project.speakers.all() == [speaker]
    assert project.speakers.update(replace(speaker, consent="withheld")).consent == "withheld"


def test_the_default_project_needs_no_creating():
    Project.default().set_setting("languages", ["en"])
    assert Project.default().setting("languages") == ["en"]


@pytest.mark.skipif(not hasattr(os, "seteuid"), reason="needs POSIX permissions")
def test_a_read_only_project_opens_and_refuses_edits(project, editor):
    editor.assign(1, 2, "en")
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as place:
        folder = shutil.copytree(project.folder, Path(place, "locked"))
        for path in [Path(place), *Path(place).rglob("*")]:
            path.chmod(0o555)
        os.seteuid(user or 65534)  # root may write anywhere
        try:
            locked = LabelEditor(Project.open(folder), 1)
            with pytest.raises(ProjectError, match="read-only"):
                locked.assign(3, 4, "es")
            with pytest.raises(LingoscopeError, match="permission denied"):
                Project.create(Path(place, "new"))
        finally:
            os.seteuid(user)
    assert locked.labels == editor.labels


def test_a_full_disk_is_named_and_loses_nothing(project, editor, samples):
    resource = pytest.importorskip("resource")
    (label,) = editor.assign(1, 2, "en")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((project.folder / FILE_NAME).stat().st_size, limits[1]))
    try:
        with pytest.raises(ProjectError, match="disk is full"):
            editor.write(1, 2, "x" * 90_000)
        with pytest.raises(ProjectError, match="cannot be copied"):
            project.recordings.add(samples / "spanish.flac")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert editor.labels == Project.open(project.folder).labels.of(1) == [label]
    assert list(project.recordings.folder.iterdir()) == [editor.recording.path]


@pytest.mark.parametrize(
    "damage",
    [
        lambda b: b"",
        lambda b: b[:5000],
        lambda b: b"not a database" * 99,
        lambda b: b[:8192] + bytes(len(b) - 8192),
    ],
)
def test_a_damaged_database_is_named_and_left_alone(project, editor, damage):
    path = project.folder / FILE_NAME
    path.write_bytes(damaged := damage(path.read_bytes()))
    with pytest.raises(ProjectError, match="is damaged"):
        Project.open(project.folder)
    assert path.read_bytes() == damaged


def test_a_newer_format_asks_for_an_upgrade(project):
    execute(project, f"PRAGMA user_version = {FORMAT_VERSION + 1}")
    with pytest.raises(ProjectError, match="upgrade Lingoscope"):
        Project.open(project.folder)


def test_a_database_from_elsewhere_cannot_erase_other_files(project, editor, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    execute(project, "UPDATE recordings SET path = 'recordings/../../thesis.txt', deleted = 1")
    project.empty_trash()
    assert (tmp_path / "thesis.txt").exists()


def test_what_is_not_audio_is_not_added(project, tmp_path):
    (tmp_path / "notes.wav").write_text("hello")
    with pytest.raises(LingoscopeError, match=r"notes\.wav"):
        project.recordings.add(tmp_path / "notes.wav")
    assert project.recordings.all() == []


def test_models_get_names_of_their_own_and_go_through_the_trash(project):
    source = Path(__file__).parents[2] / "fixtures" / "project-1" / "models" / "Mine.lingomodel"
    first, second, third = (project.models.add(source, name) for name in ("Mine", "MINE", "fast"))
    assert [model.name for model in project.models.all()] == ["Mine", "MINE 2", "fast 2"]
    with pytest.raises(UsageError, match="already a model"):
        project.models.rename(second.id, "mine")
    project.models.delete(first.id, third.id)
    project.models.rename(second.id, "mine")
    project.models.restore(first.id)
    project.empty_trash()
    assert [model.name for model in project.models.all()] == ["Mine 2", "mine"]
    assert set(project.models.folder.iterdir()) == {first.path, second.path}


@pytest.mark.parametrize("cell", ["recordings SET created", "speakers SET native_languages"])
def test_damage_inside_a_cell_is_found_on_opening(tmp_path, samples, cell):
    project = Project.create(tmp_path / "damaged")
    project.recordings.add(samples / "english.flac", speaker_id=project.speakers.add("Ann").id, copy=False)
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as connection, connection:
        connection.execute(f"UPDATE {cell} = '[2x'")
    with pytest.raises(ProjectError, match="is damaged"):
        Project.open(project.folder)
