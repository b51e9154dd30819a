"""Joining a decoder's many small frames, so that converting them costs one call a block."""

from collections.abc import Iterator

import av
import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.source import BLOCK_SECONDS, resample


class Gatherer:
    """Its methods yield blocks (channels, samples), each with the index of its first sample."""

    def __init__(self, rate: int, channels: int) -> None:
        self.position = 0
        self._rate, self._channels = rate, channels
        self._form: tuple[str, int, int] | None = None
        self._held = av.AudioFifo()

    @property
    def end(self) -> int:
        """The index that the next frame's first sample would get."""
        held = self._held.samples
        return self.position + (held * self._rate // self._held.sample_rate if held else 0)

    def add(self, frame: av.AudioFrame) -> Iterator[tuple[int, Floats]]:
        form = (frame.format.name, frame.layout.nb_channels, frame.sample_rate)
        if form != self._form or self._held.samples >= BLOCK_SECONDS * self._rate:
            yield from self.flush()
            self._form = form
        frame.pts = None
        self._held.write(frame)

    def add_silence(self, count: int) -> Iterator[tuple[int, Floats]]:
        yield from self.flush()
        for first in range(0, count, step := BLOCK_SECONDS * self._rate):
            yield self._placed(np.zeros((self._channels, min(count - first, step)), np.float32))

    def flush(self) -> Iterator[tuple[int, Floats]]:
        frame, self._held = self._held.read(), av.AudioFifo()
        if frame is None:
            return
        channels = frame.layout.nb_channels
        kind = av.audio.frame.format_dtypes.get(frame.format.name, "<i8")
        raw = (
            np.stack([np.frombuffer(memoryview(plane), kind, frame.samples) for plane in frame.planes])
            if frame.format.is_planar
            else np.frombuffer(memoryview(frame.planes[0]), kind, frame.samples * channels)
            .reshape(-1, channels)
            .T
        )
        block = raw.astype(np.float32, order="C")
        if raw.dtype.kind != "f":
            block = block / np.float32(2 ** (8 * raw.itemsize - 1)) - np.float32(raw.dtype.kind == "u")
        # Joined MP3s and broadcasts change their form midway.
        if channels != self._channels:
            block = np.repeat(block.mean(axis=0, keepdims=True), self._channels, axis=0)
        if frame.sample_rate != self._rate:
            block = np.stack([resample(channel, frame.sample_rate, self._rate) for channel in block])
        yield self._placed(block)

    def _placed(self, block: Floats) -> tuple[int, Floats]:
        self.position += block.shape[1]
        return self.position - block.shape[1], block
