"""The selected segments' times, speaker and text."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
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
from lingoscope.tiers import SPEAKER, TEXT, TierKind
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.axis import length_text
from lingoscope_app.gui.project.speakers import SpeakerBox
from lingoscope_app.gui.record.cast import Cast
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.widgets.basics import ElidedLabel, column, label, row, swatch

_MOST_DESCRIBED = 50
_KEYS = {
    "1–9": "Label the selection",
    "K": "Languages or speakers",
    "T": "Type text",
    "N": "Next unlabelled phrase",
    "↓ ↑": "Next, previous segment",
    "Space": "Play; digits label as it goes",
}


class SegmentPanel(QStackedWidget):
    """While no segment is selected it lists the keys."""

    left = Signal()
    """The user is done with a field, and the keys belong to the lanes again."""

    def __init__(self, context: AppContext, session: Session, cast: Cast) -> None:
        super().__init__()
        self._session, self._cast = session, cast
        self._dot, self.title, self._length = label(), ElidedLabel(role="heading"), label(role="small")
        self.start, self.end = self._time_field("Start"), self._time_field("End")
        self.speaker = SpeakerBox(context, "Speaker of the segment", "The recording's speaker")
        self.speaker.chosen.connect(self._set_speaker)
        self.text = QPlainTextEdit(readOnly=True, placeholderText="No text here. Press T to type it.")
        self.text.setAccessibleName("Text")
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.text.setFixedHeight(68)
        for field in (self.start, self.end):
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
            column(heading, times, self.speaker, self.text, None),
        ):
            page = QWidget()
            page.setLayout(layout)
            self.addWidget(page)
        self.setFixedHeight(self.sizeHint().height())
        session.selected.connect(self._show)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            leaving = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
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
        chosen = self._session.chosen
        self.setCurrentIndex(bool(chosen))
        if not chosen:
            return
        single, tier = len(chosen) == 1, chosen[0].tier
        title = "Text" if tier == TEXT else self._cast.title(chosen[0])
        self.title.setText(title if single else counted(len(chosen), "segment"))
        self._dot.setVisible(single and tier != TEXT)
        self._dot.setPixmap(swatch(self._cast.fill(chosen[0])).pixmap(16, 16))
        self._length.setText(length_text(sum(label.end - label.start for label in chosen)))
        # A language or text in a speaker's own row is theirs whatever the turns say.
        own = tier == SPEAKER or all(label.speaker_id for label in chosen)
        self.speaker.show_speakers({s.speaker_id for s in (chosen if own else self._alongside(SPEAKER))})
        unnamed = tier == SPEAKER and chosen[0].undetermined
        self.speaker.setPlaceholderText("Who is this?" if unnamed else "Several speakers")
        if unnamed:
            self.speaker.show_placeholder()
        self.speaker.setEnabled(tier == SPEAKER or not own)
        self.text.setPlainText("\n".join(text.value for text in self._alongside(TEXT)[:_MOST_DESCRIBED]))
        for field, seconds in ((self.start, chosen[0].start), (self.end, chosen[-1].end)):
            field.blockSignals(True)
            field.setValue(seconds)
            field.blockSignals(False)
            field.setEnabled(single)

    def _alongside(self, tier: TierKind) -> list[Label]:
        """What another tier has accepted in the selected time."""
        first, last = self._session.chosen[0], self._session.chosen[-1]
        found = self._session.editor.between(first.start, last.end, first.channel, tier)
        own = [
            s for s in found if None in (s.speaker_id, first.speaker_id) or s.speaker_id == first.speaker_id
        ]
        return [label for label in own if not label.suggested]

    def _move(self, side: str, seconds: float) -> None:
        """A boundary that is shared moves for both segments, as it does when dragged."""
        editor = self._session.editor
        for old in self._session.chosen[:1]:
            if other := editor.neighbour(old, side):
                editor.move_boundary(
                    *((other.id, old.id) if side == "start" else (old.id, other.id)), seconds
                )
            else:
                editor.move(old.id, *((seconds, old.end) if side == "start" else (old.start, seconds)))
            self._session.show_again()

    def _set_speaker(self, speaker_id: int | None) -> None:
        self._session.editor.set_speaker(self._session.chosen_ids, speaker_id)
        self._session.show_again()
        self.left.emit()
