"""Evidence from a neural model: phrase by phrase, then turn by turn where that leaves doubt.

The encoder spreads the main language over everything that it hears at once, so only short phrases show
a switch. But it tells close languages apart better from a whole turn.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from lingoscope.arrays import Floats, runs
from lingoscope.audio.detector import FRAME, FRAME_SECONDS
from lingoscope.audio.utterance import Utterance
from lingoscope.decision.timeline import best_path
from lingoscope.evidence import Evidence

if TYPE_CHECKING:
    from lingoscope.methods.neural.model import NeuralModel

_ROW_SECONDS = 0.5
_WINDOW_SECONDS = 1.0
_UNDIVIDED_SECONDS = 5.0
_SHORTEST_PHRASE_SECONDS = 1.5
_LONGEST_PHRASE_SECONDS = 4.0
_SETTLED_CONFIDENCE = 0.8


def evidence(model: "NeuralModel", utterance: Utterance) -> Evidence:
    pause, calibration = utterance.speech.pause, model.info.calibration
    undivided = utterance.seconds <= _UNDIVIDED_SECONDS
    spans = [(0, len(pause))] if undivided else _phrases(pause, 0, len(pause))
    phrases = [_heard(model, utterance, first, end) for first, end in spans]
    totals = np.array([phrase.total() for phrase in phrases])
    cost = calibration.switch_cost / calibration.turn_sharpness
    turns = []
    for first, end in zip(*runs(best_path(totals, np.full(len(spans), cost))), strict=True):
        turn = Evidence.join(phrases[first:end])
        confidence = calibration.probabilities(turn.total(), turn.seconds).max()
        if end - first > 1 and confidence < _SETTLED_CONFIDENCE:
            samples = utterance.samples[spans[first][0] * FRAME : spans[end - 1][1] * FRAME]
            turn = _with_mean(turn, model.listen(samples).scores())
        turns.append(turn)
    return Evidence.join(turns)


def _phrases(pause: Floats, first: int, end: int) -> list[tuple[int, int]]:
    """Frames from `first` to `end`, cut at their deepest pauses until every piece is short."""
    if (end - first) * FRAME_SECONDS <= _LONGEST_PHRASE_SECONDS:
        return [(first, end)]
    margin = round(_SHORTEST_PHRASE_SECONDS / FRAME_SECONDS)
    cut = first + margin + int(pause[first + margin : end - margin].argmax())
    return _phrases(pause, first, cut) + _phrases(pause, cut, end)


def _heard(model: "NeuralModel", utterance: Utterance, first: int, end: int) -> Evidence:
    """Rows pooled from one pass of the encoder over some frames."""
    hearing = model.listen(utterance.samples[first * FRAME : end * FRAME])
    start, seconds = first * FRAME_SECONDS, (end - first) * FRAME_SECONDS
    edges = np.linspace(0, seconds, max(round(seconds / _ROW_SECONDS), 1) + 1)
    centres = (edges[:-1] + edges[1:]) / 2
    scores = hearing.window_scores(centres[:, None] + np.array([-0.5, 0.5]) * _WINDOW_SECONDS)
    rows = Evidence(model.labels, start + edges[:-1], start + edges[1:], np.diff(edges), scores)
    return _with_mean(rows, hearing.scores())


def _with_mean(rows: Evidence, scores: Floats) -> Evidence:
    """The rows, keeping their differences but adding up to what the whole stretch scored."""
    return replace(rows, scores=(rows.scores + (scores - rows.total() / rows.seconds)).astype(np.float32))
