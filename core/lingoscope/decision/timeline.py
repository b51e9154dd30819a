"""Decoding one channel's evidence into turns, each in one language."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lingoscope.arrays import Floats, Ints, runs, softmax
from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.boundaries import turn_bounds
from lingoscope.decision.calibration import Calibration
from lingoscope.evidence import Evidence

_CELL_SECONDS = 0.25
_RETURN_COST = 0.4
_NOVELTY = 0.1
_LEAN = 0.25
_PAUSE_DISCOUNT = 0.3
_LONGEST_PAUSE_IN_SEGMENT = 2.0


@dataclass(frozen=True)
class Turn:
    """From `start` to `end` in speech time, with the evidence there: `total` (labels,) over `weight` s."""

    start: float
    end: float
    label: int
    total: Floats
    weight: float


def decode_turns(evidence: Evidence, speech: SpeechMap, calibration: Calibration) -> list[Turn]:
    """The best sequence of languages, given what a switch costs. Turns cover all the speech."""
    if not len(evidence):
        return []
    cells, sharpness = _cells(evidence, speech), calibration.turn_sharpness
    totals = cells.weight[:, None].astype(np.float32) * cells.scores
    frames = np.minimum((cells.start / FRAME_SECONDS).round().astype(int), len(speech.pause) - 1)
    costs = calibration.switch_cost / sharpness * (1 - _PAUSE_DISCOUNT * speech.pause[frames])
    level = _without_lean(cells, totals)
    first, _ = runs(best_path(level, costs))
    spoken, counts = _spoken(sharpness * np.add.reduceat(level, first))
    rarity = np.log(counts.max() / counts) / sharpness
    draft = best_path(level[:, spoken], _RETURN_COST * costs, rarity)
    # Taken together, the turns of one language may fit a label that won none of them alone.
    pooled = np.array([(draft == index).astype(np.float32) @ totals for index in range(len(spoken))])
    path = pooled.argmax(axis=1)[draft]
    first, end = runs(path)
    labels, bounds = path[first], turn_bounds(cells, path, speech.pause, sharpness)
    return [
        Turn(start, stop, int(label), totals[a:b].sum(0, float), float(cells.weight[a:b].sum()))
        for (start, stop), label, a, b in zip(pairwise(bounds), labels, first, end, strict=True)
    ]


def _cells(evidence: Evidence, speech: SpeechMap) -> Evidence:
    """Evidence in speech time, in rows that touch and are not much shorter than `_CELL_SECONDS`."""
    starts, ends = speech.speech_times(evidence.start), speech.speech_times(evidence.end)
    first, _ = runs(((starts + ends) / 2 // _CELL_SECONDS).astype(int))
    edges = np.r_[0, (ends[first[1:] - 1] + starts[first[1:]]) / 2, speech.seconds]
    weights, scores = np.add.reduceat(evidence.weight, first), evidence.scores
    if len(first) < len(evidence):
        totals = np.add.reduceat(evidence.weight[:, None].astype(np.float32) * scores, first)
        scores = totals / np.maximum(weights, 1e-9)[:, None].astype(np.float32)
    return Evidence(evidence.labels, edges[:-1], edges[1:], weights, scores)


def _without_lean(cells: Evidence, totals: Floats) -> Floats:
    """`totals` with part of the main language's usual lead taken off.

    An accent pulls everything towards the speaker's first language, so where that language is
    mostly beyond doubt, a stretch in which it is merely possible is likely to be in another.
    """
    main = totals.sum(axis=0).argmax()
    rivals = np.delete(cells.scores, main, axis=1).max(axis=1, initial=cells.scores.min())
    lead = np.sort(cells.scores[:, main] - rivals)[len(cells) * 3 // 4]
    level = totals.copy()
    level[:, main] -= _LEAN * max(lead, 0) * cells.weight
    return level


def _spoken(scores: Floats) -> tuple[Ints, Ints]:
    """From `scores` (turns, labels), the labels that the turns settle on and how many take each.

    Few languages share a recording, so each turn takes what the others seem to be as its prior.
    """
    beliefs = softmax(scores)
    for _ in range(20 if len(beliefs) > 1 else 0):
        others = np.maximum(beliefs.sum(axis=0) - beliefs, 0) + _NOVELTY / beliefs.shape[1]
        beliefs = (beliefs + softmax(scores + np.log(others))) / 2
    return np.unique(beliefs.argmax(axis=1), return_counts=True)


def best_path(scores: Floats, costs: Floats, entry_costs: Floats | float = 0.0) -> Ints:
    """Viterbi over (steps, labels). A change of label costs `costs` (steps,) plus `entry_costs` (labels,)."""
    best = scores[0].astype(float) - entry_costs
    leaders = np.zeros(len(scores), int)
    stayed = np.ones(scores.shape, bool)
    for step in range(1, len(scores)):
        leaders[step] = best.argmax()
        switched = best[leaders[step]] - costs[step] - entry_costs
        np.greater_equal(best, switched, out=stayed[step])
        np.maximum(best, switched, out=best)
        best += scores[step]
    path, label = np.zeros(len(scores), int), int(best.argmax())
    for step in reversed(range(len(scores))):
        path[step] = label
        label = label if stayed[step, label] else leaders[step]
    return path


def turn_stretches(turns: list[Turn], speech: SpeechMap) -> list[tuple[Turn, float, float]]:
    """Turns with start and end in the recording's time."""
    bounds = np.round(np.array([turn.start for turn in turns]) / FRAME_SECONDS).astype(int)
    return [(turns[n], start, end) for n, start, end in stretches(bounds, speech)]


def stretches(bounds: Ints, speech: SpeechMap) -> list[tuple[int, float, float]]:
    """Speech cut before the frames `bounds`: each piece's number, and start and end in the recording's time.

    Pieces break at long pauses, and meet in short ones.
    """
    pauses = np.flatnonzero(np.diff(speech.frames) * FRAME_SECONDS > _LONGEST_PAUSE_IN_SEGMENT) + 1
    cuts = np.unique(np.r_[bounds, pauses, len(speech.frames)])
    starts, ends = speech.file_starts(cuts[:-1] * FRAME_SECONDS), speech.file_ends(cuts[1:] * FRAME_SECONDS)
    meeting = np.flatnonzero(~np.isin(cuts[1:-1], pauses))
    ends[meeting] = starts[meeting + 1] = (ends[meeting] + starts[meeting + 1]) / 2
    owners = np.searchsorted(bounds, cuts[:-1], side="right") - 1
    return [(int(n), float(start), float(end)) for n, start, end in zip(owners, starts, ends, strict=True)]
