"""The strip under the table in which a row is heard and decided."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from lingoscope.archive.decisions import NO_SPEECH, tracks_of
from lingoscope.archive.entry import Entry, Question
from lingoscope.decision.result import TrackResult
from lingoscope.languages import display_name
from lingoscope.tables import printable
from lingoscope.wording import confidence_text, counted, percent
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.archive.columns import note
from lingoscope_app.gui.archive.review import KEYS, Review
from lingoscope_app.gui.archive.rows import ArchiveRow
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.axis import TimeAxis
from lingoscope_app.gui.lanes.plot import Mouse
from lingoscope_app.gui.lanes.timeline import TimelineLane
from lingoscope_app.gui.theme import theme
from lingoscope_app.gui.widgets.basics import (
    ElidedLabel,
    action_button,
    button,
    column,
    label,
    reword,
    row,
    tooltip,
)
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.key_button import KeyButton, Meaning
from lingoscope_app.gui.widgets.languages import language_completer
from lingoscope_app.gui.widgets.new_label import checked_label
from lingoscope_app.gui.widgets.panels import Frame

_EACH = Meaning("Each as it is", "Each", lambda: theme().colors.accent)


class ReviewPanel(Frame):
    """`selected` gives the rows that a key decides, and `in_use` the labels that the archive has."""

    typed = Signal()
    """The name field is done with, so the keys can go back to the table."""

    def __init__(
        self,
        context: AppContext,
        review: Review,
        selected: Callable[[], Sequence[ArchiveRow]],
        in_use: Callable[[], Sequence[str]],
    ) -> None:
        super().__init__("surface")
        self._review, self._selected, self._in_use = review, selected, in_use
        self._parts: list[Question] = []
        self._count = 0
        self.commands = context.actions.add(self._action_rows(), owner=self)
        self.position, self.title = label(role="heading"), ElidedLabel()
        self.details = ElidedLabel(role="small")
        self.details.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.part = Choice("The part of the recording in question")
        self.part.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.part.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.play_button = button("Play", review.toggle_listening, icon="play", kind="primary")
        self.play_button.setToolTip("Play the speech in question  (Space)")
        self.play_button.setFixedWidth(78)
        self.strip = _Strip(review)
        self.keys = [KeyButton(digit) for digit in (*range(1, KEYS + 1), 0)]
        for key in self.keys:
            key.clicked.connect(self.commands[f"review-{key.digit}"].trigger)
        self.keys[-1].show_meaning(_meaning(NO_SPEECH, None), "Mark as")
        self.keys[-1].setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.name = QLineEdit(placeholderText="Another language (L)", maxLength=80)
        self.name.setAccessibleName("Another language")
        self.name.setCompleter(language_completer(self.name))
        self.name.setFixedWidth(160)
        undoing = (action_button(self.commands[name]) for name in ("review-undo", "review-redo"))
        top = row(self.position, 4, self.title, 4, self.details, self.part, *undoing, margins=(12, 0, 12, 0))
        top.setStretch(4, 1)
        answers = row(self.play_button, 6, *self.keys, None, self.name, spacing=4, margins=(12, 0, 12, 0))
        (rule := Frame("footer")).setFixedHeight(1)
        self.setLayout(column(rule, 6, top, self.strip, 8, answers, spacing=0, margins=(0, 0, 0, 10)))
        review.changed.connect(self._show)
        review.saved.connect(self._offer_undo)
        review.listener.changed.connect(self._follow_listener)
        self.part.activated.connect(lambda number: review.ask(self._parts[number]))
        self.name.installEventFilter(self)
        # Queued, because a completer that is open writes its choice into the field after this signal.
        self.name.returnPressed.connect(self._name, Qt.ConnectionType.QueuedConnection)
        self._show()

    def set_place(self, number: int, total: int, selected: int) -> None:
        place = f"{number + 1:,} of {total:,}" if number >= 0 else ""
        self.position.setText(f"{selected:,} selected" if selected > 1 else place)
        if (selected > 1) != (self._count > 1) or selected > 1:
            self._count = selected
            self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            self.name.clear()
            self.typed.emit()
        return False

    def _action_rows(self) -> list[Action]:
        review, key = self._review, QKeySequence.StandardKey
        deciding = partial(Action, menu="Label", section="review")
        return [
            Action("review-play", "Play", "Play the speech in question", review.toggle_listening, "Space"),
            deciding("review-1", text="Confirm", run=partial(self._pick, 1), keys=("1", "Y")),
            *(
                Action(
                    f"review-{digit}",
                    "Label/Choose",
                    f"Choice {digit}",
                    partial(self._pick, digit),
                    str(digit),
                    section="review",
                    sheet_text=f"Choose another of the languages on offer (2 to {KEYS})"
                    if digit == 2
                    else "",
                )
                for digit in range(2, KEYS + 1)
            ),
            deciding("review-name", text="Name another language", run=self._ask_name, keys="L"),
            deciding("review-0", text="No speech", run=partial(self._pick, 0), keys="0"),
            deciding("review-part", text="Next track or language in the file", run=self._next_part, keys="T"),
            deciding(
                "review-clear",
                text="Go back to the model's answer",
                run=lambda: review.take_back(self._selected()),
                keys="Del",
            ),
            Action("review-undo", "Edit", "Undo the decision", review.undo, key.Undo, "undo", section="undo"),
            Action("review-redo", "Edit", "Redo the decision", review.redo, key.Redo, "redo", section="undo"),
        ]

    def _pick(self, digit: int) -> None:
        options = self._review.options
        if digit == 0 or digit in options:
            language = NO_SPEECH if digit == 0 else None if digit == 1 else options[digit][0]
            self._review.decide(language, self._selected())

    def _ask_name(self) -> None:
        self.name.setFocus()

    def _name(self) -> None:
        if self.name.text().strip() and (language := checked_label(self, self.name.text(), self._in_use())):
            self.name.clear()
            self.typed.emit()
            self._review.name(language, self._selected())

    def _next_part(self) -> None:
        if self._parts:
            self._review.ask(self._parts[(self.part.currentIndex() + 1) % len(self._parts)])

    def _show(self) -> None:
        review, several = self._review, self._count > 1
        entry, question = review.row.entry if review.row else None, review.question
        self.title.setText(printable(review.row.name) if review.row and not several else "")
        said = f"A key decides for all {counted(self._count, 'recording')}." if several else _details(entry)
        self.details.setText(printable(said))
        self.details.setToolTip(tooltip(printable(said)))
        self._offer_parts(entry, question)
        self.strip.show_question(entry, question)
        for digit, key in enumerate(self.keys[:KEYS], 1):
            if digit in review.options:
                meaning = _meaning(*review.options[digit])
                if several:
                    meaning = _EACH if digit == 1 else meaning._replace(remark="")
                key.show_meaning(meaning, "Confirm" if digit == 1 else "Choose")
            key.setVisible(digit in review.options)
            self.commands[f"review-{digit}"].setEnabled(digit in review.options)
        for control in (self.play_button, self.keys[-1], self.name):
            control.setEnabled(question is not None)
        for name in ("play", "name", "0"):
            self.commands[f"review-{name}"].setEnabled(question is not None)
        self.commands["review-part"].setEnabled(len(self._parts) > 1)
        self._offer_undo()

    def _offer_undo(self) -> None:
        self.commands["review-undo"].setEnabled(self._review.can_undo)
        self.commands["review-redo"].setEnabled(self._review.can_redo)

    def _offer_parts(self, entry: Entry | None, question: Question | None) -> None:
        tracks = [t for t in tracks_of(entry.result) if t.status != "error"] if entry and entry.result else []
        parts: dict[Question, str] = {}
        for track in tracks if entry else ():
            assert entry
            where = f"{_track_name(track)}: " if len(tracks) > 1 else ""
            for language in dict.fromkeys([track.language, *track.shares]):
                share = (
                    f" {percent(track.shares[language])}"
                    if len(track.shares) > 1 and language in track.shares
                    else ""
                )
                text = where + (display_name(language) if language else "No speech") + share
                parts.setdefault(entry.question_about(track.track, language), text)
            if len(track.shares) > 1:
                parts.setdefault(
                    entry.question_about(track.track, track.language, whole=True), f"{where}All of the speech"
                )
        self._parts = list(parts)
        self.part.clear()
        self.part.addItems([printable(text) for text in parts.values()])
        self.part.setCurrentIndex(self._parts.index(question) if question in parts else -1)
        self.part.setVisible(len(parts) > 1)

    def _follow_listener(self) -> None:
        reword(self.play_button, *(("Stop", "stop") if self._review.listener.playing else ("Play", "play")))
        theme().set_icon(self.play_button, "stop" if self._review.listener.playing else "play", "on_accent")


def _meaning(language: str, probability: float | None) -> Meaning:
    if language == NO_SPEECH:
        return Meaning("No speech", "None", lambda: theme().colors.border)
    name, chance = (
        printable(display_name(language)),
        "" if probability is None else confidence_text(probability),
    )
    return Meaning(name, name, partial(theme().language_color, language), chance)


def _track_name(track: TrackResult) -> str:
    facts = [track.title and track.title[:30], f"tagged {display_name(track.tag)}" if track.tag else "no tag"]
    return f"Track {track.track + 1} ({', '.join(filter(None, facts))})"


def _details(entry: Entry | None) -> str:
    if entry is None or entry.identified is None:
        return "It is waiting to be identified." if entry else ""
    guess, model = entry.identified.language, entry.identified.model or "model"
    if entry.in_force and not entry.missing:
        return f"Reviewed. The model ({model}) said {display_name(guess) if guess else 'no speech'}."
    return note(entry)


class _Strip(TimelineLane):
    """A click asks about the language there, and plays from that place."""

    def __init__(self, review: Review) -> None:
        super().__init__(TimeAxis(), "review", "Timeline")
        self._review = review
        self.axis.setParent(self)
        self.hide_button.hide()
        review.listener.moved.connect(self.axis.move_cursor)

    def show_question(self, entry: Entry | None, question: Question | None) -> None:
        result = entry.result if entry and question else None
        segments = [s for s in result.segments if s.track == question.track] if result and question else []
        duration = result.duration or 0 if result else 0
        if (tuple(segments), duration) != (self.segments, self.axis.duration):
            self.axis.reset(duration)
            self.set_segments(segments)

    def click(self, mouse: Mouse) -> None:
        row, segment = self._review.row, self.segment_at(mouse.seconds, mouse.y)
        if row and segment:
            self._review.ask(
                row.entry.question_about(segment.track, segment.language), segment, mouse.seconds
            )

    def drag(self, mouse: Mouse) -> None:
        """There is nothing to select here."""
