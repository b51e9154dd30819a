"""How accuracy grows with the window: projected by the binomial theorem, and measured."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any

import numpy as np

from lingoscope.arrays import Ints
from lingoscope.methods.voting.tally import window_outcomes, window_seconds
from lingoscope.progress import Monitor

TARGET_ACCURACY = 0.995
MOST_VOTES = 4801
WINDOWS = (1, 5, 11, 21, 31, 41, 61, 81, 101, 121, 161, 201, 281, 371)


def majority_chance(accuracy: float, votes: int, *, spare: int = 0) -> float:
    """The chance that more than half of some independent votes, and `spare` more, are right."""
    needed = votes // 2 + 1 + spare
    if needed > votes or not 0 < accuracy < 1:
        return float(needed <= votes and accuracy >= 1)
    right = np.arange(1, votes + 1)
    log_ways = np.cumsum(np.log((votes - right + 1) / right))
    logs = log_ways + right * np.log(accuracy) + (votes - right) * np.log1p(-accuracy)
    return min(float(np.exp(logs[needed - 1 :]).sum()), 1.0)


def votes_needed(accuracy: float, target: float = TARGET_ACCURACY, *, spare: int = 0) -> int | None:
    """The fewest independent votes, an odd number, that reach `target`. None if over two minutes of them."""
    counts = range(1, MOST_VOTES + 1, 2) if accuracy > 0.5 else range(0)
    index = bisect_left(counts, target, key=lambda votes: majority_chance(accuracy, votes, spare=spare))
    return counts[index] if index < len(counts) else None


@dataclass(frozen=True)
class WindowPoint:
    """Windows of one length. `right` and `undecided` are means over labels, and `worst` is one label's."""

    seconds: float
    right: float
    worst: float
    undecided: float
    projected: float


@dataclass(frozen=True)
class WindowCurve:
    """The measured curve beside the projection from the worst label's single votes."""

    points: tuple[WindowPoint, ...]
    segment_seconds: float

    @classmethod
    def measure(
        cls,
        runs: Sequence[Sequence[Ints]],
        segment_seconds: float,
        monitor: Monitor,
        windows: Sequence[int] = WINDOWS,
    ) -> "WindowCurve":
        """From each label's runs of votes, for `windows` of 1 and more votes.

        Labels with no runs are left out, and the curve ends where another has none that is long enough.
        """
        points: list[WindowPoint] = []
        for votes in windows:
            monitor.check()
            outcomes = np.array(
                [window_outcomes(own, i, len(runs), votes) for i, own in enumerate(runs) if own]
            )
            if not outcomes.any(axis=1).all():
                break
            right, undecided, _ = (outcomes / outcomes.sum(axis=1, keepdims=True)).T
            projected = majority_chance(points[0].worst if points else right.min(), votes)
            figures = map(float, (right.mean(), right.min(), undecided.mean(), projected))
            points.append(WindowPoint(window_seconds(votes, segment_seconds), *figures))
        return cls(tuple(points), segment_seconds)

    def to_json(self) -> dict[str, Any]:
        return {"points": [asdict(point) for point in self.points], "segment_seconds": self.segment_seconds}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "WindowCurve":
        points = [{name: float(value) for name, value in dict(point).items()} for point in stored["points"]]
        if not points:
            raise ValueError("the window curve has no points")
        return cls(tuple(WindowPoint(**point) for point in points), float(stored["segment_seconds"]))

    def at(self, seconds: float) -> WindowPoint | None:
        """The figures for a window of this length, between the measured ones. None past the curve's end."""
        columns = np.array([astuple(point) for point in self.points]).T
        if seconds > columns[0, -1]:
            return None
        return WindowPoint(*(float(np.interp(seconds, columns[0], column)) for column in columns))

    def projected_seconds(self, target: float = TARGET_ACCURACY) -> float | None:
        """The window in which the worst label would reach `target`, if its votes were independent."""
        votes = votes_needed(self.points[0].worst, target)
        return None if votes is None else window_seconds(votes, self.segment_seconds)

    def measured_seconds(self, target: float = TARGET_ACCURACY) -> float | None:
        """The shortest measured window in which the worst label did reach `target`."""
        return next((point.seconds for point in self.points if point.worst >= target), None)
