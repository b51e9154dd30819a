"""Fitting one head. Whatever is learnt about trust comes from speakers and corpora that were held out."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import eigh

from lingoscope.arrays import softmax
from lingoscope.methods.neural.discriminant import directions, group_means, scatter, variances
from lingoscope.methods.neural.heads import Arbiter, Head, Languages, Space, cues, unit
from lingoscope.methods.neural.teaching import whisper_columns
from recipes.heads.commonness import commonness
from recipes.heads.material import DISGUISED, ORIGINAL, Material

FOLDS = 4
SHRINKAGE = 0.05
# English is the language most often spoken with an accent. The constructed languages are always spoken
# with one, so their centres attract any accented speech, and they are hardly ever what users have.
PRIORS = {"en": 0.5, "eo": -2.0, "ia": -2.0}
SPARE_DIRECTIONS = 640
TRIALS = ("new Common Voice speakers", "new FLEURS clips", "Common Voice to FLEURS", "FLEURS to Common Voice")
_TRIAL_WEIGHTS = (1, 0.5, 4, 4)
_HIDDEN_UNITS, _STEPS, _BATCH, _DECAY = 16, 2500, 64, 1e-3


@dataclass(frozen=True)
class HeldOut:
    """Rows scored by heads that had not heard their speakers. `trials` are indices into `TRIALS`."""

    material: Material
    trials: np.ndarray
    logits: np.ndarray


def fit_head(material: Material, labels: tuple[str, ...]) -> tuple[Head, HeldOut]:
    """The head, and held-out logits without its priors."""
    random, variance = np.random.default_rng(0), variances(material.heard.features)
    rows, trials, plain, lessened = [], [], [], []
    for trial in _trials(material):
        space, languages = fit_languages(material[trial < 0], labels, variance)
        answers, held = languages.mistaken_for.sum(axis=0), np.flatnonzero(trial >= 0)
        rows.append(held)
        trials.append(trial[held])
        plain.append(cues(material.heard[held], space, languages, answers))
        lessened += [
            cues(material.heard[some], space, _some_unheard(languages, random), answers)
            for some in np.array_split(held, len(held) // 50)
        ]
    held, trials = material[np.concatenate(rows)], np.concatenate(trials)
    weights = _importance(held, trials, commonness(labels))
    space, languages = fit_languages(material, labels, variance, spare=True)
    arbiter = Arbiter(
        *_fit_network(np.vstack(lessened), held.labels, weights, random), languages.mistaken_for.sum(axis=0)
    )
    logits = np.vstack([arbiter.logits(found) for found in plain])
    return Head(space, languages, arbiter), HeldOut(held, trials, logits)


def _trials(material: Material) -> list[np.ndarray]:
    """For each fold, each row's trial, or -1 where it is fitted on.

    Besides a quarter of the speakers, a quarter of the languages in both corpora lose all of FLEURS and
    another quarter all of Common Voice. They then stand for languages met in a corpus never heard.
    """
    labels, fleurs, folds = material.labels, material.fleurs, _speaker_folds(material)
    in_both = np.isin(labels, np.intersect1d(labels[fleurs], labels[~fleurs]))
    quarter = (labels + labels // FOLDS) % FOLDS
    return [
        np.select(
            [
                in_both & fleurs & (quarter == fold),
                in_both & ~fleurs & (quarter == (fold + 2) % FOLDS),
                folds == fold,
            ],
            [2, 3, fleurs],
            -1,
        )
        for fold in range(FOLDS)
    ]


def _speaker_folds(material: Material) -> np.ndarray:
    """Even folds within each language and corpus. A speaker who is most of one is never held out."""
    folds, groups = np.full(material.speakers.max() + 1, -1), material.labels * 2 + material.fleurs
    for group in np.unique(groups):
        speakers, sizes = np.unique(material.speakers[groups == group], return_counts=True)
        loads = np.roll(np.arange(FOLDS), group // 2) / 10
        for index in np.argsort(-sizes, kind="stable"):
            if sizes[index] <= sizes.sum() / 2:
                folds[speakers[index]] = loads.argmin()
                loads[loads.argmin()] += sizes[index]
    return folds[material.speakers]


def fit_languages(
    material: Material, labels: tuple[str, ...], variance: np.ndarray, *, spare: bool = False
) -> tuple[Space, Languages]:
    """A linear discriminant, which also counts what differs between a language's two corpora as noise."""
    features, truth, count = material.heard.features, material.labels, len(labels)
    weights = np.sqrt(material.weights) * np.minimum(material.heard.seconds, 6)
    means, heard = group_means(features, truth, weights, count), np.isin(np.arange(count), truth)
    groups = truth * 2 + material.fleurs
    sizes = np.bincount(groups, weights, 2 * count)
    by_corpus = group_means(features, groups, weights, 2 * count) - means.repeat(2, axis=0)
    in_both = (sizes.reshape(-1, 2) > 0).all(axis=1).repeat(2)
    within = scatter(features - means[truth], weights) + scatter(by_corpus[in_both], sizes[in_both])
    origin = means[heard].mean(axis=0)
    found = directions(means[heard] - origin, within, SHRINKAGE * variance)
    values, vectors = eigh((means[heard] - origin) @ found)
    projection = found @ (vectors[:, 1:] / np.sqrt(values[1:]))
    extra = _spare(within + np.diag(SHRINKAGE * variance), projection, variance) if spare else 0 * projection
    scale = np.maximum(np.abs(extra).max(axis=1, keepdims=True), 1e-12) / 127
    space = Space(origin, projection, np.round(extra / scale).astype(np.int8), scale)
    clean = material.versions == ORIGINAL
    languages = Languages(
        unit(space.place(means)) * heard[:, None],
        whisper_columns(labels),
        group_means(softmax(material.heard.logits[clean]), truth[clean], weights[clean], count),
        (~np.isin(np.arange(count), truth[~material.fleurs])).astype(np.float32),
        commonness(labels) * heard,
        np.array([PRIORS.get(label, 0) for label in labels], np.float32),
    )
    return space, languages


