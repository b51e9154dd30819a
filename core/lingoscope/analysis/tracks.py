"""Results by sound track, and one result over all of a file's tracks."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import Source
from lingoscope.audio.tracks import Track, list_tracks
from lingoscope.decision.result import Result, TrackResult
from lingoscope.errors import AudioError
from lingoscope.languages import UNDETERMINED
from lingoscope.progress import Monitor


def on_track(result: Result, source: Source) -> Result:
    """The result of one source, saying which track that is."""
    return _described(result, source.tracks[source.track] if isinstance(source, AudioFile) else Track(0))


def like(result: Result, earlier: Result) -> Result:
    """A new result, on the track of an earlier one."""
    return _described(result, *(Track(each.track, each.title, each.tag) for each in earlier.tracks))


def over_tracks(name: str, judge: Callable[[AudioFile, Monitor], Result], monitor: Monitor) -> Result:
    """Judge each track of a file. One that cannot be read is a warning, unless none can."""
    try:
        first: AudioFile | None = AudioFile(name, 0)
    except AudioError:
        first = None
    tracks = first.tracks if first else list_tracks(name)
    results = []
    for number, track in enumerate(tracks):
        share = monitor.part(number / len(tracks), (number + 1) / len(tracks))
        try:
            results.append(judge(first if first and not number else AudioFile(name, number), share))
        except AudioError as error:
            results.append(_described(Result(name, "error", error=str(error)), track))
    if all(result.error for result in results):
        raise AudioError(results[0].error)
    return combined(results)


def combined(results: Sequence[Result]) -> Result:
    """Speech adds up over tracks. The verdict is that of the track with the most of the main language."""
    if len(results) == 1:
        return results[0]
    seconds: dict[str, float] = defaultdict(float)
    for result in results:
        for code in result.shares:
            seconds[code] += _seconds_of(result, code)
    shares = {
        code: seconds[code] / sum(seconds.values()) for code in sorted(seconds, key=lambda c: -seconds[c])
    }
    lead = max(
        results,
        key=lambda r: (
            bool(r.language),
            not r.error,
            shares.get(r.language or "", 0),
            _seconds_of(r, r.language),
        ),
    )
    if next(iter(shares), None) == UNDETERMINED and lead.status == "ok":
        lead = replace(lead, status="unsure", reason="Most of the speech is in none of the candidates.")
    elif lead.status == "ok" and shares[lead.language or ""] < max(shares.values()):
        lead = replace(lead, status="unsure", reason="The sound tracks have different main languages.")
    problems = [
        f"Track {result.tracks[0].track}: {problem}"
        for result in results
        if (problem := result.error or result.warning)
    ]
    return replace(
        lead,
        shares=shares,
        duration=max(result.duration or 0 for result in results),
        speech_seconds=sum(result.speech_seconds or 0 for result in results),
        heard_seconds=max(
            result.heard_seconds or 0 for result in [r for r in results if r.partial] or results
        ),
        segments=tuple(sorted((s for r in results for s in r.segments), key=lambda s: s.start)),
        tracks=tuple(track for result in results for track in result.tracks),
        warning=" ".join(problems) or None,
    )


def _seconds_of(result: Result, language: str | None) -> float:
    """In the whole track, also where only some of it was heard."""
    scale = (result.duration or 0) / (result.heard_seconds or 1) if result.partial else 1.0
    return result.shares.get(language or "", 0.0) * (result.speech_seconds or 0) * scale


def _described(result: Result, track: Track) -> Result:
    verdict = result.status, result.language, result.confidence, result.shares
    return replace(
        result,
        heard_seconds=result.duration if result.heard_seconds is None else result.heard_seconds,
        segments=tuple(replace(segment, track=track.track) for segment in result.segments),
        tracks=(TrackResult(track.track, track.title, track.tag, *verdict),),
    )
