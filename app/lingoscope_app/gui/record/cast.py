"""The speakers of the open recording, with their digits and colours, and how any label is named."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor

from lingoscope.languages import display_name
from lingoscope.project.records import Label, Speaker
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, TIERS
from lingoscope.wording import confidence_text
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.project.speakers import CONSENT
from lingoscope_app.gui.record.key_bar import DIGITS, KeyBar
from lingoscope_app.gui.record.session import Session
from lingoscope_app.gui.theme import mixed, theme
from lingoscope_app.gui.widgets.basics import button
from lingoscope_app.gui.widgets.choosers import Choice
from lingoscope_app.gui.widgets.forms import FormDialog
from lingoscope_app.gui.widgets.key_button import Meaning


class Cast(QObject):
    """`ids` are in the order of their digits. A speaker keeps theirs for as long as the recording is open."""

    changed = Signal()

    def __init__(self, context: AppContext, session: Session) -> None:
        super().__init__(session)
        self._context, self._session = context, session
        self.ids: list[int] = []
        self.voices: list[str] = []
        self._speakers: dict[int, Speaker] = {}
        self._editor: object = None
        session.edited.connect(self._follow)

    def reload(self) -> None:
        """Catch up with names and consent."""
        self._speakers = self._session.editor.project.speakers.by_id() if self._session.recording else {}
        self.changed.emit()

    def add(self, speaker_id: int) -> None:
        self.ids = list(dict.fromkeys([*self.ids, speaker_id]))
        self.reload()

    def name(self, row: int | str | None) -> str:
        if isinstance(row, int):
            return self._speakers[row].name if row in self._speakers else ""
        return row or "All"

    def color(self, row: int | str | None) -> QColor:
        rows = [*self.ids, *self.voices]
        return theme().speaker_color(rows.index(row)) if row in rows else theme().colors.unlabelled

    def withheld(self, row: int | str | None) -> bool:
        return isinstance(row, int) and row in self._speakers and self._speakers[row].consent == "withheld"

    def fill(self, label: Label) -> str | QColor:
        """A language, or a colour."""
        if label.tier == TEXT:
            return mixed(theme().colors.surface, theme().colors.accent, 0.22)
        return label.value if label.tier == LANGUAGE else self.color(label.row)

    def title(self, label: Label) -> str:
        if label.tier == TEXT:
            return " ".join(label.value[:300].split())
        name = display_name(label.value) if label.tier == LANGUAGE else self.name(label.row)
        name += " (no consent)" * (label.tier == SPEAKER and self.withheld(label.row))
        sure = "" if label.confidence is None else f" {confidence_text(label.confidence)}"
        return f"{name}?{sure}" if label.suggested else name

    def ask(self, then: Callable[[int], object] | None = None) -> None:
        """Give the next digit to a new speaker or to one of the project's."""

        def take(speaker_id: int) -> None:
            self.add(speaker_id)
            if then:
                then(speaker_id)

        WhoDialog(self._context, self.ids, take).open()

    def _follow(self) -> None:
        session, recording = self._session, self._session.recording
        editor = recording and session.editor
        rows = {label.speaker_id for tier in TIERS for label in session.labels_of(tier)}
        heard = sorted(filter(None, {*rows, recording.speaker_id if recording else None}))
        ids = list(dict.fromkeys([*(self.ids if editor is self._editor else ()), *heard]))
        voices = sorted({turn.value for turn in session.labels_of(SPEAKER) if not turn.speaker_id})
        if (ids, voices, editor) != (self.ids, self.voices, self._editor):
            self.ids, self.voices, self._editor = ids, voices, editor
            self.reload()


class CastBar(KeyBar):
    def __init__(self, cast: Cast) -> None:
        super().__init__(button("Add a speaker…", cast.ask, kind="flat"))
        self._cast = cast
        cast.changed.connect(self._fill)
        self._fill()

    def _fill(self) -> None:
        cast = self._cast
        self.show_meanings(
            [Meaning(cast.name(n), cast.name(n), partial(cast.color, n)) for n in cast.ids[:DIGITS]]
        )


class WhoDialog(FormDialog):
    def __init__(self, context: AppContext, present: list[int], then: Callable[[int], object]) -> None:
        text = "Type a new pseudonym, or choose one of the project's speakers."
        super().__init__(context.window, "Who is speaking?", text, "Save")
        self._context, self._then, self._speakers = context, then, context.project.speakers
        self.name = Choice("Pseudonym", {s.id: s.name for s in self._speakers.all() if s.id not in present})
        self.name.setEditable(True)
        self.name.setInsertPolicy(Choice.InsertPolicy.NoInsert)
        self.name.setCompleter(None)  # type: ignore[arg-type]  # it would turn a new "Ann" into "Anna"
        self.name.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.consent = Choice("Consent to sharing", CONSENT)
        self.form.addRow("Pseudonym", self.name)
        self.form.addRow("Consent to sharing", self.consent)
        self._known: Speaker | None = None
        self.name.setCurrentText(self._speakers.free_name())
        self.name.currentTextChanged.connect(self._look_up)
        self.name.setFocus()
        if field := self.name.lineEdit():
            field.selectAll()

    def apply(self) -> None:
        consent = self.consent.currentData()
        if self._known:
            speaker = self._speakers.update(replace(self._known, consent=consent))
        else:
            speaker = self._speakers.add(self.name.currentText(), consent=consent)
        self._context.project_edited.emit()
        self._then(speaker.id)

    def _look_up(self, name: str) -> None:
        known = self._speakers.named(name)
        if known or self._known:
            self.consent.show_value(known.consent if known else "unknown")
        self._known = known
