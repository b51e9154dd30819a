"""Short stretches of a second language, spliced into test speech with no pause, among two candidates."""

from collections.abc import Iterator, Sequence

import numpy as np

import lingoscope
from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import THE_TEN, Bench, Figure
from lingoscope.audio.decode import AudioFile
from lingoscope.audio.speech import SpeechReader
from lingoscope.features.log_mel import RATE
from lingoscope.parallel import ordered_map
from lingoscope.segments import Clip
from recipes.heads.splices import Talkers

TARGETS = {1: 50, 2: 80, 3: 90}


def talkers(clips: Sequence[Clip]) -> Talkers:
    ordered = sorted(clips, key=lambda clip: clip.speaker or "")
    return Talkers([(c.language, each.samples) for c in ordered for each in SpeechReader(AudioFile(c.path))])


def run(bench: Bench) -> Iterator[Figure]:
    model, random = lingoscope.load_model("fast"), np.random.default_rng(0)
    sets = {
        "the ten": bench.clips("commonvoice", "test", THE_TEN),
        "one speaker, English and Spanish": bilingual_clips(bench, "test"),
    }
    for title, clips in sets.items():
        voices = talkers(clips)
        splices = [
            voices.inserts(
                *random.choice(voices.with_at_least(20), 2, replace=False).tolist(), [*TARGETS], random
            )
            for _ in range(3 if bench.quick else 40)
        ]
        found = list(
            ordered_map(
                lambda each: (
                    lingoscope.identify(
                        lingoscope.Samples(each.samples, RATE), model=model, languages=each.languages
                    ).segments
                ),
                splices,
            )
        )
        pairs = list(zip(splices, found, strict=True))
        for seconds, target in TARGETS.items():
            hits = [
                e.finds(own, s)
                for e, own in pairs
                for s in e.truth[1::2]
                if round(s.end - s.start) == seconds
            ]
            yield Figure(
                f"{title}: stretches of {seconds} s found", 100 * np.mean(hits), "%", at_least=target
            )
        invented = sum(each.invented(own) for each, own in pairs) / sum(
            each.truth[-1].end for each in splices
        )
        yield Figure(f"{title}: invented switches", 120 * invented, "in two minutes", at_most=1)
