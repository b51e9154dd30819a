"""Decoding one track of an open container onto the player's clock."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import av
from av.container import InputContainer

from lingoscope.arrays import Floats
from lingoscope.audio.clock import UNSTAMPED, Clock
from lingoscope.audio.container import format_of, timed_streams
from lingoscope.audio.frame_buffer import FrameBuffer
from lingoscope.wording import clock as time_text
from lingoscope.wording import counted

_WARM_UP_SECONDS = 0.5  # lossy decoders need some packets before the first wanted one
_SEEKABLE_CODECS = ("aac", "ac3", "alac", "dts", "eac3", "flac", "mp2", "mp3", "opus", "vorbis", "wmav2")
_SHORTEST_REPORTED_GAP_SECONDS = 0.25
_TAGS = (b"ID3", b"TAG", b"APETAGEX")  # left in the middle where files were joined


@dataclass
class Damage:
    """What one reading of a file has met."""

    good_packets: int = 0
    bad_packets: int = 0
    silent_places: int = 0
    times_shift_from: float | None = None
    ends_early: bool = False

    def warning(self, name: str) -> str | None:
        if self.ends_early:
            return f"{name} is damaged, and was read only as far as the damage."
        if self.times_shift_from is not None:
            return (
                f"{name} is damaged at {time_text(self.times_shift_from)}. Its format has no clock, "
                "so later times are too early by whatever was lost."
            )
        if self.silent_places:
            places = counted(self.silent_places, "place")
            return f"{name} has a gap or damage in {places}, where it was read as silence."
        return None


class TrackReader:
    """Reads from the container's start or, after `seek` or `skim`, from shortly before that time."""

    def __init__(self, container: InputContainer, track: int, offset: float = 0.0) -> None:
        self.clock = Clock(container, offset)
        self._container, self._stream = container, container.streams.audio[track]
        self._tick = float(self._stream.time_base or 0)
        self._codec: str = self._stream.codec_context.codec.canonical_name
        self._format = format_of(container)
        self._start = 0.0
        self._put_back: list[av.Packet[av.AudioStream]] = []
        for stream in container.streams:
            if stream.index != self._stream.index:
                stream.discard = av.stream.Discard.all  # saves reading a film's pictures

    @property
    def seekable(self) -> bool:
        return self._codec in _SEEKABLE_CODECS or self._codec.startswith("pcm_")

    @property
    def byte(self) -> int | None:
        """Where in the file `seek` or `skim` has arrived, if that is known."""
        return self._put_back[0].pos if self._put_back else None

    def seek(self, seconds: float) -> bool:
        """False if it failed, and then the container must be opened anew."""
        with suppress(av.FFmpegError, StopIteration):
            if not self.clock.started:
                if (first := next(self._container.decode(self._stream)).pts) is None:
                    return False
                self.clock.start(first * self._tick)
            if (indexed := self._indexed_stream()).time_base:
                stamp = self.clock.stamp(seconds - _WARM_UP_SECONDS)
                self._container.seek(int(stamp / indexed.time_base), stream=indexed)
                self._start = seconds
                # An index may have its entries minutes apart. Ogg's stamps are exact only where it lands.
                if self._format != "ogg":
                    self.skim(seconds)
                return True
        return False

    def skim(self, seconds: float) -> None:
        """Follow the stamps up to a time without decoding. Unlike `seek` it is sure across restarts."""
        reached, self._put_back = None, []
        for packet in self._packets(Damage()):
            if packet.pts is None:
                continue
            stamp = packet.pts * self._tick
            if not self.clock.started:
                self.clock.start(stamp)
            elif reached is not None:
                self.clock.gap(stamp, reached)
            reached = self.clock.time(stamp) + (packet.duration or 0) * self._tick
            if reached >= seconds - _WARM_UP_SECONDS:
                self._put_back = [packet]
                break
        self._start = seconds

    def blocks(self, buffer: FrameBuffer, damage: Damage) -> Iterator[tuple[int, Floats]]:
        """Each block with the index of its first sample. What is lost is silence, so that times hold."""
        placed = False
        broken: list[float] = []  # the times of the bad packets since the last good one
        for packet in self._packets(damage):
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError:
                if buffer.seconds >= self._start and self._is_damage(packet):
                    damage.bad_packets += 1
                    broken.append(buffer.seconds)
                if placed:
                    yield from buffer.add_silence(min((packet.duration or 0) * self._tick, 1.0))
                continue
            damage.good_packets += 1
            for frame in frames:
                gap = 0.0
                if frame.pts is None:
                    if self._start and not placed:
                        continue
                elif placed:
                    gap = self.clock.gap(frame.pts * self._tick, buffer.seconds)
                else:
                    gap = self._first_gap(frame.pts * self._tick, buffer)
                if placed and (broken or gap > _SHORTEST_REPORTED_GAP_SECONDS):
                    damage.silent_places += 1
                    if broken and self._format in UNSTAMPED and damage.times_shift_from is None:
                        damage.times_shift_from = broken[0]
                placed, broken = True, []
                if gap > 0:
                    yield from buffer.add_silence(gap)
                if gap >= 0:
                    yield from buffer.add(frame)
        damage.silent_places += len(broken) > 1  # a last packet that is cut short is common and harmless
        yield from buffer.flush()

    def _first_gap(self, stamp: float, buffer: FrameBuffer) -> float:
        if not self.clock.started:
            self.clock.start(stamp)
        time = self.clock.time(stamp)
        if self._start:
            buffer.skip_to(min(time, self._start))
        return max(time - buffer.seconds, 0.0)

    def _indexed_stream(self) -> "av.stream.Stream":
        """A Matroska film has an index of its pictures only."""
        pictures = [s for s in timed_streams(self._container) if s.type == "video"]
        return pictures[0] if pictures and self._format == "matroska" else self._stream

    def _is_damage(self, packet: "av.Packet[av.AudioStream]") -> bool:
        """AMR marks silence with packets that FFmpeg refuses."""
        return not (self._codec.startswith("amr") or bytes(packet).startswith(_TAGS))

    def _packets(self, damage: Damage) -> Iterator["av.Packet[av.AudioStream]"]:
        if self._put_back:
            yield self._put_back.pop()
        try:
            yield from self._container.demux(self._stream)
        except av.FFmpegError:
            damage.ends_early = True
        except IndexError:  # PyAV, at the end of a broadcast in which new streams appeared
            pass
