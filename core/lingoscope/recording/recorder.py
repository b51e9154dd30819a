"""Carries sound from a device's callback to the disk, on a thread that nothing else can hold up."""

import queue
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.errors import LingoscopeError
from lingoscope.files import cause
from lingoscope.recording.endpoint import in_a_pause
from lingoscope.recording.history import History
from lingoscope.recording.levels import FLOOR_DB, SILENT_DB, LevelMeter, clips, peak_db
from lingoscope.recording.take import Take
from lingoscope.recording.wav import SoundFormat

HISTORY_SECONDS = 30.0
UNPLUGGED_SECONDS = 5.0
_TICK_SECONDS = 0.5
_ENDPOINT_CONTEXT_SECONDS = 5


@dataclass(frozen=True)
class FinishedTake:
    """A finished take. `problem` says why it ended early, and `flaws` what a listener would notice."""

    take: Take
    problem: str | None = None
    flaws: tuple[str, ...] = ()


class Recorder:
    """Measures all that it is fed, and writes it to the current take.

    Requests queue up with the sound, so each takes effect exactly where it was made. Finished takes
    arrive in `finished`. `history` is the take so far or, between takes, what has been heard since.
    """

    def __init__(self, sound: SoundFormat, finished: queue.SimpleQueue[FinishedTake]) -> None:
        self.sound, self.finished = sound, finished
        self.meter = LevelMeter(sound.rate)
        self.history = History(sound.rate, HISTORY_SECONDS)
        self.lost_input = False
        self._steps: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._take: Take | None = None
        self._paused = self._clipped = False
        self._fewest_frames, self._most_frames, self._gaps, self._peak = 0, 0, 0, FLOOR_DB
        self._closed = threading.Event()
        self._writer = threading.Thread(target=self._run, name="lingoscope-recorder", daemon=True)
        self._syncer = threading.Thread(target=self._keep_syncing, name="lingoscope-sync", daemon=True)
        self._writer.start()
        self._syncer.start()

    def feed(self, block: Floats, after_gap: bool = False) -> None:
        """Take a copy of (frames, channels). Never blocks, so a device's callback may call it."""
        if len(block):
            self._steps.put(partial(self._hear, block.copy(), after_gap))

    def start(self, take: Take | None, seconds: float | None = None, overtime: float = 0.0) -> None:
        """Finish the current take and write to this one, if any, until `stop` or for `seconds`.

        A speaker who is still talking then gets up to `overtime` seconds more, until their next pause.
        """
        self._steps.put(partial(self._start, take, seconds, overtime))

    def pause(self, paused: bool) -> None:
        self._steps.put(partial(setattr, self, "_paused", paused))

    def stop(self) -> None:
        self._steps.put(self._finish)

    def input_ended(self) -> None:
        """The device has gone."""
        self._steps.put(self._lose_input)

    def close(self) -> None:
        """Write all that was fed, and finish the take."""
        self._steps.put(None)
        self._writer.join()
        self._closed.set()
        self._syncer.join()

    def _run(self) -> None:
        starved = 0.0  # counted in ticks, not by the clock, which runs on while a computer sleeps
        while True:
            try:
                step = self._steps.get(timeout=_TICK_SECONDS)
            except queue.Empty:
                starved += _TICK_SECONDS
                if starved >= UNPLUGGED_SECONDS:
                    self._lose_input()
                continue
            if step is None:
                self._finish()
                return
            starved = 0.0
            step()

    def _keep_syncing(self) -> None:
        # On its own thread, because a busy disk can take seconds to confirm.
        while not self._closed.wait(_TICK_SECONDS):
            if take := self._take:
                take.sync()

    def _start(self, take: Take | None, seconds: float | None, overtime: float) -> None:
        self._finish()
        self._fewest_frames = self._most_frames = self.sound.most_frames
        if seconds is not None:
            self._fewest_frames = round(seconds * self.sound.rate)
            self._most_frames = min(round((seconds + overtime) * self.sound.rate), self._most_frames)
        self._clipped, self._gaps, self._peak = False, 0, FLOOR_DB
        self._take, self.history = take, History(self.sound.rate, HISTORY_SECONDS)

    def _hear(self, block: Floats, after_gap: bool) -> None:
        block = np.nan_to_num(block, copy=False, posinf=0, neginf=0)
        self.meter.push(block)
        if self._paused:
            return
        take = self._take
        if take is None:
            self.history.append(block.mean(axis=1))
            return
        block = block[: self._most_frames - take.frames]
        self._gaps += after_gap and take.frames > 0
        try:
            take.append(block)
        except OSError as error:
            self._finish(f"Recording stopped, because the take cannot be written: {cause(error)}.")
            return
        self.history.append(block.mean(axis=1))
        self._clipped |= clips(block)
        self._peak = max(self._peak, peak_db(block))
        if take.frames >= self.sound.most_frames:
            self._finish("Recording stopped, because the take reached a WAV file's limit of 4 GB.")
        elif take.frames >= self._most_frames or (
            take.frames >= self._fewest_frames and self._speaker_rests()
        ):
            self._finish()

    def _speaker_rests(self) -> bool:
        end, rate = self.history.count, self.sound.rate
        return in_a_pause(self.history.read(max(end - _ENDPOINT_CONTEXT_SECONDS * rate, 0), end), rate)

    def _lose_input(self) -> None:
        self._finish("Recording stopped, because the microphone was unplugged or sends no more sound.")
        self.lost_input = True

    def _finish(self, problem: str | None = None) -> None:
        take, self._take, self._paused = self._take, None, False
        if take is None:
            return
        try:
            take.finish()
        except (OSError, LingoscopeError) as error:
            reason = f"{cause(error)}." if isinstance(error, OSError) else error
            problem = problem or f"The take's file was removed or damaged while recording: {reason}"
        flaws = {
            "It clips in places.": self._clipped,
            "It is silent.": self._peak <= SILENT_DB,
            f"The device dropped sound in {self._gaps} place{'s' * (self._gaps > 1)}.": self._gaps > 0,
        }
        self.history = History(self.sound.rate, HISTORY_SECONDS)
        self.finished.put(FinishedTake(take, problem, tuple(flaw for flaw, found in flaws.items() if found)))
