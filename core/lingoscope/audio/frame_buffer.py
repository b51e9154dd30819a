"""Joining a decoder's many small frames, so that converting them costs one call a block."""

from collections.abc import Iterator

import av
import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.layout import remixed
from lingoscope.audio.source import BLOCK_SECONDS, resample


class FrameBuffer:
    """Its methods yield blocks (channels, samples), each with the index of its first sample.

    A block ends at `wanted_until` seconds, so that a short stretch costs no more decoding than it needs.
    """

    def __init__(self, rate: int, layout: tuple[str, ...], wanted_until: float) -> None:
        self._position = 0
        self._rate, self._layout, self._wanted_until = rate, layout, wanted_until
        self._form: tuple[str, av.AudioLayout, int] | None = None
        self._held = av.AudioFifo()
        self._held_seconds = 0.0

    @property
    def seconds(self) -> float:
        """The time that the next frame's first sample would get."""
        return self._position / self._rate + self._held_seconds

    def add(self, frame: av.AudioFrame) -> Iterator[tuple[int, Floats]]:
        form = (frame.format.name, frame.layout, frame.sample_rate)
        if form != self._form or self._held_seconds >= BLOCK_SECONDS or self.seconds > self._wanted_until:
            yield from self.flush()
            self._form = form
        frame.pts = None
        self._held.write(frame)
        self._held_seconds += frame.samples / form[2]

    def add_silence(self, seconds: float) -> Iterator[tuple[int, Floats]]:
        yield from self.flush()
        count = round(seconds * self._rate)
        for first in range(0, count, step := BLOCK_SECONDS * self._rate):
            yield self._placed(np.zeros((len(self._layout), min(count - first, step)), np.float32))

    def skip_to(self, seconds: float) -> None:
        """Go on from another time. The buffer must be empty."""
        self._position = round(seconds * self._rate)

    def flush(self) -> Iterator[tuple[int, Floats]]:
        frame, self._held, self._held_seconds = self._held.read(), av.AudioFifo(), 0.0
        if frame is None:
            return
        # Joined files and broadcasts change their form midway.
        block = remixed(_samples(frame), channel_names(frame.layout), self._layout)
        if frame.sample_rate != self._rate:
            block = np.stack([resample(channel, frame.sample_rate, self._rate) for channel in block])
        yield self._placed(block)

    def _placed(self, block: Floats) -> tuple[int, Floats]:
        self._position += block.shape[1]
        return self._position - block.shape[1], block


def channel_names(layout: av.AudioLayout) -> tuple[str, ...]:
    return tuple(channel.name for channel in layout.channels)


def _samples(frame: av.AudioFrame) -> Floats:
    channels = frame.layout.nb_channels
    kind = av.audio.frame.format_dtypes.get(frame.format.name, "<i8")
    planes = frame.planes
    raw = (
        np.stack([np.frombuffer(memoryview(plane), kind, frame.samples) for plane in planes])
        if frame.format.is_planar
        else np.frombuffer(memoryview(planes[0]), kind, frame.samples * channels).reshape(-1, channels).T
    )
    block = raw.astype(np.float32, order="C", copy=not frame.format.is_planar)
    if raw.dtype.kind != "f":
        block *= np.float32(2.0 ** (1 - 8 * raw.itemsize))
        if raw.dtype.kind == "u":
            block -= 1
    return block
