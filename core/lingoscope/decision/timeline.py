"""Decoding one channel's evidence into turns, each in one language."""

from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats, Ints, runs
from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.calibration import Calibration
from lingoscope.evidence import Evidence

_CELL_SECONDS = 0.25
_TYPICAL_TURN_SECONDS = 4.0
_PAUSE_DISCOUNT = 0.3
_REFINE_SECONDS = 0.6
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
    starts, ends = speech.speech_times(evidence.start), speech.speech_times(evidence.end)
    first, _ = runs(((starts + ends) / 2 // _CELL_SECONDS).astype(int))
    totals = np.add.reduceat(evidence.weight[:, None].astype(np.float32) * evidence.scores, first)
    weights = np.add.reduceat(evidence.weight, first)
    edges = np.r_[0, (ends[first[1:] - 1] + starts[first[1:]]) / 2, speech.seconds]
    pause = speech.pause[np.minimum((edges[:-1] / FRAME_SECONDS).round().astype(int), len(speech.pause) - 1)]
    sharpness = calibration.scale * _TYPICAL_TURN_SECONDS ** (calibration.growth - 1)
    path = best_path(totals, calibration.switch_cost / sharpness * (1 - _PAUSE_DISCOUNT * pause))
    first, end = runs(path)
    bounds = edges[np.r_[first, len(path)]]
    for index in range(1, len(first)):
        bounds[index] = _nearest_pause(speech, *bounds[index - 1 : index + 2])
    return [
        Turn(float(start), float(stop), int(path[a]), totals[a:b].sum(0, float), float(weights[a:b].sum()))
        for start, stop, a, b in zip(bounds[:-1], bounds[1:], first, end, strict=True)
    ]


def best_path(scores: Floats, costs: Floats) -> Ints:
    """Viterbi over (steps, labels), where changing label on entering a step costs `costs` (steps,)."""
    best = scores[0].astype(float)
    leaders = np.zeros(len(scores), int)
    stayed = np.ones(scores.shape, bool)
    for step in range(1, len(scores)):
        leaders[step] = best.argmax()
        switched = best[leaders[step]] - costs[step]
        np.greater_equal(best, switched, out=stayed[step])
        np.maximum(best, switched, out=best)
        best += scores[step]
    path, label = np.zeros(len(scores), int), int(best.argmax())
    for step in reversed(range(len(scores))):
        path[step] = label
        label = label if stayed[step, label] else leaders[step]
    return path


def _nearest_pause(speech: SpeechMap, before: float, boundary: float, after: float) -> float:
    earliest = max(boundary - _REFINE_SECONDS, (before + boundary) / 2)
    latest = min(boundary + _REFINE_SECONDS, (boundary + after) / 2)
    frames = np.arange(int(earliest / FRAME_SECONDS) + 1, int(latest / FRAME_SECONDS))
    if not len(frames):
        return boundary
    distance = np.abs(frames * FRAME_SECONDS - boundary) / _REFINE_SECONDS
    return float(frames[(speech.pause[frames] - 0.25 * distance).argmax()] * FRAME_SECONDS)


def turn_stretches(turns: list[Turn], speech: SpeechMap) -> list[tuple[Turn, float, float]]:
    """Turns with start and end in the recording's time. They break at long pauses, and meet in short ones."""
    bounds = np.round(np.array([turn.start for turn in turns]) / FRAME_SECONDS).astype(int)
    pauses = np.flatnonzero(np.diff(speech.frames) * FRAME_SECONDS > _LONGEST_PAUSE_IN_SEGMENT) + 1
    cuts = np.unique(np.r_[bounds, pauses, len(speech.frames)])
    starts, ends = speech.file_starts(cuts[:-1] * FRAME_SECONDS), speech.file_ends(cuts[1:] * FRAME_SECONDS)
    meeting = np.flatnonzero(~np.isin(cuts[1:-1], pauses))
    ends[meeting] = starts[meeting + 1] = (ends[meeting] + starts[meeting + 1]) / 2
    owners = np.searchsorted(bounds, cuts[:-1], side="right") - 1
    return [(turns[n], float(start), float(end)) for n, start, end in zip(owners, starts, ends, strict=True)]
