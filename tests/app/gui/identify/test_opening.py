import shutil
import threading
from pathlib import Path

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from lingoscope.errors import ModelError
from lingoscope_app.gui import context, model_selection
from lingoscope_app.gui.widgets import dialogs, installer
from tests.sounds import save, speech


def test_a_dropped_file_opens_and_is_recent_at_the_next_start(make_window, settle, tmp_path, qtbot):
    path, window, data = save(tmp_path / "<b>a & b.wav", speech("french", 4)), make_window(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    drop = QDropEvent(QPointF(9, 9), Qt.MoveAction | Qt.CopyAction, data, Qt.LeftButton, Qt.ShiftModifier)
    window.dropEvent(drop)
    settle(window)
    assert drop.dropAction() == Qt.CopyAction
    assert window.current.result.language == "fr"
    window.current.language_chooser.set_chosen(["fr", "de"])
    window.close()

    window = make_window()
    window.context.actions["recent_0"].trigger()
    settle(window)
    assert list(window.current.result.scores) == ["fr", "de"]
    qtbot.keyClick(window.current.files, Qt.Key_Delete)
    assert window.current.files.recent == []
    assert path.exists()


def test_a_file_that_is_not_audio_gets_one_sentence_and_the_next_opens(window, settle, tmp_path, monkeypatch):
    (tmp_path / "notes.mp3").write_text("not sound")
    monkeypatch.setattr(dialogs, "choose_files", lambda *_: [tmp_path / "notes.mp3"])
    window.context.actions["open"].trigger()
    settle(window)
    assert window.current.welcome.isVisible()
    assert "notes.mp3 is not audio" in window.current.welcome.text.text()
    assert window.current.files.recent == []
    window.context.actions["sample_russian"].trigger()
    settle(window)
    assert window.current.result.language == "ru"


def test_a_damaged_model_is_named_and_the_picture_stays(window, opened, tmp_path):
    (tmp_path / "bad.lingomodel").write_bytes(b"nonsense" * 9)
    window.open_paths([tmp_path / "bad.lingomodel"])
    view = opened(save(tmp_path / "a.wav", speech("french", 2)))
    assert "bad.lingomodel" in view.verdict.explanation.text()
    assert view.stack.spectrogram.shown.values.any()


def test_a_folder_goes_to_the_archive_whose_rows_open_in_the_lanes(window, settle, samples, tmp_path):
    for name in ("a", "b"):
        shutil.copy(samples / "french.flac", tmp_path / f"{name}.flac")
    window.open_paths([tmp_path])
    settle(window)
    assert window.current.archive.isVisible()
    window.context.actions["next_file"].trigger()
    settle(window)
    assert window.current.recording.isVisible()
    assert Path(window.current.result.path).parent == tmp_path


def test_first_use_offers_the_download_which_can_fail_stop_and_come_from_a_folder(
    make_window, settle, tmp_path, monkeypatch, qtbot
):
    missing, asked, stopped = ["whisper-base"], [], threading.Event()

    def install(name, monitor, folder):
        asked.append(folder)
        if len(asked) == 1:
            raise ModelError("whisper-base cannot be downloaded.")
        if folder is None:
            monitor.report(0.5, "Downloading")
            stopped.wait(100)
            monitor.check()
        missing.remove(name)

    for module in (model_selection, context, installer):
        monkeypatch.setattr(module, "missing_encoders", lambda _: list(missing))
    monkeypatch.setattr(installer, "install", install)
    monkeypatch.setattr(dialogs, "choose_folder", lambda *_: tmp_path)
    window = make_window()
    window.open_paths([save(tmp_path / "a.wav", speech("french", 4))])
    settle(window)
    offer = window.current.recording.installer
    assert offer.isVisible()
    assert "290 MB" in offer.text.text()
    assert asked == []

    offer.download_button.click()
    settle(window)
    assert offer.problem.text.text() == "whisper-base cannot be downloaded."
    offer.download_button.click()
    qtbot.waitUntil(lambda: offer.progress.bar.value() == 500, timeout=100_000)
    offer.progress.cancel_button.click()
    stopped.set()
    settle(window)
    assert offer.download_button.text().strip() == "Resume"
    offer.folder_button.click()
    settle(window)
    assert asked == [None, None, tmp_path]
    assert not offer.isVisible()
    assert window.current.result.language == "fr"


def test_a_folder_waits_for_the_download(make_window, settle, samples, tmp_path, monkeypatch):
    missing = ["whisper-base"]
    for module in (model_selection, context, installer):
        monkeypatch.setattr(module, "missing_encoders", lambda _: list(missing))
    monkeypatch.setattr(installer, "install", lambda name, *_: missing.remove(name))
    shutil.copy(samples / "french.flac", tmp_path)
    window = make_window()
    window.open_paths([tmp_path])
    settle(window)
    [offer] = window.findChildren(installer.Installer)
    assert window.current.archive.rows.done == 0
    offer.download_button.click()
    settle(window)
    assert window.current.archive.rows.done == 1


def test_a_download_asked_for_elsewhere_also_serves_identify(make_window, settle, samples, monkeypatch):
    missing = ["whisper-base"]
    for module in (model_selection, context, installer):
        monkeypatch.setattr(module, "missing_encoders", lambda _: list(missing))
    monkeypatch.setattr(installer, "install", lambda name, *_: missing.remove(name))
    window = make_window()
    window.open_paths([samples / "french.flac"])
    settle(window)
    window.context.when_installed("fast", lambda: None)
    QApplication.activeModalWidget().findChild(installer.Installer).download_button.click()
    settle(window)
    assert window.current.result.language == "fr"
