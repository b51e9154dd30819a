"""What a model is made of: one part that scores speech or, in a fusion, two."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.features.mel_cepstra import FRAME_RATE
from lingoscope.methods.markov import fitting
from lingoscope.methods.markov.frames import CEPSTRA, Speech, View
from lingoscope.methods.markov.settings import MarkovSettings
from lingoscope.methods.markov.sources import Shape, Source
from lingoscope.methods.markov.takes import Take
from lingoscope.methods.model_file import ModelInfo
from lingoscope.progress import Monitor

ROW_FRAMES = 10
_PORTRAYED_UTTERANCES = 100


class Heard(NamedTuple):
    """The summed log scores (rows, labels) of each `ROW_FRAMES`, and a way to get each frame's state."""

    scores: Floats
    states: Callable[[], Ints]


@dataclass(frozen=True)
class State:
    """One state of a source, for showing. `label` is None where all labels share the source."""

    source: Source
    number: int
    label: int | None
    step_seconds: float

    @property
    def share(self) -> float:
        return float(self.source.shares[self.number])

    @property
    def following(self) -> Floats | None:
        """Where it leads once it is left. A mixture's components lead nowhere."""
        if self.source.transitions is None or len(self.source) == 1:
            return None
        leaving = np.where(
            np.arange(len(self.source)) == self.number, 0, self.source.transitions[self.number]
        )
        return np.asarray(leaving / leaving.sum())

    @property
    def mean_seconds(self) -> float | None:
        if self.source.transitions is None or len(self.source) == 1:
            return None
        row = self.source.transitions[self.number]
        return float(self.step_seconds * row.sum() / np.delete(row, self.number).sum())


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
        return _portrayed(source, view, speech[:: len(speech) // _PORTRAYED_UTTERANCES + 1], monitor)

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


def step_seconds(view: View) -> float:
    return view.hop / FRAME_RATE


def _portrayed(source: Source, view: View, speech: Sequence[Speech], monitor: Monitor) -> Source:
    sums, counts = np.zeros((len(source), CEPSTRA.stop)), np.zeros((len(source), 1))
    for each in speech:
        monitor.check()
        occupancy = source.posteriors(source.terms(view.frames(each)))[0]
        sums += occupancy @ each.features[:: view.hop, CEPSTRA]
        counts += occupancy.sum(axis=1, keepdims=True)
    return replace(source, cepstra=(sums / np.maximum(counts, 1e-30)).astype(np.float32))
