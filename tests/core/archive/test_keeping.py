"""An archive across restarts, while its files change."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lingoscope.archive import updating
from lingoscope.archive.archive import Archive, kept_archives
from lingoscope.archive.entry import ModelSetup
from lingoscope.archive.store import ArchiveError
from lingoscope.locations import data_folder
from lingoscope.progress import Monitor
from tests.sounds import save, speech

MODEL = str(Path(__file__).parents[2] / "fixtures" / "recurrent-1.lingomodel")


@pytest.fixture
def box(tmp_path):
    (tmp_path / "box").mkdir()
    for name in ("english", "russian"):
        save(tmp_path / "box" / f"{name}.wav", speech(name, 4))
    return tmp_path / "box"


@pytest.fixture
def archive(box):
    made = Archive.create("Box", ModelSetup(MODEL))
    update(made, box)
    path = str(box / "russian.wav")
    made.decide({path: made.entries[path].question().answer("uk")})
    made.close()
    with closing(Archive(made.path)) as again:
        yield again


def update(archive, *more):
    """The names of the files that were identified."""
    updating.scan(archive, Monitor(), list(map(str, more)))
    return [Path(path).name for path in updating.identify_waiting(archive, Monitor())]


def languages(archive):
    return {Path(path).name: entry.result.language for path, entry in archive.entries.items()}


def test_only_new_and_changed_files_are_identified(archive, box):
    os.utime(box / "russian.wav", (1, 1))
    assert update(archive) == []
    save(box / "english.wav", speech("spanish", 4))
    save(box / "new.wav", speech("english", 3))
    assert update(archive) == ["english.wav", "new.wav"]
    assert languages(archive) == {"english.wav": "es", "russian.wav": "uk", "new.wav": "en"}


def test_a_decision_is_about_what_the_file_held(archive, box):
    before = (box / "russian.wav").read_bytes()
    save(box / "russian.wav", speech("spanish", 4))
    update(archive)
    assert languages(archive)["russian.wav"] == "es"
    (box / "russian.wav").write_bytes(before)
    update(archive)
    assert languages(archive)["russian.wav"] == "uk"


def test_decisions_follow_a_renamed_file_and_a_moved_folder(archive, box, tmp_path):
    (box / "russian.wav").rename(box / "kyiv.wav")
    assert update(archive) == []
    shutil.move(box, tmp_path / "disk")
    for _ in range(2):  # unplugged, and then an empty mount point
        assert update(archive) == []
        assert [entry.missing for entry in archive.entries.values()] == [True, True]
        box.mkdir(exist_ok=True)
    updating.relocate(archive, str(tmp_path / "disk"), Monitor())
    with closing(Archive(archive.path)) as again:
        assert update(again) == []
        assert languages(again) == {"english.wav": "en", "kyiv.wav": "uk"}
        assert not any(entry.missing for entry in again.entries.values())


def test_undo_reaches_back_past_a_restart_and_a_new_run(archive, box):
    archive.queue(list(archive.entries), ModelSetup(MODEL, ("en", "es", "xx")))
    assert len(update(archive)) == 2 and languages(archive)["russian.wav"] == "uk"
    archive.decide({str(box / "russian.wav"): None})
    steps = [
        (step(), languages(archive)["russian.wav"])[1] for step in (archive.undo, archive.undo, archive.redo)
    ]
    assert steps[0] == steps[2] == "uk" and steps[1] in ("en", "es")


def test_a_damaged_or_newer_archive_says_so(archive):
    with closing(sqlite3.connect(archive.path)) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ArchiveError, match="newer Lingoscope"):
        Archive(archive.path)
    (damaged := archive.path.with_name("a.sqlite")).write_text("no database" * 100)
    assert len(kept_archives()) == 2
    with pytest.raises(ArchiveError, match="is damaged"):
        Archive(damaged)


def test_a_folder_that_was_empty_is_still_watched(tmp_path):
    (box := tmp_path / "box").mkdir()
    with closing(Archive.create("Box", ModelSetup(MODEL))) as archive:
        assert update(archive, box) == ["box"]
        for name in ("a.wav", "b.wav"):
            save(box / name, speech("english", 2))
            assert update(archive) == [name]
        assert sorted(languages(archive)) == ["a.wav", "b.wav"]


def test_the_last_table_of_the_first_release_becomes_an_archive(box):
    data_folder().mkdir(exist_ok=True)
    (data_folder() / "last-archive.json").write_text(json.dumps([str(box / "english.wav")]))
    with closing(Archive.from_last_list(ModelSetup(MODEL))) as archive:
        assert (archive.title, update(archive)) == ("box", ["english.wav"])
    assert Archive.from_last_list(ModelSetup()) is None
