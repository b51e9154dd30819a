"""The rows of a project. They are snapshots: change them through the project."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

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
    """A stretch in seconds. No `channel` means all of them, and no `speaker_id` the recording's speaker.

    An empty `language` marks only a speaker or a note. `id` is 0 until the label is saved.
    """

    start: float
    end: float
    language: str
    channel: int | None = None
    speaker_id: int | None = None
    note: str = ""
    suggested: bool = False
    confidence: float | None = None
    id: int = 0

    def shares_channel(self, channel: int | None) -> bool:
        return self.channel is None or channel is None or self.channel == channel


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
