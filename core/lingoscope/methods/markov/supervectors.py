"""Beyond the paper: one background acoustic model for all labels, and for each label a shift of its means.

The background sorts frames into sounds. How a stretch's frames lie off the means of their sounds is its
*supervector*, and ridge regression finds the directions in it that tell labels apart and speakers not.
That score is linear in the frames, so it adds up over time as a likelihood does.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints
from lingoscope.features.mel_cepstra import FRAME_RATE
from lingoscope.methods.markov.acoustic_model import AcousticModel, checked_tensor
from lingoscope.methods.markov.folds import TrainingUtterance, balanced_sample
from lingoscope.methods.markov.frames import STREAMS, FeatureStream, UtteranceFeatures
from lingoscope.methods.markov.parts import ROW_FRAMES, Fit, Part, PartScores, PartSpec, row_count
from lingoscope.methods.markov.ridge import Ridge
from lingoscope.methods.markov.states import State
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor

_HOP = 2
_INVERSE_TEMPERATURE = 0.5
_BACKGROUND_SECONDS = 1200
_PIECE_FRAMES = 4 * FRAME_RATE
_MOST_SUPERVECTORS = 2500
_MOST_SUPERVECTOR_VALUES = 1 << 26


@dataclass(frozen=True)
class BackgroundModel:
    stream: FeatureStream
    acoustic: AcousticModel

    @property
    def size(self) -> int:
        return len(self.acoustic) * self.stream.dimensions

    @cached_property
    def _units(self) -> Floats:
        """(states, dimensions): how far a sum of offsets strays by chance, up to a common factor."""
        spreads = self.acoustic.gaussians.covariances
        variances = np.diagonal(spreads, axis1=1, axis2=2) if spreads.ndim == 3 else spreads
        return np.sqrt(variances * self.acoustic.shares[:, None]).astype(np.float32)

    def align(self, speech: UtteranceFeatures) -> tuple[Floats, Floats]:
        """Each state's probability (states, frames), and the frames (1 + dimensions, frames) under a 1."""
        expanded = self.acoustic.terms(self.stream.frames(speech))
        return self.acoustic.posteriors(expanded, _INVERSE_TEMPERATURE)[0], expanded[
            : 1 + self.stream.dimensions
        ]

    def offsets(self, speech: UtteranceFeatures) -> Floats:
        """The supervector, summed over the frames."""
        occupancy, frames = self.align(speech)
        sums = occupancy @ frames.T
        return np.ravel((sums[:, 1:] - sums[:, :1] * self.acoustic.gaussians.means) / self._units)

    def frame_weights(self, directions: Floats, bias: Floats) -> Floats:
        """Weights on a supervector (size, labels) as weights on a frame (states, 1 + dimensions, labels)."""
        slopes = directions.reshape(*self._units.shape, -1) / self._units[..., None]
        constants = bias - np.vecmat(self.acoustic.gaussians.means, slopes)
        return np.concatenate([constants[:, None], slopes], axis=1).astype(np.float32)


