"""Evaluations made from given or random answers, with no audio, and a tiny corpus of real speech."""

from pathlib import Path

import numpy as np

from lingoscope.arrays import log_softmax
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.records import Basis, Outcome
from lingoscope.evaluation.study import Study
from lingoscope.languages import known_languages
from lingoscope.segments import Clip
from lingoscope.tables import csv_text
from tests.sounds import save, speech

BASIS = Basis(Path("/corpus").absolute(), "corpus", "test")


def answered(clips, candidates, log_scores, model="model", silent=(), seconds=None):
    """The evaluation of a model that gave these scores, and no guess for the clips numbered in `silent`."""
    seconds = np.full(len(clips), 4.0) if seconds is None else seconds
    outcomes = tuple(
        Outcome(clip, clip.language, "no_speech", None, 0.0)
        if number in silent
        else Outcome(clip, clip.language, "ok", candidates[best], float(seconds[number]))
        for number, (clip, best) in enumerate(zip(clips, log_scores.argmax(axis=1), strict=True))
    )
    return Evaluation(
        model, "gmm", "language", BASIS, tuple(candidates), outcomes, log_scores.astype(np.float32)
    )


def from_pairs(pairs, candidates=None, model="model"):
    """From (label, guess) pairs. Each guess is all but certain, and each clip has a speaker of its own."""
    candidates = candidates or sorted({label for pair in pairs for label in pair if label})
    clips = [Clip(BASIS.corpus / f"{n}.wav", label, f"s{n}") for n, (label, _) in enumerate(pairs)]
    scores = np.array([[10.0 * (guess == candidate) for candidate in candidates] for _, guess in pairs])
    silent = {number for number, (_, guess) in enumerate(pairs) if guess is None}
    return answered(clips, candidates, log_softmax(scores), model, silent)


def random_study(languages, clips, skills=(3.0,), seed=0):
    """A model for each skill. Languages fall into families, within which most of the mistakes stay."""
    random = np.random.default_rng(seed)
    labels = sorted(known_languages())[:languages]
    truth, family = np.arange(clips) % languages, random.integers(0, languages // 4 + 1, languages)
    rows = [
        Clip(
            BASIS.corpus / labels[label] / f"{n}.wav", labels[label], f"{labels[label]}{n // languages // 3}"
        )
        for n, label in enumerate(truth)
    ]
    likeness, seconds = 0.3 * np.eye(languages) + (family[:, None] == family), random.gamma(2, 3, clips)
    evaluations = []
    for number, skill in enumerate(skills, 1):
        scores = log_softmax(2 * (random.normal(size=(clips, languages)) + skill * likeness[truth]))
        evaluations.append(answered(rows, labels, scores, f"model {number}", seconds=seconds))
    return Study(tuple(evaluations))


TINY = {"components": 32, "iterations": 2}
_VOICES = {"en": "english", "fr": "french", "ru": "russian"}


def cut_corpus(folder):
    """Three real voices in pieces: three each to train on and two to test. Returns the manifest.

    `fr/planted.wav` is labelled English. It is the French training speech, so any model calls it French.
    """
    rows = [("path", "language", "speaker", "split")]
    for language, name in _VOICES.items():
        (folder / language).mkdir(parents=True)
        samples = speech(name)
        for number, piece in enumerate(np.array_split(samples, 5)):
            planted = (language, number) == ("fr", 4)
            path = f"{language}/{'planted' if planted else number}.wav"
            save(folder / path, samples[: 3 * len(piece)] if planted else piece)
            rows.append(
                (path, "en" if planted else language, f"{name} voice", "train" if number < 3 else "test")
            )
    (folder / "manifest.csv").write_text(csv_text(rows))
    return folder / "manifest.csv"
