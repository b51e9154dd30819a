"""Three places from which any stretch of samples can be had at once."""

import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np
import soundfile

from lingoscope.arrays import Floats
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.source import finite
from lingoscope.errors import AudioError
from lingoscope.files import cause
from lingoscope.locations import cache_folder

_FULL_SCALE = 32767
_SCAN_SAMPLES = 1 << 19


class Store(Protocol):
    length: int

    def read(self, stretches: Iterable[tuple[int, int]]) -> Iterator[Floats]:
        """(channels, samples) for each first and end sample, which lie within `length`."""


class InPlace:
    """An uncompressed file, which needs no copy."""

    def __init__(self, file: AudioFile, length: int) -> None:
        self._file, self.length = file, length

    @classmethod
    def of(cls, file: AudioFile) -> "InPlace | None":
        """None unless libsndfile agrees with the decoder: it trusts headers that are wrong."""
        if not file.codec.startswith("pcm_"):
            return None
        try:
            found = soundfile.info(file.path)
        except (soundfile.SoundFileError, UnicodeError, TypeError):
            return None
        same_form = (found.samplerate, found.channels) == (file.rate, file.channels)
        fits = same_form and found.frames and _ends_at(file, found.duration)
        return cls(file, found.frames) if fits else None

    def blocks(self) -> Iterator[Floats]:
        step = _SCAN_SAMPLES // self._file.channels
        return self.read((first, min(first + step, self.length)) for first in range(0, self.length, step))

    def read(self, stretches: Iterable[tuple[int, int]]) -> Iterator[Floats]:
        try:
            with soundfile.SoundFile(self._file.path) as sound:
                if (sound.frames, sound.channels) != (self.length, self._file.channels):
                    raise AudioError(f"{self._file.name} has changed: open it again.")
                floating = sound.subtype in ("FLOAT", "DOUBLE")
                for first, end in stretches:
                    sound.seek(first)
                    block = np.ascontiguousarray(sound.read(end - first, "float32", True, fill_value=0).T)
                    yield finite(block) if floating else block
        except soundfile.SoundFileError as error:
            raise AudioError(f"{self._file.name} can no longer be read.") from error


def _ends_at(file: AudioFile, seconds: float) -> bool:
    start = max(seconds - 0.1, 0)
    try:
        heard = sum(block.shape[1] for block in file.blocks(start, seconds + 0.1)) / file.rate
    except AudioError:
        return False
    return abs(start + heard - seconds) < 0.002


class Spool:
    """Decoded samples in a nameless file, which the system frees even after a crash."""

    def __init__(self, channels: int) -> None:
        self.length, self._channels = 0, channels
        self._lock = threading.Lock()
        cache_folder().mkdir(parents=True, exist_ok=True)
        self._file = tempfile.TemporaryFile(dir=cache_folder())  # noqa: SIM115 - it lives as long as this
        weakref.finalize(self, self._file.close)

    def add(self, block: Floats) -> None:
        samples = np.rint(block.T.clip(-1, 1) * _FULL_SCALE).astype(np.int16)
        try:
            with self._lock:
                self._file.seek(2 * self._channels * self.length)
                self._file.write(samples.tobytes())
                self._file.flush()
        except OSError as error:
            raise AudioError(f"The rest cannot be drawn: {cache_folder()}: {cause(error)}.") from error
        self.length += len(samples)

    def read(self, stretches: Iterable[tuple[int, int]]) -> Iterator[Floats]:
        for first, end in stretches:
            with self._lock:
                self._file.seek(2 * self._channels * first)
                stored = self._file.read(2 * self._channels * (end - first))
            samples = np.frombuffer(stored, np.int16).reshape(-1, self._channels).T
            yield np.multiply(samples, np.float32(1 / _FULL_SCALE), order="C")


class Ring:
    """The latest samples of a live sound. Older ones read as silence."""

    def __init__(self, channels: int, capacity: int) -> None:
        self.length = 0
        self._samples = np.zeros((channels, capacity), np.float32)

    def add(self, block: Floats) -> None:
        places = np.arange(self.length, self.length + block.shape[1])
        self._samples[:, places % self._samples.shape[1]] = block
        self.length += block.shape[1]

    def read(self, stretches: Iterable[tuple[int, int]]) -> Iterator[Floats]:
        capacity = self._samples.shape[1]
        for first, end in stretches:
            block = self._samples.take(np.arange(first, end) % capacity, axis=1)
            block[:, : max(self.length - capacity - first, 0)] = 0
            yield block