def _spare(noise: np.ndarray, projection: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The main directions of `noise`, whitened, with all that `projection` shows taken out of them."""
    spread = np.sqrt(variance)[:, None]
    values, vectors = eigh(
        noise / spread / spread.T, subset_by_index=(len(noise) - SPARE_DIRECTIONS, len(noise) - 1)
    )
    main = vectors / spread / np.sqrt(values)
    main -= projection @ (projection.T @ noise @ main)
    values, vectors = eigh(main.T @ noise @ main)
    return main @ (vectors[:, values > 0.02] / np.sqrt(values[values > 0.02]))


def _importance(held: Material, trials: np.ndarray, common: np.ndarray) -> np.ndarray:
    """Row weights for the arbiter. In a familiar corpus languages count almost alike. The stranger the
    sound, the more they count as they do in the world, so that is what the arbiter falls back on."""
    worldliness = np.where(trials >= 2, 1, np.where(held.versions == DISGUISED, 0.5, 0.3))
    tilted = held.weights * np.exp(worldliness * common[held.labels])
    return tilted * (_TRIAL_WEIGHTS * np.bincount(trials, held.weights) / np.bincount(trials, tilted))[trials]


def _some_unheard(languages: Languages, random: np.random.Generator) -> Languages:
    """As if a few more languages had no recordings, to learn what to do for those that have none."""
    kept = ~(
        (random.random(len(languages.scarce)) < 0.06) & (languages.scarce > 0) & (languages.columns >= 0)
    )
    return replace(
        languages,
        centres=languages.centres * kept[:, None],
        mistaken_for=languages.mistaken_for * kept[:, None],
    )


def _fit_network(
    found: np.ndarray, truth: np.ndarray, weights: np.ndarray, random: np.random.Generator
) -> list[np.ndarray]:
    """The arbiter's three arrays, by Adam on the cross-entropy."""
    width = found.shape[2]
    arrays = [3 * np.eye(width)[0], random.normal(0, 0.3, (width, _HIDDEN_UNITS)), np.zeros(_HIDDEN_UNITS)]
    direct, inner, outer = arrays = [array.astype(np.float32) for array in arrays]
    momenta, squares = [0 * array for array in arrays], [0 * array for array in arrays]
    for step, batch in enumerate(random.choice(len(truth), (_STEPS, _BATCH), p=weights / weights.sum()), 1):
        inputs = found[batch].reshape(-1, width)
        hidden = np.tanh(inputs @ inner)
        errors = softmax((inputs @ direct + hidden @ outer).reshape(_BATCH, -1))
        errors[np.arange(_BATCH), truth[batch]] -= 1
        errors = errors.ravel() / _BATCH
        slopes = (
            errors @ inputs,
            (inputs * errors[:, None]).T @ (1 - hidden**2) * outer + _DECAY * inner,
            errors @ hidden + _DECAY * outer,
        )
        rate = 0.04 * (1 - step / _STEPS) * min(step / 50, 1)
        for array, slope, momentum, square in zip(arrays, slopes, momenta, squares, strict=True):
            momentum += 0.1 * (slope - momentum)
            square += 0.01 * (slope**2 - square)
            array -= rate * momentum / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return arrays
