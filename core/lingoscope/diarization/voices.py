"""A recording's speech as cells with a voice vector each, channel by channel."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.audio.utterance import SpeechMap, Utterance
from lingoscope.diarization.clustering import VoiceCells
from lingoscope.diarization.embeddings import CELL_FRAMES
from lingoscope.parallel import ordered_map

_ISOLATED_OVERLAP = 0.3
_OTHER_CHANNEL_DISTANCE = 1.0


class Voices(NamedTuple):
    """One channel. A cell has a row of `vectors`, and begins at the frame of `speech` that `first` gives."""

    channel: int
    speech: SpeechMap
    first: Ints
    vectors: Floats

    def pauses(self) -> Floats:
        """(frames,): the depth of pause, which is 1 wherever silence was cut out."""
        return np.where(np.diff(self.speech.frames, prepend=-2) > 1, 1, self.speech.pause)

    def boundaries(self, earlier: int = 0) -> Ints:
        """For each cell, the frame at which a turn would best begin: near its start, or `earlier` still."""
        near = self.first[:, None] + np.arange(-earlier, CELL_FRAMES) - CELL_FRAMES // 2
        near = near.clip(0, len(self.speech.frames) - 1)
        best: Ints = near[np.arange(len(near)), self.pauses()[near].argmax(axis=1)]
        return best


def embed(utterances: Iterable[Utterance], vectors_of: Callable[[Floats], Floats]) -> list[Voices]:
    """The channels that have speech."""
    found = defaultdict(list)
    for channel, *part in ordered_map(lambda u: (u.channel, u.speech, vectors_of(u.samples)), utterances):
        found[channel].append(part)
    channels = []
    for channel in sorted(found):
        maps, vectors = zip(*found.pop(channel), strict=True)
        within = np.concatenate([np.arange(len(speech.frames)) for speech in maps])
        first = np.flatnonzero(within % CELL_FRAMES == 0)
        channels.append(Voices(channel, SpeechMap.join(maps), first, np.concatenate(vectors)))
    return channels


def cells_of(channels: Sequence[Voices]) -> VoiceCells:
    """All channels end to end. Where they take turns, as in a call, the channel tells voices apart."""
    frames = [each.speech.frames for each in channels]
    overlap = sum(map(len, frames)) - len(np.unique(np.concatenate(frames)))
    isolated = len(channels) > 1 and overlap < _ISOLATED_OVERLAP * min(map(len, frames))
    marks = np.eye(len(channels), dtype=np.float32) * isolated * _OTHER_CHANNEL_DISTANCE
    parts = [
        (
            np.hstack([each.vectors, np.tile(mark, (len(each.first), 1))], dtype=np.float32),
            np.add.reduceat(each.speech.pause, each.first)
            / np.diff(each.first, append=len(each.speech.frames)),
            each.pauses()[each.boundaries()],
        )
        for each, mark in zip(channels, marks, strict=True)
    ]
    return VoiceCells(*map(np.concatenate, zip(*parts, strict=True)))


def to_arrays(channels: Sequence[Voices]) -> dict[str, Array]:
    arrays: dict[str, Array] = {"channels": np.array([each.channel for each in channels], np.int64)}
    for channel, speech, first, vectors in channels:
        own = {"frames": speech.frames, "pause": speech.pause, "first": first, "vectors": vectors}
        arrays |= {f"{name}{channel}": array for name, array in own.items()}
    return arrays


def from_arrays(arrays: dict[str, Array]) -> list[Voices]:
    return [
        Voices(
            n,
            SpeechMap(arrays[f"frames{n}"], arrays[f"pause{n}"]),
            arrays[f"first{n}"],
            arrays[f"vectors{n}"],
        )
        for n in arrays["channels"].tolist()
    ]
