"""Phonotactics without phones: trigrams over the states of one HMM for all labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, runs
from lingoscope.methods.markov.frames import VIEWS, Speech, View
from lingoscope.methods.markov.parts import ROW_FRAMES, Fit, Heard, Part, Plan, row_count
from lingoscope.methods.markov.sources import Source, stored
from lingoscope.methods.markov.states import State
from lingoscope.methods.markov.takes import Take, sample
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

    view: View
    source: Source
    logs: Floats
    preparing_share = 0.75

    @classmethod
    def parameters(cls, plan: Plan) -> int:
        return plan.labels * _triple_count(plan.shape.states)

    @classmethod
    def prepare(cls, plan: Plan, takes: Sequence[Take], monitor: Monitor) -> Fit:
        speech, states = sample(takes, _UNIVERSAL_SECONDS), plan.shape.states
        view = VIEWS[plan.settings.frames][0].scaled_to(speech)
        source = plan.fit_source(view, speech, plan.name, monitor.part(0, 0.75))
        found: list[Ints] = []
        for take in takes:
            monitor.part(0.75, 1).report(len(found) / len(takes), "Decoding states")
            found.append(triples(compressed(source.best_states(view.frames(take.training))).states, states))

        def fit(fold: int | None, monitor: Monitor) -> Part:
            counts = np.zeros((plan.labels, _triple_count(states)), np.float32)
            for take, own in zip(takes, found, strict=True):
                if take.fold != fold:
                    np.add.at(counts[take.label], own, 1)
            logs = np.log(smoothed(counts.reshape(plan.labels, states + 1, states + 1, states)))
            return cls(view, source, np.ascontiguousarray(logs.reshape(plan.labels, -1).T))

        return fit

    @classmethod
    def from_tensors(cls, plan: Plan, tensors: Mapping[str, Array], prefix: str) -> Self:
        view = VIEWS[plan.settings.frames][0].restored(tensors, prefix)
        logs = stored(tensors, prefix + "logs", _triple_count(plan.shape.states), plan.labels)
        return cls(view, plan.stored_source(tensors, prefix, view), logs)

    def tensors(self, prefix: str) -> dict[str, Array]:
        return self.view.tensors(prefix) | self.source.tensors(prefix) | {prefix + "logs": self.logs}

    def hear(self, speech: Speech) -> Heard:
        path = self.source.best_states(self.view.frames(speech))
        symbols = compressed(path)
        scores = np.zeros((row_count(speech), self.logs.shape[1]))
        rows = (symbols.first + symbols.end) // (2 * ROW_FRAMES)
        np.add.at(scores, rows, self.logs[triples(symbols.states, len(self.source))])
        return Heard(scores, lambda: path)

    def state(self, value: int) -> State:
        return State(self.source, value, None, self.view.hop)


def _triple_count(states: int) -> int:
    return (states + 1) ** 2 * states
