"""Language timelines of recordings joined from test clips, with no list of candidates."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

import lingoscope
from benchmarks.harness import THE_TEN, Bench, Figure, mono_16k
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SpeechReader
from lingoscope.decision.result import Result
from lingoscope.methods.neural.encoders import WHISPER_LANGUAGES
from lingoscope.metrics.timeline import TimelineError, timeline_error
from lingoscope.parallel import ordered_map
from lingoscope.segments import Clip, Segment

RATE = 16000
TURNS = 6


@dataclass(frozen=True)
class Joined:
    sound: Samples
    truth: list[Segment]


@cache
def _trimmed(path: Path) -> np.ndarray:
    """A clip from its first speech to its last, at a common level so that level gives no switch away."""
    samples = mono_16k(path)
    spans = [utterance.speech.spans() for utterance in SpeechReader(Samples(samples, RATE))]
    if not spans:
        return samples[:0]
    kept = samples[int(spans[0][0, 0] * RATE) : int(spans[-1][-1, 1] * RATE)]
    return 0.05 * kept / kept.std()


def joined(
    clips: Sequence[Clip], count: int, *, languages: Sequence[int] = (2, 2, 3), seed: int = 0
) -> list[Joined]:
    """Recordings of six turns of 3 to 12 s. A turn is one speaker's clips as far as they go.

    Turns end where their time is up, often in mid-word, and half of them have no pause after them.
    """
    random = np.random.default_rng(seed)
    by_language = defaultdict(list)
    for clip in sorted(clips, key=lambda clip: clip.speaker or ""):
        by_language[clip.language].append(clip)
    recordings = []
    for _ in range(count):
        spoken = random.choice(sorted(by_language), random.choice(languages), replace=False).tolist()
        sound, truth = np.zeros(0, np.float32), []
        for turn in range(TURNS):
            language, length = spoken[turn % len(spoken)], int(random.uniform(3, 12) * RATE)
            pool, start = by_language[language], len(sound)
            index = random.integers(len(pool))
            while len(sound) < start + length:
                sound, index = np.r_[sound, _trimmed(pool[index % len(pool)].path)], index + 1
            pause = random.normal(0, 1e-3, int(random.choice([0, random.uniform(0, 0.5)]) * RATE))
            sound = np.r_[sound[: start + length], pause].astype(np.float32)
            truth.append(Segment(start / RATE, (start + length) / RATE, language))
        recordings.append(Joined(Samples(sound, RATE), truth))
    return recordings


def _switches(segments: Sequence[Segment]) -> np.ndarray:
    pairs = pairwise(segments)
    return np.array([(a.end + b.start) / 2 for a, b in pairs if a.language != b.language])


def errors(recordings: Sequence[Joined], results: Sequence[Result]) -> tuple[float, float]:
    """The percentage of speech time that is wrong, and the median seconds from a true switch to one found."""
    total, distances = TimelineError(), []
    for recording, result in zip(recordings, results, strict=True):
        total += timeline_error(recording.truth, result.segments)
        found = np.r_[_switches(result.segments), np.inf]
        distances += [np.abs(found - switch).min() for switch in _switches(recording.truth)]
    return 100 * total.wrong_share, float(np.median(distances or [np.nan]))


def bilingual_clips(bench: Bench) -> list[Clip]:
    sounds = bench.debian / "usr/share/asterisk/sounds"
    return [
        Clip(path, language)
        for language, voice in (("en", "en_US_f_Allison"), ("es", "es_MX_f_Allison"))
        for path in sorted((sounds / voice).glob("*.wav"))
        if path.stat().st_size > 2 * 16000 and "monkeys" not in path.name
    ]


def run(bench: Bench) -> Iterator[Figure]:
    count = 6 if bench.quick else 40
    known = bench.clips("commonvoice", "test", WHISPER_LANGUAGES)
    sets = {
        "the ten": joined(bench.clips("commonvoice", "test", THE_TEN), count),
        "39 Common Voice languages": joined(known, count),
        "one speaker, English and Spanish": joined(bilingual_clips(bench), count // 2, languages=[2]),
    }
    single = known[::8] + bench.clips("fleurs")[::3] + bench.clips("telephone")
    for name in ("fast", "accurate")[: 1 if bench.quick else 2]:
        model = lingoscope.load_model(name)

        def identify(recording: Joined, model: object = model) -> Result:
            return lingoscope.identify(recording.sound, model=model)

        for title, recordings in sets.items():
            wrong, distance = errors(recordings, list(ordered_map(identify, recordings)))
            yield Figure(f"{name}, {title}: speech time wrong", wrong, "%", at_most=6)
            yield Figure(f"{name}, {title}: median boundary error", distance, "s", at_most=0.4)

        long = joined(known, count, languages=[1])
        clips = single[:: 8 if bench.quick else 1]
        outcomes = {
            "single clips": zip(clips, lingoscope.identify_many(clips, model=model), strict=True),
            "six speakers of one language": zip(
                [r.truth[0] for r in long], ordered_map(identify, long), strict=True
            ),
        }
        for title, pairs in outcomes.items():
            whole = [len(result.shares) == 1 for truth, result in pairs if result.language == truth.language]
            yield Figure(
                f"{name}, {title}: no switch ({len(whole)} right)", 100 * np.mean(whole), "%", at_least=97
            )
