"""Evaluating one model on a corpus, or several on the same clips."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from lingoscope.analysis.pipeline import Languages
from lingoscope.corpus.corpus import EVERY_SPLIT, Corpus, select, splits_of
from lingoscope.errors import LingoscopeError
from lingoscope.evaluation import cross_validation
from lingoscope.evaluation.contenders import (
    Contender,
    Contenders,
    Loader,
    Recipe,
    candidates_of,
    chosen_languages,
    named,
    prepare,
    source_of,
    target_of,
)
from lingoscope.evaluation.corrections import Corrections
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.records import Basis
from lingoscope.evaluation.scoring import Answers
from lingoscope.evaluation.study import Study
from lingoscope.languages import match
from lingoscope.methods.model import Model
from lingoscope.methods.registry import load_model
from lingoscope.progress import Monitor
from lingoscope.segments import Clip
from lingoscope.training.corpora import CorpusLike, open_corpus
from lingoscope.training.overlap import trained_on
from lingoscope.training.targets import label_names, label_of
from lingoscope.wording import counted

_FEWEST_TRAINING_CLIPS = 500


def evaluate(
    corpus: CorpusLike,
    *,
    model: Contender = "fast",
    languages: Languages = None,
    split: str | None = None,
    folds: int | None = None,
    monitor: Monitor | None = None,
) -> Evaluation:
    """Measure a model on a corpus's `test` split, or on every row if it has no splits. See `compare`."""
    return compare(
        corpus, [model], languages=languages, split=split, folds=folds, monitor=monitor
    ).evaluations[0]


def compare(
    corpus: CorpusLike,
    models: Contenders,
    *,
    languages: Languages = None,
    split: str | None = None,
    folds: int | None = None,
    training: bool = False,
    corrections: Corrections | None = None,
    seed: int = 0,
    load: Loader = load_model,
    monitor: Monitor | None = None,
) -> Study:
    """Measure models, given in a list or by name, on the same clips.

    `languages` limits both the clips and the candidates. `folds` asks for cross-validation within the
    `train` split, in which every model but the built-in ones is trained afresh for each fold. `training`
    also scores clips that each model was trained on. Rows that cannot be read are skipped and listed.
    """
    watcher = monitor or Monitor()
    if folds is not None:
        cross_validation.check_count(folds)
    opened = open_corpus(corpus, watcher.part(0, 0))
    models = named(models)
    contenders = prepare(models, load, retrain=folds is not None, monitor=watcher.part(0, 0))
    target = target_of(next(iter(contenders.values())))
    everything, given = _corrected(opened, corrections)
    known = [label for one in contenders.values() if target == "language" for label in _labels(one, ())]
    chosen = chosen_languages(languages, {clip.language for clip in everything}, known)
    default = "train" if folds else "test"
    left_out: list[str] = []
    rows = select(everything, split=split, default=default, monitor=Monitor(on_warning=left_out.append))
    clips = _usable(rows, chosen, target, left_out)
    truths = {label_of(clip, target) or "" for clip in clips}
    answers = {
        name: Answers(candidates_of(name, _labels(one, truths), chosen, truths, target))
        for name, one in contenders.items()
    }
    seen = {name: Answers(found.candidates) for name, found in answers.items()}

    dealt: list[list[Clip]] = []
    kept: list[Clip] = []
    errors: dict[Clip, str] = {}
    if folds:
        dealt, kept, errors = cross_validation.deal(clips, folds, target, seed, watcher.part(0, 0))
        if kept:
            names = label_names(sorted({label_of(clip, target) or "" for clip in kept}), target)
            left_out.append(
                f"Only trained on, never tested: {counted(len(kept), 'clip')} of {names}, from a speaker or "
                f"recording that holds all there is of one {target}."
            )
    tested = [clip for fold in dealt for clip in fold] or clips
    for number, (name, one) in enumerate(contenders.items()):
        step = cross_validation.staged(watcher.part(number / len(answers), (number + 1) / len(answers)), name)
        share = 0.6 if training else 1
        if isinstance(one, Recipe):
            for fold, (model, key, part) in enumerate(cross_validation.fold_models(one, dealt, kept, step)):
                answers[name].fold_keys.append(key)
                answers[name].score(model, dealt[fold], clips, part.part(0, share))
                if training:
                    seen[name].fold_keys.append(key)
                    seen[name].score(model, dealt[fold - 1], (), part.part(share, 1), timelines=False)
        else:
            heard = _heard(one, _limited(everything, chosen), truths, len(tested), step) if training else []
            share = len(tested) / (len(tested) + len(heard))
            answers[name].score(one, tested, everything, step.part(0, share))
            seen[name].score(one, heard, (), step.part(share, 1), timelines=False)
        errors |= answers[name].errors

    scored = [clip for clip in clips if all(clip in found.outcomes for found in answers.values())]
    if not scored:
        raise LingoscopeError(f"None of the clips can be read. {next(iter(errors.values()))}")
    split = split or (default if splits_of(everything) else EVERY_SPLIT)
    skipped = (*opened.problems, *dict.fromkeys(errors.values()))
    basis = Basis(
        opened.path.absolute(),
        opened.name,
        split.strip().lower(),
        len(dealt) or None,
        skipped,
        tuple(left_out),
    )
    evaluations = []
    for name, one in contenders.items():
        method = one.method if isinstance(one, Recipe) else one.info.method
        blank = Evaluation(name, method, target, basis, (), (), np.zeros(0), source_of(models[name]))
        heard = list(seen[name].outcomes)
        beside = _filled(blank, seen[name], heard, given) if heard else None
        evaluations.append(replace(_filled(blank, answers[name], scored, given), training=beside))
    return Study(tuple(evaluations))


