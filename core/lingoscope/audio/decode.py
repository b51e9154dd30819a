"""Reading users' recordings, in any form, as blocks of float samples."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from lingoscope.arrays import Floats
from lingoscope.audio.formats import CONTAINERS, HEADERLESS
from lingoscope.audio.source import BLOCK_SECONDS, Samples, finite, resample
from lingoscope.errors import AudioError
from lingoscope.files import cause

MAX_CHANNELS = 32
RATES = range(2_000, 768_001)
MAX_HOURS = 100
_WARM_UP_SECONDS = 0.5  # lossy decoders need some packets before the first wanted one
_SEEK_FROM_SECONDS = 5.0
_SEEKABLE_CODECS = ("aac", "alac", "flac", "mp3", "opus", "vorbis", "wmav2")
_HEADERS = (b"RIFF", b"RF64", b".snd", b"NIST", b"FORM", b"fLaC", b"OggS")


class AudioFile:
    """A recording on disk. Making one checks the file; each call of `blocks` reads it anew."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.name = os.fspath(path)
        self.warning: str | None = None
        self._format, self._options = self._how_to_open()
        with self._open() as container:
            stream = container.streams.audio[0]
            self.rate: int = stream.rate
            self.channels: int = stream.channels
            self.codec: str = stream.codec_context.codec.canonical_name
            self.expected_seconds = container.duration / av.time_base if container.duration else None
        if self.rate not in RATES:
            raise self._error(f"has a rate of {self.rate} Hz, outside {RATES[0]} to {RATES[-1]} Hz")
        if not 1 <= self.channels <= MAX_CHANNELS:
            raise self._error(f"has {self.channels} channels, and the limit is {MAX_CHANNELS}")
        if (self.expected_seconds or 0) > MAX_HOURS * 3600:
            raise self._error(f"is longer than the limit of {MAX_HOURS} hours")

    def blocks(self, start: float = 0.0, end: float | None = None) -> Iterator[Floats]:
        """float32 blocks (channels, samples) at the file's own rate, from `start` to `end` seconds."""
        first = round(start * self.rate)
        last = MAX_HOURS * 3600 * self.rate if end is None else round(end * self.rate)
        position = 0
        with self._open() as container:
            for position, block in self._decoded(container, start):
                wanted = block[:, max(first - position, 0) : max(last - position, 0)]
                if wanted.size:
                    yield finite(wanted)
                position += block.shape[1]
                if position >= last:
                    break
        if position <= first:
            raise self._error(f"ends before {start:g} s" if first else "holds no sound that can be decoded")
        if end is None and position >= last:
            raise self._error(f"is longer than the limit of {MAX_HOURS} hours")
        if self._identity != _identity(self._status()):
            raise self._error("changed while it was being read")

    def read(self, start: float = 0.0, end: float | None = None) -> Samples:
        """A stretch, or the whole file, in memory."""
        blocks = [np.zeros((self.channels, 0), np.float32), *self.blocks(start, end)]
        return Samples(np.concatenate(blocks, axis=1), self.rate, self.name, self.warning)

    def _decoded(self, container: InputContainer, start: float) -> Iterator[tuple[int, Floats]]:
        """Each block with the index of its first sample."""
        stream = container.streams.audio[0]
        tick = float(stream.time_base or 0)
        origin = self._seek(container, start - _WARM_UP_SECONDS) if start > _SEEK_FROM_SECONDS else None
        gathered = _Gatherer(self.rate, self.channels)
        good = damaged = 0
        for packet in self._packets(container):
            try:
                frames = stream.decode(packet)
                good += 1
            except av.FFmpegError:
                # AMR marks silence with packets that FFmpeg refuses. Silence keeps the timeline either way.
                if origin is None:
                    damaged += not self.codec.startswith("amr")
                    yield from gathered.add_silence(round((packet.duration or 0) * tick * self.rate))
                continue
            for frame in frames:
                if origin is not None and frame.pts is not None:
                    gathered.position, origin = round((frame.pts - origin) * tick * self.rate), None
                yield from gathered.add(frame)
        if damaged >= max(good, 1):
            raise self._error("is damaged: most of its sound cannot be decoded")
        if damaged > 1:  # a last packet that is cut short is common and harmless
            self.warning = f"{self.name} is damaged in {damaged} places, which were read as silence."
        yield from gathered.flush()

    def _seek(self, container: InputContainer, seconds: float) -> int | None:
        """Jump to shortly before `seconds` where the format allows it, and give the first frame's stamp."""
        stream = container.streams.audio[0]
        if self.codec not in _SEEKABLE_CODECS and not self.codec.startswith("pcm_"):
            return None
        with suppress(av.FFmpegError, StopIteration), self._open() as probe:
            origin = next(probe.decode(audio=0)).pts
            if origin is not None and stream.time_base:
                container.seek(origin + int(seconds / stream.time_base), stream=stream)
                return origin
        return None

    def _packets(self, container: InputContainer) -> Iterator["av.Packet[av.AudioStream]"]:
        try:
            yield from container.demux(container.streams.audio[0])
        except av.FFmpegError:
            self.warning = f"{self.name} is damaged, and was read only as far as the damage."

    def _how_to_open(self) -> tuple[str | None, dict[str, str]]:
        status = self._status()
        self._identity = _identity(status)
        if not stat.S_ISREG(status.st_mode):
            raise self._error("is a folder" if stat.S_ISDIR(status.st_mode) else "is not an ordinary file")
        if status.st_size == 0:
            raise self._error("is empty")
        try:
            with self.path.open("rb") as file:
                head = file.read(1024)
        except OSError as error:
            raise self._error(f"cannot be read: {cause(error)}") from error
        if head.startswith(b"NIST") and b"ulaw,embedded-shorten" in head:
            raise self._error("is µ-law SPHERE compressed with shorten: convert it with sph2pipe first")
        options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
        if head.startswith(b"RIFF") and int.from_bytes(head[4:8], "little") + 1024 < status.st_size:
            options["ignore_length"] = "1"  # the recorder died before it wrote the final length
        if self.path.suffix.lower() not in HEADERLESS or head.startswith(_HEADERS):
            return None, options
        name, rate = HEADERLESS[self.path.suffix.lower()]
        return name, options | ({"sample_rate": str(rate)} if rate else {})

    def _open(self) -> InputContainer:
        try:
            container = av.open(
                f"file:{self.path.absolute()}",
                format=self._format,
                container_options=self._options,
                metadata_errors="ignore",
            )
        except av.FFmpegError as error:
            self._status()
            if self.path.suffix.lower() in (".raw", ".pcm"):
                raise self._error(
                    "has no header: name its coding with .ulaw, .alaw, .sln or .sln16"
                ) from error
            raise self._error("is not audio in a known format, or its header is damaged") from error
        tracks = container.streams.audio
        if not tracks or tracks[0].codec_context is None:
            container.close()
            raise self._error("uses a coding that cannot be decoded" if tracks else "has no sound track")
        return container

    def _status(self) -> os.stat_result:
        try:
            return self.path.stat()
        except (FileNotFoundError, ValueError) as error:
            raise self._error("does not exist") from error
        except OSError as error:
            raise self._error(f"cannot be read: {cause(error)}") from error

    def _error(self, problem: str) -> AudioError:
        return AudioError(f"{self.name} {problem}.")


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


