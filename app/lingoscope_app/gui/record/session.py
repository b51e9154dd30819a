"""Labelling one recording: what is selected, and what each command does to it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from lingoscope.project.editing import LabelEditor
from lingoscope.project.intervals import SHORTEST_SECONDS, SNAP_SECONDS, by_doubt, nearest
from lingoscope.project.pauses import Pauses, find_pauses
from lingoscope.project.records import Label, Recording
from lingoscope_app.gui.lanes.stack import FileStack
from lingoscope_app.gui.record.marking import Marker, heard_switch

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

_SNAP_SHARE = 0.012  # of the view, so that zooming in gives finer control
_SMALLEST_SHARE = 0.015


class Session(QObject):
    edited = Signal()
    """The labels are different, or are another recording's."""

    saved = Signal()
    """The user changed them here."""

    selected = Signal()
    stepped = Signal()
    pauses_found = Signal()

    def __init__(self, context: "AppContext", stack: FileStack) -> None:
        super().__init__(stack)
        self._context, self.transport, self.axis = context, stack.transport, stack.axis
        self._editor: LabelEditor | None = None
        self.pauses: Pauses | None = None
        self.chosen: list[Label] = []
        self.channel: int | None = None
        self.snapping = self.play_on_step = True
        self.marker = Marker()
        self.marker.saved.connect(lambda: self.show_edit(self.editor.find(self.chosen_ids)))
        self._walk: Callable[[], object] | None = None
        self._last_doubt = (-1.0, 0)
        self._played_from = 0.0
        self.axis.selection_changed.connect(self._follow_axis)
        context.player.moved.connect(self.marker.follow)
        context.player.changed.connect(self._note_playback)

    @property
    def editor(self) -> LabelEditor:
        assert self._editor
        return self._editor

    @property
    def recording(self) -> Recording | None:
        return self._editor.recording if self._editor else None

    @property
    def labels(self) -> list[Label]:
        return self._editor.labels if self._editor else []

    def open(self, recording: Recording | None) -> None:
        self.transport.stop()
        self.select([])
        self._context.jobs.drop(self)
        self._editor = LabelEditor(self._context.project, recording.id) if recording else None
        self.pauses, self._last_doubt = None, (-1.0, 0)
        self.channel = 0 if any(label.channel is not None for label in self.labels) else None
        self.edited.emit()
        if recording:
            # The lanes read the same file, and say so if it cannot be read.
            self._context.jobs.start(
                lambda monitor: find_pauses(recording.path, monitor),
                key=self,
                on_done=self._keep_pauses,
                on_error=lambda _: None,
            )

    def refresh(self) -> None:
        """Catch up with what was changed in another workspace, window or job."""
        if self._editor and self._editor.refresh():
            self.show_edit(self.editor.find(self.chosen_ids))

    @property
    def chosen_ids(self) -> list[int]:
        return [label.id for label in self.chosen]

    def select(self, labels: Sequence[Label], *, settled: bool = True) -> None:
        self._walk, had = None, self.chosen
        self.chosen = sorted(labels, key=lambda label: label.start)
        if self.chosen:
            channel, *others = {label.channel for label in self.chosen}
            self.axis.select(*self._span(), settled=False, channel=None if others else channel)
            if settled and self.chosen:  # a label beyond the end of a file that was cut cannot be selected
                self.axis.seek(self.chosen[0].start)
        elif had:
            self.axis.select(0, 0, settled=False)
        self.selected.emit()

    def show_edit(self, labels: Sequence[Label]) -> None:
        """Show an edit, and select `labels` without interrupting playback."""
        walk = self._walk
        self.select(labels, settled=False)
        self._walk = walk
        self.edited.emit()
        self.saved.emit()

    def snapped(self, seconds: float, ignore: Sequence[Label] = ()) -> float:
        """The nearest end of a label or of the recording, or else pause, that is close at this zoom."""
        if not self.snapping:
            return seconds
        reach = min(SNAP_SECONDS, _SNAP_SHARE * self.axis.span)
        near = [s for s in self.editor.between(seconds - reach, seconds + reach) if s not in ignore]
        edges = sorted([0.0, self.editor.seconds, *(time for s in near for time in (s.start, s.end))])
        edge = nearest(edges, seconds, reach)
        return edge if edge in edges else nearest(self.pauses.times if self.pauses else [], seconds, reach)

    def assign(self, language: str | None) -> None:
        """What a digit does. None takes the language away."""
        editor, undecided = self.editor, not self.chosen or self.chosen[0].suggested
        if self.chosen and language:
            self.show_edit(editor.set_language(self.chosen_ids, language))
        elif self.axis.selection:
            start, end = self.axis.selection if self.chosen else self._snapped_selection()
            channel = self.chosen[0].channel if self.chosen else self.channel
            self._paint(start, end, language, channel)
        elif self.transport.playing:
            self._mark(language)
        elif language and not any(label.language and not label.suggested for label in self.labels):
            self._paint(0, editor.seconds, language, self.channel)
        else:
            self._context.notify(
                "Drag over some speech, click a segment or press N, and then press the digit."
            )
        if undecided:
            self._walk_on()

    def accept(self) -> None:
        if suggestions := [label.id for label in self._targets() if label.suggested]:
            self.show_edit(self.editor.accept(suggestions))
            self._walk_on()

    def accept_all(self) -> None:
        self.editor.accept([label.id for label in self.labels if label.suggested])
        self.show_edit([])

    def reject_all(self) -> None:
        self.editor.suggest([])
        self.show_edit([])

    def delete(self) -> None:
        if self.chosen:
            last = self.chosen[-1]
            self.editor.delete(self.chosen_ids)
            self.show_edit([])
            self.axis.move_cursor(last.start)
            if last.suggested:
                self._walk_on()
        elif self.axis.selection:
            self.assign(None)

    def split(self) -> None:
        """At the cursor, or else at the pointer."""
        for time in (self.axis.cursor, self.axis.pointer or 0.0):
            for label in self.editor.between(time, time, self.channel):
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
        """The selected segments, or else all."""
        if pauses := self._pauses_or_notice():
            ids = [label.id for label in (self._targets() if self.axis.selection else self.labels)]
            if not self.editor.snap(ids, pauses.times):
                self._context.notify("No boundary lies close to a pause that it is not already on.")
            self.show_edit(self.editor.find(self.chosen_ids))

    def travel(self, *, redo: bool) -> None:
        """Undo or redo, and show where."""
        self.marker.end()
        change = self.editor.redo() if redo else self.editor.undo()
        self._walk = None
        self.show_edit(change.added if len(change.added) == 1 and not self.transport.playing else [])
        if changed := change.added or change.removed:
            self.axis.reveal(changed[0].start)

    def step(self, direction: int, *, extend: bool = False) -> None:
        """Go to the next or previous segment."""
        labels = self.labels
        if self.chosen:
            index = labels.index(self.chosen[-1 if direction > 0 else 0]) + direction
        else:
            index = bisect_right(labels, self.axis.cursor - SHORTEST_SECONDS, key=lambda label: label.start)
            index -= direction < 0
        if 0 <= index < len(labels):
            self.select([labels[index], *(self.chosen if extend else ())], settled=False)
            self._arrive(lambda: self.step(direction), play=not extend)

    def review(self, label: Label | None = None, *, play: bool = True) -> None:
        """Go to a suggestion: by default the next least certain."""
        if not (waiting := self.editor.suggestions()):
            self._context.notify("No suggestions are left in this recording.")
            return
        label = label or waiting[bisect_right(waiting, self._last_doubt, key=by_doubt) % len(waiting)]
        self._last_doubt = by_doubt(label)
        self.select([label], settled=False)
        self._arrive(self.review, play=play)

    def next_phrase(self) -> None:
        """Select the next speech that has no label."""
        if pauses := self._pauses_or_notice():
            after = self.axis.selection[1] if self.axis.selection else self.axis.cursor
            if not (phrase := pauses.next_unlabelled(self.labels, after)):
                self._context.notify(
                    "All the speech is labelled." if pauses.phrases else "No speech was found."
                )
                return
            self.select([])
            self.axis.select(*phrase, settled=False)
            self._arrive(self.next_phrase)

    def _paint(self, start: float, end: float, language: str | None, channel: int | None) -> None:
        if language:
            self.show_edit(self.editor.assign(start, end, language, channel))
        else:
            self.editor.unlabel(start, end, channel)
            self.show_edit([])

    def _snapped_selection(self) -> tuple[float, float]:
        assert self.axis.selection
        start, end = map(self.snapped, self.axis.selection)
        return (start, end) if end - start >= SHORTEST_SECONDS else self.axis.selection

    def _targets(self) -> list[Label]:
        cursor = self.axis.cursor
        return self.chosen or self.editor.between(
            *(self.axis.selection or (cursor, cursor + 1e-6)), self.channel
        )

    def _span(self) -> tuple[float, float]:
        return self.chosen[0].start, min(max(label.end for label in self.chosen), self.axis.duration)

    def _arrive(self, walk: Callable[[], object], *, play: bool = True) -> None:
        """Bring the selection into view and play it. The next decision repeats `walk`."""
        axis, self._walk = self.axis, walk
        self.stepped.emit()
        if axis.selection:
            start, end = axis.selection
            self.transport.stop()
            axis.move_cursor(start)
            span = axis.span if end - start >= _SMALLEST_SHARE * axis.span else min(axis.span, 30)
            span = max(span, 1.1 * (end - start))
            if span != axis.span or start < axis.start or end > axis.end:
                first = start - min(0.2 * span, (span - end + start) / 2)
                axis.show(first, first + span)
            if play and self.play_on_step:
                self.transport.play()

    def _walk_on(self) -> None:
        if self._walk:
            self._walk()

    def _follow_axis(self) -> None:
        self._walk = None
        if self.chosen and self.axis.selection != self._span():
            self.chosen = []
        self.selected.emit()

    def _mark(self, language: str | None) -> None:
        now = self.axis.cursor
        pauses = self.pauses.times if self.pauses and self.snapping else []
        start = heard_switch(pauses, self._played_from, now)
        self.marker.end(start)
        if language:
            self.marker.begin(self.editor, Label(start, now, language, self.channel))

    def _note_playback(self) -> None:
        self._played_from = self.axis.cursor
        self.marker.end()

    def _keep_pauses(self, pauses: Pauses) -> None:
        self.pauses = pauses
        self.pauses_found.emit()

    def _pauses_or_notice(self) -> Pauses | None:
        if self.pauses is None:
            self._context.notify("The recording's pauses have not been found yet. Try again in a moment.")
        return self.pauses
