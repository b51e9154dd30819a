"""All that the workspace shows of a study, worked out in a job so that showing it takes no time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lingoscope.evaluation import tables
from lingoscope.evaluation.charts import Plot, speaker_plot, study_plots
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.matrix import Matrix, matrices
from lingoscope.evaluation.notes import Note, comparison_notes, notes
from lingoscope.evaluation.study import ClipGroup, Study
from lingoscope.evaluation.tables import ReportTable
from lingoscope.progress import Monitor


@dataclass(frozen=True)
class PreparedModel:
    """One model's part."""

    evaluation: Evaluation
    matrices: list[Matrix]
    pairs: ReportTable
    labels: ReportTable
    speakers: ReportTable
    speaker_plot: Plot
    notes: list[Note]
    suspects: ClipGroup


@dataclass(frozen=True)
class PreparedStudy:
    result_id: int
    study: Study
    pages: list[PreparedModel]
    figures: ReportTable
    differences: ReportTable
    skipped: ReportTable
    plots: list[Plot]
    order: Sequence[str | None]
    """Handed to the next one, so that rows keep their places when a label is corrected."""


def prepare_study(
    result_id: int, study: Study, order: Sequence[str | None], monitor: Monitor
) -> PreparedStudy:
    pages, order = [], tuple(dict.fromkeys([*order, *study.order]))
    for number, one in enumerate(study.evaluations):
        monitor.check()
        both = matrices(one, order)
        for matrix in both:
            matrix.clips((0, 0))  # fills the lazy figures that painting and clicking need
            matrix.describe((0, 0))
        pages.append(
            PreparedModel(
                one,
                both,
                tables.pairs_table(both[0]),
                tables.labels_table(one),
                tables.speakers_table(one),
                speaker_plot(study, number),
                notes(one) + comparison_notes(study),
                ClipGroup("Likely wrong labels", one, one.suspects),
            )
        )
    monitor.check()
    summary = (tables.figures_table(study), _brief_differences(study), tables.skipped_table(study))
    return PreparedStudy(result_id, study, pages, *summary, [*study_plots(study).values()], order)


def _brief_differences(study: Study) -> ReportTable:
    """A verdict that does not repeat a model's name leaves the room to the first column."""
    table = tables.differences_table(study)
    rows = [
        [*row[:-1], ("Better" if one.gain > 0 else "Worse") if one.significant else one.verdict]
        for row, one in zip(table.rows, study.differences, strict=True)
    ]
    return replace(table, rows=rows)
