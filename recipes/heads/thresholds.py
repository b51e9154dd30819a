"""When to ask the second encoder, when certainty stops growing, and when a verdict is `ok`."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lingoscope.arrays import log_softmax, softmax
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
SCALES = (0.8, 0.9, 1.0, 1.1, 1.2)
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
        np.save(path, list(ordered_map(lambda row: _mean_scores(model, row), dev + unknown)))
    found, is_dev = np.load(path), np.arange(len(dev + unknown)) < len(dev)
    languages, speakers = np.array(
        [(r.language, r.language + (r.speaker or r.path.name)) for r in dev + unknown]
    ).T
    data = Dataset(Embeddings(found), np.arange(len(found)), 0 * is_dev, languages, speakers, speakers)
    tuned = np.isin(languages, tuned_languages(languages[~is_dev]))

    def scored(which: np.ndarray, weight: float, by: np.ndarray = data.clips) -> Pooled:
        return Pooled.of(found[which, :-1], data[which], model.labels, weight, by[which])

    sets = [
        scored(which, weight, by)
        for by in (data.clips, speakers)
        for which, weight in ((is_dev, 1), (tuned, 0.1))
    ]
    calibration = min(
        (
            replace(model.info.calibration, scale=scale, saturation=most)
            for scale in SCALES
            for most in SATURATIONS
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
        f"scale {calibration.scale}, saturation {calibration.saturation} s, ok from {sure}\n"
        f"  dev: {sets[0].accuracy:.1%}, {ok.mean():.1%} ok, {right[ok].mean():.1%} of those right\n"
        f"  unknown languages ok: {(strange >= sure).mean():.1%} of the half tuned on, "
        f"{(other >= sure).mean():.1%} of the other",
        flush=True,
    )
    return replace(calibration, sure=float(sure)), [row for row, good in zip(dev, right, strict=True) if good]


def _mean_scores(model: Model, row: Row) -> np.ndarray:
    """The clip's mean scores, and its seconds."""
    evidence = Evidence.join([model.score(each) for each in utterances(row)])
    return np.r_[evidence.total() / evidence.seconds, evidence.seconds]
