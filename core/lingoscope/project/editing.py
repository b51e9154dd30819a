"""Editing one recording's labels. Every edit is saved at once and can be undone, after a restart too."""

import math
from bisect import bisect_left, insort
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lingoscope.errors import UsageError
from lingoscope.project import intervals
from lingoscope.project.intervals import SHORTEST_SECONDS, in_order
from lingoscope.project.labels import Change
from lingoscope.project.names import checked_note, language_code
from lingoscope.project.project import Project
from lingoscope.project.records import Label
from lingoscope.segments import Segment

_FEW = 100  # new labels that are quicker to insert than to sort in


class LabelEditor:
    """`labels` is in order of time, and no two that share a channel overlap. Use it from one thread.

    Labels are named by id, and edits return the labels that they made or altered. Each edit starts from
    what is stored, so editors in other windows and processes are never overwritten.
    """

    def __init__(self, project: Project, recording_id: int) -> None:
        self.project = project
        self.recording = project.recordings.get(recording_id)
        self.labels: list[Label] = []
        self._revision = -1
        self.refresh()

    def refresh(self) -> bool:
        """Catch up with changes made elsewhere. Returns whether there were any."""
        with self.project.snapshot():
            revision = self.project.labels.revision(self.recording.id)
            if revision == self._revision:
                return False
            self.recording = self.project.recordings.get(self.recording.id)
            self.labels = self.project.labels.of(self.recording.id)
        self._revision = revision
        return True

    @property
    def seconds(self) -> float:
        """A take that is still being recorded has no end."""
        return self.recording.seconds or math.inf

    def find(self, ids: Collection[int]) -> list[Label]:
        wanted = set(ids)
        return [label for label in self.labels if label.id in wanted]

    def between(self, start: float, end: float, channel: int | None = None) -> list[Label]:
        """The labels that overlap a stretch."""
        earlier = self.labels[: bisect_left(self.labels, end, key=lambda label: label.start)]
        return [label for label in earlier if label.end > start and label.shares_channel(channel)]

    def suggestions(self) -> list[Label]:
        """The least certain first."""
        return sorted((s for s in self.labels if s.suggested), key=intervals.by_doubt)

    def room(self, label: Label) -> tuple[float, float]:
        """From the end of the label before this one to the start of the next."""
        others = [other for other in self.labels if other.shares_channel(label.channel)]
        return (
            max((other.end for other in others if other.start < label.start), default=0.0),
            min((other.start for other in others if other.start > label.start), default=self.seconds),
        )

    def assign(self, start: float, end: float, language: str, channel: int | None = None) -> list[Label]:
        """Put a stretch in a language. Speakers and notes that were marked within it stay."""
        saved = self._paint("Label", Label(start, end, language_code(language), channel))
        return [s for s in saved if max(start, 0) <= s.start < end and s.shares_channel(channel)]

    def unlabel(self, start: float, end: float, channel: int | None = None) -> None:
        """Take the language off a stretch. Speakers and notes stay."""
        self._paint("Clear", Label(start, end, "", channel))

    def set_language(self, ids: Collection[int], language: str) -> list[Label]:
        """Correcting a suggestion also accepts it."""
        return self._alter("Label", ids, language=language_code(language), suggested=False, confidence=None)

    def set_speaker(self, ids: Collection[int], speaker_id: int | None) -> list[Label]:
        return self._alter("Set speaker", ids, speaker_id=speaker_id)

    def set_note(self, ids: Collection[int], note: str) -> list[Label]:
        return self._alter("Edit note", ids, note=checked_note(note))

    def accept(self, ids: Collection[int]) -> list[Label]:
        return self._alter("Accept", ids, suggested=False, confidence=None)

    def delete(self, ids: Collection[int]) -> None:
        with self._editing():
            self._save("Delete", Change(self.find(ids)))

    def move(self, label_id: int, start: float, end: float) -> list[Label]:
        """Give a label new ends, as far as its neighbours leave room."""
        with self._editing():
            old = self.find([label_id])
            new = [intervals.fitted(label, start, end, *self.room(label)) for label in old]
            return self._save("Move", Change(old, new))

    def move_boundary(self, left_id: int, right_id: int, time: float) -> list[Label]:
        """Move the boundary that two labels share."""
        with self._editing():
            pair = self.find([left_id, right_id])
            if len(pair) != 2 or pair[0].end != pair[1].start or pair[0].channel != pair[1].channel:
                raise UsageError("Those segments do not share a boundary.")
            left, right = pair
            time = min(max(time, left.start + SHORTEST_SECONDS), right.end - SHORTEST_SECONDS)
            if not left.start < time < right.end:
                return []
            return self._save("Move", Change(pair, [left._replace(end=time), right._replace(start=time)]))

    def split(self, label_id: int, time: float) -> list[Label]:
        with self._editing():
            old = self.find([label_id])
            if not old or not old[0].start + SHORTEST_SECONDS <= time <= old[0].end - SHORTEST_SECONDS:
                raise UsageError("Put the cursor inside the segment to split it.")
            halves = [old[0]._replace(end=time), old[0]._replace(start=time, id=0)]
            return self._save("Split", Change(old, halves))

    def merge(self, ids: Collection[int]) -> list[Label]:
        """Join labels, and all between them. One label alone is joined to the next."""
        with self._editing():
            chosen = self.find(ids)
            if len(chosen) == 1:
                chosen += self.between(chosen[0].end, math.inf, chosen[0].channel)[:1]
            if len(chosen) < 2:
                raise UsageError("Select a segment that has another after it, or several segments, to merge.")
            spanned = self.between(chosen[0].start, max(label.end for label in chosen), chosen[0].channel)
            parts = sorted({*chosen, *spanned}, key=in_order)
            return self._save("Merge", Change(parts, [intervals.merged(parts, self.recording.speaker_id)]))

    def snap(self, ids: Collection[int], pauses: Sequence[float]) -> list[Label]:
        """Move the ends of labels to the nearest of the sorted times in `pauses`, where one is close."""
        with self._editing():
            return self._save(
                "Snap to pauses", intervals.snapped(self.labels, set(ids), pauses, self.seconds)
            )

    def suggest(self, segments: Iterable[Segment]) -> list[Label]:
        """Offer a model's timeline wherever there is no label yet, in place of earlier suggestions."""
        offered = [
            Label(s.start, s.end, s.language, s.channel, None, "", True, s.confidence) for s in segments
        ]
        with self._editing():
            settled = [s for s in self.labels if s.language and not s.suggested]
            undecided = [s for s in self.labels if s.suggested or not s.language]
            new = intervals.filling(settled, offered, self.seconds, shortest=intervals.SHORTEST_SUGGESTION)
            marks = [label for label in undecided if intervals.is_marked(label)]
            self._save("Suggest" if offered else "Reject", Change(undecided, intervals.carrying(new, marks)))
        return self.suggestions()

    def replace_all(self, labels: Iterable[Label], title: str) -> list[Label]:
        """Where the new labels overlap each other, the earlier in the list wins."""
        with self._editing():
            return self._save(title, Change(list(self.labels), intervals.filling([], labels, self.seconds)))

    def undo(self) -> Change:
        """Returns what changed in this recording: nothing, if the history is at its start."""
        return self._travel(redo=False)

    def redo(self) -> Change:
        return self._travel(redo=True)

    def _paint(self, title: str, new: Label) -> list[Label]:
        with self._editing():
            new = new._replace(start=max(new.start, 0.0), end=min(new.end, self.seconds))
            if not SHORTEST_SECONDS <= new.end - new.start < math.inf:
                raise UsageError("Select a stretch of the recording first.")
            channels = range(self.recording.channels)
            if new.channel is not None and new.channel not in channels:
                raise UsageError(f"{self.recording.name} has no channel {new.channel}.")
            under = self.between(new.start, new.end, new.channel)
            # A label for all channels that one channel cuts into becomes a label for each.
            apart = [
                piece
                for old in under
                for piece in (
                    [old._replace(channel=channel, id=0) for channel in channels]
                    if old.channel is None and new.channel is not None
                    else [old]
                )
            ]
            added = [
                *(label for label in apart if not label.shares_channel(new.channel)),
                *intervals.painted([s for s in apart if s.shares_channel(new.channel)], new).added,
            ]
            return self._save(
                title, Change(under, [s for s in added if s.language or intervals.is_marked(s)])
            )

    def _travel(self, *, redo: bool) -> Change:
        with self._editing():
            return self._follow(self.project.labels.travel(self.recording.id, redo=redo))

    def _alter(self, title: str, ids: Collection[int], **fields: Any) -> list[Label]:
        with self._editing():
            old = self.find(ids)
            return self._save(title, Change(old, [label._replace(**fields) for label in old]))

    @contextmanager
    def _editing(self) -> Iterator[None]:
        labels, revision = self.labels, self._revision
        try:
            with self.project.transaction():
                self.refresh()
                labels, revision = self.labels, self._revision
                yield
        except BaseException:
            self.labels, self._revision = labels, revision  # what was not saved must not be shown
            raise

    def _save(self, title: str, change: Change) -> list[Label]:
        saved = self._follow(self.project.labels.save(title, {self.recording.id: change}))
        return sorted(saved.added or change.added, key=in_order)

    def _follow(self, changes: dict[int, Change]) -> Change:
        if (change := changes.get(self.recording.id)) is None:
            return Change()
        gone = {label.id for label in change.removed}
        labels = [label for label in self.labels if label.id not in gone]
        if len(change.added) > _FEW:
            labels = sorted([*labels, *change.added], key=in_order)
        else:
            for label in change.added:
                insort(labels, label, key=in_order)
        self.labels = labels
        self._revision += 1
        return change


def label_whole(project: Project, recording_ids: Iterable[int], language: str) -> None:
    """Put whole recordings in a language, as one step to undo. Marked speakers and notes stay."""
    code = language_code(language)
    with project.transaction():
        recordings = map(project.recordings.get, recording_ids)
        changes = {
            r.id: intervals.painted(project.labels.of(r.id), Label(0.0, r.seconds, code)) for r in recordings
        }
        project.labels.save("Label whole recording", changes)
