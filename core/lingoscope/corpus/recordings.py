"""What can be known of a corpus's audio files from their headers."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from lingoscope.audio.decode import AudioFile
from lingoscope.errors import AudioError
from lingoscope.progress import Monitor
from lingoscope.segments import Clip

_SAMPLED_BYTES = 1 << 14
_SAMPLED_PLACES = 8


@dataclass(frozen=True, slots=True)
class AudioHeader:
    """`digest` is the same for every copy of the file, whatever its name."""

    seconds: float
    rate: int
    codec: str
    digest: str


@dataclass(frozen=True)
class Survey:
    """The clips whose recordings open, and the reason for each of the others."""

    clips: list[Clip]
    recordings: Mapping[Path, AudioHeader]
    unreadable: Mapping[Clip, str]

    def span(self, clip: Clip) -> tuple[float, float]:
        length = self.recordings[clip.path].seconds
        return min(clip.start or 0.0, length), min(clip.end or length, length)

    def seconds(self, clip: Clip) -> float:
        start, end = self.span(clip)
        return end - start


def survey(clips: Iterable[Clip], monitor: Monitor) -> Survey:
    """Open each clip's file once."""
    clips = list(clips)
    paths = dict.fromkeys(clip.path for clip in clips)
    recordings, failures = {}, {}
    for done, path in enumerate(paths):
        monitor.report(done / len(paths), "Checking the recordings")
        try:
            found = _probe(path, _version(path))
            if not found.seconds:  # browsers and pipes write no length
                found = replace(found, seconds=AudioFile(path).measured_seconds(monitor.quiet()))
            recordings[path] = found
        except AudioError as error:
            failures[path] = str(error)
    unreadable = {clip: failures[clip.path] for clip in clips if clip.path in failures}
    return Survey([clip for clip in clips if clip.path in recordings], recordings, unreadable)


def content_digest(path: Path) -> str | None:
    """A hash of a file's size and of stretches spread over it. None if it cannot be read."""
    with suppress(OSError, ValueError):
        if path.is_file():
            size = path.stat().st_size
            digest = hashlib.blake2b(str(size).encode(), digest_size=8)
            with path.open("rb", buffering=0) as file:
                for offset in range(0, size, max(size // _SAMPLED_PLACES, _SAMPLED_BYTES)):
                    file.seek(offset)
                    digest.update(file.read(_SAMPLED_BYTES))
            return digest.hexdigest()
    return None


def _version(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


@lru_cache(maxsize=200_000)
def _probe(path: Path, version: object) -> AudioHeader:
    audio = AudioFile(path)
    return AudioHeader(
        audio.expected_seconds or 0.0, audio.rate, audio.codec, content_digest(path) or str(path)
    )
