"""A recording's independent tiers of intervals, and their intersection: who speaks which language when."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, Protocol, Self, TypeVar

from lingoscope.segments import Segment
from lingoscope.spans import Span, outside, union, within

TierKind = Literal["language", "speaker", "text"]
LANGUAGE: TierKind = "language"
SPEAKER: TierKind = "speaker"
TEXT: TierKind = "text"
TIERS = (LANGUAGE, SPEAKER, TEXT)


class Interval(NamedTuple):
    """A stretch of one tier, in seconds. `channel` counts from 0, and is None for all of them.

    `value` is a language's code, a speaker's name or text. `speaker` is whose it is: a turn's own speaker,
    and for a language or text None unless it holds for one speaker only. Intervals of one tier overlap
    only if their speakers or channels differ.
    """

    start: float
    end: float
    value: str
    channel: int | None = None
    tier: TierKind = LANGUAGE
    speaker: str | None = None

    @classmethod
    def turn(cls, start: float, end: float, speaker: str, channel: int | None = None) -> "Interval":
        return cls(start, end, speaker, channel, SPEAKER, speaker)


def same_channel(first: int | None, second: int | None) -> bool:
    return first is None or second is None or first == second


class Timed(Protocol):
    """An interval, here or as a project stores it."""

    @property
    def start(self) -> float: ...
    @property
    def end(self) -> float: ...
    @property
    def channel(self) -> int | None: ...
    def _replace(self, *, start: float, end: float) -> Self: ...


AnyTimed = TypeVar("AnyTimed", bound=Timed)


class Coverage:
    """The time that some intervals cover, as heard on any one channel."""

    def __init__(self, intervals: Iterable[Timed]) -> None:
        self._intervals = list(intervals)
        self._spans: dict[int | None, list[Span]] = {}

    def on(self, channel: int | None) -> list[Span]:
        if channel not in self._spans:
            heard = (i for i in self._intervals if same_channel(i.channel, channel))
            self._spans[channel] = union((i.start, i.end) for i in heard)
        return self._spans[channel]

    def inside(self, interval: AnyTimed) -> list[AnyTimed]:
        return _pieces(interval, within(self.on(interval.channel), interval.start, interval.end))

    def outside(self, interval: AnyTimed) -> list[AnyTimed]:
        return _pieces(interval, outside(self.on(interval.channel), interval.start, interval.end))


def overlap(intervals: Iterable[Interval | Segment]) -> bool:
    """Whether any two on one channel do."""
    reached: dict[int | None, float] = {}
    for interval in sorted(intervals, key=lambda interval: interval.start):
        if interval.start < reached.get(interval.channel, interval.start):
            return True
        reached[interval.channel] = interval.end
    return False


def turns_of(intervals: Iterable[Interval]) -> list[Interval]:
    """When each speaker is heard: their turns, and the languages and text that are theirs alone."""
    spans: dict[tuple[str, int | None], list[Span]] = defaultdict(list)
    for interval in intervals:
        if interval.speaker:
            spans[interval.speaker, interval.channel].append((interval.start, interval.end))
    return [
        Interval.turn(start, end, speaker, channel)
        for (speaker, channel), own in spans.items()
        for start, end in union(own)
    ]


def _speaking(intervals: Sequence[Interval]) -> list[Interval]:
    """A transcript's times are rough, so they count only for a speaker who has no turns."""
    marked = {interval.speaker for interval in intervals if interval.tier == SPEAKER}
    return turns_of(i for i in intervals if i.tier != TEXT or i.speaker not in marked)


def shared_out(intervals: Sequence[Interval]) -> Iterator[tuple[Interval, list[Interval]]]:
    """Each language interval with its pieces, one for each speaker who is heard in it.

    A speaker's own language comes before the one for everybody. What nobody's turn covers has no speaker.
    """
    turns = _speaking(intervals)
    rows: dict[tuple[str | None, int | None], list[Span]] = defaultdict(list)
    for turn in turns:
        rows[turn.speaker, turn.channel].append((turn.start, turn.end))
    languages = [interval for interval in intervals if interval.tier == LANGUAGE]
    own = {speaker: Coverage(i for i in languages if i.speaker == speaker) for speaker, _ in rows}
    anybody = Coverage(turns)
    for language in languages:
        if language.speaker:
            yield language, [language]
            continue
        pieces = anybody.outside(language)
        for (speaker, channel), spans in rows.items():
            if same_channel(channel, language.channel):
                heard = language._replace(
                    speaker=speaker, channel=language.channel if channel is None else channel
                )
                for piece in _pieces(heard, within(spans, language.start, language.end)):
                    pieces += own[speaker].outside(piece)
        yield language, pieces


def to_segments(intervals: Sequence[Interval], usual_speaker: str | None = None) -> list[Segment]:
    """A segment for each stretch of one speaker in one language. Different speakers' may overlap.

    `language` is empty where a turn has none. Time outside all turns is `usual_speaker`'s.
    """
    pieces = [piece for _, found in shared_out(intervals) for piece in found]
    speakers = {interval.speaker for interval in intervals}
    labelled = {speaker: Coverage(p for p in pieces if p.speaker == speaker) for speaker in speakers}
    pieces += [
        bare._replace(value="")
        for turn in _speaking(intervals)
        for bare in labelled[turn.speaker].outside(turn)
    ]
    return [
        Segment(p.start, p.end, p.value, p.channel, speaker=p.speaker or usual_speaker)
        for p in sorted(pieces, key=in_order)
    ]


def by_speaker(intervals: Sequence[Interval]) -> list[Interval]:
    """With each language cut into its speakers' parts, and each text given to whoever speaks most of it."""
    turns = _speaking(intervals)
    heard = {name: Coverage(t for t in turns if t.speaker == name) for name in {t.speaker for t in turns}}

    def owned(text: Interval) -> Interval:
        seconds = [(sum(p.end - p.start for p in own.inside(text)), name) for name, own in heard.items()]
        most, name = max(seconds, default=(0, None))
        return text._replace(speaker=name) if 2 * most > text.end - text.start else text

    others = [i if i.speaker else owned(i) for i in intervals if i.tier != LANGUAGE]
    return [*(piece for _, pieces in shared_out(intervals) for piece in pieces), *others]


def from_segments(segments: Iterable[Segment]) -> list[Interval]:
    """Their languages, speakers and notes, each on its tier. If any overlap, each is its speaker's."""
    segments, intervals = list(segments), []
    apart = overlap(segments)
    for segment in segments:
        start, end, speaker = float(segment.start), float(segment.end), segment.speaker
        owner = speaker if apart else None
        intervals += [
            Interval(start, end, segment.language, segment.channel, LANGUAGE, owner),
            Interval.turn(start, end, speaker or "", segment.channel),
            Interval(start, end, segment.note, segment.channel, TEXT, owner),
        ]
    return [interval for interval in intervals if interval.value]


def turn_records(turns: Iterable[Interval]) -> list[dict[str, object]]:
    """As JSON has them."""
    return [
        {"start": round(t.start, 3), "end": round(t.end, 3), "speaker": t.speaker, "channel": t.channel}
        for t in turns
    ]


def in_order(interval: Interval) -> tuple[float, int, int, str]:
    channel = -1 if interval.channel is None else interval.channel
    return interval.start, channel, TIERS.index(interval.tier), interval.speaker or ""


def _pieces(interval: AnyTimed, spans: Iterable[Span]) -> list[AnyTimed]:
    return [interval._replace(start=start, end=end) for start, end in spans]
