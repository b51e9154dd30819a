"""Choosing, adding and editing the project's speakers."""

import re
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QTreeWidgetItem, QWidget

from lingoscope.errors import LingoscopeError
from lingoscope.languages import display_name
from lingoscope.project.records import Speaker
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.widgets.basics import button, row
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.forms import FormDialog, Sheet
from lingoscope_app.gui.widgets.items import (
    boxed_table,
)
from lingoscope_app.gui.widgets.new_label import checked_labels

CONSENT: dict[object, str] = {"unknown": "Not asked", "given": "Given", "withheld": "Withheld"}
_NOBODY, _NEW = 0, -1


class SpeakerBox(Choice):
    """`nobody` is the text of the first item, which stands for no speaker."""

    chosen = Signal(object)

    def __init__(self, context: AppContext, name: str = "Speaker", nobody: str = "No speaker") -> None:
        super().__init__(name)
        self._context, self._nobody = context, nobody
        self._id: int | None = _NOBODY
        self.fit_letters(11)
        self.setPlaceholderText("Several speakers")
        self._fill()
        self.activated.connect(self._picked)
        context.project_changed.connect(self._forget)
        context.project_edited.connect(self._fill)

    def speaker_id(self) -> int | None:
        return self.currentData() or None

    def show_speakers(self, ids: set[int | None]) -> None:
        """Show the speaker that some recordings or segments share, if they do."""
        self._id = (next(iter(ids), None) or _NOBODY) if len(ids) <= 1 else None
        if self._id is not None and self.findData(self._id) < 0:
            self._fill()
        self.setCurrentIndex(self.findData(self._id))

    def show_placeholder(self) -> None:
        self._id = None
        self.setCurrentIndex(-1)

    def _fill(self) -> None:
        self.clear()
        self.addItem(self._nobody, _NOBODY)
        for speaker in self._context.project.speakers.all():
            self.addItem(speaker.name + " (no consent)" * (speaker.consent == "withheld"), speaker.id)
        self.addItem("New speaker…", _NEW)
        if self._id is not None and self.findData(self._id) < 0:
            self._id = _NOBODY
        self.setCurrentIndex(self.findData(self._id))

    def _picked(self) -> None:
        if self.currentData() == _NEW:
            self.setCurrentIndex(self.findData(self._id))
            SpeakerDialog(self._context, self, None, lambda speaker: self._choose(speaker.id)).open()
        else:
            self._choose(self.speaker_id())

    def _choose(self, speaker_id: int | None) -> None:
        self.show_speakers({speaker_id})
        self.chosen.emit(speaker_id)

    def _forget(self) -> None:
        self._id = _NOBODY
        self._fill()


class SpeakerDialog(FormDialog):
    def __init__(
        self,
        context: AppContext,
        parent: QWidget,
        speaker: Speaker | None,
        then: Callable[[Speaker], object],
    ) -> None:
        text = "Use a pseudonym. Exports leave out speakers who withheld their consent to sharing."
        super().__init__(parent, "Edit speaker" if speaker else "New speaker", text, "Save")
        self._context, self._then = context, then
        self._speaker = speaker = speaker or Speaker(0, context.project.speakers.free_name())
        self.name = QLineEdit(speaker.name)
        self.name.selectAll()
        self.gender = Choice("Gender", {gender: gender for gender in ("female", "male", "other")})
        self.gender.setEditable(True)
        self.gender.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.gender.setCurrentText(speaker.gender or "")
        self.languages = QLineEdit(_native(speaker), placeholderText="For example: Farsi, English")
        self.consent = Choice("Consent to sharing", CONSENT)
        self.consent.setCurrentIndex(self.consent.findData(speaker.consent))
        titles = ("Pseudonym", "Gender", "Native languages", "Consent to sharing")
        for title, field in zip(titles, (self.name, self.gender, self.languages, self.consent), strict=True):
            field.setAccessibleName(title)
            self.form.addRow(title, field)
        self.name.setFocus()

    def apply(self) -> None:
        project, old = self._context.project, self._speaker
        shown = {display_name(code): code for code in old.native_languages}
        typed = [name.strip() for name in re.split("[,;،、，]", self.languages.text())]
        shown |= checked_labels(self, [name for name in typed if name not in shown])
        with project.transaction():
            speaker = replace(
                old if old.id else project.speakers.add(self.name.text()),
                name=self.name.text(),
                gender=self.gender.currentText(),
                native_languages=tuple(shown.get(name, name) for name in typed),
                consent=self.consent.currentData(),
            )
            speaker = project.speakers.update(speaker)
        self._context.project_edited.emit()
        self._then(speaker)


class SpeakersDialog(Sheet):
    def __init__(self, context: AppContext) -> None:
        text = "Add the people you record, then choose one for a recording or a segment."
        super().__init__(context.window, "Speakers", text)
        self._context = context
        self._speakers: list[Speaker] = []
        self.table = boxed_table("Speakers", "Pseudonym", "Gender", "Native languages", "Consent to sharing")
        self.add_button = button("Add…", lambda: self._edit(None), icon="add")
        self.edit_button = button("Edit…", lambda: self._edit(self._current()))
        self.delete_button = button("Delete", self._delete)
        self.body.addWidget(self.table)
        self.body.addLayout(row(self.add_button, self.edit_button, self.delete_button, None, self.buttons))
        self.buttons.addButton(QDialogButtonBox.StandardButton.Close)
        self.table.itemActivated.connect(self.edit_button.click)
        self._fill()

    def _current(self) -> Speaker:
        return self._speakers[self.table.currentIndex().row()]

    def _fill(self, chosen: Speaker | None = None) -> None:
        self._speakers = self._context.project.speakers.all()
        self.table.clear()
        for index, speaker in enumerate(self._speakers):
            cells = [speaker.name, speaker.gender or "", _native(speaker), CONSENT[speaker.consent]]
            item = QTreeWidgetItem(self.table, cells)
            if speaker == chosen or not index:
                self.table.setCurrentItem(item)
        for needs_one in (self.edit_button, self.delete_button):
            needs_one.setEnabled(bool(self._speakers))
        self.problem.say(None)

    def _edit(self, speaker: Speaker | None) -> None:
        SpeakerDialog(self._context, self, speaker, self._fill).open()

    def _delete(self) -> None:
        speaker = self._current()
        try:
            self._context.project.speakers.delete(speaker.id)
        except LingoscopeError as error:
            self.problem.say(str(error), "warning")
            return
        self._fill()
        self.problem.say(f"{speaker.name} is in the project's trash, and can be restored from there.")
        self._context.project_edited.emit()


def _native(speaker: Speaker) -> str:
    return ", ".join(map(display_name, speaker.native_languages))
