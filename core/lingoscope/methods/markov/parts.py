"""What a model is made of: one part that scores speech or, in a fusion, two."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.methods.markov import fitting
from lingoscope.methods.markov.acoustic_model import AcousticModel, Topology
from lingoscope.methods.markov.folds import TrainingUtterance
from lingoscope.methods.markov.frames import FeatureStream, UtteranceFeatures
from lingoscope.methods.markov.settings import MarkovSettings
from lingoscope.methods.markov.states import State, with_state_cepstra
from lingoscope.methods.model_file import ModelInfo
from lingoscope.progress import Monitor

ROW_FRAMES = 10


class PartScores(NamedTuple):
    """The summed log scores (rows, labels) of each `ROW_FRAMES`, and a way to get each frame's state."""

    scores: Floats
    states: Callable[[], Ints]


@dataclass(frozen=True)
class PartSpec:
    """All that is fixed of a part before it is trained."""

    name: str
    kind: "type[Part]"
    shape: Topology
    settings: MarkovSettings
    info: ModelInfo

    @property
    def labels(self) -> int:
        return len(self.info.labels)

    def acoustic_parameters(self, stream: FeatureStream) -> int:
        states, full, hmm = self.shape
        return states * (stream.dimensions * (1 + (stream.dimensions if full else 1)) + hmm * states)

    def fit_acoustic_model(
        self, stream: FeatureStream, speech: Sequence[UtteranceFeatures], series: str, monitor: Monitor
    ) -> AcousticModel:
        sequences = fitting.blocks([stream.frames(each) for each in speech])

        def on_iteration(iteration: int, log_likelihood: float) -> None:
            monitor.plot("Log-likelihood per frame", series, iteration, log_likelihood)
            monitor.report(iteration / self.settings.iterations, f"Training {self.name}")

        start = fitting.initial_model(sequences, self.shape, self.info.seed)
        acoustic = fitting.baum_welch(start, sequences, self.settings.iterations, monitor, on_iteration)
        return with_state_cepstra(acoustic, stream, speech, monitor)

    def stored_acoustic_model(
        self, tensors: Mapping[str, Array], prefix: str, stream: FeatureStream
    ) -> AcousticModel:
        return AcousticModel.from_tensors(tensors, prefix, self.shape, stream.dimensions)


Fit = Callable[[int | None, Monitor], "Part"]
"""Gives a part that has learnt the labels of all utterances but one fold's, or of all."""


class Part(ABC):
    preparing_share: float
    """How much of the training time goes to `prepare`."""

    @classmethod
    @abstractmethod
    def parameters(cls, spec: PartSpec) -> int:
        """About how many numbers the part will hold."""

    @classmethod
    @abstractmethod
    def prepare(cls, spec: PartSpec, utterances: Sequence[TrainingUtterance], monitor: Monitor) -> Fit:
        """Do what serves every fold alike. Nothing here may learn to tell labels apart."""

    @classmethod
    @abstractmethod
    def from_tensors(cls, spec: PartSpec, tensors: Mapping[str, Array], prefix: str) -> Self: ...

    @abstractmethod
    def tensors(self, prefix: str) -> dict[str, Array]: ...

    @abstractmethod
    def score_frames(self, speech: UtteranceFeatures) -> PartScores: ...

    @abstractmethod
    def state(self, value: int) -> State:
        """The state behind a value of `PartScores.states`."""


def row_count(speech: UtteranceFeatures) -> int:
    return -(-len(speech) // ROW_FRAMES)
