"""A recording, or a live input, as the lanes see it."""

import os
from collections.abc import Callable

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import finite, resampled
from lingoscope.display.peaks import Peaks
from lingoscope.display.stores import InPlace, Ring, Spool, Store
from lingoscope.progress import Monitor

_LARGEST_FULL_RATE_SPOOL = 2 << 30  # bytes; a larger one is kept at the rate below
_REDUCED_RATE = 16_000
_LIVE_SECONDS = 120
LONGEST_READ_GAP = 4096  # samples that are cheaper to read than to seek over


class Sound:
    """Any thread may read it while one fills it."""

    def __init__(self, store: Store, rate: int, channels: int, expected_seconds: float = 0.0) -> None:
        self.rate, self.channels = rate, channels
        self.recorded_rate = rate
        self.peaks = Peaks(channels, int(expected_seconds * rate))
        self.complete = False
        self._store, self._expected_seconds = store, expected_seconds

    @property
    def length(self) -> int:
        """The samples that can be read so far."""
        return self._store.length

    @property
    def seconds(self) -> float:
        """The whole length, as far as it is known."""
        return max(self.length / self.rate, 0.0 if self.complete else self._expected_seconds)

    @property
    def loud_decibels(self) -> float:
        return self.peaks.loud_decibels()

    @property
    def highest(self) -> float:
        return self.peaks.highest or 1.0

    def snippets(self, firsts: Ints, count: int) -> Floats:
        """(channels, snippets, count) from each of the rising `firsts`, with silence outside the sound."""
        if len(firsts) > 1 and firsts[1] - firsts[0] < count + LONGEST_READ_GAP:
            whole = self.snippets(firsts[:1], int(firsts[-1] - firsts[0]) + count)[:, 0]
            return np.lib.stride_tricks.sliding_window_view(whole, count, axis=1)[:, firsts - firsts[0]]
        found = np.zeros((self.channels, len(firsts), count), np.float32)
        starts, ends = np.clip([firsts, firsts + count], 0, self.length)
        inside = np.flatnonzero(ends > starts)
        blocks = self._store.read(zip(starts[inside].tolist(), ends[inside].tolist(), strict=True))
        for index, block in zip(inside, blocks, strict=True):
            found[:, index, starts[index] - firsts[index] : ends[index] - firsts[index]] = block
        return found


class FileSound(Sound):
    """Opening is quick. `load` then goes through the file once."""

    def __init__(self, path: str | os.PathLike[str], track: int | None = None) -> None:
        file = self.file = AudioFile(path, track)
        seconds = file.expected_seconds or 0.0
        store = self._own_store = InPlace.of(file) or Spool(file.channels)
        bulky = (
            isinstance(store, Spool) and 2 * seconds * file.rate * file.channels > _LARGEST_FULL_RATE_SPOOL
        )
        super().__init__(store, min(file.rate, _REDUCED_RATE) if bulky else file.rate, file.channels, seconds)
        self.recorded_rate = file.rate

    def load(self, monitor: Monitor, on_growth: Callable[[], None] = lambda: None) -> None:
        store = self._own_store
        decoded = resampled(self.file.blocks(), self.file.rate, self.rate)
        try:
            for block in store.blocks() if isinstance(store, InPlace) else decoded:
                if isinstance(store, Spool):
                    store.add(block)
                self.peaks.add(block)
                monitor.report(self.peaks.samples / self.rate / max(self.seconds, 1), "Reading")
                on_growth()
        finally:
            self.peaks.finish()
        self.complete = True


class LiveSound(Sound):
    """Its scale has a floor, so that a quiet room is drawn as quiet."""

    def __init__(self, rate: int, channels: int) -> None:
        self._ring = Ring(channels, _LIVE_SECONDS * rate)
        super().__init__(self._ring, rate, channels)

    @property
    def loud_decibels(self) -> float:
        return max(super().loud_decibels, -32.0)

    @property
    def highest(self) -> float:
        return max(self.peaks.highest, 0.25)

    def append(self, block: Floats) -> None:
        block = finite(block)
        self._ring.add(block)
        self.peaks.add(block)
