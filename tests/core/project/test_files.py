"""The audio files of a project: links that change, copies, drafts, names and network shares."""

import os
import shutil
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from lingoscope.errors import UsageError
from lingoscope.progress import Monitor
from lingoscope.project import exporting
from lingoscope.project.database import Database, sqlite_uri
from lingoscope.project.drafts import draft_in
from lingoscope.project.editing import label_whole
from lingoscope.project.names import unused
from lingoscope.project.project import Project
from lingoscope.training.corpora import open_corpus
from tests import sounds


@pytest.fixture
def link(project, tmp_path):
    recording = project.recordings.add(sounds.save(tmp_path / "a.wav", sounds.tone(2, 300)), copy=False)
    label_whole(project, [recording.id], "fr")
    return recording


@pytest.mark.parametrize("seconds", [1, 2])
def test_a_replaced_link_is_left_out_until_the_user_decides(project, link, tmp_path, seconds):
    sounds.save(link.path, sounds.tone(seconds, 500))
    os.utime(link.path, (1, 1))
    corpus = open_corpus(project)
    assert corpus.clips == ()
    assert "a.wav has changed" in corpus.problems[0]
    with pytest.raises(UsageError, match="has changed"):
        exporting.export_labels(project, link.id, tmp_path / "a.txt", "audacity")
    assert project.recordings.accept_contents(link.id).seconds == seconds
    assert [(label.end, label.language) for label in project.labels.of(link.id)] == [(seconds, "fr")]
    assert (len(project.clips()), project.recordings.changed()) == (1, [])


def test_a_touched_link_is_unchanged_and_a_replaced_one_finds_its_original(project, link, tmp_path):
    os.utime(link.path, (1, 1))
    assert project.recordings.changed() == []
    original = Path(shutil.copy(link.path, tmp_path / "original.wav"))
    sounds.save(link.path, sounds.tone(2, 500))
    project.recordings.find_moved(tmp_path)
    assert [clip.path for clip in project.clips()] == [original]


@pytest.mark.parametrize("moved", [False, True])
def test_adding_a_linked_file_copies_it_and_keeps_its_labels(project, link, tmp_path, moved):
    (tmp_path / "card").mkdir()
    path = link.path.rename(tmp_path / "card" / "a.wav") if moved else link.path
    copy = project.recordings.add(path)
    assert project.recordings.add(path) == copy
    path.unlink()
    (clip,) = project.clips()
    assert (copy.id, copy.owned, clip.language, clip.path.is_file()) == (link.id, True, "fr", True)


def test_a_killed_import_is_cleared_away_and_a_running_one_is_not(project, link):
    script = (
        "import os, sys; from lingoscope.project.project import Project; os.fsync = lambda _: os._exit(9)\n"
        "Project.open(sys.argv[1]).recordings.add(sys.argv[2])"
    )
    assert (
        subprocess.run([sys.executable, "-c", script, project.folder, link.path], check=False).returncode == 9
    )
    folder = project.recordings.folder
    assert link.path.stat().st_size in [path.stat().st_size for path in folder.iterdir()]
    with draft_in(folder) as running:
        running.write_bytes(b"sound")
        Project.open(project.folder)
        assert {path.stem for path in folder.iterdir()} == {running.name}
    assert list(folder.iterdir()) == []


def test_an_export_hides_nothing_while_it_runs(project, link, tmp_path):
    seen = set()
    monitor = Monitor(lambda *_: seen.update(path.name for path in (tmp_path / "out").iterdir()))
    exporting.export_clips(project, tmp_path / "out" / "clips", monitor=monitor)
    assert seen == {"clips unfinished"}
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["clips"]


@pytest.mark.parametrize("count", [0, 1, 2, 3, 4, 7, 8, 5000])
def test_a_free_name_takes_few_tries(count):
    names, tried = {"a" if n == 1 else f"a {n}" for n in range(1, count + 1)}, []
    assert unused("a", lambda name: tried.append(name) or name in names) == (
        f"a {count + 1}" if count else "a"
    )
    assert len(tried) < 30


def test_a_project_on_a_network_share_opens(project):
    assert (
        sqlite_uri(PureWindowsPath(r"\\server\share\é #1\p.db")) == "file:////server/share/%C3%A9%20%231/p.db"
    )
    assert sqlite_uri(PureWindowsPath(r"C:\a?b\p.db")) == "file:///C:/a%3Fb/p.db"
    if os.name == "posix":  # which also keeps two leading slashes, and so gives SQLite the same form
        assert Database(Path(f"/{project.folder}")).value("SELECT count(*) FROM recordings") == 0
