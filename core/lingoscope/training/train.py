"""Training any method on any corpus."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from lingoscope.corpus.corpus import select
from lingoscope.corpus.recordings import Survey, survey
from lingoscope.errors import ModelError, UsageError
from lingoscope.languages import UNDETERMINED, canonical
from lingoscope.methods.model import Model
from lingoscope.methods.model_file import MAX_LABELS, ModelInfo
from lingoscope.methods.registry import BUILT_IN, load_model, method_class
from lingoscope.methods.training_set import Example, TrainingSet
from lingoscope.parallel import single_threaded_blas
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.audit import amount
from lingoscope.training.corpora import CorpusLike, open_corpus
from lingoscope.training.overlap import training_hashes
from lingoscope.training.settings import resolve
from lingoscope.training.targets import by_label, group_of, label_names, label_of
from lingoscope.wording import counted

MAX_SEED = 2**32 - 1
_CHECKING_SHARE = 0.03


def train(
    corpus: CorpusLike,
    *,
    method: str = "neural",
    languages: str | Iterable[str] | None = None,
    split: str | None = None,
    target: str = "language",
    settings: Mapping[str, object] | None = None,
    preset: str | None = None,
    extend: str | os.PathLike[str] | Model | None = None,
    seed: int = 0,
    monitor: Monitor | None = None,
) -> Model:
    """Train a model on a corpus's `train` split, or on every row if it has no splits.

    `settings` change the method's defaults or its `preset`. `extend` adds the corpus's languages to a
    neural model, such as `fast`. Rows that cannot be used are skipped, with a warning to the monitor.
    """
    watcher = monitor or Monitor()
    chosen_settings = resolve(method, settings, preset)
    check_seed(seed)
    base = None if extend is None else _base_model(extend, method, target, watcher.part(0, 0))
    opened = open_corpus(corpus, watcher.part(0, 0))
    for problem in opened.problems:
        watcher.warn(f"Skipped: {problem}")
    clips = _labelled(
        select(opened.clips, split=split, languages=languages, monitor=watcher), target, watcher
    )
    labels = tuple(by_label(clips, target))
    _check_labels(labels, target, least=1 if base else 2)

    found = survey(clips, watcher.part(0, _CHECKING_SHARE))
    for problem in dict.fromkeys(found.unreadable.values()):
        watcher.warn(f"Skipped: {problem}")
    examples = _examples(found, labels, target)
    if base and target == "language":  # it may hold a language under a name, from before its code was known
        stored = {canonical(label): label for label in base.labels}
        labels = tuple(label if label in base.labels else stored.get(label, label) for label in labels)
    data = TrainingSet(labels, examples)
    info = ModelInfo(method, labels, chosen_settings, target=target, seed=seed)
    fitting = watcher.part(_CHECKING_SHARE, 1)
    with single_threaded_blas():
        kind: Any = method_class(method)
        model: Model = kind.extend(base, data, info, fitting) if base else kind.train(data, info, fitting)

    used = [example.clip for example in data.examples if example.clip not in data.skipped]
    silent = sum(reason.endswith("has no speech.") for reason in data.skipped.values())
    summary = _summary(used, found, target) | {
        "corpus": opened.name,
        "unreadable": len(opened.problems) + len(found.unreadable) + len(data.skipped) - silent,
        "silent": silent,
    }
    hashes = {*training_hashes(used), *(base.info.speakers if base else ())}
    details = {**model.info.details, "data": summary}
    if base:
        details["extends"] = _extension_record(extend, base)
    model.info = replace(model.info, speakers=tuple(sorted(hashes)), details=details)
    vars(model).pop("fingerprint", None)
    watcher.report(1, "Done")
    return model


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise UsageError(f"The seed must be from 0 to {MAX_SEED}, not {seed}.")


def _base_model(extend: str | os.PathLike[str] | Model, method: str, target: str, monitor: Monitor) -> Model:
    if not hasattr(method_class(method), "extend"):
        raise UsageError(f"Only the neural method can extend a model: {method} is trained afresh.")
    base = load_model(extend, monitor)
    if base.info.method != method:
        raise UsageError(f"Only a neural model can be extended, and this one is {base.info.method}.")
    if base.info.target != target:
        raise UsageError(f"This model tells {base.info.target}, so it cannot be taught a {target}.")
    return base


def _extension_record(extend: object, base: Model) -> dict[str, Any]:
    """Which model was extended, without its path, which means nothing on another computer."""
    built_in = extend.lower() if isinstance(extend, str) and extend.lower() in BUILT_IN else None
    return {"built_in": built_in, "fingerprint": base.fingerprint, "labels": len(base.labels)}


def _labelled(clips: Sequence[Clip], target: str, monitor: Monitor) -> list[Clip]:
    """The clips with a label for the target, once each, in an order that is not the corpus's own."""
    labelled = [clip for clip in clips if label_of(clip, target) not in (None, "", UNDETERMINED)]
    if not labelled:
        raise ModelError(f"No clip has a {target}: add a “{target}” column, or label some recordings.")
    if len(labelled) < len(clips):
        monitor.warn(f"Left out {counted(len(clips) - len(labelled), 'clip')} with no {target}.")
    return sorted(dict.fromkeys(labelled), key=lambda clip: (str(clip.path), clip.start or 0, repr(clip)))


def _check_labels(labels: Sequence[str], target: str, least: int) -> None:
    if len(labels) < least:
        other = ", or extend a built-in model with it" if target == "language" else ""
        raise ModelError(
            f"There is only one {target} to learn, {label_names(labels, target)}: "
            f"add recordings of a second {target}{other}."
        )
    if len(labels) > MAX_LABELS:
        raise ModelError(f"There are {len(labels)} {target}s to tell apart, and the limit is {MAX_LABELS}.")


def examples_of(found: Survey, labels: Sequence[str], target: str) -> list[Example]:
    """One for each readable clip. Copies of a recording go by one name, so that they land in one fold."""
    numbers = {label: number for number, label in enumerate(labels)}
    paths = {recording.digest: path for path, recording in found.recordings.items()}
    return [
        Example(clip, numbers[label_of(clip, target) or ""], group_of(clip, target, digest), paths[digest])
        for clip in found.clips
        for digest in [found.recordings[clip.path].digest]
    ]


def _examples(found: Survey, labels: Sequence[str], target: str) -> list[Example]:
    examples = examples_of(found, labels, target)
    if lost := sorted(set(range(len(labels))) - {example.label for example in examples}):
        names = label_names([labels[number] for number in lost], target)
        raise ModelError(f"No recording of {names} can be read: check the paths, or add recordings.")
    return examples


def _summary(clips: Sequence[Clip], found: Survey, target: str) -> dict[str, Any]:
    """How much a model was trained on, and what its held-out score can have held out."""
    groups = by_label(clips, target)
    amounts = {label: amount(some, found) for label, some in groups.items()}
    new_voices = all(clip.speaker for clip in clips) and all(each.speakers > 1 for each in amounts.values())
    return amount(clips, found)._asdict() | {
        "labels": {label: each._asdict() for label, each in amounts.items()},
        "held_out_by": "speaker" if new_voices else "recording",
        "one_recording": [
            label
            for label, some in groups.items()
            if len({found.recordings[c.path].digest for c in some}) == 1
        ],
    }
