"""A WAV file that is complete after every write. libsndfile finishes its header only on closing."""

import os
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.errors import AudioError, UsageError

RATES = (8_000, 16_000, 22_050, 32_000, 44_100, 48_000, 88_200, 96_000)
BITS = (16, 24)
CHANNELS = (1, 2)
MAX_BYTES = (1 << 32) - (1 << 16)  # the header counts in 32 bits
_HEADER = struct.Struct("<4sI8sIHHIIHH4sI")


@dataclass(frozen=True)
class SoundFormat:
    rate: int = 48_000
    bits: int = 24
    channels: int = 1

    def __post_init__(self) -> None:
        if not RATES[0] <= self.rate <= 384_000 or self.bits not in BITS or self.channels not in CHANNELS:
            raise UsageError(
                f"Takes have 8 to 384 kHz, 16 or 24 bits and one or two channels, not {self.rate} Hz, "
                f"{self.bits} bits and {self.channels}."
            )

    def __str__(self) -> str:
        return f"{self.rate / 1000:g} kHz, {self.bits} bits, {'mono' if self.channels == 1 else 'stereo'}"

    @property
    def frame_bytes(self) -> int:
        return self.channels * self.bits // 8

    @property
    def most_frames(self) -> int:
        return MAX_BYTES // self.frame_bytes


class WavWriter:
    """Hands every block to the system at once, so that killing the process loses none of them."""

    def __init__(self, path: Path, sound: SoundFormat) -> None:
        self.sound, self.frames = sound, 0
        self._file = path.open("xb", buffering=0)
        try:
            self._write(_header(sound, 0))
        except OSError:
            self.close()
            raise

    def append(self, block: Floats) -> None:
        """Add (frames, channels) at a full scale of 1."""
        scale = 1 << (self.sound.bits - 1)
        whole = np.clip(np.rint(np.nan_to_num(block) * scale), -scale, scale - 1).astype("<i4")
        self._file.seek(0, os.SEEK_END)
        self._write(whole.reshape(-1, 1).view(np.uint8)[:, : self.sound.bits // 8].tobytes())
        self.frames += len(block)
        self._file.seek(0)
        self._write(_header(self.sound, self.frames))

    def sync(self) -> None:
        """Wait until what was appended would survive a power cut."""
        os.fsync(self._file.fileno())

    def close(self) -> None:
        self._file.close()

    def _write(self, content: bytes) -> None:
        # A disk that fills up takes part of a write, and reports the error only on the next.
        while content:
            content = content[self._file.write(content) :]


def seal(path: Path) -> tuple[SoundFormat, int]:
    """Make a writer's header agree with what reached the disk. Needs no free space. Gives the frames."""
    with path.open("r+b", buffering=0) as file:
        try:
            riff, _, _, _, _, channels, rate, _, _, bits, data, _ = _HEADER.unpack(file.read(_HEADER.size))
            sound = SoundFormat(rate, bits, channels)
        except (struct.error, UsageError) as error:
            raise AudioError(f"{path} has a damaged header.") from error
        if (riff, data) != (b"RIFF", b"data"):
            raise AudioError(f"{path} was not recorded by Lingoscope.")
        frames = min((file.seek(0, os.SEEK_END) - _HEADER.size) // sound.frame_bytes, sound.most_frames)
        size = frames * sound.frame_bytes
        file.truncate(_HEADER.size + size + size % 2)  # RIFF pads chunks to an even length
        file.seek(0)
        file.write(_header(sound, frames, padding=size % 2))
    return sound, frames


def _header(sound: SoundFormat, frames: int, padding: int = 0) -> bytes:
    size = frames * sound.frame_bytes
    form = (1, sound.channels, sound.rate, sound.rate * sound.frame_bytes, sound.frame_bytes, sound.bits)
    return _HEADER.pack(b"RIFF", _HEADER.size - 8 + size + padding, b"WAVEfmt ", 16, *form, b"data", size)
