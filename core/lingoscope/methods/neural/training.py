"""Users' neural models: one of their own labels, or a built-in one extended."""

from dataclasses import replace
from typing import Any

import numpy as np

from lingoscope.errors import ModelError
from lingoscope.languages import base_language, display_name
from lingoscope.methods import model_file
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.neural import installation, teaching
from lingoscope.methods.neural.cascade import Cascade
from lingoscope.methods.neural.embedding_set import EmbeddingSet
from lingoscope.methods.neural.heads import Projection, SubClassifier
from lingoscope.methods.neural.stage import Head, Stage
from lingoscope.methods.neural.subclassifiers import fit_subclassifier
from lingoscope.methods.registry import model_path
from lingoscope.methods.training_set import TrainingSet
from lingoscope.progress import Monitor

SMALLEST_ENCODER = "whisper-base"
# The share of its speech that a model is expected to meet in the labels that it was taught.
_SHARE_IN_EXTENSION, _SHARE_IN_OWN_MODEL = 0.1, 0.25
_NEW_CENTROID_GAIN = 1.25  # few voices give a noisy centroid, to which all cosines are too low
_ABSORBED_SHARE = 0.2
_NEVER, _ALWAYS = -30.0, 2.0


def own_model(data: TrainingSet, info: ModelInfo, monitor: Monitor) -> tuple[ModelInfo, Cascade]:
    """A classifier of the user's labels. If they are languages, the built-in head says when it is none."""
    encoder, languages = info.settings["encoder"], info.target == "language"
    names = list(dict.fromkeys([SMALLEST_ENCODER, encoder] if languages else [encoder]))
    sets = _embedded(data, names, info, monitor.part(0, 0.9))
    built_in, tensors = model_file.read(model_path("fast" if encoder == SMALLEST_ENCODER else "accurate"))
    heads = {name: Stage.from_tensors(name, tensors).head for name in built_in.details["embeddings"]}
    projection = head.projection if (head := heads.get(encoder)) else None
    among, details = fit_subclassifier(sets[-1], projection, info.seed, monitor.part(0.9, 1))
    fast = model_file.read_info(model_path("fast"))
    info, growth = replace(info, calibration=fast.calibration, details=details), float(tensors["growth"])
    if not languages:
        return info, Cascade((Stage(encoder, None, (among,)),), len(data.labels), growth)

    first = heads[SMALLEST_ENCODER]
    assert first is not None
    plan = teaching.Plan(_joined(built_in.labels, data.labels), data.labels)
    plan = teaching.with_prior(plan, first, sets[0], _SHARE_IN_OWN_MODEL, info.seed)
    among = _absorbing(among, plan.labels, data.labels, _same_languages(first, built_in.labels, sets[0]))
    gate = teaching.with_centroids(first, plan, sets[0].embeddings, sets[0].places(plan.labels))
    kept = gate.projection
    gate = replace(
        gate, projection=Projection(kept.origin, kept.projection, kept.spare[:, :0], kept.spare_scale)
    )
    stages = (Stage(SMALLEST_ENCODER, gate), Stage(encoder, None, (among,)))
    info = replace(info, details={**details, "scored": list(plan.labels)})
    if len(names) == 1:
        return info, Cascade((Stage(encoder, gate, (among,)),), len(plan.labels), growth)
    return info, Cascade(stages, len(plan.labels), growth, sure=_ALWAYS)


def extension(
    base: Cascade, known: tuple[str, ...], data: TrainingSet, info: ModelInfo, monitor: Monitor
) -> tuple[ModelInfo, Cascade]:
    """`base` with the labels of `data` added. Those that it has already move towards the new clips."""
    labels, first = _joined(known, data.labels), base.stages[0]
    assert first.head is not None
    sets = _embedded(data, [stage.encoder for stage in base.stages], info, monitor.part(0, 0.9))
    dialects = teaching.dialect_languages(first.head, known, sets[0])
    unheard = [name for number, name in enumerate(known) if not first.head.centroids.centres[number].any()]
    new = {*labels[len(known) :], *unheard} - dict(dialects).keys()
    plan = teaching.Plan(
        labels,
        tuple(name for name in data.labels if name in new),
        gain=_NEW_CENTROID_GAIN,
        languages=dialects,
    )
    plan = teaching.with_prior(plan, first.head, sets[0], _SHARE_IN_EXTENSION, info.seed)
    for name, language in dialects:
        if language not in data.labels:
            monitor.warn(
                f"{display_name(name)} will seldom be told from {display_name(language)} for sure: "
                f"add recordings of other {display_name(language)}, made in the same way."
            )
    stages, details = [], dict[str, Any]()
    for stage, taught in zip(base.stages, sets, strict=True):
        extended, details = teaching.extended(stage, plan, taught, info.seed, monitor.part(0.9, 1))
        stages.append(extended)
    details |= teaching.lost_by_others(first, stages[0], plan, data.labels)
    cascade = replace(base, stages=tuple(stages), label_count=len(labels))
    return replace(info, labels=labels, details=details), cascade


def _joined(known: tuple[str, ...], taught: tuple[str, ...]) -> tuple[str, ...]:
    labels = tuple(dict.fromkeys(known + taught))
    if len(labels) > model_file.MAX_LABELS:
        raise ModelError(f"That makes {len(labels)} labels, and the limit is {model_file.MAX_LABELS}.")
    return labels


def _embedded(
    data: TrainingSet, encoders: list[str], info: ModelInfo, monitor: Monitor
) -> list[EmbeddingSet]:
    edges, sets = (0, 1) if len(encoders) == 1 else (0, 0.15, 1), []
    for number, encoder in enumerate(encoders):
        installation.install(encoder, monitor.part(edges[number], edges[number]))
        sets.append(EmbeddingSet.of(data, encoder, info, monitor.part(*edges[number : number + 2])))
    return [replace(each, embeddings=each.embeddings.answered_by(sets[0].embeddings)) for each in sets]


def _same_languages(head: Head, known: tuple[str, ...], taught: EmbeddingSet) -> list[str]:
    """The built-in languages that the user's labels stand for, by their tags or by their sound."""
    guesses = head.logits(taught.embeddings).argmax(axis=1)
    found = {base_language(name) for name in taught.names}
    for number in range(len(taught.names)):
        own = guesses[(taught.labels == number) & taught.original]
        found |= {name for index, name in enumerate(known) if np.mean(own == index) >= _ABSORBED_SHARE}
    return [name for name in known if name in found and name not in taught.names]


def _absorbing(
    among: SubClassifier, labels: tuple[str, ...], own: tuple[str, ...], absorbed: list[str]
) -> SubClassifier:
    """`among` for the labels `own`, which also take all the probability of the `absorbed` ones."""
    places, more = np.array([labels.index(name) for name in (*own, *absorbed)]), len(absorbed)
    biases = np.pad(among.biases, (0, more), constant_values=_NEVER)
    return SubClassifier(places, np.pad(among.weights, ((0, 0), (0, more))), biases)
