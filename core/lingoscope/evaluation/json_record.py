"""What `evaluate --format json` writes."""

import json
from dataclasses import asdict
from typing import Any

import numpy as np

from lingoscope.arrays import Ints
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.notes import notes
from lingoscope.evaluation.study import Study
from lingoscope.evaluation.tables import band_name
from lingoscope.metrics import confusion


def json_text(study: Study) -> str:
    """One model's record or, for several, their records under `models` and their `differences`."""
    records = [_record(evaluation) for evaluation in study.evaluations]
    differences = [
        {"first": one.first.model, "second": one.second.model}
        | {name: getattr(one, name) for name in ("gain", "interval", "p_value", "significant")}
        for one in study.differences
    ]
    return (
        json.dumps(
            {"models": records, "differences": differences} if differences else records[0], allow_nan=False
        )
        + "\n"
    )


def _record(evaluation: Evaluation) -> dict[str, Any]:
    basis, counts = evaluation.basis, evaluation.counts
    detection, timeline, training = evaluation.detection, evaluation.timeline, evaluation.training
    per_label = zip(
        evaluation.labels,
        counts.sum(axis=1),
        confusion.recall(counts),
        confusion.precision(counts),
        strict=True,
    )
    return {
        "model": evaluation.model,
        "method": evaluation.method,
        "target": evaluation.target,
        "corpus": str(basis.corpus),
        "split": basis.split,
        "folds": basis.folds,
        **_matrix(evaluation),
        "accuracy_interval": evaluation.interval,
        "resampled_by": evaluation.unit,
        "balanced_accuracy": evaluation.balanced_accuracy,
        "cavg": evaluation.cavg,
        "cllr": detection.cllr if detection else None,
        "equal_error_rate": detection.equal_error_rate if detection else None,
        "calibration_error": evaluation.calibration_error,
        "chi_squared": confusion.chi_squared(counts),
        "degrees_of_freedom": confusion.degrees_of_freedom(counts),
        "timeline": timeline
        and asdict(timeline.error)
        | {
            "rate": timeline.error.rate,
            "wrong_share": timeline.error.wrong_share,
            "median_boundary_seconds": timeline.median_boundary,
        },
        "by_label": {
            label: {"clips": int(clips), "recall": _number(recall), "precision": _number(precision)}
            for label, clips, recall, precision in per_label
        },
        "by_length": {
            band_name(band): _score(evaluation, clips) for band, clips in evaluation.by_length.items()
        },
        "by_speaker": {name: _score(evaluation, clips) for name, clips in evaluation.by_speaker.items()},
        "sure": _score(evaluation, np.flatnonzero(evaluation.sure)),
        "shortlists": evaluation.shortlists and evaluation.shortlists._asdict(),
        "unseen": _score(evaluation, np.flatnonzero(evaluation.unseen)),
        "training": _matrix(training) if training else None,
        "no_guess": _clips(evaluation, np.flatnonzero(evaluation.guess < 0)),
        "likely_wrong_labels": _clips(evaluation, evaluation.suspects),
        "skipped": basis.skipped,
        "warnings": [note.text for note in notes(evaluation) if note.kind == "warning"],
        "notes": [note.text for note in notes(evaluation) if note.kind == "info"],
    }


def _matrix(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "clips": len(evaluation.outcomes),
        "labels": evaluation.labels,
        "confusion": evaluation.confusion.tolist(),
        "accuracy": evaluation.accuracy,
    }


def _score(evaluation: Evaluation, clips: Ints) -> dict[str, Any]:
    return {"clips": len(clips), "accuracy": evaluation.accuracy_of(clips)}


def _clips(evaluation: Evaluation, clips: Ints) -> list[dict[str, Any]]:
    return [
        {"path": str(evaluation.outcomes[index].clip.path)}
        | {name: getattr(evaluation.outcomes[index].clip, name) for name in ("start", "end", "channel")}
        | {"truth": evaluation.truths[index], "guess": evaluation.guesses[index]}
        | {"confidence": round(float(evaluation.confidence[index]), 4) if evaluation.guesses[index] else None}
        for index in clips
    ]


def _number(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
