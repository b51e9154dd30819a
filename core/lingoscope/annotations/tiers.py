"""Tiers of timed text, which all label files come down to, and how they map to segments."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from lingoscope.errors import LingoscopeError
from lingoscope.languages import base_language, canonical, known_languages, tidy
from lingoscope.segments import Segment

LANGUAGE, SPEAKER, NOTE = KINDS = ("language", "speaker", "note")
_CHANNEL = re.compile(r"(.*) channel ([1-9]\d?)", re.DOTALL)


class AnnotationError(LingoscopeError):
    """A label file cannot be read or written."""


class Interval(NamedTuple):
    start: float
    end: float
    text: str


class Tier(NamedTuple):
    """`channel` counts from 0. In files it is part of the name, and counts from 1 as in Praat."""

    name: str
    intervals: Sequence[Interval]
    channel: int | None = None

    @classmethod
    def titled(cls, title: str, intervals: Iterable[Interval]) -> "Tier":
        """A tier as a file has it. Intervals without text are only gaps."""
        filled = sorted(interval for interval in intervals if interval.text.strip())
        match = _CHANNEL.fullmatch(title)
        return cls(match[1], filled, int(match[2]) - 1) if match else cls(title, filled)

    @property
    def title(self) -> str:
        return self.name if self.channel is None else f"{self.name} channel {self.channel + 1}"

    def counted_from(self, origin: float) -> "Tier":
        """With times that count from `origin`, and without what comes before it."""
        later = [i._replace(start=max(i.start - origin, 0), end=i.end - origin) for i in self.intervals]
        return self._replace(intervals=[i for i in later if i.end > 0])


class TierChoice(NamedTuple):
    """The names of the tiers that hold each kind of text."""

    language: str | None = None
    speaker: str | None = None
    note: str | None = None


def to_tiers(segments: Iterable[Segment]) -> list[Tier]:
    """A language tier for each channel that has segments, and tiers for speakers and notes if any."""
    ordered = sorted(segments, key=lambda segment: segment.start)
    channels = sorted({segment.channel for segment in ordered}, key=lambda c: -1 if c is None else c)
    tiers = []
    for kind in KINDS:
        for channel in channels or [None]:
            intervals = [
                Interval(float(segment.start), float(segment.end), text)
                for segment in ordered
                if segment.channel == channel and (text := getattr(segment, kind))
            ]
            if intervals or kind == LANGUAGE:
                tiers.append(Tier(kind, flattened(intervals), channel))
    return tiers


def to_segments(tiers: Sequence[Tier], choice: TierChoice) -> list[Segment]:
    """A segment for each stretch in which language, speaker and note all stay the same."""
    layers: dict[int | None, list[list[Interval]]] = defaultdict(lambda: [[], [], []])
    for index, name in enumerate(choice):
        for tier in (tier for tier in tiers if tier.name == name):
            layers[tier.channel][index] += tier.intervals
    shared = [interval for intervals in layers.get(None, ()) for interval in intervals]
    apart = [i for channel, layer in layers.items() if channel is not None for kind in layer for i in kind]
    if _covered(shared) + _covered(apart) > _covered(shared + apart) + 1e-6:
        # Where one tier tells channels apart and another does not, the other holds for each of them.
        everywhere = layers.pop(None)
        for number in {0, 1, *layers}:
            layers[number] = [own + common for own, common in zip(layers[number], everywhere, strict=True)]
    segments = []
    for channel, layer in layers.items():
        waiting = [flattened(intervals)[::-1] for intervals in layer]
        edges = sorted({time for intervals in waiting for interval in intervals for time in interval[:2]})
        for start, end in pairwise(edges):
            language, speaker, note = (_text_at(intervals, start) for intervals in waiting)
            if language or speaker or note:
                segments.append(Segment(start, end, language, channel, None, speaker or None, note))
    return sorted(segments, key=lambda segment: (segment.start, segment.channel or 0))


def _covered(intervals: Iterable[Interval]) -> float:
    return sum(end - start for start, end, _ in flattened(intervals))


def _text_at(latest_first: list[Interval], time: float) -> str:
    while latest_first and latest_first[-1].end <= time:
        latest_first.pop()
    return latest_first[-1].text if latest_first and latest_first[-1].start <= time else ""


def flattened(intervals: Iterable[Interval]) -> list[Interval]:
    """Intervals in order and without overlap. The one that starts later wins, so nested ones survive."""
    waiting = sorted((i for i in intervals if i.end > i.start), key=lambda i: (i.start, -i.end))
    if all(earlier.end <= later.start for earlier, later in pairwise(waiting)):
        return waiting
    edges = sorted({time for interval in waiting for time in interval[:2]})
    flat: list[Interval] = []
    begun: list[int] = []
    following, previous = 0, None
    for start, end in pairwise(edges):
        while following < len(waiting) and waiting[following].start <= start:
            heapq.heappush(begun, -following)
            following += 1
        while begun and waiting[-begun[0]].end <= start:
            heapq.heappop(begun)
        if begun and begun[0] == previous:
            flat[-1] = flat[-1]._replace(end=end)
        elif begun:
            flat.append(Interval(start, end, waiting[-begun[0]].text))
        previous = begun[0] if begun else None
    return flat


def likely_choice(tiers: Sequence[Tier], recording: str = "") -> TierChoice:
    """The tiers that their names point to or, for languages, the one tier that is mostly language names."""
    names = {tidy(tier.name): tier.name for tier in reversed(tiers)}

    def named(kind: str) -> str | None:
        spellings = (f"{tidy(recording)}: {kind}", kind, f"{kind}s")
        return next((names[spelling] for spelling in spellings if spelling in names), None)

    plausible = {tier.name for tier in tiers if names_languages(tier.intervals)}
    language = named(LANGUAGE) or (plausible.pop() if len(plausible) == 1 else None)
    return TierChoice(language, named(SPEAKER), named(NOTE))


def names_languages(intervals: Sequence[Interval]) -> bool:
    """Whether most of the texts are languages' names or codes, and not, say, words."""
    known, sample = known_languages(), intervals[:500]
    return sum(base_language(canonical(interval.text)) in known for interval in sample) > 0.6 * len(sample)


def in_milliseconds(tier: Tier) -> list[tuple[int, int, str]]:
    """For formats that hold nothing finer. What is shorter than that is left out."""
    rounded = ((round(1000 * start), round(1000 * end), text) for start, end, text in tier.intervals)
    return [(start, end, text) for start, end, text in rounded if end > start]