@dataclass(frozen=True)
class SupervectorClassifier(Part):
    backgrounds: Sequence[BackgroundModel]
    weights: Sequence[Floats]
    preparing_share = 0.7

    @classmethod
    def parameters(cls, spec: PartSpec) -> int:
        shifts = spec.labels * spec.shape.states
        return sum(spec.acoustic_parameters(stream) + shifts * stream.dimensions for stream in _streams(spec))

    @classmethod
    def prepare(cls, spec: PartSpec, utterances: Sequence[TrainingUtterance], monitor: Monitor) -> Fit:
        speech, fitting = balanced_sample(utterances, _BACKGROUND_SECONDS), monitor.part(0, 0.6)

        def background(unscaled: FeatureStream) -> BackgroundModel:
            stream = unscaled.scaled_to(speech)
            return BackgroundModel(
                stream,
                spec.fit_acoustic_model(stream, speech, f"{spec.name}: {stream.name}", fitting.quiet()),
            )

        backgrounds = []
        fitting.report(0, f"Training {spec.name}")
        for found in ordered_map(background, _streams(spec)):
            backgrounds.append(found)
            fitting.report(len(backgrounds) / len(_streams(spec)), f"Training {spec.name}")
        supervectors, frames, labels, folds = _supervectors(backgrounds, utterances, monitor.part(0.6, 0.95))
        ridge = Ridge(supervectors, labels, np.minimum(frames * _HOP / _PIECE_FRAMES, 1), monitor)

        def fit(fold: int | None, monitor: Monitor) -> Part:
            directions, bias = ridge.solve(np.flatnonzero(folds != fold))
            own = np.split(directions, np.cumsum([each.size for each in backgrounds])[:-1])
            pairs = zip(backgrounds, own, strict=True)
            return cls(backgrounds, [each.frame_weights(part, bias / len(own)) for each, part in pairs])

        return fit

    @classmethod
    def from_tensors(cls, spec: PartSpec, tensors: Mapping[str, Array], prefix: str) -> Self:
        backgrounds, weights = [], []
        for stream in _streams(spec):
            name = f"{prefix}{stream.name}."
            backgrounds.append(
                BackgroundModel(
                    stream.restored(tensors, prefix), spec.stored_acoustic_model(tensors, name, stream)
                )
            )
            weights.append(
                checked_tensor(
                    tensors, name + "weights", spec.shape.states, 1 + stream.dimensions, spec.labels
                )
            )
        return cls(backgrounds, weights)

    def tensors(self, prefix: str) -> dict[str, Array]:
        named: dict[str, Array] = {}
        for each, weights in zip(self.backgrounds, self.weights, strict=True):
            name = f"{prefix}{each.stream.name}."
            named |= each.stream.tensors(prefix) | each.acoustic.tensors(name) | {name + "weights": weights}
        return named

    def score_frames(self, speech: UtteranceFeatures) -> PartScores:
        rows = row_count(speech)
        aligned = [each.align(speech) for each in self.backgrounds]
        scores = np.zeros((rows, self.weights[0].shape[-1]))
        for (occupancy, frames), weights in zip(aligned, self.weights, strict=True):
            sums = _by_row(occupancy, rows).swapaxes(1, 2) @ _by_row(frames, rows)
            scores += sums.reshape(rows, -1) @ weights.reshape(-1, weights.shape[-1])
        return PartScores(scores, lambda: aligned[0][0].argmax(axis=0).repeat(_HOP)[: len(speech)])

    def state(self, value: int) -> State:
        return State(self.backgrounds[0].acoustic, value, None, self.backgrounds[0].stream.hop)


def _streams(spec: PartSpec) -> list[FeatureStream]:
    return [replace(stream, hop=_HOP) for stream in STREAMS[spec.settings.frames]]


def _by_row(values: Floats, rows: int) -> Floats:
    """(rows, frames of a row, values) from (values, frames). Zeros fill the last row."""
    padded = np.zeros((rows * ROW_FRAMES // _HOP, len(values)), np.float32)
    padded[: values.shape[1]] = values.T
    return padded.reshape(rows, -1, len(values))


def _supervectors(
    backgrounds: Sequence[BackgroundModel], utterances: Sequence[TrainingUtterance], monitor: Monitor
) -> tuple[Floats, Floats, Ints, Ints]:
    """The supervectors of pieces of a few seconds, and each one's frames, label and fold.

    In a large corpus, neighbouring pieces of one label and fold are pooled, so all speech counts and the
    regression stays the same size.
    """
    pieces = [
        (utterance, piece)
        for utterance in utterances
        for piece in utterance.training.pieces(max(round(len(utterance.training) / _PIECE_FRAMES), 1))
    ]
    size = sum(each.size for each in backgrounds)
    pooled = len(pieces) // min(_MOST_SUPERVECTORS, _MOST_SUPERVECTOR_VALUES // size) + 1
    seen: Counter[tuple[int, int]] = Counter()
    pools: dict[tuple[int, int, int], list[UtteranceFeatures]] = {}
    for utterance, piece in pieces:
        pools.setdefault(
            (utterance.label, utterance.fold, seen[utterance.label, utterance.fold] // pooled), []
        ).append(piece)
        seen[utterance.label, utterance.fold] += 1
    supervectors, frames = np.zeros((len(pools), size), np.float32), np.zeros(len(pools))
    for row, pool in enumerate(pools.values()):
        for piece in pool:
            monitor.report(row / len(pools), "Comparing the labels")
            supervectors[row] += np.concatenate([each.offsets(piece) for each in backgrounds])
            frames[row] += -(-len(piece) // _HOP)
    supervectors /= frames[:, None]
    labels, folds, _ = np.array(list(pools)).T
    return supervectors, frames, labels, folds
