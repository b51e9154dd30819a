"""Labelling one recording: what each command does to the selection, on any tier."""

from PySide6.QtCore import Signal

from lingoscope.project.names import language_code
from lingoscope.project.records import Label
from lingoscope.tiers import SPEAKER
from lingoscope.wording import counted
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.record.marking import Marker, heard_switch
from lingoscope_app.gui.record.selection import Selection


class Session(Selection):
    name_wanted = Signal()
    """A voice cannot be accepted until the user says who it is."""

    corrected = Signal()
    """A suggested language was wrong, and the user gave the right one."""

    def __init__(self, context: AppContext, stack: FileStack) -> None:
        super().__init__(context, stack)
        self.marker = Marker()
        self.marker.saved.connect(self.show_again)
        self._played_from = 0.0
        context.player.moved.connect(self.marker.follow)
        context.player.changed.connect(self._note_playback)

    def show_again(self) -> None:
        """Show an edit that leaves the same labels selected."""
        self.show_edit(self.editor.find(self.chosen_ids))

    def assign(self, language: str | None) -> None:
        """What a digit does. None takes the language away."""
        self._give(Label(0, 0, language_code(language)) if language else None)

    def assign_speaker(self, speaker_id: int | None) -> None:
        self.set_tier(SPEAKER)
        self._give(Label(0, 0, "", None, speaker_id, SPEAKER) if speaker_id else None)

    def accept(self) -> None:
        suggestions = [label for label in self._targets() if label.suggested]
        if known := [label.id for label in suggestions if not label.undetermined]:
            self.show_edit(self.editor.accept(known))
            self.walk_on()
        elif suggestions and self.tier == SPEAKER:
            self.show_edit(suggestions[:1])
            self.name_wanted.emit()
        elif suggestions:
            self._context.notify("The model does not know this language: press its digit, or Delete.")

    def accept_all(self) -> None:
        self.editor.accept([label.id for label in self.editor.suggestions(self.digit_tier)])
        self.show_edit([])
        if left := len(self.waiting()):
            what = f"{counted(left, 'voice')} without a name"
            what = what if self.tier == SPEAKER else f"{counted(left, 'suggestion')} of an unknown language"
            self._context.notify(f"Left {what}. Press U, and then a digit for each.")

    def reject_all(self) -> None:
        (self.editor.suggest_turns if self.tier == SPEAKER else self.editor.suggest)([])
        self.show_edit([])

    def delete(self) -> None:
        if self.chosen:
            last = self.chosen[-1]
            self.editor.delete(self.chosen_ids)
            self.show_edit([])
            self.axis.move_cursor(last.start)
            if last.suggested:
                self.walk_on()
        elif stretch := self.stretch():
            self.editor.unlabel(stretch.start, stretch.end, stretch.channel, self.tier, stretch.speaker_id)
            self.show_edit([])

    def split(self) -> None:
        """At the cursor, or else at the pointer."""
        for time in (self.axis.cursor, self.axis.pointer or 0.0):
            for label in self.editor.between(time, time, self.channel, self.tier):
                if (label in self.chosen or not self.chosen) and min(
                    time - label.start, label.end - time
                ) > 0.02:
                    halves = self.editor.split(label.id, time)
                    self.show_edit([] if self.transport.playing and not self.chosen else halves[-1:])
                    return
        self._context.notify("Put the cursor or the pointer inside a segment to split it.")

    def merge(self) -> None:
        self.show_edit(self.editor.merge([label.id for label in self._targets()]))

    def snap(self) -> None:
        """The selected segments, or else all of the tier."""
        if pauses := self._pauses_or_notice():
            ids = [label.id for label in (self._targets() if self.axis.selection else self.labels)]
            if not self.editor.snap(ids, pauses.times):
                self._context.notify("No boundary lies close to a pause that it is not already on.")
            self.show_again()

    def undo_or_redo(self, *, redo: bool) -> None:
        """And show where."""
        self.marker.end()
        change = self.editor.redo() if redo else self.editor.undo()
        self._walk = None
        self.show_edit(change.added if len(change.added) == 1 and not self.transport.playing else [])
        if changed := change.added or change.removed:
            self.axis.reveal(changed[0].start)

    def _give(self, new: Label | None) -> None:
        """Give the language or speaker of `new` to what is selected, being played, or else unlabelled."""
        editor, tier, stretch = self.editor, self.digit_tier, self.stretch()
        own = [label for label in self.chosen if label.tier == tier]
        undecided = not own or own[0].suggested
        under = own or (editor.between(*stretch[:2], stretch.channel, tier) if stretch else [])
        wrong = new and tier != SPEAKER and any(s.suggested and s.value != new.value for s in under)
        if own and new:
            ids = self.chosen_ids
            saved = (
                editor.set_speaker(ids, new.speaker_id)
                if tier == SPEAKER
                else editor.set_language(ids, new.value)
            )
            self.show_edit(editor.find(ids) or saved[:1])
        elif own:
            editor.delete(self.chosen_ids)
            self.show_edit([])
        elif stretch:
            self._paint(stretch, new)
        elif self.transport.playing:
            self._mark(new)
        elif new and all(label.suggested for label in editor.tiers[tier]):
            self._paint(Label(0, editor.seconds, "", self.channel), new)
        else:
            self._context.notify(
                "Drag over some speech, click a segment or press N, and then press the digit."
            )
        if undecided:
            self.walk_on()
        if wrong:
            self.corrected.emit()

    def _paint(self, stretch: Label, new: Label | None) -> None:
        start, end, _, channel, owner = stretch[:5]
        if new:
            placed = new._replace(start=start, end=end, channel=channel, speaker_id=new.speaker_id or owner)
            saved = self.editor.paint(placed)
        else:
            self.editor.unlabel(start, end, channel, self.digit_tier, owner)
            saved = []
        self.show_edit(self.chosen or saved)  # a selected text stays so, and the next one is a step away

    def _targets(self) -> list[Label]:
        start, end = self.axis.selection or (self.axis.cursor, self.axis.cursor + 1e-6)
        found = self.chosen or self.editor.between(start, end, self.channel, self.tier)
        return [label for label in found if self.owner in (None, label.speaker_id)]

    def _mark(self, new: Label | None) -> None:
        now = self.axis.cursor
        pauses = self.pauses.times if self.pauses and self.snapping else []
        start = heard_switch(pauses, self._played_from, now)
        self.marker.end(start)
        if new:
            self.marker.begin(self.editor, new._replace(start=start, end=now, channel=self.channel))

    def _note_playback(self) -> None:
        self._played_from = self.axis.cursor
        self.marker.end()
