"""The outline of a whole recording, in a fixed amount of memory."""

import threading

import numpy as np

from lingoscope.arrays import Floats

_CAPACITY = 1 << 17
_FIRST_BUCKET = 64
_LEVEL_BUCKETS = 4096


def outline(groups: Floats) -> Floats:
    """(3, channels, groups), the lowest, highest and mean square, from (channels, groups, samples)."""
    power = np.einsum("cgs,cgs->cg", groups, groups) / groups.shape[2]
    return np.stack([groups.min(axis=2), groups.max(axis=2), power])


def _merged(outlines: Floats, group: int) -> Floats:
    low, high, power = outlines.reshape(3, outlines.shape[1], -1, group)
    return np.stack([low.min(axis=2), high.max(axis=2), power.mean(axis=2)])


class Peaks:
    """An outline for each `bucket` samples. When it is full, buckets double. One thread adds, any read."""

    def __init__(self, channels: int, expected_samples: int = 0) -> None:
        self.bucket = max(_FIRST_BUCKET, 1 << (expected_samples // _CAPACITY).bit_length())
        self.highest = 0.0
        self._outlines = np.zeros((3, channels, _CAPACITY), np.float32)
        self._count = 0
        self._waiting: Floats = np.zeros((channels, 0), np.float32)
        self._lock = threading.Lock()
        self._loud = (0, -20.0)  # with the number of samples that it was found from

    @property
    def samples(self) -> int:
        return self._count * self.bucket

    def add(self, block: Floats) -> None:
        waiting = np.concatenate([self._waiting, block], axis=1) if self._waiting.size else block
        while count := min(waiting.shape[1] // self.bucket, _CAPACITY - self._count):
            whole, waiting = np.split(waiting, [count * self.bucket], axis=1)
            fresh = outline(whole.reshape(len(whole), count, self.bucket))
            self.highest = max(self.highest, float(np.abs(fresh[:2]).max()))
            with self._lock:
                self._outlines[..., self._count : self._count + count] = fresh
                self._count += count
                if self._count == _CAPACITY:
                    self._count, self.bucket = _CAPACITY // 2, 2 * self.bucket
                    self._outlines[..., : self._count] = _merged(self._outlines, 2)
                    self._outlines[..., self._count :] = 0
        self._waiting = waiting

    def finish(self) -> None:
        channels, count = self._waiting.shape
        self.add(np.zeros((channels, -count % self.bucket), np.float32))

    def columns(self, first: int, count: int, hop: int) -> Floats | None:
        """`outline` for columns of `hop` samples, a power of two; None if that is finer than a bucket."""
        with self._lock:
            if not (group := hop // self.bucket):
                return None
            held = self._outlines[..., first * group : min((first + count) * group, self._count)].copy()
        merged = _merged(np.pad(held, ((0, 0), (0, 0), (0, -held.shape[2] % group))), group)
        return np.pad(merged, ((0, 0), (0, 0), (0, count - merged.shape[2])))

    def loud_decibels(self) -> float:
        """The level of the loud parts, whatever the clicks and however long the silences."""
        if (samples := self.samples) != self._loud[0]:
            power = self._outlines[2, :, : self._count : self._count // _LEVEL_BUCKETS + 1]
            loud = np.percentile(power[power >= 1e-5 * power.max()], 95) if power.any() else 0.01
            self._loud = samples, float(10 * np.log10(loud + 1e-20))
        return self._loud[1]
