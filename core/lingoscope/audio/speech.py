"""Finding the speech in a recording and cutting it into utterances, in constant memory."""

from collections.abc import Iterator

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.channels import VoiceRouter
from lingoscope.audio.detector import FRAME, FRAME_SECONDS, RATE
from lingoscope.audio.layout import layout_of
from lingoscope.audio.pauses import pause_depth, speech_mask
from lingoscope.audio.source import Source, in_blocks_of, resampled
from lingoscope.audio.utterance import SpeechMap, Utterance
from lingoscope.errors import AudioError
from lingoscope.progress import Monitor

UTTERANCE_SECONDS = 20.0
SPEECH_RMS = 0.08

# Lengths below are in frames of 32 ms.
_BLOCK = 625
_CONTEXT = 64


class SpeechReader:
    """Iterate for a source's utterances. `seconds_read` then holds the length of what was read."""

    def __init__(
        self,
        source: Source,
        *,
        start: float | None = None,
        end: float | None = None,
        channel: int | None = None,
        longest: float = UTTERANCE_SECONDS,
        monitor: Monitor | None = None,
    ) -> None:
        self.seconds_read = 0.0
        self._source, self._start, self._end = source, start or 0.0, end
        self._channel, self._longest = channel, longest
        self._monitor = monitor or Monitor()

    def __iter__(self) -> Iterator[Utterance]:
        cutters: dict[int, _Cutter] = {}
        blocks = in_blocks_of(_BLOCK * FRAME, resampled(self._blocks(), self._source.rate, RATE))
        router = VoiceRouter(layout_of(self._source), self._channel)
        for frames, probabilities in router.route(blocks):
            for channel in range(len(frames)):
                if channel not in cutters:
                    cutters[channel] = _Cutter(channel, self._start, self._longest)
                yield from cutters[channel].push(frames[channel], probabilities[channel])
        for cutter in cutters.values():
            yield from cutter.finish()

    def _blocks(self) -> Iterator[Floats]:
        expected = (self._end or self._source.expected_seconds or 0) - self._start
        count = 0
        for block in self._source.blocks(self._start, self._end):
            if self._channel is not None and not 0 <= self._channel < len(block):
                raise AudioError(f"{self._source.name} has no channel {self._channel}.")
            self._monitor.report(self.seconds_read / expected if expected > 0 else 0, "Listening")
            count += block.shape[1]
            self.seconds_read = count / self._source.rate
            yield block


class _Cutter:
    """Gathers one channel's speech frames, and cuts them at pauses into utterances."""

    def __init__(self, channel: int, offset: float, longest: float) -> None:
        self._channel, self._offset, self._longest = channel, offset, round(longest / FRAME_SECONDS)
        # Recent frames: `_settled` of them are context, and the rest wait for what follows.
        self._recent: Floats = np.zeros((0, FRAME), np.float32)
        self._probabilities: Floats = np.zeros(0, np.float32)
        self._first_recent = self._settled = 0
        self._speech: Floats = np.zeros((0, FRAME), np.float32)
        self._map = SpeechMap(np.zeros(0, np.int32), np.zeros(0, np.float32), offset)

    def push(self, frames: Floats, probabilities: Floats) -> Iterator[Utterance]:
        self._recent = np.concatenate([self._recent, frames])
        self._probabilities = np.concatenate([self._probabilities, probabilities])
        self._settle(len(self._recent) - _CONTEXT)
        while len(self._speech) > 1.5 * self._longest:
            yield self._cut(self._best_pause(0.6 * self._longest, self._longest))

    def finish(self) -> Iterator[Utterance]:
        self._settle(len(self._recent))
        while (count := len(self._speech)) > self._longest:
            yield self._cut(self._best_pause(min(0.35 * count, 0.6 * self._longest), 0.65 * count))
        if len(self._speech):
            yield self._cut(len(self._speech))

    def _settle(self, end: int) -> None:
        if end <= self._settled:
            return
        levels = 20 * np.log10(self._recent.std(axis=1) + 1e-12)
        kept = np.flatnonzero(speech_mask(self._probabilities, levels)[self._settled : end]) + self._settled
        if len(kept):
            pause = pause_depth(self._probabilities, levels)[kept]
            frames = (kept + self._first_recent).astype(np.int32)
            pause[np.diff(frames, prepend=self._map.frames[-1:] if len(self._speech) else frames[0]) > 1] = 1
            self._map = SpeechMap.join([self._map, SpeechMap(frames, pause)])
            self._speech = np.concatenate([self._speech, self._recent[kept]])
        dropped = max(end - _CONTEXT, 0)
        self._recent, self._probabilities = self._recent[dropped:], self._probabilities[dropped:]
        self._first_recent += dropped
        self._settled = end - dropped

    def _best_pause(self, earliest: float, latest: float) -> int:
        return int(earliest) + int(self._map.pause[int(earliest) : min(int(latest), self._longest)].argmax())

    def _cut(self, count: int) -> Utterance:
        samples, self._speech = self._speech[:count].ravel(), self._speech[count:]
        frames, pause = self._map.frames, self._map.pause
        self._map = SpeechMap(frames[count:], pause[count:], self._offset)
        level = max(float(np.sqrt(np.square(samples, dtype=np.float64).mean())), 1e-12)
        speech = SpeechMap(frames[:count].copy(), pause[:count].copy(), self._offset)
        return Utterance(samples * np.float32(SPEECH_RMS / level), speech, self._channel)
