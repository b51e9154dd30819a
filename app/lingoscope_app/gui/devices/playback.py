"""Playing a stretch of a recording, block by block, with the position that the listener hears."""

from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from lingoscope.errors import LingoscopeError
from lingoscope_app.gui.devices.portaudio import lock, open_stream, refresh_devices, sound_library
from lingoscope_app.gui.jobs import JobMonitor, JobRunner

if TYPE_CHECKING:
    from lingoscope.arrays import Floats
    from lingoscope.audio.source import Source

_PIECE_SECONDS = 0.02
_BUFFER_SECONDS = 0.15
_FRESH_DEVICES_SECONDS = 3.0  # looking for devices takes a moment, too long for every click in the lanes


class Player(QObject):
    """The one loudspeaker. `owner` is whatever was given to `play`, so that a view knows its own sound."""

    changed = Signal()
    moved = Signal(float)

    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs = jobs
        self.playing = False
        self.owner: object = None

    def play(
        self,
        sound: "Path | Source",
        start: float | None = None,
        end: float | None = None,
        *,
        loop: bool = False,
        resume_at: float | None = None,
        channel: int | None = None,
        speed: float = 1.0,
        owner: object = None,
    ) -> None:
        """Play from `start` to `end`, one `channel` or all. `resume_at` shortens the first pass."""
        self.stop()
        self.playing, self.owner = True, owner
        self._jobs.start(
            lambda monitor: _play(sound, start or 0.0, end, loop, resume_at, monitor, channel, speed),
            key=self,
            on_partial=lambda positions: self.moved.emit(positions[-1]),
            on_finished=self.stop,
        )
        self.changed.emit()

    def stop(self) -> None:
        self._jobs.drop(self)
        if self.playing:
            self.playing, self.owner = False, None
            self.changed.emit()


def _play(
    sound: "Path | Source",
    start: float,
    end: float | None,
    loop: bool,
    resume_at: float | None,
    monitor: JobMonitor,
    channel: int | None,
    speed: float,
) -> None:
    import numpy as np

    from lingoscope.audio.decode import AudioFile

    source = AudioFile(sound) if isinstance(sound, Path) else sound
    with lock:  # the default device is good only until the next refresh
        stream = open_stream("OutputStream", dtype="float32", channels=_speakers(), latency=_BUFFER_SECONDS)
    rate = round(stream.samplerate)
    unheard: deque[float] = deque()
    lag = round(stream.latency / _PIECE_SECONDS)

    def write(position: float, piece: "Floats") -> None:
        monitor.check()
        stream.write(piece)
        unheard.append(position)
        if len(unheard) > lag:
            monitor.send(unheard.popleft())

    try:
        stream.start()
        position = first = start if resume_at is None else resume_at
        while True:
            for piece in _pieces(source, first, end, rate, stream.channels, channel, speed):
                position += speed * len(piece) / rate
                write(position, piece)
            if not loop or position == start:
                break
            position = first = start
        for _ in range(lag + 2):
            write(position, np.zeros((round(rate * _PIECE_SECONDS), stream.channels), np.float32))
    except sound_library().PortAudioError as error:
        raise LingoscopeError(f"The loudspeaker stopped: {error.args[0]}.") from error
    finally:
        with lock, closing(stream):
            stream.abort()


def _speakers() -> int:
    """How many of the default device's channels to use. It may have been plugged in a moment ago."""
    library = sound_library()
    for list_age in (_FRESH_DEVICES_SECONDS, 0.0):
        with suppress(library.PortAudioError):
            refresh_devices(unless_newer_than=list_age)
            return min(int(library.query_devices(kind="output")["max_output_channels"]), 2)
    raise LingoscopeError("Nothing can be played, because no loudspeaker was found.")


def _pieces(
    source: "Source",
    start: float,
    end: float | None,
    rate: int,
    speakers: int,
    channel: int | None,
    speed: float,
) -> Iterator["Floats"]:
    """(samples, speakers) at the device's rate. A channel that is played alone is heard in the middle."""
    import numpy as np

    from lingoscope.audio.layout import CENTRE, STEREO, layout_of, remixed
    from lingoscope.audio.source import in_blocks_of, resampled
    from lingoscope.audio.tempo import at_speed

    def mixed(block: "Floats") -> "Floats":
        if channel is not None and channel < len(block):
            return np.tile(block[channel], (speakers, 1))
        return remixed(block, layout_of(source), STEREO if speakers == 2 else (CENTRE,))

    blocks = resampled(map(mixed, source.blocks(start, end)), source.rate, rate)
    for piece in in_blocks_of(round(rate * _PIECE_SECONDS), at_speed(blocks, rate, speed)):
        yield np.ascontiguousarray(piece.T.clip(-1, 1))
