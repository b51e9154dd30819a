"""Teaching a language from 20 clips, to a head that was fitted without it.

The head is fitted by the built-in models' recipe, whose embeddings are kept in the work folder.
"""

import random
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import lingoscope
from benchmarks.harness import Bench, Figure
from lingoscope.methods.model import Model
from lingoscope.methods.neural.model import NeuralModel
from lingoscope.methods.neural.stage import Stage
from lingoscope.segments import Clip
from recipes.heads.dataset import trials
from recipes.heads.fitting import fit_head

LEFT_OUT = ("cnh", "dv", "fy", "kab", "rw")  # Whisper knows none of them


def run(bench: Bench) -> Iterator[Figure]:
    base = _without_the_left_out(bench)
    others = [clip for clip in bench.clips("commonvoice") if clip.language not in LEFT_OUT][
        :: 50 if bench.quick else 5
    ]
    before, learnt, lost = _accuracy(base, others), [], []
    for language in LEFT_OUT[: 1 if bench.quick else None]:
        lessons = random.Random(0).sample(bench.clips("commonvoice", "train", [language]), 20)
        taught = lingoscope.train(lessons, method="neural", extend=base, split="all")
        learnt.append(_accuracy(taught, bench.clips("commonvoice", "test", [language])))
        lost.append(before - _accuracy(taught, others))
        yield Figure(f"{language}, unseen speakers", learnt[-1], "%")
        yield Figure(f"{language}, lost on {len(others)} clips of other languages", lost[-1], "points")
        yield Figure(
            f"{language}, loss that teaching reported", 100 * taught.info.details["others_lost"], "points"
        )
    yield Figure("taught languages, mean", np.mean(learnt), "%", at_least=80)
    yield Figure("lost on other languages, mean", np.mean(lost), "points", at_most=1)


def _without_the_left_out(bench: Bench) -> NeuralModel:
    fast = lingoscope.load_model("fast")
    labels = tuple(label for label in fast.labels if label not in LEFT_OUT)
    work = bench.work / "heads"
    work.mkdir(exist_ok=True)
    head = fit_head(trials(bench.speech, work, "whisper-base", LEFT_OUT), labels, [fast.cascade.growth])[0]
    cascade = replace(fast.cascade, stages=(Stage("whisper-base", head),), label_count=len(labels))
    return NeuralModel(replace(fast.info, labels=labels), cascade)


def _accuracy(model: Model, clips: list[Clip]) -> float:
    results = lingoscope.identify_many(clips, model=model)
    return 100 * float(
        np.mean([result.language == clip.language for clip, result in zip(clips, results, strict=True)])
    )
