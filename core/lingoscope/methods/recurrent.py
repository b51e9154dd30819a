"""A simple recurrent (Elman) network that votes on a short window of band energies and its own memory."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.methods.model import setting
from lingoscope.methods.voting import inputs
from lingoscope.methods.voting.model import VotingModel, VotingSettings
from lingoscope.methods.voting.optimisers import adam, conjugate_gradient, unwhitening
from lingoscope.methods.voting.stopping import OnIteration, Weights, balanced_loss
from lingoscope.progress import Monitor

_WARM_UP_FRAMES = 90
_SEQUENCES, _STEPS = 48, 60
_SWITCHING_SHARE = 0.5
_DELAY_STEPS = _WARM_UP_FRAMES // 2 // inputs.STEP_FRAMES


@dataclass(frozen=True)
class RecurrentSettings(VotingSettings):
    hidden: int = setting(48, "Units in the hidden layer", minimum=1, maximum=512)
    window_ms: int = setting(
        100, "The speech that the network sees at a time, in ms", minimum=25, maximum=750
    )
    optimiser: str = setting("adam", "Adam on batches, or conjugate gradient (cg)", choices=("adam", "cg"))


class RecurrentModel(VotingModel):
    """It hears as much before its first vote as the `vote` network does, so their windows compare."""

    Settings = RecurrentSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {"equalise": False, "depth_db": 60, "noise": False, "refit": False, "optimiser": "cg"},
    }
    segment_frames = _WARM_UP_FRAMES

    @property
    def window_frames(self) -> int:
        return inputs.frame_count(self.settings.window_ms)

    def shapes(self) -> dict[str, tuple[int, ...]]:
        hidden = self.settings.hidden
        return {
            "input": (self.window_frames * self.bands + 1, hidden),
            "context": (hidden, hidden),
            "output": (hidden + 1, len(self.labels)),
        }

    def logits(self, weights: Weights, frames: Floats) -> Floats:
        sums = inputs.affine(inputs.stepped(frames, self.window_frames), weights["input"])
        warm_up = (_WARM_UP_FRAMES - self.window_frames) // inputs.STEP_FRAMES
        return inputs.affine(_states(sums, weights["context"])[warm_up:], weights["output"])

    def fit(self, streams: list[Floats], on_iteration: OnIteration, monitor: Monitor) -> None:
        random = np.random.default_rng(self.info.seed)
        whitening = inputs.whitening(streams, self.window_frames, self.window_frames * self.bands)
        start = {
            name: random.normal(0, 0.65 / shape[0] ** 0.5, shape).astype(np.float32)
            for name, shape in self.shapes().items()
        }
        by_adam = self.settings.optimiser == "adam"
        sequences = _SEQUENCES if by_adam else max(self.training_votes // _STEPS, len(streams))
        batches = (
            (inputs.affine(windows, whitening), truth)
            for windows, truth in _batches(streams, self.window_frames, sequences, random)
        )
        patterns = batches if by_adam else itertools.repeat(next(batches))

        def objective(weights: Weights) -> tuple[float, Weights]:
            monitor.check()
            return loss_and_gradients(*next(patterns), weights)

        if by_adam:
            adam(objective, start, unwhitening(whitening, on_iteration))
        else:
            conjugate_gradient(objective, start, unwhitening(whitening, on_iteration), self.settings.decay)


def _batches(
    streams: list[Floats], length: int, sequences: int, random: np.random.Generator
) -> Iterator[tuple[Floats, Ints]]:
    """Windows (steps, sequences, inputs) and their labels (steps, sequences).

    Some sequences change label midway. Without them the network would cling to its first opinion.
    """
    span = _STEPS * inputs.STEP_FRAMES + length
    long_enough = [np.resize(stream, (max(len(stream), span + 1), stream.shape[1])) for stream in streams]
    sizes = np.array([len(stream) for stream in long_enough])
    view = inputs.segments(np.concatenate(long_enough), length)
    steps = np.arange(_STEPS)[:, None]
    while True:
        before, after = labels = random.integers(len(streams), size=(2, sequences))
        starts = (np.cumsum(sizes) - sizes)[labels] + random.integers(sizes[labels] - span)
        switch = random.integers(round(_STEPS / _SWITCHING_SHARE), size=sequences)
        windows = view[np.where(steps < switch, *starts) + inputs.STEP_FRAMES * steps]
        yield windows, np.where(steps < switch + _DELAY_STEPS * (switch > 0), before, after)


def _states(sums: Floats, context: Floats) -> Floats:
    """The hidden states (steps, sequences, hidden), written over the inputs' weighted sums."""
    state = np.zeros_like(sums[0])
    for row in sums:
        row += state @ context
        state = np.tanh(row, out=row)
    return sums


def loss_and_gradients(patterns: Floats, truth: Ints, weights: Weights) -> tuple[float, Weights]:
    """Back-propagation through time over patterns (steps, sequences, inputs)."""

    def rows(values: Floats) -> Floats:
        return values.reshape(-1, values.shape[-1])

    states = _states(patterns @ weights["input"], weights["context"])
    loss, by_logits = balanced_loss(inputs.affine(rows(states), weights["output"]), truth.ravel())
    by_sums = (by_logits @ weights["output"][:-1].T).reshape(states.shape)
    later, backwards = np.zeros_like(states[0]), weights["context"].T.copy()
    for row, slopes in zip(by_sums[::-1], 1 - np.square(states[::-1]), strict=True):
        row += later @ backwards
        row *= slopes
        later = row
    return loss, {
        "input": rows(patterns).T @ rows(by_sums),
        "context": rows(states[:-1]).T @ rows(by_sums[1:]),
        "output": np.vstack([rows(states).T @ by_logits, by_logits.sum(axis=0)]),
    }
