"""Teaching a built-in head new labels, and measuring what that takes from its other languages."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import safetensors.numpy

from lingoscope.arrays import Floats, Ints, softmax
from lingoscope.languages import base_language
from lingoscope.methods.neural.discriminant import group_means
from lingoscope.methods.neural.embedding import Embeddings
from lingoscope.methods.neural.embedding_set import EmbeddingSet
from lingoscope.methods.neural.heads import Centroids, SubClassifier, unit, whisper_columns
from lingoscope.methods.neural.stage import Head, Stage
from lingoscope.methods.neural.subclassifiers import fit_dialects, fit_subclassifier
from lingoscope.progress import Monitor
from lingoscope_resources import RESOURCES

REFERENCE = RESOURCES / "models" / "whisper-base-reference.safetensors"
"""Embeddings of a few phrases in each built-in language, in 8 bits."""

_BUILT_IN_WORTH_SECONDS = 600.0
_TRIED_PRIORS = (0.0, -0.5, -1.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0)
_DIALECT_SHARE, _DIALECT_PROBABILITY = 0.8, 0.8


@dataclass(frozen=True)
class Plan:
    """The model's `labels` afterwards, those that get a `prior`, and the language of each dialect.

    The cosines of a favoured label that is new are multiplied by `gain`.
    """

    labels: tuple[str, ...]
    favoured: tuple[str, ...]
    prior: float = 0.0
    gain: float = 1.0
    languages: tuple[tuple[str, str], ...] = ()


def dialect_languages(
    head: Head, known: tuple[str, ...], taught: EmbeddingSet
) -> tuple[tuple[str, str], ...]:
    """The new labels that are a dialect of a `known` language, by their tag or by their sound."""
    probabilities, found = softmax(head.logits(taught.embeddings))[:, : len(known)], []
    for number, name in enumerate(taught.names):
        sure = (probabilities[(taught.labels == number) & taught.original] > _DIALECT_PROBABILITY).mean(
            axis=0
        )
        by_sound = known[sure.argmax()] if sure.max() >= _DIALECT_SHARE else None
        language = base_language(name) if base_language(name) in known else by_sound
        if name not in known and language:
            found.append((name, language))
    return tuple(found)


def with_prior(plan: Plan, head: Head, taught: EmbeddingSet, share: float, seed: int) -> Plan:
    """With the prior that makes the fewest errors when `share` of all speech is in the taught labels."""
    scores, held = _held_out(plan, head, taught, seed)
    if not (rows := held & taught.original).any() or not plan.favoured:
        return plan
    reference, truth, margin = _reference(plan.labels, taught.names)
    others = with_centroids(head, plan, taught.embeddings, taught.places(plan.labels)).logits(reference)
    others[np.arange(len(truth)), truth] -= margin
    favoured = np.isin(plan.labels, plan.favoured)

    def errors(prior: float) -> float:
        own, other = (
            (each[:, : len(favoured)] + prior * favoured).argmax(axis=1) for each in (scores[rows], others)
        )
        misses, false_alarms = np.mean(own != taught.places(plan.labels)[rows]), np.mean(favoured[other])
        return float(share * misses + (1 - share) * false_alarms)

    return replace(plan, prior=min(_TRIED_PRIORS, key=errors))


def extended(
    stage: Stage, plan: Plan, taught: EmbeddingSet, seed: int, monitor: Monitor
) -> tuple[Stage, dict[str, Any]]:
    """The stage with the plan's labels, and its held-out score among all of them.

    The head decides whether speech is in one of the new labels, and sub-classifiers decide which.
    """
    assert stage.head is not None
    labels, truth = plan.labels, taught.places(plan.labels)
    details = taught.held_out_details(*_held_out(plan, stage.head, taught, seed), truth)
    monitor.check()
    head = with_centroids(stage.head, plan, taught.embeddings, truth)
    added = _dialect_subclassifiers(head, plan, taught)
    rivals = {*labels[len(stage.head.centroids.priors) :], *(language for _, language in plan.languages)}
    if len(names := tuple(name for name in taught.names if name in rivals)) > 1:
        among = fit_subclassifier(taught.only(names), stage.head.projection, seed, monitor)[0]
        added.append(replace(among, labels=np.array([labels.index(name) for name in names])))
    return Stage(stage.encoder, head, (*stage.subclassifiers, *added)), details


def lost_by_others(before: Stage, after: Stage, plan: Plan, taught: tuple[str, ...]) -> dict[str, Any]:
    """How much less often the reference phrases of the other languages are right, and which lose most."""
    reference, truth, margin = _reference(plan.labels, taught)

    def right(stage: Stage) -> Floats:
        assert stage.head is not None
        scores = stage.log_probabilities(reference, reference.seconds)[:, : len(stage.head.centroids.priors)]
        scores[np.arange(len(truth)), truth] -= margin
        found: Floats = (scores.argmax(axis=1) == truth).astype(float)
        return found

    lost = right(before) - right(after)
    by_label = np.bincount(truth, lost)
    losers = [plan.labels[label] for label in np.argsort(-by_label, kind="stable")[:3] if by_label[label] > 1]
    return {"others_lost": max(float(lost.mean()), 0.0), "others_lost_most": losers}


def with_centroids(head: Head, plan: Plan, embeddings: Embeddings, truth: Ints) -> Head:
    """With centroids for new labels, and the old ones moved by as much as the new speech is worth."""
    old, count, lengths = head.centroids, len(plan.labels), embeddings.seconds
    added = count - len(old.columns)
    seconds = np.bincount(truth, lengths, count)
    worth = np.pad(old.centres.any(axis=1), (0, added)) * _BUILT_IN_WORTH_SECONDS
    shares = (seconds / np.maximum(seconds + worth, 1e-9)).astype(np.float32)[:, None]
    first_heard = (seconds > 0) & (worth == 0)
    projection = head.projection.widened(group_means(embeddings.features, truth, lengths, count)[first_heard])
    found = unit(group_means(projection.apply(embeddings.features), truth, lengths, count))
    known = np.pad(old.centres, ((0, added), (0, found.shape[1] - old.centres.shape[1])))
    priors = np.where(
        np.isin(plan.labels, plan.favoured), np.float32(plan.prior), np.pad(old.priors, (0, added))
    )
    new = first_heard & np.isin(plan.labels, plan.favoured)
    gains = np.where(new, plan.gain, np.linalg.norm(known, axis=1).clip(1))[:, None].astype(np.float32)
    centroids = Centroids(
        gains * unit((1 - shares) * known + shares * found), whisper_columns(plan.labels), priors
    )
    answers = group_means(softmax(embeddings.logits), truth, lengths, count)
    return Head(projection, centroids, head.fusion.taught(shares, answers, first_heard))


def _dialect_subclassifiers(head: Head, plan: Plan, taught: EmbeddingSet) -> list[SubClassifier]:
    labels, rows = plan.labels, taught.original
    return [
        fit_dialects(
            head,
            labels.index(language),
            [labels.index(name) for name, own in plan.languages if own == language],
            taught.embeddings[rows],
            taught.places(labels)[rows],
            taught.owners[rows],
        )
        for language in dict.fromkeys(language for _, language in plan.languages)
        if language not in taught.names
    ]


def _held_out(plan: Plan, head: Head, taught: EmbeddingSet, seed: int) -> tuple[Floats, Ints]:
    """Logits (rows, labels) from heads that were taught without each row, and which rows have them."""
    truth, count = taught.places(plan.labels), len(plan.labels)
    scores, held_out = np.zeros((len(truth), count), np.float32), np.zeros(len(truth), bool)
    for held in taught.folds(seed):
        without = with_centroids(head, plan, taught.embeddings[~held], truth[~held])
        scores[held], held_out = without.logits(taught.embeddings[held])[:, :count], held_out | held
    return scores, held_out


def _reference(labels: tuple[str, ...], taught: tuple[str, ...]) -> tuple[Embeddings, Ints, float]:
    """The reference phrases of all but the `taught` languages, and their places among `labels`.

    The head knows their voices. With the margin taken off their own label, they do as well as new voices.
    """
    stored = safetensors.numpy.load_file(REFERENCE)
    names = stored["languages"].tobytes().decode().split()
    kept = [name in labels and name not in taught for name in names]
    rows = stored["rows"][kept] * stored["scale"] + stored["centre"]
    places = np.array([labels.index(name) for name in np.array(names)[kept]])
    return Embeddings(rows), places, float(stored["margin"])
