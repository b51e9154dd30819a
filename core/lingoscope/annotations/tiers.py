"""The tiers of a label file, as it names them, and which of them hold languages, speakers and text."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from lingoscope.errors import LingoscopeError
from lingoscope.languages import base_language, canonical, is_language, known_languages, tidy
from lingoscope.tiers import LANGUAGE, SPEAKER, TEXT, TierKind

# What files call each kind. The first name is the one that is written.
NAMES: dict[TierKind, tuple[str, ...]] = {
    LANGUAGE: ("language", "languages", "lang"),
    SPEAKER: ("speaker", "speakers"),
    TEXT: ("note", "notes", "text", "transcript", "transcription", "utterance", "utterances", "tx"),
}
SUPERSEDED = " (original)"
"""Ends the name of a tier that is kept only because others depend on it."""

_CHANNEL = re.compile(r"(.*) channel ([1-9]\d?)", re.DOTALL)
_BY_PARTICIPANT = "@"


class AnnotationError(LingoscopeError):
    """A label file cannot be read or written."""


class Annotation(NamedTuple):
    start: float
    end: float
    text: str


class Tier(NamedTuple):
    """`channel` counts from 0. In files it is part of the name, and counts from 1 as in Praat.

    `speaker` is the participant whose tier it is. Only Praat's point tiers have `points`.
    """

    name: str
    intervals: Sequence[Annotation]
    channel: int | None = None
    speaker: str | None = None
    points: Sequence[Annotation] | None = None

    @classmethod
    def titled(cls, title: str, intervals: Iterable[Annotation], speaker: str | None = None) -> "Tier":
        """A tier as a file has it. Intervals without text are only gaps, and `lang@A` is A's."""
        filled = sorted(interval for interval in intervals if interval.text.strip())
        match = _CHANNEL.fullmatch(title)
        name, channel = (match[1], int(match[2]) - 1) if match else (title, None)
        return cls(name, filled, channel, speaker or name.partition("@")[2].strip() or None)

    @property
    def title(self) -> str:
        return self.name if self.channel is None else f"{self.name} channel {self.channel + 1}"

    @property
    def family(self) -> str:
        """The name without the participant's: `lang` for `lang@A` and for A's `A_lang`."""
        if self.speaker is None or self.name.endswith(SUPERSEDED):
            return self.name
        if "@" in self.name:
            return self.name.partition("@")[0].strip() or _BY_PARTICIPANT
        own = rf"(^|[\W_]+){re.escape(self.speaker)}($|[\W_]+)"
        return re.sub(own, " ", self.name, count=1).strip() or _BY_PARTICIPANT

    def given_to(self, speaker: str | None) -> "Tier":
        """Another participant's tier of the same family, or with None the one for everybody."""
        family = self.family.removeprefix(_BY_PARTICIPANT)
        name = family or NAMES[TEXT][0] if speaker is None else f"{family}@{speaker}"
        return self._replace(name=name, speaker=speaker)

    def counted_from(self, origin: float) -> "Tier":
        """With times that count from `origin`, and without what comes before it."""
        later = [i._replace(start=max(i.start - origin, 0), end=i.end - origin) for i in self.intervals]
        return self._replace(intervals=[i for i in later if i.end > 0])


class TierChoice(NamedTuple):
    """For languages, speakers and text: the name of a tier or of a family of them, or several names."""

    language: str | tuple[str, ...] | None = None
    speaker: str | tuple[str, ...] | None = None
    note: str | tuple[str, ...] | None = None

    def names(self) -> dict[TierKind, tuple[str, ...]]:
        """For the kinds that have any."""
        chosen = zip(NAMES, self, strict=True)
        return {kind: (name,) if isinstance(name, str) else name for kind, name in chosen if name}


def whole_word(name: str) -> str:
    """A pattern for a participant's name within a tier's, as in `words_Ann`."""
    return rf"(?<![^\W_]){re.escape(name)}(?![^\W_])"


def families(tiers: Iterable[Tier]) -> dict[str, list[Tier]]:
    """The tiers that have any intervals."""
    found = defaultdict(list)
    for tier in tiers:
        if tier.intervals:
            found[tier.family].append(tier)
    return dict(found)


def likely_choice(tiers: Sequence[Tier], recording: str = "") -> TierChoice:
    """The tiers that their names point to or, for languages, those that are mostly language names."""
    found = {name: own for name, own in families(tiers).items() if not name.endswith(SUPERSEDED)}
    names = {tidy(name): name for name in reversed(found)}

    def named(kind: TierKind) -> str | None:
        spellings = (f"{tidy(recording)}: {kind}", *NAMES[kind])
        return next((names[spelling] for spelling in spellings if spelling in names), None)

    plausible = [
        name
        for name, own in found.items()
        if name != named(SPEAKER) and names_languages([i for tier in own for i in tier.intervals])
    ]
    language: str | tuple[str, ...] | None = named(LANGUAGE)
    speakers = [tier.speaker for name in plausible for tier in found[name]]
    if language is None and len(plausible) == 1:
        language = plausible[0]
    elif language is None and all(speakers) and len(set(speakers)) == len(speakers):
        language = tuple(plausible) or None
    by_participant = _BY_PARTICIPANT if _BY_PARTICIPANT in found.keys() - plausible else None
    text = tuple(filter(None, [by_participant, named(TEXT)]))
    return TierChoice(language, named(SPEAKER), text if len(text) > 1 else by_participant or named(TEXT))


def names_languages(intervals: Sequence[Annotation]) -> bool:
    """Whether most of the texts are languages' names or codes, and not, say, words."""
    common, texts = known_languages(), [interval.text for interval in intervals[:500]]
    # Most words of three letters are some rare language's code.
    named = [
        base_language(canonical(t)) in common or (len(t) > 3 and is_language(canonical(t))) for t in texts
    ]
    return sum(named) > 0.6 * len(texts)


def flattened(intervals: Iterable[Annotation]) -> list[Annotation]:
    """Intervals in order and without overlap. The one that starts later wins, so nested ones survive."""
    waiting = sorted((i for i in intervals if i.end > i.start), key=lambda i: (i.start, -i.end))
    if all(earlier.end <= later.start for earlier, later in pairwise(waiting)):
        return waiting
    edges = sorted({time for interval in waiting for time in interval[:2]})
    flat: list[Annotation] = []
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
            flat.append(Annotation(start, end, waiting[-begun[0]].text))
        previous = begun[0] if begun else None
    return flat


def in_milliseconds(intervals: Iterable[Annotation]) -> list[tuple[int, int, str]]:
    """For formats that hold nothing finer. What is shorter than that is left out."""
    rounded = ((round(1000 * start), round(1000 * end), text) for start, end, text in intervals)
    return [(start, end, text) for start, end, text in rounded if end > start]
