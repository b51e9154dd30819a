"""Speech with its long pauses cut out, and the way back to the recording's own time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats, Ints, runs
from lingoscope.audio.detector import FRAME_SECONDS


@dataclass(frozen=True)
class SpeechMap:
    """Which 32 ms frames of one channel are speech. Laid end to end they make *speech time*.

    `frames` counts from `offset` seconds into the recording. `pause` says for each of them how good a
    place it is for a boundary, from 0 (in mid-word) to 1 (a long silence).
    """

    frames: Ints
    pause: Floats
    offset: float = 0.0

    @classmethod
    def join(cls, pieces: Sequence["SpeechMap"]) -> "SpeechMap":
        frames = np.concatenate([piece.frames for piece in pieces])
        return cls(frames, np.concatenate([piece.pause for piece in pieces]), pieces[0].offset)

    @property
    def seconds(self) -> float:
        return len(self.frames) * FRAME_SECONDS

    def spans(self) -> Floats:
        """(spans, 2): the start and end of each unbroken stretch, in the recording's time."""
        first, end = runs(self.frames - np.arange(len(self.frames)))
        return np.column_stack([self.frames[first], self.frames[end - 1] + 1]) * FRAME_SECONDS + self.offset

    def file_starts(self, speech_times: Floats) -> Floats:
        """The recording's time for starts: one on a cut lands after the pause."""
        return self._file_times(speech_times, 1e-6)

    def file_ends(self, speech_times: Floats) -> Floats:
        """The recording's time for ends: one on a cut lands before the pause."""
        return self._file_times(speech_times, -1e-6)

    def speech_times(self, file_times: Floats) -> Floats:
        position = (file_times - self.offset) / FRAME_SECONDS
        index = np.maximum(np.searchsorted(self.frames, position, side="right") - 1, 0)
        times: Floats = (index + np.clip(position - self.frames[index], 0, 1)) * FRAME_SECONDS
        return times

    def _file_times(self, speech_times: Floats, nudge: float) -> Floats:
        position = np.clip(np.asarray(speech_times, float) / FRAME_SECONDS, 0, len(self.frames))
        index = np.clip((position + nudge).astype(int), 0, len(self.frames) - 1)
        times: Floats = (self.frames[index] + position - index) * FRAME_SECONDS + self.offset
        return times


@dataclass(frozen=True)
class Utterance:
    """What a method is given: one channel's speech, float32 at 16 kHz, at a fixed level."""

    samples: Floats
    speech: SpeechMap
    channel: int = 0

    @property
    def seconds(self) -> float:
        return self.speech.seconds
