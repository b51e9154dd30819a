"""How far a language timeline is from the true one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.segments import Segment


@dataclass(frozen=True)
class TimelineError:
    """Seconds, which add up over recordings with `+`. `total` is the truly labelled time."""

    total: float = 0.0
    confused: float = 0.0
    missed: float = 0.0
    false_alarm: float = 0.0

    def __add__(self, other: "TimelineError") -> "TimelineError":
        return TimelineError(
            self.total + other.total,
            self.confused + other.confused,
            self.missed + other.missed,
            self.false_alarm + other.false_alarm,
        )

    @property
    def rate(self) -> float:
        """The identification error rate: all three kinds of error over the labelled time."""
        return (self.confused + self.missed + self.false_alarm) / self.total if self.total else 0.0

    @property
    def wrong_share(self) -> float:
        """Of the time that both timelines call speech, the share with the wrong language."""
        return self.confused / (self.total - self.missed) if self.total > self.missed else 0.0


def timeline_error(truth: Sequence[Segment], found: Sequence[Segment]) -> TimelineError:
    """Compare two timelines of one recording. Segments may overlap, as those of two channels do."""
    events = sorted(
        (time, side, segment.language, step)
        for side, segments in enumerate((truth, found))
        for segment in segments
        for time, step in ((segment.start, 1), (segment.end, -1))
    )
    active: tuple[Counter[str], Counter[str]] = (Counter(), Counter())
    seconds = [0.0] * 4
    for (time, side, language, step), (until, *_) in pairwise(events):
        active[side][language] += step
        true, guessed, agreed = active[0].total(), active[1].total(), (active[0] & active[1]).total()
        counts = (true, min(true, guessed) - agreed, max(true - guessed, 0), max(guessed - true, 0))
        seconds = [so_far + count * (until - time) for so_far, count in zip(seconds, counts, strict=True)]
    return TimelineError(*seconds)


def boundary_errors(truth: Sequence[Segment], found: Sequence[Segment]) -> Floats:
    """For each true change of language, the seconds to the nearest one found; infinite if none was.

    A change across a pause lies anywhere in that pause.
    """
    true, guessed = _changes(truth), _changes(found)
    if not len(guessed):
        return np.full(len(true), np.inf)
    after = np.searchsorted(guessed[:, 0], true[:, 0])
    near = guessed[np.clip([after - 1, after], 0, len(guessed) - 1)]
    gaps: Floats = np.maximum(near[..., 0] - true[:, 1], true[:, 0] - near[..., 1]).min(axis=0).clip(0)
    return gaps


def _changes(segments: Sequence[Segment]) -> Floats:
    """The start and end (changes, 2) of the pause at each change of language."""
    pairs = pairwise(sorted(segments, key=lambda segment: segment.start))
    return np.array([(min(a.end, b.start), b.start) for a, b in pairs if a.language != b.language]).reshape(
        -1, 2
    )
