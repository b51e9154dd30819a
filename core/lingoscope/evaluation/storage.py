"""Studies in a project, as safetensors: the scores, and versioned JSON for the rest."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from lingoscope.arrays import Array
from lingoscope.errors import LingoscopeError
from lingoscope.evaluation.corrections import up_to_date
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.records import Basis, Outcome
from lingoscope.evaluation.study import Study
from lingoscope.methods.registry import BUILT_IN
from lingoscope.project.project import Project
from lingoscope.project.records import SavedResult
from lingoscope.segments import Clip, Segment
from lingoscope.tables import printable

FORMAT_VERSION = 1
_KIND = "evaluation"
_LONGEST_NAME = 100
_PLAIN_FIELDS = ("model", "method", "target")
_ANSWER_FIELDS = ("given", "status", "guess", "speech_seconds", "trained_on", "fold")
_CLIP_FIELDS = ("language", "speaker", "gender", "split", "start", "end", "channel")


def stored_studies(project: Project) -> list[SavedResult]:
    """The newest first."""
    return project.results.of_kind(_KIND)[::-1]


def store(project: Project, study: Study) -> SavedResult:
    """Paths inside the project are kept relative to it, so that it can be moved."""
    basis = asdict(study.basis) | {"corpus": _relative(study.basis.corpus, project.folder)}
    parts = {
        "study": _encoded({"format_version": FORMAT_VERSION, "models": len(study.names), "basis": basis})
    }
    for number, test in enumerate(study.evaluations):
        for key, evaluation in ((f"{number} test", test), (f"{number} training", test.training)):
            if evaluation:
                parts[key] = _encoded(_packed(evaluation, project.folder))
                parts[f"{key} scores"] = np.ascontiguousarray(evaluation.log_scores)
    title = printable(study.title)
    name = title if len(title) <= _LONGEST_NAME else f"{title[: _LONGEST_NAME - 1]}…"
    return project.results.add(_KIND, name, safetensors.numpy.save(parts))


def load(project: Project, result_id: int) -> Study:
    """A stored study, with the labels that its clips have now."""
    name, folder = project.results.get(result_id).name, project.folder
    clip_of = cache(lambda path, *rest: Clip(folder / path, *rest))  # the models share their clips

    def evaluation(key: str) -> Evaluation:
        return _unpacked(json.loads(parts[key].tobytes()), parts[f"{key} scores"], basis, folder, clip_of)

    try:
        parts = safetensors.numpy.load(project.results.content(result_id))
        heading = json.loads(parts["study"].tobytes())
        if heading["format_version"] > FORMAT_VERSION:
            raise LingoscopeError(f"“{name}” was saved by a later release: upgrade Lingoscope to open it.")
        fields = heading["basis"]
        lists = {key: tuple(fields[key]) for key in ("skipped", "left_out")}
        basis = Basis(**fields | lists | {"corpus": folder / fields["corpus"]})
        evaluations = tuple(
            replace(
                evaluation(f"{n} test"),
                training=evaluation(f"{n} training") if f"{n} training" in parts else None,
            )
            for n in range(heading["models"])
        )
        return up_to_date(project, Study(evaluations))
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, IndexError) as error:
        raise LingoscopeError(f"The result “{name}” is damaged: evaluate again.") from error


def _encoded(fields: dict[str, Any]) -> Array:
    return np.frombuffer(json.dumps(fields).encode(), np.uint8)


def _relative(path: Path, folder: Path) -> str:
    inside = path.parts[: len(folder.parts)] == folder.parts
    return "/".join(path.parts[len(folder.parts) :]) if inside else str(path)


def _packed(evaluation: Evaluation, folder: Path) -> dict[str, Any]:
    """Column by column, which is several times as small and quick as clip by clip."""
    outcomes = evaluation.outcomes
    return {name: getattr(evaluation, name) for name in _PLAIN_FIELDS} | {
        "candidates": evaluation.candidates,
        "source": evaluation.source and _relative(Path(evaluation.source), folder),
        "fold_keys": evaluation.fold_keys,
        "paths": [_relative(o.clip.path, folder) for o in outcomes],
        "clips": {name: [getattr(o.clip, name) for o in outcomes] for name in _CLIP_FIELDS},
        "answers": {name: [getattr(o, name) for o in outcomes] for name in _ANSWER_FIELDS},
        "shortlists": [o.shortlist for o in outcomes],
        "timelines": [o.timeline and [(s.start, s.end, s.language) for s in o.timeline] for o in outcomes],
    }


def _unpacked(
    fields: dict[str, Any], scores: Array, basis: Basis, folder: Path, clip_of: Callable[..., Clip]
) -> Evaluation:
    labels = zip(*(fields["clips"][name] for name in _CLIP_FIELDS), strict=True)
    answers = zip(*(fields["answers"][name] for name in _ANSWER_FIELDS), strict=True)
    shortlists = fields.get("shortlists", [()] * len(fields["paths"]))  # 0.1.0 kept none
    outcomes = tuple(
        Outcome._make(
            (
                clip_of(path, *label),
                *answer,
                None if found is None else tuple(Segment(*s) for s in found),
                tuple(shortlist),
            )
        )
        for path, label, answer, found, shortlist in zip(
            fields["paths"], labels, answers, fields["timelines"], shortlists, strict=True
        )
    )
    return Evaluation(
        **{name: fields[name] for name in _PLAIN_FIELDS},
        basis=basis,
        source=source if (source := fields["source"]) in (None, *BUILT_IN) else str(folder / source),
        fold_keys=tuple(fields["fold_keys"]),
        candidates=tuple(fields["candidates"]),
        outcomes=outcomes,
        log_scores=scores.reshape(len(outcomes), len(fields["candidates"])),
    )
