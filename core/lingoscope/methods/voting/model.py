"""What `vote` and `recurrent` have in common: all but the network itself."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, softmax
from lingoscope.audio.utterance import Utterance
from lingoscope.errors import ModelError
from lingoscope.evidence import DiagnosticTrack, Evidence
from lingoscope.features.band_energies import BAND_EDGES, FRAME_RATE
from lingoscope.methods.model import Model, setting
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.open_set import TENSOR_PREFIX, OpenSet
from lingoscope.methods.training_set import TrainingSet
from lingoscope.methods.voting import inputs
from lingoscope.methods.voting.boundary_pairs import NEAR_DB, find_boundary_pairs
from lingoscope.methods.voting.confidence import calibrate
from lingoscope.methods.voting.projection import WindowCurve
from lingoscope.methods.voting.speech import (
    MOST_LABELS,
    FramesByLabel,
    LabelledFrames,
    by_label,
    clips_right,
    end_to_end,
    hold_out,
    joined,
    require_enough,
    utterance_at,
)
from lingoscope.methods.voting.stopping import ChiSquaredStop, CountedStop, OnIteration, Weights
from lingoscope.parallel import single_threaded_blas
from lingoscope.progress import Monitor

_TIE_BREAK = 1e-4
_CHECKED_SECONDS = 240
_CHECKED_PIECE_SECONDS = 3
_MOST_HELD_OUT_UTTERANCES = 1000
_PROBED_MILLISECONDS = (100, 250, 500)
_TOLERATED_PAIRS = 0.02
_MOST_VALUES = 50_000_000
_MOST_PRODUCTS_IN_A_PASS = 5 * 10**9


@dataclass(frozen=True)
class VotingSettings:
    hidden: int = setting(128, "Units in the hidden layer", minimum=1, maximum=512)
    middle_band: bool = setting(False, "Use the third of the five bands too")
    equalise: bool = setting(True, "For languages, level each band alone, to remove the microphone's colour")
    depth_db: int = setting(45, "How far below the mean level sound still counts", minimum=5, maximum=100)
    noise: bool = setting(True, "Also train on the speech with noise added")
    graded: bool = setting(False, "Share each vote among the labels by the network's certainty")
    iterations: int = setting(100, "The most training iterations", minimum=1, maximum=5000)
    patience: int = setting(30, "Stop after so many iterations with no rise in χ²", minimum=1, maximum=5000)
    segments: int = setting(
        40_000, "The most segments for conjugate gradient to train on", minimum=1000, maximum=200_000
    )
    decay: float = setting(1e-3, "Weight decay in conjugate gradient", minimum=0.0, maximum=1.0)
    refit: bool = setting(True, "Train again on all the speech once χ² has said for how long")


class VotingModel(Model):
    """A network that casts a vote every 25 ms. A subclass gives its shape, its output and its training."""

    def __init__(self, info: ModelInfo, weights: Weights, open_set: OpenSet | None = None) -> None:
        super().__init__(info)
        self.settings = self.Settings(**info.settings)
        self.weights, self.open_set = weights, open_set or OpenSet()

    @property
    @abstractmethod
    def segment_frames(self) -> int:
        """The frames that the network hears before its first vote."""

    @abstractmethod
    def shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape of each array of weights."""

    @abstractmethod
    def logits(self, weights: Weights, frames: Floats) -> Floats:
        """(votes, runs, labels) from normalised frames (runs, frames, bands): a vote for each whole step."""

    @abstractmethod
    def fit(self, streams: list[Floats], on_iteration: OnIteration, monitor: Monitor) -> None:
        """Train on each label's normalised frames for as long as `on_iteration` says."""

    @property
    def bands(self) -> int:
        return len(BAND_EDGES) - 1 - (not self.settings.middle_band)

    @property
    def training_votes(self) -> int:
        """The segments in a pass of conjugate gradient. Wide networks take fewer, for time and memory."""
        weights = sum(math.prod(shape) for shape in self.shapes().values())
        widest = max(max(shape) for shape in self.shapes().values())
        return min(int(self.settings.segments), _MOST_PRODUCTS_IN_A_PASS // weights, _MOST_VALUES // widest)

    @property
    def segment_seconds(self) -> float:
        return self.segment_frames / FRAME_RATE

    @property
    def window_curve(self) -> WindowCurve:
        """How accuracy grew with the window, on the speech that training held out."""
        return WindowCurve.from_json(self.info.details["window_curve"])

    def normalised(self, energies: Floats) -> Floats:
        chosen = self.settings
        # The balance of the bands is much of what tells one voice from another.
        equalise = chosen.equalise and self.info.target == "language"
        return inputs.normalised(
            energies, middle_band=chosen.middle_band, equalise=equalise, depth_db=chosen.depth_db
        )

    def ballots(self, frames: Floats) -> Floats:
        """(votes, labels): one vote for every 25 ms of normalised frames, however few they are."""
        logits = self.logits(self.weights, inputs.extended(frames, self.segment_frames)[None])[:, 0]
        shares = softmax(logits)
        if not self.settings.graded:
            # The trace of certainty breaks ties, and ranks the labels that got no vote.
            shares *= _TIE_BREAK
            shares[np.arange(len(logits)), logits.argmax(axis=1)] += 1
        return shares

    def score(self, utterance: Utterance) -> Evidence:
        scores = self.ballots(self.normalised(inputs.FRONT_END.compute(utterance)))
        edges = np.append(np.arange(len(scores)) * inputs.STEP_SECONDS, utterance.seconds)
        votes = DiagnosticTrack(edges[:-1], edges[1:], scores.argmax(axis=1).astype(np.int16))
        closed = Evidence(
            self.labels, votes.start, votes.end, np.diff(edges), scores, tracks={"votes": votes}
        )
        return self.open_set.applied(closed, utterance)

    def score_utterances(self, speech: FramesByLabel, monitor: Monitor) -> list[list[Floats]]:
        """For each label, the ballots of each utterance."""

        def checked(utterance: LabelledFrames) -> Floats:
            monitor.check()
            return self.ballots(utterance.frames)

        return [[checked(utterance) for utterance in utterances] for utterances in speech]

    def tensors(self) -> dict[str, Array]:
        return self.weights | self.open_set.tensors()

    @classmethod
    def from_tensors(cls, info: ModelInfo, tensors: Mapping[str, Array], monitor: Monitor) -> Self:
        weights = {k: v.astype(np.float32) for k, v in tensors.items() if not k.startswith(TENSOR_PREFIX)}
        model = cls(info, weights, OpenSet.from_tensors(tensors))
        for field in fields(model.settings):
            value, limits = getattr(model.settings, field.name), field.metadata
            if "minimum" in limits and not limits["minimum"] <= value <= limits["maximum"]:
                raise ValueError(f"the setting {field.name} is out of range")
        if {name: tensor.shape for name, tensor in weights.items()} != model.shapes():
            raise ValueError("the weights do not have the shapes that the settings give")
        WindowCurve.from_json(info.details["window_curve"])  # refused now, rather than when it is drawn
        return model

    @classmethod
    def train(cls, data: TrainingSet, info: ModelInfo, monitor: Monitor) -> Self:
        if not 2 <= len(info.labels) <= MOST_LABELS:
            raise ModelError(
                f"A voting network chooses among 2 to {MOST_LABELS} labels, and there are {len(info.labels)}."
            )
        blank = cls(info, {})
        features = data.features(inputs.FRONT_END, monitor.part(0, 0.3))
        speech = by_label(features, len(info.labels), blank.normalised)
        require_enough(speech, info.labels)
        fit, held = hold_out(speech, features, info.seed)
        each = _MOST_HELD_OUT_UTTERANCES // len(held) + 1
        held = [[utterances[index] for index in inputs.spread(len(utterances), each)] for utterances in held]
        with single_threaded_blas():
            pairs = blank._check_boundary_pairs(speech, monitor.part(0.3, 0.35))
            stop = blank._fit_until_stopped(
                fit, held, monitor.part(0.35, 0.7 if blank.settings.refit else 0.95)
            )
            weights = stop.best.weights
            scores = cls(info, weights).score_utterances(held, monitor)
            if blank.settings.refit:
                again = CountedStop(stop.best.iteration, monitor.part(0.7, 0.95))
                blank.fit(blank._streams(speech), again, monitor)
                weights = again.weights
        curve = WindowCurve.measure(end_to_end(held, scores), blank.segment_seconds, monitor)
        details: dict[str, Any] = {
            "iterations": stop.best.iteration,
            "held_out_chi_squared": stop.best.chi_squared,
            "held_out_single_votes": curve.points[0].right,
            "window_curve": curve.to_json(),
            "projected_window_seconds": curve.projected_seconds(),
            "measured_window_seconds": curve.measured_seconds(),
            "boundary_pairs": pairs,
        }
        if right := clips_right(fit, held, scores):
            details |= {"held_out_accuracy": sum(right) / len(right), "held_out_clips": len(right)}
        true_scores = [
            float(rows[:, label].mean() - rows.mean()) for label, own in enumerate(scores) for rows in own
        ]
        fitted = replace(info, calibration=calibrate(scores), details={**info.details, **details})
        return cls(fitted, weights, OpenSet.fit(data, info, true_scores, monitor.part(0.95, 1)))

    def _streams(self, speech: FramesByLabel) -> list[Floats]:
        """Each label's frames to train on. Without noisy copies, a quiet background would become a cue."""
        if self.settings.noise:
            random = np.random.default_rng(self.info.seed)
            speech = [
                utterances
                + [
                    replace(utterance, frames=inputs.with_noise(utterance.frames, random))
                    for utterance in utterances
                ]
                for utterances in speech
            ]
        return joined(speech, self.segment_frames)

    def _fit_until_stopped(self, fit: FramesByLabel, held: FramesByLabel, monitor: Monitor) -> ChiSquaredStop:
        seconds = min(_CHECKED_PIECE_SECONDS, _CHECKED_SECONDS / 2 / len(held))
        length = self.segment_frames + round(seconds * FRAME_RATE)
        most = _CHECKED_SECONDS // _CHECKED_PIECE_SECONDS // len(held) + 2
        pieces = []
        for stream in joined(held, length):
            starts = inputs.spread(len(stream) - length + 1, min(most, 2 * len(stream) // length))
            pieces.append(stream[starts[:, None] + np.arange(length)])
        frames = np.concatenate(pieces)
        truth = np.repeat(np.arange(len(held)), [len(own) for own in pieces])

        def held_out(weights: Weights) -> tuple[Floats, Ints]:
            logits = self.logits(weights, frames)
            return logits.reshape(-1, len(held)), np.tile(truth, len(logits))

        stop = ChiSquaredStop(held_out, self.settings.iterations, self.settings.patience, monitor)
        self.fit(self._streams(fit), stop, monitor)
        return stop

    def _check_boundary_pairs(self, speech: FramesByLabel, monitor: Monitor) -> list[dict[str, Any]]:
        """The share of segments with a twin under another label, by length. Warns if ours has many."""
        own = self.segment_frames
        streams = joined(speech, own)
        lengths = [n for n in map(inputs.frame_count, _PROBED_MILLISECONDS) if n < own] + [own]
        monitor.report(0, "Checking for boundary pairs")
        found = {length: find_boundary_pairs(streams, length, monitor) for length in lengths}
        if found[own].share > _TOLERATED_PAIRS:
            first, second = (
                utterance_at(speech[label], frame + own // 2).example.clip.path
                for label, frame in found[own].closest
            )
            monitor.warn(
                f"{found[own].share:.0%} of the segments are within {NEAR_DB:g} dB of one with another "
                f"label, as in {first} and {second}. Check those labels, or use longer segments."
            )
        return [{"seconds": length / FRAME_RATE, "share": pairs.share} for length, pairs in found.items()]
