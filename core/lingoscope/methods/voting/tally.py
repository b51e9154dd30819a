"""The plurality vote over a window of single votes."""

from collections.abc import Sequence

import numpy as np

from lingoscope.arrays import Ints
from lingoscope.methods.voting.inputs import STEP_SECONDS, spread

DONT_KNOW = -1
PAPER_SEGMENT_SECONDS = 0.75
_MOST_COUNTS = 5_000_000


def window_seconds(votes: int, segment_seconds: float = PAPER_SEGMENT_SECONDS) -> float:
    """How much speech lies behind so many consecutive votes."""
    return round(segment_seconds + (votes - 1) * STEP_SECONDS, 3)


def window_votes(seconds: float, segment_seconds: float = PAPER_SEGMENT_SECONDS) -> int:
    """How many votes fit in a window: at least one."""
    return max(round((seconds - segment_seconds) / STEP_SECONDS) + 1, 1)


class Ballots:
    """A run of single votes (label indices), in which any window can be counted at once."""

    def __init__(self, votes: Ints, labels: int) -> None:
        self._length = len(votes)
        self._offsets = np.arange(labels) * len(votes)
        self._keys = np.sort(self._offsets[votes] + np.arange(len(votes)))

    def counts(self, first: Ints, end: Ints) -> Ints:
        """(windows, labels): the votes from each `first` up to its `end`."""
        low, high = (
            np.searchsorted(self._keys, self._offsets[:, None] + np.clip(edge, 0, self._length))
            for edge in (first, end)
        )
        counts: Ints = (high - low).T
        return counts


def plurality(counts: Ints, lead: float = 0.0) -> Ints:
    """Each window's winner, or `DONT_KNOW` for a tie or a lead of at most the share `lead` of the votes."""
    second, first = np.sort(np.pad(counts, ((0, 0), (1, 0))), axis=1)[:, -2:].T
    return np.where(first - second > lead * counts.sum(axis=1), counts.argmax(axis=1), DONT_KNOW)


def window_outcomes(runs: Sequence[Ints], truth: int, labels: int, window: int) -> Ints:
    """How many whole windows in one label's runs of votes are right, undecided and wrong.

    Among many labels, an even sample of the windows stands for all.
    """
    ends = np.cumsum([len(run) for run in runs], dtype=int)
    firsts = [np.arange(end - len(run), end - window + 1) for run, end in zip(runs, ends, strict=True)]
    first = np.concatenate(firsts)
    first = first[spread(len(first), _MOST_COUNTS // labels**2)]
    winners = plurality(Ballots(np.concatenate(runs), labels).counts(first, first + window))
    right, undecided = (winners == truth).sum(), (winners == DONT_KNOW).sum()
    return np.array([right, undecided, len(winners) - right - undecided])
