"""The box that opens on the text lane for typing. What is typed is saved as it goes, as one step to undo."""

from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from lingoscope.project.records import Label
from lingoscope.tiers import TEXT
from lingoscope_app.gui.lanes.plot import GUTTER, RIGHT_MARGIN
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.record.tier_lane import TierLane

_SAVE_AFTER_MS = 1000
_NARROWEST, _HEIGHT = 360, 58
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class TextBox(QPlainTextEdit):
    def __init__(self, session: Session, lane: TierLane, parent: QWidget) -> None:
        super().__init__(
            parent, placeholderText="Enter saves, and Shift+Enter starts a line", tabChangesFocus=True
        )
        self.setAccessibleName("Text of the segment")
        self._session, self._lane = session, lane
        self._label: Label | None = None
        self._saved_revision: int | None = None
        self._saving = QTimer(self, interval=_SAVE_AFTER_MS, singleShot=True)
        self._saving.timeout.connect(self.save)
        self.textChanged.connect(self._saving.start)
        session.axis.view_changed.connect(self._place)
        self.hide()

    def open(self) -> None:
        """On the selected text, on the text that fills most of the selection, or else on new text."""
        self.finish()
        session, stretch = self._session, self._session.stretch()
        if stretch is None:
            return
        new = stretch._replace(tier=TEXT)
        fitting = [
            text
            for text in session.editor.beside(new, new.start, new.end)
            if 2 * (min(text.end, new.end) - max(text.start, new.start)) > new.end - new.start
        ]
        self._label, self._saved_revision = next(iter(fitting), new), None
        if not fitting:
            session.editor.room_for_text(new)  # refuse now, before anything is typed
        elif fitting != session.chosen:
            session.select(fitting, settled=False)
        session.set_tier(TEXT)
        self.setPlainText(self._label.value)
        self.moveCursor(self.textCursor().MoveOperation.End)
        self.show()
        self._place()
        self.raise_()
        self.setFocus()

    def save(self) -> None:
        self._saving.stop()
        if (label := self._label) and self.document().isModified():
            editor, text = self._session.editor, self.toPlainText()
            editor.refresh()
            before = editor.revision
            if editor.find([label.id]):
                saved = editor.set_text(label.id, text, amend=editor.revision == self._saved_revision)
            else:
                saved = editor.write(label.start, label.end, text, label.channel, label.speaker_id)
            self.document().setModified(False)
            self._saved_revision = editor.revision if editor.revision != before else None
            self._label = saved[0] if saved else label._replace(id=0)
            self._session.show_edit(saved)

    def finish(self) -> None:
        """If the text cannot be saved, the box stays open with it."""
        self.save()
        had_focus, self._label = self.hasFocus(), None
        if had_focus:
            self._lane.plot.setFocus()
        self.hide()

    def close_for_good(self) -> None:
        """Before another recording is shown, which must not get this one's text even if saving fails."""
        try:
            self.save()
        finally:
            self._label = None
            self.finish()

    def event(self, event: QEvent) -> bool:
        keeps = (*_ENTER, Qt.Key.Key_Escape, Qt.Key.Key_Up, Qt.Key.Key_Down)
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in keeps
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finish()
        elif event.key() not in _ENTER:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.finish()
            before = self._session.axis.selection
            self._session.walk_on()
            if self._session.axis.selection not in (None, before):
                self.open()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        reasons = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason
        self.save() if event.reason() in reasons else self.finish()

    def _place(self) -> None:
        if self._label and (parent := self.parentWidget()):
            plot, axis = self._lane.plot, self._session.axis
            room = plot.width() - GUTTER - RIGHT_MARGIN
            left, right = (room * (time - axis.start) / axis.span for time in self._label[:2])
            width = min(max(right - left, _NARROWEST), room)
            self.move(plot.mapTo(parent, QPoint(GUTTER + round(min(max(left, 0), room - width)), 0)))
            self.resize(round(width), _HEIGHT)
