"""Gathering the evidence of a recording's utterances, in memory that does not grow with its length."""

import numpy as np

from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.timeline import decode_turns
from lingoscope.decision.verdict import Channel
from lingoscope.evidence import Evidence

SECTION_UTTERANCES = 120


def join_pieces(pieces: list[Channel]) -> Channel:
    """Consecutive pieces of one channel as one."""
    speech = SpeechMap.join([piece.speech for piece in pieces])
    return Channel(pieces[0].index, speech, Evidence.join([piece.evidence for piece in pieces]))


class Digest:
    """One channel's evidence for the verdict. Each full section of it shrinks to a row per turn."""

    def __init__(self, calibration: Calibration, candidates: tuple[str, ...]) -> None:
        self._calibration, self._candidates = calibration, candidates
        self._sections: list[Channel] = []
        self._recent: list[Channel] = []

    def add(self, piece: Channel) -> None:
        self._recent.append(Channel(piece.index, piece.speech, piece.evidence.rows(slice(None))))
        if len(self._recent) == SECTION_UTTERANCES:
            self._sections.append(self._by_turn(join_pieces(self._recent)))
            self._recent = []

    def channel(self) -> Channel:
        return join_pieces(self._sections + self._recent)

    def _by_turn(self, section: Channel) -> Channel:
        evidence, speech = section.evidence, section.speech
        turns = decode_turns(evidence.limited_to(self._candidates), speech, self._calibration)
        if not turns:
            return section
        starts, ends = np.array([(turn.start, turn.end) for turn in turns]).T
        owners = np.searchsorted(starts, speech.speech_times(evidence.centre), side="right") - 1
        first = np.flatnonzero(np.diff(owners, prepend=-1))
        weights, kept = np.add.reduceat(evidence.weight, first), owners[first]
        scores = np.add.reduceat(evidence.weight[:, None] * evidence.scores, first) / weights[:, None]
        start, end = speech.file_starts(starts[kept]), speech.file_ends(ends[kept])
        return Channel(section.index, speech, Evidence(evidence.labels, start, end, weights, scores))
