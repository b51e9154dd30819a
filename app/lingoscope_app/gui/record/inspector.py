"""The selected segments' times, speaker and note."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QDoubleSpinBox,
    QGridLayout,
    QPlainTextEdit,
    QStackedWidget,
    QWidget,
)

from lingoscope.project.records import Label
from lingoscope.wording import counted
from lingoscope_app.gui.lanes.axis import length_text
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.label_lane import language_text
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, label, row, swatch

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

_SAVE_AFTER_MS = 500
_KEYS = {
    "1–9": "Label the selection",
    "N": "Next unlabelled phrase",
    "↓ ↑": "Next, previous segment",
    "S": "Split at the cursor",
    "M": "Merge with the next",
    "Space": "Play; digits label as it goes",
}


class Inspector(QStackedWidget):
    """While no segment is selected it lists the keys."""

    left = Signal()
    """The user is done with a field, and the keys belong to the lanes again."""

    def __init__(self, context: "AppContext", session: Session) -> None:
        super().__init__()
        self._session = session
        self._noted: Label | None = None
        self._dot, self.title, self._length = label(), ElidedLabel(role="heading"), label(role="small")
        self.start, self.end = self._time_field("Start"), self._time_field("End")
        self.speaker = SpeakerBox(context, "Speaker of the segment", "The recording's speaker")
        self.speaker.chosen.connect(self._set_speaker)
        self.note = QPlainTextEdit(placeholderText="Note  (T)", tabChangesFocus=True)
        self.note.setAccessibleName("Note")
        self.note.setFixedHeight(68)
        self._saving = QTimer(self, interval=_SAVE_AFTER_MS, singleShot=True)
        self._saving.timeout.connect(self.save_note)
        self.note.textChanged.connect(self._saving.start)
        for field in (self.note, self.start, self.end):
            field.installEventFilter(self)

        keys = QGridLayout()
        keys.setVerticalSpacing(7)
        for index, (key, meaning) in enumerate(_KEYS.items()):
            keys.addWidget(label(key, "key"), index, 0, Qt.AlignmentFlag.AlignLeft)
            keys.addWidget(label(meaning, "small"), index, 1)
        keys.setColumnStretch(1, 1)
        heading = row(self._dot, self.title, None, self._length, spacing=4)
        times = row(self.start, label("to", "small"), self.end, spacing=6)
        for layout in (
            column(label("No segment selected", "heading"), 2, keys, None),
            column(heading, times, self.speaker, self.note, None),
        ):
            page = QWidget()
            page.setLayout(layout)
            self.addWidget(page)
        self.setFixedHeight(self.sizeHint().height())
        session.selected.connect(self._show)

    def save_note(self) -> None:
        self._saving.stop()
        if self._noted and self.note.document().isModified():
            self.note.document().setModified(False)
            session = self._session
            session.editor.set_note([self._noted.id], self.note.toPlainText())
            self._noted = next(iter(session.editor.find([self._noted.id])), None)
            session.chosen = session.editor.find(session.chosen_ids)
            session.edited.emit()
            session.saved.emit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.save_note()
        elif isinstance(event, QKeyEvent):
            enter = watched is not self.note and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            leaving = enter or event.key() == Qt.Key.Key_Escape
            if event.type() == QEvent.Type.ShortcutOverride and (
                leaving or event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down)
            ):
                event.accept()
                return True
            if event.type() == QEvent.Type.KeyPress and leaving:
                self.left.emit()
                return True
        return False

    def _time_field(self, name: str) -> QDoubleSpinBox:
        field = QDoubleSpinBox(decimals=3, singleStep=0.01, maximum=1e6, suffix=" s")
        field.setAccessibleName(name)
        field.setKeyboardTracking(False)
        field.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        field.setMinimumWidth(80)
        field.valueChanged.connect(lambda value: self._move(name.lower(), value))
        return field

    def _show(self) -> None:
        self.save_note()
        chosen = self._session.chosen
        single = chosen[0] if len(chosen) == 1 else None
        if not (single and self._noted and single.note == self._noted.note):
            self.note.setPlainText(single.note if single else "")
        self._noted = single
        self.setCurrentIndex(bool(chosen))
        if not chosen:
            return
        self.title.setText(language_text(single) if single else counted(len(chosen), "segment"))
        self._dot.setVisible(bool(single and single.language))
        self._dot.setPixmap(swatch(chosen[0].language).pixmap(16, 16))
        self._length.setText(length_text(sum(label.end - label.start for label in chosen)))
        self.speaker.show_speakers({label.speaker_id for label in chosen})
        self.note.setEnabled(single is not None)
        for field, seconds in ((self.start, chosen[0].start), (self.end, chosen[-1].end)):
            field.blockSignals(True)
            field.setValue(seconds)
            field.blockSignals(False)
            field.setEnabled(single is not None)

    def _move(self, side: str, seconds: float) -> None:
        """A boundary that is shared moves for both segments, as it does when dragged."""
        editor = self._session.editor
        for old in self._session.chosen[:1]:
            edge = getattr(old, side)
            pair = [s for s in editor.between(edge - 1e-6, edge + 1e-6) if s.channel == old.channel]
            if len(pair) == 2 and pair[0].end == pair[1].start:
                editor.move_boundary(pair[0].id, pair[1].id, seconds)
            else:
                editor.move(old.id, *((seconds, old.end) if side == "start" else (old.start, seconds)))
            self._session.show_edit(editor.find([old.id]))

    def _set_speaker(self, speaker_id: int | None) -> None:
        self._session.show_edit(self._session.editor.set_speaker(self._session.chosen_ids, speaker_id))
        self.left.emit()
