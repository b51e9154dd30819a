"""Speaker diarization: who speaks when, from voice embeddings and their clusters."""

from typing import Literal

from lingoscope.errors import UsageError

MOST_SPEAKERS = 20

SpeakerCount = int | Literal["auto"]


def speaker_count(given: object) -> SpeakerCount:
    """A number of speakers, checked. It may be text."""
    text = str(given).strip().lower()
    if text == "auto":
        return "auto"
    if text not in map(str, range(1, MOST_SPEAKERS + 1)):
        raise UsageError(f"The number of speakers is auto, or 1 to {MOST_SPEAKERS}, not “{given}”.")
    return int(text)
