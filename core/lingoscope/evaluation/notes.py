"""What a result does and does not show, in words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from lingoscope.arrays import Array, Ints
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.study import Study
from lingoscope.methods.registry import BUILT_IN
from lingoscope.training.targets import label_names
from lingoscope.wording import counted

_FEW_GROUPS = 10


class Note(NamedTuple):
    """A `warning` says that the figures mislead. `clips` are the ones that it is about, if only some."""

    kind: Literal["warning", "info"]
    title: str
    text: str
    clips: Ints | None = None


def notes(evaluation: Evaluation) -> list[Note]:
    """Warnings first."""
    found = [*_overlap(evaluation), *_held_out(evaluation), *_speakers(evaluation), *_clips(evaluation)]
    return sorted(found, key=lambda note: note.kind != "warning")


def study_notes(study: Study) -> list[Note]:
    """The notes on every model, with those that they share given once."""
    distinct = {note.text: note for evaluation in study.evaluations for note in notes(evaluation)}
    return sorted(distinct.values(), key=lambda note: note.kind != "warning") + comparison_notes(study)


def comparison_notes(study: Study) -> list[Note]:
    ranked = sorted(study.evaluations, key=lambda evaluation: len(evaluation.candidates))
    fewest, most = ranked[0], ranked[-1]
    if len(fewest.candidates) == len(most.candidates):
        return []
    text = (
        f"{most.model} chose among {len(most.candidates)} candidates and {fewest.model} among "
        f"{len(fewest.candidates)}. Name the languages to give them the same task."
    )
    return [Note("info", "Different candidates", text)]


def _overlap(evaluation: Evaluation) -> Iterator[Note]:
    def share(clips: Ints) -> str:
        total = len(evaluation.outcomes)
        return "all these clips" if len(clips) == total else f"{len(clips):,} of these {total:,} clips"

    model = evaluation.model
    recordings, speakers = (
        np.flatnonzero([outcome.trained_on == kind for outcome in evaluation.outcomes])
        for kind in ("recording", "speaker")
    )
    rest = _rest(evaluation, evaluation.unseen)
    if len(recordings):
        retrainable = not evaluation.retrained and evaluation.source not in BUILT_IN
        advice = " Cross-validation gives a fair figure." * retrainable
        yield Note(
            "warning",
            "Tested on training recordings",
            f"{model} was trained on the recordings of {share(recordings)}, so the figures "
            f"flatter it.{rest or advice}",
            recordings,
        )
    if len(evaluation.by_speaker) == 1 and evaluation.retrained and evaluation.target == "language":
        yield Note(
            "warning",
            "One speaker: whole takes were held out",
            "No part of a tested take was trained on, but the speaker was. This shows how well the method "
            "tells this person's languages apart in new takes. It does not show how it does on anyone else, "
            "and a microphone, room or level that differs between the languages can pass for language.",
        )
        return
    if not len(speakers):
        return
    names = sorted({evaluation.speakers[index] or "" for index in speakers})
    cause = " A language with only one speaker can be split only into whole takes." * evaluation.retrained
    who = label_names([name if len(name) <= 20 else f"{name[:12]}…" for name in names], "speaker", 4)
    yield Note(
        "warning",
        "Tested on training speakers",
        f"{model} was trained on {counted(len(names), 'speaker')} ({who}) heard in {share(speakers)}, so "
        f"expect less on new voices.{cause}{rest}",
        speakers,
    )


def _rest(evaluation: Evaluation, clips: Array) -> str:
    accuracy = evaluation.accuracy_of(clips)
    return (
        ""
        if accuracy is None
        else f" On the other {counted(int(clips.sum()), 'clip')} it is {accuracy:.1%} right."
    )


def _held_out(evaluation: Evaluation) -> Iterator[Note]:
    if not (folds := evaluation.basis.folds):
        return
    if not evaluation.retrained:
        yield Note("info", "Not trained again", f"{evaluation.model} is built in, so it was tested as it is.")
        return
    unit = f"{evaluation.unit}s"
    if evaluation.unit == "speaker" and not (evaluation.unseen.all() and all(evaluation.speakers)):
        unit = "speakers or recordings"
    yield Note(
        "info",
        "Cross-validation",
        f"The {evaluation.method} method was trained afresh {folds} times on this corpus, and tested each "
        f"time on {unit} that were held out whole. The figures describe the method and its settings, not "
        "one model file.",
    )


def _speakers(evaluation: Evaluation) -> Iterator[Note]:
    if evaluation.target == "speaker":
        return
    unnamed = np.flatnonzero([speaker is None for speaker in evaluation.speakers])
    if len(unnamed):
        yield Note(
            "warning" if evaluation.retrained else "info",
            "Speakers unknown",
            f"No speaker is given for {counted(len(unnamed), 'clip')}, so a voice may also be in the "
            "training data, and the interval takes each recording for a different person.",
            unnamed,
        )
    elif (count := len(evaluation.by_speaker)) == 1:
        text = "All the clips are by one speaker, so the interval is for that person's recordings alone."
        yield Note("info", "One speaker", text)
    elif count < _FEW_GROUPS:
        text = f"With only {count} speakers the interval is rough, and other voices may fall outside it."
        yield Note("info", "Few speakers", text)


def _clips(evaluation: Evaluation) -> Iterator[Note]:
    if evaluation.unknown:
        unknown = np.flatnonzero(~evaluation.known)
        yield Note(
            "warning",
            f"Unknown {evaluation.target}s",
            f"{evaluation.model} does not know {label_names(evaluation.unknown, evaluation.target)}, which "
            f"makes {counted(len(unknown), 'clip')} wrong.{_rest(evaluation, evaluation.known)}",
            unknown,
        )
    if len(silent := np.flatnonzero(evaluation.guess < 0)):
        text = f"There was too little speech for a guess in {counted(len(silent), 'clip')}, counted as wrong."
        yield Note("info", "No guess", text, silent)
    corrected = np.flatnonzero([outcome.given != outcome.clip.language for outcome in evaluation.outcomes])
    if len(corrected):
        stale = " The folds were trained on the labels of that time." * evaluation.retrained
        yield Note(
            "info",
            "Corrected labels",
            f"The figures use {counted(len(corrected), 'corrected label')}. Checking only the labels that a "
            f"model disputes flatters that model.{stale}",
            corrected,
        )
    if skipped := evaluation.basis.skipped:
        first = evaluation.basis.shortened(skipped[0])
        text = f"Skipped {counted(len(skipped), 'row')} that cannot be read. The first: {first}"
        yield Note("warning", "Skipped rows", text)
    for text in evaluation.basis.left_out:
        yield Note("info", "Left out", text)
