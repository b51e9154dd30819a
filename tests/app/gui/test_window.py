import os
import shutil
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMessageBox, QWidget

from lingoscope import cache
from lingoscope.errors import LingoscopeError
from lingoscope.methods.registry import model_path
from lingoscope_app.gui.faults import FaultReporter, log_path
from lingoscope_app.gui.settings import user_settings
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.window import SMALLEST_SIZE, WORKSPACES
from tests.sounds import save, tone


@pytest.fixture
def full_window(window, settle, tmp_path):
    window.open_paths([save(tmp_path / "tone.wav", tone(1, 440))])
    settle(window)
    return window


def test_the_window_starts_without_the_heavy_libraries_and_exits_cleanly(tmp_path):
    script = f"""
import signal, sys
from PySide6.QtCore import QSettings
from lingoscope_app.cli.main import main
from lingoscope_app.gui.identify.workspace import IdentifyWorkspace
QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, {str(tmp_path)!r})
def report(workspace):
    heavy = {{"scipy", "pyqtgraph", "onnxruntime", "av", "sounddevice"}}
    print(workspace.isVisible(), heavy & set(sys.modules))
    signal.raise_signal(signal.SIGINT)
IdentifyWorkspace.warm_up = report
sys.exit(main([]))
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=150)
    assert (ended.returncode, ended.stdout) == (0, "True set()\n")
    assert "Traceback" not in ended.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_no_screen_gets_a_sentence(monkeypatch, capsys):
    from lingoscope_app.cli.main import main

    for name in {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & set(os.environ):
        monkeypatch.delenv(name)
    assert main([]) == 1
    assert "no screen" in capsys.readouterr().err


@pytest.mark.parametrize("name", WORKSPACES)
def test_controls_are_named_and_reached_by_tab_and_keys_do_not_clash(full_window, settle, name):
    window = full_window
    window.show_workspace(name)
    settle(window)
    assert window.minimumSizeHint().width() <= SMALLEST_SIZE.width()
    assert window.minimumSizeHint().height() <= SMALLEST_SIZE.height()
    stops = {
        widget
        for widget in window.findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and widget.focusPolicy() & Qt.TabFocus
        and not widget.focusProxy()
    }
    assert len(stops) > 5
    assert [widget for widget in stops if not widget.accessibleName()] == []
    reached = set()
    for _ in range(2 * len(stops)):
        window.focusNextChild()
        reached.add(QApplication.focusWidget())
    # Arrow keys move within a group of buttons, so Tab stops at only one of them.
    assert [w.accessibleName() for w in stops - reached if not (hasattr(w, "group") and w.group())] == []
    keys = [key.toString() for _, action in window.context.actions.available() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_the_theme_and_the_size_persist(make_window):
    window = make_window()
    window.context.actions["dark"].trigger()
    window.resize(1024, 660)
    window.close()
    theme().set_mode("light")
    assert (make_window().height(), theme().dark) == (660, True)
    theme().set_mode("system")


def test_the_next_start_returns_to_the_workspace_the_recording_the_place_and_the_choices(
    make_window, settle, qtbot, tmp_path
):
    path, window = save(tmp_path / "tone.wav", tone(8, 440)), make_window(None)
    window.current.selection.set_languages(["de", "fr"])
    for name in ("identify", "record"):
        window.show_workspace(name).open_paths([path])
        settle(window)
    for axis in (window.workspaces["identify"].recording.axis, window.current.editor.stack.axis):
        axis.show(2, 6)
        axis.select(3, 4)
    window.context.identify(path, start=3, end=4, model="fast", languages=["ru", "it"])
    settle(window)
    window.current.recording.axis.show(2, 6)
    window.show_workspace("evaluate").setup.set_plan("folds")
    window.current.setup.models.tick(["method gmm"])
    window.show_workspace("train").show_page("library")
    window.close()

    window = make_window(None)
    qtbot.waitUntil(lambda: bool(window.workspaces))
    assert (window.switcher.value, window.current.switcher.value) == ("train", "library")
    assert list(window.show_workspace("evaluate").setup.models.chosen) == ["New gmm"]
    identify, editor = window.show_workspace("identify"), window.show_workspace("record").editor
    qtbot.waitUntil(lambda: identify.result is not None, timeout=60_000)
    settle(window)
    assert (identify.recording.path, identify.selection.limited_to) == (path, ("de", "fr"))
    for axis in (identify.recording.axis, editor.stack.axis):
        assert (axis.start, axis.end, axis.selection) == (2, 6, (3, 4))


@pytest.mark.parametrize("state", ["{", "[]", '{"page": "none", "path": 3, "place": [1]}'])
def test_a_damaged_state_is_passed_over(make_window, settle, state):
    for name in WORKSPACES:
        user_settings().setValue(f"{name}/state", state)
    window = make_window(None)
    for name in WORKSPACES:
        assert window.show_workspace(name).isVisible()
    settle(window)


def test_a_long_model_name_is_shown_whole_and_the_window_keeps_its_size(full_window, settle, tmp_path):
    window, name = full_window, "Fast with Canadian French and Walloon"
    window.resize(1280, 700)
    window.context.use_model(str(shutil.copy(model_path("fast"), tmp_path / f"{name}.lingomodel")))
    settle(window)
    chooser = window.current.model_chooser
    assert chooser.width() > chooser.fontMetrics().horizontalAdvance(name) + 30
    window.resize(SMALLEST_SIZE)
    for workspace in WORKSPACES:
        window.show_workspace(workspace)
        settle(window)
        assert window.size() == SMALLEST_SIZE


def test_the_shortcut_sheet_and_about_open(full_window):
    for name, expected in (("shortcuts", {"Play or pause", "Space"}), ("about", {"About Lingoscope"})):
        full_window.context.actions[name].trigger()
        dialog = next(dialog for dialog in full_window.findChildren(QDialog) if dialog.isVisible())
        assert expected <= {label.text() for label in dialog.findChildren(QLabel)}
        dialog.reject()


def test_an_unexpected_error_shows_one_dialog_writes_a_log_and_keeps_the_work(
    full_window, settle, monkeypatch
):
    window = full_window
    monkeypatch.setattr(sys, "excepthook", FaultReporter(window.context))
    for _ in range(2):
        window.context.jobs.start(lambda _: 1 / 0)
    settle(window)
    [box] = window.findChildren(QMessageBox)
    assert str(log_path()) in box.informativeText()
    assert log_path().read_text().count("ZeroDivisionError") == 2
    box.close()
    assert window.current.result.status == "no_speech"


def test_jobs_report_users_errors_as_notices_and_drop_superseded_results(window, settle):
    jobs, got, go_on = window.context.jobs, [], threading.Event()

    def fail(_):
        raise LingoscopeError("<b>a.wav</b> is empty.")

    jobs.start(lambda _: go_on.wait(100) and "old", key="same", on_done=got.append)
    jobs.start(lambda _: "new", key="same", on_done=got.append)
    jobs.start(fail)
    go_on.set()
    settle(window)
    assert got == ["new"]
    assert window.notice.history == [("danger", "<b>a.wav</b> is empty.")]
    assert window.notice.text.textFormat() == Qt.PlainText


def test_the_cache_can_be_emptied(window, settle, tmp_path):
    save(tmp_path / "tone.wav", tone(1, 440))
    window.open_paths([tmp_path])
    settle(window)
    assert cache.size() > 0
    window.context.actions["empty_cache"].trigger()
    settle(window)
    assert cache.size() == 0
    assert "Freed" in window.notice.history[-1][1]


def test_a_built_in_error_in_an_event_handler_does_not_crash_the_process():
    script = """
from PySide6.QtWidgets import QApplication
from lingoscope_app.gui.widgets.panels import Glyph
application, glyph = QApplication([]), Glyph("info")
glyph.width = lambda: 1 // 0
try:
    glyph.grab()
except ZeroDivisionError:
    print("raised")
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=150)
    assert (ended.returncode, ended.stdout) == (0, "raised\n")
