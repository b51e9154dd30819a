"""Taking an archive's rows elsewhere: a catalogue, folders by language, tagged copies, the project."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from lingoscope.archive import tags
from lingoscope.archive.archive import Archive
from lingoscope.archive.export import write_catalogue
from lingoscope.archive.retagging import write_tagged_copy
from lingoscope.archive.sorting import copy_by_language
from lingoscope.decision.result import Result
from lingoscope.errors import LingoscopeError
from lingoscope.files import safe_name, unused_path
from lingoscope.progress import Monitor
from lingoscope.wording import counted
from lingoscope_app.gui.archive.rows import ArchiveRow
from lingoscope_app.gui.context import AppContext
from lingoscope_app.gui.jobs import JobMonitor
from lingoscope_app.gui.widgets import dialogs

_FILTERS = "Excel workbook (*.xlsx);;CSV (*.csv);;JSON Lines (*.jsonl);;Text (*.txt)"
_ADDED_WITHOUT_ASKING = 50
_FAILURES_IN_A_ROW = 20


class ArchiveExports:
    def __init__(self, context: AppContext, parent: QWidget) -> None:
        self._context, self._parent = context, parent

    def catalogue(self, rows: Sequence[ArchiveRow], archive: Archive) -> None:
        entries = [row.entry for row in rows if row.entry.result]
        if path := dialogs.choose_save_path(
            self._parent, "Export", f"{safe_name(archive.title)}.xlsx", _FILTERS
        ):
            said = f"Exported {counted(len(entries), 'row')} to {path.name}." + _left_out(
                len(rows) - len(entries)
            )
            self._context.jobs.start(
                lambda monitor: write_catalogue(entries, path, archive.root, monitor),
                title="Exporting",
                on_done=lambda _: self._context.notify(said),
            )

    def copy(self, rows: Sequence[ArchiveRow]) -> None:
        if folder := dialogs.choose_folder(self._parent, "Copy into a folder per language, inside"):
            self._for_each(
                rows,
                lambda result, monitor: copy_by_language(result, folder, monitor),
                "Copying",
                lambda count: f"Copied {count} into folders by language in {folder}.",
            )

    def write_tags(self, rows: Sequence[ArchiveRow]) -> None:
        wrong = [row for row in rows if {"no tag", "wrong tag"}.intersection(row.states)]
        sure = [row for row in wrong if row.entry.result and tags.corrections(row.entry.result)]
        if not sure:
            why = "review them first, as their language is not sure" if wrong else "none is missing or wrong"
            self._context.notify(f"There is no tag to write: {why}.")
        elif parent := dialogs.choose_folder(self._parent, "Choose where to make the folder of copies"):
            folder = unused_path(parent / "Tagged copies")
            targets = {row.entry.path: _below(folder, row.name) for row in sure}
            doubtful = len(wrong) - len(sure)
            rest = f" Left out {counted(doubtful, 'recording')} whose language is not sure." * bool(doubtful)
            self._for_each(
                sure,
                lambda result, monitor: write_tagged_copy(
                    Path(result.path), targets[result.path], tags.corrections(result), monitor
                ),
                "Writing tags",
                lambda count: f"Copied {count} with corrected tags to {folder}.{rest}",
                patient=True,
            )

    def add_to_project(self, rows: Sequence[ArchiveRow]) -> None:
        """As links, since an archive may be huge. Only what a person decided counts as a label there."""
        from lingoscope.project.editing import LabelEditor

        question = f"Add {counted(len(rows), 'recording')} to the project?"
        if len(rows) > _ADDED_WITHOUT_ASKING and not dialogs.confirm(self._parent, question, "Add"):
            return
        project = self._context.project

        def add(result: Result, monitor: Monitor) -> None:
            recording = project.recordings.add(result.path, copy=False, monitor=monitor)
            # A project reads one track: the first that has sound.
            first = min((segment.track for segment in result.segments), default=0)
            segments = [segment for segment in result.segments if segment.track == first]
            editor = LabelEditor(project, recording.id)
            if decided := editor.suggest(s for s in segments if s.confidence is None):
                editor.accept([label.id for label in decided])
            editor.suggest(s for s in segments if s.confidence is not None)

        self._for_each(
            rows,
            add,
            "Adding to the project",
            lambda count: (
                f"Linked {count} to {project.name}. What you have not reviewed is only suggested there."
            ),
            on_finished=self._context.project_edited.emit,
        )

    def _for_each(
        self,
        rows: Sequence[ArchiveRow],
        handle: Callable[[Result, Monitor], object],
        title: str,
        sentence: Callable[[str], str],
        *,
        patient: bool = False,
        on_finished: Callable[[], object] | None = None,
    ) -> None:
        """One failure does not stop the rest. Unless `patient`, a run of them, as on a full disk, does."""
        results = [result for row in rows if (result := row.entry.result) and not result.error]
        left_out = _left_out(len(rows) - len(results))

        def work(monitor: JobMonitor) -> tuple[str, str]:
            done, streak, first_problem = 0, 0, ""
            for number, result in enumerate(results):
                monitor.report(number / len(results), title)
                try:
                    handle(result, monitor.quiet())
                    done, streak = done + 1, 0
                except LingoscopeError as error:
                    first_problem, streak = first_problem or str(error), streak + 1
                if streak == _FAILURES_IN_A_ROW and not patient:
                    break
            said = sentence(counted(done, "recording")) + left_out
            if first_problem:
                return f"{said} Not done: {len(results) - done:,}. {first_problem}", "danger"
            return said, "info"

        self._context.jobs.start(
            work, title=title, on_done=lambda outcome: self._context.notify(*outcome), on_finished=on_finished
        )


def _below(folder: Path, name: str) -> Path:
    """An archive on several drives has whole paths for names, and each drive gets a folder."""
    path = Path(name)
    return folder.joinpath(safe_name(path.drive), *path.parts[1:]) if path.anchor else folder / path


def _left_out(count: int) -> str:
    return f" Left out {counted(count, 'row')} with no answer." if count else ""
