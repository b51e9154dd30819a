"""What an analysis found, as labels that wait for the user's decision."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from lingoscope.project.geometry import filling
from lingoscope.project.records import Label
from lingoscope.segments import Segment
from lingoscope.tiers import SPEAKER, Coverage, Interval

_SHORTEST_PART = 0.2
_SAME_VOICE = 0.8  # of a voice's time within marked turns
_LEAST_MARKED_SECONDS = 1.0


def languages(segments: Iterable[Segment]) -> list[Label]:
    """An unknown language has no confidence, since there is nothing to be right about."""
    found = (
        Label(s.start, s.end, s.language, s.channel, suggested=True, confidence=s.confidence)
        for s in segments
    )
    return [label._replace(confidence=None) if label.undetermined else label for label in found]


def turns(found: Iterable[Interval], marked: Sequence[Label]) -> list[Label]:
    """A voice whose time in `marked` turns is nearly all one speaker's is offered as that speaker."""
    offered = [Label(*turn[:4], tier=SPEAKER, suggested=True) for turn in found]

    def speaker_of(voice: str) -> int | None:
        heard, milliseconds = Coverage(turn for turn in offered if turn.value == voice), Counter[int | None]()
        for turn in (turn for turn in marked if not turn.suggested):
            milliseconds[turn.speaker_id] += round(1000 * sum(p.end - p.start for p in heard.inside(turn)))
        speaker_id, most = next(iter(milliseconds.most_common(1)), (None, 0))
        return (
            speaker_id
            if most >= max(1000 * _LEAST_MARKED_SECONDS, _SAME_VOICE * milliseconds.total())
            else None
        )

    named = {voice: speaker_of(voice) for voice in {turn.value for turn in offered}}
    return [turn._replace(speaker_id=named[turn.value]) for turn in offered]


def fitted(offered: Iterable[Label], parts_of: Callable[[Label], list[Label]], seconds: float) -> list[Label]:
    """The parts that there is room for, without the slivers that cutting leaves."""
    parts = [
        p for label in offered for p in parts_of(label) if p == label or p.end - p.start >= _SHORTEST_PART
    ]
    return filling([], parts, seconds, _SHORTEST_PART)
