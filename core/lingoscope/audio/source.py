"""What the engine needs of any sound: a rate, and blocks of samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import soxr

from lingoscope.arrays import Array, Floats

BLOCK_SECONDS = 5


class Source(Protocol):
    """A file or samples in memory."""

    @property
    def name(self) -> str: ...

    @property
    def rate(self) -> int: ...

    @property
    def expected_seconds(self) -> float | None:
        """For progress only: headers can be wrong."""

    @property
    def warning(self) -> str | None:
        """What had to be repaired in the blocks read so far."""

    def blocks(self, start: float = 0.0, end: float | None = None) -> Iterator[Floats]:
        """float32 blocks (channels, samples) from `start` to `end` seconds."""


@dataclass(frozen=True)
class Samples:
    """Sound in memory or memory-mapped: (samples,) or (channels, samples), at any level."""

    data: Array
    rate: int
    name: str = ""
    warning: str | None = None

    @property
    def expected_seconds(self) -> float:
        return float(self.data.shape[-1] / self.rate)

    def blocks(self, start: float = 0.0, end: float | None = None) -> Iterator[Floats]:
        last = None if end is None else round(end * self.rate)
        wanted = np.atleast_2d(self.data)[:, round(start * self.rate) : last]
        step = BLOCK_SECONDS * self.rate
        for first in range(0, wanted.shape[1], step):
            yield finite(wanted[:, first : first + step].astype(np.float32))


def finite(block: Floats) -> Floats:
    """Silence in place of NaN, infinite and absurd samples, one of which would spoil all around it."""
    sane = np.abs(block) < 1e10
    return block if sane.all() else np.where(sane, block, np.float32(0))


def resample(samples: Floats, rate: int, new_rate: int) -> Floats:
    """One channel at another rate."""
    result: Floats = samples if rate == new_rate else soxr.resample(samples, rate, new_rate)
    return result


def resampled(blocks: Iterator[Floats], rate: int, new_rate: int) -> Iterator[Floats]:
    """Blocks (channels, samples) at another rate, with no seams between them."""
    if rate == new_rate:
        yield from blocks
        return
    stream, channels = None, 0
    for block in blocks:
        channels = len(block)
        stream = stream or soxr.ResampleStream(rate, new_rate, channels)
        yield stream.resample_chunk(np.ascontiguousarray(block.T)).T
    if stream:
        yield stream.resample_chunk(np.zeros((0, channels), np.float32), last=True).T


def in_blocks_of(size: int, blocks: Iterator[Floats]) -> Iterator[Floats]:
    """The same samples in blocks of one size, but for the last."""
    held: list[Floats] = []
    count = 0
    for block in blocks:
        held.append(block)
        count += block.shape[1]
        if count >= size:
            joined = np.concatenate(held, axis=1)
            count %= size
            whole = joined.shape[1] - count
            yield from np.split(joined[:, :whole], whole // size, axis=1)
            held = [joined[:, whole:]]
    if count:
        yield np.concatenate(held, axis=1)
