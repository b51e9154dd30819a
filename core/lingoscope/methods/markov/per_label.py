"""The paper's way: each label has an acoustic model of its own, and the likeliest wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lingoscope.arrays import Array, Ints
from lingoscope.methods.markov.acoustic_model import AcousticModel, AcousticModelBank
from lingoscope.methods.markov.folds import TrainingUtterance, balanced_sample
from lingoscope.methods.markov.frames import STREAMS, FeatureStream, UtteranceFeatures
from lingoscope.methods.markov.parts import ROW_FRAMES, Fit, Part, PartScores, PartSpec
from lingoscope.methods.markov.states import State
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor

_SCALING_SECONDS = 600


@dataclass(frozen=True)
class PerLabelModels(Part):
    streams: Sequence[FeatureStream]
    banks: Sequence[AcousticModelBank]
    preparing_share = 0.0

    @classmethod
    def parameters(cls, spec: PartSpec) -> int:
        return spec.labels * sum(map(spec.acoustic_parameters, STREAMS[spec.settings.frames]))

    @classmethod
    def prepare(cls, spec: PartSpec, utterances: Sequence[TrainingUtterance], monitor: Monitor) -> Fit:
        streams = [
            stream.scaled_to(balanced_sample(utterances, _SCALING_SECONDS))
            for stream in STREAMS[spec.settings.frames]
        ]

        def fit(fold: int | None, monitor: Monitor) -> Part:
            def acoustic_models(label: int) -> list[AcousticModel]:
                own = [
                    utterance.training
                    for utterance in utterances
                    if utterance.label == label and utterance.fold != fold
                ]
                plotting = monitor.quiet()
                silent = replace(plotting, on_point=None)
                return [
                    spec.fit_acoustic_model(
                        stream, own, spec.info.labels[label], silent if index else plotting
                    )
                    for index, stream in enumerate(streams)
                ]

            found = []
            for own in ordered_map(acoustic_models, range(spec.labels)):
                found.append(own)
                monitor.report(len(found) / spec.labels, f"Training {spec.name}")
            return cls(streams, [AcousticModelBank(bank) for bank in zip(*found, strict=True)])

        return fit

    @classmethod
    def from_tensors(cls, spec: PartSpec, tensors: Mapping[str, Array], prefix: str) -> Self:
        streams = [stream.restored(tensors, prefix) for stream in STREAMS[spec.settings.frames]]
        banks = [
            AcousticModelBank(
                [
                    spec.stored_acoustic_model(tensors, f"{prefix}{stream.name}.{n}.", stream)
                    for n in range(spec.labels)
                ]
            )
            for stream in streams
        ]
        return cls(streams, banks)

    def tensors(self, prefix: str) -> dict[str, Array]:
        named: dict[str, Array] = {}
        for stream, bank in zip(self.streams, self.banks, strict=True):
            named |= stream.tensors(prefix)
            for label, acoustic in enumerate(bank.acoustic_models):
                named |= acoustic.tensors(f"{prefix}{stream.name}.{label}.")
        return named

    def score_frames(self, speech: UtteranceFeatures) -> PartScores:
        frames = [stream.frames(speech) for stream in self.streams]
        logs = np.sum(
            [bank.log_likelihoods(own) for bank, own in zip(self.banks, frames, strict=True)], axis=0
        )
        scores = np.add.reduceat(logs, np.arange(0, len(logs), ROW_FRAMES))

        def states() -> Ints:
            """Those of the likeliest label's model, numbered on from the models before it."""
            label = int(scores.sum(axis=0).argmax())
            acoustic = self.banks[0].acoustic_models[label]
            return acoustic.best_states(frames[0]) + label * len(acoustic)

        return PartScores(scores, states)

    def state(self, value: int) -> State:
        acoustic_models = self.banks[0].acoustic_models
        label, number = divmod(value, len(acoustic_models[0]))
        return State(acoustic_models[label], number, label, self.streams[0].hop)
