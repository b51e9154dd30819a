"""Live identification of sound that a program hands over block by block."""

from dataclasses import replace

from lingoscope.analysis.pipeline import Languages, ModelChoice
from lingoscope.arrays import Array
from lingoscope.audio.source import Samples, check_form
from lingoscope.decision.result import Result
from lingoscope.methods.registry import load_model
from lingoscope.recording.history import History
from lingoscope.recording.live import STEP_SECONDS, LiveIdentifier

_KEPT_SECONDS = 30


class Stream:
    """`add` blocks of any length as they come. Use each stream from one thread at a time."""

    def __init__(self, rate: int, *, model: ModelChoice = "fast", languages: Languages = None) -> None:
        check_form("The stream", rate, 1)
        self._model, self._history = load_model(model), History(rate, _KEPT_SECONDS)
        self._identifier = LiveIdentifier(self._model, languages)
        self._latest = self._identifier.update(self._history)

    def add(self, block: Array) -> Result:
        """The verdict on what is being spoken now. `block` is (samples,) or (channels, samples).

        Channels are mixed. Short blocks are gathered until there is a third of a second of new sound.
        """
        for piece in Samples(block, self._history.rate).blocks():
            self._history.append(piece.mean(axis=0))
            if self._history.seconds >= self._latest.time + STEP_SECONDS:
                self._latest = self._identifier.update(self._history)
        return replace(self._latest.result, model=self._model.name)

    def result(self) -> Result:
        """The verdict and the timeline of all the sound so far. More may be added afterwards."""
        if self._history.seconds > self._latest.time:
            self._latest = self._identifier.update(self._history)
        whole = self._identifier.so_far.result(duration=self._history.seconds)
        return replace(whole, model=self._model.name)
