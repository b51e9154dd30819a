"""The one decoder, for files, selections, changes of candidates and live speech alike."""

from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from math import inf
from typing import Self

import numpy as np

from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.decision.calibration import Calibration
from lingoscope.decision.candidates import Candidates
from lingoscope.decision.channel import Channel
from lingoscope.decision.result import Result
from lingoscope.decision.selection import settled_labels
from lingoscope.decision.timeline import LONGEST_PAUSE_IN_SEGMENT, Turn, decode_turns
from lingoscope.decision.verdict import verdict

SECTION_SECONDS = 600.0
_SCRAP_SECONDS = 4.0


class Decoder:
    """`add` evidence as it comes, and ask for the `result` so far.

    Each full section of a channel shrinks to its turns, which keeps memory flat. Sections end at set
    amounts of speech, so the result does not depend on the pieces in which the evidence came.
    """

    def __init__(
        self, calibration: Calibration, candidates: tuple[str, ...], pieces: Iterable[Channel] = ()
    ) -> None:
        self._calibration, self._names = calibration, candidates
        self._candidates: Candidates | None = None
        self._turns: tuple[Turn, ...] = ()
        self._open: dict[int, tuple[Channel, ...]] = {}
        self._frames: dict[int, int] = {}
        for piece in pieces:
            self.add(piece)

    def add(self, piece: Channel) -> None:
        """Pieces of a channel come in order of time. Another `speech.offset` starts a new section."""
        if self._candidates is None:
            self._candidates = Candidates(self._names, piece.evidence.labels, self._calibration)
        self._frames[piece.index] = self._frames.get(piece.index, 0) + len(piece.speech.frames)
        waiting = self._open.get(piece.index, ())
        if waiting and waiting[0].speech.offset != piece.speech.offset:
            self._turns += tuple(decode_turns(Channel.join(waiting), self._candidates))
            waiting = ()
        waiting += (replace(piece, evidence=piece.evidence.rows(slice(None))),)
        while sum(each.evidence.seconds for each in waiting) > SECTION_SECONDS + 1:
            section, rest = _first_section(Channel.join(waiting))
            self._turns += tuple(decode_turns(section, self._candidates))
            waiting = (rest,)
        self._open[piece.index] = waiting

    def with_draft(self, pieces: Iterable[Channel]) -> Self:
        """A decoder that also has `pieces`, which may yet be replaced. This one stays as it is."""
        fork = copy(self)
        fork._open, fork._frames = dict(self._open), dict(self._frames)
        for piece in pieces:
            fork.add(piece)
        return fork

    def result(self, path: str = "", duration: float | None = None, offset: float = 0.0) -> Result:
        """The verdict and timeline for a recording that lasts `duration` seconds from `offset`."""
        limit = inf if duration is None else duration
        speech_seconds = sum(min(count * FRAME_SECONDS, limit) for count in self._frames.values())
        found = self._verdict(self._settled(), speech_seconds)
        segments = tuple(replace(segment, end=min(segment.end, offset + limit)) for segment in found.segments)
        return replace(found, path=path, duration=duration, segments=segments)

    def latest(self) -> Result:
        """The verdict on the last turn alone: what is being spoken now."""
        if (candidates := self._candidates) is None:
            return self._verdict([], 0.0)

        def judged(turn: Turn) -> Result:
            label = candidates.best(candidates.log_posteriors(turn.total, turn.weight), np.array(turn.weight))
            return self._verdict([replace(turn, label=int(label))], turn.seconds)

        sections = [
            decode_turns(Channel.join(own), candidates, unfinished=True) for own in self._open.values()
        ]
        turns = max(
            ([t for t in own if t.spans] for own in sections), key=lambda own: [t.spans[-1] for t in own[-1:]]
        )
        if not turns:
            return self._verdict([], 0.0)
        earlier = [turn for turn in self._turns if turn.channel == turns[0].channel and turn.spans][-1:]
        if earlier and earlier[0].label == turns[0].label:  # a section ended in mid-turn
            turns[0] = _continued(earlier[0], turns[0])
        # A scrap of speech that fits nothing well is no sign of a switch.
        while True:
            now = judged(turns[-1])
            doubtful = (now.confidence or 0) < 0.5 and not now.sounds_like
            if len(turns) == 1 or turns[-1].seconds >= _SCRAP_SECONDS or not doubtful:
                return now
            turns[-2:] = [_continued(*turns[-2:])]

    def _verdict(self, turns: list[Turn], speech_seconds: float) -> Result:
        if not turns or self._candidates is None:
            return Result("", "no_speech", speech_seconds=speech_seconds)
        return verdict(turns, self._candidates, speech_seconds)

    def _settled(self) -> list[Turn]:
        """All turns by channel and time, labelled with the languages of the whole recording."""
        if (candidates := self._candidates) is None:
            return []
        recent = [turn for own in self._open.values() for turn in decode_turns(Channel.join(own), candidates)]
        turns = sorted((t for t in (*self._turns, *recent) if t.spans), key=lambda t: (t.channel, t.spans[0]))
        if not turns:
            return []
        drafts, totals = np.array([turn.label for turn in turns]), np.array([turn.total for turn in turns])
        labels = settled_labels(drafts, totals, np.array([turn.weight for turn in turns]), candidates)
        joined: list[Turn] = []
        for turn, label in zip(turns, labels.tolist(), strict=True):
            last = joined[-1] if joined and joined[-1].channel == turn.channel else None
            if last and (last.label == label or candidates.outside[[last.label, label]].all()):
                joined[-1] = _continued(last, turn)
            else:
                joined.append(replace(turn, label=label))
        return joined


def _first_section(whole: Channel) -> tuple[Channel, Channel]:
    """The rows that fit in a section, and the rest, each with its speech."""
    speech, evidence = whole.speech, whole.evidence
    row = max(int(np.searchsorted(np.cumsum(evidence.weight), SECTION_SECONDS)), 1)
    frame = round(float(speech.speech_times(evidence.start[row : row + 1])[0]) / FRAME_SECONDS)

    def part(frames: slice, rows: slice) -> Channel:
        own = replace(speech, frames=speech.frames[frames], pause=speech.pause[frames])
        return Channel(whole.index, own, evidence.rows(rows))

    return part(slice(frame), slice(row)), part(slice(frame, None), slice(row, None))


def _continued(turn: Turn, more: Turn) -> Turn:
    spans = (*turn.spans, *more.spans)
    if more.spans[0][0] - turn.spans[-1][1] <= LONGEST_PAUSE_IN_SEGMENT:
        spans = (*turn.spans[:-1], (turn.spans[-1][0], more.spans[0][1]), *more.spans[1:])
    total, weight, seconds = turn.total + more.total, turn.weight + more.weight, turn.seconds + more.seconds
    return Turn(turn.channel, turn.label, total, weight, seconds, spans)
