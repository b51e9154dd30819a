"""What is noted of an audio file, by which it is recognised later."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from lingoscope.errors import AudioError
from lingoscope.files import cause, chunks
from lingoscope.progress import Monitor


class Contents(NamedTuple):
    seconds: float
    rate: int
    channels: int
    bytes: int
    sha256: str
    modified: int


def read_contents(path: Path, monitor: Monitor) -> Contents:
    from lingoscope.audio.decode import AudioFile

    audio = AudioFile(path)
    seconds = audio.expected_seconds
    if not seconds or not audio.codec.startswith("pcm_"):  # other headers often give a wrong length
        seconds = audio.measured_seconds(monitor.part(0, 0.8))
    try:
        status, digest = path.stat(), sha256_of(path, monitor.part(0.8, 1))
        return Contents(seconds, audio.rate, audio.channels, status.st_size, digest, status.st_mtime_ns)
    except OSError as error:
        raise AudioError(f"{path} cannot be read: {cause(error)}.") from error


def sha256_of(path: Path, monitor: Monitor) -> str:
    digest = hashlib.sha256()
    for chunk in chunks(path, monitor):
        digest.update(chunk)
    return digest.hexdigest()
