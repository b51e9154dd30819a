import pytest
from PySide6.QtCore import Qt

import lingoscope
from lingoscope_app.gui.widgets import dialogs
from tests.corpora import QUICK


@pytest.fixture(scope="module")
def model_file(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "Trio.lingomodel"
    lingoscope.train(corpus, method="gmm", settings=QUICK).save(path)
    return path


@pytest.fixture
def library(window, train, model_file, settle):
    window.open_paths([model_file])
    settle(window)
    return train.library


def names(window):
    return [choice.name for choice in window.context.models.choices()]


def test_a_dropped_model_is_imported_and_described(library, window):
    assert library.isVisible() and "Trio" in names(window)
    row = [library.list.currentItem().text(column) for column in range(5)]
    assert row[:4] == ["Trio", "gmm", "English, French and Italian", "voices: 22 s, 9 clips, 3 speakers"]
    assert row[4].endswith("%")


def test_renaming_and_a_name_that_is_taken(library, window, settle, qtbot):
    for typed in ("<b>Mine</b>", "FAST"):
        window.context.actions["rename-model"].trigger()
        qtbot.keyClicks(library.list.focusWidget(), typed)
        qtbot.keyClick(library.list.focusWidget(), Qt.Key.Key_Return)
        settle(window)
        assert library.list.currentItem().text(0) == "<b>Mine</b>" and "<b>Mine</b>" in names(window)
    assert window.notice.history[-1] == ("danger", "There is already a model called “FAST”.")
    assert library.isVisible()


def test_deleting_can_be_undone_and_spares_built_in_models(library, window, settle):
    window.context.actions["delete-model"].trigger()
    settle(window)
    assert "Trio" not in names(window) and library.entry.key == "fast"
    assert not window.context.actions["delete-model"].isEnabled()
    window.notice.offer_button.click()
    settle(window)
    assert library.entry.name == "Trio"


def test_an_export_is_the_same_file(library, window, model_file, tmp_path, settle, monkeypatch):
    monkeypatch.setattr(dialogs, "choose_save_path", lambda _, title, name, filters: tmp_path / name)
    window.context.actions["export-model"].trigger()
    settle(window)
    assert (tmp_path / "Trio.lingomodel").read_bytes() == model_file.read_bytes()


def test_a_damaged_file_is_refused_and_a_lost_one_explained(library, window, model_file, tmp_path, settle):
    (tmp_path / "cut.lingomodel").write_bytes(model_file.read_bytes()[:-9])
    window.open_paths([tmp_path / "cut.lingomodel"])
    settle(window)
    assert "damaged" in window.notice.history[-1][1] and "cut" not in names(window)
    library.entry.path.unlink()
    window.context.models.changed.emit()
    settle(window)
    assert "cannot be read" in library.entry.problem and not library.use_button.isEnabled()
