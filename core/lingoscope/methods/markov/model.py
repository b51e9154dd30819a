"""One source of frames for each label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Self

import numpy as np

from lingoscope.arrays import Array, Floats
from lingoscope.audio.utterance import Utterance
from lingoscope.decision.calibration import fit_calibration
from lingoscope.errors import ModelError
from lingoscope.evidence import Evidence
from lingoscope.features.mel_cepstra import FRAME_RATE
from lingoscope.languages import display_name
from lingoscope.methods.markov import fitting
from lingoscope.methods.markov.frames import FRONT_END, FrameSettings, speaker_means
from lingoscope.methods.markov.sources import Source, SourceBank
from lingoscope.methods.model import Model, setting
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.training_set import Features, TrainingSet, folds
from lingoscope.progress import Monitor

_ROW_FRAMES = 10
_FEWEST_SECONDS = 1


@dataclass(frozen=True)
class SourceSettings(FrameSettings):
    covariance: str = setting("full", "The shape of each Gaussian", choices=("full", "diagonal"))
    iterations: int = setting(10, "Rounds of re-estimation", minimum=1, maximum=200)


class SourceModel(Model):
    has_transitions: ClassVar[bool]

    def __init__(self, info: ModelInfo, scales: Floats, sources: Sequence[Source]) -> None:
        super().__init__(info)
        self.settings, self.scales, self.bank = self.Settings(**info.settings), scales, SourceBank(sources)

    @classmethod
    def train(cls, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        features = data.features(FRONT_END, monitor.part(0, 0.5))
        for label, name in enumerate(info.labels):
            frames = sum(len(a) for found in features if found.example.label == label for a in found.arrays)
            if frames < _FEWEST_SECONDS * FRAME_RATE:
                raise ModelError(f"{display_name(name)} has under a second of speech: add recordings.")
        totals, seconds, truth = [], [], []
        for fit, held in folds(features, 3, info.seed):
            model = cls._fitted(fit, info, Monitor(_stops=monitor._stops))
            for found in held:
                scores = np.concatenate([model._log_likelihoods(array) for array in found.arrays])
                totals.append(scores.sum(axis=0) / FRAME_RATE)
                seconds.append(len(scores) / FRAME_RATE)
                truth.append(found.example.label)
        if truth:
            right = float(np.mean(np.argmax(totals, axis=1) == truth))
            info = replace(
                info,
                calibration=fit_calibration(np.array(totals), np.array(seconds), np.array(truth)),
                details={"held_out_accuracy": right, "held_out_clips": len(truth)},
            )
        return cls._fitted(features, info, monitor.part(0.5, 1))

    @classmethod
    def _fitted(cls, features: Sequence[Features], info: ModelInfo, monitor: Monitor) -> Self:
        settings = cls.Settings(**info.settings)
        means = speaker_means(features) if settings.means == "speaker" else {}
        speech: list[list[Floats]] = [[] for _ in info.labels]
        for found in features:
            mean = means.get(found.example.group)
            speech[found.example.label] += [settings.frames(array, mean) for array in found.arrays]
        scales = np.concatenate([frames for own in speech for frames in own]).std(axis=0) + 1e-6
        size = settings.states if cls.has_transitions else settings.components
        sources = []
        for label, own in zip(info.labels, speech, strict=True):
            monitor.report(len(sources) / len(speech), "Training")
            sequences = fitting.blocks([frames / scales for frames in own])
            start = fitting.clustered(
                sequences, size, full=settings.covariance == "full", hmm=cls.has_transitions, seed=info.seed
            )
            plot = partial(monitor.plot, "Log-likelihood per frame", label)
            sources.append(fitting.fitted(start, sequences, settings.iterations, monitor, on_iteration=plot))
        return cls(info, scales, sources)

    def _log_likelihoods(self, cepstra: Floats) -> Floats:
        return self.bank.log_likelihoods(self.settings.frames(cepstra) / self.scales)

    def score(self, utterance: Utterance) -> Evidence:
        scores = self._log_likelihoods(FRONT_END.compute(utterance))
        first = np.arange(0, len(scores), _ROW_FRAMES)
        edges = np.append(first / FRAME_RATE, utterance.seconds)
        means = np.add.reduceat(scores, first) / np.diff(first, append=len(scores))[:, None]
        means -= means.max(axis=1, keepdims=True)
        return Evidence(self.labels, edges[:-1], edges[1:], np.diff(edges), means.astype(np.float32))

    def tensors(self) -> dict[str, Array]:
        stored = {"scales": self.scales}
        for label, source in enumerate(self.bank.sources):
            stored |= source.tensors(f"{label}.")
        return stored

    @classmethod
    def from_tensors(cls, info: ModelInfo, tensors: Mapping[str, Array], monitor: Monitor) -> Self:
        size = cls.Settings(**info.settings).dimensions
        sources = [Source.from_tensors(tensors, f"{label}.", size) for label in range(len(info.labels))]
        return cls(info, tensors["scales"], sources)
