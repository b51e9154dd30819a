"""Whether the language that a file states for a track is the one that is spoken there."""

from typing import Literal

from lingoscope import iso639
from lingoscope.archive.decisions import NO_SPEECH, lead_track, tracks_of
from lingoscope.decision.result import Result, TrackResult
from lingoscope.languages import UNDETERMINED, base_language, canonical, is_language

TagCheck = Literal["agrees", "disagrees", "missing"]
_SEVERAL = "mul"


def check_track(result: Result, track: TrackResult) -> TagCheck | None:
    """None where nothing can be said: the track has no speech, or the tag may be right after all."""
    if track.language is None:
        return None
    if track.tag is None:
        return "missing"
    tag, spoken = base_language(track.tag), base_language(canonical(track.language))
    if _same_language(tag, spoken) or (tag == _SEVERAL and len(track.shares) > 1):
        return "agrees"
    if tag == NO_SPEECH:
        return "disagrees"
    if spoken == UNDETERMINED or not is_language(spoken):
        return None
    possible = result.shortlist if track == lead_track(result) else ()
    unknown = next(iter(track.shares), None) == UNDETERMINED
    return None if track.status == "unsure" and (unknown or tag in possible) else "disagrees"


def check_file(result: Result) -> TagCheck | None:
    """The worst of its tracks."""
    checks = [check_track(result, track) for track in tracks_of(result)]
    order: tuple[TagCheck, ...] = ("disagrees", "missing", "agrees")
    return next((check for check in order if check in checks), None)


def corrections(result: Result) -> dict[int, str]:
    """The language for each track whose tag is missing or wrong, if a person or the model is sure."""
    return {
        track.track: base_language(canonical(track.language))
        for track in tracks_of(result)
        if track.status == "ok" and track.language and track.language != UNDETERMINED
        if is_language(canonical(track.language)) and check_track(result, track) in ("missing", "disagrees")
    }


def _same_language(tag: str, spoken: str) -> bool:
    """Containers use ISO 639-2, in which Cantonese can only be called Chinese."""
    return tag == spoken or iso639.macrolanguage(spoken) == tag or iso639.macrolanguage(tag) == spoken
