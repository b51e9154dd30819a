"""The models in an evaluation, and which clips and candidates a list of languages leaves them."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lingoscope.analysis.pipeline import Languages, ModelChoice
from lingoscope.corpus.corpus import Corpus
from lingoscope.errors import UsageError
from lingoscope.languages import base_language, canonical, choose, match
from lingoscope.methods.model import Model
from lingoscope.methods.model_file import read_info
from lingoscope.methods.registry import BUILT_IN, model_path
from lingoscope.progress import Monitor
from lingoscope.project.names import unused
from lingoscope.training.overlap import trained_on
from lingoscope.training.settings import resolve
from lingoscope.training.targets import label_names

MAX_MODELS = 12


@dataclass(frozen=True)
class Recipe:
    """How to train a model. Cross-validation follows it once for each fold."""

    method: str
    settings: Mapping[str, object] = field(default_factory=dict)
    target: str = "language"
    extend: ModelChoice | None = None
    seed: int = 0


Contender = ModelChoice | Recipe
Contenders = Iterable[Contender] | Mapping[str, Contender]
Loader = Callable[[str, Monitor], Model]


def named(models: Contenders) -> dict[str, Contender]:
    """By distinct names."""
    pairs = list(models.items()) if isinstance(models, Mapping) else [(_name(one), one) for one in models]
    if not 1 <= len(pairs) <= MAX_MODELS:
        raise UsageError(f"Choose from 1 to {MAX_MODELS} models, not {len(pairs)}.")
    distinct: dict[str, Contender] = {}
    for name, given in pairs:
        distinct[unused(name, distinct.__contains__)] = given
    return distinct


def source_of(given: Contender) -> str | None:
    """What would load the model again, from any folder."""
    if isinstance(given, str) and given.lower() in BUILT_IN:
        return given.lower()
    return str(Path(given).absolute()) if isinstance(given, str | os.PathLike) else None


def prepare(
    models: Mapping[str, Contender], load: Loader, *, retrain: bool, monitor: Monitor
) -> dict[str, Model | Recipe]:
    """The models, loaded. With `retrain`, all but the built-in ones become recipes."""
    prepared: dict[str, Model | Recipe] = {}
    for name, given in models.items():
        if isinstance(given, Recipe):
            if not retrain:
                raise UsageError(f"{name} is not trained yet: train it first, or ask for cross-validation.")
            resolve(given.method, given.settings)
            prepared[name] = given
        else:
            model = given if isinstance(given, Model) else load(os.fspath(given), monitor)
            # Only models that `train` made record their data.
            built_in = source_of(given) in BUILT_IN or "data" not in model.info.details
            prepared[name] = _recipe_of(name, model) if retrain and not built_in else model
    if len(targets := sorted({target_of(one) for one in prepared.values()})) > 1:
        raise UsageError(
            f"Models that tell {targets[0]} cannot be compared with those that tell {targets[1]}."
        )
    return prepared


def target_of(contender: Model | Recipe) -> str:
    return contender.target if isinstance(contender, Recipe) else contender.info.target


def chosen_languages(
    languages: Languages, in_corpus: Iterable[str], in_models: Iterable[str]
) -> set[str] | None:
    """The labels, of the corpus or of a model, that a list of languages stands for. `en` takes in `en-US`."""
    if languages is None:
        return None
    available = sorted({*in_corpus, *in_models})
    named = set(choose(languages, available))
    return named | {label for label in available if base_language(label) in named}


def shared_languages(in_corpus: Sequence[str], models: Iterable[str]) -> list[str]:
    """Those of a corpus's languages that every one of the models, by name or file, knows."""
    infos = [read_info(model_path(model)) for model in models]
    known = [info.labels for info in infos if info.target == "language"]
    return [language for language in in_corpus if all(_knows(labels, language) for labels in known)]


def needs_cross_validation(corpus: Corpus, models: Iterable[str], monitor: Monitor) -> bool:
    """Whether the corpus has no test split, and one of the users' own models was trained on some of it."""
    if "test" in corpus.splits:
        return False
    infos = [read_info(model_path(model)) for model in models if model not in BUILT_IN]
    return any(any(trained_on(info, corpus.clips, (), monitor)) for info in infos)


def _knows(labels: Sequence[str], language: str) -> bool:
    return bool(match(language, labels)) or canonical(language) in map(base_language, labels)


def candidates_of(
    name: str, labels: Sequence[str], chosen: set[str] | None, truths: Iterable[str], target: str
) -> tuple[str, ...]:
    """Those of a model's labels that it may answer with. Fails if none of them can be right."""
    truths = sorted(set(truths))
    if target != "language":
        useful = bool(set(truths) & set(labels))
    else:
        if chosen is not None:
            wanted = {match(language, labels) for language in chosen}
            labels = [label for label in labels if label in wanted]
        useful = any(_knows(labels, truth) for truth in truths)
    if not useful:
        raise UsageError(f"{name} knows none of these clips' {target}s: {label_names(truths, target)}.")
    return tuple(labels)


def _name(contender: Contender) -> str:
    if isinstance(contender, str | os.PathLike):
        return Path(contender).stem
    return contender.method if isinstance(contender, Recipe) else contender.info.method


def _recipe_of(name: str, model: Model) -> Recipe:
    info = model.info
    extends = info.details.get("extends")
    base = extends.get("built_in") if isinstance(extends, dict) else None
    if extends and not (isinstance(base, str) and base in BUILT_IN):
        raise UsageError(f"{name} extends a model that is not built in, so it cannot be trained again here.")
    return Recipe(info.method, info.settings, info.target, base, info.seed)
