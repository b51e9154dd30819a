"""Suggestions after the first 30 s of each language have been labelled, in spliced interviews."""

import time
from collections.abc import Iterator

import numpy as np
import soundfile

from benchmarks.accuracy_switches import talkers
from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import Bench, Figure
from lingoscope.analysis.suggestions import suggest_languages
from lingoscope.features.log_mel import RATE
from lingoscope.metrics.timeline import timeline_error


def run(bench: Bench) -> Iterator[Figure]:
    french, random = bench.clips("commonvoice", "test", ["fr"]), np.random.default_rng(0)
    sets = {
        "French and Nafsan": french + bench.clips("varied", "unknown", ["erk"]),
        "French and Matukar Panau": french + bench.clips("varied", "unknown", ["mjk"]),
        "one speaker, English and Spanish": bilingual_clips(bench, "test"),
    }
    for title, clips in sets.items():
        voices, path = talkers(clips), bench.work / "interview.wav"
        # No speech is used twice, which would put labelled sound among the rest.
        turns = int(min(min(map(len, voices.speech.values())) / RATE, 300) / 6.5) * 2
        splice = voices.turns(sorted(voices.speech), random, min(turns, 24) if bench.quick else turns)
        soundfile.write(path, splice.samples, RATE, "FLOAT")
        labels = splice.opening(30)
        suggest_languages(path, labels, languages=splice.languages)
        started = time.perf_counter()
        found = suggest_languages(path, labels, languages=splice.languages)
        seconds, name = time.perf_counter() - started, f"{title}, {splice.truth[-1].end / 60:.1f} min"
        wrong = timeline_error(splice.truth[len(labels) :], found).wrong_share
        yield Figure(f"{name}: the rest right", 100 * (1 - wrong), "%", at_least=95)
        yield Figure(f"{name}: suggesting again", seconds, "s", at_most=5)
