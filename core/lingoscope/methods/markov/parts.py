"""What a model is made of: one part that scores speech or, in a fusion, two."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.methods.markov import fitting
from lingoscope.methods.markov.frames import Speech, View
from lingoscope.methods.markov.settings import MarkovSettings
from lingoscope.methods.markov.sources import Shape, Source
from lingoscope.methods.markov.states import State, portrayed
from lingoscope.methods.markov.takes import Take
from lingoscope.methods.model_file import ModelInfo
from lingoscope.progress import Monitor

ROW_FRAMES = 10


class Heard(NamedTuple):
    """The summed log scores (rows, labels) of each `ROW_FRAMES`, and a way to get each frame's state."""

    scores: Floats
    states: Callable[[], Ints]


@dataclass(frozen=True)
class Plan:
    """All that is fixed of a part before it is trained."""

    name: str
    kind: "type[Part]"
    shape: Shape
    settings: MarkovSettings
    info: ModelInfo

    @property
    def labels(self) -> int:
        return len(self.info.labels)

    def source_parameters(self, view: View) -> int:
        states, full, hmm = self.shape
        return states * (view.dimensions * (1 + (view.dimensions if full else 1)) + hmm * states)

    def fit_source(self, view: View, speech: Sequence[Speech], series: str, monitor: Monitor) -> Source:
        sequences = fitting.blocks([view.frames(each) for each in speech])

        def on_iteration(iteration: int, log_likelihood: float) -> None:
            monitor.plot("Log-likelihood per frame", series, iteration, log_likelihood)
            monitor.report(iteration / self.settings.iterations, f"Training {self.name}")

        start = fitting.clustered(sequences, self.shape, self.info.seed)
        source = fitting.fitted(start, sequences, self.settings.iterations, monitor, on_iteration)
        return portrayed(source, view, speech, monitor)

    def stored_source(self, tensors: Mapping[str, Array], prefix: str, view: View) -> Source:
        return Source.from_tensors(tensors, prefix, self.shape, view.dimensions)


Fit = Callable[[int | None, Monitor], "Part"]
"""Gives a part that has learnt the labels of all takes but one fold's, or of all."""


class Part(ABC):
    preparing_share: float
    """How much of the training time goes to `prepare`."""

    @classmethod
    @abstractmethod
    def parameters(cls, plan: Plan) -> int:
        """About how many numbers the part will hold."""

    @classmethod
    @abstractmethod
    def prepare(cls, plan: Plan, takes: Sequence[Take], monitor: Monitor) -> Fit:
        """Do what serves every fold alike. Nothing here may learn to tell labels apart."""

    @classmethod
    @abstractmethod
    def from_tensors(cls, plan: Plan, tensors: Mapping[str, Array], prefix: str) -> Self: ...

    @abstractmethod
    def tensors(self, prefix: str) -> dict[str, Array]: ...

    @abstractmethod
    def hear(self, speech: Speech) -> Heard: ...

    @abstractmethod
    def state(self, value: int) -> State:
        """The state behind a value of `Heard.states`."""


def row_count(speech: Speech) -> int:
    return -(-len(speech) // ROW_FRAMES)
