"""Identifying speech as it arrives, with the decoder that files use.

Finished phrases go into the decoder for good. The phrase under way is scored again at each step, as a draft.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace

from lingoscope.analysis.pipeline import Languages, scored
from lingoscope.audio.detector import FRAME, FRAME_SECONDS
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.audio.utterance import SpeechMap, Utterance
from lingoscope.decision.channel import Channel
from lingoscope.decision.decoder import Decoder
from lingoscope.decision.result import Result
from lingoscope.errors import Cancelled
from lingoscope.languages import choose
from lingoscope.methods.model import Model
from lingoscope.parallel import single_threaded_blas
from lingoscope.progress import Monitor
from lingoscope.recording.history import History

STEP_SECONDS = 0.35
_LONGEST_DRAFT_SECONDS = 4.5
_LONGEST_BACKLOG_SECONDS = 12.0
_SHORTEST_SPEECH_SECONDS = 0.8
_PAUSE_SECONDS = 1.2
_KEPT_UPDATES = 600


@dataclass(frozen=True)
class LiveUpdate:
    """The `result` for the turn under way at `time`. It is held while nobody is `speaking`."""

    time: float
    result: Result
    speaking: bool

    @property
    def language(self) -> str | None:
        """The turn's language as a timeline has it, so it may be `und`."""
        return next(iter(self.result.shares), None)

    @property
    def sure(self) -> bool:
        return self.result.status == "ok"


class LiveIdentifier:
    """Call `update` as often as there is time for: the answers depend little on how often."""

    def __init__(self, model: Model, languages: Languages = None, monitor: Monitor | None = None) -> None:
        self.labels = choose(languages, model.labels)
        self._model, self._monitor = model, monitor
        self.reset()

    def reset(self) -> None:
        self._decoder = Decoder(self._model.info.calibration, self.labels)
        self.so_far = self._decoder
        """The decoder with all that was heard, the phrase under way included."""
        self._settled = self._spoke_until = 0  # in frames
        self._result = Result("", "no_speech")

    def update(self, history: History) -> LiveUpdate:
        count = history.count
        now = int(count / history.rate / FRAME_SECONDS)
        self._settled = first = max(self._settled, now - round(_LONGEST_BACKLOG_SECONDS / FRAME_SECONDS))
        sound = Samples(history.read(round(first * FRAME_SECONDS * history.rate), count), history.rate)
        reader = SpeechReader(sound, longest=_LONGEST_BACKLOG_SECONDS + 1, monitor=self._monitor)
        pause = round(_PAUSE_SECONDS / FRAME_SECONDS)
        if utterance := next(iter(reader), None):
            spoke_until = first + int(utterance.speech.frames[-1]) + 1
            self._hear(
                utterance, first, ended=now - spoke_until >= pause, grown=spoke_until > self._spoke_until
            )
            self._spoke_until = max(self._spoke_until, spoke_until)
        else:
            self._settled = max(first, now - pause)
        speaking = self._result.language is not None and now - self._spoke_until < pause
        return LiveUpdate(count / history.rate, self._result, speaking)

    def _hear(self, utterance: Utterance, first: int, *, ended: bool, grown: bool) -> None:
        """Settle the speech that is finished, and judge it with a draft of the rest."""
        speech, cut = utterance.speech, 0

        def piece(start: int, end: int) -> Channel:
            own = SpeechMap(speech.frames[start:end] + first, speech.pause[start:end].copy())
            own.pause[0] = max(own.pause[0], own.frames[0] > first and not start)
            part = replace(utterance, samples=utterance.samples[start * FRAME : end * FRAME], speech=own)
            return scored(self._model, part, closely=True)

        length = len(speech.frames)
        if ended:
            cut = length
        elif speech.seconds > _LONGEST_DRAFT_SECONDS:
            cut = length // 2 + int(speech.pause[length // 2 : length * 4 // 5].argmax())
        elif not grown or (self._result.language is None and speech.seconds < _SHORTEST_SPEECH_SECONDS):
            return
        if cut:
            self._decoder.add(piece(0, cut))
            self._settled = first + int(speech.frames[cut - 1]) + 1
        self.so_far = self._decoder.with_draft([piece(cut, length)] if cut < length else [])
        self._result = self.so_far.latest()


class LiveListener:
    """Runs a `LiveIdentifier` on a thread of its own. When it falls behind it skips to the present.

    `source` gives the history to follow, if any; a new one, as at the start of a take, starts afresh.
    """

    def __init__(
        self, source: Callable[[], History | None], model: Model, languages: Languages = None
    ) -> None:
        self.error: Exception | None = None
        self._source, self._monitor = source, Monitor()
        self._identifier = LiveIdentifier(model, languages, self._monitor)
        self._updates: deque[LiveUpdate] = deque(maxlen=_KEPT_UPDATES)
        self._thread = threading.Thread(target=self._run, name="lingoscope-live", daemon=True)
        self._thread.start()

    def updates(self) -> list[LiveUpdate]:
        """The last few minutes, oldest first."""
        return list(self._updates.copy())

    def close(self) -> None:
        self._monitor.cancel()
        self._thread.join()

    def _run(self) -> None:
        followed, due = None, 0.0
        with single_threaded_blas():
            while not self._monitor.cancelled:
                if (history := self._source()) is not followed:
                    followed, due = history, STEP_SECONDS
                    self._identifier.reset()
                    self._updates.clear()
                if history is None or history.seconds < due:
                    time.sleep(0.02)
                    continue
                try:
                    self._updates.append(self._identifier.update(history))
                except Cancelled:
                    return
                except Exception as error:  # handed to whoever asks for the updates
                    self.error = error
                    return
                due = max(due + STEP_SECONDS, self._updates[-1].time + STEP_SECONDS / 2)
