"""Decoding a section of one channel's evidence into turns: first the languages, then a close look."""

from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats, Ints, runs
from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.boundaries import turn_bounds
from lingoscope.decision.candidates import Candidates
from lingoscope.decision.channel import Channel
from lingoscope.decision.selection import settled_labels
from lingoscope.evidence import Evidence
from lingoscope.languages import UNDETERMINED

LONGEST_PAUSE_IN_SEGMENT = 2.0
_CELL_SECONDS = 0.25
_PAUSE_DISCOUNT = 0.3
_RECENT_SECONDS = 8.0


@dataclass(frozen=True)
class Turn:
    """`seconds` of speech in one label, with the evidence there: `total` (labels,) over `weight` s.

    `spans` are its starts and ends in the recording's time; long pauses lie between them.
    """

    channel: int
    label: int
    total: Floats
    weight: float
    seconds: float
    spans: tuple[tuple[float, float], ...]


def decode_turns(section: Channel, candidates: Candidates, *, unfinished: bool = False) -> list[Turn]:
    """The best sequence of labels, given what a switch costs. Turns cover all the speech.

    If it is `unfinished`, the last few seconds need not have earned their place yet.
    """
    if not len(section.evidence):
        return []
    speech, calibration = section.speech, candidates.calibration
    cells, inverse_temperature = _cells(section.evidence, speech), calibration.turn_inverse_temperature
    totals = cells.weight[:, None].astype(np.float32) * cells.scores
    frames = np.minimum((cells.start / FRAME_SECONDS).round().astype(int), len(speech.pause) - 1)
    ease = (1 - _PAUSE_DISCOUNT * speech.pause[frames]) / inverse_temperature
    # A prior counts once for a whole turn, so it is spread over the longest turn that adds certainty.
    handicap = candidates.log_priors / calibration.inverse_temperature(np.array(calibration.saturation))
    # `und` fits any blend of two languages, which would hide the switch between them.
    handicap -= (
        calibration.unknown_handicap * (np.array(candidates.labels) == UNDETERMINED) / inverse_temperature
    )
    level = _without_bias(cells.scores + handicap, candidates) * cells.weight[:, None]
    first_cost, second_cost = (
        calibration.switch_cost * np.interp(candidates.breadth, [0, 1], [calibration.pair_cost, among_all])
        for among_all in (1, calibration.return_cost)
    )

    draft = best_path(level, first_cost * ease, -candidates.log_priors / inverse_temperature)
    first, _ = runs(draft)
    pooled = np.add.reduceat(totals, first), np.add.reduceat(cells.weight, first)
    spoken = np.unique(settled_labels(draft[first], *pooled, candidates))
    spoken = np.union1d(spoken, draft[cells.end > speech.seconds - _RECENT_SECONDS]) if unfinished else spoken
    path = np.full(len(cells), spoken[0])
    if len(spoken) > 1:
        path = spoken[best_path(level[:, spoken], second_cost * ease)]

    first, end = runs(path)
    bounds = np.array(turn_bounds(cells, path, speech.pause, calibration))
    spans: list[list[tuple[float, float]]] = [[] for _ in first]
    for number, start, stop in stretches(np.round(bounds[:-1] / FRAME_SECONDS).astype(int), speech):
        spans[number].append((start, stop))
    return [
        Turn(
            section.index,
            int(path[a]),
            totals[a:b].sum(axis=0),
            float(cells.weight[a:b].sum()),
            float(seconds),
            tuple(own),
        )
        for a, b, seconds, own in zip(first, end, np.diff(bounds), spans, strict=True)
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


def _without_bias(scores: Floats, candidates: Candidates) -> Floats:
    """`scores` (cells, labels) with part of the main candidate's usual lead taken off.

    An accent pulls everything towards the speaker's first language, so where that language is
    mostly beyond doubt, a stretch in which it is merely possible is likely to be in another.
    """
    own = scores[:, candidates.columns]
    main = own.sum(axis=0).argmax()
    rivals = np.delete(own, main, axis=1).max(axis=1, initial=own.min())
    lead = np.sort(own[:, main] - rivals)[len(own) * 3 // 4] if own.shape[1] > 1 else 0
    level = scores.copy()
    level[:, candidates.columns[main]] -= candidates.calibration.accent_allowance * max(lead, 0)
    return level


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


def stretches(bounds: Ints, speech: SpeechMap) -> list[tuple[int, float, float]]:
    """Speech cut before the frames `bounds`: each piece's number, and start and end in the recording's time.

    Pieces break at long pauses, and meet in short ones.
    """
    pauses = np.flatnonzero(np.diff(speech.frames) * FRAME_SECONDS > LONGEST_PAUSE_IN_SEGMENT) + 1
    cuts = np.unique(np.r_[bounds, pauses, len(speech.frames)])
    starts, ends = speech.file_starts(cuts[:-1] * FRAME_SECONDS), speech.file_ends(cuts[1:] * FRAME_SECONDS)
    meeting = np.flatnonzero(~np.isin(cuts[1:-1], pauses))
    ends[meeting] = starts[meeting + 1] = (ends[meeting] + starts[meeting + 1]) / 2
    owners = np.searchsorted(bounds, cuts[:-1], side="right") - 1
    return [(int(n), float(start), float(end)) for n, start, end in zip(owners, starts, ends, strict=True)]
