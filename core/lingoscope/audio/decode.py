"""Reading users' recordings, in any form, as blocks of float samples on the player's clock."""

import copy
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from itertools import accumulate

import av
import numpy as np
from av.container import InputContainer

from lingoscope.arrays import Floats
from lingoscope.audio.clock import RESTARTING
from lingoscope.audio.container import Identity, MediaFile, format_of
from lingoscope.audio.frame_buffer import FrameBuffer, channel_names
from lingoscope.audio.reader import Damage, TrackReader
from lingoscope.audio.source import Samples, check_form, finite
from lingoscope.audio.tracks import tracks_of
from lingoscope.errors import AudioError
from lingoscope.progress import Monitor
from lingoscope.wording import counted

MAX_HOURS = 100
_SEEK_FROM_SECONDS = 5.0
_ROUGH_SEEKS_FROM_SECONDS = 2 * 3600
_FURTHEST_FROM_EVEN = 0.2  # of the file
_SPARE_SECONDS = 1.0
_SILENT_PEAK = 3e-4

# Broadcast files whose clock was seen to run from end to end without a restart, so that seeks are safe.
_steady: set[tuple[Identity, int]] = set()


class AudioFile:
    """One sound track of a file. Making one checks the file; each call of `blocks` reads it anew.

    Unless a `track` is named, it is the first that is not silent. `tracks` describes them all, and
    `layout` names this one's channels.
    """

    def __init__(self, path: str | os.PathLike[str], track: int | None = None) -> None:
        media = self._media = MediaFile(path)
        self.path, self.name = media.path, media.name
        self.warning: str | None = None
        self._kept_open: dict[int, TrackReader] = {}
        self._closing: ExitStack | None = None
        with media.open() as container:
            self.tracks = tracks_of(container)
            if track is None:
                track = _first_sounding(media.identity, len(self.tracks)) if len(self.tracks) > 1 else 0
            self.track: int = track
            stream = self._stream(container)
            self.rate: int = stream.rate
            self.channels: int = stream.channels
            self.codec: str = stream.codec_context.codec.canonical_name
            if not self.rate:
                raise media.error("holds no sound that can be decoded")
            check_form(self.name, self.rate, self.channels)
            self.layout = channel_names(stream.layout)
            self._restarting = format_of(container) in RESTARTING
            self._promised_seconds = _promised_seconds(container, track, media.head)
            lengths = [(container.duration or 0) / av.time_base]
        lengths += [self._part_seconds(part) for part in range(1, media.parts)]
        *self._part_starts, seconds = accumulate(lengths, initial=0.0)
        self.expected_seconds = seconds or None
        if seconds > MAX_HOURS * 3600:
            raise media.error(f"is longer than the limit of {MAX_HOURS} hours")

    def blocks(self, start: float = 0.0, end: float | None = None) -> Iterator[Floats]:
        """float32 blocks (channels, samples) at the file's own rate, from `start` to `end` seconds."""
        start = min(start, MAX_HOURS * 3600)
        first = round(start * self.rate)
        last = MAX_HOURS * 3600 * self.rate if end is None else round(end * self.rate)
        position = 0
        for position, block in self._decoded(start, last / self.rate):
            wanted = block[:, max(first - position, 0) : max(last - position, 0)]
            if wanted.size:
                yield finite(wanted)
            position += block.shape[1]
            if position >= last:
                break
        if position <= first:
            problem = f"ends before {start:g} s" if first else "holds no sound that can be decoded"
            raise self._media.error(problem)
        if end is None and position >= last:
            raise self._media.error(f"is longer than the limit of {MAX_HOURS} hours")
        self._media.check_unchanged()

    def read(self, start: float = 0.0, end: float | None = None) -> Samples:
        """A stretch, or the whole file, in memory."""
        blocks = [np.zeros((self.channels, 0), np.float32), *self.blocks(start, end)]
        return Samples(np.concatenate(blocks, axis=1), self.rate, self.name, self.warning, self.layout)

    def measured_seconds(self, monitor: Monitor) -> float:
        """The length found by decoding the whole file, for those whose header has none or may be wrong."""
        count = 0
        for block in self.blocks():
            count += block.shape[1]
            monitor.report(count / self.rate / (self.expected_seconds or math.inf), "Reading")
        return count / self.rate

    @contextmanager
    def browsing(self) -> Iterator["AudioFile"]:
        """This track, kept open for one thread to read many short stretches, one after another.

        A very long MP3 is entered by size, so a stretch may lie off its time if its bit rate varies.
        """
        browsed = copy.copy(self)
        with ExitStack() as closing:
            browsed._kept_open, browsed._closing = {}, closing
            yield browsed

    def _decoded(self, start: float, end: float) -> Iterator[tuple[int, Floats]]:
        buffer, damage = FrameBuffer(self.rate, self.layout, end), Damage()
        first_part = max(part for part, seconds in enumerate(self._part_starts) if seconds <= start)
        buffer.skip_to(self._part_starts[first_part])
        for part in range(first_part, self._media.parts):
            with ExitStack() as closing:
                try:
                    reader = self._reader(part, start, closing)
                except AudioError:
                    if not part:
                        raise
                    self._media.check_unchanged()
                    damage.silent_places += 1
                    continue
                for placed in reader.blocks(buffer, damage):
                    self.warning = damage.warning(self.name) or self.warning
                    yield placed
            if self._restarting and not start and not reader.clock.restarted:
                _steady.add((self._media.identity, self.track))
        if damage.bad_packets >= max(damage.good_packets, 1):
            raise self._media.error("is damaged: most of its sound cannot be decoded")
        self.warning = damage.warning(self.name) or self.warning
        found = buffer.seconds
        exact = self._closing is None
        short = self._media.cut_short or (exact and found < self._promised_seconds - _SPARE_SECONDS)
        if short and damage.times_shift_from is None:
            self.warning = f"{self.name} is cut short or damaged: only {found:.1f} s of it could be read."

    def _reader(self, part: int, start: float, closing: ExitStack) -> TrackReader:
        """A reader that stands at or before `start`."""
        offset, browsing = self._part_starts[part], self._closing is not None
        rough = browsing and (self.expected_seconds or 0) > _ROUGH_SEEKS_FROM_SECONDS

        def opened(closer: ExitStack) -> TrackReader:
            container = closer.enter_context(self._media.open(part, rough_seeks=rough))
            self._stream(container)
            return TrackReader(container, self.track, offset)

        if start - offset <= _SEEK_FROM_SECONDS:
            return opened(closing)
        if self._closing and part not in self._kept_open:
            self._kept_open[part] = opened(self._closing)
        reader = self._kept_open.get(part) or opened(closing)
        if self._restarting and not browsing and (self._media.identity, self.track) not in _steady:
            reader.skim(start)
            return reader
        if (browsing or reader.seekable) and reader.seek(start):
            if self._restarting and browsing:
                self._check_place(start, reader.byte)
            return reader
        return opened(closing) if browsing or reader.seekable else reader

    def _check_place(self, seconds: float, byte: int | None) -> None:
        """Where a clock has started again, the stated length and the jumps cover only part of the file."""
        share = seconds / (self.expected_seconds or math.inf)
        if byte is not None and abs(byte / self._media.identity.size - share) > _FURTHEST_FROM_EVEN:
            raise self._media.error("has a clock that cannot be trusted for jumps")

    def _stream(self, container: InputContainer) -> "av.AudioStream":
        streams = container.streams.audio
        if not 0 <= self.track < len(streams):
            tracks = counted(len(streams), "sound track")
            raise self._media.error(f"has no track {self.track}: it has {tracks}, counted from 0")
        if streams[self.track].codec_context is None:
            raise self._media.error("uses a coding that cannot be decoded")
        return streams[self.track]

    def _part_seconds(self, part: int) -> float:
        with suppress(AudioError), self._media.open(part) as container:
            return (container.duration or 0) / av.time_base
        return 0.0


@lru_cache
def _first_sounding(file: Identity, tracks: int) -> int:
    """Cameras write a track for every input, plugged in or not."""
    for track in range(tracks):
        with suppress(AudioError):
            if any(np.abs(block).max() > _SILENT_PEAK for block in AudioFile(file.path, track).blocks()):
                return track
    return 0


def _promised_seconds(container: InputContainer, track: int, head: bytes) -> float:
    """The length that the header states for the sound. 0 where FFmpeg only estimates it from the size."""
    kind, stream = format_of(container), container.streams.audio[track]
    if kind == "matroska" and len(container.streams) == 1:
        return max((container.duration or 0) - (container.start_time or 0), 0) / av.time_base
    tagged = kind == "mp3" and (b"Xing" in head or b"Info" in head)
    exact = tagged or kind in ("aiff", "flac", "mov", "ogg")
    return float((stream.duration or 0) * (stream.time_base or 0)) if exact else 0.0
