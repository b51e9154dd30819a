"""One recording's tiers in memory, kept in step with what is stored."""

import math
from bisect import bisect_left, insort
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from lingoscope.project.geometry import by_doubt, in_order
from lingoscope.project.labels import Change
from lingoscope.project.project import Project
from lingoscope.project.records import Label
from lingoscope.tiers import LANGUAGE, SPEAKER, TIERS, TierKind

_FEW = 100  # new labels that are quicker to insert than to sort in


class RecordingTiers:
    """Each of `tiers` is in order of time, and is replaced when it changes. Use it from one thread."""

    def __init__(self, project: Project, recording_id: int) -> None:
        self.project = project
        self.recording = project.recordings.get(recording_id)
        self.tiers: dict[TierKind, list[Label]] = {}
        self.revision = -1
        self.refresh()

    def refresh(self) -> bool:
        """Catch up with changes made elsewhere. Returns whether there were any."""
        with self.project.snapshot():
            revision = self.project.labels.revision(self.recording.id)
            if revision == self.revision:
                return False
            self.recording = self.project.recordings.get(self.recording.id)
            stored = self.project.labels.of(self.recording.id, None)
        self.tiers = {tier: [label for label in stored if label.tier == tier] for tier in TIERS}
        self.revision = revision
        return True

    @property
    def labels(self) -> list[Label]:
        """The language tier."""
        return self.tiers[LANGUAGE]

    @property
    def seconds(self) -> float:
        """A take that is still being recorded has no end."""
        return self.recording.seconds or math.inf

    def find(self, ids: Collection[int]) -> list[Label]:
        wanted = set(ids)
        return (
            [label for labels in self.tiers.values() for label in labels if label.id in wanted] if ids else []
        )

    def between(
        self, start: float, end: float, channel: int | None = None, tier: TierKind = LANGUAGE
    ) -> list[Label]:
        """The labels that overlap a stretch, in every row."""
        labels = self.tiers[tier]
        earlier = labels[: bisect_left(labels, end, key=lambda label: label.start)]
        found = [label for label in earlier if label.end > start]
        return found if channel is None else [label for label in found if label.shares_channel(channel)]

    def beside(self, label: Label, start: float = 0.0, end: float = math.inf) -> list[Label]:
        """Those of a stretch that are in this label's row, and so can never overlap it."""
        return [s for s in self.between(start, end, label.channel, label.tier) if s.row == label.row]

    def room(self, label: Label) -> tuple[float, float]:
        """From the end of the label before this one to the start of the next."""
        others = self.beside(label)
        return (
            max((other.end for other in others if other.start < label.start), default=0.0),
            min((other.start for other in others if other.start > label.start), default=self.seconds),
        )

    def neighbour(self, label: Label, side: str) -> Label | None:
        """The label that meets this one at its `start` or `end`: in its row or, for a turn, in any."""
        time = getattr(label, side)
        near = self.between(time - 1e-6, time + 1e-6, label.channel, label.tier)
        meeting = [s for s in near if (label.meets(s) if side == "end" else s.meets(label))]
        own = [s for s in meeting if s.row == label.row]
        return next(iter(own or (meeting if label.tier == SPEAKER else [])), None)

    def suggestions(self, tier: TierKind = LANGUAGE) -> list[Label]:
        """The least certain first."""
        return sorted((s for s in self.tiers[tier] if s.suggested), key=by_doubt)

    def withheld_suggestions(self) -> list[Label]:
        """Suggested turns of speakers without consent. Only the user may take them away."""
        withheld = {
            n for n, speaker in self.project.speakers.by_id().items() if speaker.consent == "withheld"
        }
        return [turn for turn in self.tiers[SPEAKER] if turn.suggested and turn.speaker_id in withheld]

    def undo(self) -> Change:
        """Returns what changed in this recording, on any tier: nothing, if the history is at its start."""
        with self._editing():
            return self._follow(self.project.labels.undo_or_redo(self.recording.id))

    def redo(self) -> Change:
        with self._editing():
            return self._follow(self.project.labels.undo_or_redo(self.recording.id, redo=True))

    @contextmanager
    def _editing(self) -> Iterator[None]:
        tiers, revision = self.tiers, self.revision
        try:
            with self.project.transaction():
                self.refresh()
                tiers, revision = self.tiers, self.revision
                yield
        except BaseException:
            self.tiers, self.revision = tiers, revision  # what was not saved must not be shown
            raise

    def _save(self, title: str | None, change: Change) -> list[Label]:
        """Without a title, as part of the latest step."""
        labels, number = self.project.labels, self.recording.id
        saved = self._follow(labels.save(title, {number: change}) if title else labels.amend(number, change))
        return sorted(saved.added or change.added, key=in_order)

    def _follow(self, changes: dict[int, Change]) -> Change:
        if (change := changes.get(self.recording.id)) is None:
            return Change()
        gone, tiers = {label.id for label in change.removed}, dict(self.tiers)
        for tier in {label.tier for part in change for label in part}:
            tiers[tier] = labels = [label for label in tiers[tier] if label.id not in gone]
            added = [label for label in change.added if label.tier == tier]
            if len(added) > _FEW:
                tiers[tier] = sorted([*labels, *added], key=in_order)
            else:
                for label in added:
                    insort(labels, label, key=in_order)
        self.tiers = tiers
        self.revision += 1
        return change
