"""How often the classic methods are sure of new voices and of a third language, with and without the guard.

Only `train` rows are used, and the settings of methods/open_set.py were chosen on these sets.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from copy import copy

import lingoscope
from benchmarks.bilingual import bilingual_clips
from benchmarks.harness import Bench, Figure
from lingoscope.methods.open_set import OpenSet

ONE_VOICE_EACH = (("ky", "lt", "eo"), ("pt", "ta"), ("el", "th", "dv"), ("cv", "hi", "ia", "pa"))
MANY_VOICES = (("en", "es"), ("de", "fr"), ("ru", "it", "ca", "fa"))
OTHERS = ("pl", "ja", "tr")


def run(bench: Bench) -> Iterator[Figure]:
    others = {"other languages": bench.clips("commonvoice", "train", OTHERS)[::4]}
    count = 1 if bench.quick else None
    one_voice = [
        _one_voice_each(bench.clips("commonvoice", "train", own), own) for own in ONE_VOICE_EACH[:count]
    ]
    many_voices = [_many_voices(bench.clips("commonvoice", "train", own)) for own in MANY_VOICES[:count]]
    bilingual = [_bilingual(bench)]
    for method, title, trials in (
        ("gmm", "a bilingual", bilingual),
        ("vote", "a bilingual", bilingual),
        ("gmm", "one voice each", one_voice),
        ("vote", "one voice each", one_voice),
        ("gmm", "many voices", many_voices),
    ):
        answers = defaultdict(list)
        for training, tests in trials:
            guarded = lingoscope.train(training, method=method, split="all")
            bare = copy(guarded)
            bare.open_set = OpenSet()
            for name, clips in (tests | others).items():
                for kind, model in (("unguarded", bare), ("guarded", guarded)):
                    results = lingoscope.identify_many(clips, model=model, use_cache=False)
                    answers[f"{name}, {kind}"] += zip(results, clips, strict=True)
        for name, pairs in answers.items():
            right = [result.language == clip.language for result, clip in pairs if result.status == "ok"]
            prefix = f"{method}, {title}: {len(pairs)} clips of {name}"
            yield Figure(f"{prefix}, ok", 100 * len(right) / len(pairs), "%")
            yield Figure(f"{prefix}, ok and wrong", 100 * right.count(False) / len(pairs), "%")


def _one_voice_each(clips: list, languages: tuple[str, ...]) -> tuple[list, dict[str, list]]:
    training, same, new = [], [], []
    for language in languages:
        own = [clip for clip in clips if clip.language == language]
        [(speaker, _)] = Counter(clip.speaker for clip in own).most_common(1)
        for number, clip in enumerate(clip for clip in own if clip.speaker == speaker):
            (training if number % 4 else same).append(clip)
        new += [clip for clip in own if clip.speaker != speaker][:25]
    return training, {"the same voices": same, "new voices": new}


def _bilingual(bench: Bench) -> tuple[list, dict[str, list]]:
    own, step = bilingual_clips(bench, "train"), 8 if bench.quick else 2
    new = bench.clips("commonvoice", "train", ("en", "es"))[::step]
    return own[::step], {"the same voices": own[1::8], "new voices": new}


def _many_voices(clips: list) -> tuple[list, dict[str, list]]:
    held = set(sorted({clip.speaker for clip in clips})[::4])
    new = [clip for clip in clips if clip.speaker in held]
    return [clip for clip in clips if clip.speaker not in held], {"new voices": new}
