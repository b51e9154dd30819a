"""Whole recordings and whole projects, through the window."""

import shutil
from pathlib import Path

from PySide6.QtTest import QTest

from lingoscope.project.editing import LabelEditor
from lingoscope.project.project import Project
from lingoscope_app.gui.project.recordings import RenameDialog
from lingoscope_app.gui.project.speakers import SpeakerDialog, SpeakersDialog
from lingoscope_app.gui.project.trash import TrashDialog
from lingoscope_app.gui.record.importing import ImportDialog

EAF = Path(__file__).parents[3] / "fixtures" / "interview.eaf"


def names(user):
    return [entry.recording.name for entry in user.workspace.list.shown]


def test_dropped_files_are_added_and_labelled_many_at_a_time(make_user, samples, tmp_path):
    user = make_user()
    assert user.workspace.capture.isVisible()
    (tmp_path / "broken.wav").write_text("no sound")
    user.window.open_paths([samples / "french.flac", tmp_path / "broken.wav", samples / "italian.flac"])
    user.settle()
    assert user.told.startswith("Added 2 recordings.")
    assert "broken.wav" in user.told
    user.press("2")
    user.settle()
    assert [(clip.language, clip.start) for clip in user.project.clips()] == [("es", None)] * 2
    user.press("Ctrl+Z")
    user.settle()
    assert user.project.clips() == []
    user.workspace.search.setText("ITAL unlabelled")
    assert names(user) == ["italian"]
    assert user.session.recording.name == "italian"


def test_deleting_is_undone_from_the_notice_or_the_trash(user, samples):
    user.press("1", "Esc")
    user.choose("delete_recordings")
    assert names(user) == []
    user.window.notice.offer_button.click()
    user.settle()
    assert names(user) == ["english-then-spanish"]
    user.workspace.list.step(1)
    user.workspace.list.setFocus()
    user.press("Del")
    user.choose("trash")
    assert user.project.clips() == []
    user.dialog(TrashDialog).restore_button.click()
    assert len(user.project.clips()) == 1


def test_labels_are_imported_by_tier_exported_and_added_to_a_file(user, tmp_path):
    user.choose("import_labels", choose_file=EAF)
    dialog = user.dialog(ImportDialog)
    assert [choice.currentText() for choice in dialog.choices.values()] == [
        "Text",
        "Languages",
        "Keep for export",
    ]
    dialog.accept()
    user.settle()
    assert user.labels == [(0.5, 2.5, "es"), (3, 4, "en")]
    user.choose("export_audacity", choose_save_path=tmp_path / "out.txt")
    assert "0.500000\t2.500000\tnote@A: buenos días\n" in (tmp_path / "out.txt").read_text("utf-8")
    user.choose("export_tier", choose_file=EAF, choose_save_path=tmp_path / "more.eaf")
    assert 'TIER_ID="language"' in (tmp_path / "more.eaf").read_text("utf-8")
    for _ in range(2):
        user.choose("export_project_clips", choose_folder=tmp_path)
    assert len(list(tmp_path.glob("Default project clips*/e[ns]/*.wav"))) == 4


def test_withheld_consent_stops_an_export(user, tmp_path):
    user.press("1")
    user.choose("speakers")
    speakers = user.dialog(SpeakersDialog)
    speakers.add_button.click()
    form = user.dialog(SpeakerDialog)
    form.name.clear()
    form.accept()
    assert "needs a name" in form.problem.text.text()
    form.name.setText("<b>P01</b> & co")
    form.languages.setText("Farsi; en")
    form.consent.setCurrentText("Withheld")
    form.accept()
    assert [speakers.table.topLevelItem(0).text(n) for n in (0, 2, 3)] == [
        "<b>P01</b> & co",
        "Persian, English",
        "Withheld",
    ]
    speakers.reject()
    user.page.speaker.setCurrentIndex(1)
    user.page.speaker.activated.emit(1)
    user.choose("export_textgrid", choose_save_path=tmp_path / "out.TextGrid")
    assert "withheld consent" in user.told
    assert not (tmp_path / "out.TextGrid").exists()


def test_a_moved_file_is_found_again(make_user, samples, tmp_path, monkeypatch):
    original = Path(shutil.copy(samples / "french.flac", tmp_path))
    project = Project.default()
    LabelEditor(project, project.recordings.add(original, copy=False).id).assign(1, 2, "fr")
    (tmp_path / "elsewhere").mkdir()
    original.rename(tmp_path / "elsewhere" / "renamed.flac")
    user = make_user()
    assert user.page.problem.isVisible()
    assert user.workspace.list.chosen[0].missing
    assert user.workspace.digits.languages == ["fr"]
    monkeypatch.setattr("lingoscope_app.gui.widgets.dialogs.choose_folder", lambda *_: tmp_path)
    user.page.search_button.click()
    user.settle()
    assert not user.page.problem.isVisible()
    assert (user.page.stack.sound.file.path.name, user.labels) == ("renamed.flac", [(1, 2, "fr")])


def test_projects_are_made_and_reopened(user, samples, tmp_path):
    user.press("1")
    user.choose("new_project", choose_save_path=tmp_path / "Tehran & co")
    assert (names(user), user.session.recording) == ([], None)
    user.choose("add_recordings", choose_files=[samples / "french.flac"])
    user.choose("rename_recording")
    QTest.keyClicks(user.dialog(RenameDialog).name, "Session one")
    user.dialog(RenameDialog).accept()
    user.choose("open_project", choose_folder=tmp_path)
    assert "is not a Lingoscope project" in user.told
    user.choose("default_project")
    assert user.labels == [(0, 27.9, "en")]
    user.choose("recent_project_0")
    assert (names(user), user.session.labels) == (["Session one"], [])


def test_edits_from_another_window_are_kept(user):
    LabelEditor(Project.open(user.project.folder), 1).assign(20, 25, "fr")
    user.drag(2, 8)
    user.press("1")
    assert user.labels == [(2, 8, "en"), (20, 25, "fr")]


def test_a_replaced_file_waits_for_the_users_word(make_user, samples, tmp_path):
    original = Path(shutil.copy(samples / "french.flac", tmp_path))
    project = Project.default()
    LabelEditor(project, project.recordings.add(original, copy=False).id).assign(1, 2, "fr")
    shutil.copy(samples / "italian.flac", original)
    user = make_user()
    assert (user.page.change.isVisible(), project.clips()) == (True, [])
    assert "File changed" in user.workspace.list.chosen[0].details
    user.page.keep_button.click()
    user.settle()
    assert (user.page.change.isVisible(), len(project.clips())) == (False, 1)


def test_a_project_remembers_its_model_and_languages_also_when_it_is_moved(user, tmp_path):
    panel, model = user.page.suggestions, user.project.models.add(EAF.parent / "gmm-1.lingomodel", "Mine")
    user.window.context.models.changed.emit()
    panel.model_chooser.setCurrentIndex(index := panel.model_chooser.findData(str(model.path)))
    panel.model_chooser.activated.emit(index)
    panel.restrict.click()
    user.workspace.digits.save(["fr", "mdw"])
    moved = shutil.copytree(user.project.folder, tmp_path / "moved")
    user.choose("new_project", choose_save_path=tmp_path / "other")
    assert (panel.model_chooser.key, panel.restrict.isChecked()) == ("fast", False)
    user.choose("open_project", choose_folder=moved)
    assert (panel.model_chooser.key, panel.restrict.isChecked()) == (
        str(moved / "models" / model.path.name),
        True,
    )
    assert user.workspace.digits.languages == ["fr", "mdw"]
