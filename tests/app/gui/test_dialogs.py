from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMessageBox

from lingoscope_app.gui.settings import user_settings
from lingoscope_app.gui.widgets import dialogs
from lingoscope_app.gui.widgets.languages import LanguageChooser, language_completer
from lingoscope_app.gui.widgets.new_label import checked_label

FILTERS = "Workbook (*.xlsx);;CSV (*.csv)"


@pytest.mark.parametrize(
    ("typed", "chosen", "saved"),
    [
        ("a.CSV", "Workbook (*.xlsx)", "a.CSV"),
        ("a", "CSV (*.csv)", "a.csv"),
        ("tape 1.2", "", "tape 1.2.xlsx"),
        ("call.wav", "CSV (*.csv)", "call.wav.csv"),
    ],
)
def test_a_saved_name_ends_in_a_suffix_on_offer(qapp, monkeypatch, tmp_path, typed, chosen, saved):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / typed), chosen))
    assert dialogs.choose_save_path(None, "Export", "x.xlsx", FILTERS) == tmp_path / saved


def test_no_file_is_replaced_unasked(qapp, monkeypatch, tmp_path):
    (tmp_path / "a.csv").write_text("notes")
    user_settings().setValue("last_folder", str(tmp_path))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, offered, ___: (offered, ""))
    assert dialogs.choose_save_path(None, "Export", "a.csv", FILTERS) == Path(tmp_path, "a 2.csv")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "a"), "CSV (*.csv)"))
    monkeypatch.setattr(dialogs, "confirm", lambda *_: False)
    assert dialogs.choose_save_path(None, "Export", "a.csv", FILTERS) is None


@pytest.mark.parametrize(
    ("clicked", "label"), [("Use Spanish", "es"), ("Keep “Spansh”", "spansh"), ("Cancel", None)]
)
def test_a_near_miss_asks_before_it_becomes_a_label(qapp, monkeypatch, clicked, label):
    def answer(box):
        assert "Did you mean Spanish?" in box.text()
        next(button for button in box.buttons() if button.text().replace("&", "") == clicked).click()

    monkeypatch.setattr(QMessageBox, "exec", answer)
    assert checked_label(None, "Spansh") == label
    assert checked_label(None, "Spansh", ["spansh"]) == "spansh"


def test_rare_languages_are_completed_after_common_ones(qtbot):
    qtbot.addWidget(field := QLineEdit())
    field.setCompleter(completer := language_completer(field))
    qtbot.keyClicks(field, "en")
    assert completer.currentCompletion() == "English"
    field.clear()
    qtbot.keyClicks(field, "adyg")
    assert completer.currentCompletion() == "Adyghe"
    completer.popup().hide()


def test_a_chooser_that_takes_any_name_asks_too(qtbot, monkeypatch):
    monkeypatch.setattr(QMessageBox, "exec", lambda box: box.defaultButton().click())
    qtbot.addWidget(chooser := LanguageChooser(open_ended=True))
    chooser.set_available(["en", "es"])
    qtbot.keyClicks(chooser.search, "Spansh, Adyghe")
    chooser.search.returnPressed.emit()
    assert chooser.chosen == ("es", "ady")
