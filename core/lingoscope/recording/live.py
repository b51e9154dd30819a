"""Identifying speech as it arrives.

The last few seconds are scored again and again, and a forward filter joins their answers: it holds a
language through one odd window, yet never grows so sure that a real switch takes long to show.
"""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lingoscope.analysis.pipeline import Languages
from lingoscope.arrays import Floats, softmax
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.audio.utterance import Utterance
from lingoscope.decision.verdict import LOWEST_SURE_CONFIDENCE
from lingoscope.errors import Cancelled
from lingoscope.evidence import Evidence
from lingoscope.languages import choose
from lingoscope.methods.model import Model
from lingoscope.parallel import single_threaded_blas
from lingoscope.progress import Monitor
from lingoscope.recording.history import History

STEP_SECONDS = 0.35
WINDOW_SECONDS = 2.4
_SHORTEST_SPEECH_SECONDS = 0.8
_EVIDENCE_PER_SECOND = 1.4  # windows overlap, so each counts for the time by which it moved on
_SWITCHES_PER_SECOND = 1.0  # far above real speech, but it keeps confidence as low as accuracy
_PAUSE_SECONDS = 1.2
_KEPT_UPDATES = 600


@dataclass(frozen=True)
class LiveUpdate:
    """The belief at `time`, one probability per label. It is held while nobody is `speaking`."""

    time: float
    labels: tuple[str, ...]
    probabilities: Floats
    speaking: bool
    language: str | None

    @property
    def confidence(self) -> float:
        return float(self.probabilities.max())

    @property
    def sure(self) -> bool:
        return self.language is not None and self.confidence >= LOWEST_SURE_CONFIDENCE

    def ranked(self) -> dict[str, float]:
        order = np.argsort(-self.probabilities, kind="stable")
        return {self.labels[index]: float(self.probabilities[index]) for index in order}


class LiveIdentifier:
    """Call `update` as often as there is time for: the answers depend little on how often."""

    def __init__(self, model: Model, languages: Languages = None, monitor: Monitor | None = None) -> None:
        self.labels = choose(languages, model.labels)
        self._model, self._monitor = model, monitor
        self.reset()

    def reset(self) -> None:
        self._belief: Floats = np.full(len(self.labels), 1 / len(self.labels))
        self._time = self._heard_at = 0.0
        self._language: str | None = None

    def update(self, history: History) -> LiveUpdate:
        end = history.count
        first = max(end - round(WINDOW_SECONDS * history.rate), 0)
        previous, self._time = self._time, end / history.rate
        window = Samples(history.read(first, end), history.rate)
        utterances = list(SpeechReader(window, longest=self._model.utterance_seconds, monitor=self._monitor))
        spoke_until = first / history.rate + utterances[-1].speech.spans()[-1, 1] if utterances else 0.0
        # Without new speech a window only repeats, ever more briefly, what has already been counted.
        if spoke_until > previous and (heard := self._log_probabilities(utterances)) is not None:
            self._belief = filtered(self._belief, heard, self._time - self._heard_at)
            self._language, self._heard_at = self.labels[self._belief.argmax()], self._time
        speaking = self._language is not None and self._time - self._heard_at < _PAUSE_SECONDS
        return LiveUpdate(self._time, self.labels, self._belief, speaking, self._language)

    def _log_probabilities(self, utterances: list[Utterance]) -> Floats | None:
        if sum(utterance.seconds for utterance in utterances) < _SHORTEST_SPEECH_SECONDS:
            return None
        evidence = Evidence.join([self._model.score(each) for each in utterances]).limited_to(self.labels)
        if not len(evidence):
            return None
        return self._model.info.calibration.log_probabilities(evidence.total(), evidence.seconds)


def filtered(belief: Floats, log_probabilities: Floats, elapsed: float) -> Floats:
    """The belief after `elapsed` seconds in which the language may have changed, and one more window."""
    stay = np.exp(-_SWITCHES_PER_SECOND * elapsed)
    prior = stay * belief + (1 - stay) / len(belief)
    return softmax(np.log(prior + 1e-300) + min(_EVIDENCE_PER_SECOND * elapsed, 1.0) * log_probabilities)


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
