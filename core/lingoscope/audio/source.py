"""What the engine needs of any sound: a rate, and blocks of samples."""

from collections.abc import Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Protocol

import numpy as np
import soxr

from lingoscope.arrays import Array, Floats
from lingoscope.errors import AudioError

BLOCK_SECONDS = 5
MAX_CHANNELS = 32
RATES = range(2_000, 768_001)
_PLAINLY_SANE = 16.0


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
    layout: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        shape = np.shape(self.data)
        if len(shape) not in (1, 2) or (len(shape) == 2 and shape[0] > MAX_CHANNELS):
            raise AudioError(f"Sound has the shape (samples,) or (channels, samples), not {shape}.")
        check_form(self.name or "The sound", self.rate, shape[0] if len(shape) == 2 else 1)

    @property
    def expected_seconds(self) -> float:
        return float(self.data.shape[-1] / self.rate)

    def blocks(self, start: float = 0.0, end: float | None = None) -> Iterator[Floats]:
        last = None if end is None else round(end * self.rate)
        wanted = np.atleast_2d(self.data)[:, round(start * self.rate) : last]
        step = BLOCK_SECONDS * self.rate
        for first in range(0, wanted.shape[1], step):
            yield finite(wanted[:, first : first + step].astype(np.float32))


def check_form(name: str, rate: int, channels: int) -> None:
    if not isinstance(rate, Integral) or int(rate) not in RATES:
        raise AudioError(
            f"{name} has a rate of {rate} Hz, not a whole number from {RATES[0]} to {RATES[-1]}."
        )
    if not 1 <= channels <= MAX_CHANNELS:
        raise AudioError(f"{name} has {channels} channels, and the limit is {MAX_CHANNELS}.")


def finite(block: Floats) -> Floats:
    """Silence in place of NaN, infinite and absurd samples, one of which would spoil all around it."""
    if block.min(initial=0) > -_PLAINLY_SANE and block.max(initial=0) < _PLAINLY_SANE:
        return block
    sizes = np.abs(block)
    # Some programs scale floats as 16- or 32-bit integers, so what is absurd depends on the neighbours.
    sizes = np.where(sizes < 1e10, sizes, np.inf)
    usual = np.percentile(np.where(sizes < np.inf, sizes, 0), 99)
    return np.where(sizes < max(_PLAINLY_SANE, 100 * usual), block, np.float32(0))


def resample(samples: Floats, rate: int, new_rate: int) -> Floats:
    """One channel at another rate."""
    result: Floats = samples if rate == new_rate else soxr.resample(samples, rate, new_rate)
    return result


def resampled(blocks: Iterator[Floats], rate: int, new_rate: int) -> Iterator[Floats]:
    """Blocks (channels, samples) at another rate, with no seams between them."""
    if rate == new_rate:
        yield from blocks
        return
    # A stream for each channel, as interleaved samples would be slow to make and slower to use.
    streams: list[soxr.ResampleStream] = []
    for block in blocks:
        streams = streams or [soxr.ResampleStream(rate, new_rate, 1) for _ in block]
        yield np.stack(
            [
                stream.resample_chunk(np.ascontiguousarray(row))
                for stream, row in zip(streams, block, strict=True)
            ]
        )
    if streams:
        yield np.stack([stream.resample_chunk(np.zeros(0, np.float32), last=True) for stream in streams])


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
