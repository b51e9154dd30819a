"""The answer for one recording."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lingoscope.segments import Segment

Status = Literal["ok", "unsure", "no_speech", "error"]
_SMALLEST_WRITTEN_SCORE = 0.00005


@dataclass(frozen=True)
class Result:
    """`scores` (every candidate) and `shares` run from the largest down. `reason` explains `unsure`."""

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
                    "channel": segment.channel,
                    "language": segment.language,
                    "confidence": _rounded(segment.confidence, 4),
                }
                for segment in self.segments
            ],
            "error": self.error,
            "reason": self.reason,
            "warning": self.warning,
        }


def _rounded(value: float | None, digits: int) -> float | None:
    return None if value is None else round(value, digits)
