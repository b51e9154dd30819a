"""Kwasny, Wu, Kalman and Engebretson's network: it votes on each 750 ms of band energies."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from lingoscope.arrays import Floats, Ints
from lingoscope.methods.model import setting
from lingoscope.methods.voting import inputs
from lingoscope.methods.voting.model import VotingModel, VotingSettings
from lingoscope.methods.voting.optimisers import conjugate_gradient, unwhitening
from lingoscope.methods.voting.stopping import OnIteration, Weights, balanced_loss
from lingoscope.progress import Monitor

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class VoteSettings(VotingSettings):
    segment_ms: int = setting(750, "The speech behind one vote, in ms", minimum=50, maximum=2000)
    components: int = setting(
        48,
        "Principal components of a segment to train on; 0 for the inputs as they are",
        minimum=0,
        maximum=1200,
    )


class VoteModel(VotingModel):
    """One hidden layer, and direct connections from the inputs to the outputs.

    The weights `input` lead to the hidden units and then, in their last columns, straight to the outputs.
    """

    Settings = VoteSettings
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {
            "hidden": 16,
            "components": 0,
            "equalise": False,
            "depth_db": 60,
            "noise": False,
            "refit": False,
        },
    }

    @property
    def segment_frames(self) -> int:
        return inputs.frame_count(self.settings.segment_ms)

    def shapes(self) -> dict[str, tuple[int, ...]]:
        hidden, labels = self.settings.hidden, len(self.labels)
        return {"input": (self.segment_frames * self.bands + 1, hidden + labels), "output": (hidden, labels)}

    def logits(self, weights: Weights, frames: Floats) -> Floats:
        patterns = inputs.stepped(frames, self.segment_frames)
        return _forward(inputs.affine(patterns, weights["input"]), weights["output"])[1]

    def fit(self, streams: list[Floats], on_iteration: OnIteration, monitor: Monitor) -> None:
        whitening = inputs.whitening(streams, self.segment_frames, self.settings.components)
        patterns, truth = self._patterns(streams, whitening, monitor)
        hidden, labels, size = self.settings.hidden, len(streams), patterns.shape[1]

        def objective(weights: Weights) -> tuple[float, Weights]:
            monitor.check()
            return loss_and_gradients(patterns, truth, weights)

        random = np.random.default_rng(self.info.seed)
        start: Weights = {
            "input": np.pad(random.normal(0, size**-0.5, (size, hidden)), ((0, 0), (0, labels))),
            "output": random.normal(0, 0.1, (hidden, labels)),
        }
        conjugate_gradient(objective, start, unwhitening(whitening, on_iteration), self.settings.decay)

    def _patterns(self, streams: list[Floats], whitening: Floats, monitor: Monitor) -> tuple[Floats, Ints]:
        """Whitened segments from all over each label's speech, and their labels."""
        patterns, truth = [], []
        for label, stream in enumerate(streams):
            view = inputs.segments(stream, self.segment_frames)
            starts = inputs.spread(len(view), self.training_votes // len(streams) + 1)
            truth += [label] * len(starts)
            for some in np.array_split(starts, len(starts) // _ROWS_AT_ONCE + 1):
                monitor.check()
                patterns.append(inputs.affine(view[some], whitening))
        return np.concatenate(patterns), np.array(truth)


def _forward(sums: Floats, output: Floats) -> tuple[Floats, Floats]:
    """The hidden units and the logits, from the inputs' weighted sums (..., hidden + labels)."""
    hidden = np.tanh(sums[..., : len(output)])
    return hidden, hidden @ output + sums[..., len(output) :]


def loss_and_gradients(patterns: Floats, truth: Ints, weights: Weights) -> tuple[float, Weights]:
    """The loss on patterns (rows, inputs), and its gradients."""
    hidden, logits = _forward(patterns @ weights["input"], weights["output"])
    loss, by_logits = balanced_loss(logits, truth)
    by_output = hidden.T @ by_logits
    slopes = np.subtract(1, np.square(hidden, out=hidden), out=hidden)
    slopes *= by_logits @ weights["output"].T
    return loss, {"input": np.hstack([patterns.T @ slopes, patterns.T @ by_logits]), "output": by_output}
