"""An evaluation's figures as tables, which the terminal, the window, the report and CSV all show."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lingoscope.arrays import Ints
from lingoscope.evaluation.evaluation import LENGTH_EDGES, Evaluation
from lingoscope.evaluation.matrix import Matrix
from lingoscope.evaluation.study import Study
from lingoscope.metrics import confusion
from lingoscope.segments import Clip
from lingoscope.tables import csv_text

CLIP_COLUMNS = ("path", "start", "end", "channel", "speaker")


class Statistic(float):
    """A number that knows how it is shown. CSV gets it unrounded."""

    __slots__ = ("form",)
    form: str

    def __str__(self) -> str:
        return format(float(self), self.form).replace("-", "−")


class PValue(Statistic):
    def __str__(self) -> str:
        return "<0.001" if self < 0.001 else f"{float(self):.3f}"


Value = str | int | Statistic | None


def statistic(value: float | None, form: str = ".1%") -> Statistic | None:
    if value is None or not math.isfinite(value):
        return None
    made = Statistic(value)
    made.form = form
    return made


def shown(value: Value) -> str:
    return "–" if value is None else f"{value:,}" if isinstance(value, int) else str(value)


def plain(value: Value) -> str | float | None:
    return float(value) if isinstance(value, Statistic) else value


class Span(str):
    """Two numbers, which line up as numbers do."""


def span(interval: tuple[float, float], form: str = ".1%") -> Span:
    return Span(" to ".join(shown(statistic(end, form)) for end in interval))


@dataclass(frozen=True)
class ReportTable:
    """`clips` gives the clips behind each row, where there are any."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Value]]
    clips: Sequence[Ints] = ()

    def is_text(self, column: int) -> bool:
        return any(type(row[column]) is str for row in self.rows[:20])

    def csv(self) -> str:
        return csv_text([self.headings, *(map(plain, row) for row in self.rows)])


def figures_table(study: Study) -> ReportTable:
    """A column for each model."""
    columns = [dict(_figures(evaluation)) for evaluation in study.evaluations]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    headings = ["Figure", *(evaluation.model for evaluation in study.evaluations)]
    return ReportTable(
        "Figures", headings, [row for row in rows if any(value is not None for value in row[1:])]
    )


def _figures(evaluation: Evaluation) -> Iterator[tuple[str, Value]]:
    counts, detection, timeline = evaluation.counts, evaluation.detection, evaluation.timeline
    yield "Accuracy", statistic(evaluation.accuracy)
    yield f"95% interval, by {evaluation.unit}", span(evaluation.interval)
    yield "Balanced accuracy", statistic(evaluation.balanced_accuracy)
    yield (
        "Accuracy on training clips",
        statistic(evaluation.training.accuracy) if evaluation.training else None,
    )
    yield "Sure answers", statistic(evaluation.sure.mean())
    yield "Right if sure", statistic(evaluation.accuracy_of(evaluation.sure))
    lacking = evaluation.sure[~evaluation.known]
    yield "Sure, on labels that it lacks", statistic(lacking.mean()) if len(lacking) else None
    shortlists = evaluation.shortlists
    yield "Truth on the shortlist", statistic(shortlists.coverage) if shortlists else None
    yield "Mean shortlist length", statistic(shortlists.mean_length, ".1f") if shortlists else None
    yield "Cavg", statistic(evaluation.cavg, ".3f")
    yield "Cllr (bits)", statistic(detection.cllr, ".3f") if detection else None
    yield "Equal error rate", statistic(detection.equal_error_rate) if detection else None
    yield "Calibration error", statistic(evaluation.calibration_error)
    yield "χ²", statistic(confusion.chi_squared(counts), ",.1f")
    yield "Degrees of freedom", confusion.degrees_of_freedom(counts)
    yield "χ² as a share of perfect", statistic(confusion.normalised_chi_squared(counts))
    yield "Timeline error", statistic(timeline.error.rate) if timeline else None
    yield "Wrong language in speech found", statistic(timeline.error.wrong_share) if timeline else None
    yield "Median boundary error (s)", statistic(timeline.median_boundary, ".2f") if timeline else None
    yield "Clips", len(evaluation.outcomes)
    yield "Clips with no guess", int(counts[:, -1].sum())
    yield "Speakers", len(evaluation.by_speaker) or None
    yield "Candidates", len(evaluation.candidates)


def differences_table(study: Study) -> ReportTable:
    rows: list[list[Value]] = [
        [
            f"{one.second.model} against {one.first.model}",
            statistic(one.gain, "+.1%"),
            span(one.interval, "+.1%"),
            PValue(one.p_value),
            one.verdict,
        ]
        for one in study.differences
    ]
    headings = ["Models", "Gain", "95% interval", "p", "Verdict"]
    return ReportTable("Differences", headings, rows, [one.clips for one in study.differences])


