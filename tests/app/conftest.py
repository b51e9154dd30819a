"""The main window, for tests. pytest-qt fails a test on any exception in a slot."""

import threading

import pytest


@pytest.fixture
def make_window(qtbot, tmp_path_factory):
    """make_window("train") opens a window on that workspace. A thread that outlives it fails the test."""
    from PySide6.QtCore import QCoreApplication, QEvent, QSettings

    from lingoscope_app.gui.window import MainWindow

    folder = str(tmp_path_factory.mktemp("settings"))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    before, windows = set(threading.enumerate()), []

    def make(workspace="identify"):
        windows.append(MainWindow(workspace))
        windows[-1].show()
        qtbot.waitUntil(windows[-1].isActiveWindow, timeout=30_000)
        return windows[-1]

    yield make
    for window in windows:
        window.can_close = lambda: True
        if window.isVisible():
            window.close()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread.name for thread in set(threading.enumerate()) - before if thread.is_alive()]


@pytest.fixture
def window(make_window):
    return make_window()


@pytest.fixture
def settle(qtbot):
    """settle(window) waits until no job is left, those that other jobs' results start included."""

    def wait(window):
        for _ in range(3):
            qtbot.wait(1)
            qtbot.waitUntil(lambda: window.context.jobs.idle, timeout=150_000)

    return wait
