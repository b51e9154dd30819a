"""The window with damaged settings, and with a project that has gone or cannot be written."""

import shutil
import sqlite3
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QByteArray, QSize

from lingoscope.project.project import Project
from lingoscope_app.gui.faults import FaultReporter, log_path
from lingoscope_app.gui.project.commands import ProjectButton
from lingoscope_app.gui.settings import user_settings
from lingoscope_app.gui.window import WORKSPACES
from tests.sounds import save, speech

_SETTINGS = (
    *("theme", "geometry", "project", "recent_projects", "recent_corpora", "model_files", "last_folder"),
    *("identify/model", "identify/languages", "identify/recent", "identify/sidebar", "archive/open"),
    *("lanes/identify/hidden", "lanes/identify/waveform", "choices/colour_map", "choices/dynamic_range"),
    *("label/recording", "label/snapping", "record/rate", "record/input", "record/guided_languages"),
    *("live/model", "live/languages", "train/methods", "evaluate/corpus"),
)


@pytest.fixture
def french(tmp_path):
    return save(tmp_path / "french.wav", speech("french", 3))


@pytest.fixture
def project(tmp_path, french):
    project = Project.create(tmp_path / "Fieldwork")
    project.recordings.add(french)
    return project


@pytest.fixture
def open_project(make_window, settle, project, monkeypatch):
    """A window on the project, which reports errors as the real one does."""
    window = make_window()
    monkeypatch.setattr(sys, "excepthook", FaultReporter(window.context))
    window.context.set_project(project)
    settle(window)
    yield window
    assert not log_path().exists(), log_path().read_text()


def use_everything(window, settle, french):
    for name in reversed(WORKSPACES):
        window.context.actions[name].trigger()
        settle(window)
    window.open_paths([french])
    settle(window)
    assert window.current.result.language == "fr"


@pytest.mark.parametrize(
    "junk", ["9" * 5000, "a\0b", [QSize(1, 2), "", "\0"], QByteArray(b"\xff\x01")], ids=type
)
def test_settings_with_senseless_values_are_passed_over(make_window, settle, french, junk):
    for name in _SETTINGS:
        user_settings().setValue(name, junk)
    use_everything(make_window(), settle, french)


def test_a_settings_file_of_noise_is_passed_over(make_window, settle, french):
    path = Path(user_settings().fileName())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(french.read_bytes()[:20_000])
    use_everything(make_window(), settle, french)


def test_a_project_that_is_gone_at_the_start_is_not_named_as_open(make_window, tmp_path):
    user_settings().setValue("project", str(tmp_path / "Unplugged"))
    window = make_window()
    assert "Unplugged is no longer there. The default project is open" in window.notice.history[0][1]
    assert window.findChild(ProjectButton).text().strip() == "Default project"


def test_identify_outlives_the_project_and_the_rest_returns_with_it(open_project, settle, project, french):
    window, away = open_project, project.folder.with_name("away")
    project.folder.rename(away)
    window.current.model_chooser.set_key("fast")
    use_everything(window, settle, french)
    assert list(window.workspaces) == ["identify"]
    assert "has been moved" in window.notice.history[-1][1]
    assert not project.folder.exists()
    away.rename(project.folder)
    use_everything(window, settle, french)
    assert len(window.workspaces["record"].list.entries) == 1


@pytest.mark.parametrize("mishap", ["has been moved", "is read-only"])
def test_an_edit_that_cannot_be_saved_says_why_and_is_not_shown_as_made(
    open_project, settle, project, french, mishap, monkeypatch
):
    window = open_project
    use_everything(window, settle, french)
    record = window.show_workspace("record")
    settle(window)
    if mishap == "has been moved":
        shutil.rmtree(project.folder)
    else:  # file modes would not hold back an administrator
        connect = sqlite3.connect
        monkeypatch.setattr(
            sqlite3, "connect", lambda name, *a, **k: connect(name.replace("=rw", "=ro"), *a, **k)
        )
    record.commands["digit_1"].trigger()
    assert mishap in window.notice.history[-1][1]
    assert record.editor.session.labels == []
    use_everything(window, settle, french)
    assert window.close()
