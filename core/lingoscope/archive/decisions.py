"""What a person decided by ear, and a model's result with those decisions laid over it.

A decision holds stretches of time, not the model's answer, so it applies to any later result for the file.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from lingoscope.decision.result import Result, TrackResult
from lingoscope.segments import Segment
from lingoscope.spans import Span, outside, union

NO_SPEECH = "zxx"  # ISO 639's code for what holds no language
_SLIVER_SECONDS = 1.5  # two models rarely agree more closely on where a stretch begins


@dataclass(frozen=True, slots=True)
class Decision:
    """`segments` of one track are in `language`. They have no confidence, which marks them as a person's.

    `main` makes it the track's main language. `sampled` says that they were only a sample of that language.
    """

    track: int
    language: str
    segments: tuple[Segment, ...]
    main: bool
    sampled: bool
    time: str


def tracks_of(result: Result) -> tuple[TrackResult, ...]:
    """A result that names no tracks has one."""
    verdict = result.status, result.language, result.confidence, result.shares
    return result.tracks or (TrackResult(0, None, None, *verdict),)


def lead_track(result: Result) -> TrackResult:
    """The track that the file's own verdict comes from."""
    return max(
        tracks_of(result), key=lambda t: (t.language == result.language, t.confidence == result.confidence)
    )


def decided(result: Result, decisions: Sequence[Decision]) -> Result:
    """The result as its reviewer has it. Later decisions win."""
    if not decisions or result.error:
        return result
    segments = list(result.segments)
    for decision in decisions:
        segments = _painted(segments, decision)
    segments.sort(key=lambda segment: segment.start)
    tracks = tuple(
        _decided_track(track, [s for s in segments if s.track == track.track], own) if own else track
        for track in tracks_of(result)
        for own in [[decision for decision in decisions if decision.track == track.track]]
    )
    shares, first = _shares(segments), lead_track(result).track
    lead = max(tracks, key=lambda t: (bool(t.language), shares.get(t.language or "", 0), t.track == first))
    doubtful = lead.status == "unsure"
    lost = _seconds(result.segments) - _seconds(segments)
    return replace(
        result,
        status=lead.status,
        language=lead.language,
        confidence=lead.confidence,
        shares=shares,
        segments=tuple(segments),
        tracks=tracks,
        speech_seconds=max((result.speech_seconds or 0) - lost, 0) if segments else 0.0,
        reason=result.reason if doubtful else None,
    )


def _painted(segments: Sequence[Segment], decision: Decision) -> list[Segment]:
    taken: dict[int | None, list[Span]] = {
        channel: union(
            (s.start, s.end)
            for s in decision.segments
            if None in (channel, s.channel) or s.channel == channel
        )
        for channel in {segment.channel for segment in segments}
    }
    kept, covered = [], Counter[str]()
    silenced = decision.language == NO_SPEECH and decision.main
    for segment in segments:
        whole = [(segment.start, segment.end)]
        free = outside(taken[segment.channel], *whole[0]) if segment.track == decision.track else whole
        if free == whole:
            kept.append(segment)
            continue
        pieces = [replace(segment, start=start, end=end) for start, end in free]
        covered[segment.language] += round(1000 * (_seconds([segment]) - _seconds(pieces)))
        if not (silenced and segment.confidence):  # a model that hears more of that sound is wrong about more
            kept += [piece for piece in pieces if _seconds([piece]) >= _SLIVER_SECONDS]
    if decision.sampled and covered:  # what a fuller pass calls by the same name as the sample goes with it
        alike = (decision.track, covered.most_common(1)[0][0])
        kept = [
            replace(s, language=decision.language) if (s.track, s.language) == alike and s.confidence else s
            for s in kept
        ]
    if decision.language == NO_SPEECH:
        return [segment for segment in kept if segment.language != NO_SPEECH]
    return [*kept, *decision.segments]


def _decided_track(
    track: TrackResult, segments: Sequence[Segment], decisions: Sequence[Decision]
) -> TrackResult:
    shares = _shares(segments)
    if not shares:
        return replace(track, status="no_speech", language=None, confidence=None, shares={})
    named = [each.language for each in decisions if each.main and each.language in shares]
    largest = next(iter(shares))
    if named or any(each.language == largest for each in decisions):
        return replace(track, status="ok", language=[largest, *named][-1], confidence=None, shares=shares)
    if track.language in shares or not any(each.main for each in decisions):
        return replace(track, shares=shares)
    # What the model took for the main language was no speech, and nobody has listened to the rest.
    confidence = max(segment.confidence or 0 for segment in segments if segment.language == largest)
    return replace(track, status="unsure", language=largest, confidence=confidence, shares=shares)


def _seconds(segments: Iterable[Segment]) -> float:
    return sum(segment.end - segment.start for segment in segments)


def _shares(segments: Sequence[Segment]) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for segment in segments:
        seconds[segment.language] = seconds.get(segment.language, 0) + segment.end - segment.start
    total = sum(seconds.values()) or 1
    return {language: seconds[language] / total for language in sorted(seconds, key=lambda k: -seconds[k])}
