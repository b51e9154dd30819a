"""Reading users' recordings, in any form, as blocks of float samples."""

import math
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
from lingoscope.audio.gatherer import Gatherer
from lingoscope.audio.source import Samples, check_form, finite
from lingoscope.errors import AudioError
from lingoscope.files import cause
from lingoscope.progress import Monitor
from lingoscope.wording import counted

MAX_HOURS = 100
_WARM_UP_SECONDS = 0.5  # lossy decoders need some packets before the first wanted one
_SEEK_FROM_SECONDS = 5.0
_SEEKABLE_CODECS = ("aac", "alac", "flac", "mp3", "opus", "vorbis", "wmav2")
_STAMPED_CONTAINERS = ("asf", "flac", "matroska,webm", "ogg")  # their packets say when they belong
_SHORTEST_GAP_SECONDS, _LONGEST_GAP_SECONDS = 0.25, 600
_SPARE_SECONDS = 1.0
_UNKNOWN_WAV_BYTES = 0x7FFF0000  # programs that write to a pipe state this much or more
_HEADERS = (b"RIFF", b"RF64", b".snd", b"NIST", b"FORM", b"fLaC", b"OggS")


class AudioFile:
    """A recording on disk. Making one checks the file; each call of `blocks` reads it anew."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self.name = os.fspath(path)
        self.warning: str | None = None
        head, size = self._head()
        stated = int.from_bytes(head[4:8], "little") if head.startswith(b"RIFF") else size
        self._cut_short = size + 1024 < stated < _UNKNOWN_WAV_BYTES
        self._format, self._options = self._how_to_open(head, unfinished=stated + 1024 < size)
        with self._open() as container:
            stream = container.streams.audio[0]
            self.rate: int = stream.rate
            self.channels: int = stream.channels
            self.codec: str = stream.codec_context.codec.canonical_name
            self.expected_seconds = container.duration / av.time_base if container.duration else None
            self._promised_seconds = _promised_seconds(container, head)
        check_form(self.name, self.rate, self.channels)
        if (self.expected_seconds or 0) > MAX_HOURS * 3600:
            raise self._error(f"is longer than the limit of {MAX_HOURS} hours")

    def blocks(self, start: float = 0.0, end: float | None = None) -> Iterator[Floats]:
        """float32 blocks (channels, samples) at the file's own rate, from `start` to `end` seconds."""
        start = min(start, MAX_HOURS * 3600)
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

    def measured_seconds(self, monitor: Monitor) -> float:
        """The length found by decoding the whole file, for those whose header has none or may be wrong."""
        count = 0
        for block in self.blocks():
            count += block.shape[1]
            monitor.report(count / self.rate / (self.expected_seconds or math.inf), "Reading")
        return count / self.rate

    def _decoded(self, container: InputContainer, start: float) -> Iterator[tuple[int, Floats]]:
        """Each block with the index of its first sample. What is lost is silence, so that times hold."""
        stream = container.streams.audio[0]
        samples_per_tick = float(stream.time_base or 0) * self.rate
        origin = self._seek(container, start - _WARM_UP_SECONDS) if start > _SEEK_FROM_SECONDS else None
        placed, stamped = origin is None, container.format.name in _STAMPED_CONTAINERS
        gathered = Gatherer(self.rate, self.channels)
        good = damaged = gaps = 0
        for packet in self._packets(container):
            try:
                frames = stream.decode(packet)
                good += 1
            except av.FFmpegError:
                if placed:  # AMR marks silence with packets that FFmpeg refuses
                    damaged += not self.codec.startswith("amr")
                    length = round((packet.duration or 0) * samples_per_tick)
                    if damaged > 1:  # a last packet that is cut short is common and harmless
                        self._warn_of_silence(damaged + gaps)
                    yield from gathered.add_silence(min(length, self.rate))
                continue
            for frame in frames:
                if frame.pts is not None and (stamped or not placed):
                    origin = frame.pts if origin is None else origin
                    stamp = round((frame.pts - origin) * samples_per_tick)
                    if not placed:
                        gathered.position, placed = stamp, True
                    elif self._is_gap(gathered.end, stamp):
                        gaps += 1
                        self._warn_of_silence(damaged + gaps)
                        yield from gathered.add_silence(stamp - gathered.end)
                yield from gathered.add(frame)
        if damaged >= max(good, 1):
            raise self._error("is damaged: most of its sound cannot be decoded")
        found = gathered.end / self.rate
        if self._cut_short or found < self._promised_seconds - _SPARE_SECONDS:
            self.warning = f"{self.name} is cut short or damaged: only {found:.1f} s of it could be read."
        yield from gathered.flush()

    def _warn_of_silence(self, places: int) -> None:
        self.warning = f"{self.name} is damaged in {counted(places, 'place')}, where it was read as silence."

    def _is_gap(self, reached: int, stamp: int) -> bool:
        """Demuxers drop damaged pages without a word. A stamp past the file's end is itself the damage."""
        latest = self.expected_seconds or reached / self.rate + _LONGEST_GAP_SECONDS
        return reached / self.rate + _SHORTEST_GAP_SECONDS < stamp / self.rate < latest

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

    def _head(self) -> tuple[bytes, int]:
        """The file's first bytes, and its size."""
        status = self._status()
        self._identity = _identity(status)
        if not stat.S_ISREG(status.st_mode):
            raise self._error("is a folder" if stat.S_ISDIR(status.st_mode) else "is not an ordinary file")
        if status.st_size == 0:
            raise self._error("is empty")
        try:
            with self.path.open("rb") as file:
                return file.read(1024), status.st_size
        except OSError as error:
            raise self._error(f"cannot be read: {cause(error)}") from error

    def _how_to_open(self, head: bytes, *, unfinished: bool) -> tuple[str | None, dict[str, str]]:
        if head.startswith(b"NIST") and b"ulaw,embedded-shorten" in head:
            raise self._error("is µ-law SPHERE compressed with shorten: convert it with sph2pipe first")
        options = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file"}
        if unfinished:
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
            return os.stat(self.name)  # noqa: PTH116 - Path would take an empty name for this folder
        except UnicodeEncodeError as error:
            raise self._error("has a name that this locale cannot spell: use a UTF-8 locale") from error
        except (FileNotFoundError, ValueError) as error:
            raise self._error("does not exist") from error
        except OSError as error:
            raise self._error(f"cannot be read: {cause(error)}") from error

    def _error(self, problem: str) -> AudioError:
        return AudioError(f"{self.name or 'A file with no name'} {problem}.")


def _promised_seconds(container: InputContainer, head: bytes) -> float:
    """The length that the header states for the sound. 0 where FFmpeg only estimates it from the size."""
    kind, stream = container.format.name.partition(",")[0], container.streams.audio[0]
    if kind == "matroska" and len(container.streams) == 1:
        return max((container.duration or 0) - (container.start_time or 0), 0) / av.time_base
    tagged = kind == "mp3" and (b"Xing" in head or b"Info" in head)
    exact = tagged or kind in ("aiff", "flac", "mov", "ogg")
    return float((stream.duration or 0) * (stream.time_base or 0)) if exact else 0.0


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
