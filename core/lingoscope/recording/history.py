"""The last stretch of an endless stream, shared between the thread that writes it and those that read."""

import threading

import numpy as np

from lingoscope.arrays import Floats


class History:
    """A ring of mono samples. Positions count from the stream's first sample."""

    def __init__(self, rate: int, seconds: float) -> None:
        self.rate, self.count = rate, 0
        self._ring = np.zeros(round(rate * seconds), np.float32)
        self._lock = threading.Lock()

    @property
    def seconds(self) -> float:
        return self.count / self.rate

    def append(self, samples: Floats) -> None:
        kept = samples[-len(self._ring) :]
        with self._lock:
            self.count += len(samples)
            self._ring[np.arange(self.count - len(kept), self.count) % len(self._ring)] = kept

    def read(self, first: int, end: int) -> Floats:
        """Samples `first` to `end`, with silence for those forgotten or not yet heard."""
        samples = np.zeros(end - first, np.float32)
        with self._lock:
            known = np.arange(max(first, self.count - len(self._ring), 0), min(end, self.count))
            samples[known - first] = self._ring[known % len(self._ring)]
        return samples