def labels_table(evaluation: Evaluation) -> ReportTable:
    counts = evaluation.counts
    recall, precision = confusion.recall(counts), confusion.precision(counts)
    tested = sorted(
        np.unique(evaluation.truth), key=lambda index: evaluation.name_of(evaluation.labels[index])
    )
    clips = [np.flatnonzero(evaluation.truth == index) for index in tested]
    rows: list[list[Value]] = [
        [
            evaluation.name_of(evaluation.labels[index]),
            len(own),
            len({evaluation.speakers[clip] for clip in own} - {None}) or None,
            statistic(recall[index]),
            statistic(precision[index]),
        ]
        for index, own in zip(tested, clips, strict=True)
    ]
    headings = [evaluation.target.title(), "Clips", "Speakers", "Recall", "Precision"]
    return ReportTable(f"By {evaluation.target}", headings, rows, clips)


def pairs_table(matrix: Matrix) -> ReportTable:
    cells = matrix.worst_pairs
    rows: list[list[Value]] = [
        [
            *(matrix.names[index] for index in cell),
            int(matrix.counts[cell]),
            statistic(matrix.shares[cell], ".0%"),
        ]
        for cell in cells
    ]
    return ReportTable(
        "Worst pairs", ["Label", "Taken for", "Clips", "Of its row"], rows, list(map(matrix.clips, cells))
    )


def band_name(band: int) -> str:
    if band == 0:
        return f"<{LENGTH_EDGES[0]} s"
    return (
        f"{LENGTH_EDGES[-1]}+ s"
        if band == len(LENGTH_EDGES)
        else f"{LENGTH_EDGES[band - 1]}–{LENGTH_EDGES[band]} s"
    )


def lengths_table(evaluation: Evaluation) -> ReportTable:
    bands = evaluation.by_length
    rows: list[list[Value]] = [
        [band_name(band), len(clips), statistic(evaluation.accuracy_of(clips))]
        for band, clips in bands.items()
    ]
    return ReportTable("By clip length", ["Speech", "Clips", "Accuracy"], rows, list(bands.values()))


def speakers_table(evaluation: Evaluation) -> ReportTable:
    """The least accurate first."""
    speakers = evaluation.by_speaker
    rows: list[list[Value]] = [
        [
            name,
            ", ".join(sorted(map(evaluation.name_of, {evaluation.truths[clip] for clip in clips.tolist()}))),
            len(clips),
            statistic(evaluation.accuracy_of(clips)),
        ]
        for name, clips in speakers.items()
    ]
    return ReportTable(
        "By speaker", ["Speaker", "Labels", "Clips", "Accuracy"], rows, list(speakers.values())
    )


def confusion_table(matrix: Matrix) -> ReportTable:
    rows: list[list[Value]] = [
        [label, *counts] for label, counts in zip(matrix.rows, matrix.counts.tolist(), strict=True)
    ]
    return ReportTable(
        f"{matrix.title}: labels down, guesses across",
        ["label", *(label or "no guess" for label in matrix.columns)],
        rows,
    )


def clips_table(title: str, evaluation: Evaluation, clips: Ints) -> ReportTable:
    """For reading. `answers_table` has everything about every clip."""
    rows: list[list[Value]] = []
    for index in clips:
        clip = evaluation.outcomes[index].clip
        names = [evaluation.name_of(labels[index]) for labels in (evaluation.truths, evaluation.guesses)]
        confidence = statistic(evaluation.confidence[index]) if evaluation.guess[index] >= 0 else None
        rows.append([evaluation.basis.place(clip), *names, confidence])
    return ReportTable(title, ["Clip", "Label", "Guess", "Confidence"], rows)


def skipped_table(study: Study) -> ReportTable:
    return ReportTable(
        "Skipped rows", ["Reason"], [[study.basis.shortened(reason)] for reason in study.basis.skipped]
    )


def clip_cells(clip: Clip) -> list[Value]:
    start, end = statistic(clip.start, "g"), statistic(clip.end, "g")
    return [str(clip.path), start, end, clip.channel, clip.speaker]


def answers_table(study: Study) -> ReportTable:
    """A row for each model and clip."""
    rows: list[list[Value]] = [
        [
            one.model,
            *clip_cells(outcome.clip),
            truth,
            guess,
            int(right),
            statistic(round(confidence, 4)) if guess else None,
            outcome.status,
            statistic(outcome.speech_seconds, "g"),
            outcome.trained_on,
            outcome.given if outcome.given != outcome.clip.language else None,
            "; ".join(outcome.shortlist) or None,
        ]
        for one in study.evaluations
        for outcome, truth, guess, right, confidence in zip(
            one.outcomes, one.truths, one.guesses, one.right, one.confidence, strict=True
        )
    ]
    headings = "truth guess right confidence status speech_seconds trained_on corrected_from shortlist"
    return ReportTable("Clips", ["model", *CLIP_COLUMNS, *headings.split()], rows)
