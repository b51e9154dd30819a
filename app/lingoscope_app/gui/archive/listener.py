"""Playing just the speech that a question is about."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from lingoscope.archive.entry import Question
from lingoscope.audio.decode import AudioFile
from lingoscope.segments import Segment
from lingoscope_app.gui.context import AppContext

_NEAR_THE_END = 0.5


class Listener(QObject):
    """`on` lasts from the first playback until the user stops one, so that each new row plays by itself."""

    changed = Signal()
    moved = Signal(float)

    def __init__(self, context: AppContext) -> None:
        super().__init__()
        self._jobs, self._player = context.jobs, context.player
        self.on = self.playing = False
        self._sound: AudioFile | None = None
        self._left: list[Segment] = []
        self._end = self._position = 0.0
        self._started = False
        self._player.changed.connect(self._follow_player)
        self._player.moved.connect(self._follow_position)

    def play(
        self, path: Path, question: Question, at: Segment | None = None, seconds: float | None = None
    ) -> None:
        """From the longest stretch, which tells the most, or from `at`. The others follow in turn."""
        self.stop()
        segments = list(question.segments)
        first = segments.index(at if at in segments else max(segments, key=lambda s: s.end - s.start))
        self._left = segments[first:] + segments[:first]
        self.on = self.playing = True

        def begin(sound: AudioFile) -> None:
            self._sound = sound
            self._next(seconds)

        def fail(message: str) -> None:
            self.stop()
            self._jobs.failed.emit(message)

        self._jobs.start(lambda _: AudioFile(path, question.track), key=self, on_done=begin, on_error=fail)
        self.changed.emit()

    def stop(self, *, keep_on: bool = False) -> None:
        self._jobs.drop(self)
        self.on, self.playing, self._started = self.on and keep_on, False, False
        if self._player.owner is self:
            self._player.stop()
        self.changed.emit()

    def _next(self, seconds: float | None = None) -> None:
        assert self._sound
        segment = self._left.pop(0)
        self._end, self._position, self._started = segment.end, -1.0, False
        self._player.play(
            self._sound, segment.start, segment.end, resume_at=seconds, channel=segment.channel, owner=self
        )
        self._started = True

    def _follow_position(self, seconds: float) -> None:
        if self._player.owner is self:
            self._position = seconds
            self.moved.emit(seconds)

    def _follow_player(self) -> None:
        if not self._started or self._player.owner is self:
            return
        # Otherwise it failed, or something else took the loudspeaker.
        finished = self._position >= max(self._end - _NEAR_THE_END, 0)
        if finished and self._left:
            self._next()
        else:
            self.stop(keep_on=finished)
