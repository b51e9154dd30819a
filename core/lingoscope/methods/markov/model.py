"""What the five methods have in common: all but the choice of parts."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, runs
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import UsageError
from lingoscope.evidence import DiagnosticTrack, Evidence
from lingoscope.features.mel_cepstra import FRAME_RATE
from lingoscope.methods.markov.acoustic_model import checked_tensor
from lingoscope.methods.markov.folds import TrainingUtterance, assign_folds, require_enough
from lingoscope.methods.markov.frames import COLUMNS, UtteranceFeatures, front_end
from lingoscope.methods.markov.fusion_weights import Trial, fit_fusion, held_out_details
from lingoscope.methods.markov.parts import ROW_FRAMES, Part, PartScores, PartSpec
from lingoscope.methods.markov.per_label import PerLabelModels
from lingoscope.methods.markov.settings import AcousticSettings
from lingoscope.methods.markov.states import State
from lingoscope.methods.markov.supervectors import SupervectorClassifier
from lingoscope.methods.markov.trigrams import compressed
from lingoscope.methods.model import Model
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.open_set import OpenSet
from lingoscope.methods.training_set import TrainingSet
from lingoscope.progress import Monitor

STATES, COMPRESSED_STATES = "states", "compressed states"
_MOST_LABELS = 500
_MOST_PARAMETERS = 30_000_000


def acoustic_spec(name: str, states: int, settings: AcousticSettings, info: ModelInfo) -> PartSpec:
    """The part named `hmm` or `gmm`."""
    kinds: dict[str, type[Part]] = {"shared": SupervectorClassifier, "separate": PerLabelModels}
    return PartSpec(name, kinds[settings.training], settings.shape(states, hmm=name == "hmm"), settings, info)


class MarkovModel(Model):
    """A weighted sum of parts. The states that it shows are those of its last part."""

    def __init__(
        self, info: ModelInfo, parts: Mapping[str, Part], weights: Floats, open_set: OpenSet
    ) -> None:
        super().__init__(info)
        self.settings, self.parts, self.weights = self._settings(info), parts, weights
        self.open_set = open_set
        self.front_end = front_end(self.settings)

    @classmethod
    @abstractmethod
    def specs(cls, settings: Any, info: ModelInfo) -> list[PartSpec]:
        """One part, or two."""

    @classmethod
    def _settings(cls, info: ModelInfo) -> Any:
        settings = cls.Settings(**info.settings)
        if settings.means != "auto":
            return settings
        # The mean cepstrum and pitch say little of a language, and much of a voice.
        return replace(settings, means="utterance" if info.target == "language" else "off")

    def score_frames(self, features: Floats) -> list[PartScores]:
        """What each part makes of an utterance's features, weighted."""
        speech = UtteranceFeatures.of(features, self.settings)
        scored = [part.score_frames(speech) for part in self.parts.values()]
        return [
            each._replace(scores=weight * (each.scores - each.scores.mean(axis=1, keepdims=True)))
            for each, weight in zip(scored, self.weights, strict=True)
        ]

    def state(self, value: int) -> State:
        """The state behind a value of the evidence's tracks."""
        return list(self.parts.values())[-1].state(value)

    def score(self, utterance: Utterance) -> Evidence:
        return self.open_set.applied(
            self.evidence(self.front_end.compute(utterance), utterance.seconds), utterance
        )

    def evidence(self, features: Floats, seconds: float) -> Evidence:
        scored = self.score_frames(features)
        edges = np.append(np.arange(0, len(features), ROW_FRAMES) / FRAME_RATE, seconds)
        lengths = np.diff(edges)

        def rows(scores: Floats) -> Evidence:
            per_second = (scores / lengths[:, None]).astype(np.float32)
            return Evidence(self.labels, edges[:-1], edges[1:], lengths, per_second)

        parts = {
            name: rows(each.scores) for name, each in zip(self.parts, scored, strict=True) if len(scored) > 1
        }
        whole = rows(np.sum([each.scores for each in scored], axis=0))
        return replace(whole, parts=parts, tracks=_tracks(scored[-1].states()))

    def tensors(self) -> dict[str, Array]:
        named: dict[str, Array] = {"weights": self.weights, **self.open_set.tensors()}
        for name, part in self.parts.items():
            named |= part.tensors(f"{name}.")
        return named

    @classmethod
    def from_tensors(cls, info: ModelInfo, tensors: Mapping[str, Array], monitor: Monitor) -> Self:
        specs = cls.specs(cls._settings(info), info)
        if _excess(specs):
            raise ValueError("the model is larger than any that training gives")
        with np.errstate(all="ignore"):
            parts = {spec.name: spec.kind.from_tensors(spec, tensors, f"{spec.name}.") for spec in specs}
            weights = checked_tensor(tensors, "weights", len(parts), positive=True)
            model = cls(info, parts, weights, OpenSet.from_tensors(tensors))
            probe = np.random.default_rng(0).normal(size=(2 * ROW_FRAMES, COLUMNS)).astype(np.float32)
            if not np.isfinite(model.evidence(probe, len(probe) / FRAME_RATE).scores).all():
                raise ValueError("the parameters give scores that are not numbers")
        return model

    @classmethod
    def train(cls, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        settings = cls._settings(info)
        specs = cls.specs(settings, info)
        if excess := _excess(specs):
            raise UsageError(excess)
        features = data.features(front_end(settings), monitor.part(0, 0.5))
        require_enough(features, info.labels)
        utterances = assign_folds(features, settings, info.seed)
        held = [utterance for utterance in utterances if utterance.fold >= 0]
        parts, scores = {}, []
        for index, spec in enumerate(specs):
            step = monitor.part(0.5, 0.9).part(index / len(specs), (index + 1) / len(specs))
            parts[spec.name], own = _trained(spec, utterances, held, step)
            scores.append(own)
        trials = [Trial.of(utterance, np.array(own)) for utterance, *own in zip(held, *scores, strict=True)]
        weights, calibration = fit_fusion(trials, monitor)
        details = {**info.details, **held_out_details(trials, weights, list(parts))}
        open_set = OpenSet.fit(
            data, info, [trial.true_score(weights) for trial in trials], monitor.part(0.9, 1)
        )
        return cls(replace(info, calibration=calibration, details=details), parts, weights, open_set)


def _excess(specs: Sequence[PartSpec]) -> str | None:
    if (labels := specs[0].labels) > _MOST_LABELS:
        return f"There are {labels} labels, and this method's limit is {_MOST_LABELS}."
    if (count := sum(spec.kind.parameters(spec) for spec in specs)) > _MOST_PARAMETERS:
        return (
            f"These settings give {count:,} parameters for {labels} labels, and the limit is "
            f"{_MOST_PARAMETERS:,}: choose fewer states or components, or diagonal covariance."
        )
    return None


def _trained(
    spec: PartSpec,
    utterances: Sequence[TrainingUtterance],
    held: Sequence[TrainingUtterance],
    monitor: Monitor,
) -> tuple[Part, list[Floats]]:
    """The part, and the scores of each held-out utterance by a part that did not learn from its fold."""
    share = spec.kind.preparing_share
    fit = spec.kind.prepare(spec, utterances, monitor.part(0, share))
    folds = sorted({utterance.fold for utterance in held})
    edges = np.linspace(share, 1, len(folds) + 2)
    scores: dict[int, Floats] = {}
    for fold, start, end in zip(folds, edges, edges[1:], strict=False):
        monitor.report(start, "Trying held-out speech")
        part = fit(fold, monitor.part(start, end))
        for index, utterance in enumerate(held):
            if utterance.fold == fold:
                monitor.check()
                scores[index] = part.score_frames(utterance.test).scores
    return fit(None, monitor.part(edges[-2], 1)), [scores[index] for index in range(len(held))]


def _tracks(path: Ints) -> dict[str, DiagnosticTrack]:
    first, end = runs(path)
    stretches = {STATES: (first, end, path[first]), COMPRESSED_STATES: compressed(path)}
    return {
        name: DiagnosticTrack(start / FRAME_RATE, stop / FRAME_RATE, states.astype(np.int32))
        for name, (start, stop, states) in stretches.items()
    }
