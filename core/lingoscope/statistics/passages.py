"""From a recording's tiers to passages of one speaker in one language, and the switches between them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from lingoscope.spans import Span, union, within
from lingoscope.tiers import LANGUAGE, Interval, to_segments, turns_of

LONGEST_GAP_SECONDS = 10.0
SLIVER_SECONDS = 0.5
_UNMARKED_SLIVER_SECONDS = 2.0
_INTERJECTION_SECONDS = 0.3

SwitchKind = Literal["within", "between", "unmarked"]
SWITCH_KINDS: tuple[SwitchKind, ...] = ("within", "between", "unmarked")


class Origin(NamedTuple):
    """A recording. `id` is its number in a project, and `path` is None for labels that have no audio."""

    name: str
    path: Path | None = None
    id: int = 0


class Passage(NamedTuple):
    """`seconds` is its speech, without pauses. An empty `language` has no label."""

    recording: Origin
    start: float
    end: float
    seconds: float
    language: str
    speaker: str | None
    channel: int | None = None
    sliver: bool = False


class Switch(NamedTuple):
    before: Passage
    after: Passage

    @property
    def kind(self) -> SwitchKind:
        if self.before.speaker is None or self.after.speaker is None:
            return "unmarked"
        return "within" if self.before.speaker == self.after.speaker else "between"


Link = tuple[Passage | None, Passage]
"""A passage after the one that it follows on, if there is one."""


def passages_of(
    recording: Origin,
    intervals: Sequence[Interval],
    usual_speaker: str | None = None,
    speech: Mapping[int, Sequence[Span]] | None = None,
) -> list[Passage]:
    """In order. `speech` has each channel's speech; without it, all labelled time counts.

    Independent tiers seldom change at quite the same moment. What is left between two such boundaries is
    a `sliver`, which counts as time but makes no switch.
    """
    turns = turns_of(intervals)
    marked = {(i.start, i.end) for i in [*intervals, *turns] if i.tier == LANGUAGE or i.speaker}
    anywhere = union(span for spans in (speech or {}).values() for span in spans)
    passages = []
    for s in to_segments(intervals, usual_speaker):
        seconds = s.end - s.start
        if speech is not None:
            heard = anywhere if s.channel is None else speech.get(s.channel, anywhere)
            seconds = sum(end - start for start, end in within(heard, s.start, s.end))
        between_turns = bool(turns) and s.speaker is None
        short = seconds < (_UNMARKED_SLIVER_SECONDS if between_turns else SLIVER_SECONDS)
        sliver = short and (s.start, s.end) not in marked
        passages.append(Passage(recording, s.start, s.end, seconds, s.language, s.speaker, s.channel, sliver))
    return passages


def conversation_links(passages: Iterable[Passage]) -> Iterator[Link]:
    """One recording's passages in order. Each follows on its speaker's last, unless somebody came between."""
    own: dict[str | None, Passage] = {}
    latest: Passage | None = None
    for passage in passages:
        before = own.get(passage.speaker)
        if latest and (not before or min(latest.end, passage.start) - before.end > _INTERJECTION_SECONDS):
            before = latest
        near = before and passage.start - before.end <= LONGEST_GAP_SECONDS
        yield before if near else None, passage
        own[passage.speaker] = passage
        latest = passage if not latest or passage.end >= latest.end else latest


def own_links(passages: Sequence[Passage]) -> Iterator[Link]:
    """One speaker's passages in one recording: each follows on the last, whoever came between."""
    return zip([None, *passages], passages, strict=False)


def switches_of(links: Iterable[Link]) -> list[Switch]:
    return [
        Switch(before, after)
        for before, after in links
        if before and before.language and after.language and before.language != after.language
    ]


def stretches_of(links: Iterable[Link]) -> list[Passage]:
    """Passages joined for as long as the language stays. One that several people share has no speaker."""
    stretches: list[Passage] = []
    places: dict[Passage, int] = {}
    for before, passage in links:
        if not passage.language:
            continue
        if before and before.language == passage.language:
            place = places[passage] = places[before]
            old = stretches[place]
            stretches[place] = old._replace(
                end=max(old.end, passage.end),
                seconds=old.seconds + passage.seconds,
                speaker=old.speaker if old.speaker == passage.speaker else None,
                channel=old.channel if old.channel == passage.channel else None,
            )
        else:
            places[passage] = len(stretches)
            stretches.append(passage)
    return stretches
