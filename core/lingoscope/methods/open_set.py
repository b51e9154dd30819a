"""What a classic model must not be sure of: a language that it lacks, and a voice unlike its few."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.audio.utterance import Utterance
from lingoscope.diarization.embeddings import window_embeddings
from lingoscope.evidence import Evidence
from lingoscope.languages import UNDETERMINED
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.training_set import Features, FrontEnd, TrainingSet
from lingoscope.progress import Monitor

TENSOR_PREFIX = "open set."

_WIDEST_VOICE = 0.37  # `voice_spread` is up to 0.30 with one voice a label, and from 0.45 with many
_MOST_REFERENCES = 300
_DIMENSIONS = 256
_NEIGHBOURS = 3
_FAMILIAR_PERCENTILES = (75, 95)
_LEAST_TRUST = 0.05
_REJECTED_PERCENT = 10


_VOICE = FrontEnd("voice windows 1", lambda utterance: _unit(window_embeddings(utterance.samples, 3)), 4.0)


@dataclass(frozen=True)
class OpenSet:
    """`und_score` is the mean-centred score per second that a label must beat.

    `voices` (utterances, dimensions) are speaker embeddings of the training speech. Trust in the scores
    falls between the two `distances` from them. Models of 0.1.0, and those of other targets, have none.
    """

    und_score: Floats | None = None
    voices: Floats | None = None
    distances: Floats | None = None

    @classmethod
    def fit(cls, data: TrainingSet, info: ModelInfo, own_scores: Sequence[float], monitor: Monitor) -> Self:
        """`own_scores` has each held-out utterance's mean-centred score per second for its true label."""
        if info.target != "language":
            return cls()
        speakers = [{e.clip.speaker for e in data.examples if e.label == n} for n in range(len(data.labels))]
        # A language that resembles no label scores 0 for each, so the boundary lies half way to the true
        # labels' score. That is too high for a weak model, or if one person may switch in mid-utterance.
        own_voices = all(len(own) == 1 for own in speakers) and len(set.union(*speakers)) == len(speakers)
        level = min(
            np.mean(own_scores) / (2 if own_voices else 4), np.percentile(own_scores, _REJECTED_PERCENT)
        )
        if np.mean([len(own - {None}) > 1 for own in speakers]) > 0.5:  # then calibration has met new voices
            return cls(np.array([level]))
        usable = [example for example in data.examples if example.clip not in data.skipped]
        sample = TrainingSet((), usable[:: len(usable) // (4 * _MOST_REFERENCES) + 1])
        return cls(np.array([level]), *_known_voices(sample.features(_VOICE, monitor)))

    @classmethod
    def from_tensors(cls, tensors: Mapping[str, Array]) -> Self:
        found = cls(*(tensors.get(TENSOR_PREFIX + name) for name in ("und_score", "voices", "distances")))
        voices, distances = found.voices, found.distances
        if (found.und_score is not None and found.und_score.shape != (1,)) or (
            voices is not None
            and (voices.shape[1:] != (_DIMENSIONS,) or getattr(distances, "shape", ()) != (2,))
        ):
            raise ValueError("the open-set tensors have the wrong shapes")
        return found

    def tensors(self) -> dict[str, Array]:
        return {TENSOR_PREFIX + name: array for name, array in vars(self).items() if array is not None}

    def trust(self, utterance: Utterance) -> float:
        """1 for a voice that the model was trained on, and down to nearly 0 for a new one."""
        if self.voices is None or self.distances is None:
            return 1.0
        distance = _distance(_VOICE.compute(utterance), self.voices)
        return float(np.interp(distance, self.distances, (1, _LEAST_TRUST)))

    def applied(self, evidence: Evidence, utterance: Utterance) -> Evidence:
        """With a column for `und`, and as weak as the voice is new. Parts share that column evenly."""
        if self.und_score is None:
            return evidence
        trust = self.trust(utterance)

        def opened(closed: Evidence, level: Floats) -> Evidence:
            scores = trust * np.c_[closed.scores, closed.scores.mean(axis=1) + level]
            return replace(closed, labels=(*closed.labels, UNDETERMINED), scores=scores.astype(np.float32))

        share = self.und_score / max(len(evidence.parts), 1)
        parts = {name: opened(part, share) for name, part in evidence.parts.items()}
        return replace(opened(evidence, self.und_score), parts=parts)


def _known_voices(features: Sequence[Features]) -> tuple[Floats, Floats] | tuple[()]:
    """Reference embeddings, and how far from them speech of the same people lies that is not among them.

    Nothing, if the labels turn out to have many voices each.
    """
    utterances = [(found.example, windows) for found in features for windows in found.arrays]
    utterances = utterances[:: len(utterances) // _MOST_REFERENCES + 1]
    voices = _unit(np.array([windows.mean(axis=0) for _, windows in utterances]))
    labels = np.array([example.label for example, _ in utterances])
    paths = np.array([str(example.recording or example.clip.path) for example, _ in utterances])
    if voice_spread(voices, labels) > _WIDEST_VOICE:
        return ()
    distances = []
    for index, (_, windows) in enumerate(utterances):
        others = paths != paths[index]
        if not (others & (labels == labels[index])).any():  # its label has this one recording
            others = np.arange(len(voices)) != index
        if others.any():
            distances.append(_distance(windows, voices[others]))
    return (voices.astype(np.float16), np.percentile(distances, _FAMILIAR_PERCENTILES)) if distances else ()


def voice_spread(voices: Floats, labels: Ints) -> float:
    """The median cosine distance between utterances of one label."""
    pairs = np.triu(labels[:, None] == labels, 1)
    return float(np.median(1 - (voices @ voices.T)[pairs])) if pairs.any() else 0.0


def _unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return scaled


def _distance(windows: Floats, voices: Floats) -> float:
    """The cosine distance to the nearest references. A mean over windows does not depend on their number."""
    return float(np.sort(1 - windows @ voices.T.astype(np.float32), axis=1)[:, :_NEIGHBOURS].mean())
