"""Finding speakers, scored by pyannote.metrics beside Resemblyzer's embeddings under plain k-means."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from pyannote.core import Annotation, Segment, Timeline
from pyannote.database.util import load_rttm
from pyannote.metrics.diarization import DiarizationErrorRate
from sklearn.cluster import KMeans

import lingoscope
from benchmarks.bilingual import bilingual_clips
from benchmarks.conversations import conversation, conversations, voices
from benchmarks.harness import Bench, Figure, mono_16k
from lingoscope.audio.detector import FRAME_SECONDS, RATE
from lingoscope.audio.source import Samples
from lingoscope.audio.speech import SPEECH_RMS, SpeechReader
from lingoscope.audio.utterance import SpeechMap
from lingoscope.decision.timeline import stretches
from lingoscope.diarization.embeddings import BANDS, CELL_STEPS, WINDOW_CELLS, encoder
from lingoscope.features.log_mel import HOP, mel_power
from lingoscope.segments import Clip

_BASELINE_HOP = 25
_BASELINE_LEVEL = 10 ** (-30 / 20)


class Case(NamedTuple):
    sound: Samples
    truth: Annotation


def annotation(turns) -> Annotation:
    made = Annotation()
    for number, (start, end, speaker) in enumerate(turns):
        made[Segment(start, end), number] = speaker
    return made


def baseline(sound: Samples, count: int) -> Annotation:
    """Windows of 1.6 s, four to a second, over the same detected speech."""
    utterances, steps = list(SpeechReader(sound)), WINDOW_CELLS * CELL_STEPS
    if not utterances:
        return Annotation()
    mel = mel_power(np.concatenate([u.samples for u in utterances]) * _BASELINE_LEVEL / SPEECH_RMS, BANDS)
    mel = np.pad(mel, ((0, max(steps + count * _BASELINE_HOP - len(mel), 0)), (0, 0)))
    firsts = np.arange(0, len(mel) - steps + 1, _BASELINE_HOP)
    windows = np.stack([mel[first : first + steps] for first in firsts], axis=1)
    labels = KMeans(count, n_init=10, random_state=0).fit_predict(
        encoder().run(["windows"], {"mel": windows})[0]
    )
    speech = SpeechMap.join([u.speech for u in utterances])
    bounds = np.r_[0, (firsts[1:] + (steps - _BASELINE_HOP) / 2) * HOP / RATE / FRAME_SECONDS].astype(int)
    return annotation((a, b, labels[n]) for n, a, b in stretches(bounds[bounds < len(speech.frames)], speech))


def ours(sound: Samples, count: int | str) -> Annotation:
    return annotation((t.start, t.end, t.speaker) for t in lingoscope.find_speakers(sound, count))


def scored(title: str, cases: list[Case], at_most: float | None = None) -> Iterator[Figure]:
    """Wrong speaker is a share of the speech that was found, so that missing some does not flatter."""
    counts = [len(case.truth.labels()) for case in cases]
    seconds = sum(case.sound.expected_seconds for case in cases)
    yield Figure(f"{title}: {len(cases)} recordings", seconds / 60, "min")
    systems = {
        "given": ours,
        "estimated": lambda sound, _: ours(sound, "auto"),
        "baseline": baseline,
        "all one speaker": lambda sound, _: ours(sound, 1),
    }
    for name, find in systems.items():
        metric = DiarizationErrorRate(skip_overlap=True)
        found = [find(case.sound, count) for case, count in zip(cases, counts, strict=True)]
        for case, guess in zip(cases, found, strict=True):
            metric(case.truth, guess, uem=Timeline([Segment(0, case.sound.expected_seconds)]))
        wrong = 100 * metric["confusion"] / (metric["confusion"] + metric["correct"])
        yield Figure(
            f"{title}, {name}: wrong speaker", wrong, "%", at_most=at_most if name == "given" else None
        )
        yield Figure(f"{title}, {name}: diarization error rate", 100 * abs(metric), "%")
        if name == "estimated":
            right = np.mean(
                [len(guess.labels()) == count for guess, count in zip(found, counts, strict=True)]
            )
            yield Figure(f"{title}, {name}: number right", 100 * right, "%")


def _case(talk) -> Case:
    return Case(Samples(talk.samples, RATE), annotation((a, b, voice.name) for a, b, voice in talk.turns))


def _with_bilingual(bench: Bench, count: int, *, alone: bool) -> Iterator[Case]:
    """The bilingual speaker changes language at every prompt, alone or with another telephone voice."""
    random = np.random.default_rng(3)
    own = [[c for c in bilingual_clips(bench, "test") if c.language == code] for code in ("en", "es")]
    sounds = bench.debian / "usr" / "share" / "asterisk" / "sounds"
    for number in range(count):
        other = ("fr_CA_f_June", "it_IT_m_Carlo", "ru_RU_f_IvrvoiceRU", "it_IT_f_Menardi")[number % 4]
        prompts = [Clip(path, "", other) for path in sorted((sounds / other).glob("vm-*.wav"))]
        clips = [side[random.integers(len(side))] for _ in range(10) for side in own]
        clips += [prompts[n] for n in random.permutation(len(prompts))[: 0 if alone else 20]]
        yield _case(conversation(voices(clips, most_clips=20), random, 90))


def run(bench: Bench) -> Iterator[Figure]:
    people = [voice for voice in voices(bench.clips("commonvoice"), fewest_clips=5) if voice.seconds >= 15]
    talks = [talk for talk in conversations(people, 18 if bench.quick else 72, seed=2) if talk.speakers > 1]
    yield from scored(f"joined from {len(people)} test speakers", list(map(_case, talks)), at_most=10)

    folder = bench.speech / "meetings"
    truths = load_rttm(folder / "speakers.rttm")
    cases = [Case(Samples(mono_16k(folder / f"{name}.opus"), RATE), truth) for name, truth in truths.items()]
    yield from scored("meetings", cases, at_most=20)

    for title, alone in (("a bilingual and another", False), ("a bilingual alone", True)):
        yield from scored(title, list(_with_bilingual(bench, 4 if bench.quick else 8, alone=alone)))
