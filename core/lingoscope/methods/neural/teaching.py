"""Teaching users' own labels: a classifier of their own, or new centres in a built-in head."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lingoscope.arrays import Array, Floats, Ints, log_softmax, softmax
from lingoscope.audio.utterance import Utterance
from lingoscope.languages import base_language
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural.augmentation import augmented
from lingoscope.methods.neural.discriminant import directions, group_means, scatter, variances
from lingoscope.methods.neural.embedding import Embeddings, Encoding
from lingoscope.methods.neural.encoders import ENCODERS, WHISPER_LANGUAGES
from lingoscope.methods.neural.heads import Head, Languages, Space, Split, length_factor, unit
from lingoscope.methods.neural.stage import Stage
from lingoscope.methods.training_set import Example, FrontEnd, TrainingSet, fold_numbers
from lingoscope.progress import Monitor

PIECE_SECONDS = 8.0
TAUGHT_PRIOR = 2.5
"""Whoever teaches a language expects to meet it, so it starts twelve times as likely as a rare one."""
_FOLDS = 4
_BUILT_IN_WORTH_SECONDS = 600.0
# Of the two experts of a split: one in the built-in space, one on all features.
_USUAL_WEIGHTS = {"language": (0.15, 0.005), "other": (0.01, 0.02)}


@dataclass(frozen=True)
class Lessons:
    """The embeddings of all clips. Each row has the number of its example, and may be disguised."""

    names: tuple[str, ...]
    target: str
    examples: list[Example]
    heard: Embeddings
    owners: Ints
    original: Array

    @property
    def labels(self) -> Ints:
        return np.array([example.label for example in self.examples])[self.owners]

    def only(self, names: tuple[str, ...]) -> "Lessons":
        """The lessons of some labels, numbered afresh."""
        kept = [n for n, example in enumerate(self.examples) if self.names[example.label] in names]
        examples = [
            replace(e, label=names.index(self.names[e.label])) for e in map(self.examples.__getitem__, kept)
        ]
        rows = np.isin(self.owners, kept)
        owners = np.searchsorted(kept, self.owners[rows])
        return Lessons(names, self.target, examples, self.heard[rows], owners, self.original[rows])

    def folds(self, seed: int) -> Iterator[Array]:
        """Masks of rows to hold out. Every label is among the other rows."""
        numbers, labels = np.array(fold_numbers(self.examples, _FOLDS, seed))[self.owners], self.labels
        for held in (numbers == fold for fold in range(_FOLDS)):
            if held.any() and len(np.unique(labels[~held])) == len(self.names):
                yield held

    def held_out_details(self, scores: Floats, held: Array, truth: Ints) -> dict[str, Any]:
        """The accuracy of held-out `scores` (rows, labels), over whole clips as they were recorded."""
        rows = held & self.original
        if not rows.any():
            return {}
        clips, first, numbers = np.unique(self.owners[rows], return_index=True, return_inverse=True)
        means = group_means(scores[rows], numbers, self.heard.seconds[rows], len(clips))
        accuracy = float(np.mean(means.argmax(axis=1) == truth[rows][first]))
        return {"held_out_accuracy": accuracy, "held_out_clips": len(clips)}


def lessons(data: TrainingSet, encoder: str, info: ModelInfo, monitor: Monitor) -> Lessons:
    # A disguise changes the voice, which is the very thing to learn when the labels are not languages.
    disguises = info.settings["disguises"] if info.target == "language" else 0

    def embedded(utterance: Utterance) -> Floats:
        random, rows = np.random.default_rng(zlib.crc32(utterance.samples.tobytes())), []
        for copy in range(disguises + 1):
            monitor.check()
            rows.append(
                Encoding(encoder, augmented(utterance.samples, random) if copy else utterance.samples)
                .whole()
                .rows
            )
        return np.vstack(rows)

    front_end = FrontEnd(f"{ENCODERS[encoder].embedding}, {disguises} disguises", embedded, PIECE_SECONDS)
    found = data.features(front_end, monitor)
    rows = np.vstack([array for clip in found for array in clip.arrays])
    owners = np.repeat(np.arange(len(found)), [sum(map(len, clip.arrays)) for clip in found])
    original = np.arange(len(rows)) % (disguises + 1) == 0
    return Lessons(
        data.labels, info.target, [clip.example for clip in found], Embeddings(rows), owners, original
    )


def fit_split(taught: Lessons, space: Space, seed: int, monitor: Monitor) -> tuple[Split, dict[str, Any]]:
    """Two linear discriminants, weighted by how they do on held-out speakers.

    One works in the built-in space, which is deaf to microphones and needs few clips. The other works on
    all features, and so can hear what that space leaves out, such as an accent or a voice.
    """
    heard, labels, count = taught.heard, taught.labels, len(taught.names)
    scores, held_out = np.zeros((2, len(labels), count), np.float32), np.zeros(len(labels), bool)
    for number, held in enumerate(taught.folds(seed)):
        monitor.report(number / (_FOLDS + 1), "Checking on held-out clips")
        weights, biases = _experts(heard[~held], labels[~held], count, space, monitor)
        scores[:, held] = (heard.features[held] @ weights + biases[:, None]) * length_factor(heard[held])
        held_out |= held
    monitor.report(_FOLDS / (_FOLDS + 1), "Fitting the head")
    usual = np.array(_USUAL_WEIGHTS.get(taught.target, _USUAL_WEIGHTS["other"]))
    mix = fit_mix(scores[:, held_out], labels[held_out], usual, len(np.unique(taught.owners[held_out])))
    weights, biases = _experts(heard, labels, count, space, monitor)
    split = Split(np.arange(count), np.tensordot(mix, weights, 1), mix @ biases)
    return split, taught.held_out_details(np.tensordot(mix, scores, 1), held_out, labels)


def fit_mix(scores: Floats, truth: Ints, usual: Floats, clips: int) -> Floats:
    """Positive weights for `scores` (experts, rows, labels). Few clips leave them near `usual`."""
    from scipy.optimize import minimize

    def loss(change: Floats) -> float:
        logs = log_softmax(np.tensordot(usual * np.exp(change), scores, 1))
        return float(-logs[np.arange(len(truth)), truth].mean() + change @ change / clips)

    change = minimize(loss, np.zeros(len(usual)), method="L-BFGS-B").x if clips else 0
    mix: Floats = (usual * np.exp(change)).astype(np.float32)
    return mix


def _experts(
    heard: Embeddings, labels: Ints, count: int, space: Space, monitor: Monitor
) -> tuple[Floats, Floats]:
    """Weights (2, features, labels) and biases (2, labels)."""
    means = group_means(heard.features, labels, heard.seconds, count)
    centre = means.mean(axis=0)
    within = scatter(heard.features - means[labels], heard.seconds)
    monitor.check()
    shrinkage = (0.2 + 200 / len(labels)) * variances(heard.features)
    general = directions(means - centre, within, shrinkage)
    weights = np.stack([space.projection @ ((means - centre) @ space.projection).T, general])
    return weights, -np.einsum("lf,efl->el", (means + centre) / 2, weights)


def extended(
    stage: Stage, labels: tuple[str, ...], taught: Lessons, seed: int, monitor: Monitor
) -> tuple[Stage, dict[str, Any]]:
    """The stage with `labels`, which begin with its own. Its head decides whether speech is in one of the
    new labels, and a split decides which. The held-out score is that of the head, among all labels."""
    assert stage.head is not None
    truth = np.array([labels.index(name) for name in taught.names])[taught.labels]
    scores, held_out = np.zeros((len(truth), len(labels)), np.float32), np.zeros(len(truth), bool)
    for held in taught.folds(seed):
        monitor.check()
        head = with_centres(stage.head, labels, taught.heard[~held], truth[~held])
        scores[held], held_out = head.logits(taught.heard[held]), held_out | held
    splits = stage.splits
    if len(new := labels[stage.label_count :]) > 1:
        split = fit_split(taught.only(new), stage.head.space, seed, monitor)[0]
        splits += (replace(split, labels=split.labels + stage.label_count),)
    head = with_centres(stage.head, labels, taught.heard, truth)
    return Stage(stage.encoder, len(labels), head, splits), taught.held_out_details(scores, held_out, truth)


def with_centres(head: Head, labels: tuple[str, ...], heard: Embeddings, truth: Ints) -> Head:
    """The head with centres for new labels, and its old ones moved by as much as the new speech is worth."""
    old, count = head.languages, len(labels)
    added = count - len(old.columns)
    seconds = np.bincount(truth, heard.seconds, count)
    worth = np.pad(old.centres.any(axis=1), (0, added)) * _BUILT_IN_WORTH_SECONDS
    share = (seconds / np.maximum(seconds + worth, 1e-9)).astype(np.float32)[:, None]

    def moved(known: Floats, found: Floats) -> Floats:
        return (1 - share) * np.pad(known, ((0, added), (0, found.shape[1] - known.shape[1]))) + share * found

    first_heard = (seconds > 0) & (worth == 0)
    space = head.space.widened(group_means(heard.features, truth, heard.seconds, count)[first_heard])
    centres = unit(group_means(space.place(heard.features), truth, heard.seconds, count))
    priors = np.pad(old.priors, (0, added))
    languages = Languages(
        unit(moved(old.centres, centres)),
        whisper_columns(labels),
        moved(old.mistaken_for, group_means(softmax(heard.logits), truth, heard.seconds, count)),
        np.where(first_heard, np.float32(1), np.pad(old.scarce, (0, added))),
        np.pad(old.commonness, (0, added)),
        np.where(first_heard, np.float32(TAUGHT_PRIOR), priors),
    )
    return Head(space, languages, head.arbiter)


def whisper_columns(labels: tuple[str, ...]) -> Ints:
    """Each label's place among Whisper's logits, or -1. A dialect such as `en-GB` has its language's."""
    places = {language: place for place, language in enumerate(WHISPER_LANGUAGES)}
    return np.array([places.get(base_language(label), -1) for label in labels])
