"""Recordings spliced from clips, with no pause added, and how far a timeline is from their truth."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from lingoscope.features.log_mel import RATE
from lingoscope.segments import Segment


@dataclass(frozen=True)
class Splice:
    samples: np.ndarray
    truth: tuple[Segment, ...]

    @classmethod
    def of(cls, parts: list[tuple[str, np.ndarray]]) -> "Splice":
        edges = np.cumsum([0, *(len(samples) for _, samples in parts)]) / RATE
        truth = tuple(Segment(edges[n], edges[n + 1], language) for n, (language, _) in enumerate(parts))
        return cls(np.concatenate([samples for _, samples in parts]), truth)

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(segment.language for segment in self.truth))

    def opening(self, seconds: float) -> list[Segment]:
        """The first turns, up to where each language has so many seconds."""
        missing = dict.fromkeys(self.languages, seconds)
        for count, turn in enumerate(self.truth, 1):
            missing[turn.language] -= turn.end - turn.start
            if max(missing.values()) <= 0:
                return list(self.truth[:count])
        raise ValueError("The recording is too short.")

    def wrong_share(self, found) -> float:
        """Of the time that the timeline covers."""
        right = sum(_overlap(a, b) for a in self.truth for b in found if a.language == b.language)
        return 1 - right / sum(segment.end - segment.start for segment in found)

    def finds(self, found, stretch: Segment) -> bool:
        """Whether at least half of a stretch has its language."""
        own = sum(_overlap(stretch, segment) for segment in found if segment.language == stretch.language)
        return own >= (stretch.end - stretch.start) / 2

    def invented(self, found) -> int:
        """Switches into and out of stretches that touch no speech in their language."""
        false = [not any(_overlap(a, b) for a in self.truth if a.language == b.language) for b in found]
        pairs = zip(found, found[1:], false, false[1:], strict=False)
        return sum(a.language != b.language and (first or second) for a, b, first, second in pairs)


class Talkers:
    """Unbroken speech by language. Each call goes on where the last one stopped, speaker by speaker."""

    def __init__(self, clips: list[tuple[str, np.ndarray]]) -> None:
        by_language = defaultdict(list)
        for language, samples in clips:
            by_language[language].append(samples)
        self.speech = {language: np.concatenate(own) for language, own in by_language.items()}
        self._places = dict.fromkeys(self.speech, 0)

    def with_at_least(self, seconds: float) -> list[str]:
        return sorted(language for language, samples in self.speech.items() if len(samples) >= seconds * RATE)

    def say(self, language: str, seconds: float) -> tuple[str, np.ndarray]:
        first, count = self._places[language], round(seconds * RATE)
        self._places[language] += count
        return language, self.speech[language].take(range(first, first + count), mode="wrap")

    def turns(self, languages, random: np.random.Generator, count: int = 6) -> Splice:
        return Splice.of(
            [self.say(languages[n % len(languages)], random.uniform(2.5, 9)) for n in range(count)]
        )

    def inserts(self, host: str, guest: str, lengths, random: np.random.Generator) -> Splice:
        parts = [self.say(host, random.uniform(5, 10))]
        for seconds in random.permutation(lengths):
            parts += [self.say(guest, seconds), self.say(host, random.uniform(5, 10))]
        return Splice.of(parts)


def _overlap(a: Segment, b: Segment) -> float:
    return max(min(a.end, b.end) - max(a.start, b.start), 0)
