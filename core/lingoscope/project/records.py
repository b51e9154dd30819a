"""The rows of a project. They are snapshots: change them through the project."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lingoscope.languages import UNDETERMINED
from lingoscope.tiers import LANGUAGE, SPEAKER, Interval, TierKind, same_channel

Consent = Literal["unknown", "given", "withheld"]


@dataclass(frozen=True, slots=True)
class Speaker:
    """`name` is a pseudonym. `consent` is to sharing: exports leave out those who withheld it."""

    id: int
    name: str
    gender: str | None = None
    native_languages: tuple[str, ...] = ()
    consent: Consent = "unknown"


@dataclass(frozen=True, slots=True)
class Recording:
    """`path` is absolute. `owned` says that the project made the file, and is not linking to an original."""

    id: int
    name: str
    path: Path
    seconds: float
    rate: int
    channels: int
    speaker_id: int | None
    owned: bool
    created: datetime

    @property
    def change_notice(self) -> str:
        """For a recording that is left out because its file has changed."""
        return (
            f"{self.path} has changed since it was added, so “{self.name}” is left out: "
            "open it in Record and label to keep its labels or find the original."
        )


class Label(NamedTuple):
    """An interval as a project stores it, in seconds. No `channel` means all, and `id` is 0 until saved.

    `value` is a language's code or text. `speaker_id` is whose turn it is, or for whom alone a language or
    text holds. A suggested turn has the name of its voice as `value`, and may have no speaker yet.
    """

    start: float
    end: float
    value: str
    channel: int | None = None
    speaker_id: int | None = None
    tier: TierKind = LANGUAGE
    suggested: bool = False
    confidence: float | None = None
    id: int = 0

    @property
    def language(self) -> str:
        return self.value if self.tier == LANGUAGE else ""

    @property
    def row(self) -> int | str | None:
        """Its speaker, or voice without a name, or None for everybody. Labels of one row never overlap."""
        return self.speaker_id or (self.value if self.tier == SPEAKER else None)

    @property
    def undetermined(self) -> bool:
        """Whether it says only that the language or the speaker is not known."""
        return self.speaker_id is None if self.tier == SPEAKER else self.language == UNDETERMINED

    def accepted(self, **changes: Any) -> "Label":
        return self._replace(suggested=False, confidence=None, **changes)

    def shares_channel(self, channel: int | None) -> bool:
        return same_channel(self.channel, channel)

    def meets(self, following: "Label") -> bool:
        return (self.end, self.channel, self.tier) == (following.start, following.channel, following.tier)


def as_intervals(labels: Iterable[Label], speakers: Mapping[int, Speaker]) -> list[Interval]:
    """The accepted ones, with their speakers' names."""
    return [
        Interval(s.start, s.end, name or "" if s.tier == SPEAKER else s.value, s.channel, s.tier, name)
        for s in labels
        if not s.suggested
        for name in [speakers[s.speaker_id].name if s.speaker_id else None]
    ]


@dataclass(frozen=True, slots=True)
class LibraryModel:
    id: int
    name: str
    path: Path
    created: datetime


@dataclass(frozen=True, slots=True)
class SavedResult:
    """The heading of a stored result. `kind` says what reads it, such as `evaluation`."""

    id: int
    kind: str
    name: str
    created: datetime
