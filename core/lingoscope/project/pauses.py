"""Where a recording's speech pauses: the places that boundaries snap to, and the phrases between them."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lingoscope import cache
from lingoscope.arrays import runs
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.audio.speech import SpeechReader
from lingoscope.audio.utterance import SpeechMap
from lingoscope.progress import Monitor
from lingoscope.project.records import Label
from lingoscope.spans import Span, gaps, union

_DEEP = 0.45  # the closure of a stop consonant stays under this
_SHORTEST_PHRASE = 0.4


class Pauses(NamedTuple):
    """`times` are sorted. `phrases` holds each stretch of speech as a start and an end, in order."""

    times: list[float]
    phrases: list[tuple[float, float]]

    def next_unlabelled(self, labels: Iterable[Label], after: float) -> tuple[float, float] | None:
        """The first speech from `after` on, or else from the start, that has no accepted label."""
        free = gaps(((s.start, s.end) for s in labels if not s.suggested), 0.0, np.inf)
        for origin in (after, 0.0):
            for start, end in self.phrases[
                bisect_right(self.phrases, origin, key=lambda phrase: phrase[1]) :
            ]:
                for index in range(bisect_right(free, max(start, origin), key=lambda gap: gap[1]), len(free)):
                    first, last = max(free[index][0], start, origin), min(free[index][1], end)
                    if first >= end:
                        break
                    if last - first >= min(_SHORTEST_PHRASE, end - start):
                        return first, last
        return None


def find_pauses(path: Path, monitor: Monitor | None = None) -> Pauses:
    found = [phrase for own in _phrases_by_channel(path, monitor).values() for phrase in own]
    phrases: list[tuple[float, float]] = []
    for start, end in sorted(found):
        start = max(start, phrases[-1][1]) if phrases else start  # channels may speak at once
        if end > start:
            phrases.append((start, end))
    return Pauses(np.unique(found).tolist(), phrases)


def speech_spans(path: Path, monitor: Monitor | None = None) -> dict[int, list[Span]]:
    """The unbroken stretches of speech on each channel that has any."""
    return {channel: union(own) for channel, own in _phrases_by_channel(path, monitor).items()}


def _phrases_by_channel(path: Path, monitor: Monitor | None) -> dict[int, list[Span]]:
    key = cache.file_key(path, "phrases by channel")
    if (stored := cache.get_arrays(key)) is None:
        reader = SpeechReader(AudioFile(path), monitor=monitor)
        channels: dict[int, list[SpeechMap]] = {}
        for utterance in reader:
            channels.setdefault(utterance.channel, []).append(utterance.speech)
        stored = {
            str(channel): np.minimum(_phrases(SpeechMap.join(pieces)), reader.seconds_read)
            for channel, pieces in channels.items()
        }
        cache.put_arrays(key, stored)
    return {int(channel): [(start, end) for start, end in own.tolist()] for channel, own in stored.items()}


def _phrases(speech: SpeechMap) -> list[tuple[float, float]]:
    """Unbroken speech, cut at the deepest point of each short pause within it."""
    deep = speech.pause > _DEEP
    deepest = [a + int(speech.pause[a:b].argmax()) for a, b in zip(*runs(deep), strict=True) if deep[a]]
    dips = (speech.frames[deepest] + 0.5) * FRAME_SECONDS
    phrases: list[tuple[float, float]] = []
    for start, end in speech.spans().tolist():
        cuts = [start]
        for dip in dips[
            np.searchsorted(dips, start) : np.searchsorted(dips, end - _SHORTEST_PHRASE)
        ].tolist():
            if dip - cuts[-1] >= _SHORTEST_PHRASE:
                cuts.append(dip)
        phrases += pairwise(round(time, 3) for time in [*cuts, end])
    return phrases
