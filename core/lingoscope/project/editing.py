"""Editing one recording's tiers. Every edit is saved at once and can be undone, after a restart too."""

import math
from collections.abc import Collection, Iterable, Sequence

from lingoscope.errors import UsageError
from lingoscope.project import geometry, suggested
from lingoscope.project.geometry import SHORTEST_SECONDS, erased, filling, in_order
from lingoscope.project.labels import Change
from lingoscope.project.names import checked_text, language_code
from lingoscope.project.project import Project
from lingoscope.project.recording_tiers import RecordingTiers
from lingoscope.project.records import Label
from lingoscope.segments import Segment
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, Coverage, Interval, TierKind


class LabelEditor(RecordingTiers):
    """An edit of one tier never changes another, and no two labels of one row and channel overlap.

    Labels are named by id, and edits return the labels that they made or altered. Each edit starts from
    what is stored, so editors in other windows and processes are never overwritten.
    """

    def assign(
        self,
        start: float,
        end: float,
        language: str,
        channel: int | None = None,
        speaker_id: int | None = None,
    ) -> list[Label]:
        """Put a stretch in a language, for one speaker or for everybody."""
        return self.paint(Label(start, end, language_code(language), channel, speaker_id))

    def add_turn(self, start: float, end: float, speaker_id: int, channel: int | None = None) -> list[Label]:
        """Others' turns stay, since people speak at once. Suggested turns give way."""
        return self.paint(Label(start, end, "", channel, speaker_id, SPEAKER))

    def write(
        self, start: float, end: float, text: str, channel: int | None = None, speaker_id: int | None = None
    ) -> list[Label]:
        """It takes as much of the stretch as `room_for_text` finds."""
        with self._editing():
            new = self.room_for_text(Label(start, end, checked_text(text), channel, speaker_id, TEXT))
            return self._save("Write", Change([], [new] if new.value else []))

    def room_for_text(self, new: Label) -> Label:
        """Text is never cut, so new text takes the longest part of its stretch that has none yet."""
        if not (free := filling(self.beside(new, new.start, new.end), [self._inside(new)], self.seconds)):
            raise UsageError("That stretch has text already: click the text to change it.")
        return max(free, key=lambda part: part.end - part.start)

    def paint(self, new: Label) -> list[Label]:
        """Lay a language or a turn over what its stretch has."""
        with self._editing():
            new, channels = self._inside(new), self.recording.channels
            under = self.between(new.start, new.end, new.channel, new.tier)
            if new.tier == LANGUAGE and new.row is None:
                saved = self._save("Label", geometry.painted(under, new, channels))
            else:
                under = [old for old in under if old.row == new.row or old.suggested]
                left = erased(under, new.start, new.end, new.channel, channels)
                saved = self._save(
                    "Label" if new.tier == LANGUAGE else "Mark speaker", Change(under, [*left, new])
                )
        return [s for s in saved if new.start <= s.start < new.end and s.shares_channel(new.channel)]

    def unlabel(
        self,
        start: float,
        end: float,
        channel: int | None = None,
        tier: TierKind = LANGUAGE,
        speaker_id: int | None = None,
    ) -> None:
        """Clear a stretch of one tier, for one speaker or for everybody. Text goes only whole."""
        with self._editing():
            start, end = self._inside(Label(start, end, "", channel))[:2]
            under = [s for s in self.between(start, end, channel, tier) if speaker_id in (None, s.speaker_id)]
            under = [s for s in under if tier != TEXT or start <= s.start < s.end <= end]
            self._save("Clear", Change(under, erased(under, start, end, channel, self.recording.channels)))

    def set_language(self, ids: Collection[int], language: str) -> list[Label]:
        """Correcting a suggestion also accepts it."""
        with self._editing():
            old, code = [s for s in self.find(ids) if s.tier == LANGUAGE], language_code(language)
            return self._save("Label", Change(old, [label.accepted(value=code) for label in old]))

    def set_text(self, label_id: int, text: str, *, amend: bool = False) -> list[Label]:
        """Without any, the label goes. With `amend`, this is part of the latest step."""
        with self._editing():
            old, text = [s for s in self.find([label_id]) if s.tier == TEXT], checked_text(text)
            return self._save(
                None if amend else "Edit text", Change(old, [s._replace(value=text) for s in old if text])
            )

    def set_speaker(self, ids: Collection[int], speaker_id: int | None) -> list[Label]:
        """Give these turns, or the time of these languages or texts, to one speaker or to nobody.

        Naming a turn of a suggested voice that has no name yet names and accepts all its turns.
        """
        with self._editing():
            chosen, turns = self.find(ids), self.tiers[SPEAKER]
            voices = {s.row for s in chosen if s.tier == SPEAKER and s.speaker_id is None and speaker_id}
            chosen = list({*chosen, *(turn for turn in turns if turn.row in voices)})
            others = Coverage(label for label in chosen if label.tier != SPEAKER)
            old = [s for s in chosen if s.tier == SPEAKER]
            under = [turn for turn in turns if others.inside(turn)] if len(old) < len(chosen) else []
            left = [part._replace(id=0) for turn in set(under) - set(old) for part in others.outside(turn)]
            new = [
                s.accepted(value="", tier=SPEAKER, speaker_id=speaker_id, id=s.id * (s.tier == SPEAKER))
                for s in sorted(chosen, key=in_order)
                if speaker_id
            ]
            gone = {*old, *under}
            new = filling([*left, *(turn for turn in turns if turn not in gone)], new, self.seconds)
            saved = self._save("Name voice" if voices else "Set speaker", Change(list(gone), [*left, *new]))
        return [turn for turn in saved if turn.speaker_id == speaker_id]

    def accept(self, ids: Collection[int]) -> list[Label]:
        """Suggestions that name no language or no speaker cannot be accepted, and stay."""
        with self._editing():
            old = [label for label in self.find(ids) if label.suggested and not label.undetermined]
            new = [label.accepted(value=label.language) for label in old]
            return self._save("Accept", Change(old, new))

    def delete(self, ids: Collection[int]) -> None:
        with self._editing():
            self._save("Delete", Change(self.find(ids)))

    def move(self, label_id: int, start: float, end: float) -> list[Label]:
        """Give a label new ends, as far as its neighbours leave room."""
        with self._editing():
            old = self.find([label_id])
            new = [geometry.fitted(label, start, end, *self.room(label)) for label in old]
            return self._save("Move", Change(old, new))

    def move_boundary(self, left_id: int, right_id: int, time: float) -> list[Label]:
        """Move the boundary that two labels share, such as a change of language or of speaker."""
        with self._editing():
            pair = self.find([left_id, right_id])
            if len(pair) != 2 or not pair[0].meets(pair[1]):
                raise UsageError("Those segments do not share a boundary.")
            left, right = pair
            earliest, latest = self.boundary_room(left, right)
            if earliest > latest:
                return []
            time = min(max(time, earliest), latest)
            return self._save("Move", Change(pair, [left._replace(end=time), right._replace(start=time)]))

    def boundary_room(self, left: Label, right: Label) -> tuple[float, float]:
        earliest, latest = left.start + SHORTEST_SECONDS, right.end - SHORTEST_SECONDS
        if left.row == right.row:
            return earliest, latest
        return max(earliest, self.room(right)[0]), min(latest, self.room(left)[1])

    def split(self, label_id: int, time: float) -> list[Label]:
        with self._editing():
            old = self.find([label_id])
            if not old or not old[0].start + SHORTEST_SECONDS <= time <= old[0].end - SHORTEST_SECONDS:
                raise UsageError("Put the cursor inside the segment to split it.")
            return self._save("Split", Change(old, geometry.halves(old[0], time)))

    def merge(self, ids: Collection[int]) -> list[Label]:
        """Join labels, and all between them. One label alone is joined to the next in its row."""
        with self._editing():
            chosen = self.find(ids)
            if len(chosen) == 1:
                chosen += self.beside(chosen[0], chosen[0].end)[:1]
            if len(chosen) < 2:
                raise UsageError("Select a segment that has another after it, or several segments, to merge.")
            spanned = self.beside(chosen[0], chosen[0].start, max(label.end for label in chosen))
            parts = sorted({*chosen, *spanned}, key=in_order)
            whole = geometry.merged(parts)
            checked_text(whole.value)
            return self._save("Merge", Change(parts, [whole]))

    def snap(self, ids: Collection[int], pauses: Sequence[float]) -> list[Label]:
        """Move the ends of one tier's labels to the nearest of the sorted `pauses`, where one is close."""
        with self._editing():
            labels = next((self.tiers[label.tier] for label in self.find(ids)), [])
            return self._save("Snap to pauses", geometry.snapped(labels, set(ids), pauses, self.seconds))

    def suggest(self, segments: Iterable[Segment]) -> list[Label]:
        """Offer a model's timeline wherever there is no language yet, in place of earlier suggestions."""
        return self._offer(LANGUAGE, suggested.languages(segments))

    def revise(self, segments: Iterable[Segment], keep: Collection[int] = ()) -> None:
        """Put a better timeline in place of the open suggestions but `keep`, as part of the latest step.

        What was rejected does not come back.
        """
        with self._editing():
            old = [label for label in self.suggestions() if label.id not in keep]
            new = suggested.fitted(suggested.languages(segments), Coverage(old).inside, self.seconds)
            self._save(None, Change(old, new))

    def suggest_turns(self, turns: Iterable[Interval]) -> list[Label]:
        """Offer turns wherever nobody is marked. A voice that is marked elsewhere gets that speaker."""
        with self._editing():
            return self._offer(SPEAKER, suggested.turns(turns, self.tiers[SPEAKER]))

    def replace_all(
        self, labels: Iterable[Label], title: str, tiers: Collection[TierKind] = (LANGUAGE,)
    ) -> None:
        """Where the new labels of a row overlap each other, the earlier in the list wins."""
        with self._editing():
            old = [label for tier in tiers for label in self.tiers[tier]]
            self._save(title, Change(old, filling([], labels, self.seconds)))

    def _offer(self, tier: TierKind, offered: Sequence[Label]) -> list[Label]:
        with self._editing():
            kept = set(self.withheld_suggestions() if offered else ())
            settled = Coverage(label for label in self.tiers[tier] if not label.suggested or label in kept)
            old = [label for label in self.suggestions(tier) if label not in kept]
            new = suggested.fitted(offered, settled.outside, self.seconds)
            self._save("Suggest" if offered else "Reject", Change(old, new))
        return self.suggestions(tier)

    def _inside(self, new: Label) -> Label:
        new = new._replace(start=max(new.start, 0.0), end=min(new.end, self.seconds))
        if not SHORTEST_SECONDS <= new.end - new.start < math.inf:
            raise UsageError("Select a stretch of the recording first.")
        if new.channel is not None and new.channel not in range(self.recording.channels):
            raise UsageError(f"{self.recording.name} has no channel {new.channel}.")
        return new


def label_whole(project: Project, recording_ids: Iterable[int], language: str) -> None:
    """Put whole recordings in a language, as one step to undo."""
    code = language_code(language)
    with project.transaction():
        changes = {
            r.id: geometry.painted(project.labels.of(r.id), Label(0.0, r.seconds, code), r.channels)
            for r in map(project.recordings.get, recording_ids)
        }
        project.labels.save("Label whole recording", changes)
