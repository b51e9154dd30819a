"""How soon, in the speech's own time, the live verdict follows a switch of language.

Each trial is five seconds or more in one of the ten languages and then seven in another, by Common Voice
test speakers, with the silence at the clips' ends cut off. A switch is followed once the new language leads.
"""

import random
import statistics
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.harness import THE_TEN, Bench, Figure, mono_16k
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.methods.registry import load_model
from lingoscope.recording.history import History
from lingoscope.recording.live import STEP_SECONDS, LiveIdentifier

RATE = 16_000
TARGET_SECONDS = 3.0


class Talkers:
    """Unbroken test speech in a language, never the same clip twice until all have been used."""

    def __init__(self, bench: Bench) -> None:
        self._clips = bench.clips("commonvoice", "test", THE_TEN)
        random.Random(0).shuffle(self._clips)

    def speech(self, language: str, seconds: float) -> np.ndarray:
        pieces = []
        while sum(map(len, pieces)) < seconds * RATE:
            clip = next(clip for clip in self._clips if clip.language == language)
            self._clips.remove(clip)
            self._clips.append(clip)
            pieces += [utterance.samples for utterance in SpeechReader(Samples(mono_16k(clip.path), RATE))]
        return np.concatenate(pieces)


def run(bench: Bench) -> Iterator[Figure]:
    model, talkers = load_model("fast"), Talkers(bench)
    pairs = [(THE_TEN[n], THE_TEN[(n + apart) % 10]) for apart in (1, 3, 5, 8) for n in range(10)]
    trials = [
        (a, b, talkers.speech(a, 5), talkers.speech(b, 7)[: 7 * RATE])
        for a, b in pairs[: 3 if bench.quick else None]
    ]
    for among, limited in (("the two languages", True), ("all languages", False)):
        delays, steady = [], []
        for first, second, before, after in trials:
            verdicts = _verdicts(
                LiveIdentifier(model, (first, second) if limited else None), np.r_[before, after]
            )
            switch = len(before) / RATE
            delays.append(
                next((t - switch for t, found in verdicts if t > switch and found == second), np.inf)
            )
            steady += [found == first for t, found in verdicts if TARGET_SECONDS < t <= switch]
            steady += [found == second for t, found in verdicts if t > switch + TARGET_SECONDS]
        yield from _figures(f"Among {among}, {len(trials)} switches", delays, steady)


def _verdicts(identifier: LiveIdentifier, sound: np.ndarray) -> list[tuple[float, str | None]]:
    history, step, verdicts = History(RATE, 30), round(STEP_SECONDS * RATE), []
    for first in range(0, len(sound), step):
        history.append(sound[first : first + step])
        verdicts.append((history.seconds, identifier.update(history).language))
    return verdicts


def _figures(title: str, delays: Sequence[float], steady: Sequence[bool]) -> Iterator[Figure]:
    yield Figure(f"{title}: median delay", statistics.median(delays), "s", at_most=TARGET_SECONDS)
    yield Figure(f"{title}: followed within 3 s", 100 * np.mean(np.array(delays) <= TARGET_SECONDS), "%")
    yield Figure(f"{title}: verdicts right away from a switch", 100 * np.mean(steady), "%")
