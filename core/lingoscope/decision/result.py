"""The answer for one recording."""

from dataclasses import asdict, dataclass, field
from pathlib import PurePath
from typing import Any, Literal

from lingoscope.segments import Segment
from lingoscope.tiers import Interval, turn_records

Status = Literal["ok", "unsure", "no_speech", "error"]
_SMALLEST_WRITTEN_SCORE = 0.00005


@dataclass(frozen=True)
class TrackResult:
    """One sound track, counted from 0. `tag` is the language that the container states for it."""

    track: int
    title: str | None
    tag: str | None
    status: Status
    language: str | None = None
    confidence: float | None = None
    shares: dict[str, float] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        shares = {code: round(share, 4) for code, share in self.shares.items()}
        return asdict(self) | {"confidence": _rounded(self.confidence, 4), "shares": shares}


@dataclass(frozen=True)
class Result:
    """`scores` (every candidate) and `shares` run from the largest down. `reason` explains `unsure`.

    `shortlist` has the fewest candidates that hold the truth nine times in ten. `sounds_like` has the
    languages nearest to the speech that is `und`, whether or not they are candidates. `left_out` is a
    language that fits better than any candidate.
    """

    path: str
    status: Status
    language: str | None = None
    confidence: float | None = None
    scores: dict[str, float] = field(default_factory=dict)
    shares: dict[str, float] = field(default_factory=dict)
    duration: float | None = None
    speech_seconds: float | None = None
    segments: tuple[Segment, ...] = ()
    error: str | None = None
    reason: str | None = None
    warning: str | None = None
    tracks: tuple[TrackResult, ...] = ()
    heard_seconds: float | None = None
    model: str | None = None
    shortlist: tuple[str, ...] = ()
    sounds_like: tuple[str, ...] = ()
    left_out: str | None = None
    speakers: tuple[Interval, ...] | None = None

    def __repr__(self) -> str:
        name = PurePath(self.path).name
        verdict = f"{self.language} {self.confidence or 0:.0%}, " if self.language else ""
        others = f", {len(self.shares)} languages" if len(self.shares) > 1 else ""
        return f"<Result {name if len(name) <= 40 else f'…{name[-39:]}'!r}: {verdict}{self.status}{others}>"

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> "Result":
        """From `dataclasses.asdict` of a result, also after a trip through JSON."""
        plain: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}
        plain["segments"] = tuple(Segment(**segment) for segment in fields["segments"])
        plain["tracks"] = tuple(TrackResult(**track) for track in fields.get("tracks", ()))
        if plain.get("speakers"):
            plain["speakers"] = tuple(Interval(*turn) for turn in plain["speakers"])
        return cls(**plain)

    @property
    def partial(self) -> bool:
        """Whether only stretches were heard, so that a language may have been missed."""
        return self.heard_seconds is not None and self.heard_seconds < (self.duration or 0)

    def to_json(self) -> dict[str, Any]:
        """The record of `identify --format jsonl`: rounded, and without scores that round to nothing."""
        return {
            "path": self.path,
            "status": self.status,
            "language": self.language,
            "confidence": _rounded(self.confidence, 4),
            "scores": {k: round(v, 4) for k, v in self.scores.items() if v >= _SMALLEST_WRITTEN_SCORE},
            "shares": {k: round(v, 4) for k, v in self.shares.items()},
            "duration": _rounded(self.duration, 3),
            "speech_seconds": _rounded(self.speech_seconds, 3),
            "segments": [
                {
                    "start": round(segment.start, 3),
                    "end": round(segment.end, 3),
                    "track": segment.track,
                    "channel": segment.channel,
                    "language": segment.language,
                    "confidence": _rounded(segment.confidence, 4),
                }
                for segment in self.segments
            ],
            "error": self.error,
            "reason": self.reason,
            "warning": self.warning,
            "tracks": [track.to_json() for track in self.tracks],
            "heard_seconds": _rounded(self.heard_seconds, 3),
            "model": self.model,
            "shortlist": list(self.shortlist),
            "sounds_like": list(self.sounds_like),
            "left_out": self.left_out,
            **({} if self.speakers is None else {"speakers": turn_records(self.speakers)}),
        }


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
