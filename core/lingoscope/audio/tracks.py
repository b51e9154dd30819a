"""A file's sound tracks, as its container describes them."""

import os
import re
from dataclasses import dataclass

from av.container import InputContainer

from lingoscope.audio.container import MediaFile
from lingoscope.languages import canonical

_NO_LANGUAGE = ("", "und", "unk", "unknown", "xxx")
# MP4 has no field for a title. Some programs use the handler's name, where others put their own.
_STOCK_HANDLER = re.compile("handl|media|audio|sound|gopro|^(mono|stereo|aac)$", re.IGNORECASE)


@dataclass(frozen=True)
class Track:
    """`track` counts sound tracks from 0. `tag` is the language that the container states, as our code."""

    track: int
    title: str | None = None
    tag: str | None = None


def list_tracks(path: str | os.PathLike[str]) -> tuple[Track, ...]:
    """Reads only the file's header. Raises `AudioError` if it has no sound."""
    with MediaFile(path).open() as container:
        return tracks_of(container)


def tracks_of(container: InputContainer) -> tuple[Track, ...]:
    streams = container.streams.audio
    # MP3, FLAC and WAV keep their one track's language among the file's own fields.
    shared = _fields(container.metadata).get("language", "") if len(streams) == 1 else ""
    tracks = []
    for number, stream in enumerate(streams):
        fields = _fields(stream.metadata)
        handler = fields.get("handler_name", "")
        title = (
            fields.get("title") or fields.get("name") or ("" if _STOCK_HANDLER.search(handler) else handler)
        )
        tag = fields.get("language", shared).partition(",")[0]  # broadcasts list one for each channel
        tracks.append(Track(number, title or None, None if tag.lower() in _NO_LANGUAGE else canonical(tag)))
    return tuple(tracks)


def _fields(metadata: dict[str, str]) -> dict[str, str]:
    return {key.lower(): " ".join(value.split()) for key, value in metadata.items()}
