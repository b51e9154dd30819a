"""Which channel each voice is heard on, so that it counts once."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from lingoscope.arrays import Array, Floats
from lingoscope.audio.crosstalk import HOP, ChannelPair, ChannelSpectra
from lingoscope.audio.detector import FRAME, FRAME_SECONDS, RATE, SpeechDetector
from lingoscope.audio.layout import BASS, CENTRE, STEREO
from lingoscope.audio.rumble import without_rumble

_CONTEXT = 48 * FRAME  # on each side of a block, for echoes that cross its edge
_SILENT_RATIO = 1e-3
_PLAIN_COPY_CORRELATION, _EVEN_RATIO = 0.995, 1.15
_HIGHEST_BASS_HZ = 150
_SHORTEST_DIALOGUE_SECONDS = 1.0
_BACKGROUND_RATIO = 0.3  # voices this much quieter than a film's dialogue are scenery
_USUAL_SURROUND = (*STEREO, CENTRE, BASS)  # how 5.1 and 7.1 begin where a file does not say


class VoiceRouter:
    """Follows a recording's channels from block to block. With `only`, the other channels are left out."""

    def __init__(self, layout: Sequence[str] = (), only: int | None = None) -> None:
        self._layout, self._only = tuple(layout), only
        self._detectors: dict[int, SpeechDetector] = defaultdict(SpeechDetector)
        self._pairs: dict[tuple[int, int], ChannelPair] = defaultdict(ChannelPair)
        self._surround: bool | None = None
        self._dialogue_level = 0.0

    def route(self, blocks: Iterator[Floats]) -> Iterator[tuple[Floats, Floats]]:
        """Each block as frames (channels, frames, FRAME), and each frame's probability of its own speech."""
        before, block = None, next(blocks, None)
        while block is not None:
            alone = len(block) == 1 or self._only is not None
            after = None if alone else next(blocks, None)
            centred = block - block.mean(axis=1, keepdims=True)
            frames = np.pad(centred, ((0, 0), (0, -block.shape[1] % FRAME))).reshape(len(block), -1, FRAME)
            found = np.zeros(frames.shape[:2], np.float32)
            if alone:
                found[self._only or 0] = self._speech(frames, self._only or 0)
            else:
                head = block[:, :0] if before is None else before[:, -_CONTEXT:]
                tail = block[:, :0] if after is None else after[:, :_CONTEXT]
                self._share_out(frames, np.concatenate([head, block, tail], axis=1), head.shape[1], found)
            yield frames, found
            before, block = block, next(blocks, None) if alone else after

    def _share_out(self, frames: Floats, wide: Floats, first: int, found: Floats) -> None:
        """`wide` is the block with its context, and the block begins at its sample `first`."""
        levels = np.sqrt(np.einsum("cfs,cfs->c", frames, frames))
        sounding = np.flatnonzero(levels > _SILENT_RATIO * levels.max()).tolist()
        speakers = self._loudspeakers(frames, sounding)
        if speakers:
            centre = speakers.index(CENTRE)
            if centre in sounding:
                found[centre] = self._speech(frames, centre)
            if _has_dialogue(found[centre]):
                self._dialogue_level = _speech_level(frames[centre], found[centre])
                return
            front = [n for n in sounding if speakers[n] in STEREO]
            sounding = sorted({centre, *front} & {*sounding}) if front else sounding
        own = self._own_frames(wide, sounding)[:, first // FRAME :][:, : frames.shape[1]]
        for channel in np.flatnonzero(own.any(axis=1)).tolist():
            if speakers and speakers[channel] == CENTRE:
                found[channel] *= own[channel]
                continue
            speech = self._speech(frames, channel) * own[channel]
            if _speech_level(frames[channel], speech) >= _BACKGROUND_RATIO * self._dialogue_level:
                found[channel] = speech

    def _own_frames(self, wide: Floats, channels: list[int]) -> Array:
        """(channels, frames): where each of `channels` does more than repeat another."""
        wide = wide - wide.mean(axis=1, keepdims=True)
        own = np.zeros((len(wide), -(-wide.shape[1] // FRAME)), bool)
        channels = _without_plain_copies(wide, channels)
        own[channels] = True
        if len(channels) < 2:
            return own
        spectrograms = {n: ChannelSpectra.of(wide[n]) for n in channels}
        for pair in combinations(channels, 2):
            if own[pair, :].any(axis=1).all():
                repeats = self._pairs[pair].crosstalk(*(spectrograms[n] for n in pair))
                own[pair, :] &= ~np.array(repeats)[:, :: FRAME // HOP][:, : own.shape[1]]
        return own

    def _loudspeakers(self, frames: Floats, sounding: list[int]) -> tuple[str, ...]:
        """The channels' names if they are a surround mix, and else none.

        Programs call any six microphones 5.1, so the sign is a bass channel that holds no voice.
        """
        named = CENTRE in self._layout and BASS in self._layout
        if not named and len(frames) not in (6, 8):
            return ()
        names = self._layout if named else (*_USUAL_SURROUND, *[""] * len(frames))
        if (bass := names.index(BASS)) in sounding and self._surround is not False:
            samples = frames[bass].ravel()
            if np.diff(samples).std() < 2 * np.pi * _HIGHEST_BASS_HZ / RATE * samples.std():
                self._surround = True
            elif _has_dialogue(SpeechDetector().probabilities(frames[bass])):
                self._surround = False
        return names if (named if self._surround is None else self._surround) else ()

    def _speech(self, frames: Floats, channel: int) -> Floats:
        """Also takes the rumble out of that channel's frames."""
        frames[channel] = without_rumble(frames[channel])
        return self._detectors[channel].probabilities(frames[channel])


def _without_plain_copies(block: Floats, channels: list[int]) -> list[int]:
    """Most stereo speech is one signal twice, which needs no closer look."""
    products = block @ block.T
    powers = np.sqrt(np.diag(products)) + 1e-30
    same = np.abs(products) / powers / powers[:, None] > _PLAIN_COPY_CORRELATION
    even = (powers < _EVEN_RATIO * powers[:, None]) & (powers[:, None] < _EVEN_RATIO * powers)
    return [n for n in channels if not any(same[n, m] and even[n, m] for m in channels if m < n)]


def _has_dialogue(probabilities: Floats) -> bool:
    return bool((probabilities > 0.5).sum() * FRAME_SECONDS >= _SHORTEST_DIALOGUE_SECONDS)


def _speech_level(frames: Floats, probabilities: Floats) -> float:
    spoken = frames[probabilities > 0.5]
    return float(spoken.std()) if len(spoken) else 0.0
