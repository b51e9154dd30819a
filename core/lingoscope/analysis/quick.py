"""The main language of a long recording, from short stretches spread over it."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import count, islice

from lingoscope.audio.decode import AudioFile
from lingoscope.audio.detector import FRAME_SECONDS
from lingoscope.audio.source import Source
from lingoscope.audio.speech import SpeechReader
from lingoscope.audio.utterance import SpeechMap, Utterance
from lingoscope.decision.channel import Channel
from lingoscope.decision.result import Result
from lingoscope.errors import AudioError
from lingoscope.languages import display_name
from lingoscope.parallel import ordered_map
from lingoscope.progress import Monitor

SHORTEST_SAMPLED_SECONDS = 90  # a shorter recording is heard whole in about the same time
_STRETCH_FRAMES = 150
_STRETCH_SECONDS = _STRETCH_FRAMES * FRAME_SECONDS
_GOLDEN_STEP = (math.sqrt(5) - 1) / 2  # however many are taken, its multiples lie evenly, and in no rhythm

# In stretches.
_FIRST_ROUND, _ROUND = 10, 6
_ENOUGH_SPEECH = 7
_ENOUGH_FOR_DOUBT = 40
_MOST_SPEECH = 80
_MOST_STRETCHES = 250
_MOST_UNREADABLE = 1

# The main language's lead, in standard errors.
_SETTLED_LEAD, _SLIGHTEST_LEAD = 2.3, 1.2


def sampled(
    source: Source,
    score: Callable[[Utterance], Channel],
    judge: Callable[[Sequence[Channel], float], Result],
    start: float,
    end: float | None,
    channel: int | None,
    monitor: Monitor,
) -> tuple[Result, list[Channel]] | None:
    """The result and its evidence, or None where hearing all is as quick or the stated length is wrong.

    `judge` is given evidence in the order of time, and the length of what it stands for.
    """
    seconds = min(end or math.inf, source.expected_seconds or 0) - start
    if seconds < SHORTEST_SAMPLED_SECONDS:
        return None
    places = int(seconds / _STRETCH_SECONDS)
    heard: dict[int, bool] = {}  # whether each place holds speech
    pieces: list[Channel] = []
    unreadable = 0

    def utterances(opened: Source, chosen: list[int]) -> Iterator[Utterance]:
        nonlocal unreadable
        for place in chosen:
            first = start + place * _STRETCH_SECONDS
            last = first + _STRETCH_SECONDS - 0.001  # a sample too many would be a frame of the next stretch
            reader = SpeechReader(opened, start=first, end=last, channel=channel, monitor=monitor.quiet())
            heard[place] = False
            try:
                for utterance in reader:
                    heard[place] = True
                    yield _placed(utterance, place * _STRETCH_FRAMES, start)
            except AudioError:
                unreadable += 1

    with source.browsing() if isinstance(source, AudioFile) else nullcontext(source) as opened:
        upcoming = _places(places, heard)
        chosen = list(islice(upcoming, _FIRST_ROUND))
        while chosen:
            pieces += ordered_map(score, utterances(opened, sorted(chosen)))
            if unreadable > _MOST_UNREADABLE:
                return None
            pieces.sort(key=lambda piece: int(piece.speech.frames[0]))
            result = judge(pieces, seconds)
            spoken = (result.speech_seconds or 0) / _STRETCH_SECONDS
            monitor.report(max(spoken / _MOST_SPEECH, len(heard) / _MOST_STRETCHES), "Listening")
            enough = _ENOUGH_SPEECH if result.status == "ok" else _ENOUGH_FOR_DOUBT
            if spoken >= _MOST_SPEECH or (spoken >= enough and _lead(result) >= _SETTLED_LEAD):
                break
            if len(heard) > places / 2:
                return None
            chosen = list(islice(upcoming, max(_ROUND, len(heard) // 4)))
        result = replace(result, heard_seconds=len(heard) * _STRETCH_SECONDS, warning=opened.warning)
    if result.status == "ok" and _lead(result, rivals=1) < _SLIGHTEST_LEAD and len(result.shares) > 1:
        first, second = map(display_name, islice(result.shares, 2))
        result = replace(result, status="unsure", reason=f"{first} and {second} were heard about equally.")
    return result, pieces


def _places(places: int, heard: dict[int, bool]) -> Iterator[int]:
    """Evenly over the recording. If that finds little speech, then what lies next to the speech found."""
    offered: set[int] = set()
    for step in count():
        if len(offered) == min(places, _MOST_STRETCHES):
            break
        if (place := int((0.5 + step * _GOLDEN_STEP) % 1 * places)) not in offered:
            offered.add(place)
            yield place
    if sum(heard.values()) < _ENOUGH_FOR_DOUBT:
        spoken = [place for place, speech in heard.items() if speech]
        beside = (place + side * far for far in (1, 2, 3) for place in spoken for side in (1, -1))
        yield from (place for place in dict.fromkeys(beside) if 0 <= place < places and place not in offered)


def _lead(result: Result, rivals: int | None = None) -> float:
    """A sign test of the most heard language against the next `rivals`, or against all the rest.

    A stretch's worth of speech is one vote. The votes for a language that is hard to recognise scatter.
    """
    first, *others = [*result.shares.values(), 0.0]
    rest, votes = sum(others[:rivals]), (result.speech_seconds or 0) / _STRETCH_SECONDS
    return (first - rest) * math.sqrt(votes / (first + rest)) if first else 0.0


def _placed(utterance: Utterance, first_frame: int, offset: float) -> Utterance:
    """On the frames of the whole recording. Its start counts as a pause, where the language may change."""
    pause = utterance.speech.pause.copy()
    pause[0] = 1
    return replace(utterance, speech=SpeechMap(utterance.speech.frames + first_frame, pause, offset))