class _Gatherer:
    """Joins a decoder's many small frames, so that converting them costs one call a block."""

    def __init__(self, rate: int, channels: int) -> None:
        self.position = 0
        self._rate, self._channels = rate, channels
        self._form: tuple[str, int, int] | None = None
        self._held = av.AudioFifo()

    def add(self, frame: av.AudioFrame) -> Iterator[tuple[int, Floats]]:
        form = (frame.format.name, frame.layout.nb_channels, frame.sample_rate)
        if form != self._form or self._held.samples >= BLOCK_SECONDS * self._rate:
            yield from self.flush()
            self._form = form
        frame.pts = None
        self._held.write(frame)

    def add_silence(self, count: int) -> Iterator[tuple[int, Floats]]:
        yield from self.flush()
        yield self._placed(np.zeros((self._channels, min(max(count, 0), self._rate)), np.float32))

    def flush(self) -> Iterator[tuple[int, Floats]]:
        frame, self._held = self._held.read(), av.AudioFifo()
        if frame is None:
            return
        channels = frame.layout.nb_channels
        kind = av.audio.frame.format_dtypes.get(frame.format.name, "<i8")
        raw = (
            np.stack([np.frombuffer(memoryview(plane), kind, frame.samples) for plane in frame.planes])
            if frame.format.is_planar
            else np.frombuffer(memoryview(frame.planes[0]), kind, frame.samples * channels)
            .reshape(-1, channels)
            .T
        )
        block = raw.astype(np.float32, order="C")
        if raw.dtype.kind != "f":
            block = block / np.float32(2 ** (8 * raw.itemsize - 1)) - np.float32(raw.dtype.kind == "u")
        # Joined MP3s and broadcasts change their form midway.
        if channels != self._channels:
            block = np.repeat(block.mean(axis=0, keepdims=True), self._channels, axis=0)
        if frame.sample_rate != self._rate:
            block = np.stack([resample(channel, frame.sample_rate, self._rate) for channel in block])
        yield self._placed(block)

    def _placed(self, block: Floats) -> tuple[int, Floats]:
        self.position += block.shape[1]
        return self.position - block.shape[1], block
