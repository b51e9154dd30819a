"""One channel's single votes and their running tally, at any times that a display asks for."""

from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.evidence import Evidence
from lingoscope.methods.voting.inputs import STEP_SECONDS
from lingoscope.methods.voting.tally import Ballots, plurality

_MOST_NAMED = 8


@dataclass(frozen=True)
class Tally:
    """`counts` (times, named labels + 1) ends with all the other labels' votes, and is 0 where no one speaks.

    `winners` (times,) are columns of it, or `DONT_KNOW`.
    """

    counts: Ints
    winners: Ints

    @property
    def heard(self) -> Ints:
        heard: Ints = self.counts.sum(axis=1)
        return heard

    def stacked(self) -> Floats:
        """(columns + 1, times): the edges between the shares, from 0 up to 1."""
        edges = np.pad(self.counts.cumsum(axis=1), ((0, 0), (1, 0))).T
        shares: Floats = edges / np.maximum(self.heard, 1)
        return shares


class RunningTally:
    """`named` are the candidates with the most votes. A vote for a label that is no candidate cannot win."""

    def __init__(self, evidence: Evidence, candidates: tuple[str, ...]) -> None:
        track = evidence.tracks["votes"]
        self._starts, self._ends = track.start, track.end
        totals = np.bincount(track.value, minlength=len(evidence.labels))
        self._standing = np.array([evidence.labels.index(label) for label in candidates])
        self._standing = self._standing[np.argsort(-totals[self._standing], kind="stable")]
        self.named = tuple(evidence.labels[index] for index in self._standing[:_MOST_NAMED])
        self._ballots = Ballots(track.value, len(evidence.labels))

    def singles(self, times: Floats, seconds: float) -> Tally:
        """The votes cast within `seconds` around each time: the one vote there, if that is a short time."""
        reach = max(seconds - STEP_SECONDS, 0) / 2
        first = np.searchsorted(self._ends, times - reach, side="right")
        end = np.searchsorted(self._starts, times + reach, side="right")
        return self._tally(first, end, 0)

    def windows(self, times: Floats, votes: int, lead: float = 0.0) -> Tally:
        """So many votes around each time. Windows skip pauses, and move inwards at the two ends."""
        centre = np.searchsorted(self._starts, times, side="right") - 1
        first = np.clip(centre - votes // 2, 0, max(len(self._starts) - votes, 0))
        spoken = (centre >= 0) & (times < self._ends[centre])
        return self._tally(first, first + votes * spoken, lead)

    def _tally(self, first: Ints, end: Ints, lead: float) -> Tally:
        counts = self._ballots.counts(first, end)
        standing = counts[:, self._standing]
        named = standing[:, : len(self.named)]
        others = counts.sum(axis=1) - named.sum(axis=1)
        return Tally(np.column_stack([named, others]), np.minimum(plurality(standing, lead), len(self.named)))
