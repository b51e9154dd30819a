"""What can be done with some of an archive's rows: export, copy by language, add to the project."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from lingoscope.archive.export import write_results
from lingoscope.archive.sorting import copy_by_language
from lingoscope.audio.formats import is_audio_name
from lingoscope.decision.result import Result
from lingoscope.errors import LingoscopeError
from lingoscope.files import safe_name
from lingoscope.progress import Monitor
from lingoscope.wording import counted
from lingoscope_app.gui.archive.rows import Row
from lingoscope_app.gui.jobs import JobMonitor
from lingoscope_app.gui.widgets import dialogs

if TYPE_CHECKING:
    from lingoscope_app.gui.context import AppContext

_FORMATS = {".json": "jsonl", ".jsonl": "jsonl", ".txt": "table"}
_EXPORT_FILTERS = "Spreadsheet (*.csv);;JSON Lines (*.jsonl);;Text (*.txt)"
_ADDED_WITHOUT_ASKING = 50
_FAILURES_IN_A_ROW = 20


class ArchiveCommands:
    def __init__(self, context: "AppContext", parent: QWidget) -> None:
        self._context, self._parent = context, parent

    def export(self, rows: Sequence[Row], title: str) -> None:
        results = [row.result for row in rows if row.result]
        path = dialogs.choose_save_path(self._parent, "Export", f"{safe_name(title)}.csv", _EXPORT_FILTERS)
        if path and is_audio_name(path.name):
            self._context.notify(f"{path.name} is a recording's name: use .csv, .jsonl or .txt.", "danger")
        elif path:
            said = f"Exported {counted(len(results), 'row')} to {path.name}.{_left_out(rows, results)}"
            self._context.jobs.start(
                lambda _: write_results(results, _FORMATS.get(path.suffix.lower(), "csv"), path),
                title="Exporting",
                cancellable=False,
                on_done=lambda _: self._context.notify(said),
            )

    def copy(self, rows: Sequence[Row]) -> None:
        if folder := dialogs.choose_folder(self._parent, "Copy into a folder per language, inside"):
            self._for_each(
                rows,
                lambda result, monitor: copy_by_language(result, folder, monitor),
                "Copying",
                lambda count: f"Copied {count} into folders by language in {folder}.",
            )

    def add_to_project(self, rows: Sequence[Row]) -> None:
        """As links, since an archive may be huge. A model's timeline is only ever a suggestion there."""
        from lingoscope.project.editing import LabelEditor

        question = f"Add {counted(len(rows), 'recording')} to the project?"
        if len(rows) > _ADDED_WITHOUT_ASKING and not dialogs.confirm(self._parent, question, "Add"):
            return
        project = self._context.project

        def add(result: Result, monitor: Monitor) -> None:
            recording = project.recordings.add(result.path, copy=False, monitor=monitor)
            LabelEditor(project, recording.id).suggest(result.segments)

        self._for_each(
            rows,
            add,
            "Adding to the project",
            lambda count: f"Linked {count} to {project.name}, with the timelines as suggested labels.",
            self._context.project_edited.emit,
        )

    def _for_each(
        self,
        rows: Sequence[Row],
        handle: Callable[[Result, Monitor], object],
        title: str,
        sentence: Callable[[str], str],
        on_finished: Callable[[], object] | None = None,
    ) -> None:
        """A file that fails does not stop the rest, but a run of failures, as on a full disk, does."""
        results = [row.result for row in rows if row.result and not row.result.error]
        left_out = _left_out(rows, results)

        def work(monitor: JobMonitor) -> tuple[str, str]:
            done, streak, first_problem = 0, 0, ""
            for number, result in enumerate(results):
                monitor.report(number / len(results), title)
                try:
                    handle(result, monitor.quiet())
                    done, streak = done + 1, 0
                except LingoscopeError as error:
                    first_problem, streak = first_problem or str(error), streak + 1
                if streak == _FAILURES_IN_A_ROW:
                    break
            said = sentence(counted(done, "recording")) + left_out
            if first_problem:
                return f"{said} Not done: {len(results) - done:,}. {first_problem}", "danger"
            return said, "info"

        self._context.jobs.start(
            work, title=title, on_done=lambda outcome: self._context.notify(*outcome), on_finished=on_finished
        )


def _left_out(rows: Sequence[Row], results: Sequence[Result]) -> str:
    missing = len(rows) - len(results)
    return f" Left out {counted(missing, 'row')} with no answer." if missing else ""
