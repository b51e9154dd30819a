"""Evidence: what every method makes of speech, and all that the rest of the engine looks at."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lingoscope.arrays import Array, Floats, Ints

TimeMap = Callable[[Floats], Floats]


@dataclass(frozen=True)
class DiagnosticTrack:
    """Something that a method shows of its inside, such as states or votes: one integer per stretch."""

    start: Floats
    end: Floats
    value: Ints


@dataclass(frozen=True)
class Evidence:
    """Rows of log scores over one channel's speech, in order of time.

    `start` and `end` (rows,) are seconds. `weight` (rows,) is the seconds of speech that a row stands
    for, so overlapping rows do not count twice. `scores` (rows, labels) is a log score per second;
    only differences within a row matter.
    """

    labels: tuple[str, ...]
    start: Floats
    end: Floats
    weight: Floats
    scores: Floats
    parts: Mapping[str, "Evidence"] = field(default_factory=dict)
    tracks: Mapping[str, DiagnosticTrack] = field(default_factory=dict)

    @classmethod
    def empty(cls, labels: tuple[str, ...]) -> "Evidence":
        none = np.zeros(0)
        return cls(labels, none, none, none, np.zeros((0, len(labels)), np.float32))

    @classmethod
    def join(cls, pieces: Sequence["Evidence"]) -> "Evidence":
        """One or more pieces, one after another."""

        def joined(items: Sequence[object], *names: str) -> list[Array]:
            return [np.concatenate([getattr(item, name) for item in items]) for name in names]

        start, end, weight, scores = joined(pieces, "start", "end", "weight", "scores")
        parts = {
            name: cls.join([piece.parts[name] for piece in pieces if name in piece.parts])
            for name in dict.fromkeys(name for piece in pieces for name in piece.parts)
        }
        tracks = {
            name: DiagnosticTrack(
                *joined([p.tracks[name] for p in pieces if name in p.tracks], "start", "end", "value")
            )
            for name in dict.fromkeys(name for piece in pieces for name in piece.tracks)
        }
        return cls(pieces[0].labels, start, end, weight, scores, parts, tracks)

    def __len__(self) -> int:
        return len(self.weight)

    @property
    def seconds(self) -> float:
        return float(self.weight.sum())

    @property
    def centre(self) -> Floats:
        return (self.start + self.end) / 2

    def total(self) -> Floats:
        """The accumulated score of each label."""
        return (self.weight.astype(self.scores.dtype) @ self.scores).astype(np.float64)

    def rows(self, which: Array | slice) -> "Evidence":
        """Some rows, without parts and tracks."""
        return Evidence(
            self.labels, self.start[which], self.end[which], self.weight[which], self.scores[which]
        )

    def retimed(self, starts: TimeMap, ends: TimeMap) -> "Evidence":
        """The same evidence on another time axis."""
        return replace(
            self,
            start=starts(self.start),
            end=ends(self.end),
            parts={name: part.retimed(starts, ends) for name, part in self.parts.items()},
            tracks={
                name: DiagnosticTrack(starts(t.start), ends(t.end), t.value)
                for name, t in self.tracks.items()
            },
        )
