"""Beyond the paper: one background source for all labels, and for each label a shift of its means.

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
from lingoscope.methods.markov.frames import VIEWS, Speech, View
from lingoscope.methods.markov.parts import ROW_FRAMES, Fit, Heard, Part, Plan, row_count
from lingoscope.methods.markov.ridge import Ridge
from lingoscope.methods.markov.sources import Source, stored
from lingoscope.methods.markov.states import State
from lingoscope.methods.markov.takes import Take, sample
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor

_HOP = 2
_SHARPNESS = 0.5
_BACKGROUND_SECONDS = 1200
_PIECE_FRAMES = 4 * FRAME_RATE
_MOST_SUPERVECTORS = 2500
_MOST_SUPERVECTOR_VALUES = 1 << 26


@dataclass(frozen=True)
class Background:
    view: View
    source: Source

    @property
    def size(self) -> int:
        return len(self.source) * self.view.dimensions

    @cached_property
    def _units(self) -> Floats:
        """(states, dimensions): how far a sum of offsets strays by chance, up to a common factor."""
        spreads = self.source.gaussians.covariances
        variances = np.diagonal(spreads, axis1=1, axis2=2) if spreads.ndim == 3 else spreads
        return np.sqrt(variances * self.source.shares[:, None]).astype(np.float32)

    def align(self, speech: Speech) -> tuple[Floats, Floats]:
        """Each state's probability (states, frames), and the frames (1 + dimensions, frames) under a 1."""
        expanded = self.source.terms(self.view.frames(speech))
        return self.source.posteriors(expanded, _SHARPNESS)[0], expanded[: 1 + self.view.dimensions]

    def offsets(self, speech: Speech) -> Floats:
        """The supervector, summed over the frames."""
        occupancy, frames = self.align(speech)
        sums = occupancy @ frames.T
        return np.ravel((sums[:, 1:] - sums[:, :1] * self.source.gaussians.means) / self._units)

    def frame_weights(self, directions: Floats, bias: Floats) -> Floats:
        """Weights on a supervector (size, labels) as weights on a frame (states, 1 + dimensions, labels)."""
        slopes = directions.reshape(*self._units.shape, -1) / self._units[..., None]
        constants = bias - np.vecmat(self.source.gaussians.means, slopes)
        return np.concatenate([constants[:, None], slopes], axis=1).astype(np.float32)


@dataclass(frozen=True)
class SharedSource(Part):
    backgrounds: Sequence[Background]
    weights: Sequence[Floats]
    preparing_share = 0.7

    @classmethod
    def parameters(cls, plan: Plan) -> int:
        shifts = plan.labels * plan.shape.states
        return sum(plan.source_parameters(view) + shifts * view.dimensions for view in _views(plan))

    @classmethod
    def prepare(cls, plan: Plan, takes: Sequence[Take], monitor: Monitor) -> Fit:
        speech, fitting = sample(takes, _BACKGROUND_SECONDS), monitor.part(0, 0.6)

        def background(unscaled: View) -> Background:
            view = unscaled.scaled_to(speech)
            return Background(
                view, plan.fit_source(view, speech, f"{plan.name}: {view.name}", fitting.quiet())
            )

        backgrounds = []
        fitting.report(0, f"Training {plan.name}")
        for found in ordered_map(background, _views(plan)):
            backgrounds.append(found)
            fitting.report(len(backgrounds) / len(_views(plan)), f"Training {plan.name}")
        supervectors, frames, labels, folds = _supervectors(backgrounds, takes, monitor.part(0.6, 0.95))
        ridge = Ridge(supervectors, labels, np.minimum(frames * _HOP / _PIECE_FRAMES, 1), monitor)

        def fit(fold: int | None, monitor: Monitor) -> Part:
            directions, bias = ridge.solve(np.flatnonzero(folds != fold))
            own = np.split(directions, np.cumsum([each.size for each in backgrounds])[:-1])
            pairs = zip(backgrounds, own, strict=True)
            return cls(backgrounds, [each.frame_weights(part, bias / len(own)) for each, part in pairs])

        return fit

    @classmethod
    def from_tensors(cls, plan: Plan, tensors: Mapping[str, Array], prefix: str) -> Self:
        backgrounds, weights = [], []
        for view in _views(plan):
            name = f"{prefix}{view.name}."
            backgrounds.append(
                Background(view.restored(tensors, prefix), plan.stored_source(tensors, name, view))
            )
            weights.append(
                stored(tensors, name + "weights", plan.shape.states, 1 + view.dimensions, plan.labels)
            )
        return cls(backgrounds, weights)

    def tensors(self, prefix: str) -> dict[str, Array]:
        named: dict[str, Array] = {}
        for each, weights in zip(self.backgrounds, self.weights, strict=True):
            name = f"{prefix}{each.view.name}."
            named |= each.view.tensors(prefix) | each.source.tensors(name) | {name + "weights": weights}
        return named

    def hear(self, speech: Speech) -> Heard:
        rows = row_count(speech)
        aligned = [each.align(speech) for each in self.backgrounds]
        scores = np.zeros((rows, self.weights[0].shape[-1]))
        for (occupancy, frames), weights in zip(aligned, self.weights, strict=True):
            sums = _by_row(occupancy, rows).swapaxes(1, 2) @ _by_row(frames, rows)
            scores += sums.reshape(rows, -1) @ weights.reshape(-1, weights.shape[-1])
        return Heard(scores, lambda: aligned[0][0].argmax(axis=0).repeat(_HOP)[: len(speech)])

    def state(self, value: int) -> State:
        return State(self.backgrounds[0].source, value, None, self.backgrounds[0].view.hop)


def _views(plan: Plan) -> list[View]:
    return [replace(view, hop=_HOP) for view in VIEWS[plan.settings.frames]]


def _by_row(values: Floats, rows: int) -> Floats:
    """(rows, frames of a row, values) from (values, frames). Zeros fill the last row."""
    padded = np.zeros((rows * ROW_FRAMES // _HOP, len(values)), np.float32)
    padded[: values.shape[1]] = values.T
    return padded.reshape(rows, -1, len(values))


def _supervectors(
    backgrounds: Sequence[Background], takes: Sequence[Take], monitor: Monitor
) -> tuple[Floats, Floats, Ints, Ints]:
    """The supervectors of pieces of a few seconds, and each one's frames, label and fold.

    In a large corpus, neighbouring pieces of one label and fold are pooled, so all speech counts and the
    regression stays the same size.
    """
    pieces = [
        (take, piece)
        for take in takes
        for piece in take.training.pieces(max(round(len(take.training) / _PIECE_FRAMES), 1))
    ]
    size = sum(each.size for each in backgrounds)
    pooled = len(pieces) // min(_MOST_SUPERVECTORS, _MOST_SUPERVECTOR_VALUES // size) + 1
    seen: Counter[tuple[int, int]] = Counter()
    pools: dict[tuple[int, int, int], list[Speech]] = {}
    for take, piece in pieces:
        pools.setdefault((take.label, take.fold, seen[take.label, take.fold] // pooled), []).append(piece)
        seen[take.label, take.fold] += 1
    supervectors, frames = np.zeros((len(pools), size), np.float32), np.zeros(len(pools))
    for row, pool in enumerate(pools.values()):
        for piece in pool:
            monitor.report(row / len(pools), "Comparing the labels")
            supervectors[row] += np.concatenate([each.offsets(piece) for each in backgrounds])
            frames[row] += -(-len(piece) // _HOP)
    supervectors /= frames[:, None]
    labels, folds, _ = np.array(list(pools)).T
    return supervectors, frames, labels, folds
