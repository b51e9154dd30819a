"""All that the workspace shows of a study, worked out in a job so that showing it takes no time."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lingoscope.evaluation import tables
from lingoscope.evaluation.charts import plots
from lingoscope.evaluation.charts.canvas import Chart, Selection
from lingoscope.evaluation.evaluation import Evaluation
from lingoscope.evaluation.matrix import Matrix, matrices
from lingoscope.evaluation.notes import Note, comparison_notes, notes
from lingoscope.evaluation.study import Study
from lingoscope.evaluation.tables import Table
from lingoscope.progress import Monitor


@dataclass(frozen=True)
class Page:
    """One model's part."""

    evaluation: Evaluation
    matrices: list[Matrix]
    pairs: Table
    labels: Table
    speakers: Table
    speaker_chart: Chart
    notes: list[Note]
    suspects: Selection


@dataclass(frozen=True)
class Sheet:
    result_id: int
    study: Study
    pages: list[Page]
    figures: Table
    differences: Table
    skipped: Table
    charts: list[Chart]

    @property
    def orders(self) -> dict[str, Sequence[str | None]]:
        """Handed to the next sheet, so that rows keep their places when a label is corrected."""
        return {page.evaluation.model: page.matrices[0].columns for page in self.pages}


def make_sheet(
    result_id: int, study: Study, orders: Mapping[str, Sequence[str | None]], monitor: Monitor
) -> Sheet:
    pages = []
    for one in study.evaluations:
        monitor.check()
        both = matrices(one, orders.get(one.model, ()))
        for matrix in both:
            matrix.clips((0, 0))  # fills the lazy figures that painting and clicking need
            matrix.describe((0, 0))
        pages.append(
            Page(
                one,
                both,
                tables.pairs_table(both[0]),
                tables.labels_table(one),
                tables.speakers_table(one),
                plots.speaker_chart(study, one),
                notes(one) + comparison_notes(study),
                Selection("Likely wrong labels", one, one.suspects),
            )
        )
    monitor.check()
    charts = [plots.det_chart(study), plots.calibration_chart(study), plots.length_chart(study)]
    summary = (tables.figures_table(study), tables.differences_table(study), tables.skipped_table(study))
    return Sheet(result_id, study, pages, *summary, charts)
