"""The Export menu."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from lingoscope.evaluation import export
from lingoscope.evaluation.corrections import Corrections
from lingoscope.evaluation.study import Study
from lingoscope.progress import Monitor
from lingoscope.project.names import unused
from lingoscope.training.corpora import open_corpus
from lingoscope_app.gui.actions import Action
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.evaluate.results import ResultsView
from lingoscope_app.gui.widgets import dialogs


class Exports:
    def __init__(self, context: AppContext, results: ResultsView) -> None:
        self._context, self._results = context, results

    def actions(self) -> list[Action]:
        rows: list[tuple[str, str, Callable[[], None]]] = [
            ("report", "Report (HTML)…", partial(self._study_file, "report.html")),
            ("json", "Figures (JSON)…", partial(self._study_file, "results.json")),
            ("csv", "Clips (CSV)…", partial(self._study_file, "clips.csv")),
            ("scores", "Scores for every language (CSV)…", self._scores),
            ("png", "Matrix (PNG)…", partial(self._matrix, "confusion.png")),
            ("svg", "Matrix (SVG)…", partial(self._matrix, "confusion.svg")),
            ("all", "Every table and chart…", self._everything),
            ("manifest", "Manifest with corrected labels…", self._manifest),
        ]
        return [
            Action(
                f"export-{name}",
                "File/Export result",
                text,
                run,
                "Ctrl+E" if name == "report" else (),
                section="export",
                sheet_text="Export the report",
            )
            for name, text, run in rows
        ]

    @property
    def _study(self) -> Study:
        assert self._results.prepared
        return self._results.prepared.study

    def _study_file(self, name: str) -> None:
        study = self._study
        if path := self._ask(name):
            self._write(path, lambda monitor: export.export(study, path, monitor, force=True))

    def _scores(self) -> None:
        study = self._study
        if path := self._ask("scores.csv"):
            self._write(path, lambda monitor: export.export_scores(study, path, monitor, force=True))

    def _matrix(self, name: str) -> None:
        chart = self._results.shown_matrix.view.heatmap
        if self._study.evaluations[0].target == "speaker":  # what is shown may name those without consent
            self._study_file(name)
        elif path := self._ask(name):
            self._write(path, lambda _: export.write_chart(chart, path))

    def _everything(self) -> None:
        study = self._study
        if parent := dialogs.choose_folder(self._results, "Choose where to make the folder"):
            folder = parent / unused("Evaluation", lambda name: (parent / name).exists())
            self._write(folder, lambda monitor: export.export_all(study, folder, monitor))

    def _manifest(self) -> None:
        corpus, project = self._study.basis.corpus, self._context.project
        if path := self._ask("corrected.csv"):
            self._write(
                path, lambda monitor: Corrections(project).write_manifest(open_corpus(corpus, monitor), path)
            )

    def _ask(self, name: str) -> Path | None:
        suffix = Path(name).suffix
        return dialogs.choose_save_path(self._results, "Export", name, f"{suffix[1:].upper()} (*{suffix})")

    def _write(self, path: Path, work: Callable[[Monitor], None]) -> None:
        offer = ("Open", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
        self._context.jobs.start(
            work,
            title="Exporting",
            on_done=lambda _: self._context.notify(f"Saved {path.name}.", offer=offer),
        )
