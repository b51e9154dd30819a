"""A state's stretches of a recording, spliced for listening."""

from collections.abc import Iterator

import numpy as np

from lingoscope.arrays import Floats, runs
from lingoscope.audio.source import Source

_LONGEST_SECONDS = 1.0  # a longer stretch spans a pause that was cut from the speech
_GAP_SECONDS = 0.08
_FADE_SECONDS = 0.004
_READ_SECONDS = 10


class SplicedSource:
    """A source that plays one channel's stretches in order, with a short silence after each."""

    expected_seconds = warning = None

    def __init__(self, source: Source, channel: int, starts: Floats, ends: Floats) -> None:
        self.name = source.name
        self._source, self._channel = source, channel
        self._starts, self._ends = starts, np.minimum(ends, starts + _LONGEST_SECONDS)
        self._onsets = np.r_[0, np.cumsum(self._ends - starts + _GAP_SECONDS)[:-1]]

    @property
    def rate(self) -> int:
        return self._source.rate

    def source_time(self, seconds: float) -> float:
        """Where in the recording a moment of this source comes from."""
        index = max(int(np.searchsorted(self._onsets, seconds, side="right")) - 1, 0)
        return float(min(self._starts[index] + seconds - self._onsets[index], self._ends[index]))

    def blocks(self, start: float = 0.0, end: float | None = None) -> Iterator[Floats]:
        """Whole stretches only: those that begin from `start` to `end` seconds into this source."""
        wanted = (self._onsets >= start) & (self._onsets < (np.inf if end is None else end))
        stretches = np.column_stack([self._starts, self._ends])[wanted]
        for first, stop in zip(*runs(stretches[:, 0] // _READ_SECONDS), strict=True):
            near = stretches[first:stop]
            read = self._source.blocks(float(near[0, 0]), float(near[-1, 1]))
            samples = np.concatenate([np.zeros(0, np.float32), *(block[self._channel] for block in read)])
            for low, high in np.round((near - near[0, 0]) * self.rate).astype(int):
                yield self._spliced(samples[low:high])

    def _spliced(self, samples: Floats) -> Floats:
        steps = np.arange(len(samples))
        gains = np.minimum(np.minimum(steps, steps[::-1]) / (_FADE_SECONDS * self.rate), 1)
        return np.pad(samples * gains, (0, round(_GAP_SECONDS * self.rate))).astype(np.float32)[None]
