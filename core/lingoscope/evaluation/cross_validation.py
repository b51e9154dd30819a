"""Cross-validation: each clip is judged by a model that never heard its speaker, or else its take."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from lingoscope import cache
from lingoscope.corpus.recordings import survey
from lingoscope.errors import LingoscopeError, ModelError, UsageError
from lingoscope.evaluation.contenders import Recipe
from lingoscope.methods.model import Model
from lingoscope.methods.model_file import ModelInfo
from lingoscope.methods.registry import load_model, method_class
from lingoscope.methods.training_set import fold_numbers
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.settings import resolve
from lingoscope.training.targets import label_of
from lingoscope.training.train import examples_of, train

MAX_FOLDS = 50
_INFO = "model info"


def deal(
    clips: Sequence[Clip], count: int, target: str, seed: int, monitor: Monitor
) -> tuple[list[list[Clip]], list[Clip], dict[Clip, str]]:
    """Up to `count` folds, the clips that can never be held out, and the reasons for unreadable ones."""
    found = survey(list(dict.fromkeys(clips)), monitor)
    examples = examples_of(found, sorted({label_of(clip, target) or "" for clip in found.clips}), target)
    folds: dict[int, list[Clip]] = {}
    for clip, number in zip(
        found.clips, fold_numbers(examples, count, seed) if examples else [], strict=True
    ):
        folds.setdefault(number, []).append(clip)
    kept = folds.pop(-1, [])
    if len(folds) < 2:
        raise LingoscopeError(
            f"Cross-validation holds out whole speakers or recordings, so it needs at least two for each "
            f"{target}: add recordings."
        )
    return [folds[number] for number in sorted(folds)], kept, dict(found.unreadable)


def check_count(count: int) -> None:
    if not 2 <= count <= MAX_FOLDS:
        raise UsageError(f"The number of folds must be from 2 to {MAX_FOLDS}, not {count}.")


def fold_models(
    recipe: Recipe, folds: Sequence[Sequence[Clip]], kept: Sequence[Clip], monitor: Monitor
) -> Iterator[tuple[Model, str, Monitor]]:
    """For each fold, a model trained on all the others, its key in the cache, and a monitor for scoring."""
    for number in range(len(folds)):
        step = staged(
            monitor.part(number / len(folds), (number + 1) / len(folds)), f"fold {number + 1} of {len(folds)}"
        )
        clips = [*(clip for other, fold in enumerate(folds) if other != number for clip in fold), *kept]
        key, fitting = _model_key(recipe, clips, step), replace(step.part(0, 0.8), on_warning=None)
        try:
            model = cached_model(key, fitting) or _trained(recipe, clips, key, fitting)
        except ModelError as error:
            raise ModelError(
                f"{recipe.method} cannot be trained with fold {number + 1} held out. {error}"
            ) from error
        yield model, key, step.part(0.8, 1)


def cached_model(key: str, monitor: Monitor) -> Model | None:
    """A fold's model, until the cache lets go of it."""
    if not (tensors := cache.get_arrays(key)) or _INFO not in tensors:
        return None
    info = ModelInfo.from_json(tensors.pop(_INFO).tobytes().decode())
    return method_class(info.method).from_tensors(info, tensors, monitor)


def _trained(recipe: Recipe, clips: Sequence[Clip], key: str, monitor: Monitor) -> Model:
    model = train(
        clips,
        method=recipe.method,
        split="all",
        target=recipe.target,
        settings=recipe.settings,
        extend=recipe.extend,
        seed=recipe.seed,
        monitor=monitor,
    )
    cache.put_arrays(key, model.tensors() | {_INFO: np.frombuffer(model.info.to_json().encode(), np.uint8)})
    return model


def _model_key(recipe: Recipe, clips: Sequence[Clip], monitor: Monitor) -> str:
    base = recipe.extend and load_model(recipe.extend, monitor).fingerprint
    settings = resolve(recipe.method, recipe.settings)
    digest = hashlib.sha256(ascii((recipe.method, settings, recipe.target, recipe.seed, base)).encode())
    for clip in clips:
        monitor.check()
        digest.update(str(cache.file_key(clip.path, clip)).encode())
    return digest.hexdigest()


def staged(monitor: Monitor, prefix: str) -> Monitor:
    """A monitor that names a larger step before each stage."""
    if not (report := monitor.on_progress):
        return monitor
    return replace(
        monitor, on_progress=lambda done, stage: report(done, f"{prefix}: {stage}" if stage else prefix)
    )
