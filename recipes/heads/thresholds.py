"""When to ask the second encoder, when certainty stops growing, and when a verdict is `ok`."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np

from lingoscope.arrays import log_softmax, softmax
from lingoscope.audio.detector import FRAME, FRAME_SECONDS
from lingoscope.audio.utterance import SpeechMap, Utterance
from lingoscope.decision.calibration import Calibration
from lingoscope.evidence import Evidence
from lingoscope.methods.model import Model
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.parallel import ordered_map
from recipes.heads.corpora import HELD_OUT, Row, rows, tuned_languages, utterances
from recipes.heads.dataset import UNKNOWN, Dataset
from recipes.heads.extraction import parameters_name
from recipes.heads.fitting import HeldOut
from recipes.heads.scoring import Pooled, logistic_regression, mean_accuracy

DOUBTS = (0.7, 0.8, 0.9, 0.95, 0.98)
SCALES = tuple(tenths / 10 for tenths in range(8, 21))
GROWTHS = (0.0, 0.05, 0.1, 0.15, 0.2, 0.25, 0.35)
_CROP_SECONDS = (1.2, 2.0, 3.0)
SATURATIONS = (5.0, 7.0, 10.0, 15.0, 25.0)
_BEARABLE_LOSS = 0.002
_RIGHT_WHEN_OK, _UNKNOWN_OK = 0.955, 0.08


def pooled(held: dict[str, HeldOut], labels, growth: float) -> dict[str, Pooled]:
    return {
        name: Pooled.of(
            (each.logits.T / each.data.embeddings.seconds**growth).T,
            each.data,
            labels,
            each.weight,
        )
        for name, each in held.items()
    }


def fit_cascade(first: dict[str, HeldOut], second: dict[str, HeldOut], labels, growth: float):
    """The blend, the least doubt that costs next to no accuracy, and the cascade's held-out logits."""
    both = {
        name: replace(each, logits=np.stack([log_softmax(each.logits), log_softmax(second[name].logits)], -1))
        for name, each in first.items()
    }
    blend = logistic_regression(list(pooled(both, labels, growth).values()), Calibration(growth=growth))[0]

    def asked_below(sure: float) -> dict[str, HeldOut]:
        return {
            name: replace(
                each,
                logits=np.where(
                    softmax(each.logits)[:, :-1].max(axis=1, keepdims=True) < sure,
                    both[name].logits @ blend,
                    each.logits,
                ),
            )
            for name, each in first.items()
        }

    accuracy = {
        sure: mean_accuracy(pooled(asked_below(sure), labels, growth).values()) for sure in (*DOUBTS, 2.0)
    }
    sure = next(sure for sure in accuracy if accuracy[sure] >= accuracy[2.0] - _BEARABLE_LOSS)
    print(
        f"blend {blend.round(2)}, second encoder below {sure}:", {k: f"{v:.1%}" for k, v in accuracy.items()}
    )
    return blend, sure, asked_below(sure)


def report(held: dict[str, HeldOut], labels, growth: float) -> None:
    for name, each in pooled(held, labels, growth).items():
        if not name.startswith(UNKNOWN):
            print(f"  {name}: {each.accuracy:.1%}", flush=True)


def fit_calibration(model: Model, speech: Path, work: Path, least_ok: float) -> tuple[Calibration, list[Row]]:
    """Fitted on `dev` and half of the unknown languages. Also the clips that the model gets right.

    All the clips of one speaker stand for a long recording.
    """
    dev, unknown = ([row for row in rows(speech, *part) if utterances(row)] for part in HELD_OUT)
    path = work / f"evidence-{parameters_name(model)}.npy"
    if not path.exists():
        np.save(path, list(ordered_map(lambda each: _mean_scores(model, *each), enumerate(dev + unknown))))
    (whole, cropped), numbers = np.load(path).swapaxes(0, 1), np.arange(len(dev + unknown))
    languages = np.array([row.language for row in dev + unknown])
    speakers = np.array([row.language + (row.speaker or row.path.name) for row in dev + unknown])
    is_dev = numbers < len(dev)
    tuned = np.isin(languages, tuned_languages(languages[~is_dev]))

    def scored(
        which: np.ndarray, weight: float, by: np.ndarray = numbers, found: np.ndarray = whole
    ) -> Pooled:
        data = Dataset(Embeddings(found), numbers, 0 * numbers, languages, speakers, speakers)
        return Pooled.of(found[which, :-1], data[which], model.labels, weight, by[which])

    sets = [
        scored(which, weight, by, found)
        for by, found in ((numbers, whole), (speakers, whole), (numbers, cropped))
        for which, weight in ((is_dev, 1), (tuned, 0.1))
    ]
    calibration = min(
        (
            replace(model.info.calibration, scale=scale, growth=growth, saturation=most)
            for scale, growth, most in product(SCALES, GROWTHS, SATURATIONS)
        ),
        key=lambda tried: sum(each.loss(tried) for each in sets),
    )
    right = sets[0].right
    known, strange, other = (
        np.exp(each.log_probabilities(calibration)[:, :-1].max(axis=1))
        for each in (*sets[:2], scored(~is_dev & ~tuned, 0))
    )
    sure = next(
        sure
        for sure in np.arange(50, 100) / 100
        if right[known >= sure].mean() >= _RIGHT_WHEN_OK and (strange >= sure).mean() <= _UNKNOWN_OK
    )
    # So few unknown languages say little, so coverage beyond `least_ok` is spent on caution.
    sure = max(sure, np.floor(100 * np.quantile(known, 1 - least_ok)) / 100)
    ok = known >= sure
    print(
        f"scale {calibration.scale}, growth {calibration.growth}, "
        f"saturation {calibration.saturation} s, ok from {sure}\n"
        f"  dev: {sets[0].accuracy:.1%}, {ok.mean():.1%} ok, {right[ok].mean():.1%} of those right\n"
        f"  unknown languages ok: {(strange >= sure).mean():.1%} of the half tuned on, "
        f"{(other >= sure).mean():.1%} of the other",
        flush=True,
    )
    return replace(calibration, sure=float(sure)), [row for row, good in zip(dev, right, strict=True) if good]


def _mean_scores(model: Model, number: int, row: Row) -> list[np.ndarray]:
    """The mean scores and the seconds of the clip, and of a short crop of it."""
    whole, count = utterances(row), round(_CROP_SECONDS[number % len(_CROP_SECONDS)] / FRAME_SECONDS)
    speech = whole[0].speech
    first = max(len(speech.frames) - count, 0) // 2
    kept = slice(first, first + count)
    crop = Utterance(
        whole[0].samples[first * FRAME : (first + count) * FRAME],
        SpeechMap(speech.frames[kept], speech.pause[kept]),
    )
    found = [Evidence.join([model.score(each) for each in own]) for own in (whole, [crop])]
    return [np.r_[evidence.total() / evidence.seconds, evidence.seconds] for evidence in found]
