"""What is selected in the open recording, and the ways of walking through it."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Signal

from lingoscope.project.editing import LabelEditor
from lingoscope.project.geometry import SHORTEST_SECONDS, SNAP_SECONDS, by_doubt, nearest
from lingoscope.project.pauses import Pauses, find_pauses
from lingoscope.project.records import Label, Recording
from lingoscope.tiers import LANGUAGE, SPEAKER, TIERS, TierKind
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.lanes.stack import FileStack

_SNAP_SHARE = 0.012  # of the view, so that zooming in gives finer control
_SMALLEST_SHARE = 0.015
_BEFORE_ALL = (-2.0, 0)


class Selection(QObject):
    """Commands act on `tier`. `owner` is the speaker in whose row the selection was made, if any."""

    edited = Signal()
    """The labels are different, or are another recording's."""

    saved = Signal()
    """The user changed them here."""

    selected = Signal()
    tier_changed = Signal()
    stepped = Signal()
    pauses_found = Signal()

    def __init__(self, context: AppContext, stack: FileStack) -> None:
        super().__init__(stack)
        self._context, self.transport, self.axis = context, stack.transport, stack.axis
        self._editor: LabelEditor | None = None
        self.pauses: Pauses | None = None
        self.chosen: list[Label] = []
        self.tier: TierKind = LANGUAGE
        self.owner: int | None = None
        self.channel: int | None = None
        self.snapping = self.play_on_step = True
        self._walk: Callable[[], object] | None = None
        self._last_reviewed = _BEFORE_ALL
        self.axis.selection_changed.connect(self._follow_axis)

    @property
    def editor(self) -> LabelEditor:
        assert self._editor
        return self._editor

    @property
    def recording(self) -> Recording | None:
        return self._editor.recording if self._editor else None

    @property
    def labels(self) -> list[Label]:
        return self.labels_of(self.tier)

    @property
    def digit_tier(self) -> TierKind:
        """Text is typed, so on its tier the digits still give languages."""
        return SPEAKER if self.tier == SPEAKER else LANGUAGE

    @property
    def chosen_ids(self) -> list[int]:
        return [label.id for label in self.chosen]

    def labels_of(self, tier: TierKind) -> list[Label]:
        return self._editor.tiers[tier] if self._editor else []

    def open(self, recording: Recording | None) -> None:
        self.transport.stop()
        self.select([])
        self._context.jobs.drop(self)
        self._editor = LabelEditor(self._context.project, recording.id) if recording else None
        self.pauses, self._last_reviewed = None, _BEFORE_ALL
        self.channel = 0 if any(label.channel is not None for label in self.labels_of(LANGUAGE)) else None
        self.set_tier(LANGUAGE)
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

    def set_tier(self, tier: TierKind) -> None:
        """The selected time stays, so one stretch can be given a language, a speaker and text in turn."""
        if tier != self.tier:
            self.tier, self._walk, self._last_reviewed = tier, None, _BEFORE_ALL
            self.chosen = [label for label in self.chosen if label.tier == tier]
            self.tier_changed.emit()
            self.selected.emit()

    def select(self, labels: Sequence[Label], *, settled: bool = True) -> None:
        self._walk, had = None, self.chosen
        self.chosen = sorted(labels, key=lambda label: label.start)
        if self.chosen:
            self.set_tier(self.chosen[0].tier)
            channels = {label.channel for label in self.chosen}
            self.axis.select(
                *self._span(), settled=False, channel=channels.pop() if len(channels) == 1 else None
            )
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
        """The nearest end of any tier's label or of the recording, or else pause, if close at this zoom."""
        if not self.snapping:
            return seconds
        reach = min(SNAP_SECONDS, _SNAP_SHARE * self.axis.span)
        near = [
            s for tier in TIERS for s in self.editor.between(seconds - reach, seconds + reach, None, tier)
        ]
        edges = sorted([0.0, self.editor.seconds, *(time for s in near if s not in ignore for time in s[:2])])
        edge = nearest(edges, seconds, reach)
        return edge if edge in edges else nearest(self.pauses.times if self.pauses else [], seconds, reach)

    def stretch(self) -> Label | None:
        """Where a new label goes: the selected time, channel and row."""
        if not self.axis.selection:
            return None
        if self.chosen:
            first = self.chosen[0]
            return Label(
                *self.axis.selection, "", first.channel, None if first.tier == SPEAKER else first.speaker_id
            )
        start, end = map(self.snapped, self.axis.selection)
        start, end = (start, end) if end - start >= SHORTEST_SECONDS else self.axis.selection
        return Label(start, end, "", self.channel, self.owner)

    def waiting(self) -> list[Label]:
        """To review: the longest turn of each voice without a name, then the least certain."""
        suggestions = self.editor.suggestions(self.digit_tier) if self._editor else []
        if self.tier != SPEAKER:
            return suggestions
        unnamed = sorted((s for s in suggestions if s.undetermined), key=lambda s: s.end - s.start)
        voices = {turn.value: turn for turn in unnamed}.values()
        return sorted([*voices, *(s for s in suggestions if not s.undetermined)], key=_review_order)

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
        """Go to a suggestion: by default the next of those waiting."""
        if not (waiting := self.waiting()):
            self._context.notify("No suggestions are left in this recording.")
            return
        label = label or waiting[bisect_right(waiting, self._last_reviewed, key=_review_order) % len(waiting)]
        self.select([label], settled=False)
        self._last_reviewed = _review_order(label)
        self._arrive(self.review, play=play)

    def restart_review(self) -> None:
        """For when the suggestions have new confidences."""
        self._last_reviewed = _BEFORE_ALL

    def next_phrase(self) -> None:
        """Select the next speech that has no label on this tier."""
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

    def walk_on(self) -> None:
        """After a decision, repeat the move that led to it."""
        if self._walk:
            self._walk()

    def _span(self) -> tuple[float, float]:
        return self.chosen[0].start, min(max(label.end for label in self.chosen), self.axis.duration)

    def _arrive(self, walk: Callable[[], object], *, play: bool = True) -> None:
        """Bring the selection into view and play it."""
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

    def _follow_axis(self) -> None:
        self._walk = self.owner = None
        if self.chosen and self.axis.selection != self._span():
            self.chosen = []
        self.selected.emit()

    def _keep_pauses(self, pauses: Pauses) -> None:
        self.pauses = pauses
        self.pauses_found.emit()

    def _pauses_or_notice(self) -> Pauses | None:
        if self.pauses is None:
            self._context.notify("The recording's pauses have not been found yet. Try again in a moment.")
        return self.pauses


def _review_order(label: Label) -> tuple[float, int]:
    return (-1.0, label.id) if label.undetermined else by_doubt(label)
