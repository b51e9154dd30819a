"""The two small records that say "this stretch is in this language"."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Segment:
    """A stretch of one recording, in seconds. `channel` counts from 0, and is None for all of them."""

    start: float
    end: float
    language: str
    channel: int | None = None
    confidence: float | None = None
    speaker: str | None = None
    note: str = ""
    track: int = 0


@dataclass(frozen=True, slots=True)
class Clip:
    """One row of a corpus: a whole file or, with `start` and `end`, a stretch of it."""

    path: Path
    language: str
    speaker: str | None = None
    gender: str | None = None
    split: str | None = None
    start: float | None = None
    end: float | None = None
    channel: int | None = None
