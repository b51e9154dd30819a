"""From the evidence of all channels to one result."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Floats
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.result import Result
from lingoscope.decision.timeline import decode_turns, turn_stretches
from lingoscope.evidence import Evidence
from lingoscope.languages import display_name
from lingoscope.segments import Segment

SHORTEST_SURE_SECONDS = 1.0
LOWEST_SURE_CONFIDENCE = 0.5
_SMALLEST_LEAD = 0.15
_LOWEST_CANDIDATE_MASS = 0.02


@dataclass(frozen=True)
class Channel:
    """One channel's speech, and the evidence on it in the recording's time, for all the model's labels."""

    index: int
    speech: SpeechMap
    evidence: Evidence


def decide(
    path: str,
    duration: float,
    channels: Sequence[Channel],
    calibration: Calibration,
    candidates: tuple[str, ...],
    offset: float = 0.0,
) -> Result:
    """The verdict and timeline among `candidates`, for `duration` seconds from `offset`."""
    speech_seconds = min(sum(channel.speech.seconds for channel in channels), duration * len(channels))
    scored = [channel for channel in channels if len(channel.evidence)]
    if not scored:
        return Result(path, "no_speech", duration=duration, speech_seconds=speech_seconds)

    turns, segments, shares = [], [], np.zeros(len(candidates))
    for channel in scored:
        found = decode_turns(channel.evidence.limited_to(candidates), channel.speech, calibration)
        for turn, start, end in turn_stretches(found, channel.speech):
            confidence = float(calibration.probabilities(turn.total, turn.weight)[turn.label])
            index = channel.index if len(scored) > 1 else None
            segments.append(
                Segment(start, min(end, offset + duration), candidates[turn.label], index, confidence)
            )
        for turn in found:
            shares[turn.label] += turn.end - turn.start
        turns += found

    # Other languages' turns say nothing about whether the main one was recognised rightly.
    main = int(shares.argmax())
    own = [turn for turn in turns if turn.label == main]
    scores = calibration.probabilities(np.sum([t.total for t in own], axis=0), sum(t.weight for t in own))
    reason = _doubt(speech_seconds, scores, candidates) or _outsider(scored, calibration, candidates)
    return Result(
        path,
        "unsure" if reason else "ok",
        candidates[main],
        float(scores[main]),
        _ranked(candidates, scores),
        {label: share for label, share in _ranked(candidates, shares / shares.sum()).items() if share},
        duration,
        speech_seconds,
        tuple(sorted(segments, key=lambda segment: segment.start)),
        reason=reason,
    )


def _ranked(labels: tuple[str, ...], values: Floats) -> dict[str, float]:
    return {labels[index]: float(values[index]) for index in np.argsort(-values, kind="stable")}


def _doubt(seconds: float, scores: Floats, candidates: tuple[str, ...]) -> str | None:
    if seconds < SHORTEST_SURE_SECONDS:
        return "There is less than a second of speech."
    if len(scores) > 1:
        first, second = np.argsort(-scores, kind="stable")[:2]
        if scores[first] - scores[second] < _SMALLEST_LEAD:
            names = [display_name(candidates[index]) for index in (first, second)]
            return f"{names[0]} and {names[1]} are too close to call."
    return "No language stands out." if scores.max() < LOWEST_SURE_CONFIDENCE else None


def _outsider(
    channels: Sequence[Channel], calibration: Calibration, candidates: tuple[str, ...]
) -> str | None:
    labels = channels[0].evidence.labels
    total = np.sum([channel.evidence.total() for channel in channels], axis=0)
    everything = calibration.probabilities(total, sum(channel.evidence.seconds for channel in channels))
    if sum(everything[labels.index(label)] for label in candidates) >= _LOWEST_CANDIDATE_MASS:
        return None
    return f"It sounds more like {display_name(labels[everything.argmax()])}, which is not a candidate."
