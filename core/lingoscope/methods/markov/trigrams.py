"""Phonotactics without phones: trigrams over the states of one HMM for all labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, runs
from lingoscope.methods.markov.acoustic_model import AcousticModel, checked_tensor
from lingoscope.methods.markov.folds import TrainingUtterance, balanced_sample
from lingoscope.methods.markov.frames import STREAMS, FeatureStream, UtteranceFeatures
from lingoscope.methods.markov.parts import ROW_FRAMES, Fit, Part, PartScores, PartSpec, row_count
from lingoscope.methods.markov.states import State
from lingoscope.progress import Monitor

_LONGEST_BLIP = 2
_SYMBOL_FRAMES = 10
_UNIVERSAL_SECONDS = 900
# For single symbols, pairs and triples: how many of its own a label needs to outweigh all labels' habits.
_PRIOR_SYMBOLS = (500, 500, 200)


class Symbols(NamedTuple):
    """A compressed path: each symbol's first frame, end frame and state."""

    first: Ints
    end: Ints
    states: Ints


def compressed(path: Ints) -> Symbols:
    """Drop runs of two frames or fewer, and make the rest one symbol for each 100 ms begun."""
    first, end = runs(path)
    kept = np.flatnonzero(np.repeat(end - first > _LONGEST_BLIP, end - first))
    first, end = runs(path[kept])
    into_run = np.arange(len(kept)) - np.repeat(first, end - first)
    starts = np.flatnonzero(into_run % _SYMBOL_FRAMES == 0)
    lasts = np.append(starts, len(kept))[1:] - 1
    return Symbols(kept[starts], kept[lasts] + 1, path[kept[starts]])


def triples(symbols: Ints, states: int) -> Ints:
    """Each symbol with the two before it, as an index into (states + 1, states + 1, states).

    The extra state stands before the first symbol.
    """
    padded = np.concatenate(([states, states], symbols))
    indices: Ints = (padded[:-2] * (states + 1) + padded[1:-1]) * states + padded[2:]
    return indices


def smoothed(counts: Floats) -> Floats:
    """Probabilities of the last symbol from counts (labels, states + 1, states + 1, states).

    Where a label has few counts of an order, it gets all labels' trigram or bigram, tilted as its own
    lower order is. Unseen triples therefore favour no label by chance.
    """
    states = counts.shape[-1]
    common: Floats = np.full(states, 1 / states, np.float32)
    own = common
    orders = counts.sum(axis=(1, 2), keepdims=True), counts.sum(axis=1, keepdims=True), counts
    for seen, prior in zip(orders, _PRIOR_SYMBOLS, strict=True):
        tilt = own / common
        common = _normalised(seen.sum(axis=0) + states * common)
        own = _normalised(seen + prior * _normalised(common * tilt))
    return own


def _normalised(values: Floats) -> Floats:
    shares: Floats = values / values.sum(axis=-1, keepdims=True)
    return shares


@dataclass(frozen=True)
class StateTrigrams(Part):
    """`logs` (triples, labels) holds the log probability of each triple's last symbol."""

    stream: FeatureStream
    acoustic: AcousticModel
    logs: Floats
    preparing_share = 0.75

    @classmethod
    def parameters(cls, spec: PartSpec) -> int:
        return spec.labels * _triple_count(spec.shape.states)

    @classmethod
    def prepare(cls, spec: PartSpec, utterances: Sequence[TrainingUtterance], monitor: Monitor) -> Fit:
        speech, states = balanced_sample(utterances, _UNIVERSAL_SECONDS), spec.shape.states
        stream = STREAMS[spec.settings.frames][0].scaled_to(speech)
        acoustic = spec.fit_acoustic_model(stream, speech, spec.name, monitor.part(0, 0.75))
        found: list[Ints] = []
        for utterance in utterances:
            monitor.part(0.75, 1).report(len(found) / len(utterances), "Decoding states")
            found.append(
                triples(compressed(acoustic.best_states(stream.frames(utterance.training))).states, states)
            )

        def fit(fold: int | None, monitor: Monitor) -> Part:
            counts = np.zeros((spec.labels, _triple_count(states)), np.float32)
            for utterance, own in zip(utterances, found, strict=True):
                if utterance.fold != fold:
                    np.add.at(counts[utterance.label], own, 1)
            logs = np.log(smoothed(counts.reshape(spec.labels, states + 1, states + 1, states)))
            return cls(stream, acoustic, np.ascontiguousarray(logs.reshape(spec.labels, -1).T))

        return fit

    @classmethod
    def from_tensors(cls, spec: PartSpec, tensors: Mapping[str, Array], prefix: str) -> Self:
        stream = STREAMS[spec.settings.frames][0].restored(tensors, prefix)
        logs = checked_tensor(tensors, prefix + "logs", _triple_count(spec.shape.states), spec.labels)
        return cls(stream, spec.stored_acoustic_model(tensors, prefix, stream), logs)

    def tensors(self, prefix: str) -> dict[str, Array]:
        return self.stream.tensors(prefix) | self.acoustic.tensors(prefix) | {prefix + "logs": self.logs}

    def score_frames(self, speech: UtteranceFeatures) -> PartScores:
        path = self.acoustic.best_states(self.stream.frames(speech))
        symbols = compressed(path)
        scores = np.zeros((row_count(speech), self.logs.shape[1]))
        rows = (symbols.first + symbols.end) // (2 * ROW_FRAMES)
        np.add.at(scores, rows, self.logs[triples(symbols.states, len(self.acoustic))])
        return PartScores(scores, lambda: path)

    def state(self, value: int) -> State:
        return State(self.acoustic, value, None, self.stream.hop)


def _triple_count(states: int) -> int:
    return (states + 1) ** 2 * states
