"""The microphone and its takes as the window sees them, with all that may wait done in jobs."""

import queue
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QObject, QTimer, Signal

from lingoscope.errors import LingoscopeError
from lingoscope.project.records import Recording
from lingoscope.recording.recorder import FinishedTake, Recorder
from lingoscope.recording.take import Take
from lingoscope.recording.wav import SoundFormat
from lingoscope_app.gui.devices.microphone import Microphone
from lingoscope_app.gui.jobs import JobRunner

_TICK_MS = 40


@dataclass(eq=False)
class Run:
    """From Record to Stop. Without `begin` nothing is kept; with `seconds` it stops by itself.

    It waits up to `overtime` seconds longer for the speaker to pause.
    """

    begin: Callable[[SoundFormat], Take] | None
    seconds: float | None = None
    overtime: float = 0.0
    take: Take | None = None
    started: bool = False
    wanted: bool = True


class Capture(QObject):
    """The microphone is open only during a run, or while `monitoring`."""

    changed = Signal()
    ticked = Signal()
    saved = Signal(Recording, FinishedTake)
    trashed = Signal()
    failed = Signal(str)
    stranded = Signal()
    """A take is on disk, but could not be listed in its project."""

    def __init__(self, jobs: JobRunner, parent: QObject) -> None:
        super().__init__(parent)
        self.run: Run | None = None
        self.paused = self.monitoring = False
        self._jobs = jobs
        self._input = ("", SoundFormat())
        self._microphone: Microphone | None = None
        self._unsaved: list[Run] = []
        self._finished: queue.SimpleQueue[FinishedTake] = queue.SimpleQueue()
        self._requests: deque[Callable[[], None]] = deque()
        self._device_lock, self._shut = threading.Lock(), False
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def recorder(self) -> Recorder | None:
        microphone = self._microphone
        return microphone.recorder if microphone else None

    @property
    def take(self) -> Take | None:
        return self.run.take if self.run else None

    @property
    def saving(self) -> bool:
        return any(run is not self.run for run in self._unsaved)

    def set_input(self, name: str, sound: SoundFormat) -> None:
        """Takes effect at once while monitoring, and otherwise with the next run."""
        self._input = (name, sound)
        if self.monitoring and not self.run:
            self._request(self._close)
            self._request(self._follow_monitoring)

    def monitor(self, on: bool) -> None:
        self.monitoring = on
        self._request(self._follow_monitoring)

    def start(self, run: Run) -> None:
        def work() -> None:
            recorder = self._open()
            run.take = run.begin(recorder.sound) if run.begin else None
            recorder.start(run.take, run.seconds, run.overtime)
            run.started = True

        self.run, self.paused = run, False
        self._unsaved += [run] if run.begin else []
        self._request(work)

    def pause(self, paused: bool) -> None:
        self.paused = paused and self.run is not None
        self._request(lambda: self.recorder.pause(paused) if self.recorder else None)

    def stop(self, *, keep: bool = True) -> None:
        def work() -> None:
            self._follow_monitoring()  # closing comes first, as it also collects the last block
            if self.recorder:
                self.recorder.stop()

        if self.run:
            self.run.wanted = keep
            self.run, self.paused = None, False
            self._request(work)

    def retake(self) -> None:
        """Move the current take to the trash, and start it again."""
        if run := self.run:
            self.stop(keep=False)
            self.start(Run(run.begin, run.seconds, run.overtime))

    def mark(self, language: str | None, stretch: tuple[float, float] | None = None) -> None:
        """Label a stretch of the take, or all from now on."""
        if take := self.take:
            take.mark(language, *(stretch or (take.seconds, None)))
        elif run := self.run:
            self._request(lambda: run.take.mark(language, 0.0) if run.take else None)

    def shut_down(self) -> None:
        """Keep what was being recorded. A take that cannot be listed now is offered at the next start."""
        self._timer.stop()
        with self._device_lock:
            self._shut = True
            self._close()
        while not self._finished.empty():
            with suppress(LingoscopeError):
                _put_away(self._run_of(self._finished.get()))

    def _request(self, work: Callable[[], None]) -> None:
        """Requests to the device run one at a time, in order."""
        self._requests.append(work)
        if len(self._requests) == 1:
            self._serve()
        self._timer.start()
        self.changed.emit()

    def _serve(self) -> None:
        def work(_: object) -> None:
            with self._device_lock:
                if not self._shut:
                    self._requests[0]()

        self._jobs.start(work, cancellable=False, on_error=self._fail, on_finished=self._served)

    def _served(self) -> None:
        self._requests.popleft()
        if self._requests:
            self._serve()
        elif self.run and not self.run.started:
            self.stop()
        if not self._requests:
            self._unsaved = [run for run in self._unsaved if run.take]
        self.changed.emit()

    def _fail(self, message: str) -> None:
        self.monitoring = False
        self.failed.emit(message)

    def _open(self) -> Recorder:
        self._microphone = self._microphone or Microphone(*self._input, self._finished)
        return self._microphone.recorder

    def _close(self) -> None:
        microphone, self._microphone = self._microphone, None
        if microphone:
            microphone.close()

    def _follow_monitoring(self) -> None:
        if self.monitoring:
            self._open()
        elif not self.run:
            self._close()

    def _tick(self) -> None:
        while not self._finished.empty():
            self._save(self._finished.get())
        if (recorder := self.recorder) and recorder.lost_input and not self._requests:
            self.run, self.paused = None, False
            self._fail("The microphone was unplugged, or sends no more sound.")
            self._request(self._close)
        self.ticked.emit()
        if not (self._microphone or self._requests or self._unsaved):
            self._timer.stop()

    def _run_of(self, outcome: FinishedTake) -> Run:
        return next(run for run in self._unsaved if run.take is outcome.take)

    def _save(self, outcome: FinishedTake) -> None:
        run = self._run_of(outcome)
        if run is self.run:
            self.stop()

        def done(recording: Recording | None) -> None:
            if recording:
                self.saved.emit(recording, outcome)
            elif outcome.take.frames:
                self.trashed.emit()
            elif outcome.problem:
                self.failed.emit(outcome.problem)

        def fail(message: str) -> None:
            self.failed.emit(f"{outcome.problem or ''} {message}".strip())
            self.stranded.emit()

        def finish() -> None:
            self._unsaved.remove(run)
            self.changed.emit()

        self._jobs.start(
            lambda _: _put_away(run),
            title="Saving the take",
            cancellable=False,
            on_done=done,
            on_error=fail,
            on_finished=finish,
        )


def _put_away(run: Run) -> Recording | None:
    assert run.take
    if run.wanted:
        return run.take.keep()
    run.take.discard()
    return None