def _corrected(corpus: Corpus, corrections: Corrections | None) -> tuple[list[Clip], dict[Clip, str]]:
    """The clips with absolute paths and corrected languages, and the languages that were corrected."""
    if not corpus.clips:
        raise LingoscopeError(
            f"{corpus.name or 'The corpus'} has no labelled clips: label some recordings first."
        )
    clips, given = [], {}
    corrected = corrections.applied(corpus) if corrections else corpus
    for clip, correction in zip(corpus.clips, corrected.clips, strict=True):
        language, fixed = label_of(clip) or "", label_of(correction) or ""
        unchanged = fixed == clip.language and clip.path.is_absolute()
        clips.append(clip if unchanged else replace(clip, path=clip.path.absolute(), language=fixed))
        if fixed != language:
            given[clips[-1]] = language
    return clips, given


def _labels(contender: Model | Recipe, truths: Iterable[str]) -> Sequence[str]:
    if not isinstance(contender, Recipe):
        return contender.labels
    return sorted({*truths, *(load_model(contender.extend).labels if contender.extend else ())})


def _limited(clips: Sequence[Clip], chosen: set[str] | None) -> list[Clip]:
    """The clips in the chosen languages. A tag that no clip has falls back to its language."""
    if chosen is None:
        return list(clips)
    languages = {clip.language for clip in clips}
    wanted = chosen | (languages & {match(label, sorted(languages)) for label in chosen})
    return [clip for clip in clips if clip.language in wanted]


def _usable(rows: Sequence[Clip], chosen: set[str] | None, target: str, left_out: list[str]) -> list[Clip]:
    if not (clips := _limited(rows, chosen)):
        raise LingoscopeError(
            f"These rows of the corpus have no clips in {label_names(sorted(chosen or ()))}."
        )
    labelled = [clip for clip in clips if label_of(clip, target)]
    if not labelled:
        raise LingoscopeError(f"The model tells {target}, and no clip has one: add a “{target}” column.")
    if len(labelled) < len(clips):
        left_out.append(f"Left out {counted(len(clips) - len(labelled), 'clip')} with no {target}.")
    return labelled


def _heard(
    model: Model, clips: Sequence[Clip], truths: set[str], tested: int, monitor: Monitor
) -> list[Clip]:
    """Clips that the model was trained on, thinned evenly so that they cost no more than the test."""
    clips = [clip for clip in clips if label_of(clip, model.info.target) in truths]
    overlaps = trained_on(model.info, clips, (), monitor)
    heard = [clip for clip, overlap in zip(clips, overlaps, strict=True) if overlap == "recording"]
    most = min(len(heard), max(tested, _FEWEST_TRAINING_CLIPS))
    return [heard[index * len(heard) // most] for index in range(most)]


def _filled(
    blank: Evaluation, answers: Answers, clips: Sequence[Clip], given: Mapping[Clip, str]
) -> Evaluation:
    outcomes = (answers.outcomes[clip] for clip in clips)
    return replace(
        blank,
        candidates=answers.candidates,
        fold_keys=tuple(answers.fold_keys),
        outcomes=tuple(o._replace(given=given[o.clip]) if o.clip in given else o for o in outcomes),
        log_scores=np.array([answers.log_scores[clip] for clip in clips]),
    )
